"""The rules that a mend may change, and the values that it tries for each."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from balance.experiments.cards.edits import cells_to_try
from balance.experiments.cards.table import card_table
from balance.experiments.grid import whole_range
from balance.experiments.mending.aims import DRAGGED
from balance.experiments.mending.case import Case, Table
from balance.experiments.mending.levels import at_level
from balance.experiments.sensitivity import under
from balance.experiments.tallying import tallies
from balance.learning.budget import Budget
from balance.runs.rules import RuleSet, find_parameter
from balance.runs.workers import Workers
from balance.stats.measures import TIES
from sims.engine.contract.parameters import Parameter
from sims.engine.contract.repairs import parameters as repairs
from sims.errors import GameError

MOST_CELLS = 24
STRIDES = 4  # values that are first tried on each side of a number
# Of two changes that do as well, a designer would sooner make one that they thought of themselves.
_RELUCTANCE = {"variant": 0.0, "reading": 0.3, "repair": 0.6, "printed": 0.7}


@dataclass(frozen=True)
class Knob:
    """A rule at one player count. Numbers are in order, so that those near each other are alike."""

    name: str
    values: Sequence[Any]
    now: Any  # for a rule by seat, a tuple
    reluctance: float = 0.0
    plausible: Sequence[Any] = ()
    is_relative: bool = False  # only the differences between the seats count

    def plainest(self, value: Any) -> Any:
        return tuple(each - min(value) for each in value) if self.is_relative else value

    @property
    def is_by_seat(self) -> bool:
        return isinstance(self.now, tuple) and not isinstance(self.values[0], tuple)

    @property
    def is_number(self) -> bool:
        return all(isinstance(each, int | float) and not isinstance(each, bool) for each in self.values)

    def _place(self, value: Any) -> int:
        return int(np.abs(np.array(self.values) - value).argmin())

    def nearest(self, number: float) -> Any:
        return self.values[self._place(number)]

    def _moved(self, value: Any, steps: float) -> Any:
        place = min(max(self._place(value) + round(steps), 0), len(self.values) - 1)
        return self.values[place] if round(steps) else value

    def size(self, value: Any) -> float:
        """From 0 to 1."""
        pairs = list(zip(value, self.now, strict=True)) if self.is_by_seat else [(value, self.now)]
        if not self.is_number:
            return 0.5
        return max(abs(self._place(new) - self._place(old)) for new, old in pairs) / len(self.values)

    def first_tries(self, needs: Sequence[float]) -> list[Any]:
        """Near and far on both sides. `needs` says, from 0 to 1, how far each seat is behind."""
        if not self.is_number and self.is_by_seat:
            return [
                tuple(new if need > 0.5 else old for old, need in zip(self.now, needs, strict=True))
                for new in self.values
            ]
        if not self.is_number or (len(self.values) <= 2 * STRIDES and not self.is_by_seat):
            return list(self.values)
        at = self._place(self.now[int(np.argmax(needs))] if self.is_by_seat else self.now)
        rooms = ((-1, at), (1, len(self.values) - 1 - at))
        count = STRIDES + 2 * (0 in (at, rooms[1][1]))
        strides = [way * stride for way, room in rooms if room for stride in np.geomspace(1, room, count)]
        if not self.is_by_seat:
            hinted = [each for each in self.plausible if each in self.values]
            return [*hinted, *(self._moved(self.now, stride) for stride in strides)]
        return [tuple(map(self._moved, self.now, (stride * need for need in needs))) for stride in strides]

    def next_to(self, value: Any) -> list[Any]:
        return [self._moved(value, step) for step in (-1, 1)] if self.is_number and not self.is_by_seat else []

    def near(self, value: Any, movable: Sequence[bool]) -> Iterator[Any]:
        """A step or two away, and a part of the way from or beyond what it was."""
        if not self.is_number:
            return
        news, olds = (value, self.now) if self.is_by_seat else ((value,), (self.now,))
        gone = [self._place(new) - self._place(old) for new, old in zip(news, olds, strict=True)]
        for part in (-0.4, -0.2, 0.2, 0.4, 0.8):
            scaled = tuple(self._moved(new, part * steps) for new, steps in zip(news, gone, strict=True))
            yield scaled if self.is_by_seat else scaled[0]
        for seat, new in enumerate(news):
            for steps in (-2, -1, 1, 2) if movable[seat] or not self.is_by_seat else ():
                moved = (*news[:seat], self._moved(new, steps), *news[seat + 1 :])
                yield moved if self.is_by_seat else moved[0]


def _knob(table: Table, name: str, values: Sequence[Any], reluctance: float = 0.0) -> Knob:
    run, (parameter, seat) = table.run, find_parameter(table.run.game, name)
    now = RuleSet(run.game, run.setting).value(name, run.players)
    by_seat = parameter.per_seat and seat is None and not isinstance(now, tuple)
    is_relative = name == repairs.POINTS and name not in run.game.parameters and by_seat and not now
    return Knob(name, values, (now,) * run.players if by_seat else now, reluctance, parameter.plausible, is_relative)


def _round_steps(most: float, least: float) -> list[float]:
    """From 0 to about `most`, in about 40 steps of a round size."""
    step = next(
        size for power in range(-1, 5) for each in (1, 5) if (size := each * 10**power) >= max(least, most / 80)
    )
    return [step * count for count in range(max(math.ceil(most / step), 1) + 1)]


def _repair_values(case: Case, table: Table, repair: Parameter) -> list[Any]:
    """None, where the repair makes no sense."""
    usual = table.before[table.levels[0]]
    length, is_contest = usual.interval("length").estimate, usual.schema.is_contest
    if repair.name == repairs.POINTS and is_contest:
        scores = [usual.moments[f"score_{seat + 1}"] for seat in range(table.run.players)]
        spread = max(math.sqrt(each.spread / each.count) for each in scores)
        means = [each.mean for each in scores]
        if spread > 0.5 or max(map(abs, means)) > 1:  # or else the score only says who won
            return _round_steps(min(max(means) - min(means) + 2 * spread + 1, repair.high or 0), 0.5)
    if repair.name == repairs.TIES and is_contest:
        return [False, True] if any(each.interval(TIES).estimate > 0.005 for each in table.before.values()) else []
    if repair.name == repairs.SWAP and table.run.players == 2:
        return [False, True]
    if repair.name == repairs.RANDOM_MOVES and is_contest:
        return list(range(min(int(length / 4), 12) + 1))
    stalls = any(each.interval("unfinished").estimate > 0 for each in table.before.values())
    stalls |= any(each.pays == "stalls" for each in table.exploits)
    drags = any(table.before[level].interval("length").estimate > DRAGGED * length for level in table.levels)
    is_wanted = stalls or drags or "length" in " ".join(case.target)
    if repair.name == repairs.LIMIT and is_wanted:
        rounds = max(usual.interval("length_p50").estimate / table.run.players, 1)
        limits = {int(float(f"{each:.2g}")) * table.run.players for each in np.geomspace(rounds / 8, 3 * rounds, 24)}
        return [0, *sorted((each for each in limits if 0 < each <= (repair.high or 0)), reverse=True)]
    return []


def _is_scored_midway(table: Table, limit: int, workers: Workers) -> bool:
    """A game's score need only make sense at its end."""
    run = under(replace(at_level(table.run, table.levels[0]), games=8), {repairs.LIMIT: limit})
    try:
        return bool(run and tallies(workers, [run]))
    except GameError:
        return False


