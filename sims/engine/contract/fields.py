"""What a game writes to declare its state and its own columns."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar, overload

from sims.engine.contract.parameters import Parameter
from sims.errors import BalanceError

T = TypeVar("T")
HIDDEN, PRIVATE = "hidden", "private"
Hidden = Annotated[T, HIDDEN]  # nobody sees it, but its size is public
Private = Annotated[T, PRIVATE]  # inside a PerSeat: only that seat sees it


class State:
    """The base of all that changes during a game. A field starts as a copy of its default, or else empty."""

    def __repr__(self) -> str:
        return ", ".join(f"{name} = {value!r}" for name, value in vars(self).items())


class Columns:
    """The base of a game's own columns, which its `columns` hook fills at the end of each game."""


class Array(Generic[T]):
    """A fixed NumPy array of int, float or bool: ``board: sims.Array[int] = sims.array(5, 5)``."""

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, index: int | tuple[int, ...]) -> T: ...  # type: ignore[overload-overlap]
        @overload
        def __getitem__(self, index: slice | tuple[int | slice, ...]) -> Array[T]: ...
        def __getitem__(self, index: Any) -> Any: ...
        def __setitem__(self, index: int | slice | tuple[int | slice, ...], value: T | Array[T]) -> None: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...
        def sum(self) -> T: ...
        def max(self) -> T: ...
        def min(self) -> T: ...
        def argmax(self) -> int: ...
        def argmin(self) -> int: ...
        def sort(self) -> None: ...


class PerSeat(Array[T]):
    """One entry of any type for each player. With ``= sims.array(9)``, each seat has a row of nine."""


@dataclass(frozen=True)
class Extent:
    shape: tuple[int, ...]
    of_deck: bool = False


@dataclass(frozen=True)
class Column:
    doc: str
    quantity: bool = True
    share: bool = False
    names: tuple[str, ...] = ()
    high: int | None = None
    name: str = ""
    kind: type = int
    per_seat: bool = False


MOST_CELLS = 5_000_000


def _extent(sizes: Sequence[int], of_deck: bool) -> Extent:
    if any(isinstance(size, Parameter) for size in sizes):
        raise BalanceError("A size can't be a parameter. Write the largest number that the parameter can be.")
    if not sizes or not all(hasattr(size, "__index__") and size >= 1 for size in sizes):
        raise BalanceError(f"Sizes are whole numbers from 1 up, such as sims.array(5, 5); these are {sizes}.")
    if (cells := math.prod(map(int, sizes))) > MOST_CELLS:
        raise BalanceError(
            f"{cells:,} cells are too many: the limit is {MOST_CELLS:,}, since bots copy the state to look ahead. "
            "Keep only what is in use, such as each piece's place."
        )
    return Extent(tuple(int(size) for size in sizes), of_deck)


def array(*shape: int) -> Any:
    """Declare the size of an array. It never changes, so make it the largest that any parameters need.

    >>> class Table(State):
    ...     board: Array[int] = array(5, 5)
    """
    return _extent(shape, of_deck=False)


def deck(capacity: int) -> Any:
    """Declare how many cards a `Deck` can hold, its discard pile included.

    >>> import sims
    >>> class Table(State):
    ...     pile: sims.Deck = deck(52)
    """
    return _extent((capacity,), of_deck=True)


def derived(*shape: int) -> Any:
    """Declare a field of the rules that the `derive` hook works out once for a run. It is no parameter.

    >>> cells = derived()
    """
    return _extent(shape, of_deck=False) if shape else Extent(())


def column(doc: str, *, share: bool = False) -> Any:
    """Declare a column that is a quantity, whose mean is a measure. `share` marks a float from 0 to 1.

    >>> class Own(Columns):
    ...     duels: int = column("Duels fought")
    """
    return Column(doc, share=share)


def label(doc: str, *, names: Sequence[str] = (), high: int | None = None) -> Any:
    """Declare a column that names something, and has no mean.

    With `names`, the hook stores a position and the frame shows the name. Giving `high` makes the frame smaller.

    >>> class Own(Columns):
    ...     ending: int = label("How the game ended", names=("points", "time"))
    """
    return Column(doc, quantity=False, names=tuple(names), high=high)
