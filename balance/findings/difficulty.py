"""A game without rivals is balanced when it is as hard at every table size."""

import math
from statistics import NormalDist
from typing import Any

from balance.charts.canvas import finish
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.grid import whole_range
from balance.experiments.playtests_needed import POWER
from balance.findings.candidates import sentence_for
from balance.findings.finding import Change, GridCell, Judgement, Section, Table
from balance.findings.quantities import Quantity, name_of
from balance.findings.study import Study, random_only_clause, sign_claim
from balance.findings.survey import Cell, Survey, survey
from balance.runs.spec import FRESH, Run
from balance.stats import intervals
from balance.stats.intervals import RELATIVE_TOLERANCE, TOLERANCE, UNFAIR, critical, is_beyond
from balance.stats.measures import is_win, main_measure
from balance.text.wording import capital, hundredths, mid_sentence, number
from sims.errors import players_text

MOST_KNOBS, MOST_RESULTS = 6, 6
SOME_GAMES = 20  # for a playtest with no difference to show
_STEPS = 25  # values of a parameter in a first search
_WORDS = {"favoured": "Higher", "handicapped": "Lower", "fair": "About the same", "undecided": "Undecided"}
_LEADS = {
    "unfair": "some table sizes are harder than others",
    "fair": "the game is about as hard at every table size",
    "undecided": "the evidence doesn't decide whether table size matters",
}


def goal_of(study: Study) -> str:
    base = study.base(study.main)
    return main_measure(base.outputs)


def _docs(study: Study) -> dict[str, str]:
    return {column.name: mid_sentence(column.doc).rstrip(".") for column in study.game.columns}


def goal_name(study: Study) -> str:
    name, doc = name_of(goal_of(study), study.main), _docs(study).get(goal_of(study))
    return f"{name} ({doc})" if doc else name


def own_results(study: Study) -> list[str]:
    """What a game without rivals ends with, at every table size. A lone player always wins, which says nothing."""
    names = [[line.name for line in study.base(n).outputs[2:] if line.quantity] for n in study.counts]
    return [name for name in names[0] if not is_win(name) and all(name in each for each in names)][:MOST_RESULTS]


def _goal(study: Study, run: Run) -> Quantity:
    return Quantity.of(run, goal_of(study))


def _standard(found: Survey, cell: Cell) -> Cell:
    """The first table size, with the same bots."""
    return next(each for each in found.cells if each.level == cell.level)


def _gap(study: Study, found: Survey, cell: Cell) -> tuple[Quantity, float, str]:
    """How a table differs from the first, how much of that would be harmless, and the verdict."""
    standard = _goal(study, _standard(found, cell).run)
    gap = _goal(study, cell.run) - standard
    room = TOLERANCE if gap.is_share else RELATIVE_TOLERANCE * abs(study.measure(standard).estimate)
    return gap, room, intervals.verdict(study.measure(gap, len(study.counts)), 0, room)


def _others(found: Survey) -> list[Cell]:
    return [cell for cell in found.cells if cell is not _standard(found, cell)]


def _worst(study: Study, found: Survey) -> Cell:
    def size(cell: Cell) -> tuple[bool, bool, float]:
        gap, _, verdict = _gap(study, found, cell)
        return verdict in UNFAIR, verdict != "fair", abs(study.measure(gap).estimate)

    return max(_others(found), key=size)


def _games_to_tell(study: Study, cells: list[Cell], gap: float) -> int | None:
    parts = [cell.tally.moments[goal_of(study)] for cell in cells]
    variance = sum(part.spread / max(part.count, 1) for part in parts)
    return (
        max(5, math.ceil(variance * ((critical() + NormalDist().inv_cdf(POWER)) / gap) ** 2)) if abs(gap) > 0 else None
    )


