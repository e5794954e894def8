"""People's results beside the bots'."""

import pandas as pd

from balance.charts.canvas import BLUE, ORANGE, finish
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.playtests_needed import few_games_sentence
from balance.experiments.tables import Table as Games
from balance.experiments.tables import tables_of
from balance.findings.finding import ANYTHING, Finding, Section, Table
from balance.findings.quantities import combined
from balance.findings.study import Study
from balance.findings.survey import Cell, Survey
from balance.stats.intervals import Interval
from balance.stats.measures import GAP
from balance.text.wording import bots_text, capital, measure_name, table_name, with_range


def _differ(people: Interval, bots: Interval) -> bool:
    gap = combined([(people, 1), (bots, -1)])
    return gap.low > 0 or gap.high < 0


def _compare(study: Study, games: Games, cells: list[Cell], section: Section) -> None:
    tally, name = games.tally(), table_name(games.keys)
    usual = next((cell for cell in cells if cell.level == study.usual), cells[-1])
    known = usual.tally.schema
    measures = [
        m for m in tally.schema.quantities if m in known.quantities and m != "finished" and tally.moments[m].count > 1
    ]
    if not measures:
        section.notes.append(f"{name}: the sheet has too few games, or no result that the game gives too.")
        return
    rows, apart = [], []
    for measure in measures:
        together, is_share = len(measures) / known.together(measure), known.is_share(measure)
        differs = [_differ(tally.interval(measure, together), cell.tally.interval(measure, together)) for cell in cells]
        people, bots = (with_range(each.interval(measure), is_share) for each in (tally, usual.tally))
        levels = ", ".join(study.level_name(cell.level) for cell, far in zip(cells, differs, strict=True) if far)
        rows.append(
            [
                capital(measure_name(measure)),
                people,
                bots,
                "yes" if all(differs) else f"only {levels}" if levels else "no",
            ]
        )
        apart += [measure] * differs[cells.index(usual)]
    section.tables.append(
        Table(f"{name}: {tally.games:,} games by people", ["Measure", "People", "Bots", "Clearly apart?"], rows)
    )
    who = f"between {bots_text(usual.level)}" if study.game.has_decisions else "in the model"
    wins = [measure for measure in measures if measure in known.wins]
    furthest = max(
        wins or measures, key=lambda m: abs(tally.moments[m].mean - usual.tally.moments[m].mean) * known.is_share(m)
    )
    for measure in [m for m in apart if not m.startswith("score_") or m == min(apart)] or [furthest]:
        people, bots = (with_range(each.interval(measure), known.is_share(measure)) for each in (tally, usual.tally))
        lead = "People and bots disagree" if apart else "People and bots don't clearly disagree"
        text = f"{lead} ({name}): {measure_name(measure)} is {people} for people, and {bots} {who}."
        topic = "people_disagree" if apart else "people_agree"
        section.findings.append(
            Finding(topic, text, tally.interval(measure), None, ANYTHING, usual.level, (usual.run.players,))
        )
    if wins and GAP in known.measures:
        sides = ("people", tally, ORANGE), ("bots", usual.tally, BLUE)
        marks = [
            Dot(f"Seat {win[4:]}: {who}", *each.interval(win)[:3], colour, mark=usual.tally.fair_share)
            for win in wins
            for who, each, colour in sides
        ]
        key = f"{INTERVALS} The dashes mark a fair share."
        verdict = "differ from" if set(apart) & set(wins) else "can't be told from"
        title = f"{name}: people's wins by seat {verdict} the bots', after {tally.games:,} games."
        section.charts.append(finish(dots(None, marks, "Games won in 100", 100), title, study.attrs(), key))
        section.notes.append(few_games_sentence(usual.run.players, tally.games))


def people_section(study: Study, found: Survey, playtests: pd.DataFrame) -> Section:
    section = Section("people", "People beside bots")
    for games in tables_of(playtests):
        if cells := [cell for cell in found.cells if cell.run.players == games.keys["players"]]:
            _compare(study, games, cells, section)
        else:
            section.notes.append(
                f"{table_name(games.keys)}: {len(games.games):,} games are left out, as no bots played that count."
            )
    section.notes += filter(None, [playtests.attrs.get("caveat")])
    section.highlights = [finding for finding in section.findings if finding.topic == "people_disagree"][:2]
    return section
