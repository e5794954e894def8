"""Random games, with a re-deal at many of their decisions."""

import itertools
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from types import FrameType
from typing import Any

from sims.engine.checker.dynamic.trials import Trial
from sims.engine.checker.dynamic.watching import own_state
from sims.engine.checker.redeals.parts import Key, Parts, differing, parts_of
from sims.engine.runtime.jobs import stream
from sims.engine.runtime.position import Position, Table

GAMES = 60
EVERY_MOVE = 10  # later moves are sampled ever more thinly, and the same ones in each game
Line = tuple[str, int]


@dataclass(eq=False)
class Moment:
    """A position at which the engine would re-deal: any decision, or the start of a simultaneous round."""

    position: Position
    game: int
    made: int
    before: "Moment | None"
    after: "Moment | None" = None
    moves: list[tuple[int, int]] = field(default_factory=list)  # each seat and its move, up to the next moment

    @cached_property
    def parts(self) -> Parts:
        return parts_at(self.position)


@dataclass(frozen=True)
class Sample:
    moment: Moment
    seat: int
    redealt: Parts

    @cached_property
    def changed(self) -> set[Key]:
        return differing(self.moment.parts, self.redealt)


def parts_at(position: Position) -> Parts:
    return parts_of(own_state(position.opened.state))


class Samples:
    def __init__(self, trial: Trial, most_moves: int) -> None:
        self.trial, self.game, self._table = trial, trial.game, Table(trial.game, trial.rules)
        self._draws = itertools.count()
        chance = stream(0, 0, -2)
        due = {made for made in range(most_moves) if chance.below(made + 1) < EVERY_MOVE}
        self.all = [
            Sample(moment, seat, parts_at(self.redealt(moment.position, seat)))
            for number in range(GAMES)
            for moment in list(self._moments(number, most_moves))
            if moment.made in due
            for seat, _ in [moment.moves[number % len(moment.moves)]]
        ]

    def _moments(self, number: int, most_moves: int) -> Iterator[Moment]:
        position, chance, last = Position.start(self._table, 0, number), stream(0, number, 0), None
        at_once = self._table.game.hooks.get("simultaneous")
        for made in range(most_moves):
            if position.mover < 0:
                return
            if last is None or not (at_once and at_once(position.opened.state, self._table.rules)):
                last = Moment(position, number, made, last)
                if last.before:
                    last.before.after = last
                yield last
            last.moves.append((position.mover, position.moves[chance.below(len(position.moves))]))
            position = position.after(last.moves[-1][1])

    def redealt(self, position: Position, seat: int) -> Position:
        return position.as_seen(seat, stream(1, next(self._draws))._counter)

    def traced(self, position: Position, seat: int, visit: Callable[[Line, Any], None]) -> None:
        """Re-deal, and call `visit` with each line of the game's that runs, and the state, before and after it."""
        hook, states = self.game.hooks["redeal"].__code__, list[Any]()

        def step(frame: FrameType, event: str, arg: Any) -> Any:
            is_hook = (frame.f_code.co_filename, frame.f_code.co_firstlineno) == (hook.co_filename, hook.co_firstlineno)
            if is_hook and event == "call":
                states.append(frame.f_locals[hook.co_varnames[0]])
            if not states or frame.f_code.co_filename not in self.game.source.code:
                return None
            if event != "call":
                visit((frame.f_code.co_filename, frame.f_lineno), states[-1])
            if is_hook and event == "return":
                states.pop()
            return step

        debugger = sys.gettrace()
        sys.settrace(step)
        try:
            self.redealt(position, seat)
        finally:
            sys.settrace(debugger)

    @cached_property
    def secret_fields(self) -> list[str]:
        """Those that a re-deal ever changes, and that play changes too; the rest are flags and working space."""
        changed = {key.field for sample in self.all for key in sample.changed}
        return [name for name in self.varying_fields if name in changed]

    @cached_property
    def varying_fields(self) -> list[str]:
        first = self.all[0].moment.parts if self.all else {}
        return sorted({key.field for sample in self.all for key in differing(first, sample.moment.parts)})