def _compared(study: Study, found: Survey, status: str) -> Judgement:
    cell = _worst(study, found)
    standard, (gap, room, _) = _standard(found, cell), _gap(study, found, cell)
    seen, lead = study.measure(gap, len(study.counts)), _LEADS[status]
    if goal_of(study) == "length":  # the game gives no other result
        lead = lead.replace("hard", "long")
    if status == "undecided" and is_beyond(seen, room / 3):
        lead = "table size makes some difference, but it is undecided whether by much"
    clause = f"{lead}: {goal_name(study)} is {study.figures(_goal(study, standard.run))} "
    clause += f"{study.among(standard.run)}, and {study.figures(_goal(study, cell.run))} "
    clause += f"with {players_text(cell.run.players)}"
    claim = sign_claim(seen, room) if status == "unfair" else (-room, room)
    finding = study.find("difficulty", f"{capital(clause)}.", gap, claim)
    # One table that is off settles it. Any other verdict falls if a guess puts any table off.
    rest = [_gap(study, found, each)[:2] for each in _others(found) if each is not cell and status != "unfair"]
    grounds = [finding, *(study.find("difficulty", "", each, (-within, within)) for each, within in rest)]
    size = seen.estimate if status == "unfair" else 3 * room
    games = _games_to_tell(study, [cell, standard], size) or SOME_GAMES
    least = f"a difference of {hundredths(size) + ' in 100' if gap.is_share else number(size)}"
    playtest = f"Play {games:,} games with {players_text(standard.run.players)} and as many with {cell.run.players}, "
    playtest += (
        f"and note {goal_name(study)}. That is likely to show {'the difference' if status == 'unfair' else least}."
    )
    if status == "fair" and study.random_only:
        status, clause = "undecided", f"{random_only_clause(study)}; as far as these bots can show, {clause}"
    return Judgement(status, clause, finding, [], playtest, games, grounds)


def _alone(study: Study, found: Survey) -> Judgement:
    run = found.cells[-1].run
    clause = f"{goal_name(study)} is {study.figures(_goal(study, run))} {study.among(run)}; "
    clause += "with no rivals and one table size, there is no fairness to judge"
    finding = study.find("difficulty", f"{capital(clause)}.", _goal(study, run))
    playtest = f"Play {SOME_GAMES} games and note {goal_name(study)}, to see whether people are anywhere near the bots."
    return Judgement("undecided", clause, finding, [], playtest, SOME_GAMES, [finding])


def _results(study: Study, found: Survey, section: Section) -> None:
    own, docs = own_results(study), _docs(study)
    rows = [
        [str(c.run.players), study.level_name(c.level), *(study.figures(Quantity.of(c.run, m)) for m in own)]
        for c in found.cells
    ]
    header = ["Players", "Bots", *(name_of(name, study.main) for name in own)]
    section.tables += [Table("Results by table size", header, rows)] * bool(own)
    if key := "; ".join(f"{name}: {docs[name]}" for name in own if docs.get(name)):
        section.notes.append(f"{key}.")


def judge_difficulty(study: Study, found: Survey) -> tuple[Judgement, Section]:
    verdicts = {id(cell): _gap(study, found, cell)[2] for cell in _others(found)}
    section = Section("difficulty", "Is it as hard at every table size?" if verdicts else "How hard is it?")
    unfair = set(UNFAIR) & set(verdicts.values())
    status = "unfair" if unfair else "undecided" if "undecided" in verdicts.values() else "fair"
    judgement = _compared(study, found, status) if verdicts else _alone(study, found)
    name, marks = capital(name_of(goal_of(study), study.main)), []
    for each in found.cells:
        verdict, quantity = verdicts.get(id(each)), _goal(study, each.run)
        tone = "unfair" if verdict in unfair else verdict or "undecided"
        label, bots = _WORDS[verdict] if verdict else "The standard" if verdicts else name, study.level_name(each.level)
        judgement.grid.append(GridCell(each.run.players, bots, tone, label, study.figures(quantity)))
        row = players_text(each.run.players) + f", {bots}" * (len(study.levels) > 1)
        mark = study.measure(_goal(study, _standard(found, each).run)).estimate if verdicts else None
        marks.append(Dot(row, *study.measure(quantity)[:3], remark=label.lower() * bool(verdicts), mark=mark))
    section.findings.append(judgement.finding)
    if len(marks) > 1:
        share = _goal(study, found.cells[0].run).is_share
        ax = dots(None, marks, name + " (in 100)" * share, 100 if share else 1)
        key = INTERVALS + " The dashes mark the first table size." * bool(verdicts)
        section.charts.append(finish(ax, judgement.finding.text, study.attrs(), key))
    _results(study, found, section)
    return judgement, section


