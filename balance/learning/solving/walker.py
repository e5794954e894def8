"""Runs the kernel's walk over every position: a slice at a time, giving it memory as it asks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.learning.solving.positions import Identity, as_written, lister_of, position_size
from balance.learning.solving.size import DEPTHS, Keys, least_size
from balance.runs.workers import stop_if_cancelled
from sims.engine.checked_play import fault_met, interpreted
from sims.engine.compiler.programs import program
from sims.engine.contract.game import Game
from sims.engine.kernel.solving import records
from sims.engine.kernel.solving.records import DONE, ENTRY, FRAME, GOING, LINKS, NEEDS_ROOM, NO_SEAT, TABLE, TRAIL, WALK
from sims.engine.kernel.solving.samples import SAMPLE, sample_positions
from sims.engine.kernel.solving.walk import PLACES, SPARE, walk_on
from sims.engine.kernel.steps import SHARES_WON
from sims.engine.lowering import OutOfRoom
from sims.engine.memory.records import Block
from sims.engine.pieces.moves import MOVES
from sims.engine.pieces.rng import branch
from sims.engine.runtime.jobs import Batch, compiled_job
from sims.engine.runtime.position import Position, Table

MOST_POSITIONS = 20_000_000
MOST_BYTES = 1_650_000_000  # with Python and its libraries, 2 GB
SLICE = 100_000  # outcomes between two looks at Ctrl-C
_FULLEST = 0.6  # of the table's slots
_FIRST_ROOM = 4096
_MOVES_TO_REPLAY = 3000
TOO_MANY_POSITIONS, TOO_MUCH_MEMORY, TOO_MUCH_WORK = range(records.OTHER_SIDES + 1, records.OTHER_SIDES + 4)


class Refusal(Exception):
    """The walk can't finish. The game has at least `positions`."""

    def __init__(self, reason: int, positions: float, depth: int = 0) -> None:
        super().__init__(reason, positions, depth)
        self.reason, self.positions, self.depth = reason, positions, depth


def _larger(size: int) -> int:
    return 2 * size if size < 2**20 else size + size // 6


def _resized(array: NDArray[Any], size: int) -> NDArray[Any]:
    array.resize(size, refcheck=False)  # in place, as a copy would double the peak
    return array


