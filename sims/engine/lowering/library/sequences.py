"""Tuples, and what lists share with them."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from sims.engine.lowering.errors import BOUNDED_DEQUE, INSTEAD_OF_MAXLEN
from sims.engine.lowering.library.registry import methods_of, stands_for
from sims.engine.lowering.machine.containers import grow
from sims.engine.lowering.machine.runs import copy_items, copy_past, place_of_word, sort_numbers
from sims.engine.lowering.machine.words import LONGEST
from sims.engine.lowering.translation.comparisons import is_one_word
from sims.engine.lowering.translation.iteration import has_places, sequence
from sims.engine.lowering.translation.reflection import is_sure, refuse
from sims.engine.lowering.translation.shortcuts import has_only_one_form, holds_whole_numbers, note_joining
from sims.engine.lowering.translation.storage import (
    address_of,
    append,
    checked_place,
    item_at,
    may_hold,
    new_list,
    new_tuple,
    put_item,
    resize,
    room,
    size,
    unlikely,
)
from sims.engine.pieces.seats import Seats

MOST_ITEMS = LONGEST // 8
MOST_COUNTED = 8
MOST_SWEPT = 16


def part_of(items: Any, start: int, count: int, spare: int = 4, cls: Any = list) -> Any:
    made = new_list(count + spare, cls)
    may_hold(made, items)
    copy_past(address_of(made, 0), address_of(items, start), count)
    resize(made, count)
    return made


@stands_for(list, "gathered")
def gathered(items: Any = (), cls: Any = list) -> Any:
    if has_places(items):
        return part_of(items, 0, size(items), 4, cls)
    if cls is list:
        return [item for item in items]  # noqa: C416
    made = new_list(12, cls)
    for item in items:
        append(made, item)
    return made


@stands_for(tuple, "tuple")
def frozen(items: Any = ()) -> Any:
    source = sequence(items)
    return tuple_from(source, 0, size(source))


def tuple_from(items: Any, start: int, count: int) -> Any:
    source = address_of(items, start)  # first, since only the newest object has free room after it
    made = new_tuple(count)
    may_hold(made, items)
    copy_past(address_of(made, 0), source, count)
    return made


@stands_for("joined tuple")
def joined_tuple(first: Any, more: Any) -> Any:
    return frozen(joined(first, more))


@stands_for("middle")
def middle(items: Any, before: int, after: int) -> Any:
    return part_of(items, before, size(items) - before - after)


@stands_for(deque)
def make_deque(items: Any = (), maxlen: Any = None) -> Any:
    if maxlen is not None:
        refuse(BOUNDED_DEQUE, INSTEAD_OF_MAXLEN)
    return gathered(items, deque)


@stands_for(Seats)
def make_seats(items: Any = ()) -> Any:
    return gathered(items, Seats)


def clamped(bound: Any, count: int, default: int, lowest: int = 0) -> int:
    """A slice's bound as a place. With a negative step, places run from -1 to the last."""
    if bound is None:
        return default
    place: int = bound + count if bound < 0 else bound + 0
    return lowest if place < lowest else count + lowest if place > count + lowest else place


def places_in(count: int, start: Any, stop: Any, step: int) -> Any:
    if step < 0:
        return range(clamped(start, count, count - 1, -1), clamped(stop, count, -1, -1), step)
    return range(clamped(start, count, 0), clamped(stop, count, count), step)


def sliced(items: Any, start: Any, stop: Any, step: Any) -> Any:
    count = size(items)
    if step is not None:
        return [item_at(items, place) for place in places_in(count, start, stop, step)]
    first, last = clamped(start, count, 0), clamped(stop, count, count)
    return part_of(items, first, last - first if last > first else 0)


def make_room(items: Any, count: int) -> None:
    if unlikely(count > room(items)):
        assert count < MOST_ITEMS
        grow(items, count)


def splice(items: Any, first: int, last: int, given: Any) -> None:
    """Put the items of `given`, which is another list, in place of those from `first` up to `last`."""
    count, added = size(items), size(given)
    make_room(items, count - (last - first) + added)
    may_hold(items, given)
    if last < count:
        copy_items(items, first + added, items, last, count - last)
    if added:
        copy_items(items, first, given, 0, added)
    resize(items, count - (last - first) + added)


