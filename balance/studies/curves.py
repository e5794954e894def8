"""One parameter against the player count: the picture that several games' own views are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from matplotlib.figure import Figure

from balance import plot
from balance.experiments.grid import Grid
from balance.experiments.sweep import sweep_grid
from balance.findings.study import Study
from balance.runs.spec import Plan
from balance.runs.workers import Workers


def by_player_count(plan: Plan, name: str, values: Iterable[Any], measure: str, lent: Workers | None = None) -> Figure:
    """A line for each player count at which the plan's rules make a game, with the printed values ringed."""
    every = replace(plan, players=plan.game.players) if len(plan.bots) == 1 else plan
    return plot.sweep(sweep_grid(Grid.of(every, {name: values}), [measure], lent)[0])


def within_report(study: Study, part: float, name: str, values: Sequence[Any], measure: str) -> Figure:
    """The same chart, within `part` of a report's budget."""
    plan = plan_for(study, part, len(study.game.players) * len(values))
    return by_player_count(plan, name, values, measure, study.workers)


def plan_for(study: Study, part: float, points: int) -> Plan:
    """For a view of so many points, within `part` of a report's budget."""
    games = study.run(part / points).games
    return replace(study.plan, bots=study.usual, games=games)
