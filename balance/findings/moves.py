"""What each kind of move is worth."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from balance import plot
from balance.experiments.move_values import move_kinds, restricted_runs, worth_rows
from balance.findings.finding import Finding, Section, Table
from balance.findings.quantities import Quantity, name_of
from balance.findings.study import Study
from balance.runs.spec import Run
from balance.stats.intervals import TOLERANCE, Interval
from balance.stats.measures import Schema, main_measure
from balance.text.wording import interval_of, with_range
from sims.errors import BalanceError, GameError, listing

PART = 0.08
MOST_DEAD_WEIGHTS = 3


@dataclass(frozen=True)
class Dominant:
    kind: int
    name: str
    next_best: float
    finding: Finding


def worth_of(study: Study, run: Run, kind: int) -> Quantity:
    seats = restricted_runs(run, [kind])
    if not study.is_contest:
        free, restricted = (Quantity.of(each, main_measure(run.outputs)) for each in seats[0])
        return free - restricted
    # Free seats share the wins out among them, so their mean is known without playing.
    return Quantity((), study.tallies([run])[0].fair_share) - Quantity.by_seat([runs[1] for runs in seats])


def _loss(study: Study, run: Run, row: Any) -> str:
    measure, worth = "" if study.is_contest else main_measure(run.outputs), interval_of(row, "worth")
    is_share, verb = not measure or Schema.of(run).is_share(measure), "loses"
    if worth.high < 0:
        verb, worth = "gains", Interval(-worth.estimate, -worth.high, -worth.low, worth.games)
    figures = with_range(worth, is_share, "" if measure else "wins in 100")
    return f"{verb} {figures}{f' of {name_of(measure, run.players)}' * bool(measure)} {study.among(run)}"


def _finding(study: Study, run: Run, row: Any, kind: int) -> Finding:
    leads = {"dominant": "is dominant", "dead weight": "is dead weight for these bots"}
    lead = leads.get(row["verdict"], "is worth most" if row["low"] > 0 else "comes top, though not clearly")
    claims = {"dominant": (row["worth"] / 2, math.inf), "dead weight": (-math.inf, TOLERANCE)}
    text = f'"{row["kind"]}" {lead}: a seat that may not use it {_loss(study, run, row)}.'
    topic, worth = f"move_{row['verdict'].replace(' ', '_')}", worth_of(study, run, kind)
    return study.find(topic, text, worth, claims.get(row["verdict"]), interval_of(row, "worth"))


def moves_section(study: Study) -> tuple[Section, list[Dominant]]:
    section = Section("moves", "What each kind of move is worth")
    try:
        kinds = {name: kind for kind, name in move_kinds(study.base(study.main)).items()}
    except GameError:
        raise
    except BalanceError as error:
        section.notes.append(str(error) if study.game.has_decisions else "There are no moves to choose between.")
        return section, []
    run = study.run(PART / (len(kinds) + 1))
    rows = [row for row in worth_rows(study.workers, run) if row["verdict"] != "unused" and row["games"]]
    if not rows:
        section.notes.append("Forbidding a kind of move changed no game.")
        return section, []
    strong = [row for row in rows if row["verdict"] == "dominant"]
    if len(strong) >= max(len(rows) / 2, 2) or len(kinds) == 1:  # where most kinds are needed, none is out of line
        rows, strong = [row | {"verdict": "needed"} if row in strong else row for row in rows], []
    next_best = max((row["worth"] for row in rows if row not in strong), default=0.0)
    dominant = [
        Dominant(kinds[r["kind"]], r["kind"], next_best, _finding(study, run, r, kinds[r["kind"]])) for r in strong
    ]
    dead = [row for row in rows if row["verdict"] == "dead weight"][-MOST_DEAD_WEIGHTS:]
    top = [] if strong or rows[0] in dead else [rows[0] | {"verdict": "best"}]
    section.findings += [each.finding for each in dominant]
    section.highlights = [each.finding for each in dominant[:1] if each.finding.interval.low > 2 * next_best]
    section.findings += [_finding(study, run, row, kinds[row["kind"]]) for row in top + dead]
    frame, lost = pd.DataFrame(rows), "win share" if study.is_contest else main_measure(run.outputs)
    frame.attrs.update(vars(study.attrs(study.usual)), measures=[lost])
    section.charts.append(plot.move_values(frame))
    is_share = study.is_contest or Schema.of(run).is_share(lost)
    table = [[row["kind"], with_range(interval_of(row, "worth"), is_share), row["verdict"]] for row in rows]
    caption = f"What a seat loses without each kind, {study.among(run)}"
    section.tables.append(Table(caption, ["Kind", "Worth", "Verdict"], table))
    if unused := [name for name in kinds if all(row["kind"] != name for row in rows)]:
        section.notes.append(f"Left out, as forbidding them changed no game or let none finish: {listing(unused)}.")
    section.notes.append(
        "Dominant means that a seat loses over half its wins without it, or that it is worth twice any other kind; "
        "where that is so of half the kinds or more, they are merely needed. A restricted bot still uses a kind when "
        "it has no other move. A kind that these bots use badly looks worthless."
    )
    return section, dominant
