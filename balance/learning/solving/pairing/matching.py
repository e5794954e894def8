"""Finds the matching of the rival's moves to the seat's that best keeps their relations.

It is graduated assignment: every move is matched a little to every other, and the matching hardens step by step. So the
board's broad shape settles before its details, where swapping single pairs would get stuck.
"""

from collections.abc import Sequence

import numpy as np

from balance.learning.solving.pairing.relations import Grid
from balance.learning.solving.pairing.trials import Numbers

_HARDNESS = np.geomspace(0.05, 3, 40)
_KEPT = 0.1  # of the last step's weights, against swinging back and forth
_SECONDS_A_PRODUCT = 1e-10  # of two numbers, within a product of tables
_SECONDS_A_CALL = 3e-6


def seconds_a_matching(size: int, relations: int) -> float:
    return len(_HARDNESS) * ((8 * relations + 30) * _SECONDS_A_CALL + 8 * relations * size**3 * _SECONDS_A_PRODUCT)


def _balanced(liking: Grid) -> Grid:
    """Weights whose every row and column adds up to about 1."""
    weights: Grid = np.exp(np.maximum(liking - liking.max(axis=1, keepdims=True), -25))
    for _ in range(4):
        weights /= weights.sum(axis=0)
        weights /= weights.sum(axis=1, keepdims=True)
    return weights


def _standardised(table: Grid) -> Grid:
    table = table - table.mean(axis=0)
    table -= table.mean(axis=1, keepdims=True)
    return np.asarray(table / (table.std() + 1e-20), np.float32)


class Matcher:
    """`theirs` and `mine` are the items that were played, and each relation comes with its weight."""

    def __init__(
        self, theirs: Numbers, mine: Numbers, relations: Sequence[tuple[Grid, float]], closes: Grid, worths: Grid
    ) -> None:
        self.size = max(len(theirs), len(mine))

        def part(table: Grid, rows: Numbers, columns: Numbers) -> Grid:
            square = np.zeros((self.size, self.size), np.float32)
            square[: len(rows), : len(columns)] = table[np.ix_(rows, columns)]
            return square

        scaled = [table * np.float32(weight**0.5 / np.linalg.norm(table)) for table, weight in relations]
        corners = (theirs, theirs), (mine, mine), (theirs, mine), (mine, theirs)
        self._relations = [[part(table, *corner) for corner in corners] for table in scaled]
        self._ruled_out = part(closes, theirs, mine)
        self._unlike = part((worths[:, None] - worths) ** 2, theirs, mine)
        self._theirs, self._mine = theirs, mine

    def _gain(self, weights: Grid) -> Grid:
        """How much more of the relations each pair would keep, given the others."""
        gain = np.zeros_like(weights)
        for their_own, my_own, on_mine, on_theirs in self._relations:
            gain += their_own @ weights @ my_own.T + their_own.T @ weights @ my_own
            gain += on_mine @ weights.T @ on_theirs.T + on_theirs.T @ weights.T @ on_mine
        return _standardised(gain)

    def match(self, rng: np.random.Generator, aversion: float) -> list[tuple[int, int]]:
        """Pairs of items. `aversion` is to an answer that the move itself rules out."""
        from scipy.optimize import linear_sum_assignment

        weights = _balanced(0.1 * rng.standard_normal((self.size, self.size), np.float32))
        for hardness in _HARDNESS.tolist():
            liking = hardness * (self._gain(weights) - self._unlike - aversion * self._ruled_out)
            weights = _KEPT * weights + (1 - _KEPT) * _balanced(liking)
        rows, columns = linear_sum_assignment(liking, maximize=True)
        real = (rows < len(self._theirs)) & (columns < len(self._mine))
        return list(zip(self._theirs[rows[real]].tolist(), self._mine[columns[real]].tolist(), strict=True))
