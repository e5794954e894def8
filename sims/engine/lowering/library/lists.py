"""The methods of lists and deques."""

from collections import deque
from typing import Any

from sims.engine.lowering.library.registry import MISSING, methods_of
from sims.engine.lowering.library.sequences import (
    MOST_SWEPT,
    Sequence,
    add_to_end,
    clamped,
    gathered,
    joined,
    part_of,
    places_in,
    repeated,
    sliced,
    sort_by,
    splice,
    sweep_out,
    take_out,
)
from sims.engine.lowering.machine.runs import copy_items
from sims.engine.lowering.translation.comparisons import is_quickly_compared
from sims.engine.lowering.translation.iteration import has_places
from sims.engine.lowering.translation.reflection import refuse
from sims.engine.lowering.translation.storage import (
    append,
    changing,
    checked_place,
    item_at,
    put_item,
    resize,
    size,
)
from sims.engine.pieces.seats import Seats


class Changeable(Sequence):
    def __setitem__(self, index: int, item: Any) -> None:
        changing(self)
        put_item(self, checked_place(self, index), item)

    def __delitem__(self, index: int) -> None:
        changing(self)
        take_out(self, checked_place(self, index))

    def __iadd__(self, items: Any) -> Any:
        self.extend(items)
        return self

    def append(self, item: Any) -> None:
        changing(self)
        append(self, item)

    def extend(self, items: Any) -> None:
        changing(self)
        if has_places(items):
            add_to_end(self, items)
        else:
            for item in items:
                append(self, item)

    def insert(self, index: int, item: Any) -> None:
        changing(self)
        count = size(self)
        place = clamped(index + 0, count, 0)
        append(self, item)
        if place < count:
            copy_items(self, place + 1, self, place, count - place)  # type: ignore[arg-type]
            put_item(self, place, item)

    def pop(self, index: Any = MISSING) -> Any:
        changing(self)
        place = checked_place(self, -1 if index is MISSING else index)
        item = item_at(self, place)
        take_out(self, place)
        return item

    def remove(self, item: Any) -> None:
        changing(self)
        if is_quickly_compared(self, item) and size(self) <= MOST_SWEPT:
            sweep_out(self, item)
        else:
            take_out(self, self.index(item))

    def clear(self) -> None:
        changing(self)
        resize(self, 0)

    def reverse(self) -> None:
        changing(self)
        for low in range(size(self) // 2):
            high = size(self) - 1 - low
            item = item_at(self, low)
            put_item(self, low, item_at(self, high))
            put_item(self, high, item)


@methods_of(list)
class List(Changeable):
    def get_slice(self, start: Any, stop: Any, step: Any) -> Any:
        return sliced(self, start, stop, step)

    def set_slice(self, start: Any, stop: Any, step: Any, items: Any) -> None:
        changing(self)
        given, count = gathered(items), size(self)
        if step is None or step == 1:
            first = clamped(start, count, 0)
            splice(self, first, max(first, clamped(stop, count, count)), given)
        else:
            for place, item in zip(places_in(count, start, stop, step), given, strict=True):
                put_item(self, place, item)

    def del_slice(self, start: Any, stop: Any, step: Any) -> None:
        if step is None:
            changing(self)
            first = clamped(start, size(self), 0)
            take_out(self, first, max(clamped(stop, size(self), size(self)) - first, 0))
        else:
            places = places_in(size(self), start, stop, step)
            List.set_slice(self, None, None, None, [item for place, item in enumerate(self) if place not in places])

    def __add__(self, other: Any) -> Any:
        assert isinstance(other, list)
        return joined(self, other)

    def __mul__(self, times: int) -> Any:
        return repeated(self, times)

    __rmul__ = __mul__

    def __imul__(self, times: int) -> Any:
        List.set_slice(self, None, None, None, repeated(self, times))
        return self

    def copy(self) -> Any:
        return gathered(self)

    def sort(self, *, key: Any = None, reverse: Any = False) -> None:
        changing(self)
        sort_by(self, None if key is None else [key(item) for item in self], reverse)


@methods_of(Seats)
class SeatsList:
    __setitem__ = Changeable.__setitem__

    def set_slice(self: Any, start: Any, stop: Any, step: Any, items: Any) -> None:
        if items is None or isinstance(items, int | float):
            List.set_slice(self, start, stop, step, [items] * len(self[start:stop:step]))
        else:
            List.set_slice(self, start, stop, step, items)


@methods_of(deque)
class Deque(Changeable):
    def pop(self) -> Any:  # type: ignore[override]
        return Changeable.pop(self)

    def popleft(self) -> Any:
        return Changeable.pop(self, 0)

    def appendleft(self, item: Any) -> None:
        self.insert(0, item)

    def extendleft(self, items: Any) -> None:
        for item in gathered(items):
            self.insert(0, item)

    def copy(self) -> Any:
        return gathered(self, deque)

    def rotate(self, steps: int = 1) -> None:
        changing(self)
        if count := size(self):
            moved = part_of(self, count - steps % count, steps % count)
            resize(self, count - steps % count)
            splice(self, 0, 0, moved)

    def __add__(self, other: Any) -> None:
        refuse("Adding deques", "Use extend.")
