"""Sums and counts over a long series, compiled. NumPy's several passes would cost a fast game a fifth of its time."""

import numpy as np
from numpy.typing import NDArray

from sims.engine.compiler.programs import program

Values = NDArray[np.float64]

LONG_SERIES = 4096  # a shorter one doesn't repay loading the compiled code
_LANES = 8
_BINS = 4096


def _add_up(blocks: Values, rest: Values, sums: Values) -> None:
    """With a sum for each lane, no addition waits for the one before it, and their order is still fixed."""
    a = b = c = d = e = f = g = h = 0.0
    for row in range(len(blocks)):
        a, b, c, d = a + blocks[row, 0], b + blocks[row, 1], c + blocks[row, 2], d + blocks[row, 3]
        e, f, g, h = e + blocks[row, 4], f + blocks[row, 5], g + blocks[row, 6], h + blocks[row, 7]
    total = a + b + c + d + e + f + g + h
    for place in range(len(rest)):
        total += rest[place]
    mean = total / (blocks.size + len(rest))
    a = b = c = d = e = f = g = h = 0.0
    for row in range(len(blocks)):
        a, b = a + (blocks[row, 0] - mean) ** 2, b + (blocks[row, 1] - mean) ** 2
        c, d = c + (blocks[row, 2] - mean) ** 2, d + (blocks[row, 3] - mean) ** 2
        e, f = e + (blocks[row, 4] - mean) ** 2, f + (blocks[row, 5] - mean) ** 2
        g, h = g + (blocks[row, 6] - mean) ** 2, h + (blocks[row, 7] - mean) ** 2
    spread = a + b + c + d + e + f + g + h
    for place in range(len(rest)):
        spread += (rest[place] - mean) ** 2
    sums[0], sums[1] = total, spread


def total_and_spread(values: Values) -> tuple[float, float]:
    """The sum, and the sum of squared distances from the mean.

    >>> total_and_spread(np.arange(9.0))
    (36.0, 60.0)
    """
    sums, values, whole = np.empty(2), np.ascontiguousarray(values, float), len(values) // _LANES * _LANES
    add_up = program(_add_up, "(float64[:, ::1], float64[::1], float64[::1])")
    add_up(values[:whole].reshape(-1, _LANES), values[whole:], sums)
    total, spread = sums.tolist()
    return total, spread


def _fill_bins(values: Values, bins: NDArray[np.int64]) -> None:
    for place in range(len(values)):
        value = values[place]
        whole = int(value if abs(value) < _BINS else 0.0) & _BINS - 1
        if whole != value:
            return
        bins[whole] += 1


def distinct_counts(values: Values) -> tuple[Values, NDArray[np.int64]]:
    """The finite values in order, and how often each came up. Small whole numbers, as lengths are, need no sorting.

    >>> distinct_counts(np.array([3, 1, 3, np.nan]))
    (array([1., 3.]), array([1, 2]))
    """
    if len(values) >= LONG_SERIES:
        bins = np.zeros(_BINS, np.int64)
        program(_fill_bins, "(float64[::1], int64[::1])")(np.ascontiguousarray(values, float), bins)
        if bins.sum() == len(values):
            seen = np.flatnonzero(bins)
            return seen.astype(float), bins[seen]
    return np.unique(values[np.isfinite(values)], return_counts=True)
