"""Sets, and what dicts share with them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sims.engine.lowering.library.registry import methods_of, only_reads, stands_for
from sims.engine.lowering.machine.containers import drop_key, empty_table, sort_set
from sims.engine.lowering.machine.repeats import count_different
from sims.engine.lowering.translation.iteration import has_places
from sims.engine.lowering.translation.storage import (
    add_key,
    changing,
    copy_of,
    item_at,
    locate,
    new_table,
    size,
)


def places_of(table: Any) -> Iterator[int]:
    place, count = 0, size(table)
    while place < count:
        place += 1
        yield place - 1
        assert size(table) == count


def keys_of(table: Any) -> Iterator[Any]:
    for place in places_of(table):
        yield item_at(table, place)


@only_reads(0)
@stands_for(set, "set")
def make_set(items: Any = (), cls: Any = set) -> Any:
    made = new_table(cls)
    add_all(made, items)
    return made


@stands_for("size of set")
def size_of_set(items: Any) -> int:
    return count_different(items) if has_places(items) else len(make_set(items))


@stands_for(frozenset)
def make_frozenset(items: Any = ()) -> Any:
    return make_set(items, frozenset)


def add_all(members: Any, items: Any) -> None:
    if isinstance(items, set | frozenset):
        for item in keys_of(items):
            add_one(members, item)
    else:
        for item in items:
            add_one(members, item)


def add_one(members: Any, item: Any) -> None:
    if locate(members, item) < 0:
        add_key(members, item)


def drop(table: Any, key: Any) -> bool:
    changing(table)
    place: int = locate(table, key)
    if place >= 0:
        drop_key(table, place)
    return place >= 0


def as_set(items: Any) -> Any:
    return items if isinstance(items, set | frozenset) else make_set(items)


def filtered(members: Any, other: Any, wanted: bool) -> Any:
    """A set of the same class, of the members that are in `other`, or of those that aren't."""
    made = new_table(frozenset) if isinstance(members, frozenset) else new_table(set)
    for item in keys_of(members):
        if (locate(other, item) >= 0) == wanted:
            add_key(made, item)
    return made


def filtered_by_all(members: Any, others: Any, wanted: bool) -> Any:
    for other in others:
        members = filtered(members, as_set(other), wanted)
    return members


@stands_for(("spread", set.union))
def union_of_all(sets: Any) -> Any:
    return sets[0].union(*sets[1:])


@stands_for(("spread", set.intersection))
def intersection_of_all(sets: Any) -> Any:
    return filtered_by_all(sets[0].copy(), sets[1:], True)


class Keys(NamedTuple):
    table: Any


class Values(NamedTuple):
    table: Any


class Items(NamedTuple):
    table: Any


def set_operand(other: Any) -> Any:
    assert isinstance(other, set | frozenset | Keys | Items)
    return as_set(other)


class Table:
    def __len__(self) -> Any:
        return size(self)

    def __contains__(self, key: Any) -> Any:
        return locate(self, key) >= 0

    def copy(self) -> Any:
        return copy_of(self)


@methods_of(frozenset)
class FrozenSet(Table):
    def __iter__(self) -> Iterator[Any]:
        sort_set(self)  # type: ignore[arg-type]
        return keys_of(self)

    def union(self, *others: Any) -> Any:
        made = copy_of(self)
        for other in others:
            add_all(made, other)
        return made

    def intersection(self, other: Any, *more: Any) -> Any:
        return filtered_by_all(filtered(self, as_set(other), True), more, True)

    def difference(self, other: Any, *more: Any) -> Any:
        return filtered_by_all(filtered(self, as_set(other), False), more, False)

    def symmetric_difference(self, other: Any) -> Any:
        theirs = as_set(other)
        made = filtered(self, theirs, False)
        add_all(made, filtered(theirs, self, False))
        return made

    def issubset(self, other: Any) -> bool:
        theirs = as_set(other)
        return all(item in theirs for item in keys_of(self))

    def issuperset(self, other: Any) -> bool:
        return all(item in self for item in as_set(other))

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def __or__(self, other: Any) -> Any:
        return self.union(set_operand(other))

    def __and__(self, other: Any) -> Any:
        return self.intersection(set_operand(other))

    def __sub__(self, other: Any) -> Any:
        return self.difference(set_operand(other))

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(set_operand(other))

    def __le__(self, other: Any) -> bool:
        return self.issubset(set_operand(other))

    def __ge__(self, other: Any) -> bool:
        return self.issuperset(set_operand(other))

    def __lt__(self, other: Any) -> bool:
        return self <= other and len(self) < len(other)

    def __gt__(self, other: Any) -> bool:
        return self >= other and len(self) > len(other)


@methods_of(set)
class Set(FrozenSet):
    def add(self, item: Any) -> None:
        changing(self)
        add_one(self, item)

    def discard(self, item: Any) -> None:
        drop(self, item)

    def remove(self, item: Any) -> None:
        assert drop(self, item)

    def pop(self) -> Any:
        assert self
        least = next(iter(self))
        drop(self, least)
        return least

    def clear(self) -> None:
        changing(self)
        empty_table(self)  # type: ignore[arg-type]

    def update(self, *others: Any) -> None:
        changing(self)
        for other in others:
            add_all(self, other)

    def become(self, members: Any) -> Any:
        self.clear()
        add_all(self, members)
        return self

    def difference_update(self, other: Any) -> None:
        self.become(self.difference(other))

    def intersection_update(self, other: Any) -> None:
        self.become(self.intersection(other))

    def symmetric_difference_update(self, other: Any) -> None:
        self.become(self.symmetric_difference(other))

    def __ior__(self, other: Any) -> Any:
        self.update(set_operand(other))
        return self

    def __iand__(self, other: Any) -> Any:
        return self.become(self & other)

    def __isub__(self, other: Any) -> Any:
        return self.become(self - other)

    def __ixor__(self, other: Any) -> Any:
        return self.become(self ^ other)
