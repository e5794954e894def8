"""Races settings against a target: all play a few games, the clear losers drop out, and the rest play on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.experiments.grid import Cell, Grid
from balance.experiments.search.goals import Goal
from balance.experiments.tallying import tallies
from balance.runs.rules import RuleSet, find_parameter
from balance.runs.spec import Run
from balance.runs.workers import Workers
from balance.stats.intervals import room_around
from balance.stats.tally import Tally

ROUNDS = 7
FEWEST_GAMES = 32
_LOOKS = 2 * ROUNDS  # intervals are widened for being looked at after every round


def change_size(grid: Grid, run: Run) -> float:
    """How far a cell is from the printed rules: a changed choice counts 1, and a number its part of the range."""
    size, printed, now = 0.0, RuleSet(run.game), RuleSet(run.game, run.setting)
    for key in grid.axes.keys() - {"bots"}:
        parameter, seat = find_parameter(run.game, key)
        names = [f"{key}_{n + 1}" for n in range(run.players)] if parameter.per_seat and seat is None else [key]
        for name in names:
            old, new = printed.value(name, run.players), now.value(name, run.players)
            span = (parameter.high or 0) - (parameter.low or 0)
            size += abs(new - old) / span if span and not parameter.choices else old != new
    return round(size, 9)


@dataclass(eq=False)
class Entry:
    cell: Cell
    run: Run
    size: float
    goals: Sequence[Goal]
    tally: Tally | None = None
    played: int = 0
    least_miss: float = 0.0
    miss: float = math.inf
    most_miss: float = math.inf

    def add(self, tally: Tally, games: int) -> None:
        self.tally, self.played = self.tally + tally if self.tally else tally, self.played + games
        seen = [(goal, self.tally.interval(goal.measure, _LOOKS)) for goal in self.goals]
        self.least_miss = max(goal.least_miss(interval) for goal, interval in seen)
        self.miss = max(goal.miss(interval.estimate) for goal, interval in seen)
        self.most_miss = max(goal.most_miss(interval) for goal, interval in seen)

    def costs(self, goal: Goal, looks: int = _LOOKS) -> tuple[float, float, float]:
        """The least, the likeliest and the most that a "min" or "max" goal may be, signed so that less is better."""
        assert self.tally
        estimate, low, high, _ = self.tally.interval(goal.measure, looks)
        if math.isnan(estimate + low + high):
            return -math.inf, math.inf if math.isnan(estimate) else -goal.way * estimate, math.inf
        return (low, estimate, high) if goal.way < 0 else (-high, -estimate, -low)

    def standing(self) -> tuple[float, ...]:
        """Sorts the best first."""
        assert self.tally
        costs = [self.costs(goal)[1] for goal in self.goals if goal.way]
        off_centre = max(goal.off_centre(self.tally.interval(goal.measure).estimate) for goal in self.goals)
        return self.miss, *costs, self.size, off_centre


def entries_of(grid: Grid, runs: Sequence[tuple[Cell, Run]], goals: Sequence[Goal]) -> list[Entry]:
    return [Entry(cell, run, change_size(grid, run), goals) for cell, run in runs]


def play_up_to(workers: Workers, entries: Sequence[Entry], part: float) -> None:
    """Bring each entry to `part` of its games. All play the same deals, so luck moves them together."""
    wanted = [(entry, min(entry.run.games, max(FEWEST_GAMES, round(entry.run.games * part)))) for entry in entries]
    behind = [(entry, games - entry.played) for entry, games in wanted if games > entry.played]
    runs = [replace(entry.run, first=entry.played, games=more) for entry, more in behind]
    measures = [goal.measure for goal in entries[0].goals] if entries else []
    for (entry, more), tally in zip(behind, tallies(workers, runs, measures), strict=True):
        entry.add(tally, more)


def _survivors(entries: list[Entry]) -> list[Entry]:
    nearest = min(entry.most_miss for entry in entries)
    entries = [entry for entry in entries if entry.least_miss <= nearest]
    sure = [entry for entry in entries if entry.most_miss == 0]
    aim = next((goal for goal in entries[0].goals if goal.way), None)
    if sure and aim:
        best = min(entry.costs(aim)[2] for entry in sure)
        return [entry for entry in entries if entry.costs(aim)[0] <= best]
    smallest = min((entry.size for entry in sure), default=math.inf)
    return [entry for entry in entries if entry.size <= smallest]


def as_good_as_the_best(entries: list[Entry]) -> list[Entry]:
    """Those that the games couldn't tell from the best on any "min" or "max" goal."""
    nearest = min(entry.miss for entry in entries)
    entries = [entry for entry in entries if entry.miss == nearest]
    for goal in entries[0].goals:
        if goal.way:
            _, cost, worst = min((entry.costs(goal, 1) for entry in entries), key=lambda costs: costs[1])
            entries = [entry for entry in entries if entry.costs(goal)[1] <= cost + (worst - cost) / 2]
    return entries


def is_surely_best(entry: Entry, entries: Sequence[Entry]) -> bool:
    """Whether no other entry can be better, by enough to matter, on a "min" or "max" goal."""
    for goal in (goal for goal in entry.goals if goal.way):
        _, cost, worst = entry.costs(goal, 1)
        best = min((other.costs(goal, 1)[0] for other in entries if other is not entry), default=math.inf)
        if not (math.isfinite(cost) and worst - best <= room_around(cost, goal.is_share)):
            return False
    return True


def race(workers: Workers, entries: list[Entry]) -> list[Entry]:
    """The entries that were never clearly beaten, the best first."""
    aims = any(goal.way for goal in entries[0].goals)
    for stage in range(ROUNDS):
        play_up_to(workers, [e for e in entries if aims or e.most_miss > 0], 2.0 ** (stage + 1 - ROUNDS))
        entries = _survivors(entries)
        if len(entries) == 1:
            break
    level = as_good_as_the_best(entries) if aims else []
    return sorted(entries, key=lambda e: (e not in level, e.size if e in level else 0, e.standing()))
