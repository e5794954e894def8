"""What can be measured of a set of games. A measure's name is parsed here, and nowhere else."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal, Protocol

import numpy as np

from balance.stats.moments import Values
from sims.engine.runtime.results import Output
from sims.errors import BalanceError, unknown

GAP, ROLE_GAP, UNFINISHED, FAIR = "seat_gap", "role_gap", "unfinished", "fair_share"
USUAL_PERCENTILES = ("length_p10", "length_p50", "length_p90")
Kind = Literal[
    "mean", "win", "score", "role", "team", "percentile", "gap", "unfinished", "role_win", "role_gap", "ties", "edge"
]


@dataclass(frozen=True)
class Measure:
    """A number that games can answer. The kinds `role` and `team` are a seat's labels, and are never averaged.

    >>> Measure.of("win_2").seat, Measure.of("length_p90").column
    (2, 'length')
    """

    name: str
    kind: Kind = "mean"
    column: str = ""  # that it is taken from; for `role_win`, the role
    seat: int = 0
    percent: int = 0
    given: tuple[str, tuple[int, ...]] | None = None  # only the games in which this column has one of these values

    @staticmethod
    @cache
    def of(name: str) -> Measure:
        if found := re.fullmatch(r"(.+)_p([1-9][0-9]?)", name):
            return Measure(name, "percentile", found[1], percent=int(found[2]))
        if found := re.fullmatch(r"(win|score|role|team)_(\d+)", name):
            return Measure(name, found[1], name, int(found[2]))  # type: ignore[arg-type]
        kinds: dict[str, Kind] = {GAP: "gap", ROLE_GAP: "role_gap", UNFINISHED: "unfinished"}
        return Measure(name, kinds.get(name, "mean"), name)

    @staticmethod
    def of_role(role: str) -> Measure:
        return Measure(f"win_{role}", "role_win", role)

    def where(self, column: str, values: Iterable[int]) -> Measure:
        given = column, tuple(values)
        return replace(self, name=f"{self.name} where {given}", given=given)


TIES = Measure("shared wins", "ties")  # unlike the column `tie`, it needs no feel=True
EDGE = Measure("furthest seat", "edge")  # how far any seat is from its fair share


def is_win(name: str) -> bool:
    return Measure.of(name).kind == "win"


class HasOutputs(Protocol):
    @property
    def outputs(self) -> Sequence[Output]: ...


@dataclass(frozen=True)
class Schema:
    """What can be measured at one player count."""

    quantities: tuple[str, ...]
    shares: frozenset[str]
    teams: tuple[str, ...] = ()  # columns
    roles: tuple[str, ...] = ()  # names, in the order of their codes in the role_k columns
    asked: tuple[Measure, ...] = ()  # those that take work of their own: percentiles, ties, and a part of the games
    is_seated: bool = True  # whether the k of every game's win_k is the turn order

    @classmethod
    def of(cls, run: HasOutputs, measures: Iterable[str | Measure] = ()) -> Schema:
        return cls.of_outputs(run.outputs, measures)

    @classmethod
    def of_outputs(cls, outputs: Sequence[Output], measures: Iterable[str | Measure] = ()) -> Schema:
        quantities = tuple(line.name for line in outputs if line.quantity)
        labels = [(Measure.of(line.name).kind, line) for line in outputs if not line.quantity]
        teams = tuple(line.name for kind, line in labels if kind == "team")
        roles = next((line.names for kind, line in labels if kind == "role"), ())
        return cls(quantities, frozenset(line.name for line in outputs if line.share), teams, roles).asking(measures)

    def asking(self, measures: Iterable[str | Measure]) -> Schema:
        wanted = dict.fromkeys(map(self.measure, [*USUAL_PERCENTILES, *measures]))
        ranked = [each for each in wanted if each.kind == "percentile" and each.column in self.quantities]
        return replace(self, asked=(*ranked, *(each for each in wanted if each.given or each == TIES)))

    def measure(self, name: str | Measure) -> Measure:
        """A game's own column wins over any other meaning of its name."""
        if isinstance(name, Measure):
            return name
        measure = TIES if name == TIES.name else Measure.of(name)
        if name in self.quantities:
            return measure if measure.seat else Measure(name, column=name)
        return next((each for each in map(Measure.of_role, self.roles) if each.name == name), measure)

    @cached_property
    def wins(self) -> list[str]:
        return list(filter(is_win, self.quantities))

    @property
    def is_contest(self) -> bool:
        return len(self.wins) > 1

    @cached_property
    def pairs(self) -> dict[str, tuple[str, str]]:
        return {f"{one}-{other}": (one, other) for one, other in itertools.combinations(self.wins, 2)}

    @cached_property
    def measures(self) -> list[str]:
        names = []
        for name in self.quantities:
            names += [name, *(each.name for each in self.asked if each.kind == "percentile" and each.column == name)]
            if name == "finished":
                names.append(UNFINISHED)
            if self.is_contest and name == self.wins[-1]:
                names += [GAP, *self.role_measures]
        return names

    @property
    def role_measures(self) -> list[str]:
        names = [*(Measure.of_role(role).name for role in self.roles), ROLE_GAP] if self.roles else []
        return [name for name in names if name not in self.quantities]

    def is_share(self, name: str | Measure) -> bool:
        measure = self.measure(name)
        return measure.column in self.shares if measure.kind in ("mean", "score") else measure.kind != "percentile"

    def together(self, name: str | Measure) -> int:
        """How many intervals must hold with this one. Of two seats, each says all about the other."""
        return len(self.wins) if self.measure(name).kind == "win" and len(self.wins) > 2 else 1

    def series(self, columns: Mapping[str, Values]) -> dict[str, Values]:
        """All that is averaged, game by game."""
        series = {name: columns[name] for name in self.quantities}
        series |= {name: columns[one] - columns[other] for name, (one, other) in self.pairs.items()}
        if self.teams and self.wins:
            series[FAIR] = np.where(np.isnan(columns[self.wins[0]]), np.nan, self.fair_shares(columns))
        for each in self.asked:
            if each.given:
                series[each.name] = np.where(
                    np.isin(columns[each.given[0]], each.given[1]), columns[each.column], np.nan
                )
            elif each == TIES and self.wins:
                series[each.name] = np.ceil(1 - np.maximum.reduce([columns[name] for name in self.wins]))
        return series

    def fair_shares(self, columns: Mapping[str, Values]) -> Values:
        """One over the number of sides in each game. A seat with no team is a side of its own."""
        if not self.teams:
            return np.full(len(columns[self.wins[0]]), 1 / len(self.wins))
        sides = np.sort([columns[name] for name in self.teams], axis=0)
        shares: Values = 1 / (1 + (sides[1:] != sides[:-1]).sum(axis=0))
        return shares


def main_measure(outputs: Sequence[Output]) -> str:
    """What says most about a game: the seats' gap; or without rivals its score, or its own first yes-or-no column."""
    if Schema.of_outputs(outputs).is_contest:
        return GAP
    own = [line for line in outputs[2:] if line.quantity and not is_win(line.name)]
    own.sort(key=lambda line: (line.name not in ("score", "score_1"), line.dtype != "bool"))
    return own[0].name if own else "length"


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
