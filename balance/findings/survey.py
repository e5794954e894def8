"""One set of rules, played at every player count and level of skill, and against the game's own bots."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from balance.findings.finding import Claim
from balance.findings.quantities import Quantity, distance, interval_in, largest, role_share
from balance.findings.study import Bots, Study, even
from balance.findings.tricks import Trick, find_tricks
from balance.runs.spec import Run
from balance.stats import intervals
from balance.stats.intervals import TOLERANCE, UNFAIR, Interval
from balance.stats.tally import Tally
from balance.text.wording import with_range


@dataclass(frozen=True)
class Side:
    """A seat or a role, at one table."""

    name: str
    run: Run
    measure: str
    share: Interval
    fair: float

    @property
    def verdict(self) -> str:
        return intervals.verdict(self.share, self.fair, TOLERANCE)

    @property
    def is_unfair(self) -> bool:
        return self.verdict in UNFAIR

    @property
    def edge(self) -> Interval:
        return distance(self.share, self.fair)

    @property
    def quantity(self) -> Quantity:
        return Quantity.of(self.run, self.measure)

    @property
    def claim(self) -> Claim | None:
        return {"favoured": (self.fair + TOLERANCE, 1.0), "handicapped": (0.0, self.fair - TOLERANCE)}.get(self.verdict)

    @property
    def figures(self) -> str:
        return with_range(self.share, unit="games in 100")

    def wins(self, study: Study) -> str:
        return f"wins {self.figures} {study.among(self.run)}, where an even share is {even(self.fair)}"


def worst_of(sides: list[Side]) -> Side:
    """The one that is surest to be far from even. An unfair seat comes before a role, which it may explain."""

    def rank(side: Side) -> tuple[bool, bool, float, float]:
        is_seat = side.is_unfair and side.measure.startswith("win_")
        sure = side.edge.low / 1.5 if is_seat and side.verdict == "handicapped" else side.edge.low
        return side.is_unfair, is_seat, round(sure, 9), round(side.edge.estimate, 9) if side.share.games else 0

    return max(sides, key=rank)


def status_of(sides: list[Side]) -> str:
    if any(side.is_unfair for side in sides):
        return "unfair"
    return "fair" if all(side.verdict == "fair" for side in sides) else "undecided"


@dataclass(frozen=True)
class Cell:
    level: Bots
    run: Run
    tally: Tally

    def _side(self, name: str, measure: str) -> Side:
        return Side(name, self.run, measure, interval_in(self.tally, self.run, measure), self.tally.fair_share)

    @cached_property
    def seats(self) -> list[Side]:
        team = "'s side" * (self.tally.fair_share > 1 / self.run.players + 1e-9)
        return [self._side(f"seat {win.removeprefix('win_')}{team}", win) for win in self.tally.schema.wins]

    @cached_property
    def roles(self) -> list[Side]:
        sides = [self._side(name, role_share(role)) for role, name in enumerate(self.run.game.roles)]
        return [side for side in sides if side.share.games]


@dataclass(frozen=True)
class Survey:
    changes: Mapping[str, Any]
    cells: list[Cell]
    suspects: list[Trick]

    @property
    def tricks(self) -> list[Trick]:
        return [trick for trick in self.suspects if trick.is_sure]

    @property
    def judged(self) -> list[Cell]:
        """Where different bots sit in different seats, a seat's wins say nothing about the seat."""
        return [cell for cell in self.cells if len(set(cell.level)) == 1]

    @property
    def seats(self) -> list[Side]:
        return [side for cell in self.judged for side in cell.seats]

    @property
    def roles(self) -> list[Side]:
        return [side for cell in self.judged for side in cell.roles]

    def at(self, counts: Sequence[int]) -> Survey:
        return Survey(self.changes, [cell for cell in self.cells if cell.run.players in counts], self.suspects)

    def twin_of(self, side: Side) -> Side:
        """The same seat or role at the same table, in this survey."""
        place = side.measure, side.run.players, side.run.bots
        sides = (each for each in self.seats + self.roles if (each.measure, each.run.players, each.run.bots) == place)
        return next(sides, side)


def harm(sides: list[Side]) -> Interval:
    """The furthest that any of them is from even."""
    return largest([side.edge for side in sides])


def survey(
    study: Study, part: float, changes: Mapping[str, Any] | None = None, first: int = 0, counts: Sequence[int] = ()
) -> Survey | None:
    """At `counts`, or else at every player count. None if `changes` can't make a game at one of them."""
    counts = counts or study.counts
    tables = [(players, level) for players in counts for level in study.levels if study.plays(level, players)]
    weights = [study.cost(*table) ** 0.3 for table in tables]  # slow bots get more time, though fewer games
    runs = [
        study.tried(study.run(part * weight / sum(weights), *table, first=first), changes or {})
        for table, weight in zip(tables, weights, strict=True)
    ]
    if not all(runs):
        return None
    valid = [run for run in runs if run]
    cells = list(map(Cell, (level for _, level in tables), valid, study.tallies(valid)))
    return Survey(changes or {}, cells, find_tricks(study, valid, part / 5))
