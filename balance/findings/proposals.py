"""The changes that `mend` proposes for a report's faults, on top of an edit to any card that is too strong."""

import statistics
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.experiments.cards.table import CardTable
from balance.experiments.mending.case import Known
from balance.experiments.mending.mends import find_mends
from balance.experiments.mending.sittings import Sitting
from balance.experiments.mending.wording import sentence_for
from balance.experiments.sensitivity import under
from balance.findings.exploits import Strategy
from balance.findings.moves import Worth, worth_of
from balance.findings.runner import Runner
from balance.learning.bots import LearnedBot
from balance.text.wording import sentences
from sims.engine.runtime.bots import registered

CARD_PART = 0.04
MOST_EDITS, MOST_PROPOSALS = 20, 3


@dataclass(frozen=True)
class Proposal:
    rules: Mapping[str, Any]
    wording: str
    is_mend: bool = True
    catch: str = ""
    learned: LearnedBot | None = None  # trained on under these rules
    is_even: bool = True  # whether the search's own games showed every table to be
    side_catch: str = ""  # the catch, leaving uneven tables aside
    half_trained: Collection[int] = ()  # the counts at which `learned` is weak in some seat
    sittings: Sequence[Sitting] = ()  # the fresh games on which the search judged it


def _edits(runner: Runner, card: str) -> Iterator[dict[str, Any]]:
    """Each number on a card, moved toward what the other cards have."""
    rules = runner.game.parameters
    cells = {name: rule.cell[:2] for name, rule in rules.items() if rule.cell and not rule.choices}
    values = {name: runner.plan.rules.value(name, runner.main) for name in cells}
    for own, (table, column) in cells.items():
        others = [values[name] for name in cells if name != own and cells[name] == cells[own]]
        if others and own == f"{table}.{card}.{column}":
            ends, now = (min(others), statistics.median(others), max(others)), values[own]
            tried = dict.fromkeys(rules[own].nearest_number(value) for end in ends for value in (end, (end + now) / 2))
            yield from ({own: value} for value in tried if value != now)


def card_edit(runner: Runner, card: Worth, usual: float) -> dict[str, Any]:
    """The one that brings a card's worth nearest to `usual`, if any brings it down."""
    edits = list(_edits(runner, card.name))[:MOST_EDITS]
    run = runner.run(CARD_PART / max(len(edits), 1), bots=card.finding.run.bots)
    worths = [
        (edit, runner.evaluate(worth_of(runner, each, card.kind))) for edit in edits if (each := under(run, edit))
    ]
    lower = [(edit, worth) for edit, worth in worths if worth.interval.high < card.finding.value]
    return min(lower, key=lambda each: abs(each[1].value - usual))[0] if lower else {}


def proposals(
    runner: Runner,
    edits: Mapping[str, Any],
    strategies: Sequence[Strategy] | None,
    standard: int,
    cards: CardTable | None = None,
) -> list[Proposal]:
    """The best first. Without `strategies`, only the cards are at fault. Other tables are levelled with `standard`."""
    edited, levels = sentence_for(runner.game, edits), runner.levels
    if strategies is None:
        return [Proposal(edits, edited)] if edits else []
    learned = registered(levels.taught[0]) if levels.taught else None
    known = Known(
        learned=learned if isinstance(learned, LearnedBot) else None,
        tricks={n: [each.bot for each in strategies if each.players in (0, n)] for n in runner.counts},
        levels=[bots[0] for bots in levels.trying(runner.main) if bots not in levels.learned] or None,
        cards=None if edits else cards,  # an edit outdates their worths
    )
    plan = replace(runner.plan.changed(edits), players=tuple(sorted(runner.counts, key=lambda n: n != standard)))
    mends = find_mends(plan, runner.budget(runner.effort.mending), known=known)
    return [
        Proposal(
            {**edits, **mend.changes},
            sentences(mend.changes and mend.wording, edited),
            mend.mended,
            mend.catch,
            mend.learned,
            all(each.is_earned for each in mend.proof.targets),
            mend.side_catch,
            mend.proof.half_trained,
            mend.proof.sittings,
        )
        for mend in mends[:MOST_PROPOSALS]
        if mend.changes or edits
    ]
