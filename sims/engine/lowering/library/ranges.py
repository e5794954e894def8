"""Ranges."""

from collections.abc import Iterator
from typing import Any

from sims.engine.lowering.library.registry import MISSING, methods_of, stands_for
from sims.engine.lowering.library.sequences import places_in
from sims.engine.lowering.model.constants import Span


@stands_for(range)
def make_range(first: int, stop: Any = MISSING, step: int = 1) -> Span:
    assert step != 0 and isinstance(first, int) and isinstance(step, int)
    if stop is MISSING:
        return Span(0, first + 0, 1)
    assert isinstance(stop, int)
    return Span(first + 0, stop + 0, step + 0)


@methods_of(Span)
class Range:
    start: int
    stop: int
    step: int

    def __iter__(self) -> Iterator[int]:
        number, stop, step = self.start, self.stop, self.step
        while number < stop if step > 0 else number > stop:
            current = number
            number += step
            yield current

    def __len__(self) -> int:
        return max(-((self.start - self.stop) // self.step), 0)

    def __reversed__(self) -> Iterator[int]:
        yield from range(self.start + (len(self) - 1) * self.step, self.start - self.step, -self.step)

    def __getitem__(self, index: int) -> int:
        assert -len(self) <= index < len(self)
        return self.start + self.step * (index + len(self) if index < 0 else index)

    def __contains__(self, number: Any) -> bool:
        if not isinstance(number, int | float):
            return False
        inside = self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
        return inside and (number - self.start) % self.step == 0

    def index(self, number: int) -> int:
        assert number in self
        return (number - self.start) // self.step

    def get_slice(self, start: Any, stop: Any, step: Any) -> range:
        places = places_in(len(self), start, stop, 1 if step is None else step)
        return range(
            self.start + places.start * self.step, self.start + places.stop * self.step, places.step * self.step
        )
