"""How the instances of each class are told apart and laid out."""

import collections
import dataclasses
import enum
import inspect
import types
from dataclasses import dataclass, field
from typing import Any

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.own_equality import Reader, compared_attributes

_CONTAINERS = {
    list: w.LIST | w.ORDERED,
    collections.deque: w.LIST,
    collections.Counter: w.COUNTER,
    dict: w.DICT,
    set: w.SET,
    frozenset: w.SET | w.ORDERED,  # on a set, the flag says that it can be hashed
    tuple: w.TUPLE | w.HASHABLE | w.ORDERED,
}
_FIXED_BY_THE_MACHINE = ("__hash__", "__eq__", "__ne__", "__getattribute__", "__deepcopy__", "__copy__", "__del__")


@dataclass(eq=False)
class Shape:
    """`mark` is the low 16 bits of the word, for a value that needs no object; else the object's class number."""

    cls: type
    mark: int
    flags: int = 0
    fields: list[str] = field(default_factory=list)  # those that == reads come first
    compared: int = 0
    certain: set[str] = field(default_factory=set)  # the fields that every instance has
    frozen: bool = False
    prototype: Any = None  # what a defaultdict gives for a missing key

    @property
    def family(self) -> int:
        return self.flags & w.FAMILY

    @property
    def head(self) -> int:
        uncompared = len(self.fields) - self.compared if self.family == w.VALUE else 0
        if uncompared >= 32:
            raise Unsupported(f"{self.cls.__name__}, with so many attributes,", "Declare them as its fields.")
        return self.mark << 16 | self.flags | uncompared << w.UNCOMPARED_SHIFT

    @property
    def is_record(self) -> bool:
        return self.family in (w.VALUE, w.OBJECT)

    @property
    def is_whole(self) -> bool:
        return issubclass(self.cls, int)


def is_written(function: Any) -> bool:
    """Whether it is Python that someone wrote, and not a dataclass's or a built-in's own."""
    function = inspect.unwrap(function) if callable(function) else function
    return inspect.isfunction(function) and function.__code__.co_filename != "<string>"


def _refuse_own(cls: type, names: tuple[str, ...]) -> None:
    for name in names:
        method = getattr(cls, name, None)
        if is_written(method) and method.__module__ not in ("dataclasses", "enum", "collections"):
            raise Unsupported(f"{cls.__name__}, which has its own {name},", "Make it a dataclass without that method.")


def _record_shape(cls: type, number: int, read: Reader) -> Shape:
    is_plain = not dataclasses.is_dataclass(cls)
    by_value = compared_attributes(cls, read) if is_plain and is_written(cls.__eq__) else None
    _refuse_own(cls, _FIXED_BY_THE_MACHINE[2 if by_value else 1 :])
    hashable = w.HASHABLE * is_written(cls.__hash__)  # any hash that agrees with == gives the same game
    if by_value:
        return Shape(cls, number, w.VALUE | hashable, by_value, len(by_value))
    if issubclass(cls, types.SimpleNamespace):
        return Shape(cls, number, w.OBJECT)
    if "__call__" in vars(cls) and cls.__module__[:5] == "numpy":
        raise Unsupported("This NumPy function", "Use plain Python, such as `sum`, `max` or `sorted`.")
    if not all(base is object or base.__flags__ & (1 << 9) for base in cls.__mro__) or cls.__module__[:5] == "numpy":
        raise Unsupported(f"A value of the type {cls.__name__}", "Use numbers, text, lists, dicts or dataclasses.")
    if not dataclasses.is_dataclass(cls):
        return Shape(cls, number, w.OBJECT)
    declared, options = dataclasses.fields(cls), cls.__dataclass_params__  # type: ignore[attr-defined]
    compared = [each.name for each in declared if each.compare]
    flags = w.OBJECT if cls.__eq__ is object.__eq__ else w.VALUE | hashable | w.ORDERED * options.order
    if options.frozen and options.eq:
        flags |= w.HASHABLE
    names = compared + [each.name for each in declared if not each.compare]
    missing = dataclasses.MISSING
    certain = {
        each.name for each in declared if each.init or (each.default, each.default_factory) != (missing, missing)
    }
    return Shape(
        cls, number, flags, names, len(compared), set() if is_written(cls.__init__) else certain, options.frozen
    )


def shape_for(cls: type, number: int, read: Reader) -> Shape:
    """The shape of a class that has none yet."""
    if issubclass(cls, enum.Enum):
        _refuse_own(cls, _FIXED_BY_THE_MACHINE)
        if issubclass(cls, enum.Flag | float | tuple):
            raise Unsupported(
                f"{cls.__name__}, which is no plain Enum or IntEnum,", "Use an Enum, or a set of members."
            )
        return Shape(cls, number << 3 | (w.NUMBERED if issubclass(cls, int) else w.SYMBOL))
    for container, flags in _CONTAINERS.items():
        if issubclass(cls, container):
            _refuse_own(cls, _FIXED_BY_THE_MACHINE)
            names = list(getattr(cls, "_fields", ()))
            return Shape(cls, number, flags, names, certain=set(names), frozen=container in (tuple, frozenset))
    return _record_shape(cls, number, read)
