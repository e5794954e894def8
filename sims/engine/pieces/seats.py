"""A `PerSeat` in everyday Python."""

from collections.abc import Iterable
from typing import Any


class Seats(list[Any]):
    """A list with an entry for each seat. It also answers to what a `PerSeat` of numbers does in a game with hooks."""

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(index) is slice and not isinstance(value, Iterable):
            value = [value] * len(self[index])
        list.__setitem__(self, index, value)

    def sum(self) -> Any:
        return sum(self)

    def max(self) -> Any:
        return max(self)

    def min(self) -> Any:
        return min(self)

    def argmax(self) -> int:
        return self.index(max(self))

    def argmin(self) -> int:
        return self.index(min(self))

    def any(self) -> bool:
        return any(self)

    def all(self) -> bool:
        return all(self)
