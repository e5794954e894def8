"""What a study hands to a report: sentences on their findings, tables, and the data for pictures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from balance.experiments.grid import Grid
from balance.experiments.result_info import ResultInfo
from balance.experiments.sweep import sweep_grid
from balance.findings.finding import Finding
from balance.findings.runner import Runner
from balance.runs.spec import Plan
from balance.runs.workers import Workers
from balance.stats.moments import Values


@dataclass(frozen=True)
class Curves:
    """A win share against a setting: for each line, points of (setting, estimate, low, high)."""

    title: str
    lines: Mapping[str, Sequence[tuple[Any, float, float, float]]]
    across: str
    fair: float
    info: ResultInfo
    fair_is: str = "a fair share"


@dataclass(frozen=True)
class Boards:
    """Square boards with a number on each cell: for each heading, the numbers, their ± and what counts as even."""

    title: str
    boards: Mapping[str, tuple[Values, Values, float | None]]
    key: str
    info: ResultInfo


Picture = Curves | Boards | pd.DataFrame  # a frame is a sweep


@dataclass(frozen=True)
class Statement:
    text: str
    finding: Finding
    caveat: str = ""  # why it comes from a model of people, where the whole game doesn't


@dataclass
class Table:
    caption: str
    header: list[str]
    rows: list[list[str]]

    def __post_init__(self) -> None:
        """A column with nothing in it, such as the bots of a game without decisions, is left out."""
        kept = [place for place in range(len(self.header)) if any(row[place] for row in self.rows)]
        self.header, *self.rows = ([row[place] for place in kept] for row in (self.header, *self.rows))


@dataclass
class Section:
    id: str
    title: str
    statements: list[Statement] = field(default_factory=list)
    charts: list[Any] = field(default_factory=list)  # each a `Picture`, or a figure that is already drawn
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def say(self, finding: Finding, *parts: object) -> Statement:
        """Those of `parts` that are text make the statement, so `condition and "text"` can stand among them."""
        self.statements.append(Statement(" ".join(part for part in parts if isinstance(part, str) and part), finding))
        return self.statements[-1]


@dataclass
class Study:
    """The sections, and what goes on the first page: the question that this game raises, and its answer."""

    sections: list[Section] = field(default_factory=list)
    question: str = ""
    answer: Statement | None = None
    picture: Picture | None = None
    verdict: str = ""  # for a game that is otherwise fair, if the answer is a fault
    rulebook: str = ""  # and then the sentence that mends it
    effect: str = ""  # and what that does
    catch: str = ""


def by_player_count(plan: Plan, name: str, values: Iterable[Any], measure: str, lent: Workers | None) -> pd.DataFrame:
    """A sweep with a line for each player count at which the plan's rules make a game."""
    every = replace(plan, players=plan.game.players) if len(plan.bots) == 1 else plan
    return sweep_grid(Grid.of(every, {name: values}), [measure], lent)[0]


def plan_for(runner: Runner, part: float, points: int) -> Plan:
    """For a view of so many points, within `part` of a report's budget."""
    return replace(runner.plan, bots=runner.levels.usual, games=runner.run(part / points).games, players=(runner.main,))
