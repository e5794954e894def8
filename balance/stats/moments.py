"""Sums over games that can be merged, so that a run of any length takes constant memory."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from balance.stats.sums import LONG_SERIES, distinct_counts, total_and_spread

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Moments:
    count: int = 0
    total: float = 0.0
    spread: float = 0.0  # the sum of squared distances from the mean

    @classmethod
    def of(cls, values: Values) -> Moments:
        """Missing values are left out."""
        if len(values) >= LONG_SERIES:
            whole = cls(len(values), *total_and_spread(values))
            if math.isfinite(whole.total):
                return whole
        total = float(values.sum())
        if math.isnan(total):
            values = values[~np.isnan(values)]
            total = float(values.sum())
        if not len(values):
            return cls()
        centred = values - total / len(values)
        return cls(len(values), total, float(np.einsum("i,i", centred, centred)))  # BLAS would start threads

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else math.nan

    def __add__(self, other: Moments) -> Moments:
        if not (self.count and other.count):
            return self if self.count else other
        count = self.count + other.count
        between = (self.mean - other.mean) ** 2 * (self.count * other.count / count)
        return Moments(count, self.total + other.total, self.spread + other.spread + between)


@dataclass(frozen=True)
class Counts:
    """How often each value came up. Fractions keep four significant digits, which bounds the memory."""

    values: Values = field(default_factory=lambda: np.empty(0))
    counts: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def of(cls, values: Values) -> Counts:
        if len(values) and values[0] == values[-1] and values.min() == values.max():
            distinct, counts = values[:1].copy(), np.array([len(values)])
        else:
            distinct, counts = distinct_counts(values)
        rough = (distinct * 2 % 1 != 0) | (abs(distinct) > 1e6)
        if not rough.any():
            return cls(distinct, counts)
        scale = 10.0 ** (3 - np.floor(np.log10(abs(distinct[rough]))))
        distinct[rough] = np.round(distinct[rough] * scale) / scale
        return cls(distinct, counts) + cls()

    def __add__(self, other: Counts) -> Counts:
        if np.array_equal(self.values, other.values):
            return Counts(self.values, self.counts + other.counts)
        values, places = np.unique(np.concatenate([self.values, other.values]), return_inverse=True)
        counts = np.zeros(len(values), np.int64)
        np.add.at(counts, places, np.concatenate([self.counts, other.counts]))
        return Counts(values, counts)

    @property
    def count(self) -> int:
        return int(self.counts.sum())

    def ranked(self, rank: float) -> float:
        """The value of the game at `rank`, counted from 1 at the smallest."""
        place = np.searchsorted(self.counts.cumsum(), min(max(rank, 1), self.count))
        return float(self.values[place])


@dataclass(frozen=True)
class Paired:
    """One quantity under two settings, over the games in which both have it."""

    before: Moments = Moments()
    after: Moments = Moments()
    change: Moments = Moments()

    @classmethod
    def of(cls, before: Values, after: Values) -> Paired:
        change = after - before
        both = ~np.isnan(change)
        return cls(Moments.of(before[both]), Moments.of(after[both]), Moments.of(change[both]))

    def __add__(self, other: Paired) -> Paired:
        return Paired(self.before + other.before, self.after + other.after, self.change + other.change)
