"""What each card is worth, and what it should cost."""

import math

from balance import plot
from balance.experiments.cards.card_values import frame_of_cards
from balance.experiments.cards.sentences import caveats, pair_sentences, price_advice
from balance.experiments.cards.table import CardTable, CardValue
from balance.findings.cards import MOST_TOLD, Costing
from balance.findings.finding import Finding
from balance.studies.phrases import among, figures
from balance.studies.sections import Section, Table
from balance.text.wording import hundredths, sentences, with_range, written

MOST_ROWS = 60


def card_verdict(card: CardValue) -> str:
    """For the first page too, so it has no interval."""
    advice, lead = price_advice(card), f"“{card.name}” is"
    if advice:
        return f"{lead} {card.verdict}: it {advice}."
    if card.stands_out:
        return f"{lead} much {'stronger' if card.is_strong else 'weaker'} than the cards like it."
    return f"{'No card stands out. ' * (card.verdict == 'ordinary')}{lead} worth most."


def _worth(table: CardTable, finding: Finding) -> str:
    gain = figures(finding, "wins in 100" if finding.is_share else "points")
    return f"{'Being dealt' if table.are_dealt else 'Taking'} it adds {gain} {among(finding.run)}."


def _number(value: float) -> str:
    return "" if math.isnan(value) else written(value)


def _table(table: CardTable, is_share: bool) -> Table:
    shown = {card.name for card in [*table.outliers, *table.cards][:MOST_ROWS]}
    rows = [
        [
            card.name,
            "" if math.isnan(card.taken) else hundredths(card.taken),
            with_range(card.worth, is_share) if card.worth.games else "",
            card.verdict,
            *map(_number, (card.price, card.fair_price)),
        ]
        for card in table.cards
        if card.name in shown
    ]
    caption = f"What {'being dealt' if table.are_dealt else 'taking'} each card adds, {among(table.run)}"
    return Table(caption, ["Card", "Taken, in 100", "Worth", "Verdict", "Price", "Fair price"], rows)


def _limits(table: CardTable) -> str:
    valued, has_prices = len(table.cards), any(not math.isnan(card.price) for card in table.cards)
    moved = any(price_advice(card) for card in table.cards)
    is_rough = table.left_out or (has_prices and table.outliers and not (table.is_priced and table.adapted))
    return sentences(
        *(sentence for sentence, _ in caveats(table)),
        table.left_out and f"At this effort, {valued:,} of {valued + table.left_out:,} cards were valued.",
        moved and not table.adapted and "The bots didn't train on at the new prices.",
        any(not card.is_strong for card in table.outliers) and "A card may be weak only because these bots misuse it.",
        is_rough and "balance.card_values takes longer, and tells more.",
    )


def cards_section(costing: Costing, is_contest: bool) -> Section:
    section, table = Section("cards", "What each card is worth"), costing.table
    if not costing.told:
        section.notes.append("No card could be valued at this effort. Try balance.card_values.")
        return section
    for card, finding in costing.told:
        section.say(finding, card_verdict(card), _worth(table, finding))
    has_prices = any(card.worth.games and not math.isnan(card.price) for card in table.cards)
    attrs = {"bots": list(table.run.bots[:1] * table.run.game.has_decisions)}
    section.charts.append(plot.card_values(frame_of_cards([table], has_prices, attrs)))
    section.tables.append(_table(table, is_contest))
    others = [card for card in table.outliers if all(card is not told for told, _ in costing.told)][:MOST_TOLD]
    section.notes += filter(None, [sentences(*map(card_verdict, others), *pair_sentences(table)), _limits(table)])
    return section
