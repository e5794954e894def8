"""Finds the rule that the game really reads for each card's price, by changing it and seeing whether play changes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from balance.experiments.card_names import card_of
from balance.experiments.cards.deck import Deck
from balance.experiments.sensitivity import under
from balance.learning.matches import CHOOSING, table_of
from balance.runs.chunks import chunks_of
from balance.runs.cost import seconds_a_game
from balance.runs.spec import Run
from balance.runs.workers import Workers
from sims.engine.contract.parameters import Parameter
from sims.errors import GameError

FIRST_LOOK, MOST_GAMES = 64, 4000
SECONDS = 0.05  # for a closer look at one rule, at one value and one table
_PAYING = {"cost", "costs", "price", "pay", "pays"}


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _candidates(run: Run, card: str, column: str, known: Parameter) -> Iterator[Parameter]:
    """The likeliest first: the one that is known, the cell that it stands in for, and rules that speak of the price."""
    yield known
    for rule in run.game.parameters.values():
        if rule.cell:
            yield from [rule] if not known.cell and rule.cell[1] == column and card_of(rule) == card else []
        elif rule.kind in (int, float) and not (rule.choices or rule.per_seat or rule == known):
            words = _words(f"{rule.name} {rule.doc}")
            yield from [rule] if _words(card) <= words and words & (_PAYING | _words(column)) else []


def _other_values(run: Run, rule: Parameter) -> list[float]:
    """Far enough to matter, to each side."""
    now = float(run.setting.get(rule.name, rule.default_for(run.players)))  # type: ignore[arg-type]
    ends = (float(rule.nearest_number(now + way * max(abs(now), 3))) for way in (1, -1))
    return sorted((end for end in ends if end != now), key=lambda end: -abs(end - now))


def price_rules(
    run: Run, deck: Deck, column: str, names: Sequence[str], workers: Workers
) -> dict[str, Parameter | None]:
    """For each of `names`; `None` where no rule that may be its price changes any game."""
    run = replace(run, first=CHOOSING, feel=False)
    looks = [replace(table_of(run, "random"), games=FIRST_LOOK)]
    for table in (looks[0], run):
        affordable = SECONDS / seconds_a_game(table.game, table.rules, table.seated(workers))
        looks.append(replace(table, games=int(min(max(affordable, FIRST_LOOK), MOST_GAMES))))

    def results(table: Run) -> bytes:
        return b"".join(lines.tobytes() for _, lines in workers.play(chunks_of([table], np.array)))

    unchanged = cache(lambda look: results(looks[look]))

    def is_read(rule: Parameter) -> bool:
        tries = ((look, value) for look in range(len(looks)) for value in _other_values(run, rule))
        try:
            tables = ((look, under(looks[look], {rule.name: value})) for look, value in tries)
            return any(table is None or results(table) != unchanged(look) for look, table in tables)
        except GameError:  # which the game didn't make before the change
            return True

    return {
        name: next(filter(is_read, _candidates(run, name, column, deck.cells[name][column])), None) for name in names
    }
