"""The questions that are particular to Campo 4."""

from collections.abc import Iterable, Iterator, Sequence

from matplotlib.figure import Figure

from balance.experiments.sensitivity import under
from balance.findings.finding import Finding, Section, Table
from balance.findings.quantities import Quantity
from balance.findings.study import RELATIVE_ROOM, Study, even, sign_claim, varied
from balance.runs.spec import Plan, Run
from balance.stats.intervals import RELATIVE_TOLERANCE, TOLERANCE, is_beyond, is_within
from balance.studies.curves import by_player_count, within_report
from balance.text.wording import number
from sims.errors import listing

GOALKEEPERS = range(2, 17)
STEP = 2  # goalkeepers either way


def view(plan: Plan) -> Figure:
    """The length of a game against the goalkeepers in the deck, for each player count."""
    return by_player_count(plan, "goalkeepers", GOALKEEPERS, "length")


def _furthest(study: Study, runs: Iterable[Run], standard: Run) -> Quantity:
    """The largest difference in length from `standard`."""
    gaps = [Quantity.of(run, "length") - Quantity.of(standard, "length") for run in runs if run is not standard]
    return max(gaps, key=lambda gap: abs(study.measure(gap).estimate))


def _lengths(study: Study, runs: Sequence[Run]) -> str:
    lengths = listing(f"{study.figures(Quantity.of(run, 'length'), 'turns')} with {run.players}" for run in runs)
    return f"{lengths} players, between {study.level_name(study.usual)} bots"


def _same_length(study: Study, runs: list[Run]) -> Iterator[Finding]:
    standard = next(run for run in runs if run.players == study.main)
    target, gap = study.measure(Quantity.of(standard, "length")).estimate, _furthest(study, runs, standard)
    seen, room = study.measure(gap), RELATIVE_TOLERANCE * target
    claim, differs, alike = sign_claim(seen, room), is_beyond(seen, room), is_within(seen, room)
    verdict = "differs by table" if differs else "is about the same" if alike else "may differ a little by table"
    text = f"With {listing(run.rules.goalkeepers for run in runs)} goalkeepers, the length {verdict}: "
    yield study.find("goalkeepers", f"{text}{_lengths(study, runs)}.", gap, claim)
    if differs:
        others = (run for run in runs if run is not standard)
        best = [(run, study.best_value(run, "goalkeepers", range(21), "length", target)) for run in others]
        matched = [varied(run, fresh=True, goalkeepers=count) for run, count in best]
        counts = listing(f"{run.rules.goalkeepers} for {run.players} players" for run in matched)
        text = f"To come nearest to the length with {study.main} players, the goalkeepers would be {counts}. "
        text += f"A game then takes {_lengths(study, matched)}."
        gap = _furthest(study, matched, standard)
        yield study.find("goalkeepers_matched", text, gap, sign_claim(study.measure(gap), RELATIVE_ROOM * target))


def _goalkeepers(study: Study) -> Section:
    section = Section("goalkeepers", "Are the goalkeeper counts right?")
    runs = [study.run(0.003, players) for players in study.counts]
    section.findings += _same_length(study, runs) if len(runs) > 1 else []
    rows = []
    for run in runs:
        now = run.rules.goalkeepers
        tried = [each for count in (now - STEP, now, now + STEP) if (each := under(run, {"goalkeepers": count}))]
        for each in tried:
            figures = [study.figures(Quantity.of(each, measure)) for measure in ("length", "win_1", "blocks", "steals")]
            rows.append(
                [str(run.players), f"{each.rules.goalkeepers}{' (now)' * (each.rules.goalkeepers == now)}", *figures]
            )
        if run.players == study.main:
            few, many = tried[0], tried[-1]
            edge, blocks = (Quantity.of(many, measure) - Quantity.of(few, measure) for measure in ("win_1", "blocks"))
            start = f"Going from {few.rules.goalkeepers} to {many.rules.goalkeepers} goalkeepers"
            text = f"{start} changes seat 1's wins by {study.figures(edge, 'games in 100')} {study.among(run)}."
            section.findings.append(
                study.find("goalkeepers_fairness", text, edge, sign_claim(study.measure(edge), TOLERANCE))
            )
            text = f"{start} changes the blocks in a game by {study.figures(blocks)}, from "
            text += f"{number(study.measure(Quantity.of(few, 'blocks')).estimate)}, {study.among(run)}."
            section.findings.append(
                study.find("goalkeepers_blocks", text, blocks, sign_claim(study.measure(blocks), 0))
            )
    header = ["Players", "Goalkeepers", "Turns", "Seat 1 wins", "Blocks a game", "Steals a game"]
    section.tables.append(Table(f"Between {study.level_name(study.usual)} bots", header, rows))
    section.charts.append(within_report(study, 0.02, "goalkeepers", GOALKEEPERS, "length"))
    return section


def _tie_break(study: Study, run: Run) -> Finding:
    ordered, shared = (Quantity.of(varied(run, tie_break=rule), "win_1") for rule in ("turn_order", "shared"))
    gift = ordered - shared
    text = f"Breaking ties by turn order gives seat 1 an extra {study.figures(gift, 'wins in 100')} "
    text += f"{study.among(run)}: it wins {study.figures(ordered)} that way, and {study.figures(shared)} if ties are "
    text += f"shared. An even share is {even(1 / run.players)}."
    return study.find("tie_break", text, gift, sign_claim(study.measure(gift), 0.01))


def _blocking(study: Study) -> Finding:
    run = study.run(0.004)
    never, always = (varied(run, keeper_blocks=reading) for reading in ("never", "always"))
    edge, length = (Quantity.of(always, measure) - Quantity.of(never, measure) for measure in ("win_1", "length"))
    seen = study.measure(edge)
    claim = sign_claim(seen, TOLERANCE)
    if is_beyond(seen, TOLERANCE):
        lead = "matters for fairness"
    elif is_within(seen, TOLERANCE):
        lead = "hardly matters for fairness"
    else:
        lead = "has some effect on fairness" if is_beyond(seen, 0) else "may or may not matter for fairness"
    text = f'The rulebook\'s contradiction about blocking {lead}: from "never" to "always", seat 1\'s wins change by '
    text += f"{study.figures(edge, 'games in 100')} and the length by {study.figures(length, 'turns')}, with "
    text += f"{study.figures(Quantity.of(always, 'blocks'), 'blocks')} a game, {study.among(run)}."
    return study.find("blocking", text, edge, claim)


def _stalling(study: Study) -> Finding:
    usual = study.run(0.003, bots=("heuristic",))
    one = study.run(0.003, bots=("staller", *usual.bots[1:]))
    delay, table = Quantity.of(one, "length") - Quantity.of(usual, "length"), study.run(0.003, bots=("staller",))
    lead = f"A trailing player {'can' if study.measure(delay).low > 0 else 'is not shown to'} hold the game up"
    text = (
        f"{lead}: one staller among heuristic bots adds {study.figures(delay, 'turns')} with {usual.players} players. "
    )
    text += f"At a table of stallers, {study.figures(Quantity.of(table, 'unfinished'), 'games in 100')} are unfinished."
    return study.find("stalling", text, delay, sign_claim(study.measure(delay), 0))


def questions(study: Study) -> list[Section]:
    rules = Section("small_print", "The tie-break, blocking and stalling")
    rules.findings += [_tie_break(study, study.run(0.004, bots=(bot,))) for bot in ("random", "heuristic")]
    rules.findings += [_blocking(study), _stalling(study)]
    return [_goalkeepers(study), rules]
