"""Arrays of one or two dimensions, and a `Deck`, as a game with hooks declares them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from sims.engine.lowering.library.registry import methods_of, stands_for
from sims.engine.lowering.library.sequences import places_in
from sims.engine.lowering.model.constants import Cells, Rows
from sims.engine.lowering.translation.reflection import refuse
from sims.engine.lowering.translation.storage import changing, item_at, put_item
from sims.engine.memory.plain import Plain


def place_in(index: int, count: int) -> int:
    assert -count <= index < count and isinstance(index, int)
    return index + count if index < 0 else +index


def fitted(value: Any, old: Any) -> Any:
    """`value`, as a cell that holds `old` takes it. It fails if anything would be lost."""
    new = bool(value) if isinstance(old, bool) else int(value + 0) if isinstance(old, int) else float(value + 0)
    assert new == value
    return new


def spread_over(target: Any, given: Any) -> Any:
    """A value for each cell of `target`."""
    if isinstance(given, int | float):
        return [given] * target.size
    values = list(given.ravel()) if isinstance(given, Cells | Rows) else list(given)  # type: ignore[union-attr]
    assert len(values) == target.size and (isinstance(target, Cells) or given.shape == target.shape)
    return values


class Array:
    """What is the same for both. A result of arithmetic is a new array."""

    size: int

    def each(self: Any) -> Iterator[Any]:
        return (item_at(self.data, place) for place in self.places())

    def fill(self: Any, given: Any) -> None:
        changing(self.data)
        for place, value in zip(self.places(), spread_over(self, given)):  # noqa: B905
            put_item(self.data, place, fitted(value, item_at(self.data, place)))

    def combined(self: Any, other: Any, work: Any) -> Any:
        return self.shaped(list(map(work, self.each(), spread_over(self, other))))

    def copy(self: Any) -> Any:
        return self.shaped(list(self.each()))

    def __bool__(self) -> bool:
        assert self.size == 1
        return any(self.each())

    def __contains__(self, value: Any) -> bool:
        return value in self.each()

    def sum(self) -> Any:
        """NumPy adds floats in another order."""
        total = sum(self.each())
        assert isinstance(total, int) or self.size < 8
        return total

    def max(self) -> Any:
        return max(self.each())

    def min(self) -> Any:
        return min(self.each())

    def any(self) -> bool:
        return any(self.each())

    def all(self) -> bool:
        return all(self.each())

    def argmax(self) -> int:
        return list(self.each()).index(self.max())

    def argmin(self) -> int:
        return list(self.each()).index(self.min())

    def equals(self, other: Any) -> Any:
        return self.combined(other, lambda mine, theirs: mine == theirs)

    def differs(self, other: Any) -> Any:
        return self.combined(other, lambda mine, theirs: mine != theirs)

    def __add__(self, other: Any) -> Any:
        return self.combined(other, lambda mine, theirs: counted(mine) + theirs)

    def __sub__(self, other: Any) -> Any:
        return self.combined(other, lambda mine, theirs: counted(mine) - theirs)

    def __mul__(self, other: Any) -> Any:
        return self.combined(other, lambda mine, theirs: counted(mine) * theirs)

    def __iadd__(self, other: Any) -> Any:
        self.fill(self + other)
        return self

    def __isub__(self, other: Any) -> Any:
        self.fill(self - other)
        return self

    def __lt__(self, other: Any) -> Any:
        refuse("Comparing the order of arrays", "Compare cell by cell, in a loop.")

    __le__ = __gt__ = __ge__ = __lt__
    __radd__, __rmul__ = __add__, __mul__


def counted(cell: Any) -> Any:
    """NumPy doesn't count True as 1 in an array of them."""
    assert not isinstance(cell, bool)
    return cell


