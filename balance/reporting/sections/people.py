"""People beside bots."""

from balance.charts.canvas import BLUE, ORANGE, finish
from balance.charts.fairness import WINS
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.playtests_needed import few_games_sentence
from balance.experiments.result_info import ResultInfo
from balance.findings.people import Comparison
from balance.findings.survey import Cell
from balance.stats.measures import Measure
from balance.studies.phrases import figures, level_name
from balance.studies.sections import Section, Table
from balance.text.wording import capital, measure_name, table_name, with_range


def _add(section: Section, found: Comparison, bots: Cell) -> None:
    name, people, schema, rows = table_name(found.table.keys), found.people, bots.tally.schema, []
    for measure, cells in found.apart.items():
        levels = ", ".join(level_name(cell.run) for cell in cells)
        apart = "yes" if len(cells) == found.levels else f"only {levels}" if cells else "no"
        both = (with_range(tally.interval(measure), schema.is_share(measure)) for tally in (people, bots.tally))
        rows.append([capital(measure_name(measure)), *both, apart])
    caption = f"{name}: {people.games:,} games by people"
    section.tables.append(Table(caption, ["Measure", "People", "Bots", "Clearly apart?"], rows))
    who = f"between {level_name(bots.run)} bots" if bots.run.game.has_decisions else "in the model"
    for finding in found.findings:
        kind = finding.formula.terms[0].measure
        section.say(
            finding,
            "People and bots disagree" if found.disagrees else "People and bots don't clearly disagree",
            f"({name}): {measure_name(kind)} is {figures(finding)} for people,",
            f"and {figures(bots.estimate(kind))} {who}.",
        )
    if schema.is_contest and (wins := [win for win in schema.wins if win in found.apart]):
        marks = [
            Dot(f"Seat {Measure.of(win).seat}: {who}", *tally.interval(win)[:3], colour, mark=bots.tally.fair_share)
            for win in wins
            for who, tally, colour in (("people", people, ORANGE), ("bots", bots.tally, BLUE))
        ]
        verdict = "differ from" if any(bots in found.apart[win] for win in wins) else "can't be told from"
        title = f"{name}: people's wins by seat {verdict} the bots', after {people.games:,} games."
        key = f"{INTERVALS} The dashes mark a fair share."
        section.charts.append(finish(dots(None, marks, WINS, 100), title, ResultInfo(), key))
        section.notes.append(few_games_sentence(bots.run.players, people.games))


def people_section(comparisons: list[Comparison]) -> Section:
    section = Section("people", "People beside bots")
    for each in comparisons:
        if each.bots and each.apart:
            _add(section, each, each.bots)
        else:
            reason = "they are too few, or share no result with the game" if each.bots else "no bots played that count"
            section.notes.append(
                f"{table_name(each.table.keys)}: {len(each.table.games):,} games are left out, as {reason}."
            )
    section.notes += filter(None, [ResultInfo.of(comparisons[0].table.games).caveat])
    return section
