"""A number that runs can answer, kept as a formula so that it can be asked again under other rules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.runs.spec import Run
from balance.stats.measures import Measure, Schema


@dataclass(frozen=True)
class Term:
    run: Run
    measure: Measure
    weight: float = 1.0


@dataclass(frozen=True)
class Formula:
    """A weighted sum of measures."""

    terms: tuple[Term, ...]
    constant: float = 0.0

    @classmethod
    def of(cls, run: Run, measure: str | Measure) -> Formula:
        return cls((Term(run, Schema.of(run).measure(measure)),))

    @classmethod
    def by_seat(cls, runs: Sequence[Run]) -> Formula:
        """The mean of seat 1's win share in the first run, seat 2's in the second, and so on."""
        return cls(tuple(Term(run, Measure.of(f"win_{seat}"), 1 / len(runs)) for seat, run in enumerate(runs, 1)))

    def __sub__(self, other: Formula) -> Formula:
        negated = tuple(replace(term, weight=-term.weight) for term in other.terms)
        return Formula(self.terms + negated, self.constant - other.constant)

    @property
    def is_paired(self) -> bool:
        """Whether it is one column under two settings on the same deals, whose difference is known more closely."""
        if [term.weight for term in self.terms] != [1, -1] or self.constant:
            return False
        one, other = ((t.measure, t.run.players, t.run.games, t.run.first, t.run.feel) for t in self.terms)
        return one == other and one[0].name in Schema.of(self.terms[0].run).quantities