@methods_of(Cells)
class Line(Array):
    data: Any
    start: int
    step: int

    @property
    def shape(self) -> Any:
        return (self.size,)

    def places(self) -> range:
        return range(self.start, self.start + self.size * self.step, self.step)

    def shaped(self, values: Any) -> Any:
        return Cells(values, 0, self.size, 1)

    def ravel(self) -> Any:
        return self if self.step == 1 else self.copy()

    def tolist(self) -> Any:
        return list(self)

    def sort(self) -> None:
        self.fill(sorted(self))

    def __len__(self) -> int:
        return self.size

    __iter__ = Array.each

    def __reversed__(self) -> Any:
        return self.get_slice(None, None, -1)

    def __getitem__(self, index: int) -> Any:
        return item_at(self.data, self.start + self.step * place_in(index, self.size))

    def __setitem__(self, index: int, value: Any) -> None:
        changing(self.data)
        put_item(self.data, self.start + self.step * place_in(index, self.size), fitted(value, self[index]))

    def get_slice(self, start: Any, stop: Any, step: Any) -> Any:
        places = places_in(self.size, start, stop, 1 if step is None else step)
        return Cells(self.data, self.start + self.step * places.start, len(places), self.step * places.step)

    def set_slice(self, start: Any, stop: Any, step: Any, given: Any) -> None:
        self.get_slice(start, stop, step).fill(given)


@methods_of(Rows)
class Grid(Array):
    data: Any
    rows: int
    columns: int

    @property
    def shape(self) -> Any:
        return self.rows, self.columns

    @property
    def size(self) -> int:  # type: ignore[override]
        return self.rows * self.columns

    def places(self) -> range:
        return range(self.size)

    def shaped(self, values: Any) -> Any:
        return Rows(values, self.rows, self.columns)

    def ravel(self) -> Any:
        return Cells(self.data, 0, self.size, 1)

    def tolist(self) -> Any:
        return [list(row) for row in self]

    def __len__(self) -> int:
        return self.rows

    def __iter__(self) -> Iterator[Any]:
        return (self.row(number) for number in range(self.rows))

    def row(self, index: int) -> Any:
        return Cells(self.data, self.columns * place_in(index, self.rows), self.columns, 1)

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, tuple):
            return self.row(index)
        row, column = index
        if isinstance(row, Slice) and isinstance(column, Slice):
            assert is_whole(row) and is_whole(column)
            return self
        if isinstance(row, Slice):
            down: Any = Cells(self.data, place_in(column, self.columns), self.rows, self.columns)
            return down.get_slice(row.start, row.stop, row.step)
        across = self.row(row)
        return across.get_slice(column.start, column.stop, column.step) if isinstance(column, Slice) else across[column]

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, tuple) and isinstance(index[0], int) and isinstance(index[1], int):
            self.row(index[0])[index[1]] = value
        else:
            self[index].fill(value)

    def get_slice(self, start: Any, stop: Any, step: Any) -> Any:
        if start is not None or stop is not None or step is not None:
            refuse("A slice of several rows", "Loop over the rows.")
        return self

    def set_slice(self, start: Any, stop: Any, step: Any, given: Any) -> None:
        self.get_slice(start, stop, step).fill(given)


@stands_for("slice")
class Slice(NamedTuple):
    """A slice among the indices of an array."""

    start: Any
    stop: Any
    step: Any


def is_whole(part: Slice) -> bool:
    return part.start is None and part.stop is None and part.step is None


@methods_of(Plain)
class PlainRecord:
    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, fitted(value, getattr(self, name)))


@stands_for(np.zeros)
def zeros(shape: Any, dtype: Any = float) -> Any:
    if dtype not in (int, float, bool, np.int64, np.float64, np.bool_):
        refuse("An array of this type", "Use np.int64, np.float64 or np.bool_.")
    zero = False if dtype in (bool, np.bool_) else 0 if dtype in (int, np.int64) else 0.0
    if isinstance(shape, int):
        return Cells([zero] * shape, 0, shape, 1)
    if len(shape) == 1:
        return zeros(shape[0], dtype)
    rows, columns = shape
    return Rows([zero] * (rows * columns), rows, columns)


stands_for(np.sum)(lambda cells: cells.sum())
stands_for(np.max)(lambda cells: cells.max())
stands_for(np.min)(lambda cells: cells.min())
stands_for(np.argmax)(lambda cells: cells.argmax())
stands_for(np.argmin)(lambda cells: cells.argmin())
stands_for(np.count_nonzero)(lambda cells: sum(bool(cell) for cell in cells.each()))
