"""The measures of a set of games, gathered chunk by chunk."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from balance.runs.spec import Run
from balance.stats import intervals
from balance.stats.intervals import Interval
from balance.stats.moments import Counts, Moments, Values
from sims.engine.runtime.results import Output
from sims.errors import BalanceError, unknown

GAP, UNFINISHED, FAIR = "seat_gap", "unfinished", "fair_share"
USUAL_PERCENTILES = ("length_p10", "length_p50", "length_p90")
V = TypeVar("V", bound=Any)


def percentile_of(measure: str) -> tuple[str, int] | None:
    found = re.fullmatch(r"(.+)_p([1-9][0-9]?)", measure)
    return (found[1], int(found[2])) if found else None


def is_win(name: str) -> bool:
    return bool(re.fullmatch(r"win_\d+", name))


@dataclass(frozen=True)
class Schema:
    """What can be measured at one player count."""

    quantities: tuple[str, ...]
    shares: frozenset[str]
    percentiles: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()

    @classmethod
    def of(cls, run: Run, measures: Iterable[str] = ()) -> Schema:
        return cls.of_outputs(run.outputs, measures)

    @classmethod
    def of_outputs(cls, outputs: Sequence[Output], measures: Iterable[str] = ()) -> Schema:
        quantities = tuple(line.name for line in outputs if line.quantity)
        teams = tuple(line.name for line in outputs if re.fullmatch(r"team_\d+", line.name))
        shares = frozenset(line.name for line in outputs if line.share)
        return cls(quantities, shares, teams=teams).asking(measures)

    def asking(self, measures: Iterable[str]) -> Schema:
        """This schema, with the percentiles among `measures`."""
        wanted = dict.fromkeys([*USUAL_PERCENTILES, *measures])
        percentiles = tuple(name for name in wanted if (part := percentile_of(name)) and part[0] in self.quantities)
        return Schema(self.quantities, self.shares, percentiles, self.teams)

    @cached_property
    def wins(self) -> list[str]:
        return [name for name in self.quantities if is_win(name)]

    @cached_property
    def pairs(self) -> dict[str, tuple[str, str]]:
        return {f"{one}-{other}": (one, other) for one, other in itertools.combinations(self.wins, 2)}

    @cached_property
    def measures(self) -> list[str]:
        names = []
        for name in self.quantities:
            names += [name, *(each for each in self.percentiles if each.rpartition("_p")[0] == name)]
            names += [UNFINISHED] * (name == "finished") + [GAP] * (len(self.wins) > 1 and name == self.wins[-1])
        return names

    def is_share(self, measure: str) -> bool:
        return measure in self.shares or measure in (GAP, UNFINISHED)

    def together(self, measure: str) -> int:
        """How many intervals must hold with this one. Of two seats, each says all about the other."""
        return len(self.wins) if is_win(measure) and len(self.wins) > 2 else 1

    def series(self, columns: Mapping[str, Values]) -> dict[str, Values]:
        """All that is averaged, game by game."""
        series = {name: columns[name] for name in self.quantities}
        series |= {name: columns[one] - columns[other] for name, (one, other) in self.pairs.items()}
        if self.teams and self.wins:
            series[FAIR] = np.where(np.isnan(columns[self.wins[0]]), np.nan, fair_shares(columns, self.teams))
        return series


def fair_shares(columns: Mapping[str, Values], teams: Sequence[str]) -> Values:
    """One over the number of sides in each game. A seat with no team is a side of its own."""
    sides = np.sort([columns[name] for name in teams], axis=0)
    shares: Values = 1 / (1 + (sides[1:] != sides[:-1]).sum(axis=0))
    return shares


def merged(first: Mapping[str, V], second: Mapping[str, V]) -> dict[str, V]:
    return {name: first[name] + part if name in first else part for name, part in second.items()} or dict(first)


@dataclass(frozen=True)
class Tally:
    schema: Schema
    moments: Mapping[str, Moments] = field(default_factory=dict)
    counts: Mapping[str, Counts] = field(default_factory=dict)

    @classmethod
    def of(cls, schema: Schema, columns: Mapping[str, Values]) -> Tally:
        ranked = {name.rpartition("_p")[0] for name in schema.percentiles}
        moments = {name: Moments.of(values) for name, values in schema.series(columns).items()}
        return cls(schema, moments, {name: Counts.of(columns[name]) for name in ranked})

    def __add__(self, other: Tally) -> Tally:
        return Tally(self.schema, merged(self.moments, other.moments), merged(self.counts, other.counts))

    @property
    def games(self) -> int:
        return max((each.count for each in self.moments.values()), default=0)

    @property
    def fair_share(self) -> float:
        measured = self.moments.get(FAIR)
        return round(measured.mean, 12) if measured and measured.count else 1 / len(self.schema.wins)

    def interval(self, measure: str, together: float = 1) -> Interval:
        """The measure's interval; with `together`, wide enough to hold along with that many."""
        together *= self.schema.together(measure)
        if measure in self.schema.quantities:
            kind = intervals.bounded if measure in self.schema.shares else intervals.mean
            return kind(self.moments[measure], together)
        if measure == GAP:
            return intervals.gap([self.moments[pair] for pair in self.schema.pairs], together)
        if measure == UNFINISHED:
            finished = self.moments["finished"]
            return intervals.bounded(
                Moments(finished.count, finished.count - finished.total, finished.spread), together
            )
        column, _, percent = measure.rpartition("_p")
        return intervals.percentile(self.counts[column], int(percent), together)

    def verdicts(self, tolerance: float = intervals.TOLERANCE) -> list[str]:
        return [intervals.verdict(self.interval(win), self.fair_share, tolerance) for win in self.schema.wins]


def measure_names(measures: str | Iterable[str] | None) -> tuple[str, ...]:
    names = [measures] if isinstance(measures, str) else [] if measures is None else measures
    names = list(names) if isinstance(names, Iterable) else names
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise BalanceError(f"measures can't be {measures!r}: it takes a name such as 'length_p90', or a list of them.")
    return tuple(dict.fromkeys(names))


def refuse_unknown(measures: Iterable[str], schemas: Iterable[Schema], where: str = "") -> None:
    known = dict.fromkeys(name for schema in schemas for name in schema.measures)
    for name in measures:
        if name not in known:
            raise BalanceError(unknown("measure", name, known, where))


def shown_measures(schema: Schema, measures: Sequence[str]) -> list[str]:
    """All the measures, or those asked for; the rate of unfinished games is never left out."""
    return [name for name in dict.fromkeys([*(measures or schema.measures), UNFINISHED]) if name in schema.measures]
