"""Dicts, sets and Counters."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from sims.engine.lowering.library.registry import MISSING, methods_of, only_reads, stands_for
from sims.engine.lowering.machine.containers import count_different, drop_key, empty_table, sort_set
from sims.engine.lowering.translation.iteration import has_places
from sims.engine.lowering.translation.reflection import prototype_of, updated
from sims.engine.lowering.translation.storage import (
    add_key,
    changing,
    copy_of,
    item_at,
    locate,
    new_table,
    put_value,
    size,
    value_at,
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
        sort_set(self)
        return keys_of(self)

    def union(self, *others: Any) -> Any:
        made = copy_of(self)
        for other in others:
            add_all(made, other)
        return made

    def intersection(self, other: Any) -> Any:
        return filtered(self, as_set(other), True)

    def difference(self, other: Any) -> Any:
        return filtered(self, as_set(other), False)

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
        least = next(iter(self))
        drop(self, least)
        return least

    def clear(self) -> None:
        changing(self)
        empty_table(self)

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


@stands_for("keywords")
def from_pairs(pairs: Any) -> Any:
    return dict(pairs)


@only_reads(0)
@stands_for(dict.fromkeys)
def from_keys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420


@methods_of(dict)
class Dict(Table):
    def __iter__(self) -> Iterator[Any]:
        return keys_of(self)

    def __reversed__(self) -> Iterator[Any]:
        return reversed(list(self))

    def __getitem__(self, key: Any) -> Any:
        place = locate(self, key)
        assert place >= 0
        return value_at(self, place)

    def __setitem__(self, key: Any, value: Any) -> None:
        changing(self)
        place = locate(self, key)
        put_value(self, add_key(self, key) if place < 0 else place, value)

    def __delitem__(self, key: Any) -> None:
        assert drop(self, key)

    def __or__(self, other: Any) -> Any:
        assert isinstance(other, dict)
        made = copy_of(self)
        Dict.take_in(made, other)
        return made

    def __ior__(self, other: Any) -> Any:
        Dict.take_in(self, other)
        return self

    def get(self, key: Any, default: Any = None) -> Any:
        place = locate(self, key)
        return default if place < 0 else value_at(self, place)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, default: Any = MISSING) -> Any:
        place = locate(self, key)
        if place < 0:
            assert default is not MISSING
            return default
        changing(self)
        value = value_at(self, place)
        drop_key(self, place)
        return value

    def popitem(self) -> Any:
        assert self
        key = item_at(self, size(self) - 1)
        return key, self.pop(key)

    update = updated

    def take_in(self, other: Any) -> None:
        if isinstance(other, dict):
            for key, value in other.items():
                self[key] = value
        else:
            for key, value in other:
                self[key] = value

    clear = Set.clear

    def keys(self) -> Keys:
        return Keys(self)

    def values(self) -> Any:
        return Values(self)

    def items(self) -> Any:
        return Items(self)


@methods_of(defaultdict)
class DefaultDict(Dict):
    def __getitem__(self, key: Any) -> Any:
        if key not in self:
            self[key] = deepcopy(prototype_of(self))
        return Dict.__getitem__(self, key)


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
        return self <= other and self != other

    def __gt__(self, other: Any) -> bool:
        return self >= other and self != other  # type: ignore[no-any-return]


def counter_operand(other: Any) -> Any:
    assert isinstance(other, Counter)
    return other


class View:
    table: Any

    def __len__(self) -> Any:
        return size(self.table)

    def __reversed__(self: Any) -> Iterator[Any]:
        return reversed(list(self))


class SetView(View):
    def __and__(self: Any, other: Any) -> Any:
        return set(self).intersection(other)

    def __or__(self: Any, other: Any) -> Any:
        return set(self).union(other)

    def __sub__(self: Any, other: Any) -> Any:
        return set(self).difference(other)

    def __le__(self: Any, other: Any) -> Any:
        return set(self) <= other

    def __ge__(self: Any, other: Any) -> Any:
        return set(self) >= other


@methods_of(Keys)
class KeysView(SetView):
    def __iter__(self) -> Iterator[Any]:
        return keys_of(self.table)

    def __contains__(self, key: Any) -> bool:
        return key in self.table


@methods_of(Values)
class ValuesView(View):
    def __iter__(self) -> Iterator[Any]:
        for place in places_of(self.table):
            yield value_at(self.table, place)


@methods_of(Items)
class ItemsView(SetView):
    def __iter__(self) -> Iterator[Any]:
        for place in places_of(self.table):
            yield item_at(self.table, place), value_at(self.table, place)
