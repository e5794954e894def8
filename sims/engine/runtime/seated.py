"""Bots that are seated at a table for many decisions, and that can be stopped while they think."""

from typing import Any

from sims.engine.compiler.addresses import address_of, call
from sims.engine.compiler.instructions import is_raised
from sims.engine.compiler.programs import program
from sims.engine.kernel.records import job_at
from sims.engine.kernel.steps import CHOOSE, PLAY, SEAT
from sims.engine.memory import plain
from sims.engine.memory.records import Block
from sims.engine.pieces.rng import RNG
from sims.engine.runtime.binding import bind
from sims.engine.runtime.jobs import NO_LINE, Batch, compiled_job, plain_job, which_rules
from sims.engine.runtime.position import CompiledTable, Position, Table


def play_on(job_address: int, address: int, stream: int, to_the_end: int, unused: int) -> int:
    """Give the seat's move; or play to the end, and give OVER or UNFINISHED. One program serves every game."""
    job = job_at(job_address)
    seat = call(job.steps, SEAT, job_address, address, 0, stream)
    while seat >= 0:
        move = call(job.steps, CHOOSE, job_address, address, address_of(job.bots[seat]), stream)
        if not to_the_end or is_raised(job.stop):
            return move
        seat = call(job.steps, PLAY, job_address, address, move, stream)
    return seat


class Seated:
    """A bot for each seat. Once `stop` is raised, its answers mean nothing."""

    def __init__(self, table: Table, bots: tuple[str, ...], stop: Any) -> None:
        self._table, batch = table, Batch(table.rules, bots, stop=stop)
        self._job: Any
        if isinstance(table, CompiledTable):
            self._job = compiled_job(table.game, batch, stepping=True)
        else:
            self._job = plain_job(table.game, batch)
            vars(self._job)["steps"] = bind(table.game).take_step

    def _play(self, memory: Any, counter: int, to_the_end: bool) -> int:
        try:
            if isinstance(self._table, CompiledTable):
                stream = Block(RNG, _counter=counter)
                return int(program(play_on)(self._job.address, memory.ctypes.data, stream.address, int(to_the_end), 0))
            rng = plain.new(RNG)
            rng._counter = counter
            with self._table.lock:
                return play_on(self._job, memory, rng, to_the_end, 0)
        except Exception as error:
            raise self._table.game.fault(error, f"{which_rules(self._table.rules)} {NO_LINE}") from error

    def choice(self, position: Position, counter: int) -> int:
        return self._play(self._table.copy(position.memory), counter, False)

    def played_out(self, position: Position, counter: int) -> Position:
        """The end of the game, with `counter` for the dice and the bots alike."""
        memory = self._table.copy(position.memory)
        return Position(self._table, memory, self._play(memory, counter, True), counter)
