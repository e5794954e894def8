"""The built-in functions over iterables, and `itertools`."""

import functools
import itertools
import math
import operator
from collections.abc import Iterator
from typing import Any

from sims.engine.lowering.library.registry import MISSING, only_reads, stands_for
from sims.engine.lowering.library.sequences import gathered
from sims.engine.lowering.library.steppers import Stepper
from sims.engine.lowering.library.tables import keys_of
from sims.engine.lowering.translation.iteration import sequence
from sims.engine.lowering.translation.reflection import in_advance, members, refuse
from sims.engine.lowering.translation.storage import item_at, size


@stands_for("yields")
def yields(items: Any, wanted: Any) -> bool:
    return any(item == wanted for item in items)


@only_reads(0)
@stands_for(any)
def is_any(items: Any) -> bool:
    for item in items:
        if item:
            return True
    return False


@only_reads(0)
@stands_for(all)
def are_all(items: Any) -> bool:
    for item in items:
        if not item:
            return False
    return True


@only_reads(0)
@stands_for(sum)
def total_of(items: Any, start: Any = 0) -> Any:
    total = start
    for item in items:
        total = total + item
    return total


@stands_for(math.prod)
def product_of(items: Any, *, start: Any = 1) -> Any:
    return reduced(operator.mul, items, start)


@stands_for(functools.reduce)
def reduced(function: Any, items: Any, start: Any = MISSING) -> Any:
    total = start
    for item in items:
        total = item if total is MISSING else function(total, item)
    assert total is not MISSING
    return total


def extreme(items: Any, key: Any, default: Any, highest: bool) -> Any:
    best = best_key = MISSING
    for item in items:
        worth = item if key is None else key(item)
        if best_key is MISSING or (worth > best_key if highest else worth < best_key):
            best, best_key = item, worth
    if best is MISSING:
        if default is MISSING:
            raise ValueError
        return default
    return best


@only_reads(0)
@stands_for(max, ("spread", max))
def highest_of(first: Any, *more: Any, key: Any = None, default: Any = MISSING) -> Any:
    return extreme((first, *more) if more else first, key, default, True)


@only_reads(0)
@stands_for(min, ("spread", min))
def lowest_of(first: Any, *more: Any, key: Any = None, default: Any = MISSING) -> Any:
    return extreme((first, *more) if more else first, key, default, False)


@only_reads(0)
@stands_for(sorted)
def in_order(items: Any, *, key: Any = None, reverse: Any = False) -> Any:
    made = gathered(keys_of(items)) if key is None and isinstance(items, set) else gathered(items)
    made.sort(key=key, reverse=reverse)
    return made


@stands_for(reversed)
def backwards(items: Any) -> Any:
    return members(items).__reversed__()


@only_reads(0)
@stands_for(enumerate)
def numbered(iterable: Any, start: int = 0) -> Iterator[Any]:
    number = start
    for item in iterable:
        number += 1
        yield number - 1, item


def side_by_side(first: Any, others: Any, strict: Any) -> Iterator[Any]:
    place = 0
    for item in first:
        row = items_at(place, *others)
        for other in row:
            if other is MISSING:
                assert not strict
                return
        place += 1
        yield (item, *without_gaps(*row))
    assert not strict or all(other is MISSING for other in items_at(place, *others))


def items_at(place: int, first: Any = MISSING, *rest: Any) -> Any:
    if first is MISSING:
        return ()
    item = first.step() if isinstance(first, Stepper) else item_at(first, place) if place < size(first) else MISSING
    return item, *items_at(place, *rest)


def without_gaps(*row: Any) -> Any:
    return (present(row[0]), *without_gaps(*rest_of(*row))) if row else ()


def present(item: Any) -> Any:
    assert item is not MISSING
    return item


def rest_of(first: Any, *rest: Any) -> Any:
    return rest


def all_in_advance(first: Any = MISSING, *rest: Any) -> Any:
    return (
        () if first is MISSING else (first if isinstance(first, Stepper) else in_advance(first), *all_in_advance(*rest))
    )


