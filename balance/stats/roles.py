"""A role's share of the wins, in which each seat weighs the same however often the role sat there."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from balance.stats.intervals import Interval, bounded
from balance.stats.moments import Moments, Values


@dataclass(frozen=True)
class RoleSums:
    games: int
    products: Values  # of where it sat and where it won, seat by seat: seats with one role may win together
    by_seat: Values  # the sums of 1, its mean result in the game, the square of that, and the fair share
    is_seated: bool = True  # if not, the lines are only places in a list, and every game weighs the same

    @classmethod
    def of(cls, sits: NDArray[np.bool_], wins: Values, fair: Values, is_seated: bool = True) -> RoleSums:
        """`sits` and `wins` have a line for each seat and a column for each game."""
        played = sits.any(axis=0) & ~np.isnan(wins[0] + wins[-1])
        sat = sits[:, played].astype(float)
        won = sat * wins[:, played]
        both, result = np.concatenate([sat, won]), won.sum(axis=0) / sat.sum(axis=0)
        summed = np.array([np.ones_like(result), result, result**2, fair[played]])
        return cls(len(result), np.einsum("ik,jk->ij", both, both), np.einsum("ik,jk->ij", summed, sat), is_seated)

    def __add__(self, other: RoleSums) -> RoleSums:
        return RoleSums(
            self.games + other.games, self.products + other.products, self.by_seat + other.by_seat, self.is_seated
        )

    @property
    def sat_everywhere(self) -> bool:
        return bool(self.by_seat[0].all()) or not self.is_seated

    @property
    def _weights(self) -> Values:
        sat = self.by_seat[0]
        if not self.is_seated:
            return np.full(len(sat), 1 / sat.sum())
        return np.asarray((sat > 0) / np.maximum(sat, 1) / np.count_nonzero(sat))

    @property
    def fair_share(self) -> float:
        return round(float(self.by_seat[3] @ self._weights), 12)

    def share(self, together: float = 1) -> Interval:
        if not self.games:
            return Interval(math.nan, 0.0, 1.0, 0)
        weights, seats = self._weights, self.by_seat.shape[1]
        mean = min(float(self.products.diagonal(seats) @ weights), 1.0)
        worth = 1 / float(weights @ self.products[:seats, :seats] @ weights)  # unequal weights are worth fewer games
        off = np.concatenate([-mean * weights, weights])
        # A rare seat weighs much and may have shown no spread yet, so never assume less than the games as a whole show.
        overall = float(np.array([mean**2, -2 * mean, 1]) @ self.by_seat[:3] @ weights)
        games, variance = max(round(worth), 1), max(worth * float(off @ self.products @ off), overall, 0.0)
        return bounded(Moments(games, mean * games, variance * games), together)._replace(games=self.games)

    def in_seat(self, seat: int, together: float = 1) -> tuple[Interval, float]:
        """Its share in one seat, counted from 0, where it must have sat; and the fair share there."""
        wins = self.by_seat.shape[1] + seat
        games, won, squares = self.products[seat, seat], self.products[seat, wins], self.products[wins, wins]
        moments = Moments(round(games), float(won), max(float(squares - won**2 / games), 0.0))
        return bounded(moments, together), round(float(self.by_seat[3, seat] / games), 12)


def widest_gap(shares: Sequence[Interval]) -> Interval:
    """Between the best and the worst of shares whose intervals hold together."""
    if not shares:
        return Interval(math.nan, 0.0, 1.0, 0)
    estimates, lows, highs, games = zip(*shares, strict=True)
    widest = max(highs) - min(lows) if len(shares) > 1 else 0.0
    return Interval(max(estimates) - min(estimates), max(max(lows) - min(highs), 0.0), widest, min(games))
