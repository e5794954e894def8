"""The first page's chart: the least even result at each table, now and after the change."""

from collections.abc import Iterator
from dataclasses import replace

from matplotlib.figure import Figure

from balance.charts.canvas import BLUE, GREEN, finish
from balance.charts.fairness import WINS, side_dot
from balance.charts.marks import Dot, dots
from balance.experiments.result_info import ResultInfo
from balance.findings.difficulty import Difficulty
from balance.findings.questions import Answers
from balance.findings.survey import Cell, Survey
from balance.stats.verdicts import Verdict
from balance.studies.phrases import plain_level, plain_result, rounded
from balance.text.wording import capital, hundredths, sentences, side_name
from sims.errors import players_text


def _groups(answers: Answers, found: Survey) -> dict[str, list[Cell]]:
    """By player count; or if there is only one, by skill."""
    groups: dict[str, list[Cell]] = {}
    for cell in found.judged:
        by_skill = len(answers.runner.counts) == 1 and answers.runner.game.has_decisions
        name = (
            plain_level(answers.runner.levels, cell.run.players, cell.level)
            if by_skill
            else players_text(cell.run.players)
        )
        groups.setdefault(capital(name), []).append(cell)
    return groups


def _stages(answers: Answers) -> Iterator[tuple[str, bool, list[Cell]]]:
    """Each row's label, whether it is after the change, and its tables."""
    after = _groups(answers, answers.change.after) if answers.change else {}
    for name, cells in _groups(answers, answers.survey).items():
        yield name, False, cells
        if name in after:
            yield "after the change", True, after[name]


def overview_chart(answers: Answers) -> Figure:
    marks, key = [], "Lines show how far each figure may be off."
    if isinstance(answers.main, Difficulty):
        standard = answers.main.worst.standard
        for label, is_after, cells in _stages(answers):
            cell = next((each for each in cells if each.level == answers.main.worst.cell.level), cells[-1])
            result = cell.estimate(standard.formula.terms[0].measure)
            marks.append(Dot(label, *result.interval[:3], GREEN if is_after else BLUE, rounded(result), standard.value))
        ax = dots(None, marks, "Games in 100" if standard.is_share else "Result", 100 if standard.is_share else 1)
        title = f"{capital(plain_result(standard))} at a table of {standard.run.players}."
        return finish(ax, title, ResultInfo(), f"The dashes mark that table's result. {key}")
    for label, _, cells in _stages(answers):
        side = Verdict.joined(verdict for cell in cells for verdict in (cell.seats, cell.roles)).worst
        marks.append(replace(side_dot(label, side), remark=f"{side_name(side)}: {hundredths(side.share.estimate)}"))
    title = sentences("Who is furthest from a fair share", answers.change and "now and after the change")
    return finish(dots(None, marks, WINS, 100), title, ResultInfo(), f"The shaded band counts as fair. {key}")
