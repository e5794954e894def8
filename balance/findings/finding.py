"""What a study says. A report is these, written out."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from matplotlib.figure import Figure

from balance.experiments.sensitivity import Guess
from balance.findings.quantities import Quantity
from balance.stats.intervals import Interval

Claim = tuple[float, float]
ANYTHING: Claim = (-math.inf, math.inf)


@dataclass(eq=False)
class Finding:
    """A sentence, the number in it, and the range of that number within which the sentence's point stands."""

    topic: str
    text: str
    interval: Interval
    quantity: Quantity | None  # None for what people did, which no rule can be changed under
    claim: Claim
    bots: tuple[str, ...]
    players: tuple[int, ...]
    caveat: str = ""  # why it comes from a model of people, if it does
    test_of: Interval | None = None  # the value of `quantity`, where that isn't the number in the sentence
    under_guesses: dict[Guess, Interval] = field(default_factory=dict)
    failing: set[Guess] = field(default_factory=set)

    @property
    def overturned_by(self) -> list[Guess]:
        """The guesses under which the claim surely fails, the largest mover first."""
        return sorted((guess for guess in self.under_guesses if guess in self.failing), key=self.moved_by, reverse=True)

    @property
    def left_open_by(self) -> list[Guess]:
        low, high = self.claim
        return [guess for guess, seen in self.under_guesses.items() if not low <= seen.low <= seen.high <= high]

    def moved_by(self, guess: Guess) -> float:
        """The least that a guess is sure to move the number."""
        seen, now = self.under_guesses[guess], (self.test_of or self.interval).estimate
        return max(0.0, seen.low - now, now - seen.high)


@dataclass
class Table:
    caption: str
    header: list[str]
    rows: list[list[str]]

    def __post_init__(self) -> None:
        """A column with nothing in it, such as the bots of a game without decisions, is left out."""
        kept = [place for place in range(len(self.header)) if any(row[place] for row in self.rows)]
        self.header, *self.rows = ([row[place] for place in kept] for row in (self.header, *self.rows))


@dataclass
class Section:
    id: str
    title: str
    findings: list[Finding] = field(default_factory=list)
    charts: list[Figure] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    highlights: list[Finding] = field(default_factory=list)  # those of its findings that belong on the first page


@dataclass
class Change:
    """A rule to print, and what it did on fresh games."""

    wording: str
    rules: dict[str, Any]
    effect: Finding
    side_effects: list[str]
    mends_all: bool


@dataclass
class GridCell:
    players: int
    bots: str
    verdict: str  # "fair", "unfair" or "undecided"
    label: str
    figures: str


@dataclass
class Judgement:
    """The main question, answered: are the seats fair, or in a game without rivals, are the table sizes alike?"""

    status: str  # "fair", "unfair" or "undecided"
    clause: str
    finding: Finding
    grid: list[GridCell]
    playtest: str
    playtest_games: int | None
    grounds: list[Finding]  # if a guess overturns one of these, it changes the verdict