def _repairs(case: Case, table: Table, workers: Workers) -> Iterator[Knob]:
    for repair in repairs.repairs_of(case.plan.game).values():
        values = _repair_values(case, table, repair)
        if len(values) > 1 and (repair.name != repairs.LIMIT or _is_scored_midway(table, values[-1], workers)):
            yield _knob(table, repair.name, values, _RELUCTANCE["repair"])


def _mispriced(case: Case, table: Table, budget: Budget) -> dict[str, list[float]]:
    """The cells of the cards that are worth most beyond their price, each with its likeliest values."""
    if case.cards is None and table is next(iter(case.tables.values())):
        case.cards = card_table(at_level(table.run, table.levels[0]), budget.part(len(case.tables)), table.learned)
        budget.spend(budget.seconds * len(case.tables) * bool(case.cards))
    return cells_to_try(case.cards) if case.cards else {}


def _cells(case: Case, table: Table, budget: Budget) -> Iterator[Knob]:
    """Of a card sheet: the mispriced, and then those that stand out most in their column, within about its range."""
    run, columns = table.run, dict[tuple[str, str], dict[str, float]]()
    rules = RuleSet(run.game, run.setting).setting(run.players)
    cells = [each for each in run.game.parameters.values() if each.cell and not each.choices]
    numbers: dict[str, Any] = {each.name: rules.get(each.name, each.default_for(run.players)) for each in cells}
    oddness, knobs, likely = {}, {}, _mispriced(case, table, budget) if cells else {}
    for cell in cells:
        assert cell.cell
        columns.setdefault(cell.cell[:2], {})[cell.name] = numbers[cell.name]
    for column in columns.values():
        held = np.array(list(column.values()), float)
        for name, number in column.items():
            parameter, low, high = run.game.parameters[name], held.min(), held.max()
            hints = likely.get(name, [])
            reach = [*np.linspace(low - (low > 1), high + (high - low) / 2 + 1, 25), *hints]
            values = (
                [False, True] if parameter.kind is bool else sorted({number, *map(parameter.nearest_number, reach)})
            )
            oddness[name] = abs(number - np.median(held)) / (held.std() or 1)
            knobs[name] = Knob(name, values, number, _RELUCTANCE["printed"], hints[:3])
    names = dict.fromkeys([*(name for name in likely if name in knobs), *sorted(knobs, key=lambda n: -oddness[n])])
    yield from (knobs[name] for name in list(names)[:MOST_CELLS])


