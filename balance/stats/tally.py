"""The measures of a set of games, gathered chunk by chunk."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from balance.stats import intervals
from balance.stats.intervals import Interval
from balance.stats.measures import FAIR, Measure, Schema
from balance.stats.moments import Counts, Moments, Values
from balance.stats.roles import RoleSums, widest_gap
from sims.errors import BalanceError

LARGEST_VALUE = 1e100  # so that sums of squares stay finite
V = TypeVar("V", bound=Any)


def refuse_too_large(name: str, values: Values) -> None:
    largest = float(np.fmax.reduce(np.abs(values), initial=0))
    if np.isinf(largest):
        raise BalanceError(f"{name} is infinite in some games, so it has no average. Give those a number, or NaN.")
    if largest > LARGEST_VALUE:
        raise BalanceError(
            f"{name} reaches {largest:.3g}, and only up to {LARGEST_VALUE:g} can be averaged. Scale it down."
        )


def merged(first: Mapping[str, V], second: Mapping[str, V]) -> dict[str, V]:
    return {name: first[name] + part if name in first else part for name, part in second.items()} or dict(first)


def role_sums(
    schema: Schema, columns: Mapping[str, Values], rival: str | None = None
) -> Iterator[tuple[str, RoleSums]]:
    """Of each role; with `rival`, in only the games that have that other role."""
    if schema.roles and schema.wins:
        seated = np.array([columns[f"role_{seat + 1}"] for seat in range(len(schema.wins))])
        wins, fair = np.array([columns[name] for name in schema.wins]), schema.fair_shares(columns)
        counted = True if rival is None else (seated == schema.roles.index(rival)).any(axis=0)
        for code, role in enumerate(schema.roles):
            if role != rival:
                yield role, RoleSums.of((seated == code) & counted, wins, fair, schema.is_seated)


@dataclass(frozen=True)
class Tally:
    schema: Schema
    moments: Mapping[str, Moments] = field(default_factory=dict)
    counts: Mapping[str, Counts] = field(default_factory=dict)
    roles: Mapping[str, RoleSums] = field(default_factory=dict)

    @classmethod
    def of(cls, schema: Schema, columns: Mapping[str, Values]) -> Tally:
        ranked = {each.column for each in schema.asked if each.kind == "percentile"}
        with np.errstate(over="ignore", invalid="ignore"):
            series = schema.series(columns)
            moments = {name: Moments.of(values) for name, values in series.items()}
        for name, each in moments.items():
            if not abs(each.total) + each.spread < LARGEST_VALUE:  # which spares a look at every value
                refuse_too_large(name, series[name])
        return cls(
            schema, moments, {name: Counts.of(columns[name]) for name in ranked}, dict(role_sums(schema, columns))
        )

    def __add__(self, other: Tally) -> Tally:
        parts = merged(self.moments, other.moments), merged(self.counts, other.counts), merged(self.roles, other.roles)
        return Tally(self.schema, *parts)

    @property
    def games(self) -> int:
        return max((each.count for each in self.moments.values()), default=0)

    @property
    def fair_share(self) -> float:
        measured = self.moments.get(FAIR)
        return round(measured.mean, 12) if measured and measured.count else 1 / len(self.schema.wins)

    @property
    def seatbound_roles(self) -> list[str]:
        """Those that never sat in some seats, and so can't be told apart from the others."""
        return [role for role, sums in self.roles.items() if sums.games and not sums.sat_everywhere]

    def interval(self, name: str | Measure, together: float = 1) -> Interval:
        """The measure's interval; with `together`, wide enough to hold along with that many."""
        measure = self.schema.measure(name)
        together *= self.schema.together(measure)
        match measure.kind:
            case "gap":
                return intervals.gap([self.moments[pair] for pair in self.schema.pairs], together)
            case "edge":
                shares = (self.interval(win, together) for win in self.schema.wins)
                return intervals.largest([intervals.distance(share, self.fair_share) for share in shares])
            case "unfinished":
                ended = self.moments.get("finished", Moments(self.games, self.games))
                return intervals.bounded(Moments(ended.count, ended.count - ended.total, ended.spread), together)
            case "percentile":
                return intervals.percentile(self.counts[measure.column], measure.percent, together)
            case "role_gap":
                played = [each for each in self.roles.values() if each.games]
                return widest_gap([each.share(together * len(played)) for each in played])
            case "role_win":
                return self.roles[measure.column].share(together * sum(each.games > 0 for each in self.roles.values()))
        kind = intervals.bounded if self.schema.is_share(measure) else intervals.mean
        return kind(self.moments[measure.name], together)
