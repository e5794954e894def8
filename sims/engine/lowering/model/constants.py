"""The values that a game brings from Python: their kinds, and their symbols."""

import collections
import enum
import functools
import operator
import types
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.kinds import IS_CONSTANT, ITEMS, VALUES, Inference, Kind
from sims.engine.lowering.model.shapes import Shape

LONGEST_FIXED_TUPLE = 8
UNSET: Any = type("Unset", (), {})()
_STATIC = (
    *(type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.MethodType, types.UnionType),
    *(types.MethodDescriptorType, types.WrapperDescriptorType, types.GenericAlias),
    *(functools.partial, operator.itemgetter, operator.attrgetter, type(functools.cache(len))),
)
Column = Callable[[Any], Any] | dict[Any, Any]  # gives each symbol's entry


class Singleton:
    """The base of the library's objects that exist once, and only while a game is translated."""


class Span(NamedTuple):
    """A `range`."""

    start: int
    stop: int
    step: int


class Cells(NamedTuple):
    """An array of one dimension, or a view of one. Its cells are in a list."""

    data: list[Any]
    start: int
    size: int
    step: int


class Rows(NamedTuple):
    """An array of two dimensions."""

    data: list[Any]
    rows: int
    columns: int


def is_static(value: Any) -> bool:
    return isinstance(value, (*_STATIC, Singleton)) or type(value).__module__ == "typing"


def plain(value: Any) -> Any:
    """The value that compiled code holds in place of `value`."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray) and value.ndim in (1, 2) and value.dtype in (np.int64, np.float64, np.bool_):
        cells = np.asarray(value).ravel().tolist()
        return Cells(cells, 0, len(cells), 1) if value.ndim == 1 else Rows(cells, *value.shape)
    return Span(value.start, value.stop, value.step) if isinstance(value, range) else value


def attributes(value: Any) -> dict[str, Any]:
    slots = [name for cls in type(value).__mro__ for name in vars(cls).get("__slots__", ()) if name[:2] != "__"]
    return {name: getattr(value, name) for name in slots if hasattr(value, name)} | getattr(value, "__dict__", {})


def is_known_distinct(items: Any) -> bool:
    """Whether compiled code may take it that a constant has no equal items."""
    return len(items) <= 64 and all(item not in items[:at] for at, item in enumerate(items))


class Constants:
    """Symbols, and the numbered constants that code reads: objects, and columns with an entry for each symbol."""

    def __init__(self, inference: Inference) -> None:
        self.inference = inference
        self.symbols: list[Any] = [None]
        self.objects: list[Any] = []
        self.columns: dict[int, Column] = {}  # by place in `objects`
        self._words: dict[Any, int] = {}
        self._places: dict[Hashable, int] = {}
        self._seen: dict[int, tuple[Any, Kind]] = {}
        self.symbol("")
        self.symbol(" ")  # it takes the number whose hash is that of None

    def shape_of(self, value: Any) -> Shape:
        value = plain(value)
        if isinstance(value, collections.defaultdict) and value.default_factory:
            return self.default_shape(value.default_factory())
        return self.inference.shapes["static"] if is_static(value) else self.inference.shape(type(value))

    def default_shape(self, prototype: Any) -> Shape:
        name = self.shape_of(prototype) if isinstance(prototype, collections.defaultdict) else repr(prototype)
        shape = self.inference.shape(collections.defaultdict, name)
        shape.prototype = prototype if shape.prototype is None else shape.prototype
        return shape

    def symbol(self, value: Any) -> int:
        key = type(value), value if isinstance(value, Hashable) else id(value)
        if key not in self._words:
            self._words[key] = len(self.symbols) << 16 | self.shape_of(value).mark
            self.symbols.append(value)
        return self._words[key]

    def has_symbol(self, text: str) -> bool:
        return (str, text) in self._words

    def word(self, value: Any) -> int | None:
        """The word of a value that needs no object."""
        if value is None or value is UNSET:
            return w.NONE if value is None else w.UNSET
        if isinstance(value, int):
            if abs(value) > (w.LARGEST if type(value) is int else w.LARGEST >> 16):
                raise Unsupported(f"The number {value}, which needs more than 60 bits,", "Use a set or a list instead.")
            return value << 3 if type(value) is int else int(value) << 16 | self.shape_of(value).mark
        return self.symbol(value) if isinstance(value, str | enum.Enum) or is_static(value) else None

    def place(self, key: Any, value: Any) -> int:
        """The offset among the constants of `value`, or of the one that was given `key` before."""
        if key not in self._places:
            self._places[key] = len(self.objects)
            self.objects.append(value)
        return w.FIRST_FREE_CONSTANT + 8 * self._places[key]

    def at(self, offset: int) -> Any:
        return self.objects[(offset - w.FIRST_FREE_CONSTANT) // 8]

    def column(self, key: Hashable, entry: Column) -> int:
        offset = self.place(("column", key), None)
        self.columns.setdefault(self._places["column", key], entry)
        return offset

    def kind_of(self, value: Any, site: Hashable = None, changing: dict[int, Any] | None = None) -> Kind:
        """Note all that `value` holds. It is a constant, unless `changing` is given to keep the objects met so far."""
        inference, given, value = self.inference, value, plain(value)
        if self.word(value) is not None or isinstance(value, float):
            static = value if is_static(value) else None
            return inference.kind(self.shape_of(value), static and self.symbol(static), static=static)
        seen = self._seen if changing is None else changing
        if id(given) in seen:
            return seen[id(given)][1]
        shape = self.shape_of(value)
        length = len(value) if isinstance(value, tuple) and len(value) <= LONGEST_FIXED_TUPLE else None
        kind = inference.kind(shape, ("constant", id(given)) if site is None else site, length)
        seen[id(given)] = given, kind
        if changing is None:
            inference.widen([True], kind, IS_CONSTANT)
        for label, part in self._parts(value, kind):
            inference.widen([self.kind_of(part, (kind, label), changing)], kind, label)
        if site is None and isinstance(value, list | tuple) and not shape.fields:
            kind.distinct = is_known_distinct(value)
        return kind

    def _parts(self, value: Any, kind: Kind) -> Iterator[tuple[Hashable, Any]]:
        if kind.shape.is_record:
            for name, part in attributes(value).items():
                yield self.inference.field_place(kind.shape, name), part
        elif kind.length is not None:
            yield from enumerate(value)
        else:
            yield from ((ITEMS, item) for item in (sorted(value, key=repr) if kind.shape.family == w.SET else value))
            yield from ((VALUES, item) for item in (value.values() if isinstance(value, dict) else ()))
