"""Dicts, and the views of them."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from sims.engine.lowering.library.registry import MISSING, methods_of, only_reads, stands_for
from sims.engine.lowering.library.tables import Items, Keys, Set, Table, Values, drop, keys_of, places_of
from sims.engine.lowering.machine.containers import drop_key
from sims.engine.lowering.translation.reflection import prototype_of, updated
from sims.engine.lowering.translation.shortcuts import is_tabled_key, tabled_value
from sims.engine.lowering.translation.storage import (
    add_key,
    changing,
    copy_of,
    item_at,
    locate,
    put_value,
    size,
    value_at,
)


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
        return reversed(list(self))  # type: ignore[no-any-return]

    def __getitem__(self, key: Any) -> Any:
        if is_tabled_key(self, key):
            return tabled_value(self, key)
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
        drop_key(self, place)  # type: ignore[arg-type]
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


class View:
    table: Any

    def __len__(self) -> Any:
        return size(self.table)

    def __reversed__(self: Any) -> Iterator[Any]:
        return reversed(list(self))  # type: ignore[no-any-return]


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
