"""How long games take, how they end, and how they feel; with two games to read."""

import math
from dataclasses import dataclass, replace

import pandas as pd

from balance.findings.difficulty import own_results
from balance.findings.finding import Finding
from balance.findings.runner import Runner
from balance.findings.survey import Cell, Survey
from balance.runs.replay import Replay, replay_of
from balance.runs.spec import Run
from balance.stats.measures import TIES, UNFINISHED
from balance.stats.verdicts import judge_stalls
from sims.engine.runtime.results import FEEL

PART = 0.005
ROWS = 20_000
_OF_THE_LEAD = ["lead_changes", "comeback", "settled", "margin"]


@dataclass(frozen=True)
class Samples:
    typical: Replay
    extreme: Replay
    column: str  # in which the extreme game stands out; empty if none does
    value: float
    median: float


@dataclass(frozen=True)
class Pace:
    cell: Cell
    findings: dict[str, Finding]  # by topic
    games: pd.DataFrame
    clashes: list[str]  # the game's own columns that keep its feel from being measured
    samples: Samples


def _samples(runner: Runner, run: Run, games: pd.DataFrame) -> Samples:
    """The game nearest to the middle, and the one furthest from it."""
    by = ["length", *(games.columns.intersection(["margin"]) if runner.is_contest else own_results(runner))]
    values = games[list(dict.fromkeys(by))].astype(float)
    off = ((values - values.median()) / values.std().where(lambda spread: spread > 0)).abs().fillna(0)
    stands_out = off.to_numpy().any()
    typical, extreme = int(off.sum(axis=1).argmin()), int(off.max(axis=1).argmax()) if stands_out else len(games) - 1
    why = str(off.iloc[extreme].idxmax())
    one, other = (replay_of(replace(run, feel=False), index)[0] for index in (typical, extreme))
    return Samples(one, other, why if stands_out else "", values[why].iloc[extreme], values[why].median())


def pace(runner: Runner, found: Survey) -> Pace:
    cell = found.at(runner.main, runner.levels.usual)
    clashes = [column.name for column in runner.game.columns if column.name in {line.name for line in FEEL}]
    run = runner.run(PART, feel=not clashes)
    games = runner.frame(run, ROWS)
    has_lead = run.feel and runner.is_contest and (games["settled"] < 1).any()
    felt = [*(_OF_THE_LEAD if has_lead else []), *(["choices"] if run.feel and runner.game.has_decisions else [])]
    estimates = {"length": cell.estimate("length"), **({"ties": cell.estimate(TIES)} if runner.is_contest else {})}
    estimates |= {name: runner.measure(run, name) for name in felt}
    findings = {topic: runner.find(topic, each) for topic, each in estimates.items() if not math.isnan(each.value)}
    rare = None if judge_stalls(cell.tally).is_suspected else (0, 0.05)
    findings[UNFINISHED] = runner.find(UNFINISHED, cell.estimate(UNFINISHED), rare)
    return Pace(cell, findings, games, clashes, _samples(runner, run, games))
