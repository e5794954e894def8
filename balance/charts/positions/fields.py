"""A state's fields as parts, with no help from the game: grids are boards, piles are cards, numbers are counters."""

import collections
import dataclasses
import enum
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from balance.charts.positions.parts import Board, Card, Counter, Group, Part, Pile
from sims.engine.contract.fields import HIDDEN, PRIVATE
from sims.engine.contract.game import Game
from sims.engine.memory.plain import Plain
from sims.engine.pieces.decks import Deck
from sims.engine.pieces.options import in_words
from sims.engine.pieces.seats import Seats

MOST_CARDS, WIDEST_BOARD, SHORT_CELL = 500, 40, 12
_PLAIN = str, int  # most values are, and a seat's view reads dozens of states
_HOLDS_CARDS = re.compile(r"hand|card|pile|tableau|market|discard")
_IS_A_BOARD = re.compile(r"board|grid|cells|squares")


def _attributes(value: Any) -> dict[str, Any] | None:
    if isinstance(value, Plain):
        return {name: getattr(value, name) for name in value._layout.public_names}
    if dataclasses.is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
    return dict(value._asdict()) if hasattr(value, "_asdict") else None


def _members(value: Any) -> dict[Any, Any]:
    fields: dict[Any, Any] | None = _attributes(value)
    return fields or dict(enumerate(value if isinstance(value, tuple) else ()))


def _is_single(value: Any) -> bool:
    if type(value) in _PLAIN:
        return True
    if isinstance(value, list | set | frozenset | Mapping | np.ndarray | collections.deque | Plain):
        return False
    parts = _members(value)
    return all(map(_is_single, parts.values()))


def face(value: Any) -> str:
    """A card or an option in a few words.

    >>> face(("buy", 2.5)), face(None)
    ('buy 2.5', 'none')
    """
    if type(value) in _PLAIN:
        return str(value)
    if isinstance(value, float):
        return f"{value:.4g}"
    parts = _members(value)
    if not parts or any("__str__" in vars(kind) for kind in type(value).__mro__[:-1]):
        return in_words(value)
    if "name" in parts:
        return face(parts["name"])
    shown = (name if each is True and isinstance(name, str) else face(each) for name, each in parts.items())
    return (", " if all(isinstance(each, int) for each in parts.values()) else " ").join(shown)


def _card(value: Any) -> Card:
    return Card(face(value), str(value))


def _cell(value: Any) -> str:
    return "" if value is None or value == 0 else "●" if value is True else face(value)


def _is_grid(rows: Sequence[Any]) -> bool:
    if len(rows) < 2 or not all(isinstance(row, list | tuple) and len(row) == len(rows[0]) > 1 for row in rows):
        return False
    if all(isinstance(row, tuple) for row in rows):  # more likely a list of pairs
        return False
    return all(_is_single(cell) and len(_cell(cell)) <= SHORT_CELL for row in rows for cell in row)


def _board(name: str, rows: Any) -> Board:
    return Board(name, tuple(tuple(map(_cell, row)) for row in rows))


def _placed(cells: Mapping[Any, Any]) -> list[list[Any]] | None:
    """A dict from (row, column) as rows, from (0, 0) or its first cell to its last."""
    if not cells or not all(isinstance(key, tuple) and list(map(type, key)) == [int, int] for key in cells):
        return None
    down, across = (range(min(0, *each), max(each) + 1) for each in zip(*cells, strict=True))
    if max(len(down), len(across)) > WIDEST_BOARD or not all(map(_is_single, cells.values())):
        return None
    return [[cells.get((row, column)) for column in across] for row in down]


