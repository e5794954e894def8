"""The cells of a costing table that are worth changing, and to what."""

import math
import statistics
from collections.abc import Iterator
from typing import Any

from balance.experiments.cards.pricing import coin_of
from balance.experiments.cards.table import CardTable, CardValue

MOST_CARDS = 6
RUNNERS_UP = 2  # cards that don't stand out: the best buys may still decide who wins, as when one seat gets them first


def _prices(table: CardTable, card: CardValue) -> Iterator[float]:
    cells = {name: row[table.column] for name, row in table.deck.cells.items() if table.column in row}
    coin = coin_of(cells, table.deck.values(table.run, table.column)) * (-1 if card.above < 0 else 1)
    if card.stands_out and not math.isnan(card.fair_price):
        yield from (card.fair_price + coins * coin for coins in (0, -1, 1))
    yield from (card.price + coins * coin for coins in (2, 1, 4, 8))


def _toward_the_others(table: CardTable, card: CardValue, column: str) -> Iterator[float]:
    values = table.deck.values(table.run, column)
    now, others = values[card.name], [value for name, value in values.items() if name != card.name]
    for end in (statistics.median(others), min(others), max(others)) if others else ():
        yield from (end, (end + now) / 2)


def cells_of(table: CardTable, card: CardValue) -> dict[str, list[float]]:
    """One card's rules, its price first; for each, the likeliest value first."""
    row, found = table.deck.cells[card.name], dict[str, list[Any]]()
    for column in sorted(row.keys() & table.deck.numbers, key=lambda each: (each != table.column, each)):
        tries = _prices(table, card) if column == table.column else _toward_the_others(table, card, column)
        cell, now = row[column], table.deck.values(table.run, column)[card.name]
        if values := [value for value in dict.fromkeys(map(cell.nearest_number, tries)) if value != now]:
            found[cell.name] = values
    return found


def cells_to_try(table: CardTable) -> dict[str, list[float]]:
    """For a mend: the rules of the cards that stand out, and then of the best of the rest. Prices come first."""
    rest = [card for card in table.cards if card.worth.games and not card.stands_out]
    rest.sort(key=lambda card: math.inf if math.isnan(card.above) else -card.above)
    cards = [*table.outliers[:MOST_CARDS], *rest[:RUNNERS_UP]]
    by_card = [list(cells_of(table, card).items()) for card in cards]
    return dict(
        [*(cell for cells in by_card for cell in cells[:1]), *(cell for cells in by_card for cell in cells[1:])]
    )
