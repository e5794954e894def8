"""Programs in C that play the very games that the engine plays from a seed. They show what is left to gain.

Each is written for one game at its default rules, checks no index and keeps no statistics.
"""

import ctypes
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.measuring import Contender, Sample, timed
from sims.engine.runtime.jobs import seed_key

MOST_SIMULATIONS = 1000  # as in common.h
_FLAGS = ("-O3", "-march=native", "-ffp-contract=off", "-shared", "-fPIC")  # a fused product would round otherwise


class Played(NamedTuple):
    lengths: NDArray[np.float64]
    first_shares: NDArray[np.float64]
    simulated: int
    seconds: float


@cache
def library_of(game: str) -> ctypes.CDLL | None:
    """None without a C compiler, or on a processor without AVX2 and BMI2."""
    if (compiler := shutil.which("cc")) is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name(f"{game}.c"), Path(folder, f"{game}.so")
        if subprocess.run([compiler, *_FLAGS, source, "-o", built, "-lm"], capture_output=True).returncode:
            return None
        return ctypes.CDLL(str(built))


def play(game: str, bots: str, games: int, seed: int) -> Played:
    """`bots` is `mcts:N`; or, in Connect Four, `random`."""
    library, simulations = library_of(game), int(bots.partition(":")[2] or 0)
    assert library and simulations <= MOST_SIMULATIONS
    library.play_games.restype = ctypes.c_long
    lines = np.ones(games), np.ones(games)
    given = ctypes.c_int64(seed_key(seed)), ctypes.c_long(games), simulations, *(line.ctypes for line in lines)
    return Played(*lines, *timed(lambda: library.play_games(*given)))


def contender(game: str, bots: str, games: int) -> Contender:
    """Simulations a second; or games, if the bots don't search."""

    def sample(seed: int) -> Sample:
        played = play(game, bots, games, seed)
        return Sample((played.simulated or games) / played.seconds)

    return sample
