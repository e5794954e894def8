"""`heapq`, `bisect` and `statistics`."""

import bisect
import heapq
import statistics
from typing import Any

from sims.engine.lowering.library.registry import stands_for
from sims.engine.lowering.translation.reflection import refuse


def rise(heap: Any, top: int, place: int) -> None:
    while place > top and heap[place] < heap[(place - 1) // 2]:
        parent = (place - 1) // 2
        heap[place], heap[parent], place = heap[parent], heap[place], parent


def sink(heap: Any, top: int) -> None:
    """To the bottom along the lesser children and then up again, which leaves equal items as Python does."""
    place = top
    while (child := 2 * place + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[place], heap[child], place = heap[child], heap[place], child
    rise(heap, top, place)


@stands_for(heapq.heappush)
def push(heap: Any, item: Any) -> None:
    heap.append(item)
    rise(heap, 0, len(heap) - 1)


@stands_for(heapq.heappop)
def pop(heap: Any) -> Any:
    least, last = heap[0], heap.pop()
    if heap:
        heap[0] = last
        sink(heap, 0)
    return least


@stands_for(heapq.heapify)
def heapify(heap: Any) -> None:
    for top in reversed(range(len(heap) // 2)):
        sink(heap, top)


@stands_for(heapq.nlargest)
def largest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


@stands_for(heapq.nsmallest)
def smallest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[: max(n, 0)]


def bisected(items: Any, item: Any, to_the_right: bool) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if not item < items[middle] if to_the_right else items[middle] < item:
            low = middle + 1
        else:
            high = middle
    return low


stands_for(bisect.bisect_right)(lambda items, item: bisected(items, item, True))
stands_for(bisect.bisect_left)(lambda items, item: bisected(items, item, False))
stands_for(bisect.insort_right)(lambda items, item: items.insert(bisected(items, item, True), item))


@stands_for(statistics.mean)
def mean(data: Any) -> Any:
    """Python adds floats up exactly here, so those are left to it."""
    numbers = list(data)
    total = sum(numbers)
    if not isinstance(total, int):
        refuse("statistics.mean of fractions", "Write `sum(numbers) / len(numbers)`.")
    return total / len(numbers) if total % len(numbers) else total // len(numbers)


@stands_for(statistics.median)
def median(data: Any) -> Any:
    numbers = sorted(data)
    middle = len(numbers) // 2
    return numbers[middle] if len(numbers) % 2 else (numbers[middle - 1] + numbers[middle]) / 2
