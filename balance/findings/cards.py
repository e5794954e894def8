"""What each card is worth, and which are so strong that the game is unfair."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Any

from balance.experiments.cards.deck import has_cards
from balance.experiments.cards.table import TRIALS_TO_VALUE, CardTable, CardValue, card_table
from balance.findings.finding import Finding
from balance.findings.inside import found_inside, inside_table
from balance.findings.moves import Worth, worth_of
from balance.findings.runner import Runner
from balance.learning.bots import LearnedBot
from balance.stats.intervals import TOLERANCE
from sims.engine.runtime.bots import registered

LOOKING = 0.6  # of the effort for looking inside games
PART = 0.04  # of the effort for playing, to keep a seat from the strong cards
MOST_TOLD, MOST_FAULTS = 6, 2
USUAL_CARDS = 10


@dataclass(frozen=True)
class Costing:
    table: CardTable
    told: list[tuple[CardValue, Finding]] = field(default_factory=list)  # those that stand out, or else the best
    faults: list[Worth] = field(default_factory=list)

    @property
    def doubts(self) -> list[tuple[CardValue, Finding]]:
        """Dealt cards are meant to differ, and a weak one counts only once a lower price is seen to mend it."""
        faults = {each.name for each in self.faults}
        return [
            (card, finding)
            for card, finding in self.told
            if card.stands_out and not (self.table.are_dealt or card.name in faults)
            if card.is_strong or not math.isnan(card.fair_price)
        ]

    def fair_price(self, name: str) -> dict[str, Any]:
        """As a rule; empty if none was found."""
        cards = (card for card in self.table.outliers if card.name == name and not math.isnan(card.fair_price))
        cells = ((self.table.deck.cells[card.name][self.table.column], card.fair_price) for card in cards)
        return {cell.name: cell.nearest_number(price) for cell, price in cells}

    @property
    def sound(self) -> set[str]:
        """Those that are no better than an ordinary buy. The best may be, as a small effort can't tell."""
        judged = sorted((card for card in self.table.cards if card.above > -math.inf), key=lambda card: -card.above)
        return {card.name for card in judged[1:] if not card.is_strong}


def _with_doubt(card: CardValue) -> CardValue:
    """Better players may find a use for it."""
    return replace(card, verdict="undecided", fair_price=math.nan) if card.stands_out and not card.is_strong else card


def _faults(runner: Runner, table: CardTable, level: tuple[str, ...]) -> list[Worth]:
    """The strong cards without which a seat surely loses more than the tolerance."""
    strong = [card.name for card in table.outliers if card.is_strong and card.name in table.kinds][:MOST_FAULTS]
    faults = []
    for name in strong if runner.is_contest else ():
        loss = runner.evaluate(worth_of(runner, runner.run(PART / len(strong), bots=level), table.kinds[name]))
        if loss.interval.low > TOLERANCE:
            finding = runner.find("move_dominant", loss, (loss.value / 2, math.inf))
            faults.append(Worth(table.kinds[name], name, "dominant", finding, is_card=True))
    return faults


def costing(runner: Runner) -> Costing | None:
    """None unless the game has cards that are taken or dealt."""
    if not (runner.effort.looking and has_cards(runner.game)):
        return None
    seconds = runner.effort.looking * LOOKING
    run = inside_table(runner, seconds / (TRIALS_TO_VALUE * USUAL_CARDS))
    bot, level = registered(run.seated(runner.workers)[0]), run.bots[:1]
    learned = bot if isinstance(bot, LearnedBot) and not bot.simulations else None
    if not (table := card_table(run, runner.budget(seconds), learned)):
        return None
    if runner.game.has_decisions and not table.are_dealt and level not in runner.levels.trusted(runner.main):
        table = replace(table, cards=list(map(_with_doubt, table.cards)))
    valued = [card for card in table.cards if card.worth.games > 1]
    told = [
        (card, found_inside(runner, f"card_{card.verdict.replace(' ', '_')}", run, card.worth, runner.is_contest))
        for card in [card for card in table.outliers if card in valued][:MOST_TOLD] or valued[:1]
    ]
    return Costing(table, told, _faults(runner, table, level))
