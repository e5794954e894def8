"""A game's cards: the rows of its sheet or table, and who holds them."""

import enum
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, get_origin

from balance.experiments.card_names import card_of
from balance.runs.spec import Run
from sims import PerSeat
from sims.engine.contract.game import Game
from sims.engine.contract.parameters import Parameter
from sims.engine.pieces.options import parts_of
from sims.errors import BalanceError, unknown


@dataclass(frozen=True)
class Deck:
    cells: Mapping[str, Mapping[str, Parameter]]  # by card, and then by column

    def column(self, wanted: object) -> str:
        """The column of numbers that goes by this name, however it is capitalised."""
        name = re.sub(r"\W+", "_", str(wanted).strip()).lower()
        return next((each for each in self.numbers if each.lower() == name), "")

    @property
    def numbers(self) -> list[str]:
        cells = [each for row in self.cells.values() for each in row.items()]
        return list(dict.fromkeys(column for column, cell in cells if cell.kind in (int, float) and not cell.choices))

    def values(self, run: Run, column: str) -> dict[str, Any]:
        """Each card's, under the run's rules."""
        cells = {name: row[column] for name, row in self.cells.items() if column in row}
        return {name: run.setting.get(cell.name, cell.default_for(run.players)) for name, cell in cells.items()}

    def with_cells(self, column: str, cells: Mapping[str, Parameter | None]) -> "Deck":
        """With other rules in the place of some cells. `None` takes a cell away."""
        rows = {name: {**row, column: cells[name]} if name in cells else row for name, row in self.cells.items()}
        return Deck({name: {key: cell for key, cell in row.items() if cell} for name, row in rows.items()})

    def cards_in(self, value: Any, depth: int = 0) -> Iterator[str]:
        """Those that a value names, however deep."""
        name = value.name if isinstance(value, enum.Enum) else value
        if isinstance(name, str):
            yield from [name] if name in self.cells else []
        elif isinstance(value, dict) and depth < 5:
            for key, count in value.items():
                yield from [*self.cards_in(key, depth + 1)] * (min(count, 99) if isinstance(count, int) else 1)
                yield from self.cards_in(count, depth + 1)
        elif depth < 5:
            yield from (card for part in parts_of(value) or () for card in self.cards_in(part, depth + 1))

    def held(self, game: Game, state: Any, seat: int) -> Counter[str]:
        names = [name for name, each in game.fields.items() if _is_per_seat(each.hint)]
        return Counter(self.cards_in([getattr(state, name)[seat] for name in names]))


def _is_per_seat(hint: Any) -> bool:
    inner = getattr(hint, "__origin__", None)  # what `Hidden` or `Private` wraps
    origins: list[object] = [get_origin(hint), get_origin(inner)]
    return PerSeat in origins


def _own_rule(game: Game, card: str, column: str) -> Parameter | None:
    """A rule that is named for one card's number, such as `tower_cost`, is what the game reads in its place."""
    name = re.sub(r"\W+", "_", card).lower()
    rules = (game.parameters.get(each) for each in (f"{name}_{column}", f"{column}_{name}"))
    return next((rule for rule in rules if rule and rule.kind in (int, float) and not rule.per_seat), None)


def has_cards(game: Game) -> bool:
    return any(each.cell for each in game.parameters.values())


def decks_of(game: Game, price: str | None) -> list[Deck]:
    """The largest first; with `price`, only those that have that column."""
    tables: dict[str, dict[str, dict[str, Parameter]]] = defaultdict(lambda: defaultdict(dict))
    for each in game.parameters.values():
        if each.cell:
            (table, column, _), card = each.cell, card_of(each)
            tables[table][card][column] = _own_rule(game, card, column) or each
    decks = sorted((Deck(dict(cells)) for cells in tables.values()), key=lambda deck: -len(deck.cells))
    if not decks:
        raise BalanceError(
            f"{game.name} has no cards to value. Give it a sheet with sims.Cards, or a table of named cards at the top "
            "of its file. move_values weighs the kinds of move in any game."
        )
    priced = [deck for deck in decks if price is None or deck.column(price)]
    if not priced:
        raise BalanceError(unknown("column of numbers", price, [name for deck in decks for name in deck.numbers]))
    return priced
