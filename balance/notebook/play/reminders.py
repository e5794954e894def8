"""What a player would read off the cards or the rulebook, and the state doesn't hold."""

from collections.abc import Iterator

from balance.experiments.cards.deck import decks_of, has_cards
from balance.runs.spec import Run
from balance.text.wording import written
from sims.engine.contract.repairs import unrepaired
from sims.engine.runtime.position import Position


def card_texts(run: Run) -> Iterator[tuple[str, str]]:
    """Each card's name, and its cells under the rules in play."""
    game = unrepaired(run.game)
    for deck in decks_of(game, None) if has_cards(game) else ():
        for card, cells in deck.cells.items():
            values = {name: run.setting.get(cell.name, cell.default_for(run.players)) for name, cell in cells.items()}
            yield card, ", ".join(f"{name} {written(value)}" for name, value in values.items())


def may_be_rivals(position: Position, labels: list[str]) -> str:
    """A script's seats count from 0, and the picture's from 1."""
    rivals = {str(seat) for seat in range(position.table.rules.players) if seat != position.mover}
    numbers = set(labels) - {"None"}
    return "If these numbers stand for seats, 0 is seat 1 and 1 is seat 2." if numbers and numbers <= rivals else ""
