"""Which card a rule or a kind of move is about."""

from collections.abc import Container

from sims.engine.contract.game import Game
from sims.engine.contract.parameters import Parameter


def card_of(cell: Parameter) -> str:
    """The name of the card that a cell belongs to; empty for any other rule."""
    return cell.name[len(cell.cell[0]) + 1 : -len(cell.cell[1]) - 1] if cell.cell else ""


def card_names(game: Game) -> set[str]:
    return {card_of(each) for each in game.parameters.values() if each.cell}


def card_in_kind(kind: str, cards: Container[str]) -> str:
    """The card that a kind of move is named for; empty if there is none.

    >>> card_in_kind("play: Spy", {"Spy"}), card_in_kind("buy Pony Cart", {"Pony Cart"}), card_in_kind("pass", {"Spy"})
    ('Spy', 'Pony Cart', '')
    """
    names = (kind, *kind.split(": "), *(kind.partition(mark)[2] for mark in (": ", " ")))
    return next((name for name in names if name in cards), "")
