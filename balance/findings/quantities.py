"""A number that runs can answer, kept as a recipe so that it can be asked again under other rules."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from balance.experiments.sensitivity import under
from balance.experiments.tallying import named
from balance.runs.spec import Run
from balance.stats.intervals import Interval
from balance.stats.measures import Schema
from balance.stats.tally import Tally
from balance.text.wording import bots_text, measure_name
from sims.engine.runtime.batches import Lines

EDGE = "<edge>"  # the furthest that any seat is from its fair share
SHARED = "<shared>"  # the share of wins that were shared


def where(measure: str, column: str, values: Sequence[int]) -> str:
    """The name of a share, over only the games in which `column` has one of `values`."""
    return f"{measure}|{column}={','.join(map(str, values))}"


def name_of(measure: str, players: int) -> str:
    """A lone player has no seat to speak of."""
    return "the score" if (measure, players) == ("score_1", 1) else measure_name(measure)


def role_share(role: int) -> str:
    return f"<role {role}>"


def role_parts(run: Run, role: int) -> list[str]:
    return [where(f"win_{seat}", f"role_{seat}", [role]) for seat in range(1, run.players + 1)]


def tally_with_parts(schema: Schema, names: Sequence[str], parts: Sequence[str], lines: Lines) -> Tally:
    columns, extra = dict(named(names, lines)), list(parts)
    for part in parts:
        measure, column, values = re.split("[|=]", part)
        columns[part] = np.where(np.isin(columns[column], [*map(int, values.split(","))]), columns[measure], np.nan)
    if schema.wins:
        best = np.maximum.reduce([columns[name] for name in schema.wins])
        columns[SHARED] = np.ceil(1 - best)  # NaN stays NaN
        extra.append(SHARED)
    wider = replace(schema, quantities=(*schema.quantities, *extra), shares=schema.shares | set(extra))
    return Tally.of(wider, columns)


def largest(intervals: Sequence[Interval]) -> Interval:
    known = [each for each in intervals if each.games] or [Interval(math.nan, 0.0, 1.0, 0)]
    ends = max(each.low for each in known), max(each.high for each in known)
    return Interval(max(each.estimate for each in known), *ends, min(each.games for each in known))


def distance(interval: Interval, target: float) -> Interval:
    low, high = interval.low - target, interval.high - target
    return Interval(abs(interval.estimate - target), max(low, -high, 0.0), max(high, -low), interval.games)


def combined(parts: Sequence[tuple[Interval, float]], constant: float = 0.0, power: int = 2) -> Interval:
    """A weighted sum. Errors add in squares, which errs on the wide side for runs on the same deals."""
    estimate = constant + sum(each.estimate * weight for each, weight in parts)
    reaches = [
        sorted((weight * (each.low - each.estimate), weight * (each.high - each.estimate))) for each, weight in parts
    ]
    below, above = (sum(abs(reach[end]) ** power for reach in reaches) ** (1 / power) for end in (0, 1))
    return Interval(estimate, estimate - below, estimate + above, sum(each.games for each, _ in parts))


def interval_in(tally: Tally, run: Run, measure: str, together: float = 1) -> Interval:
    if measure == EDGE:
        return largest([distance(tally.interval(win, together), tally.fair_share) for win in tally.schema.wins])
    if found := re.fullmatch(r"<role (\d+)>", measure):
        together *= len(run.game.roles)
        seats = [each for name in role_parts(run, int(found[1])) if (each := tally.interval(name, together)).games]
        if not seats:
            return Interval(math.nan, 0.0, 1.0, 0)
        # Seats that hold one role in the same game may win together, so their errors can't be trusted to cancel.
        power = 1 if sum(each.games for each in seats) > tally.games or tally.schema.teams else 2
        return _clipped(combined([(each, 1 / len(seats)) for each in seats], power=power))
    return tally.interval(measure, together)


def _clipped(share: Interval) -> Interval:
    return share._replace(low=max(share.low, 0.0), high=min(share.high, 1.0))


@dataclass(frozen=True)
class Term:
    run: Run
    measure: str
    weight: float = 1.0


@dataclass(frozen=True)
class Quantity:
    terms: tuple[Term, ...]
    constant: float = 0.0

    @classmethod
    def of(cls, run: Run, measure: str) -> Quantity:
        return cls((Term(run, measure),))

    @classmethod
    def by_seat(cls, runs: Sequence[Run]) -> Quantity:
        """The mean of seat 1's win share in the first run, seat 2's in the second, and so on."""
        return cls(tuple(Term(run, f"win_{seat}", 1 / len(runs)) for seat, run in enumerate(runs, 1)))

    def __sub__(self, other: Quantity) -> Quantity:
        negated = tuple(replace(term, weight=-term.weight) for term in other.terms)
        return Quantity(self.terms + negated, self.constant - other.constant)

    @property
    def is_paired(self) -> bool:
        """Whether it is one measure under two settings on the same deals, whose difference is known more closely."""
        if [term.weight for term in self.terms] != [1, -1] or self.constant:
            return False
        one, other = ((t.measure, t.run.players, t.run.games, t.run.first, t.run.feel) for t in self.terms)
        return one == other and one[0] in Schema.of(self.terms[0].run).quantities

    def under(self, changes: Mapping[str, Any]) -> Quantity | None:
        """The same question under other rules, or None if they can't make a game."""
        terms = [replace(term, run=run) for term in self.terms if (run := under(term.run, changes))]
        return Quantity(tuple(terms), self.constant) if len(terms) == len(self.terms) else None

    def describe(self) -> str:
        first, last = self.terms[0], self.terms[-1]
        game, measure = first.run.game, first.measure
        names = {EDGE: "the furthest seat's distance from an even share", SHARED: "the share of ties"}
        names |= {role_share(role): f"the win share of {name}" for role, name in enumerate(game.roles)}
        name = names.get(measure, name_of(measure, first.run.players))
        if first.run.players != last.run.players:
            return f"the change in {name} from {last.run.players} to {first.run.players} players"
        if len(self.terms) > 1:
            return "the worth of that move" if last.run.banned else f"the win share of {first.run.bots[0]}"
        table = f" with {first.run.players} players" if first.run.players > 1 else " alone"
        bots = f" ({bots_text(first.run.bots)})" * game.has_decisions
        return name + table * (len(game.players) > 1) + bots

    @property
    def is_share(self) -> bool:
        term = self.terms[0]
        return term.measure[0] == "<" or Schema.of(term.run).is_share(term.measure.partition("|")[0])

    def value(self, tally_of: Callable[[Term], Tally], together: float = 1) -> Interval:
        parts = [(interval_in(tally_of(term), term.run, term.measure, together), term.weight) for term in self.terms]
        if len(parts) == 1 and parts[0][1] == 1 and not self.constant:
            return parts[0][0]
        total = combined(parts, self.constant)
        return _clipped(total) if self.is_share and all(weight > 0 for _, weight in parts) else total
