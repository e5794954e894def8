"""Cuts runs into pieces of work. The cuts depend on the run alone, so every sum is the same on any workers."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from balance.runs.spec import Run
from balance.stats.tally import LARGEST_VALUE
from sims.engine.checked_play import is_interpreted, play_compiled
from sims.engine.kernel.records import Lines
from sims.engine.runtime.bots import Bot, bot_named
from sims.engine.runtime.jobs import Batch, new_flag, which_rules
from sims.errors import BalanceError

LARGEST_CHUNK = 2**16
CHUNK_NUMBERS = 2**21  # a chunk of narrow rows may be larger, up to so many numbers
INTERPRETED_PART = 128  # a chunk of interpreted games is this much smaller
SECONDS_A_SIMULATION = 1e-6
T = TypeVar("T")


def batch_of(run: Run, start: int, count: int, stop: NDArray[np.int64] | None = None) -> Batch:
    flag = new_flag() if stop is None else stop
    return Batch(run.rules, run.seated(), run.seed, run.first + start, count, run.feel, run.banned, flag)


@dataclass(frozen=True)
class Chunk(Generic[T]):
    """Plays the same games under each of `runs`, and hands their lines to `digest` on the same worker."""

    runs: tuple[Run, ...]
    start: int
    count: int
    digest: Callable[..., T]

    def __call__(self, stop: NDArray[np.int64] | None = None) -> T:
        lines: list[Lines] = [play_compiled(run.game, batch_of(run, self.start, self.count, stop)) for run in self.runs]
        if stop is not None and stop[0]:
            raise InterruptedError
        try:
            return self.digest(*lines)
        except BalanceError as error:
            for run, own in zip(self.runs, lines, strict=True):
                if (np.abs(own) > LARGEST_VALUE).any():  # perhaps under rules that the designer never typed
                    raise BalanceError(f"{error} {which_rules(run.rules)}") from None
            raise


def _weight(bot: Bot) -> int:
    """What a move costs, in simulations of a search."""
    return bot.simulations or math.ceil(bot.seconds_a_move / SECONDS_A_SIMULATION)


def chunk_size(runs: Sequence[Run]) -> int:
    simulations = max(_weight(bot_named(run.game, name)) for run in runs for name in run.seated())
    smallest, largest = (300 // simulations, 50_000 // simulations) if simulations else (2048, LARGEST_CHUNK)
    if is_interpreted(runs[0].game):
        smallest, largest = smallest // INTERPRETED_PART, largest // INTERPRETED_PART
    elif not simulations:  # Python's work on a chunk takes as long as a few thousand quick games
        smallest = max(smallest, min(runs[0].games // 16, LARGEST_CHUNK // 4))
        largest = max(largest, CHUNK_NUMBERS // sum(len(run.outputs) for run in runs))
    return max(1, min(max(runs[0].games // 32, smallest), largest // max(1, len(runs) // 4)))


def chunks_of(runs: Sequence[Run], digest: Callable[..., T], size: int | None = None) -> Iterator[Chunk[T]]:
    games, size = runs[0].games, size or chunk_size(runs)
    for start in range(0, games, size):
        yield Chunk(tuple(runs), start, min(size, games - start), digest)
