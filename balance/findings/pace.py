"""How long games take, how they end, and how they feel; with two games to read."""

import math
from dataclasses import replace

import pandas as pd

from balance import plot
from balance.findings.difficulty import own_results
from balance.findings.finding import Section, Table
from balance.findings.quantities import SHARED, Quantity, name_of
from balance.findings.study import Study
from balance.findings.survey import Survey
from balance.findings.tricks import STALL_RATE
from balance.runs.replay import Replay, replay_of
from balance.runs.spec import Run
from balance.stats.measures import UNFINISHED
from balance.text.wording import number
from sims.errors import listing

PART = 0.01
ROWS = 20_000
_FEEL = {  # a sentence, and the unit of its figure
    "lead_changes": ("The lead changes hands {}", "times a game"),
    "comeback": ("The side that leads at halfway fails to win {}", "games in 100"),
    "settled": ("The winner takes the lead for good after {}", "moves in 100"),
    "margin": ("The winner finishes {} ahead of the runner-up", "points"),
    "choices": ("On an average turn a player can choose among {}", "moves"),
}


def _clash(study: Study) -> list[str]:
    return [column.name for column in study.game.columns if column.name in _FEEL]


def sample(study: Study) -> tuple[Run, pd.DataFrame]:
    """A few rows, with the feel of each game unless the game has columns of those names itself."""
    run = study.run(PART / 2, feel=not _clash(study))
    return run, study.frame(run, ROWS)


def length_section(study: Study, found: Survey, games: pd.DataFrame) -> Section:
    section, unit = Section("length", "Length, ties and unfinished games"), study.game.length_unit
    cell = next(cell for cell in found.cells if cell.level == study.usual and cell.run.players == study.main)
    length, ties, unfinished = (Quantity.of(cell.run, measure) for measure in ("length", SHARED, UNFINISHED))
    tenth, ninth = (number(cell.tally.interval(name).estimate) for name in ("length_p10", "length_p90"))
    spread = "" if tenth == ninth else f"; 8 games in 10 take from {tenth} to {ninth}"
    text = f"A game takes {study.figures(length, unit)} {study.among(cell.run)}{spread}."
    section.findings.append(study.find("length", text, length))
    if study.is_contest and study.measure(ties).games:
        text = f"The win is shared in {study.figures(ties, 'games in 100')} {study.among(cell.run)}."
        section.findings.append(study.find("ties", text, ties))
    text = f"{study.figures(unfinished, 'games in 100')} are unfinished {study.among(cell.run)}."
    rare = study.measure(unfinished).estimate < STALL_RATE
    section.findings.append(study.find("unfinished", text, unfinished, (0, 0.05) if rare else None))
    measures = {
        f"Length ({unit})": "length",
        **({"Ties": SHARED} if study.is_contest else {}),
        "Unfinished": UNFINISHED,
    }
    rows = [
        [
            str(c.run.players),
            study.level_name(c.level),
            *(study.figures(Quantity.of(c.run, m)) for m in measures.values()),
        ]
        for c in found.cells
    ]
    section.tables.append(Table("By player count and skill", ["Players", "Bots", *measures], rows))
    section.notes += ["An unfinished game counts at the length at which it was given up."] * (not rare)
    section.charts += [plot.lengths(games)] if spread else []
    return section


def feel_section(study: Study, run: Run, games: pd.DataFrame) -> Section:
    section = Section("feel", "How the game feels")
    has_lead = run.feel and study.is_contest and (games["settled"] < 1).any()
    wanted = [
        *(["lead_changes", "comeback", "settled", "margin"] * bool(has_lead)),
        *["choices"] * (run.feel and study.game.has_decisions),
    ]
    for measure in wanted:
        quantity = Quantity.of(run, measure)
        if not math.isnan(study.measure(quantity).estimate):
            sentence, unit = _FEEL[measure]
            text = f"{sentence.format(study.figures(quantity, unit))} {study.among(run)}."
            section.findings.append(study.find(measure, text, quantity))
    if not study.is_contest:
        section.notes.append("There are no rivals, so there is no lead to change hands.")
    elif not run.feel:
        section.notes.append(
            f"This isn't measured, as the game has a column of its own named {listing(_clash(study))}."
        )
    elif not has_lead:
        section.notes.append("No side led before the end of these games. A lead hook can say who is ahead in mid-game.")
    return section


def replays(study: Study, run: Run, games: pd.DataFrame) -> list[tuple[str, Replay]]:
    """The game nearest to the middle, and the one furthest from it."""
    by = ["length", *(["margin"] * ("margin" in games) if study.is_contest else own_results(study))]
    values = games[list(dict.fromkeys(by))].astype(float)
    off = ((values - values.median()) / values.std().where(lambda spread: spread > 0)).abs().fillna(0)
    typical, extreme = int(off.sum(axis=1).argmin()), int(off.max(axis=1).argmax())
    why = str(off.iloc[extreme].idxmax())
    reason = f"{name_of(why, run.players)} is {number(values[why].iloc[extreme])}"
    title = f"The most extreme of {len(games):,} games: {reason}, where {number(values[why].median())} is typical"
    if not off.to_numpy().any():
        extreme, title = len(games) - 1, f"Another game: none of {len(games):,} stands out"
    titles, plain = ("A typical game", title), replace(run, feel=False)
    return [(title, replay_of(plain, index)[0]) for title, index in zip(titles, (typical, extreme), strict=True)]
