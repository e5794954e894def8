"""Layouts as plain Python objects, which complain about all that compiled code would get silently wrong."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from sims.engine.memory.layout import DTYPES, SEATS, Field, Layout

_BEYOND = 2**63


def _fitted(value: Any, kind: type, where: str) -> Any:
    """`value` as a field of `kind` holds it, provided that nothing is lost."""
    if not isinstance(value, int | float | np.number | np.bool_):
        raise TypeError(f"{where} holds numbers, and can't hold {value!r}.")
    if kind is bool and value not in (0, 1):
        raise OverflowError(f"{where} holds True or False, and can't hold {value}. Declare it as int.")
    if kind is int:
        if not -_BEYOND <= value < _BEYOND:
            raise OverflowError(f"{value} overflows {where}, which holds whole numbers of up to 63 bits.")
        if value != int(value):
            raise OverflowError(
                f"{where} holds whole numbers, and can't hold {value}. Divide with //, or declare it as float."
            )
    return kind(value)


class PlainArray(np.ndarray[Any, Any]):
    """An array that gives out Python numbers and names itself when an index is out of range."""

    label = "an array"

    def __array_finalize__(self, source: Any) -> None:
        self.label = getattr(source, "label", "an array")

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array.item() if array.ndim == 0 else array.view(PlainArray)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"An array has no {name}. It keeps its size, and is read and written by index.")

    def _out_of_range(self, index: Any) -> IndexError:
        written = ", ".join(map(str, index)) if isinstance(index, tuple) else index
        if any(isinstance(part, float) for part in (index if isinstance(index, tuple) else (index,))):
            return IndexError(f"The index [{written}] of {self.label} must be whole. Divide with //, or use int().")
        size = " by ".join(map(str, self.shape))
        return IndexError(f"The index [{written}] is out of range for {self.label}, whose size is {size}.")

    def __getitem__(self, index: Any) -> Any:
        try:
            if type(index) is int and self.ndim == 1:
                return self.item(index)
            value = super().__getitem__(int(index) if isinstance(index, bool) else index)
        except (IndexError, OverflowError):
            raise self._out_of_range(index) from None
        return value.item() if isinstance(value, np.generic) else value

    def __setitem__(self, index: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise TypeError(f"{self.label} can't be changed here. Keep what changes in the State.")
        is_plain = type(value) is int and self.dtype.kind == "i" and -_BEYOND < value < _BEYOND
        if not is_plain and np.isscalar(value):
            value = _fitted(value, {"i": int, "b": bool}.get(self.dtype.kind, float), self.label)
        try:
            super().__setitem__(int(index) if isinstance(index, bool) else index, value)
        except IndexError:
            raise self._out_of_range(index) from None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist()) if self.ndim == 1 else (self[row] for row in range(len(self)))


class Plain:
    """A value of a layout."""

    _layout: ClassVar[Layout]

    def __setattr__(self, name: str, value: Any) -> None:
        layout = self._layout
        field = layout.by_name.get(name)
        if field is None:
            raise AttributeError(layout.missing(name))
        is_frozen = self.__dict__.get("_frozen")
        is_plain = type(value) is field.kind and not (is_frozen or field.shape)
        if is_plain and -_BEYOND < value < _BEYOND:
            self.__dict__[name] = value  # nearly every store, which a check and a rough run make by the million
            return
        where = f"{layout.name}.{name}"
        if is_frozen:
            raise TypeError(f"{where} can't be changed during a game. Keep what changes in the State.")
        if field.link:
            self.__dict__[name] = value
            return
        if field.shape or isinstance(field.kind, Layout):
            raise TypeError(f"{where} can't be replaced whole. Write into it, as in {name}[:] = 0.")
        self.__dict__[name] = _fitted(value, field.kind, where)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        raise AttributeError(self._layout.missing(name))

    def __repr__(self) -> str:
        return ", ".join(f"{name} = {_shown(self.__dict__[name])}" for name in self._layout.public_names)


def _shown(value: Any) -> str:
    return f"({value})" if isinstance(value, Plain) else str(value.tolist() if isinstance(value, np.ndarray) else value)


@cache
def _class_of(layout: Layout) -> type[Plain]:
    bases = (Plain,) if layout.methods is object else (layout.methods, Plain)
    return type(layout.name, bases, {"_layout": layout})


def _blank(layout: Layout, field: Field, players: int) -> Any:
    if field.link:
        return None
    shape = (players, *field.shape[1:]) if field.per_seat else field.shape
    if isinstance(field.kind, Layout):
        return [new(field.kind, players) for _ in range(shape[0])] if shape else new(field.kind, players)
    if not shape:
        return players if field.name == SEATS else field.kind()
    array = np.zeros(shape, DTYPES[field.kind]).view(PlainArray)
    array.label = f"{layout.name}.{field.name}"
    return array


def new(layout: Layout, players: int = 0) -> Any:
    """A zeroed value of `layout`."""
    value = _class_of(layout)()
    reset(value, players)
    return value


def reset(value: Any, players: int) -> None:
    layout = value._layout
    value.__dict__.update({field.name: _blank(layout, field, players) for field in layout.fields})


def _duplicate(part: Any) -> Any:
    if isinstance(part, Plain):
        return snapshot(part)
    if isinstance(part, list):
        return [snapshot(item) for item in part]
    return part.copy() if isinstance(part, np.ndarray) else part


def overwrite(target: Any, source: Any) -> None:
    target.__dict__.update(
        {name: part if type(part) is int else _duplicate(part) for name, part in vars(source).items()}
    )


def snapshot(value: Any) -> Any:
    """An independent copy."""
    twin = type(value)()
    overwrite(twin, value)
    return twin


def freeze(value: Any) -> None:
    for part in value.__dict__.values():
        if isinstance(part, Plain | list):
            for inner in part if isinstance(part, list) else [part]:
                freeze(inner)
        elif isinstance(part, np.ndarray):
            part.flags.writeable = False
    value.__dict__["_frozen"] = True


def _write(record: Any, value: Any) -> None:
    for field in value._layout.fields:
        part = value.__dict__[field.name]
        if isinstance(part, list):
            for index, item in enumerate(part):
                _write(record[field.name][index], item)
        elif isinstance(part, Plain):
            _write(record[field.name], part)
        elif field.shape:
            record[field.name][: len(part)] = np.asarray(part)
        else:
            record[field.name] = part


def pack(value: Any) -> NDArray[np.uint8]:
    """The bytes that compiled code reads as `value`."""
    record = np.zeros(1, value._layout.dtype)
    _write(record[0], value)
    return record.view(np.uint8)


def _read(record: Any, value: Any) -> None:
    for field in value._layout.fields:
        part, stored = value.__dict__[field.name], record[field.name]
        if isinstance(part, list):
            for index, item in enumerate(part):
                _read(stored[index], item)
        elif isinstance(part, Plain):
            _read(stored, part)
        elif field.shape:
            part[:] = stored[: len(part)]
        else:
            value.__dict__[field.name] = stored.item()


def unpack(layout: Layout, memory: NDArray[Any], players: int) -> Any:
    """The value that compiled code left in `memory`."""
    value = new(layout, players)
    _read(memory.view(layout.dtype)[0], value)
    return value


def assign(value: Any, fields: Mapping[str, Any]) -> None:
    """Give fields new values. An array keeps its size, and takes one number or as many as it holds."""
    for name, given in fields.items():
        held = getattr(value, name)
        if isinstance(given, Plain) and isinstance(held, Plain):
            overwrite(held, given)
        elif isinstance(held, np.ndarray):
            if np.shape(np.array(given, object)) not in ((), held.shape):
                raise TypeError(f"{name} holds {' by '.join(map(str, held.shape))} numbers, and can't be {given!r}.")
            for index, number in np.ndenumerate(np.broadcast_to(np.array(given, object), held.shape)):
                held[index] = number
        else:
            setattr(value, name, given)
