"""Plays batches of one game, compiled or interpreted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sims.engine.compiler.instructions import signed
from sims.engine.compiler.programs import program
from sims.engine.contract.game import Game
from sims.engine.kernel.hooks import HookError
from sims.engine.kernel.records import JOB, NO_BAN, NODE, RANDOM, SEARCH
from sims.engine.memory import plain
from sims.engine.pieces.moves import MOST_MOVES
from sims.engine.pieces.rng import branch
from sims.engine.runtime.binding import bind, fixed_defaults
from sims.engine.runtime.results import outputs
from sims.engine.runtime.searchers import simulations_of
from sims.errors import players_text

MOST_NODES = 2**22
_SIGNATURE = "(uint8[::1], uint8[::1], float64[:, ::1], int64[::1], uint8[::1], int64[::1], int64[::1])"

Lines = NDArray[np.float64]


def new_flag() -> NDArray[np.int64]:
    """A flag that stops every batch it was given to, once `flag[0]` is set."""
    return np.zeros(1, np.int64)


def seed_key(seed: int) -> int:
    return branch(0, signed(seed))


@dataclass(frozen=True)
class Batch:
    """Games `first` to `first + count - 1` of a run. `bots` and `banned` go seat by seat."""

    rules: Any
    bots: tuple[str, ...]
    seed: int = 0
    first: int = 0
    count: int = 1
    feel: bool = False
    banned: tuple[int | None, ...] = ()
    stop: NDArray[np.int64] = field(default_factory=new_flag)


class Crash(Exception):
    """Compiled code raised `error` in game `number`."""

    def __init__(self, number: int, error: Exception) -> None:
        super().__init__(number, error)
        self.number, self.error = number, error


def unchecked_program(game: Game) -> Callable[..., None]:
    """The game's program: from memory, from the disk, or compiled now. Raises `CompileFault`."""
    return program(bind(game).enter, _SIGNATURE)


@lru_cache(maxsize=256)
def _blank_job(game: Game, bots: tuple[str, ...], banned: tuple[int | None, ...], seed: int) -> bytes:
    """What the chunks of a run share. Threads wait for each other while they fill in a job, so this is done once."""
    job = np.zeros(1, JOB.dtype).view(np.recarray)[0]
    job.key = seed_key(seed)
    job.banned[:] = NO_BAN
    for seat, kind in enumerate(banned):
        job.banned[seat] = NO_BAN if kind is None else kind
    for seat, bot in enumerate(bots):
        if simulations := simulations_of(bot):
            job.bot[seat], job.simulations[seat] = SEARCH, simulations
        else:
            job.bot[seat] = RANDOM if bot == "random" else list(game.bots).index(bot)
    most = int(job.simulations.max())
    job.node_limit = min(MOST_NODES, 64 * most + 2 * MOST_MOVES) if most else 0
    job.plain_random = set(bots) == {"random"} and (job.banned == NO_BAN).all()
    return bytes(job.tobytes())


def _job(game: Game, batch: Batch, tracing: bool) -> NDArray[np.void]:
    """An array of one record."""
    jobs = np.frombuffer(bytearray(_blank_job(game, tuple(batch.bots), tuple(batch.banned), batch.seed)), JOB.dtype)
    job = jobs[0]
    job["first"], job["count"], job["feel"] = batch.first, batch.count, batch.feel
    job["default_rules"] = all(getattr(batch.rules, name) == value for name, value in fixed_defaults(game).items())
    if batch.feel or tracing:
        job["plain_random"] = False
    return jobs


@lru_cache(maxsize=256)
def _line_count(game: Game, players: int, feel: bool) -> int:
    return len(outputs(game, players, feel))


def _buffers(game: Game, batch: Batch) -> tuple[Lines, NDArray[np.int64]]:
    # Lines a power of two apart would compete for one set of the processor's cache.
    out = np.empty((_line_count(game, batch.rules.players, batch.feel), batch.count // 16 * 16 + 24))
    return out, np.empty(game.move_limit if batch.feel else 0, np.int64)


def run_program(game: Game, batch: Batch, trace: NDArray[np.int64]) -> tuple[Lines, np.void]:
    """The batch's lines and its finished job, without the short check. Raises `Crash`."""
    enter, job = unchecked_program(game), _job(game, batch, len(trace) > 0)
    out, leaders = _buffers(game, batch)
    scratch = np.empty(job["node_limit"][0] * NODE.dtype.itemsize, np.uint8)
    try:
        enter(plain.pack(batch.rules), job.view(np.uint8), out, batch.stop, scratch, leaders, trace)
    except Exception as error:
        raise Crash(int(job["current"][0]), error) from None
    return out[:, : batch.count], job[0]


def which_game(batch: Batch, number: int) -> str:
    bots = ", ".join(batch.bots if len(set(batch.bots)) > 1 else batch.bots[:1])
    return f"It happened in game {number} of seed {batch.seed}, with {players_text(batch.rules.players)} ({bots})."


def plain_job(game: Game, batch: Batch) -> Any:
    record, job = _job(game, batch, tracing=False)[0], plain.new(JOB)
    for each in JOB.fields:
        if each.shape:
            getattr(job, each.name)[:] = record[each.name]
        else:
            setattr(job, each.name, record[each.name])
    return job


def play_interpreted(game: Game, batch: Batch) -> Lines:
    """The same games as `play_compiled`, in plain Python, with every index and store checked."""
    job = plain_job(game, batch)
    out, leaders = _buffers(game, batch)
    try:
        bind(game).play_games(batch.rules, job, out, batch.stop, None, leaders, np.empty(0, np.int64))
    except Exception as error:
        if isinstance(error, HookError) and error.hook == "bot":
            error.hook = _bot_at_fault(error, batch)
        raise game.fault(error, which_game(batch, job.current)) from error
    return out[:, : batch.count]


def _bot_at_fault(error: HookError, batch: Batch) -> str:
    step = error.__traceback__
    while step and step.tb_next:
        step = step.tb_next
    return batch.bots[step.tb_frame.f_locals["seat"] if step else 0]