class FieldReader:
    """Reads the states of one game for one seat. Without a seat it shows everything."""

    def __init__(self, game: Game, viewer: int | None) -> None:
        self._viewer = viewer
        spots = game.secrecy.places.spots if game.secrecy and viewer is not None else ()
        self._secrets = {spot.path: spot.secrecy for spot in spots if not spot.is_pile}
        self._fields = game.fields
        cells = [each for each in game.parameters.values() if each.cell]
        sheets = {each.cell[0] for each in cells if each.cell}
        names = {each.cell[2]: each.name.split(".", 1)[1].rpartition(".")[0] for each in cells if each.cell}
        self._card_names = names if len(sheets) == 1 else {}

    def parts(self, state: Any, players: int) -> tuple[list[list[Part]], list[Part]]:
        """Each seat's parts, and the table's."""
        seats, table = [list[Part]() for _ in range(players)], list[Part]()
        for name, value in (_attributes(state) or {name: getattr(state, name) for name in self._fields}).items():
            if isinstance(value, Seats) or (isinstance(state, Plain) and state._layout.by_name[name].per_seat):
                for seat, each in enumerate(list(value)[:players]):
                    own = list(self._parts(name, each, f"{name}[]", seat))
                    is_a_player = len(own) == 1 and dataclasses.is_dataclass(each)
                    seats[seat] += own[0].parts if is_a_player and isinstance(own[0], Group) else own
            else:
                table += self._parts(name, value, name, None)
        return seats, table

    def _numbered(self, card: int) -> Card:
        return Card(self._card_names.get(card, str(card)), str(card))

    def _parts(self, name: str, value: Any, path: str, owner: int | None) -> Iterator[Part]:
        secrecy = self._secrets.get(path)
        if secrecy == HIDDEN or (secrecy == PRIVATE and owner != self._viewer):
            yield Counter(name, None)
        elif type(value) in _PLAIN:
            yield Counter(name, str(value))
        elif isinstance(value, Deck):
            yield Pile(name, (None,) * value.size)
            discards = sorted(value._discards[: value.discarded])
            yield Pile(f"{name} discards", tuple(map(self._numbered, discards)), in_order=False)
        elif isinstance(value, np.ndarray):
            yield self._array(name, value)
        elif isinstance(value, Mapping):
            yield self._mapping(name, value, path, owner)
        elif isinstance(value, set | frozenset):
            yield Pile(name, tuple(sorted(map(_card, value), key=repr)), in_order=False)
        elif isinstance(value, list | collections.deque):
            yield self._list(name, list(value), path, owner)
        elif (fields := _attributes(value)) and not (_is_single(value) and value.__hash__):
            inner = (self._parts(key, each, f"{path}.{key}", owner) for key, each in fields.items())
            yield Group(name, tuple(part for parts in inner for part in parts))
        elif fields and not isinstance(value, enum.Enum):
            yield Pile(name, (_card(value),))
        else:
            yield Counter(name, face(value))

    def _group(self, name: str, entries: Mapping[str, Any], path: str, owner: int | None) -> Group:
        inner = (self._parts(key, each, f"{path}[]", owner) for key, each in entries.items())
        return Group(name, tuple(part for parts in inner for part in parts))

    def _array(self, name: str, array: Any) -> Part:
        cells = array.tolist()
        if array.ndim > 2:
            return Group(name, tuple(self._array(str(place), array[place]) for place in range(len(array))))
        if array.ndim == 2:
            return _board(name, cells)
        counts_cards = array.dtype.kind == "i" and _HOLDS_CARDS.search(name) and min(cells, default=0) >= 0
        if counts_cards and len(cells) == len(self._card_names) and sum(cells) <= MOST_CARDS:
            cards = (self._numbered(card) for card, copies in enumerate(cells) for _ in range(copies))
            return Pile(name, tuple(cards), in_order=False)
        return self._square(name, cells) or Board(name, (tuple(map(face, cells)),))

    def _square(self, name: str, cells: list[Any]) -> Board | None:
        side = math.isqrt(len(cells))
        if side > 1 and side**2 == len(cells) and _IS_A_BOARD.search(name):
            return _board(name, [cells[start : start + side] for start in range(0, len(cells), side)])
        return None

    def _mapping(self, name: str, entries: Mapping[Any, Any], path: str, owner: int | None) -> Part:
        if rows := _placed(entries):
            return _board(name, rows)
        are_counts = all(type(each) is int and each >= 0 for each in entries.values())
        if isinstance(entries, collections.Counter) and are_counts and entries.total() <= MOST_CARDS:
            return Pile(name, tuple(sorted(map(_card, entries.elements()), key=repr)), in_order=False)
        return self._group(name, {face(key): each for key, each in entries.items()}, path, owner)

    def _list(self, name: str, items: list[Any], path: str, owner: int | None) -> Part:
        if _is_grid(items):
            return _board(name, items)
        if all(map(_is_single, items)):
            return self._square(name, items) or Pile(name, tuple(map(_card, items)))
        return self._group(name, {str(place): each for place, each in enumerate(items)}, path, owner)
