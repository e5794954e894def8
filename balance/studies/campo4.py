"""The questions that are particular to Campo 4."""

from collections.abc import Sequence

import pandas as pd

from balance.experiments.sensitivity import under
from balance.findings.finding import RELATIVE_ROOM, Estimate
from balance.findings.questions import Answers
from balance.findings.runner import Runner, varied
from balance.runs.spec import Plan, Run
from balance.runs.workers import Workers
from balance.stats.intervals import TOLERANCE, is_beyond, is_within, room_around
from balance.studies.phrases import GAMES, among, figures, level_name, rounded
from balance.studies.sections import Section, Statement, Study, Table, by_player_count, plan_for
from balance.text.wording import hundredths, sentences
from sims.errors import listing

GOALKEEPERS = range(2, 17)
STEP = 2  # goalkeepers either way


def view(plan: Plan, workers: Workers) -> pd.DataFrame:
    """The length of a game against the goalkeepers in the deck, for each player count."""
    return by_player_count(plan, "goalkeepers", GOALKEEPERS, "length", workers)


def _furthest(runner: Runner, runs: Sequence[Run], standard: Run) -> Estimate:
    """The largest difference in length from `standard`."""
    gaps = [runner.difference(run, standard, "length") for run in runs if run is not standard]
    return max(gaps, key=lambda gap: abs(gap.value))


def _lengths(runner: Runner, runs: Sequence[Run]) -> str:
    lengths = listing(f"{figures(runner.measure(run, 'length'), 'turns')} with {run.players}" for run in runs)
    return f"{lengths} players, between {level_name(runs[0])} bots."


def _keepers(runs: Sequence[Run]) -> str:
    return listing(run.rules.goalkeepers for run in runs)


def _same_length(runner: Runner, runs: list[Run], section: Section) -> Statement:
    """Gives the answer for the first page."""
    standard = runs[runner.counts.index(runner.main)]
    target, gap = runner.measure(standard, "length").value, _furthest(runner, runs, standard)
    room = room_around(target, is_share=False)
    differs, alike = is_beyond(gap.interval, room), is_within(gap.interval, room)
    verdict = "differs by table" if differs else "is about the same" if alike else "may differ a little by table"
    finding = runner.find_sign("goalkeepers", gap, room)
    section.say(finding, f"With {_keepers(runs)} goalkeepers, the length {verdict}:", _lengths(runner, runs))
    turns = f"games take {listing(rounded(runner.measure(run, 'length')) for run in runs)} turns."
    if not differs:
        return Statement(f"{'Yes' if alike else 'Nearly'}: {turns}", finding)
    best = {run.players: runner.best_value(run, "goalkeepers", range(21), "length", target) for run in runs}
    matched = [run if run is standard else varied(run, True, goalkeepers=best[run.players]) for run in runs]
    section.say(
        runner.find_sign("goalkeepers_matched", _furthest(runner, matched, standard), RELATIVE_ROOM * target),
        f"To come nearest to the length with {runner.main} players, the goalkeepers would be {_keepers(matched)}.",
        f"A game then takes {_lengths(runner, matched)}",
    )
    return Statement(
        f"Not for equal length: {turns} With {_keepers(matched)} goalkeepers they are most alike.", finding
    )


