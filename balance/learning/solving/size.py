"""A lower bound on a game's positions, from how seldom random games meet the same one.

Counting to the limit takes many seconds, and this shows most larger games at once.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

DEPTHS = np.array([0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 26, 34, 44, 60, 80], np.int64)
FIRST_GAMES, MOST_GAMES = 2500, 160_000
Keys = NDArray[np.int64]


def size_bounds(keys: Keys) -> tuple[float, float]:
    """Two estimates of how many different keys there are to draw: one that is almost surely too low, and a bold one.

    Chao's estimate, from the keys drawn once and twice, is a lower bound however unevenly they come. The first figure
    also allows for bad luck, at odds of a million to one, in those drawn twice.

    >>> low, bold = size_bounds(np.random.default_rng(0).integers(1, 10**6, 20_000))
    >>> 500_000 < low < 1_000_000 < bold
    True
    """
    counts = np.unique(keys[keys != 0], return_counts=True)[1]
    once, twice = int((counts == 1).sum()), int((counts == 2).sum())
    spread = 5 * twice**0.5
    return len(counts) + once**2 / (2 * (twice + spread + 15)), len(counts) + once**2 / (2 * max(twice - spread, 0.01))


def least_size(sample: Callable[[int], Keys | None], limit: int) -> float:
    """`sample(games)` gives a row for each of that many more games, with its position at each of `DEPTHS`; or None."""
    keys, least = np.zeros((0, len(DEPTHS)), np.int64), 0.0
    while len(keys) < MOST_GAMES and (more := sample(max(FIRST_GAMES, len(keys)))) is not None:
        keys = np.concatenate([keys, more])
        least, bold = np.max([size_bounds(column) for column in keys.T], axis=0)
        if least > limit or bold < limit:
            break
    return least
