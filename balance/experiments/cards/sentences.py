"""A costing table in words, for a frame's notes and for a report."""

import math
from collections.abc import Iterator

from balance.experiments.cards.pricing import FEWEST_CARDS
from balance.experiments.cards.table import CardTable, CardValue
from balance.text.wording import written
from sims.errors import listing

MOST_PAIRS_NAMED = 5


def price_advice(card: CardValue) -> str:
    """Empty unless the card was tried at other prices."""
    if card.verdict not in ("too cheap", "too dear"):
        return ""
    advice = "no price that we tried mends it" if math.isnan(card.fair_price) else f"try {card.fair_price:g}"
    return f"costs {written(card.price)}; {advice}"


def verdict_sentences(table: CardTable) -> Iterator[str]:
    for verdict in dict.fromkeys(card.verdict for card in table.cards if card.verdict != "ordinary"):
        cards = [card for card in table.cards if card.verdict == verdict]
        names = [f"{card.name} ({price_advice(card)})" if price_advice(card) else card.name for card in cards]
        yield f"{verdict}: {listing(names)}."


def pair_sentences(table: CardTable) -> Iterator[str]:
    for one, other in table.pairs[:MOST_PAIRS_NAMED]:
        yield f"{one} and {other} are worth much more together than apart."


def caveats(table: CardTable) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a warning."""
    if table.unread:
        yield (
            f"Changing the {table.column} of {listing(table.unread)} changes no game, so the game takes that price "
            "from somewhere else, and it isn't judged. Have the game read it from the cards, or from a rule named "
            f"as in <card>_{table.column}.",
            True,
        )
    undecided = [card for card in table.cards if card.verdict == "undecided" and card.name not in table.unread]
    if doubted := [card.name for card in undecided if not math.isnan(card.above)]:
        yield f"These bots get little from {listing(doubted, most=6)}, but better players might.", False
    if len(doubted) < len(undecided):
        yield f"A verdict needs {FEWEST_CARDS} cards or more that come up often. More games may help.", False
    if table.are_dealt:
        yield "These cards are dealt, so a card's worth is that of being dealt it at the start.", False
