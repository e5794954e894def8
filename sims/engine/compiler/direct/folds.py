"""Sums and extremes of a row of whole numbers. Numba's own would each go through its whole pipeline."""

from typing import Any


def _total(row: Any) -> Any:
    total = 0
    for place in range(len(row)):
        total += row[place]
    return total


def _largest(row: Any) -> Any:
    if len(row) == 0:
        raise ValueError("An empty array has no largest item.")
    best = row[0]
    for place in range(1, len(row)):
        best = max(best, row[place])
    return best


def _smallest(row: Any) -> Any:
    if len(row) == 0:
        raise ValueError("An empty array has no smallest item.")
    best = row[0]
    for place in range(1, len(row)):
        best = min(best, row[place])
    return best


FOLDS = {"sum": _total, "max": _largest, "min": _smallest}
