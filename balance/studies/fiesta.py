"""The questions that are particular to Fiesta de los Juegos."""

import itertools

from matplotlib.figure import Figure

from balance.experiments.sensitivity import under
from balance.findings.difficulty import levelling_values
from balance.findings.finding import Section, Table
from balance.findings.quantities import Quantity
from balance.findings.study import Study, sign_claim, varied
from balance.runs.spec import Plan, Run
from balance.stats.intervals import TOLERANCE
from balance.studies.curves import by_player_count, within_report
from balance.text.wording import hundredths
from sims.errors import listing
from sims.games.fiesta import exact

BONES, MANY_BONES = range(13), range(21)  # a report's chart reaches the counts that it proposes
GROUPS = {"weak": 0.55, "middling": 0.7, "strong": 0.85}  # accuracy
GOAL = "all_found"


def view(plan: Plan) -> Figure:
    """The chance of finding every game against the golden bones, for each player count."""
    return by_player_count(plan, "golden_bones", BONES, GOAL)


def _groups(study: Study, section: Section) -> None:
    rows = [["As now", "", *(str(study.base(players).rules.golden_bones) for players in study.counts)]]
    for group, accuracy in GROUPS.items():
        part = 0.004 / len(study.counts)
        runs = [run for players in study.counts if (run := under(study.run(part, players), {"accuracy": accuracy}))]
        if len(runs) < len(study.counts):
            section.notes.append(f"The model can't reach an accuracy of {accuracy} under these rules.")
            continue
        bones = {runs[0].players: runs[0].rules.golden_bones, **levelling_values(study, "golden_bones", runs)}
        chances = [Quantity.of(varied(run, fresh=True, golden_bones=bones[run.players]), GOAL) for run in runs]
        rows.append(
            [
                group.capitalize(),
                str(accuracy),
                *(
                    f"{n} bone{'s' * (n != 1)}: {study.figures(q).replace(' in 100', '')}"
                    for n, q in zip(bones.values(), chances, strict=True)
                ),
            ]
        )
        gap = max((each - chances[0] for each in chances[1:]), key=lambda each: abs(study.measure(each).estimate))
        text = f"A {group} group (accuracy {accuracy}) comes nearest to level with {listing(bones.values())} bones for "
        text += f"{listing(bones)} players. With {runs[0].players} players it finds everything in "
        text += f"{study.figures(chances[0], 'games in 100')}, and the table furthest from that "
        text += f"is off by {study.figures(gap)}."
        section.findings.append(study.find("bones_by_group", text, gap))
    caption = "Starting bones, and the games in 100 in which everything is then found"
    section.tables.append(Table(caption, ["Group", "Accuracy", *(f"{n} players" for n in study.counts)], rows))


def _exact_note(study: Study) -> str:
    def odds(players: int) -> list[exact.Odds]:
        rules = study.base(players).rules
        options = {name: getattr(rules, name) for name in ("accuracy", "misses_allowed", "bone_misses_allowed")}
        return exact.odds_by_bones(players, **options)

    first, *others = study.counts
    target = odds(first)[study.base(first).rules.golden_bones].all_found
    counts = listing(exact.nearest_bones(odds(players), target) for players in others)
    return (
        f"The simpler model, in which every answer is right by its own chance, is solved exactly: {first} players find "
        f"everything in {hundredths(target)} games in 100, and {counts} bones come nearest to that "
        f"for {listing(others)}."
    )


def _steps(study: Study, run: Run, name: str, values: range) -> list[tuple[int, Quantity]]:
    runs = ((value, under(run, {name: value})) for value in values)
    return [(value, Quantity.of(each, GOAL)) for value, each in runs if each]


def _each_bone(study: Study, section: Section) -> None:
    run = study.run(0.003)
    chances = dict(_steps(study, run, "golden_bones", range(max(run.rules.golden_bones + 2, 8))))
    now = min(run.rules.golden_bones, max(chances) - 1)
    gains = {bones: chances[bones] - chances[bones - 1] for bones in list(chances)[1:]}
    text = f"One bone more than {now} adds {study.figures(gains[now + 1], 'games in 100')} "
    text += f"in which everything is found, {study.among(run)}."
    section.findings.append(study.find("each_bone", text, gains[now + 1]))
    rows = [[str(n), study.figures(chance), study.figures(gains[n]) if n else ""] for n, chance in chances.items()]
    section.tables.append(Table(f"What each bone adds {study.among(run)}", ["Bones", "Everything found", "Gain"], rows))


def _levels(study: Study) -> Section:
    section, run = Section("levels", "How much harder is each level?"), study.run(0.004)
    for (_, easier), (level, harder) in itertools.pairwise(_steps(study, run, "level", range(4))):
        drop = study.measure(easier - harder)
        lead = "is harder" if drop.low > 0 else "is not clearly harder"
        text = f"Level {level} {lead}: everything is found in {study.figures(harder, 'games in 100')}, against "
        text += f"{study.figures(easier)} one level down, {study.among(run)}."
        section.findings.append(
            study.find("level", text, easier - harder, sign_claim(drop, 0 if drop.low > 0 else TOLERANCE))
        )
    return section


def questions(study: Study) -> list[Section]:
    bones = Section("bones", "The golden bones")
    if len(study.counts) > 1:
        _groups(study, bones)
        bones.notes.append(_exact_note(study))
    _each_bone(study, bones)
    bones.charts.append(within_report(study, 0.04, "golden_bones", MANY_BONES, GOAL))
    return [bones, _levels(study)]
