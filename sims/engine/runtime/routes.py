"""Whether a game is played compiled, and if not, why not. The file as written decides what compiled play must give."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sims.engine.contract.game import Game
from sims.engine.contract.repairs import repaired
from sims.engine.kernel.records import CALLED, Lines
from sims.engine.lowering import CannotLower, Lowered, OutOfRoom, lower
from sims.engine.runtime.batches import Crash, compile_for, run_interpreted, run_program
from sims.engine.runtime.bots import bot_named
from sims.engine.runtime.jobs import Batch
from sims.engine.runtime.pace import compiled_gain
from sims.errors import BalanceError, GameError

COMPARED_GAMES, COMPARED_MOVES = 8, 300  # for each table; the moves are the least
_NO_TRACE = np.empty(0, np.int64)
_TOO_LARGE = "A position takes more than 512 KB, which can't be compiled. Keep fewer items, or count equal ones."
_OUT_OF_REACH = (
    "Some games go where compiled play can't follow, such as a whole number of 19 digits or more, a position of over "
    "512 KB, or an unusual error that `try` catches."
)


class Obstacle(NamedTuple):
    filename: str
    line: int
    message: str  # what can't be compiled, and what to write instead


@dataclass
class Route:
    written: Game
    program: Game | None  # what is compiled: the game itself, or its lowered twin
    obstacle: Obstacle | None = None
    has_warned: bool = False

    def with_repairs(self) -> "Route":
        """The twin with repairs goes the same way, and needs no check or warning of its own."""
        return Route(repaired(self.written), self.program and repaired(self.program), self.obstacle, self.has_warned)

    def warn(self, obstacle: Obstacle, games: str = "the game is") -> None:
        if not self.has_warned:
            self.has_warned = True
            filename, line, message = obstacle
            place = self.written.source.place(filename, line) if line else f"{filename}:"
            gain = compiled_gain(self.written)
            speed = f"about {gain:,} times as fast" if gain else "far faster"
            slower = f"The results are sound, but compiled play is {speed}."
            warnings.warn(f"{place}\n{message}\nMeanwhile {games} played in plain Python. {slower}", stacklevel=4)

    def _at_start(self, message: str) -> Obstacle:
        return Obstacle(*self.written.line_of(getattr(self.written.script, "__name__", "play")), message)

    def grow(self, twin: Lowered) -> bool:
        larger = twin.grown()
        if larger and isinstance(self.program, Lowered) and larger.capacity > self.program.capacity:
            self.program = larger
        return larger is not None

    def prepare(self, batch: Batch, watched: bool = False) -> Obstacle | None:
        """Compile what a lowered game needs for `batch`, or give what stands in the way."""
        twin = self.program
        assert isinstance(twin, Lowered)
        watched = watched or any(bot_named(twin, name).kind == CALLED for name in batch.bots)
        try:
            if watched:
                from sims.engine.runtime.interpreted.pilots import have_draws

                have_draws(twin.written, batch.rules)
            twin.pack_rules(batch.rules, watched)
        except CannotLower as refusal:
            place = (refusal.filename, refusal.line) if refusal.line else self.written.line_of("State")
            return Obstacle(*place, f"{refusal.reason} {refusal.rewrite}")
        except OutOfRoom:
            return self.prepare(batch, watched) if self.grow(twin) else self._at_start(_TOO_LARGE)
        if batch.bots:
            compile_for(twin, batch)
        return None

    def _compiled(self, batch: Batch, trace: NDArray[np.int64]) -> tuple[Lines, int]:
        """Raises `Crash`."""
        while True:
            twin = self.program
            assert isinstance(twin, Lowered)
            try:
                lines, job = run_program(twin, batch, trace)
            except Crash as crash:
                if not (isinstance(crash.error, OutOfRoom) and self.grow(twin)):
                    raise
            else:
                return lines, int(job["moves_made"])

    def play_lowered(self, batch: Batch, trace: NDArray[np.int64]) -> tuple[Lines, int]:
        """A game that fails compiled is played as written, which gives either its row or the designer's error."""
        if obstacle := self.prepare(batch):
            self.warn(obstacle, "these games are")
            return run_interpreted(self.written, batch, trace)
        parts, end, moves = list[Lines](), batch.first + batch.count, 0
        while True:
            try:
                lines, made = self._compiled(batch, trace)
                return np.hstack([*parts, lines]) if parts else lines, moves + made
            except Crash as crash:
                number = crash.number
            row, made = run_interpreted(self.written, replace(batch, first=number, count=1), trace)
            if not batch.stop[0]:
                self.warn(self._at_start(_OUT_OF_REACH), "those games are")
            before, earlier = self._compiled(replace(batch, count=number - batch.first), trace[:1].copy())
            parts, moves = [*parts, before, row], moves + earlier + made
            if number + 1 == end:
                return np.hstack(parts), moves
            batch = replace(batch, first=number + 1, count=end - number - 1)

    def _difference(self, batch: Batch) -> str | None:
        """How compiled play departs from the file as written, in the first games of `batch`."""
        traces, rows = np.zeros((2, self.written.move_limit), np.int64), list[Lines]()
        left = COMPARED_MOVES
        while left > 0 and len(rows) < COMPARED_GAMES:
            one = replace(batch, first=len(rows), count=1)
            row, made = run_interpreted(self.written, one, traces[0])
            other, other_made = self._compiled(one, traces[1])
            if not (np.array_equal(traces[0, :made], traces[1, :other_made]) and _are_alike(row, other)):
                return _differs(len(rows))
            rows, left = [*rows, row], left - made
        in_bulk = self._compiled(replace(batch, count=len(rows)), _NO_TRACE)[0]
        return None if _are_alike(np.hstack(rows), in_bulk) else _differs(0)

    def examine(self) -> Obstacle | None:
        """What keeps the lowered game from being trusted, if anything does."""
        for batch in _tables(self.written):
            if obstacle := self.prepare(batch):
                return obstacle
            try:
                if difference := self._difference(batch):
                    return self._at_start(difference)
            except Crash:
                return self._at_start(_OUT_OF_REACH)
            except GameError:  # the checker, or the run that meets it, reports a game's own fault
                continue
        return None


def _are_alike(row: Lines, other: Lines) -> bool:
    return bool(np.allclose(row, other, rtol=1e-9, equal_nan=True))


def _differs(number: int) -> str:
    return f"Compiled, game {number} goes another way than the file says. That is a fault in tabletop-balance."


def _tables(game: Game) -> Iterator[Batch]:
    for players in dict.fromkeys((game.default_players, game.players[-1])):
        try:
            rules = game.make_rules(players)
        except BalanceError:
            continue
        yield from (Batch(rules, (bot,) * players) for bot in ("random", *game.bots))


@cache
def lowered_route(game: Game) -> Route:
    """For an everyday game, or a flat one that can't be compiled as it is."""
    route = Route(game, lower(game if game.everyday else game.as_everyday()))
    obstacle = route.examine()
    return Route(game, None, obstacle) if obstacle else route
