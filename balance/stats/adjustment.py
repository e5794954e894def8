"""Seats, roles and people fitted together, and each one's share of the wins with the others held level."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from balance.stats.choice_model import Codes, Contests, most_likely, sparse_matrix, variances
from balance.stats.intervals import Interval, critical
from balance.stats.moments import Values

Factor = Literal["seat", "role", "player"]
FACTORS: tuple[Factor, ...] = ("seat", "role", "player")
# Spreads in log odds, before any game is seen. docs/statistics.md gives the reasons.
_WIDE, _BETWEEN_COUNTS, _GUEST, _FLAT = 1.5, 0.4, 0.7, 10.0
_REGULAR = 5  # games
_TANGLED = 6  # times the variance that a share would have if the other factors were known
_BLUR = 0.5  # and the least error, in log odds: enough games untangle all but a perfect overlap
_LINEUPS = 20_000


@dataclass(frozen=True)
class Sitting:
    """The finished games of one player count and version, as arrays of games by seats."""

    codes: Mapping[Factor, Codes]  # -1 where it isn't known. A person or a role has one code in all sittings
    side: Codes  # from 0 in each game
    wins: Values
    version: int = 0


@dataclass(frozen=True)
class Adjusted:
    sitting: int
    factor: Factor
    code: int
    share: Interval
    fair: float
    is_tangled: bool  # with another factor, so that the games can't say which is at work


class _Effects:
    """Numbers the effects: of a seat at each sitting, of a role in each version and at each count, of a person."""

    def __init__(self, sittings: Sequence[Sitting]) -> None:
        self.spreads: list[float] = []
        self.factors: list[Factor] = []
        people = np.concatenate([each.codes["player"].ravel() for each in sittings])
        games = np.bincount(people[people >= 0])
        roles = max(int(each.codes["role"].max()) for each in sittings) + 1
        person = self._add("player", np.where(games < _REGULAR, _GUEST, _WIDE))
        role = {each: self._add("role", [_WIDE] * roles) for each in {own.version for own in sittings}}
        self.starts: list[dict[Factor, list[int]]] = [
            {
                "seat": [self._add("seat", [_WIDE] * own.side.shape[1])],
                "role": [role[own.version], self._add("role", [_BETWEEN_COUNTS] * roles)],
                "player": [person],
            }
            for own in sittings
        ]

    def _add(self, factor: Factor, spreads: Sequence[float] | Values) -> int:
        self.spreads += list(spreads)
        self.factors += [factor] * len(spreads)
        return len(self.spreads) - len(spreads)

    def contests(self, sitting: int, codes: Mapping[Factor, Codes], side: Codes) -> tuple[Contests, Codes]:
        terms = [np.where(own < 0, -1, own + at) for name, own in codes.items() for at in self.starts[sitting][name]]
        return Contests.of(terms, side, len(self.spreads))


def adjust(sittings: Sequence[Sitting]) -> Iterator[Adjusted]:
    effects, parts, wins = _Effects(sittings), [], []
    for index, sitting in enumerate(sittings):
        contests, row = effects.contests(index, sitting.codes, sitting.side)
        won = np.bincount(row.ravel(), sitting.wins.ravel()) / np.bincount(row.ravel())
        parts.append(contests)
        wins.append(won / np.bincount(contests.game, won)[contests.game])
    played, spreads = Contests.joined(parts), np.array(effects.spreads)
    values = most_likely(played, np.concatenate(wins), spreads)
    # The second is what the seating alone allows, whoever won.
    information, design = played.information(values), played.information(0 * values)
    flat = np.where(spreads == _WIDE, _FLAT, spreads)
    for (index, sitting), factor in itertools.product(enumerate(sittings), FACTORS):
        codes = sitting.codes[factor]
        if not len(levels := np.unique(codes[codes >= 0])):
            continue
        tables, side, weights = _lineups(sitting, factor, levels)
        contests, row = effects.contests(index, {factor: tables}, side)
        counted = (tables >= 0) & (weights > 0)
        level = np.searchsorted(levels, tables[counted])
        means = weights[counted] / np.bincount(level, weights[counted])[level]
        picked = sparse_matrix(means, level, row[counted], (len(levels), len(contests.game)))
        (shares, slopes), (fair, even_slopes) = contests.shares(values, picked), contests.shares(0 * values, picked)
        alone = variances(even_slopes, design, np.where(np.array(effects.factors) == factor, flat, 0))
        is_tangled = variances(even_slopes, design, flat) > np.maximum(
            _TANGLED * alone, (_BLUR * fair * (1 - fair)) ** 2
        )
        variance = np.where(is_tangled, variances(slopes, information, flat), variances(slopes, information, spreads))
        shares = np.clip(shares, 1e-9, 1 - 1e-9)
        reach = critical(len(levels) if len(levels) > 2 else 1) * np.sqrt(np.abs(variance)) / (shares * (1 - shares))
        low, high = (1 / (1 + (1 / shares - 1) * np.exp(way * np.minimum(reach, 50))) for way in (1, -1))
        games = _games_with(codes)
        for at, code in enumerate(levels.tolist()):
            if variance[at] > 1e-18:  # a role that everyone always has is compared with nothing
                share = Interval(float(shares[at]), float(low[at]), float(high[at]), int(games[code]))
                yield Adjusted(index, factor, code, share, round(float(fair[at]), 12), bool(is_tangled[at]))


def _games_with(codes: Codes) -> Codes:
    ordered = np.sort(codes, axis=1)
    return np.bincount(ordered[(np.diff(ordered, axis=1, prepend=-1) > 0)])


def _lineups(sitting: Sitting, factor: Factor, levels: Codes) -> tuple[Codes, Codes, Values]:
    """The tables over which a share is averaged: their codes and sides, and how much each seat counts for its code.

    Everyone meets the same rivals, whomever they really met. Teams are taken as they were played.
    """
    codes, seats = sitting.codes[factor], sitting.side.shape[1]
    if len(levels) < seats or (sitting.side.max(axis=1) + 1 < seats).any():
        kinds, uses = np.unique(np.hstack([codes, sitting.side]), axis=0, return_counts=True)
        return kinds[:, :seats], kinds[:, seats:], np.repeat(uses[:, None], seats, axis=1).astype(float)
    known = np.minimum(_games_with(codes)[levels], 2 * _REGULAR)  # so that guests don't blur everyone's share
    if math.comb(len(levels), seats) <= _LINEUPS:
        tables = np.array(list(itertools.combinations(range(len(levels)), seats)))
        weights = np.prod(known[tables], axis=1, dtype=float, keepdims=True) / known[tables]
    else:
        rng, own = np.random.default_rng(0), np.repeat(np.arange(len(levels)), _LINEUPS // len(levels) + 20)
        rivals = rng.choice(len(levels), (len(own), seats - 1), p=known / known.sum())
        tables = np.column_stack([own, np.where(rivals == own[:, None], (rivals + 1) % len(levels), rivals)])
        weights = np.broadcast_to(np.arange(seats) == 0, tables.shape).astype(float)
    return levels[tables], np.broadcast_to(np.arange(seats), tables.shape), weights
