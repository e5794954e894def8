"""One game stopped at a decision, compiled or interpreted."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, Self

import numpy as np

from sims.engine.compiler.programs import program
from sims.engine.contract.game import Game
from sims.engine.contract.repairs import unrepaired
from sims.engine.kernel import steps
from sims.engine.kernel.records import CALLED
from sims.engine.lowering import Lowered
from sims.engine.memory import plain
from sims.engine.memory.records import Block
from sims.engine.pieces.rng import RNG
from sims.engine.runtime.binding import bind, position_layout
from sims.engine.runtime.bots import bot_named
from sims.engine.runtime.interpreted import hosted
from sims.engine.runtime.jobs import NO_LINE, Batch, compiled_job, plain_job, stream, which_rules
from sims.errors import GameError


class Table:
    """A game under one set of rules, whose positions are played in plain Python."""

    def __init__(self, game: Game, rules: Any) -> None:
        self.game, self.rules = hosted(game), rules
        self.lock = threading.RLock()  # answers lie in the job until they are read

    @cached_property
    def job(self) -> Any:
        return plain_job(self.game, Batch(self.rules, ()))

    def blank(self) -> Any:
        return bind(self.game).new_position()

    def copy(self, memory: Any) -> Any:
        return plain.snapshot(memory)

    def opened(self, memory: Any) -> Any:
        """The position as plain Python."""
        return memory

    def closed(self, position: Any) -> Any:
        return position

    def step(self, step: int, memory: Any, number: Any = 0, counter: int = 0, job: Any = None) -> tuple[int, int]:
        """The answer to one of `kernel.steps`, and where that left a random stream."""
        rng = plain.new(RNG)
        rng._counter = counter
        try:
            return int(bind(self.game).take_step(step, job or self.job, memory, number, rng)), rng._counter
        except Exception as error:
            raise self.game.fault(error, which_rules(self.rules)) from error

    def choice(self, bot: str, memory: Any, counter: int) -> int:
        job = plain_job(self.game, Batch(self.rules, (bot,)))
        return self.step(steps.CHOOSE, memory, job.bots[0], counter, job)[0]

    def moves(self, count: int) -> list[int]:
        return list(self.job.legal._items[:count])

    def numbers(self) -> tuple[float, ...]:
        return tuple(self.job.numbers[: self.rules.players])


class CompiledTable(Table):
    """The same positions, as machine code plays them."""

    def __init__(self, game: Game, rules: Any) -> None:
        super().__init__(game, rules)
        self._layout, self._enter, self._rng = position_layout(game), program(bind(game).take_step), Block(RNG)
        self._stream = self._rng.array.view(np.int64)

    @cached_property
    def job(self) -> Block:
        return compiled_job(self.game, Batch(self.rules, ()), stepping=True)

    def blank(self) -> Any:
        return np.zeros(self._layout.dtype.itemsize, np.uint8)

    def copy(self, memory: Any) -> Any:
        return memory.copy()

    def opened(self, memory: Any) -> Any:
        return plain.unpack(self._layout, memory, self.rules.players)

    def closed(self, position: Any) -> Any:
        return plain.pack(position)

    def step(self, step: int, memory: Any, number: Any = 0, counter: int = 0, job: Any = None) -> tuple[int, int]:
        self._stream[0], before = counter, memory.copy()
        try:
            answer = self._enter(step, (job or self.job).address, memory.ctypes.data, number, self._rng.address)
        except Exception as error:
            if step != steps.CHOOSE and not isinstance(self.game, Lowered):  # compiled code knows no lines
                Table(self.game, self.rules).step(step, self.opened(before), number, counter)
            raise self.game.fault(error, f"{which_rules(self.rules)} {NO_LINE}") from None
        return answer, int(self._stream[0])

    def choice(self, bot: str, memory: Any, counter: int) -> int:
        job = compiled_job(self.game, Batch(self.rules, (bot,)), stepping=True)
        return self.step(steps.CHOOSE, memory, job["bots"].address, counter, job)[0]

    def moves(self, count: int) -> list[int]:
        return list(self.job["legal"]["_items"][:count].tolist())

    def numbers(self) -> tuple[float, ...]:
        return tuple(self.job["numbers"][: self.rules.players].tolist())


class PairedTable(Table):
    """An everyday game as written, for a person to read, whose searching and learned bots think in the compiled one."""

    def __init__(self, game: Game, rules: Any, compiled: Callable[[], CompiledTable | None]) -> None:
        super().__init__(game, rules)
        self._compiled = cache(compiled)

    def choice(self, bot: str, memory: Any, counter: int) -> int:
        # A history knows nothing of the moves that repairs make or add.
        history = unrepaired(self.game) is self.game and memory.state.step.history()
        if history and bot_named(self.game, bot).kind == CALLED and (table := self._compiled()):
            with contextlib.suppress(GameError):  # the file as written decides whether that is a fault
                twin = table.blank()
                for made, (move, chance) in enumerate(history):
                    table.step(steps.PLAY if made else steps.START, twin, move, chance)
                return table.choice(bot, twin, counter)
        return super().choice(bot, memory, counter)


@dataclass(frozen=True, eq=False)
class Position:
    """It never changes. `mover` counts from 0, or is `OVER` or `UNFINISHED`."""

    table: Table
    memory: Any
    mover: int
    chance: int  # the random stream of the game's dice and cards

    @classmethod
    def start(cls, table: Table, seed: int = 0, number: int = 0) -> Self:
        """With the deal and the dice of game `number` of a run."""
        memory = table.blank()
        with table.lock:
            return cls(table, memory, *table.step(steps.START, memory, 0, stream(seed, number)._counter))

    @cached_property
    def moves(self) -> list[int]:
        with self.table.lock:
            return self.table.moves(self.table.step(steps.OPTIONS, self.memory)[0]) if self.mover >= 0 else []

    @cached_property
    def opened(self) -> Any:
        """`made`, `last_move` and `state`, to read."""
        return self.table.opened(self.memory)

    @property
    def options(self) -> dict[int, Any]:
        """Each move, with the option that it is in the game's own terms."""
        with self.table.lock:
            return self.table.game.options_of(self.opened.state, self.moves)

    @property
    def question(self) -> tuple[str, bool]:
        """What the decision is about, and whether its answer is secret."""
        return self.table.game.question_of(self.opened.state)

    @property
    def state(self) -> Any:
        """A copy of the game's own State."""
        with self.table.lock:
            return self.table.game.state_of(self.opened.state)

    def numbers(self, step: int) -> tuple[float, ...]:
        """Each seat's `SCORES`, `LEADS` or `SHARES_WON`."""
        with self.table.lock:
            self.table.step(step, self.memory)
            return self.table.numbers()

    def after(self, move: int) -> Self:
        memory = self.table.copy(self.memory)
        with self.table.lock:
            return type(self)(self.table, memory, *self.table.step(steps.PLAY, memory, move, self.chance))

    def with_state(self, change: Callable[[Any], None]) -> Self:
        """The position in which `change` has been done to the state."""
        position = plain.snapshot(self.opened)
        for name in vars(position).keys() & {"state", "round_start"}:
            change(getattr(position, name))
        return self._settled(self.table.closed(position))

    def as_seen(self, seat: int, counter: int) -> Self:
        """A position that `seat` can't tell from this one, at the start of any simultaneous round."""
        memory = self.table.copy(self.memory)
        with self.table.lock:
            self.table.step(steps.REDEAL, memory, seat, counter)
        return self._settled(memory)

    def _settled(self, memory: Any) -> Self:
        with self.table.lock:
            return type(self)(self.table, memory, self.table.step(steps.SEAT, memory)[0], self.chance)

    def choice(self, bot: str, counter: int) -> int:
        with self.table.lock:
            return self.table.choice(bot, self.memory, counter)


def positions(game: Game, batch: Batch, moves: Iterable[int]) -> Iterator[Position]:
    """The batch's first game after the setup and after each move, in plain Python."""
    return accumulate(moves, Position.after, initial=Position.start(Table(game, batch.rules), batch.seed, batch.first))
