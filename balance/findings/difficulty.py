"""A game without rivals is balanced when it is as hard at every table size."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from balance.experiments.playtests_needed import POWER
from balance.findings.fairness import Playtest
from balance.findings.finding import Estimate, Finding
from balance.findings.runner import Runner
from balance.findings.survey import Cell, Survey
from balance.stats import intervals
from balance.stats.intervals import TOLERANCE, UNFAIR, critical, room_around
from balance.stats.measures import is_win, main_measure
from balance.stats.verdicts import Status

MOST_RESULTS = 6
SOME_GAMES = 20  # for a playtest with no difference to show


@dataclass(frozen=True)
class TableSize:
    """A table beside the standard, which is the first table size with the same bots."""

    cell: Cell
    result: Estimate
    standard: Estimate
    gap: Estimate | None  # None for the standard itself
    room: float

    @property
    def verdict(self) -> str:
        return intervals.verdict(self.gap.interval, 0, self.room) if self.gap else ""


@dataclass(frozen=True)
class Difficulty:
    status: Status
    sizes: list[TableSize]
    worst: TableSize
    grounds: list[Finding]  # the first is the main finding
    untrusted: list[int]

    @property
    def finding(self) -> Finding:
        return self.grounds[0]

    @property
    def model_count(self) -> int:
        """The table size to bring the others to: the first, unless its games all end alike and another's don't."""
        results = [size.result for size in self.sizes if size.cell.level == self.worst.cell.level]
        undecided = (each for each in results if not each.is_share or TOLERANCE < each.value < 1 - TOLERANCE)
        return next(undecided, results[0]).run.players


def goal_of(runner: Runner) -> str:
    return main_measure(runner.bases[runner.main].outputs)


def own_results(runner: Runner) -> list[str]:
    """What a game without rivals ends with, at every table size. A lone player always wins, which says nothing."""
    names = [[line.name for line in base.outputs[2:] if line.quantity] for base in runner.bases.values()]
    return [name for name in names[0] if not is_win(name) and all(name in each for each in names)][:MOST_RESULTS]


def _size(runner: Runner, found: Survey, cell: Cell) -> TableSize:
    goal, first = goal_of(runner), next(each for each in found.cells if each.level == cell.level)
    gap = None if first is cell else runner.difference(cell.run, first.run, goal, len(runner.counts))
    standard = first.estimate(goal)
    return TableSize(cell, cell.estimate(goal), standard, gap, room_around(standard.value, standard.is_share))


def difficulty(runner: Runner, found: Survey, topic: str = "difficulty") -> Difficulty:
    sizes = [_size(runner, found, cell) for cell in found.cells]
    gaps = [(size, size.gap) for size in sizes if size.gap and size.cell.is_judge]
    if not gaps:
        strongest = next(size for size in reversed(sizes) if size.cell.is_judge)
        return Difficulty("undecided", sizes, strongest, [runner.find(topic, strongest.result)], [])
    gaps.sort(key=lambda each: (each[0].verdict not in UNFAIR, each[0].verdict == "fair", -abs(each[1].value)))
    (worst, gap), untrusted = gaps[0], [players for players in runner.counts if not runner.levels.trusted(players)]
    if worst.verdict in UNFAIR:  # one table that is off settles it
        return Difficulty("unfair", sizes, worst, [runner.find_sign(topic, gap, worst.room)], untrusted)
    grounds = [runner.find(topic, gap, (-size.room, size.room)) for size, gap in gaps]
    return Difficulty(
        "fair" if worst.verdict == "fair" and not untrusted else "undecided", sizes, worst, grounds, untrusted
    )


def playtest_for(runner: Runner, found: Difficulty) -> Playtest:
    """So many games at the worst table, and as many at the standard."""
    worst = found.worst
    size = worst.gap.value if worst.gap and found.status == "unfair" else 3 * worst.room
    if not (worst.gap and size):
        return Playtest(SOME_GAMES, worst.cell.run.players)
    parts = [tally.moments[goal_of(runner)] for tally in runner.tallies([worst.cell.run, worst.standard.run])]
    variance = sum(part.spread / max(part.count, 1) for part in parts)
    games = math.ceil(variance * ((critical() + NormalDist().inv_cdf(POWER)) / size) ** 2)
    return Playtest(max(5, games), worst.cell.run.players, least_edge=abs(size))
