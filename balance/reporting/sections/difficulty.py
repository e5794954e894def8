"""How hard a game without rivals is, at each table size."""

from collections.abc import Sequence

from balance.charts.canvas import finish
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.result_info import ResultInfo
from balance.findings.difficulty import Difficulty, TableSize, goal_of, own_results
from balance.findings.questions import Answers
from balance.findings.survey import Cell
from balance.stats.intervals import UNFAIR, is_beyond
from balance.studies.phrases import GAMES, among, event_of, figures, level_name, name_of
from balance.studies.sections import Section, Table
from balance.text.wording import capital, hundredths, number, sentences
from sims.errors import players_text

_LABELS = {"favoured": "Higher", "handicapped": "Lower", "fair": "About the same", "undecided": "Undecided"}


def difficulty_sentence(found: Difficulty) -> str:
    worst, goal = found.worst, found.worst.result.formula.terms[0].measure
    result = f"{name_of(worst.cell.run, goal)} is {figures(worst.standard)} {among(worst.standard.run)}"
    if event := event_of(worst.cell.run, goal):
        result = f"{event} in {figures(worst.standard, GAMES)} {among(worst.standard.run)}"
    if not worst.gap:
        return f"{capital(result)}. With no rivals and one table size, there is no fairness to judge."
    hard = "long" if goal.name == "length" else "hard"  # the game gives no other result
    if worst.verdict in UNFAIR:
        lead = f"Some table sizes are {hard}er than others"
    elif worst.verdict == "fair":
        lead = f"The game is about as {hard} at every table size"
    elif is_beyond(worst.gap.interval, worst.room / 3):
        lead = "Table size makes some difference, but it is undecided whether by much"
    else:
        lead = "The evidence doesn't decide whether table size matters"
    other = sentences(event and "in", figures(worst.result))
    return f"{lead}: {result}, and {other} with {players_text(worst.cell.run.players)}."


def grid_cell(found: Difficulty, size: TableSize) -> tuple[str, str, str]:
    status = "unfair" if size.verdict in UNFAIR else "fair" if size.verdict == found.status == "fair" else "undecided"
    return status, _LABELS.get(size.verdict, "The standard" if found.worst.gap else "Result"), figures(size.result)


def playtest_text(answers: Answers, found: Difficulty) -> str:
    worst, games, least = found.worst, answers.playtest.games, answers.playtest.least_edge
    goal = name_of(worst.cell.run, goal_of(answers.runner))
    if not least:
        return f"Play {games} games and note {goal}, to see whether people are anywhere near the bots."
    size = f"{hundredths(least)} in 100" if worst.result.is_share else number(least)
    return (
        f"Play {games:,} games with {players_text(worst.standard.run.players)} and as many with "
        f"{worst.cell.run.players}, and note {goal}. That is likely to show a difference of {size}."
    )


def results_table(caption: str, cells: Sequence[Cell], names: Sequence[str]) -> Table:
    rows = [[str(c.run.players), level_name(c.run), *(figures(c.estimate(name)) for name in names)] for c in cells]
    return Table(caption, ["Players", "Bots", *(capital(name_of(cells[0].run, name)) for name in names)], rows)


def difficulty_section(answers: Answers, found: Difficulty) -> Section:
    compares, goal = bool(found.worst.gap), goal_of(answers.runner)
    section = Section("difficulty", "Is it as hard at every table size?" if compares else "How hard is it?")
    text, marks = section.say(found.finding, difficulty_sentence(found)).text, []
    for size in found.sizes:
        label = sentences(
            players_text(size.cell.run.players), len(answers.runner.levels.order) > 1 and level_name(size.cell.run)
        )
        mark = size.standard.value if compares else None
        marks.append(Dot(label, *size.result.interval[:3], remark=_LABELS.get(size.verdict, "").lower(), mark=mark))
    if len(marks) > 1:
        is_share = found.worst.result.is_share
        ax = dots(
            None,
            marks,
            sentences(capital(name_of(found.worst.cell.run, goal)), is_share and "(in 100)"),
            100 if is_share else 1,
        )
        key = sentences(INTERVALS, compares and "The dashes mark the first table size.")
        section.charts.append(finish(ax, text, ResultInfo(), key))
    if names := own_results(answers.runner):
        section.tables.append(results_table("Results by table size", answers.survey.cells, names))
    return section
