"""One set of rules, played at every player count and level of skill."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from balance.findings.finding import Estimate
from balance.findings.formula import Formula
from balance.findings.levels import Bots
from balance.findings.runner import Runner
from balance.runs.spec import Run
from balance.stats.measures import Measure
from balance.stats.tally import Tally
from balance.stats.verdicts import Side, Verdict, judge_roles, judge_seats

PART = 0.2


@dataclass(frozen=True, eq=False)
class Cell:
    """One player count at one level."""

    level: Bots
    run: Run
    tally: Tally
    is_judge: bool

    @cached_property
    def seats(self) -> Verdict:
        return judge_seats(self.tally)

    @cached_property
    def roles(self) -> Verdict:
        return judge_roles(self.tally)

    def estimate(self, measure: str | Measure) -> Estimate:
        return Estimate(Formula.of(self.run, measure), self.tally.interval(measure))


@dataclass(frozen=True)
class Survey:
    cells: list[Cell]  # by player count, and then from the weakest level up

    @property
    def judged(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_judge]

    @property
    def sides(self) -> Verdict:
        return Verdict.joined(verdict for cell in self.judged for verdict in (cell.seats, cell.roles))

    def by_count(self) -> dict[int, list[Cell]]:
        return {each.run.players: [c for c in self.judged if c.run.players == each.run.players] for each in self.judged}

    def cell_of(self, side: Side) -> Cell:
        return next(cell for cell in self.cells if side in cell.seats.sides + cell.roles.sides)

    def at(self, players: int, level: Bots) -> Cell:
        """Or failing that level, the strongest at that count."""
        cells = [cell for cell in self.cells if cell.run.players == players]
        return next((cell for cell in cells if cell.level == level), cells[-1])


def _weight(runner: Runner, players: int, level: Bots) -> float:
    """Slow bots get more time, though fewer games; and so do the strongest, whose word counts for most."""
    return float(runner.cost(players, level) ** 0.3) * (3 if level == runner.levels.judges(players)[-1] else 1)


def survey(
    runner: Runner,
    part: float,
    changes: Mapping[str, Any] | None = None,
    first: int = 0,
    stand_ins: Mapping[Bots, Bots] | None = None,
) -> Survey | None:
    """None if `changes` can't make a game at some player count. `stand_ins` play in the place of some levels."""
    levels = runner.levels
    tables = [(players, level) for players in runner.counts for level in levels.at(players)]
    weights = [_weight(runner, *table) for table in tables]
    seated = [(players, (stand_ins or {}).get(level, level)) for players, level in tables]
    bases = [
        runner.run(part * each / sum(weights), *table, first=first) for table, each in zip(seated, weights, strict=True)
    ]
    runs = [run for base in bases if (run := runner.tried(base, changes or {}))]
    if len(runs) < len(tables):
        return None
    played = zip(tables, runs, runner.tallies(runs), strict=True)
    return Survey([Cell(level, run, tally, level in levels.judges(n)) for (n, level), run, tally in played])
