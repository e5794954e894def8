"""Long series take a compiled path, which must agree with NumPy."""

import numpy as np
import pytest

from balance.stats.moments import Counts, Moments
from balance.stats.sums import LONG_SERIES


@pytest.mark.parametrize("extra", [0, 5])
@pytest.mark.parametrize("missing", [None, 3, -1])
def test_long_moments_leave_out_missing_values_and_keep_their_precision(extra, missing):
    values = 1e9 + np.random.default_rng(0).normal(size=2 * (LONG_SERIES + extra))[::2]
    if missing is not None:
        values[missing] = np.nan
    moments, kept = Moments.of(values), values[~np.isnan(values)]
    assert moments.count == len(kept)
    assert moments.mean == pytest.approx(kept.mean(), abs=1e-5)
    assert moments.spread == pytest.approx(kept.var() * len(kept))


@pytest.mark.parametrize("odd_one", [7, -1, 2.5, 4095, 4096, np.nan, np.inf])
def test_long_counts_take_any_value(odd_one):
    values = np.append(np.random.default_rng(0).integers(40, size=LONG_SERIES), float(odd_one))
    distinct, times = np.unique(values[np.isfinite(values)], return_counts=True)
    counts = Counts.of(values)
    assert (list(counts.values), list(counts.counts)) == (list(distinct), list(times))
