"""A state cut into the parts that a re-deal may change: each field, and each seat's share of a `PerSeat`."""

import dataclasses
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import lru_cache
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
        cards = [*value._cards.tolist()[: value.size], *value._discards.tolist()[: value.discarded]]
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


# Most of a state is the same from one position to the next.
@lru_cache(maxsize=256)
def _cut_array(content: bytes, dtype: Any, shape: tuple[int, ...], name: str, per_seat: bool) -> Parts:
    return dict(_cut(np.frombuffer(content, dtype).reshape(shape).view(plain.PlainArray), name, None, per_seat))


@lru_cache(maxsize=1024, typed=True)
def _cut_number(value: int, name: str) -> Parts:
    return dict(_cut(value, name, None, False))


def parts_of(state: Any, only: str = "") -> Parts:
    """All the parts of a state, or only those of one field."""
    flat, parts = state._layout.by_name if isinstance(state, plain.Plain) else None, Parts()
    for name in [only.partition(".")[0]] if only else [name for name in vars(state) if not name.startswith("_")]:
        value = getattr(state, name)
        if flat and isinstance(value, np.ndarray):
            parts.update(_cut_array(value.tobytes(), value.dtype, value.shape, name, flat[name].per_seat))
        elif flat and isinstance(value, int):
            parts.update(_cut_number(value, name))
        else:
            parts.update(_cut(value, name, None, bool(flat and flat[name].per_seat)))
    return {key: part for key, part in parts.items() if key.field == only} if only else parts


def differing(one: Parts, other: Parts) -> set[Key]:
    return {key for key, part in one.items() if part != other.get(key)} | other.keys() - one.keys()
