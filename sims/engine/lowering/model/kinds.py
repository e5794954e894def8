"""The kinds of value that each place in a game can hold.

Every value carries its own class when the game is played, so kinds only save tests: where they leave a doubt, compiled
code looks. They grow as the code is translated, and a function is translated again when something that it read grows.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.own_equality import Reader
from sims.engine.lowering.model.shapes import Shape, shape_for


@dataclass(eq=False)
class Kind:
    """The instances of a class; or for a container, those that are made at one place in the code."""

    serial: int
    shape: Shape
    length: int | None = None  # of a tuple, whose parts then each have kinds of their own
    static: Any = None  # the function or the class that it is
    distinct: bool = False  # whether it is a constant without equal items

    def __hash__(self) -> int:
        return self.serial


Kinds = frozenset[Kind]
NOTHING: Kinds = frozenset()
ITEMS, VALUES, IS_CONSTANT, FIELDS = "items", "values", "is constant", "fields"
NEVER_REPEATS = "never repeats"  # {True} for lists that are made without equal items and stay so


def in_order(kinds: Iterable[Kind]) -> list[Kind]:
    return sorted(kinds, key=hash)


@dataclass
class _Fact:
    known: frozenset[Any] = frozenset()
    readers: dict[Hashable, None] = field(default_factory=dict)


class Inference:
    def __init__(self, source_of: Reader) -> None:
        self._source_of = source_of
        self.reader: Hashable = None
        self.outdated: dict[Hashable, None] = {}
        self._facts: dict[Hashable, _Fact] = {}
        self._kinds: dict[Hashable, Kind] = {}
        self.shapes: dict[Any, Shape] = {
            int: Shape(int, 0),
            bool: Shape(bool, w.FALSE),
            type(None): Shape(type(None), w.NONE),
            "unset": Shape(object, w.UNSET),
            str: Shape(str, w.TEXT_SYMBOL),
            "static": Shape(type, w.STATIC_SYMBOL),
            list: Shape(list, w.LIST_CLASS, w.LIST_HEAD & 0xFFFF),
            tuple: Shape(tuple, w.TUPLE_CLASS, w.TUPLE_HEAD & 0xFFFF, frozen=True),
            "built text": Shape(str, w.TEXT_CLASS, w.TEXT_HEAD & 0xFFFF, frozen=True),
            float: Shape(float, w.FLOAT_CLASS, w.FLOAT),
        }
        names = int, bool, type(None), "unset", str, "built text", float
        self.int, self.bool, self.none, self.unset, self.text, self.built_text, self.float = (
            frozenset([self.kind(self.shapes[name])]) for name in names
        )

    def read(self, *key: Hashable) -> frozenset[Any]:
        fact = self._facts.get(key) or self._facts.setdefault(key, _Fact())
        fact.readers[self.reader] = None
        return fact.known

    def widen(self, more: Iterable[Any], *key: Hashable) -> None:
        fact = self._facts.get(key) or self._facts.setdefault(key, _Fact())
        if not fact.known.issuperset(more):
            fact.known = fact.known.union(more)
            self.outdated |= fact.readers
            fact.readers = {}

    def shape(self, cls: Any, variant: Hashable = None) -> Shape:
        key = cls if variant is None else (cls, variant)
        if key not in self.shapes:
            self.shapes[key] = shape_for(cls, w.FIRST_FREE_CLASS + len(self.shapes), self._source_of)
        return self.shapes[key]

    def kind(self, shape: Shape, site: Hashable = None, length: int | None = None, static: Any = None) -> Kind:
        if shape.is_record or shape.fields:
            site, length = None, None if shape.is_record else len(shape.fields)
        key = shape, site, length
        if key not in self._kinds:
            self._kinds[key] = Kind(len(self._kinds), shape, length, static)
        return self._kinds[key]

    def field_place(self, shape: Shape, name: str) -> int:
        """Where instances keep an attribute, which they gain if they had none of that name."""
        if name not in shape.fields:
            shape.fields.append(name)
            self.widen([name], shape, FIELDS)
        return shape.fields.index(name)

    def items(self, kinds: Iterable[Kind], place: int | None = None) -> Kinds:
        """The kinds of the items or keys of these containers; or of those at one place."""
        found: set[Kind] = set()
        for kind in kinds:
            if kind.shape.cls is str:
                found |= self.int
            elif kind.length is None:
                found |= self.read(kind, ITEMS)
            else:
                for at in range(kind.length):
                    if place in (None, at, at - kind.length):
                        found |= self.read(kind, at)
        return frozenset(found)

    def values(self, kinds: Iterable[Kind]) -> Kinds:
        return NOTHING.union(*(self.read(kind, VALUES) for kind in kinds))
