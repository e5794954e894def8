"""Counters."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sims.engine.lowering.library.dicts import Dict
from sims.engine.lowering.library.registry import methods_of
from sims.engine.lowering.library.tables import drop
from sims.engine.lowering.translation.storage import (
    add_key,
    changing,
    copy_of,
    locate,
    put_value,
    value_at,
)


@methods_of(Counter)
class Counts(Dict):
    def __getitem__(self, key: Any) -> Any:
        return self.get(key, 0)

    def __delitem__(self, key: Any) -> None:
        drop(self, key)

    def add_counts(self, other: Any, sign: int) -> None:
        changing(self)
        if isinstance(other, dict):
            for key, count in other.items():
                self[key] += sign * count
        else:
            for key in other:
                place = locate(self, key)
                if place < 0:
                    put_value(self, add_key(self, key), sign)
                else:
                    put_value(self, place, value_at(self, place) + sign)

    def take_in(self, other: Any) -> None:
        self.add_counts(other, 1)

    def subtract(self, other: Any) -> None:
        self.add_counts(other, -1)

    def total(self) -> Any:
        return sum(self.values())

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def most_common(self, count: Any = None) -> Any:
        if count == 1 and self:
            return [max(self.items(), key=lambda pair: pair[1])]
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[: None if count is None else max(count, 0)]

    def keep_positive(self) -> Any:
        for key in [key for key, count in self.items() if not count > 0]:
            drop(self, key)
        return self

    def __iadd__(self, other: Any) -> Any:
        assert isinstance(other, dict)
        self.update(other)
        return self.keep_positive()

    def __isub__(self, other: Any) -> Any:
        assert isinstance(other, dict)
        self.subtract(other)
        return self.keep_positive()

    def __ior__(self, other: Any) -> Any:
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return self.keep_positive()

    def __iand__(self, other: Any) -> Any:
        for key, count in self.items():
            self[key] = min(count, other[key])
        return self.keep_positive()

    def __add__(self, other: Any) -> Any:
        return copy_of(self).__iadd__(counter_operand(other))

    def __sub__(self, other: Any) -> Any:
        return copy_of(self).__isub__(counter_operand(other))

    def __or__(self, other: Any) -> Any:
        return copy_of(self).__ior__(counter_operand(other))

    def __and__(self, other: Any) -> Any:
        return copy_of(self).__iand__(counter_operand(other))

    def __pos__(self) -> Any:
        return copy_of(self).keep_positive()

    def __neg__(self) -> Any:
        return Counter() - self  # type: ignore[operator]

    def __le__(self, other: Any) -> bool:
        mine = all(count <= counter_operand(other)[key] for key, count in self.items())
        return mine and all(self[key] <= count for key, count in other.items())

    def __ge__(self, other: Any) -> Any:
        return counter_operand(other).__le__(self)

    def __lt__(self, other: Any) -> bool:
        return self <= other and self != other  # type: ignore[no-any-return]

    def __gt__(self, other: Any) -> bool:
        return self >= other and self != other  # type: ignore[no-any-return]


def counter_operand(other: Any) -> Any:
    assert isinstance(other, Counter)
    return other
