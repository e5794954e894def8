"""Chance that is listed and not drawn: the same move is played once for each way that its draws can fall.

An *outcome* is one whole number, whose digits are the draws, the first draw lowest. Playing one outcome shows its
probability and which comes next. Code for this layout is compiled apart, so ordinary play pays nothing.
"""

from sims.engine.memory.layout import Field, Layout
from sims.engine.pieces.rng import Rng

FIRST_OUTCOME, NO_OUTCOME = 0, -1
CONTINUOUS, ENDLESS = 1, 2  # why a move's chance can't be listed
YES_OR_NO, A_FRACTION = 0, -1  # what a lowered game may ask for, in place of a count
NEGLIGIBLE = 1e-13  # a less likely run of draws, such as the 17th six in a row, is finished at random
_MOST_SPAN = 2**62


class ListedRng(Rng):
    _digits: int  # of the outcome, those not yet drawn
    _drawn: int  # the outcome's digits so far
    _span: int  # the worth of the next digit
    _next: int
    _fault: int
    _probability: float
    _program: int  # `listed_draw`, through which a lowered game draws
    _asked: float  # the probability of its yes or no

    def _is_listed(self) -> int:
        return 1

    def _begin(self, outcome: int) -> None:
        self._digits, self._drawn, self._span, self._next = outcome, 0, 1, NO_OUTCOME
        self._fault, self._probability = 0, 1.0

    def _digit(self, count: int) -> int:
        """The next digit, or -1 where this draw must be left to chance."""
        if self._probability < NEGLIGIBLE:
            return -1
        if self._span > _MOST_SPAN // count:
            self._fault = ENDLESS
            return -1
        digit = self._digits % count
        self._digits //= count
        self._drawn += digit * self._span
        if digit + 1 < count:
            self._next = self._drawn + self._span
        self._span *= count
        return digit

    def below(self, count: int) -> int:
        if count < 1:
            raise ValueError("rng.below needs a count of at least 1: there is nothing to choose from.")
        digit = self._digit(count)
        if digit < 0:
            return (self._bits() >> 1 & _MOST_SPAN - 1) % count
        self._probability /= count
        return digit

    def chance(self, probability: float) -> bool:
        if not 0 < probability < 1:
            return probability >= 1
        digit = self._digit(2)
        if digit < 0:
            return self._fraction() < probability
        self._probability *= probability if digit else 1 - probability
        return digit == 1

    def _fraction(self) -> float:
        return (self._bits() & 0x1FFFFFFFFFFFFF) * 2.0**-53

    def uniform(self) -> float:
        self._fault = CONTINUOUS
        return self._fraction()

    def normal(self) -> float:
        return 2 * self.uniform() - 1  # any number will do, as the move is refused

    # A layout has only the methods that its own class names.
    _bits, roll, exponential = Rng._bits, Rng.roll, Rng.exponential
    choice, sample, shuffle = Rng.choice, Rng.sample, Rng.shuffle


_NUMBERS = (Field(name, int) for name in ("_counter", "_digits", "_drawn", "_span", "_next", "_fault", "_program"))
LISTED_RNG = Layout("Rng", (*_NUMBERS, Field("_probability", float), Field("_asked", float)), methods=ListedRng)
