"""A measured number, and the point that it makes. `reporting` puts it into words."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Literal

from balance.experiments.sensitivity import Guess
from balance.findings.formula import Formula
from balance.runs.spec import Run
from balance.stats.intervals import Interval, is_beyond
from balance.stats.measures import Schema

Claim = tuple[float, float]  # the range within which a number's point stands
Basis = Literal["holds", "depends", "undecided", "no_guesses", "observed"]
SHARE_ROOM, RELATIVE_ROOM = 0.05, 0.1  # how far a number may move before it says something else


@dataclass(eq=False)
class Estimate:
    formula: Formula
    interval: Interval

    @property
    def value(self) -> float:
        return self.interval.estimate

    @property
    def run(self) -> Run:
        return self.formula.terms[0].run

    @property
    def is_share(self) -> bool:
        return Schema.of(self.run).is_share(self.formula.terms[0].measure)


@dataclass(eq=False)
class Finding(Estimate):
    topic: str
    claim: Claim
    under_guesses: dict[Guess, Interval] = field(default_factory=dict)
    failing: set[Guess] = field(default_factory=set)  # the guesses under which the claim surely fails
    unasked: list[Guess] = field(default_factory=list)  # those that its bots can't judge
    observed: bool = False  # by people, under whom no rule can be changed

    @property
    def overturned_by(self) -> list[Guess]:
        """The largest mover first."""
        return sorted((guess for guess in self.under_guesses if guess in self.failing), key=self.moved_by, reverse=True)

    @property
    def left_open_by(self) -> list[Guess]:
        low, high = self.claim
        return [guess for guess, seen in self.under_guesses.items() if not low <= seen.low <= seen.high <= high]

    @property
    def basis(self) -> Basis:
        if self.failing or self.left_open_by or self.unasked:
            return "depends" if self.failing else "undecided"
        return "observed" if self.observed else "holds" if self.under_guesses else "no_guesses"

    def moved_by(self, guess: Guess) -> float:
        """The least that a guess is sure to move the number."""
        return max(0.0, self.under_guesses[guess].low - self.value, self.value - self.under_guesses[guess].high)


def about_so(estimate: Estimate) -> Claim:
    room = SHARE_ROOM if estimate.is_share else RELATIVE_ROOM * abs(estimate.value)
    return estimate.interval.low - room, estimate.interval.high + room


def sign_claim(difference: Interval, room: float) -> Claim:
    """That a difference has its sign if it is beyond `room`, and otherwise that it is small."""
    if is_beyond(difference, room):
        return (0.0, math.inf) if difference.low > 0 else (-math.inf, 0.0)
    return min(difference.low, 0) - (room or SHARE_ROOM), max(difference.high, 0) + (room or SHARE_ROOM)