def _goalkeepers(runner: Runner) -> Study:
    section, rows = Section("goalkeepers", "Are the goalkeeper counts right?"), []
    runs = [runner.run(0.003, players) for players in runner.counts]
    length = _same_length(runner, runs, section) if len(runs) > 1 else None
    for run in runs:
        now = run.rules.goalkeepers
        tried = [each for count in (now - STEP, now, now + STEP) if (each := under(run, {"goalkeepers": count}))]
        for each in tried:
            results = (figures(runner.measure(each, name)) for name in ("length", "win_1", "blocks", "steals"))
            rows.append([str(run.players), sentences(_keepers([each]), each == run and "(now)"), *results])
        if run.players == runner.main:
            few, many = tried[0], tried[-1]
    edge, blocks = (runner.difference(many, few, name) for name in ("win_1", "blocks"))
    start = f"Going from {_keepers([few])} to {_keepers([many])} goalkeepers changes"
    fairness = runner.find_sign("goalkeepers_fairness", edge, TOLERANCE)
    section.say(fairness, start, f"seat 1's wins by {figures(edge, GAMES)} {among(few)}.")
    text = f"the blocks in a game by {figures(blocks)}, from {rounded(runner.measure(few, 'blocks'))}, {among(few)}."
    section.say(runner.find_sign("goalkeepers_blocks", blocks, 0), start, text)
    header = ["Players", "Goalkeepers", "Turns", "Seat 1 wins", "Blocks a game", "Steals a game"]
    section.tables.append(Table(f"Between {level_name(few)} bots", header, rows))
    section.charts.append(view(plan_for(runner, 0.02, len(runs) * len(GOALKEEPERS)), runner.workers))
    sway = "hardly change" if is_within(edge.interval, TOLERANCE) else "may change"
    answer = sentences(length and length.text, f"Two more or fewer {sway} who wins.")
    question = f"Are {_keepers(runs)} goalkeepers right for {listing(runner.counts)} players?"
    return Study([section], question, Statement(answer, length.finding if length else fairness))


def _tie_break(runner: Runner, run: Run, section: Section) -> None:
    ordered, shared = (runner.measure(varied(run, tie_break=rule), "win_1") for rule in ("turn_order", "shared"))
    gift = runner.evaluate(ordered.formula - shared.formula)
    section.say(
        runner.find_sign("tie_break", gift, 0.01),
        f"Breaking ties by turn order gives seat 1 an extra {figures(gift, 'wins in 100')} {among(run)}:",
        f"it wins {figures(ordered)} that way, and {figures(shared)} if ties are shared.",
        f"A fair share is {hundredths(1 / run.players)}.",
    )


def _blocking(runner: Runner, section: Section) -> None:
    never, always = (varied(runner.run(0.004), keeper_blocks=reading) for reading in ("never", "always"))
    edge, length = (runner.difference(always, never, measure) for measure in ("win_1", "length"))
    if is_beyond(edge.interval, TOLERANCE):
        lead = "matters for"
    elif is_within(edge.interval, TOLERANCE):
        lead = "hardly matters for"
    else:
        lead = "has some effect on" if is_beyond(edge.interval, 0) else "may or may not matter for"
    section.say(
        runner.find_sign("blocking", edge, TOLERANCE),
        f'The rulebook\'s contradiction about blocking {lead} fairness: from "never" to "always",',
        f"seat 1's wins change by {figures(edge, GAMES)} and the length by {figures(length, 'turns')},",
        f"with {figures(runner.measure(always, 'blocks'), 'blocks')} a game, {among(always)}.",
    )


def _stalling(runner: Runner, section: Section) -> None:
    usual, table = (runner.run(0.003, bots=(bot,)) for bot in ("heuristic", "staller"))
    delay = runner.difference(runner.run(0.003, bots=("staller", *usual.bots[1:])), usual, "length")
    section.say(
        runner.find_sign("stalling", delay, 0),
        f"A trailing player {'can' if delay.interval.low > 0 else 'is not shown to'} hold the game up:",
        f"one staller among heuristic bots adds {figures(delay, 'turns')} with {usual.players} players.",
        f"At a table of stallers, {figures(runner.measure(table, 'unfinished'), GAMES)} are unfinished.",
    )


def questions(answers: Answers) -> Study:
    runner, rules = answers.runner, Section("small_print", "The tie-break, blocking and stalling")
    study = _goalkeepers(runner)
    for bot in ("random", "heuristic"):
        _tie_break(runner, runner.run(0.004, bots=(bot,)), rules)
    _blocking(runner, rules)
    _stalling(runner, rules)
    study.sections.append(rules)
    return study
