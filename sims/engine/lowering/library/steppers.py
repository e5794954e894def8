"""The iterators that can be kept and stepped with `next`: those over a list, and the endless ones."""

import itertools
from collections.abc import Iterator
from typing import Any

from sims.engine.lowering.library.registry import MISSING, stands_for
from sims.engine.lowering.translation.iteration import has_places
from sims.engine.lowering.translation.reflection import has_effect, in_advance
from sims.engine.lowering.translation.storage import item_at, size


class Stepper:
    def step(self) -> Any:
        """The next item, or MISSING."""

    def __iter__(self) -> Iterator[Any]:
        has_effect()
        while (item := self.step()) is not MISSING:
            yield item


class Along(Stepper):
    def __init__(self, items: Any, goes_round: bool) -> None:
        self.items, self.goes_round, self.place = items, goes_round, 0

    def step(self) -> Any:
        if self.place >= size(self.items):
            self.place = 0
            self.items = self.items if self.goes_round else ()
            if not self.items:
                return MISSING
        self.place += 1
        return item_at(self.items, self.place - 1)


@stands_for(itertools.count)
class Counting(Stepper):
    def __init__(self, start: Any = 0, step: Any = 1) -> None:
        self.number, self.by = start, step

    def step(self) -> Any:
        number, self.number = self.number, self.number + self.by
        return number


@stands_for(itertools.cycle)
def cycled(items: Any) -> Any:
    return Along(tuple(in_advance(items)), True)


@stands_for(iter)
def iterator(items: Any) -> Any:
    if has_places(items):
        return Along(items, False)
    return items if isinstance(items, Stepper) else (item for item in items)


@stands_for(next)
def first_of(items: Any, default: Any = MISSING) -> Any:
    for item in items:
        return item
    if default is MISSING:
        raise StopIteration
    return default
