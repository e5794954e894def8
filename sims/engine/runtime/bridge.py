"""Lets the programs that know no game, such as learned bots, play a game that is only interpreted.

They get a Python function in place of the game's compiled steps. A position stays in Python, filed under its address.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

from sims.engine.compiler.addresses import WORDS
from sims.engine.contract.game import Game
from sims.engine.kernel import steps
from sims.engine.kernel.records import BOT, CALLED, MOST_SEATS
from sims.engine.memory import plain
from sims.engine.memory.records import Block
from sims.engine.pieces.moves import MOVES
from sims.engine.pieces.rng import RNG
from sims.engine.runtime.binding import bind, position_layout

_PROGRAM = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), ctypes.c_void_p, *[ctypes.c_int64] * WORDS)
_PYTHON_ERROR = -1  # Numba's status, on which every caller returns at once
_CHANGES = (steps.START, steps.PLAY, steps.COPY, steps.REDEAL, steps.GUESS_ROUND)
_word = ctypes.c_int64.from_address


class Bridge:
    """Between the two forms of one job. Its `address` takes the place of the compiled job's `steps`."""

    def __init__(self, game: Game, plain_job: Any, job: Block) -> None:
        self._game, self._plain, self._job, self._kernel = game, plain_job, job, bind(game)
        self._positions: dict[int, Any] = {}
        self._callback = _PROGRAM(self._answer)
        self.address = int(ctypes.cast(self._callback, ctypes.c_void_p).value or 0)
        self.error: BaseException | None = None

    def _answer(self, answer: Any, _: Any, step: int, __: int, address: int, number: int, stream: int) -> int:
        try:
            rng = plain.new(RNG)
            rng._counter = _word(stream).value if stream else 0
            answer[0] = self._step(step, address, number, rng)
            if stream:
                _word(stream).value = rng._counter
        except BaseException as error:
            self.error = error
            return _PYTHON_ERROR
        return 0

    def _file(self, address: int, position: Any) -> None:
        self._positions[address] = position
        if "observe" in self._game.hooks:
            _word(address).value, _word(address + 8).value = position.made, position.last_move
        else:  # a flat state is read where it lies
            packed = plain.pack(position)
            ctypes.memmove(address, packed.ctypes.data, len(packed))

    def _step(self, step: int, address: int, number: int, rng: Any) -> int:
        step = steps.COPY if step == steps.COPY_TO_TRY else step
        job, argument = self._plain, self._positions[number] if step == steps.COPY else number
        position = self._kernel.new_position() if step in (steps.START, steps.COPY) else self._positions[address]
        if step == steps.CHOOSE:
            seat = (number - self._job["bots"].address) // BOT.dtype.itemsize
            if self._job["bots"].array["kind"][seat] == CALLED and self._job["bots"].array["simulations"][seat] == 0:
                legal = self._kernel.take_step(steps.OPTIONS, job, position, 0, rng) and job.legal
                return self._call(seat, "program", address, legal, rng)
            argument = job.bots[seat]
        answer = int(self._kernel.take_step(step, job, position, argument, rng))
        if step in _CHANGES:
            self._file(address, position)
        elif step == steps.OPTIONS:
            _copy_moves(job.legal, self._job["legal"])
        elif step in (steps.OBSERVE, steps.DESCRIBE):
            facts, count = self._job["facts"], job.facts.count
            facts.set(count=count)
            for name in ("keys", "values"):
                facts[name][:count] = [getattr(job.facts, name)[index] for index in range(count)]
        elif step in (steps.SCORES, steps.LEADS, steps.SHARES_WON):
            self._job.set(numbers=np.asarray(job.numbers))
        return answer

    def _call(self, seat: int, role: str, address: int, legal: Any, rng: Any) -> int:
        bots, options, stream = self._job["bots"], Block(MOVES), Block(RNG, _counter=rng._counter)
        if legal:
            _copy_moves(legal, options)
        words = bots.address + seat * BOT.dtype.itemsize, self._job.address, address
        answer, error = ctypes.c_int64(), ctypes.c_int64()
        entry = _PROGRAM(int(bots.array[role][seat]))
        if entry(answer, ctypes.addressof(error), *words, options.address if legal else 0, stream.address):
            raise self.error or RuntimeError("A bot failed.")
        rng._counter = int(stream["_counter"])
        if role == "evaluator" and legal:
            legal._count = count = int(options["_count"])
            legal._items[:count] = options["_items"][:count]
        return answer.value

    def caller(self, seat: int, role: str) -> Callable[..., int]:
        """A seat's compiled `program` or `evaluator`, as the interpreted kernel calls it."""
        memory = np.zeros(position_layout(self._game).dtype.itemsize + 8, np.uint8)

        def call(bot: Any, job: Any, position: Any, legal: Any, rng: Any) -> int:
            self._file(memory.ctypes.data, plain.snapshot(position))
            answer = self._call(seat, role, memory.ctypes.data, legal, rng)
            job.numbers[:MOST_SEATS] = self._job["numbers"]
            return answer

        return call


def _copy_moves(source: Any, target: Block) -> None:
    target.set(_count=source._count)
    target["_items"][: source._count] = np.asarray(source._items)[: source._count]
