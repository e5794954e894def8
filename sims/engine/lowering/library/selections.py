"""Combinations, permutations and products."""

import itertools
from collections.abc import Iterator
from typing import Any

from sims.engine.lowering.library.registry import only_reads, stands_for
from sims.engine.lowering.library.sequences import gathered, tuple_from
from sims.engine.lowering.translation.reflection import is_sure
from sims.engine.lowering.translation.storage import item_at, new_tuple, put_item, size


def picked(pool: Any, places: Any) -> Any:
    made = new_tuple(size(places))
    for at in range(size(places)):
        put_item(made, at, item_at(pool, item_at(places, at)))
    return made


def selections(pool: Any, count: int, gap: int) -> Iterator[Any]:
    """Rising runs of places in `pool`, each at least `gap` after the one before."""
    assert count >= 0
    places, spare = [gap * place for place in range(count)], size(pool) - 1 - gap * (count - 1)
    if count > 0 > spare:
        return
    chosen, last = [item_at(pool, place) for place in places], count - 1
    place = gap * last  # of the last item, which changes most often and so is kept apart
    while True:
        made = tuple_from(chosen, 0, count)
        if count:
            put_item(made, last, item_at(pool, place))
        yield made
        place += 1
        if place >= size(pool) or not count:
            at = last - 1
            while at >= 0 and item_at(places, at) == spare + gap * at:
                at -= 1
            if at < 0:
                return
            place = item_at(places, at) + 1
            while at < last:
                put_item(places, at, place)
                put_item(chosen, at, item_at(pool, place))
                at, place = at + 1, place + gap


@only_reads(0)
@stands_for(itertools.combinations)
def combinations(iterable: Any, r: int) -> Iterator[Any]:
    pool = gathered(iterable)
    if is_sure(r) and r == 2:
        return ((item, item_at(pool, other)) for at, item in enumerate(pool) for other in range(at + 1, size(pool)))
    return selections(pool, r, 1)


@stands_for(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Any, r: int) -> Iterator[Any]:
    return selections(gathered(iterable), r, 0)


@stands_for(itertools.permutations)
def permutations(iterable: Any, r: Any = None) -> Iterator[Any]:
    pool = gathered(iterable)
    return arrangements(pool, size(pool) if r is None else r)


def arrangements(pool: Any, count: int) -> Iterator[Any]:
    assert count >= 0
    places = list(range(size(pool)))
    while count <= size(pool):
        yield picked(pool, places[:count])
        # With the unused places falling, the next order of all places is the next arrangement of the first few.
        places[count:] = places[count:][::-1]
        at = len(places) - 2
        while at >= 0 and places[at] > places[at + 1]:
            at -= 1
        if at < 0:
            return
        other = max(place for place in range(at + 1, len(places)) if places[place] > places[at])
        places[at], places[other] = places[other], places[at]
        places[at + 1 :] = places[at + 1 :][::-1]


@stands_for(itertools.product)
def product(*iterables: Any, repeat: int = 1) -> Any:
    if not is_sure(repeat) or len(iterables) * repeat != 2:
        return product_of_all(iterables, repeat)
    first = gathered(iterables[0])
    second = first if repeat == 2 else gathered(iterables[1])
    return ((one, other) for one in first for other in second)


@stands_for(("spread", itertools.product))
def product_of_all(iterables: Any, repeat: int = 1) -> Iterator[Any]:
    return odometer([gathered(items) for items in iterables] * repeat)


def odometer(pools: Any) -> Iterator[Any]:
    places = [0] * len(pools)
    while all(pools):
        yield tuple([pool[place] for pool, place in zip(pools, places)])  # noqa: B905
        at = len(pools) - 1
        while at >= 0 and places[at] == len(pools[at]) - 1:
            places[at] = 0
            at -= 1
        if at < 0:
            return
        places[at] += 1
