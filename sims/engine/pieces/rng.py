"""Random streams. The generator is Wang Yi's wyrand: one addition and one wide multiplication a draw."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from sims.engine.compiler.instructions import folded_product, high_product, signed, wrapping_add
from sims.engine.memory.layout import Field, Layout

STEP = signed(0xA0761D6478BD642F)
SALT = signed(0xE7037ED1A0B428DB)
_GOLDEN = signed(0x9E3779B97F4A7C15)

# Normal draws interpolate the inverse distribution function, to within 0.0001. It bends most in the outer slices, so
# the table's second half cuts the lowest ones as finely again. Beyond the outer ones of those, a draw is exact.
_SLICES, _OUTER = 2048, 32
_EDGES = [*(edge / _SLICES for edge in range(_SLICES)), *(edge * _OUTER / _SLICES**2 for edge in range(_SLICES + 1))]
_QUANTILES = np.array([NormalDist().inv_cdf(edge) if edge else 0.0 for edge in _EDGES])
_TAIL = -float(_QUANTILES[_SLICES + _OUTER])


class Rng:
    """A seeded source of chance. Draw from it alone, so that every game can be played again."""

    _counter: int

    def _bits(self) -> int:
        self._counter = wrapping_add(self._counter, STEP)
        return folded_product(self._counter, self._counter ^ SALT)

    def _is_listed(self) -> int:
        return 0

    def below(self, count: int) -> int:
        """One of 0 to `count` − 1, each as likely."""
        if count < 1:
            raise ValueError("rng.below needs a count of at least 1: there is nothing to choose from.")
        return high_product(self._bits(), count)

    def roll(self, sides: int = 6) -> int:
        """A die: one of 1 to `sides`."""
        return 1 + self.below(sides)

    def uniform(self) -> float:
        """A number from 0 up to 1."""
        return (self._bits() & 0x1FFFFFFFFFFFFF) * 2.0**-53

    def chance(self, probability: float) -> bool:
        """True with the given probability."""
        return self.uniform() < probability

    def exponential(self) -> float:
        """A waiting time whose mean is 1."""
        return -math.log(1.0 - self.uniform())

    def normal(self) -> float:
        """A draw from the bell curve whose mean is 0 and whose standard deviation is 1."""
        bits, sign = self._bits(), 1.0
        low, part = bits >> 32 & _SLICES - 1, (bits & 0xFFFFFFFF) * 2.0**-32
        if not _OUTER <= low < _SLICES - _OUTER:
            sign, low = 1.0 if low < _OUTER else -1.0, _SLICES + (bits >> 48 & _SLICES - 1)
            while low < _SLICES + _OUTER:  # Marsaglia's method for the tail
                beyond = self.exponential() / _TAIL
                if 2.0 * self.exponential() > beyond * beyond:
                    return -sign * (_TAIL + beyond)
        return sign * float(_QUANTILES[low] + part * (_QUANTILES[low + 1] - _QUANTILES[low]))

    def choice(self, items: Any) -> Any:
        """One of `items`, each as likely."""
        if len(items) == 0:
            raise IndexError("rng.choice was given nothing to choose from.")
        return items[self.below(len(items))]

    def sample(self, items: Any, k: int) -> list[Any]:
        """A list of `k` of `items` in random order, with none picked twice."""
        left = list(items)
        if not 0 <= k <= len(left):
            raise ValueError("rng.sample can't pick more items than there are.")
        for place in range(k):
            other = place + self.below(len(left) - place)
            left[place], left[other] = left[other], left[place]
        return left[:k]

    def shuffle(self, items: Any) -> None:
        """Put a list or a one-dimensional array in random order."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]


RNG = Layout("Rng", (Field("_counter", int),), methods=Rng)


def branch(key: int, number: int) -> int:
    """The key of stream `number` under `key`: a seed branches into games, and a game into its streams."""
    mixed = folded_product(wrapping_add(key, folded_product(wrapping_add(number, STEP), _GOLDEN)), SALT)
    return folded_product(mixed ^ STEP, _GOLDEN)