def _is_a_rule(parameter: Parameter) -> bool:
    """A guess about people or the box can't be put in a rulebook; a reading can, once it has its sentence."""
    is_worded = parameter.origin == "reading" and bool(parameter.wording)
    return not parameter.cell and (parameter.origin in ("variant", "printed") or is_worded)


def _own_rules(case: Case) -> list[Parameter]:
    return [each for each in case.plan.game.parameters.values() if _is_a_rule(each)]


def _apt_rules(case: Case) -> list[Parameter]:
    """Where the designer has a rule for this very purpose, that is the one to set."""
    if case.is_levelling:
        return [each for each in _own_rules(case) if len(set(map(each.default_for, case.plan.game.players))) > 1]
    return [each for each in _own_rules(case) if each.per_seat and each.origin == "variant" and case.is_personal]


def has_apt_rule(case: Case) -> bool:
    return bool(_apt_rules(case))


def _whole(table: Table, rules: Iterable[Parameter]) -> list[Knob]:
    return [_knob(table, each.name, whole_range(each), _RELUCTANCE[each.origin]) for each in rules]


def _asked_for(case: Case, table: Table, axes: Mapping[str, list[Any]]) -> Iterator[Knob]:
    for name, values in axes.items():
        parameter, seat = find_parameter(case.plan.game, name)
        if (seat or 0) <= table.run.players:
            knob = _knob(table, name, values or _repair_values(case, table, parameter) or whole_range(parameter))
            yield replace(knob, values=sorted(knob.values)) if knob.is_number else knob


def first_knobs(case: Case, table: Table, axes: Mapping[str, list[Any]] | None) -> dict[str, Knob]:
    """`axes` are the values that `vary` asked for, by name; an empty list leaves a repair's values to us."""
    variants = [each for each in _own_rules(case) if each.origin == "variant" and not case.is_personal]
    knobs = _whole(table, _apt_rules(case) or variants) if axes is None else _asked_for(case, table, axes)
    return {knob.name: knob for knob in knobs}


def further_knobs(case: Case, table: Table, budget: Budget) -> dict[str, Knob]:
    """The likeliest first, as a small budget doesn't reach them all."""
    knobs = [*_repairs(case, table, budget.workers), *_whole(table, _own_rules(case))]
    for_seats = [knob for knob in knobs if knob.is_by_seat and case.is_personal]
    knobs = for_seats or [*knobs, *_cells(case, table, budget)]
    return {knob.name: knob for knob in sorted(knobs, key=lambda knob: knob.reluctance)}
