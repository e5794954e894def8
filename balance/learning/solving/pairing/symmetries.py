"""Exact symmetries of which move rules out which, with the players changing places.

Items are coloured by their neighbours' colours until no more can be told apart. Pairing two items gives them colours of
their own, and the colouring then shows what must pair with what. This suits long, thin or scattered boards, where a
gradual matching gets stuck.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from balance.learning.solving.pairing.trials import Numbers

Colours = NDArray[np.uint64]  # a column for the items as they are, and one for them as the symmetry's images
_ODD = np.uint64(0x9E3779B97F4A7C15)
_TRIES = 6  # for each partner of the first item
_SECONDS_A_ROUND, _SECONDS_A_LINK = 5e-5, 4e-9


def _scrambled(colours: Colours) -> Colours:
    mixed = colours * _ODD
    return np.asarray((mixed ^ mixed >> np.uint64(29)) * _ODD)


class Symmetries:
    """`closes` is over the rival's `count` items and then the seat's. `spent` is the work so far, in seconds."""

    def __init__(self, closes: NDArray[np.bool_], count: int, rng: np.random.Generator) -> None:
        from scipy.sparse import csr_array

        self._closes, self._count, self._rng, self.spent = closes, count, rng, 0.0
        self._links = [csr_array(table.astype(np.uint64)) for table in (closes, closes.T)]

    def _refined(self, colours: Colours) -> Colours | None:
        """None if the two columns come to differ, so that no symmetry keeps the colours."""
        kinds = 0
        while True:
            self.spent += _SECONDS_A_ROUND + _SECONDS_A_LINK * self._links[0].nnz
            ordered = np.sort(colours, axis=0)
            if (ordered[:, 0] != ordered[:, 1]).any():
                return None
            if kinds == (kinds := 1 + int((ordered[1:, 0] != ordered[:-1, 0]).sum())):
                return colours
            marks = _scrambled(colours)
            colours = _scrambled(_scrambled(marks + self._links[0] @ marks) + self._links[1] @ marks)

    def _pairings_of(self, colours: Colours, item: int) -> Iterator[Colours]:
        """Each way to give `item` a partner; first those that it doesn't rule out."""
        partners = self._rng.permutation(np.flatnonzero(colours[:, 1] == colours[item, 0]))
        for partner in partners[np.argsort(self._closes[item, partners], kind="stable")]:
            marked = colours.copy()
            marked[[item, partner], [0, 1]] += np.uint64(1)
            marked[[partner, item], [0, 1]] += np.uint64(2)
            if (refined := self._refined(marked)) is not None:
                yield refined

    def _undecided(self, colours: Colours) -> int | None:
        _, kinds, counts = np.unique(colours[: self._count, 0], return_inverse=True, return_counts=True)
        return int(counts[kinds].argmax()) if counts.max() > 1 else None

    def _completed(self, colours: Colours | None) -> Numbers | None:
        while colours is not None and (item := self._undecided(colours)) is not None:
            colours = next(self._pairings_of(colours, item), None)
        if colours is None:
            return None
        partners = np.empty(len(colours), np.int64)
        partners[np.argsort(colours[:, 0])] = np.argsort(colours[:, 1])
        return partners[: self._count]

    def best(self, seconds: float) -> list[Numbers]:
        """Each of the rival's items' partner, under the few symmetries with the fewest answers that are ruled out."""
        is_mine = np.arange(len(self._closes)) >= self._count
        colours = self._refined(np.array([is_mine, ~is_mine], np.uint64).T + np.uint64(1))
        if colours is None:
            return []
        item, found = self._undecided(colours), dict[tuple[int, ...], int]()
        starts = [colours] if item is None else self._pairings_of(colours, item)
        for start in (start for start in starts for _ in range(_TRIES)):
            if (partners := self._completed(start)) is not None:
                found[tuple(partners.tolist())] = int(self._closes[np.arange(self._count), partners].sum())
            if self.spent > seconds or 0 in found.values():
                break
        return [np.array(partners) for partners in sorted(found, key=found.__getitem__)[:3]]
