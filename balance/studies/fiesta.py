"""The questions that are particular to Fiesta de los Juegos."""

import itertools
from collections.abc import Iterable

import pandas as pd

from balance.experiments.result_info import ResultInfo
from balance.experiments.sensitivity import under
from balance.findings.finding import Estimate
from balance.findings.questions import Answers
from balance.findings.runner import Runner
from balance.runs.spec import Plan, Run
from balance.runs.workers import Workers
from balance.stats.intervals import TOLERANCE
from balance.studies.phrases import GAMES, among, figures, rounded
from balance.studies.sections import Curves, Section, Statement, Study, Table, by_player_count, plan_for
from balance.text.wording import hundredths
from sims.errors import listing
from sims.games.fiesta import exact

BONES = range(21)
GROUPS = {"weak": 0.55, "strong": 0.85}  # accuracy
GOAL = "all_found"


def view(plan: Plan, workers: Workers) -> pd.DataFrame:
    """The chance of finding every game against the golden bones, for each player count."""
    return by_player_count(plan, "golden_bones", BONES, GOAL, workers)


def _chances(runner: Runner) -> Curves:
    """The view, in a report's words."""
    frame = view(plan_for(runner, 0.04, len(runner.game.players) * len(BONES)), runner.workers)
    points = ["golden_bones", "estimate", "low", "high"]
    lines = {f"{n} players": list(rows[points].itertuples(index=False)) for n, rows in frame.groupby("players")}
    ends = (frame.loc[frame["golden_bones"] == bones, "estimate"] for bones in (BONES[0], BONES[-1]))
    none, most = (" to ".join(dict.fromkeys(map(hundredths, (each.min(), each.max())))) for each in ends)
    title = f"Tables win {none} {GAMES} with no bones, and {most} with {BONES[-1]}."
    first = runner.measure(runner.run(0.002, runner.counts[0]), GOAL)
    now = f"what {first.run.players} players win now"
    return Curves(title, lines, "Golden bones at the start", first.value, ResultInfo.of(frame), now)


def _span(chances: Iterable[Estimate]) -> str:
    least, *_, most = sorted(chances, key=lambda each: each.value)
    return " to ".join(dict.fromkeys([rounded(least), rounded(most)]))


def _groups(runner: Runner, tables: list[Run], bones: str, section: Section) -> str:
    """How the bones at `tables` hold for weaker and stronger groups. Gives the same in a few words."""
    rows, short, gap = [["Bones", *(str(run.rules.golden_bones) for run in tables)]], [], 0.0
    for group, accuracy in GROUPS.items():
        chances = [runner.measure(run, GOAL) for each in tables if (run := under(each, {"accuracy": accuracy}))]
        if len(chances) < len(tables):
            section.notes.append(f"The model can't reach an accuracy of {accuracy} under these rules.")
            continue
        rows.append([f"A {group} group (accuracy {accuracy})", *map(figures, chances)])
        furthest = max(chances[1:], key=lambda each: abs(each.value - chances[0].value))
        section.say(
            runner.find("bones_by_group", runner.evaluate(furthest.formula - chances[0].formula)),
            f"With {listing(rows[0][1:])} bones, a {group} group (accuracy {accuracy}) finds everything in",
            f"{figures(chances[0], GAMES)} {among(chances[0].run)}; furthest from that is {figures(furthest)}",
            f"{among(furthest.run)}.",
        )
        gap = max(gap, abs(furthest.value - chances[0].value))
        short.append(f"{group} groups win {_span(chances)}")
    header = ["Group", *(f"{run.players} players" for run in tables)]
    section.tables.append(Table("Games in which everything is found", header, rows))
    verdict = "Yes" if gap <= TOLERANCE else "Not equally"
    return f"{verdict}. With {bones}, {listing(short)} {GAMES}, depending on the table's size." if short else ""


def _exact_note(runner: Runner) -> str:
    def odds(players: int) -> list[exact.Odds]:
        rules = runner.bases[players].rules
        options = {name: getattr(rules, name) for name in ("accuracy", "misses_allowed", "bone_misses_allowed")}
        return exact.odds_by_bones(players, **options)

    first, *others = runner.counts
    target = odds(first)[runner.bases[first].rules.golden_bones].all_found
    counts = listing(exact.nearest_bones(odds(players), target) for players in others)
    return (
        f"A simpler model, in which every answer is right by its own chance, is solved exactly. Under it, {first} "
        f"players find everything in {hundredths(target)} {GAMES}, and {counts} bones come nearest to that "
        f"for {listing(others)}."
    )


def _steps(runner: Runner, run: Run, name: str, values: range) -> dict[int, Estimate]:
    return {value: runner.measure(each, GOAL) for value in values if (each := under(run, {name: value}))}


def _each_bone(runner: Runner, section: Section) -> Statement:
    run = runner.run(0.003)
    chances = _steps(runner, run, "golden_bones", range(max(run.rules.golden_bones + 2, 8)))
    now = min(run.rules.golden_bones, max(chances) - 1)
    gains = {n: runner.evaluate(chances[n].formula - chances[n - 1].formula) for n in list(chances)[1:]}
    rows = [[str(n), figures(chance), figures(gains[n]) if n else ""] for n, chance in chances.items()]
    section.tables.append(Table(f"What each bone adds {among(run)}", ["Bones", "Everything found", "Gain"], rows))
    text = f"One bone more than {now} adds {figures(gains[now + 1], GAMES)} in which everything is found, {among(run)}."
    finding = section.say(runner.find("each_bone", gains[now + 1]), text).finding
    return Statement(f"One more adds {rounded(finding)} wins in 100 at a table of {run.players}.", finding)


def _levels(runner: Runner) -> Section:
    section, run = Section("levels", "How much harder is each level?"), runner.run(0.004)
    for (_, easier), (level, harder) in itertools.pairwise(_steps(runner, run, "level", range(4)).items()):
        drop = runner.evaluate(easier.formula - harder.formula)
        is_clear = drop.interval.low > 0
        section.say(
            runner.find_sign("level", drop, 0 if is_clear else TOLERANCE),
            f"Level {level} is {'harder' if is_clear else 'not clearly harder'}: everything is found in",
            f"{figures(harder, GAMES)}, against {figures(easier)} one level down, {among(run)}.",
        )
    return section


def questions(answers: Answers) -> Study:
    runner, bones = answers.runner, Section("bones", "The golden bones")
    answer, rules = _each_bone(runner, bones), answers.change.proposal.rules if answers.change else {}
    if len(runner.counts) > 1:
        tables = [run for players in runner.counts if (run := under(runner.run(0.002, players), rules))]
        if short := _groups(runner, tables, "the change below" if rules else "these bones", bones):
            answer = Statement(short, bones.statements[-1].finding)
        bones.notes.append(_exact_note(runner))
    bones.charts.append(_chances(runner))
    return Study([bones, _levels(runner)], "Do the golden bones suit every group?", answer)
