"""A state cut into the parts that a re-deal may change: each field, and each seat's share of a `PerSeat`."""

import dataclasses
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from sims.engine.memory import plain
from sims.engine.pieces.decks import Deck
from sims.engine.pieces.seats import Seats


class Key(NamedTuple):
    field: str  # such as `hand`, or `players.hand`
    seat: int | None


class Part(NamedTuple):
    form: Literal["deck", "array", "list", "value"]
    items: tuple[Any, ...]
    width: int = 0  # of an array's rows

    @property
    def is_blank(self) -> bool:
        return not self.items or (self.form == "array" and max(self.items) <= 0)


Parts = dict[Key, Part]


def _card(item: Any) -> Hashable:
    return item if isinstance(item, int | str) else repr(item)


def _part(value: Any) -> Part:
    if isinstance(value, Deck):
        cards = [*value._cards[: value.size].tolist(), *value._discards[: value.discarded].tolist()]
        return Part("deck", tuple(sorted(cards)))
    if isinstance(value, np.ndarray):
        return Part("array", tuple(value.ravel().tolist()), value.shape[-1])
    if isinstance(value, Counter | set | frozenset):
        return Part("list", tuple(sorted(map(_card, Counter(value).elements()), key=repr)))
    if isinstance(value, list):
        piles = [item if isinstance(item, list) else [item] for item in value]
        return Part("list", tuple(_card(item) for pile in piles for item in pile))
    return Part("list", ()) if value is None else Part("value", (_card(value),))


def _cut(value: Any, path: str, seat: int | None, per_seat: bool) -> Iterator[tuple[Key, Part]]:
    if isinstance(value, int):
        yield Key(path, seat), Part("value", (value,))
    elif per_seat or isinstance(value, Seats):
        for owner, share in enumerate(value):
            yield from _cut(share, path, owner, False)
    elif dataclasses.is_dataclass(value) and type(value).__hash__ is None:  # a frozen one is a card
        for name, inner in vars(value).items():
            yield from _cut(inner, f"{path}.{name}", seat, False)
    else:
        yield Key(path, seat), _part(value)


def parts_of(state: Any, only: str = "") -> Parts:
    """All the parts of a state, or only those of one field."""
    per_seat = {each.name for each in state._layout.fields if each.per_seat} if isinstance(state, plain.Plain) else ()
    names = [only.partition(".")[0]] if only else [name for name in vars(state) if not name.startswith("_")]
    cuts = (_cut(getattr(state, name), name, None, name in per_seat) for name in names)
    return {key: part for cut in cuts for key, part in cut if only in ("", key.field)}


def differing(one: Parts, other: Parts) -> set[Key]:
    return {key for key in one.keys() | other.keys() if one.get(key) != other.get(key)}