@stands_for(zip)
def zipped(first: Any, *others: Any, strict: Any = False) -> Iterator[Any]:
    return side_by_side(first, all_in_advance(*others), strict)


@stands_for(("spread", zip))
def transposed(rows: Any, strict: Any = False) -> Iterator[Any]:
    lists = [sequence(row) for row in rows]
    count = min([len(row) for row in lists], default=0)
    assert not strict or all(len(row) == count for row in lists)
    return (tuple([row[place] for row in lists]) for place in range(count))


@stands_for(itertools.zip_longest)
def zipped_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    lists = [in_advance(items) for items in iterables]
    for place in range(max([len(row) for row in lists])):
        yield tuple([row[place] if place < len(row) else fillvalue for row in lists])


@stands_for(map)
def mapped(function: Any, first: Any, *others: Any) -> Iterator[Any]:
    if others:
        return (function(*items) for items in zip(first, *others))  # noqa: B905
    return (function(item) for item in first)


@stands_for(itertools.starmap)
def star_mapped(function: Any, items: Any) -> Iterator[Any]:
    return (function(*item) for item in items)


@stands_for(filter)
def kept(test: Any, items: Any) -> Iterator[Any]:
    return (item for item in items if (item if test is None else test(item)))


@stands_for(itertools.filterfalse)
def dropped(test: Any, items: Any) -> Iterator[Any]:
    return (item for item in items if not (item if test is None else test(item)))


@stands_for(itertools.compress)
def compressed(items: Any, marks: Any) -> Iterator[Any]:
    return (item for item, mark in zip(items, marks) if mark)  # noqa: B905


@stands_for(itertools.chain)
def chained(*iterables: Any) -> Iterator[Any]:
    for items in iterables:
        yield from items


@stands_for(itertools.chain.from_iterable, ("spread", itertools.chain))
def flattened(iterables: Any) -> Iterator[Any]:
    for items in iterables:
        yield from items


@stands_for(itertools.repeat)
def again(item: Any, times: Any = None) -> Iterator[Any]:
    if times is None:
        return itertools.cycle((item,))
    return (item for _ in range(times))


@stands_for(itertools.islice)
def some_of(items: Any, first: Any, last: Any = MISSING, step: Any = None) -> Iterator[Any]:
    start, stop = (0, first) if last is MISSING else (first or 0, last)
    assert start >= 0 and (stop is None or stop >= 0)
    if stop is None or max(start, stop) > 0:
        for place, item in enumerate(items):
            if place >= start and (stop is None or place < stop) and (step is None or (place - start) % step == 0):
                yield item
            if stop is not None and place + 1 >= max(start, stop):
                return


@stands_for(itertools.takewhile)
def taken_while(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


@stands_for(itertools.dropwhile)
def dropped_while(test: Any, items: Any) -> Iterator[Any]:
    begun = False
    for item in items:
        begun = begun or not test(item)
        if begun:
            yield item


@stands_for(itertools.accumulate)
def running(items: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total = MISSING if initial is None else initial
    if total is not MISSING:
        yield total
    for item in items:
        total = item if total is MISSING else total + item if func is None else func(total, item)
        yield total


@stands_for(itertools.pairwise)
def pairs(items: Any) -> Iterator[Any]:
    last = MISSING
    for item in items:
        earlier, last = last, item
        if earlier is not MISSING:
            yield earlier, item


@stands_for(itertools.groupby)
def runs(items: Any, key: Any = None) -> Iterator[Any]:
    """Each run is a list, which gives what Python's iterator does when it is read once, in its turn."""
    found: list[Any] = []
    for item in in_advance(items):
        label = item if key is None else key(item)
        if found and found[-1][0] == label:
            found[-1][1].append(item)
        else:
            found.append((label, [item]))
    for label, run in found:
        yield label, (item for item in run)


@stands_for(print)
def printed(*values: Any, sep: Any = None, end: Any = None) -> None:
    refuse("print()", "Read a game with balance.replay, and then take the line out.")
