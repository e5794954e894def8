"""Who wins a game, as a conditional logit: a side's chance grows with e to the sum of its effects.

statsmodels has this model, but not with shared wins or a penalty, and a club's log needs both.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.stats.moments import Values

Codes = NDArray[np.int64]


def sparse_matrix(values: Values, rows: Codes, columns: Codes, shape: tuple[int, int] | None = None) -> Any:
    from scipy import sparse  # late, since it is slow to import and few programs need it

    return sparse.csr_array((values, (rows, columns)), shape)


@dataclass(frozen=True)
class Contests:
    """Games as a row for each side, in order. `effects` is sparse, and says how much of each effect a side has."""

    effects: Any
    game: Codes

    @classmethod
    def of(cls, terms: Sequence[Codes], side: Codes, size: int) -> tuple[Contests, Codes]:
        """The contests, and each seat's row in them. A team has the mean of its members' effects.

        The arrays are games by seats. `terms` hold the numbers of effects, or -1 for none.
        """
        games, seats = side.shape
        keys, row, members = np.unique(
            np.arange(games)[:, None] * seats + side, return_inverse=True, return_counts=True
        )
        row = row.reshape(side.shape)
        rows = np.concatenate([row[term >= 0] for term in terms])
        columns = np.concatenate([term[term >= 0] for term in terms])
        return cls(sparse_matrix(1 / members[rows], rows, columns, (len(keys), size)), keys // seats), row

    @classmethod
    def joined(cls, parts: Sequence[Contests]) -> Contests:
        from scipy import sparse

        starts = np.cumsum([0, *(part.game[-1] + 1 for part in parts)])
        games = [part.game + start for part, start in zip(parts, starts, strict=False)]
        return cls(sparse.vstack([part.effects for part in parts], format="csr"), np.concatenate(games))

    @cached_property
    def _starts(self) -> Codes:
        return np.flatnonzero(np.diff(self.game, prepend=-1))

    def chances(self, values: Values) -> Values:
        strength = self.effects @ values
        weight = np.exp(strength - np.maximum.reduceat(strength, self._starts)[self.game])
        return np.asarray(weight / np.add.reduceat(weight, self._starts)[self.game])

    def _expected(self, chances: Values) -> Any:
        """For each game, the effects that its winner is expected to have."""
        return sparse_matrix(chances, self.game, np.arange(len(chances))) @ self.effects

    def information(self, values: Values) -> Values:
        chances = self.chances(values)
        expected = self._expected(chances)
        return np.asarray((self.effects.T @ (self.effects * chances[:, None]) - expected.T @ expected).toarray())

    def shares(self, values: Values, weights: Any) -> tuple[Values, Values]:
        """Means of the sides' chances, one for each row of the sparse `weights`; and their slopes in `values`."""
        chances = self.chances(values)
        weighted = (weights * chances).tocsr()
        by_game = weighted @ sparse_matrix(np.ones_like(chances), np.arange(len(chances)), self.game)
        return weights @ chances, (weighted @ self.effects - by_game @ self._expected(chances)).toarray()


def most_likely(contests: Contests, wins: Values, spreads: Values) -> Values:
    """The effects that explain `wins` best, if each is first thought to lie about 0 with its spread."""
    from scipy import optimize

    def cost(values: Values) -> tuple[float, Values]:
        chances = np.maximum(contests.chances(values), 1e-300)
        misfit = -float(wins @ np.log(chances)) + float(((values / spreads) ** 2).sum()) / 2
        return misfit, contests.effects.T @ (chances - wins) + values / spreads**2

    def curvature(values: Values) -> Values:
        return contests.information(values) + np.diag(spreads**-2.0)

    found = optimize.minimize(cost, np.zeros(len(spreads)), jac=True, hess=curvature, method="trust-exact")
    return np.asarray(found.x)


def variances(slopes: Values, information: Values, spreads: Values) -> Values:
    """Of quantities that have these slopes in the effects. An effect with no spread is taken as known."""
    used = np.flatnonzero(spreads)
    precision = information[np.ix_(used, used)] + np.diag(spreads[used] ** -2.0)
    return np.asarray(np.einsum("ij,ji->i", slopes[:, used], np.linalg.solve(precision, slopes[:, used].T)))
