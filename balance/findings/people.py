"""People's results beside the bots'."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import pandas as pd

from balance.experiments.tables import Table, tables_of
from balance.findings.finding import Finding
from balance.findings.formula import Formula
from balance.findings.runner import Runner
from balance.findings.survey import Cell, Survey
from balance.stats.intervals import combined, is_beyond
from balance.stats.measures import Measure
from balance.stats.tally import Tally


@dataclass
class Comparison:
    """Of one player count and version. `bots` is None where no bots played that count."""

    table: Table
    people: Tally
    bots: Cell | None = None
    apart: dict[str, list[Cell]] = field(default_factory=dict)  # for each measure, the levels that people differ from
    levels: int = 0
    findings: list[Finding] = field(default_factory=list)

    @property
    def disagrees(self) -> bool:
        return any(self.bots in cells for cells in self.apart.values())


def _compared(runner: Runner, found: Survey, table: Table) -> Comparison:
    people, players = table.tally(), table.keys["players"]
    if not (cells := [cell for cell in found.cells if cell.run.players == players]):
        return Comparison(table, people)
    usual = found.at(players, runner.levels.usual)
    result, known = Comparison(table, people, usual, levels=len(cells)), usual.tally.schema
    shared = [name for name in people.schema.quantities if name in known.quantities and name != "finished"]
    shared = [name for name in shared if people.moments[name].count > 1]
    for name in shared:
        together = len(shared) / known.together(name)
        gaps = (combined([(people.interval(name, together), 1), (c.tally.interval(name, together), -1)]) for c in cells)
        result.apart[name] = [cell for cell, gap in zip(cells, gaps, strict=True) if is_beyond(gap, 0)]
    apart = [name for name in shared if usual in result.apart[name]]
    shown = [name for name in apart if Measure.of(name).kind != "score" or name == min(apart)]
    gaps_seen = {name: abs(people.moments[name].mean - usual.tally.moments[name].mean) for name in shared}
    furthest = sorted(shared, key=lambda name: (name not in known.wins, not known.is_share(name), -gaps_seen[name]))
    for name in shown or furthest[:1]:
        topic, seen = "people_disagree" if apart else "people_agree", people.interval(name)
        result.findings.append(Finding(Formula.of(usual.run, name), seen, topic, (seen.low, seen.high), observed=True))
    return result


def people_beside_bots(runner: Runner, found: Survey, playtests: pd.DataFrame) -> Iterator[Comparison]:
    return (_compared(runner, found, table) for table in tables_of(playtests))
