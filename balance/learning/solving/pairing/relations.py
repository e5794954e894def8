"""How moves bear on each other in random games: which rules out or opens which, and what two add to a score together.

A relation is a square table over the rival's moves and then the seat's. A pairing that wins by mirroring leaves every
relation as it is, with the two players changing places.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from balance.learning.solving.pairing.trials import Numbers, Played

Grid = NDArray[np.float32]
_FEWEST_CASES = 3
_LEAST_AGREEMENT = 0.15  # between two halves of the games; a relation with less is noise
_FARTHEST = 2.0**20  # units of score


@dataclass(frozen=True)
class Moves:
    """Every move that was played, rising. The rival's use of one and the seat's are different *items*."""

    numbers: Numbers

    @classmethod
    def of(cls, played: Played) -> Self:
        return cls(np.unique(played.turns["move"]))

    def __len__(self) -> int:
        return len(self.numbers)

    def places(self, moves: Numbers) -> tuple[Numbers, NDArray[np.bool_]]:
        """Where each is listed, and whether it is."""
        places = np.minimum(np.searchsorted(self.numbers, moves), len(self) - 1)
        return places, self.numbers[places] == moves

    def items(self, rows: Numbers, turns: NDArray[Any], count: int) -> Grid:
        """`count` rows, with a 1 for each turn's item in that turn's row."""
        places, known = self.places(turns["move"])
        grid = np.zeros((count, 2 * len(self)), np.float32)
        grid[rows[known], (places + len(self) * turns["is_mine"])[known]] = 1
        return grid

    def offered(self, played: Played) -> NDArray[np.bool_]:
        """A row for each turn."""
        places, known = self.places(played.options)
        grid = np.zeros((len(played.turns), len(self)), bool)
        grid[played.option_turns[known], places[known]] = True
        return grid


def _beyond_the_usual(between: Grid, before: NDArray[np.bool_], changed: NDArray[np.bool_]) -> Grid:
    cases, changes = between.T @ before.astype(np.float32), between.T @ changed.astype(np.float32)
    usual = changed.sum(axis=0) / np.maximum(before.sum(axis=0), 1)
    excess = (changes / np.maximum(cases, 1) - usual) / np.maximum(1 - usual, 0.02)
    return np.asarray(np.clip(excess, 0, 1) ** 2 * (cases >= _FEWEST_CASES), np.float32)


def offer_relations(moves: Moves, played: Played) -> tuple[Grid, Grid]:
    """How surely each item takes each other off its player's options, and how surely it adds it to them."""
    turns, offered, closes, opens = played.turns, moves.offered(played), [], []
    for is_mine in (False, True):
        own = turns["is_mine"] == is_mine
        asked, spans = np.flatnonzero(own), np.cumsum(own) - 1  # a span runs from one of its turns to the next
        goes_on = turns["game"][asked[:-1]] == turns["game"][asked[1:]]
        between = moves.items(spans[spans >= 0], turns[spans >= 0], len(asked))[:-1][goes_on]
        before, after = offered[asked[:-1][goes_on]], offered[asked[1:][goes_on]]
        closes.append(_beyond_the_usual(between, before, before & ~after))
        opens.append(_beyond_the_usual(between, ~before, ~before & after))
    return np.hstack(closes), np.hstack(opens)


def _effects(items: Grid, result: NDArray[Any]) -> tuple[Grid, Grid]:
    """What each item adds to a result, and what each two add beyond that. `items` is centred."""
    centred = (result - result.mean()).astype(np.float32)
    ridge = np.eye(items.shape[1], dtype=np.float32) * len(items) * 1e-4
    overlaps, sums = items.T @ items + ridge, items.T @ centred
    together = (items.T * (centred - items @ np.linalg.solve(overlaps, sums))) @ items / len(items)
    size = items.shape[1] // 2
    return sums / np.diag(overlaps), together * np.tile(1 - np.eye(size, dtype=np.float32), (2, 2))


def score_unit(played: Played) -> float:
    """A power of two near the largest score. In that unit, scores of any size fit single precision."""
    scores = played.endings["my_score"], played.endings["their_score"]
    return math.ldexp(0.5, math.frexp(np.abs(scores).max(initial=0) or 1)[1])


def score_effects(moves: Moves, played: Played, unit: float) -> list[Grid]:
    """What each item does for its player's lead; then what each two do for the lead, the scores' sum and the length."""
    endings, size = played.endings, len(moves)
    items = moves.items(played.turns["game"], played.turns, len(endings))
    items -= items.mean(axis=0)
    mine, theirs = (
        endings[name].clip(-_FARTHEST * unit, _FARTHEST * unit) / unit for name in ("my_score", "their_score")
    )
    alone, lead = _effects(items, mine - theirs)
    alone[:size] *= -1
    for side in (alone[:size], alone[size:]):  # to have moved at all is worth something
        side[side != 0] -= side.sum() / max(np.count_nonzero(side), 1)
    lead[:size] *= -1
    results = mine + theirs, np.bincount(played.turns["game"], minlength=len(endings))
    return [alone, lead, *(_effects(items, result)[1] if np.ptp(result) else 0 * lead for result in results)]


def trusted(samples: Sequence[list[Grid]]) -> list[tuple[Grid, float]]:
    """Each effect over all samples, with how well the odd samples agree with the even: 0 where it is noise."""
    found = []
    for effects in zip(*samples, strict=True):
        odd, even = sum(effects[1::2], 0 * effects[0]), sum(effects[::2], 0 * effects[0])
        agreement = float((odd * even).sum() / (np.linalg.norm(odd) * np.linalg.norm(even) + 1e-30))
        found.append((odd + even, agreement if agreement >= _LEAST_AGREEMENT else 0.0))
    return found
