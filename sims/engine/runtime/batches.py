"""Plays batches of one game, compiled or interpreted."""

import time
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sims.engine.compiler.programs import program
from sims.engine.contract.game import Game
from sims.engine.kernel.hooks import HookError
from sims.engine.kernel.records import Lines
from sims.engine.memory.records import Block
from sims.engine.runtime.binding import bind
from sims.engine.runtime.bots import any_search, bot_named, registered
from sims.engine.runtime.interpreted import hosted
from sims.engine.runtime.jobs import Batch, compiled_job, plain_job
from sims.engine.runtime.results import outputs
from sims.engine.runtime.tailoring import (
    ANY_LOOP,
    RANDOM_LOOP,
    SEARCH,
    allow_negative_indices,
    entry_for,
    general_entry,
    note_play,
    refuses_negative_indices,
)
from sims.errors import players_text

SIGNATURE = "(int64, float64[:, ::1], int64[::1], int64[::1])"


class Crash(Exception):
    """Compiled code raised `error` in game `number`."""

    def __init__(self, number: int, error: Exception) -> None:
        super().__init__(number, error)
        self.number, self.error = number, error


@lru_cache(maxsize=256)
def _line_count(game: Game, players: int, feel: bool) -> int:
    return len(outputs(game, players, feel))


def _buffers(game: Game, batch: Batch) -> tuple[Lines, NDArray[np.int64]]:
    # Lines a power of two apart would compete for one set of the processor's cache.
    out = np.empty((_line_count(game, batch.rules.players, batch.feel), batch.count // 16 * 16 + 24))
    return out, np.empty(game.move_limit if batch.feel else 0, np.int64)


def _loop_name(batch: Batch, tracing: bool) -> str:
    is_plain = not (batch.feel or tracing) and all(kind is None for kind in batch.banned)
    return RANDOM_LOOP if is_plain and set(batch.bots) == {"random"} else ANY_LOOP


def _loop(game: Game, batch: Batch, tracing: bool) -> Any:
    return general_entry(game) if tracing else entry_for(game, batch.rules, _loop_name(batch, tracing))


def _stand_ins(game: Game, batch: Batch) -> dict[Any, Any]:
    return {bind(game).search: entry_for(game, batch.rules, SEARCH)} if any_search(batch.bots) else {}


def compile_for(game: Game, batch: Batch | None = None) -> None:
    """Have ready the programs that `batch` needs; or else those that call every hook. Raises `CompileFault`."""
    program(_loop(game, batch, tracing=False) if batch else general_entry(game), SIGNATURE)
    if batch is None:
        if game.has_decisions and game.hooks.keys() & {"redeal", "playout_move"}:
            program(bind(game).try_search_hooks)
        return
    for name in set(batch.bots):
        for entry in bot_named(game, name).programs(game).values():
            program(_stand_ins(game, batch).get(entry, entry))


def run_program(game: Game, batch: Batch, trace: NDArray[np.int64]) -> tuple[Lines, Block]:
    """The batch's lines and its finished job, without the short check. Raises `Crash`."""
    loop, stand_ins = _loop(game, batch, len(trace) > 0), _stand_ins(game, batch)
    enter, job = program(loop, SIGNATURE), compiled_job(game, batch, stand_ins=stand_ins)
    out, leaders = _buffers(game, batch)
    start = time.thread_time()
    try:
        enter(job.address, out, leaders, trace)
    except Exception as error:
        if isinstance(error, IndexError) and any(map(refuses_negative_indices, (loop, *stand_ins.values()))):
            allow_negative_indices(game)
            return run_program(game, batch, trace)
        raise Crash(int(job["current"]), error) from None
    if not any(map(registered, batch.bots)):  # or else the time went to a bot's own program
        busiest = SEARCH if any_search(batch.bots) else _loop_name(batch, len(trace) > 0)
        note_play(game, batch.rules, busiest, time.thread_time() - start)
    return out[:, : batch.count], job


def which_game(batch: Batch, number: int) -> str:
    bots = ", ".join(batch.bots if len(set(batch.bots)) > 1 else batch.bots[:1])
    where = f"It happened in game {number} of seed {batch.seed}, with {players_text(batch.rules.players)} ({bots})."
    banned = [
        f"Seat {seat} was kept from one kind of move." for seat, kind in enumerate(batch.banned, 1) if kind is not None
    ]
    return " ".join(filter(None, [where, vars(batch.rules).get("_changes"), *banned]))


def run_interpreted(game: Game, batch: Batch, trace: NDArray[np.int64]) -> tuple[Lines, int]:
    """The batch's lines, and how many moves its games had."""
    game = hosted(game)
    job = plain_job(game, batch)
    out, leaders = _buffers(game, batch)
    try:
        getattr(bind(game), _loop_name(batch, len(trace) > 0))(job, out, leaders, trace)
    except Exception as error:
        if isinstance(error, HookError) and error.hook == "bot":
            error.hook = _bot_at_fault(error, batch)
        raise game.fault(error, which_game(batch, job.current)) from error
    return out[:, : batch.count], job.moves_made


def play_interpreted(game: Game, batch: Batch) -> Lines:
    """The same games as `play_compiled`, in plain Python, with every index and store checked."""
    return run_interpreted(game, batch, np.empty(0, np.int64))[0]


def _bot_at_fault(error: HookError, batch: Batch) -> str:
    step = error.__traceback__
    while step and step.tb_next:
        step = step.tb_next
    return batch.bots[step.tb_frame.f_locals["seat"] if step else 0]
