"""The engine's own records. One annotated class gives both the layout for compiled code and the types for mypy."""

from functools import cache
from typing import Annotated, Any, NewType, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from sims.engine.memory.layout import Field, Layout

T = TypeVar("T")
LINK = "link"
Link: TypeAlias = Annotated[T, LINK]
Many: TypeAlias = Annotated[list[T], LINK]  # a link to any number of values, whose indices aren't checked
Int16: TypeAlias = Annotated[int, np.int16]  # these two save room, and are read as any whole number
Int32: TypeAlias = Annotated[int, np.int32]
Address = NewType("Address", int)  # of code, or of a record that differs by game. Interpreted, the thing itself.


class Record:
    """The base of a record. A field is a number, a record, `Annotated[list[X], size]`, a `Link` or a `Many`."""


def _field(name: str, hint: Any) -> Field:
    hint, extent = get_args(hint) if get_origin(hint) is Annotated else (hint, None)
    if hint is int and extent in (np.int16, np.int32):
        return Field(name, int, stored_as=extent)
    several = get_origin(hint) is list
    kind = get_args(hint)[0] if several else hint
    if kind is Address:
        return Field(name, int, link=True)
    kind = kind if issubclass(kind, int | float | np.number) else layout_of(kind)
    return Field(name, kind, (1 if extent == LINK else extent,) if several else (), link=extent == LINK)


@cache
def layout_of(record: type) -> Layout:
    hints = get_type_hints(record, include_extras=True)
    return Layout(record.__name__, tuple(_field(*hint) for hint in hints.items()), methods=record)


class Block:
    """Zeroed records in memory that compiled code can reach. It keeps alive all that they link to."""

    def __init__(self, layout: Layout, count: int = 1, /, **values: Any) -> None:
        self.array = np.zeros(count, layout.dtype)
        self.address: int = self.array.ctypes.data
        self.linked: dict[tuple[int, str], Any] = {}
        self._layout = layout
        self.set(**values)

    def set(self, index: int = 0, /, **values: Any) -> None:
        """Write fields of one record. A link takes another block, an array or an address."""
        for name, value in values.items():
            if self._layout.by_name[name].link and not isinstance(value, int):
                self.linked[index, name] = value
                value = value.ctypes.data if isinstance(value, np.ndarray) else value.address
            self.array[name][index] = value

    def __getitem__(self, name: str) -> Any:
        """A field of the first record; for a link, what it was given."""
        return self.linked[0, name] if (0, name) in self.linked else self.array[name][0]