class Walker:
    """One walk. `asked` holds fields of the kernel's `Walk`."""

    def __init__(self, game: Game, rules: Any, identity: Identity, bot: str = "", **asked: Any) -> None:
        self.game, self._rules, self._size = game, rules, position_size(game)
        self._stretch = min(2048, max(16, 1 << (self._size // 16).bit_length()))
        self.job = compiled_job(game, Batch(rules, (bot,) if bot else ()), stepping=True)
        self.table = Block(TABLE, count=1, entries=np.zeros(_FIRST_ROOM, ENTRY.dtype), slots=np.zeros(0, np.int32))
        self._links = Block(
            LINKS,
            numbers=np.zeros(_FIRST_ROOM, np.int32),
            weights=np.zeros(_FIRST_ROOM),
            places=np.zeros(PLACES, np.int32),
        )
        recent = np.zeros(2 * self._stretch * self._size, np.uint8)
        self._trail = Block(TRAIL, size=self._size, stretch=self._stretch, recent=recent, kept=np.zeros(0, np.uint8))
        self.walk = Block(
            WALK,
            lister=lister_of(game, identity),
            table=self.table,
            trail=self._trail,
            links=self._links,
            frames=np.zeros(_FIRST_ROOM, FRAME.dtype),
            sweep_limit=max(game.move_limit, 10_000),
            players=rules.players,
            bot=self.job["bots"],
            worlds=np.zeros(2 * self._size, np.uint8),
            **{name: Block(MOVES) for name in ("options", "picks", "offered")},
            **{"prover": NO_SEAT} | asked,
        )
        self._deepest = self._sampled_moves = 0
        self.most_bytes = MOST_BYTES

    @property
    def positions(self) -> int:
        return int(self.table["count"]) - 1

    @property
    def work(self) -> int:
        return int(self.walk["work"]) + self._sampled_moves

    @property
    def start(self) -> Any:
        """The entry of the game before its setup."""
        return self.table["entries"][0]

    def _call(self, entry: Any, *words: int) -> int:
        stop_if_cancelled()
        enter = program(entry)
        try:
            return int(enter(self.walk.address, self.job.address, *words))
        except OutOfRoom:
            raise
        except Exception as error:
            self._fail_at_the_line()
            raise fault_met(as_written(self.game), self._rules, error, "Trying every position met it.") from None

    def _fail_at_the_line(self) -> None:
        """Compiled code knows no lines, so the moves to a fault are played again in Python, with fresh chance."""
        moves = self.walk["frames"]["move"][1 : self.walk["depth"] + 1].tolist()
        table = Table(interpreted(as_written(self.game)), self._rules)
        for seed in range(_MOVES_TO_REPLAY // (len(moves) + 10)):
            position = Position.start(table, seed)
            for move in moves:
                if move not in position.moves:
                    break
                position = position.after(move)
            if not position.moves:
                position.numbers(SHARES_WON)

    def _make_room(self, limit: int) -> bool:
        """Enlarge what is full. Gives whether the table has new slots."""
        walk, table, links = self.walk, self.table, self._links
        entries, frames, numbers, weights = table["entries"], walk["frames"], links["numbers"], links["weights"]
        if self.positions > limit:
            raise Refusal(TOO_MANY_POSITIONS, self.positions, self._deepest)
        needs = (table["count"], walk["depth"] + 1, walk["wanted_links"] + SPARE, walk["wanted_weights"] + SPARE)
        arrays = entries, frames, numbers, weights
        sizes = [
            len(each) if need < len(each) else _larger(len(each)) for need, each in zip(needs, arrays, strict=True)
        ]
        sizes[0] = min(sizes[0], limit + 2)
        sizes[1] = min(sizes[1], _larger(int(needs[1]) + _FIRST_ROOM))  # on the way back, links take the frames' memory
        slots, kept = 1 << int(sizes[0] / _FULLEST).bit_length(), (sizes[1] // self._stretch + 1) * self._size
        if (
            sum(size * each.itemsize for size, each in zip(sizes, arrays, strict=True)) + 4 * slots + kept
            > self.most_bytes
        ):
            raise Refusal(TOO_MUCH_MEMORY, self.positions, self._deepest)
        entries, frames, numbers, weights = map(_resized, arrays, sizes)
        table.set(entries=entries, room=len(entries))
        walk.set(frames=frames, room=len(frames))
        links.set(numbers=numbers, room=len(numbers), weights=weights, weight_room=len(weights))
        self._trail.set(kept=_resized(self._trail["kept"], kept))
        if slots == len(table["slots"]):
            return False
        table.set(slots=np.zeros(slots, np.int32), mask=slots - 1)
        return True

    def _refuse_if_sure_to_be_larger(self, limit: int, most_work: float) -> None:
        def sample(games: int) -> Keys | None:
            if self._sampled_moves > most_work / 8:
                return None
            keys = np.zeros((games, len(DEPTHS)), np.int64)
            for part in np.split(keys, range(2500, games, 2500)):
                block = Block(SAMPLE, depth_count=len(DEPTHS), depths=DEPTHS, keys=part)
                counter = branch(0, self._sampled_moves)
                self._sampled_moves += len(part) + self._call(sample_positions, block.address, len(part), counter)
            return keys

        if (least := least_size(sample, limit)) > limit:
            raise Refusal(TOO_MANY_POSITIONS, least)

    def run(
        self,
        limit: int = MOST_POSITIONS,
        most_work: float = np.inf,
        tell: Callable[[int, int], object] = lambda *counts: None,
    ) -> None:
        """Walk to the end, and `tell` the positions found and the work done as it goes. Raises `Refusal`."""
        status, is_sampled = NEEDS_ROOM, False
        while status != DONE:
            if status not in (GOING, NEEDS_ROOM):
                raise Refusal(status, self.positions)
            if self.work > most_work:
                raise Refusal(TOO_MUCH_WORK, self.positions)
            if self.work > SLICE and not is_sampled:  # a small game is done by now, and a hidden card has shown
                self._refuse_if_sure_to_be_larger(limit, most_work)
                is_sampled = True
            status = self._call(walk_on, SLICE, status == NEEDS_ROOM and self._make_room(limit), 0)
            self._deepest = max(self._deepest, int(self.walk["depth"]))
            tell(self.positions, self.work)
        self.table.set(entries=_resized(self.table["entries"], self.positions + 1))
        for spent in self.walk["frames"], self._links["numbers"], self._links["weights"], self._trail["kept"]:
            _resized(spent, 0)