def add_to_end(items: Any, given: Any) -> None:
    if is_sure(size(given)) and size(given) <= 2:
        for item in given:
            append(items, item)
        return
    count, added = size(items), size(given)
    make_room(items, count + added + 4)
    may_hold(items, given)
    copy_past(address_of(items, count), address_of(given, 0), added)
    resize(items, count + added)


def take_out(items: Any, place: int, count: int = 1) -> None:
    last = size(items) - count
    if place < last:
        copy_items(items, place, items, place + count, last - place)
    resize(items, last)


def sweep_out(items: Any, wanted: Any) -> None:
    """Remove the first item that equals `wanted`, with no branch on where it is."""
    found, kept = False, 0
    for item in items:
        put_item(items, kept, item)
        equal = item == wanted
        kept += found | (not equal)
        found |= equal
    assert found
    resize(items, kept)


@stands_for("joined")
def joined(left: Any, right: Any) -> Any:
    made = part_of(left, 0, size(left), size(right) + 4)
    add_to_end(made, right)
    note_joining(made, left, right)
    return made


def repeated(items: Any, times: int) -> Any:
    count = size(items) * times if times > 0 else 0
    assert count < MOST_ITEMS and isinstance(times, int)
    made, place = new_list(count + 4), 0
    while place < count:
        for item in items:
            put_item(made, place, item)
            place += 1
    resize(made, count)
    return made


def sort_by(items: Any, keys: Any, reverse: Any) -> None:
    """A stable insertion sort: a game's lists are short. `keys` may be None, for the items themselves."""
    assert keys is None or size(keys) == size(items)
    if holds_whole_numbers(items if keys is None else keys) and 2 < size(items) <= MOST_COUNTED:
        return sort_numbers(items, items if keys is None else keys, bool(reverse))
    for last in range(1, size(items)):
        item, place = item_at(items, last), last
        key = item if keys is None else item_at(keys, last)
        while place > 0:
            other = item_at(items if keys is None else keys, place - 1)
            if not (other < key if reverse else key < other):
                break
            if keys is not None:
                put_item(keys, place, other)
            put_item(items, place, item_at(items, place - 1))
            place -= 1
        if keys is not None:
            put_item(keys, place, key)
        put_item(items, place, item)


class Sequence:
    def __len__(self) -> Any:
        return size(self)

    def __getitem__(self, index: int) -> Any:
        return item_at(
            self, index if is_sure(index) and index >= 0 and index < size(self) else checked_place(self, index)
        )

    def __iter__(self) -> Iterator[Any]:
        place = 0
        while place < size(self):
            item = item_at(self, place)
            place += 1
            yield item

    def __reversed__(self) -> Iterator[Any]:
        place = size(self)
        while 0 < place <= size(self):
            place -= 1
            yield item_at(self, place)

    def __contains__(self, wanted: Any) -> bool:
        if has_only_one_form(self, wanted):
            return place_of_word(address_of(self, 0), size(self), wanted) >= 0
        if is_one_word(wanted):  # to go on to the end costs less than a branch that can't be predicted
            found = False
            for item in self:
                found |= item == wanted
            return found
        for item in self:
            if item == wanted:
                return True
        return False

    def count(self, wanted: Any) -> int:
        found = 0
        for item in self:
            found += item == wanted
        return found

    def index(self, wanted: Any, start: Any = None, stop: Any = None) -> Any:
        if start is None and stop is None and has_only_one_form(self, wanted):
            place = place_of_word(address_of(self, 0), size(self), wanted)
            assert place >= 0
            return place
        for place in places_in(size(self), start, stop, 1):
            if item_at(self, place) == wanted:
                return place
        raise ValueError


@methods_of(tuple)
class Tuple(Sequence):
    def get_slice(self, start: Any, stop: Any, step: Any) -> Any:
        if step is not None:
            return frozen(sliced(self, start, stop, step))
        first = clamped(start, size(self), 0)
        return tuple_from(self, first, max(clamped(stop, size(self), size(self)) - first, 0))

    def __add__(self, other: Any) -> Any:
        assert isinstance(other, tuple)
        return frozen(joined(self, other))

    def __mul__(self, times: int) -> Any:
        return frozen(repeated(self, times))

    __rmul__ = __mul__
