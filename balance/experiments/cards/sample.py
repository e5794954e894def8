"""Which cards to value, when there is no time for all."""

import numpy as np

from balance.experiments.cards.deck import Deck
from balance.runs.spec import Run

SUSPECTS = 0.25  # of the sample. The rest must be ordinary enough to draw the line


def _oddness(run: Run, deck: Deck, names: list[str], column: str) -> list[float]:
    """How far a card's price is from what its other numbers predict; without a price, its oddest number."""
    numbers = {each: deck.values(run, each) for each in deck.numbers}
    table = np.array([[values.get(name, 0) for values in numbers.values()] for name in names], float)
    table = (table - np.median(table, axis=0)) / (table.std(axis=0) + 1e-9)
    if column not in numbers or len(numbers) < 2:
        return list(abs(table).max(axis=1, initial=0))
    place = list(numbers).index(column)
    others = np.column_stack([np.ones(len(names)), np.delete(table, place, axis=1)])
    return list(abs(table[:, place] - others @ np.linalg.lstsq(others, table[:, place])[0]))


def sample_of(run: Run, deck: Deck, names: list[str], column: str, count: int) -> list[str]:
    """Those whose numbers look oddest, and others that are spread evenly from the cheapest to the dearest."""
    if not 0 < count < len(names):
        return names[:count]
    oddness, prices = dict(zip(names, _oddness(run, deck, names, column), strict=True)), deck.values(run, column)
    ranked, suspects = sorted(names, key=lambda name: -oddness[name]), int(SUSPECTS * count)
    rest = sorted(ranked[suspects:], key=lambda name: prices.get(name, 0))
    places = (np.arange(count - suspects) + 0.5) * len(rest) / (count - suspects)
    chosen = {*ranked[:suspects], *(rest[int(place)] for place in places)}
    return [name for name in names if name in chosen]