def levelling_values(study: Study, name: str, runs: list[Run]) -> dict[int, object]:
    """The value of one parameter, for each run after the first, that makes it most like the first."""
    goal, target = goal_of(study), study.measure(_goal(study, runs[0])).estimate
    coarse, fine = (whole_range(study.game.parameters[name], most) for most in (_STEPS, _STEPS**2 // 2))
    best = {}
    for run in runs[1:]:
        if (value := study.best_value(run, name, coarse, goal, target)) is None:
            continue
        if len(fine) > len(coarse):  # the best may lie between two of the values tried
            near: list[Any] = coarse[max(coarse.index(value) - 1, 0) : coarse.index(value) + 2]
            between = [each for each in fine if near[0] < each < near[-1]]
            value = study.best_value(run, name, dict.fromkeys([value, *between]), goal, target)
        best[run.players] = value
    return best


def knobs(study: Study) -> list[str]:
    """What the rules already adjust by table size, and the variants; or failing those, any printed rule."""
    rules = [each for each in study.game.parameters.values() if each.origin in ("printed", "variant")]
    offered = [
        each.name
        for each in rules
        if each.origin == "variant" or len({each.default_for(players) for players in study.game.players}) > 1
    ]
    return (offered or [each.name for each in rules if not each.cell])[:MOST_KNOBS]


def _model_count(study: Study, found: Survey) -> int:
    """The table size to bring the others to: the first, unless its games all end alike and another's don't."""
    goals = {cell.run.players: _goal(study, cell.run) for cell in found.cells if cell.level == study.usual}
    open_counts = (n for n, goal in goals.items() if TOLERANCE < study.measure(goal).estimate < 1 - TOLERANCE)
    return next(open_counts, study.counts[0]) if _goal(study, found.cells[0].run).is_share else study.counts[0]


def _change(study: Study, before: Survey, after: Survey, model: int) -> Change:
    worst = _worst(study, before)
    moved = worst if worst.run.players != model else _standard(before, worst)
    tables = [cell for cell in before.cells if cell.level == worst.level]
    standard = next((cell for cell in tables if cell.run.players == model), tables[0])
    twin = next(cell for cell in after.cells if (cell.level, cell.run.players) == (moved.level, moved.run.players))
    was, now, aim = (_goal(study, cell.run) for cell in (moved, twin, standard))
    text = f"{capital(name_of(goal_of(study), study.main))} goes from {study.figures(was)} to {study.figures(now)} "
    text += f"{study.among(twin.run)}; with {players_text(standard.run.players)} it is {study.figures(aim)}."
    off = [cell for cell in _others(after) if _gap(study, after, cell)[2] in UNFAIR]
    effects = ["No table size is then clearly off."]
    if off:
        left = _worst(study, after)
        first = _standard(after, left).run
        effects = [
            f"Not every table comes level: it is then {study.figures(_goal(study, first))} {study.among(first)}, "
            f"and {study.figures(_goal(study, left.run))} with {players_text(left.run.players)}."
        ]
    for line in twin.run.outputs[2:]:  # a level score is no good if the table then never wins
        if line.dtype == "bool" and line.name != goal_of(study):
            old, new = (Quantity.of(cell.run, line.name) for cell in (moved, twin))
            if is_beyond(study.measure(new - old), TOLERANCE):
                table = players_text(twin.run.players)
                effects.append(f"With {table}, {line.name} goes from {study.figures(old)} to {study.figures(new)}.")
    effects += [f"{capital(trick.clause)}." for trick in after.tricks]
    rules, effect = dict(after.changes), study.find("change", text, now - aim)
    return Change(sentence_for(study.game, rules), rules, effect, effects, not (off or after.tricks))


def difficulty_changes(study: Study, found: Survey) -> list[Change]:
    part, model, proved = 0.1 / (len(knobs(study)) + 1), _model_count(study, found), []
    counts = sorted(study.counts, key=lambda players: players != model)
    before = survey(study, part, first=FRESH)
    for name in knobs(study):
        best = levelling_values(study, name, [study.run(part / 4 / len(counts), players) for players in counts])
        values = {n: value for n, value in sorted(best.items()) if value != study.plan.rules.value(name, n)}
        if not (before and values and (after := survey(study, part, {name: values}, FRESH))):
            continue
        old, new = (study.measure(_gap(study, each, _worst(study, each))[0]) for each in (before, after))
        if max(abs(new.low), abs(new.high)) < min(abs(old.low), abs(old.high)):
            proved.append((abs(new.estimate), _change(study, before, after, model)))
    return [change for _, change in sorted(proved, key=lambda each: each[0])[:3]]
