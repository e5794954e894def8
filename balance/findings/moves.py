"""What each kind of move is worth."""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.experiments.card_names import card_in_kind, card_names
from balance.experiments.move_values import move_kinds, restricted_runs, worth_rows
from balance.findings.finding import Estimate, Finding
from balance.findings.formula import Formula
from balance.findings.runner import Runner
from balance.runs.spec import Run
from balance.stats.intervals import TOLERANCE
from balance.stats.measures import main_measure
from balance.text.wording import interval_of
from sims.errors import BalanceError, GameError

PART = 0.08
MOST_DEAD_WEIGHTS = 3
ENOUGH_GAMES = 300  # for each kind


@dataclass(frozen=True)
class Worth:
    kind: int
    name: str
    verdict: str  # as of `move_values`; or "best"
    finding: Finding
    is_card: bool  # of a sheet, which can be too strong. A kind of move that no game can do without is no fault


@dataclass
class Moves:
    rows: list[dict[str, Any]] = field(default_factory=list)  # as of `move_values`
    worths: list[Worth] = field(default_factory=list)
    next_best: float = 0.0  # of the kinds that aren't dominant
    next_most: float = 0.0  # the most that any of those may be worth
    unused: list[str] = field(default_factory=list)
    untried: int = 0
    refusal: str = ""

    @property
    def dominant(self) -> list[Worth]:
        return [each for each in self.worths if each.verdict == "dominant"]


def worth_of(runner: Runner, run: Run, kind: int) -> Formula:
    seats = restricted_runs(run, [kind])
    if not runner.is_contest:
        free, restricted = (Formula.of(each, main_measure(run.outputs)) for each in seats[0])
        return free - restricted
    # Free seats share the wins out among them, so their mean is known without playing.
    return Formula((), runner.tallies([run])[0].fair_share) - Formula.by_seat([runs[1] for runs in seats])


def _beside_cards(row: dict[str, Any], card: str, fault: Worth | None, sound: Container[str]) -> dict[str, Any]:
    """That a bot can do without a card doesn't make it worthless, nor does needing it make it too strong."""
    if fault:
        return row | dict(
            zip(("worth", "low", "high", "games"), fault.finding.interval, strict=True), verdict="dominant"
        )
    if card and row["verdict"] == "dead weight":
        return row | {"verdict": "undecided"}
    return row | {"verdict": "needed"} if card in sound and row["verdict"] == "dominant" else row


def moves(runner: Runner, faults: Sequence[Worth] = (), sound: Container[str] = ()) -> Moves:
    """`faults` and `sound` are the cards that were already found too strong, and an ordinary buy."""
    try:
        every = list(move_kinds(runner.bases[runner.main]).items())
    except GameError:
        raise
    except BalanceError as error:
        return Moves(worths=list(faults), refusal=str(error))
    kinds, levels = dict(every[:: math.ceil(len(every) / runner.effort.most_kinds)]), runner.levels
    part = PART / (len(kinds) + 1)
    able = [bots for bots in levels.trusted(runner.main) if runner.affordable(runner.main, bots, part) >= ENOUGH_GAMES]
    run = runner.run(part, bots=levels.usual if levels.usual in able or not able else able[-1])
    rows = [row for row in worth_rows(runner.workers, run, kinds) if row["verdict"] != "unused" and row["games"]]
    strong = [row for row in rows if row["verdict"] == "dominant"]
    if len(strong) >= max(len(rows) / 2, 2) or len(kinds) == 1:  # where most kinds are needed, none is out of line
        rows = [row | {"verdict": "needed"} if row in strong else row for row in rows]
    if run.bots[:1] not in levels.trusted(runner.main):  # better players may find a use for it
        rows = [row | {"verdict": "undecided"} if row["verdict"] == "dead weight" else row for row in rows]
    numbers, known = {name: kind for kind, name in kinds.items()}, {each.kind: each for each in faults}
    cards = card_names(runner.game)
    rows = [
        _beside_cards(row, card_in_kind(row["kind"], cards), known.get(numbers[row["kind"]]), sound) for row in rows
    ]
    rows.sort(key=lambda row: -row["worth"])
    strong = [row for row in rows if row["verdict"] == "dominant"]
    dead = [row for row in rows if row["verdict"] == "dead weight"][-MOST_DEAD_WEIGHTS:]
    top = strong if strong or faults else [row | {"verdict": "best"} for row in rows[:1] if row not in dead]
    found = Moves(rows, list(faults), max((row["worth"] for row in rows if row not in strong), default=0.0))
    found.next_most = max((row["high"] for row in rows if row not in strong), default=0.0)
    found.unused = [name for name in numbers if all(row["kind"] != name for row in rows)]
    found.untried = len(every) - len(kinds)
    for row in (row for row in top + dead if numbers[row["kind"]] not in known):
        name, verdict = row["kind"], row["verdict"]
        claim = {"dominant": (row["worth"] / 2, math.inf), "dead weight": (-math.inf, TOLERANCE)}.get(verdict)
        worth = Estimate(worth_of(runner, run, numbers[name]), interval_of(row, "worth"))
        finding = runner.find(f"move_{verdict.replace(' ', '_')}", worth, claim)
        found.worths.append(Worth(numbers[name], name, verdict, finding, name in cards and runner.is_contest))
    return found
