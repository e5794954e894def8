"""Finds the cells worth racing in a grid that is too large to race whole."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from balance.experiments.grid import Grid
from balance.experiments.search.goals import Goal
from balance.experiments.search.racing import Entry, entries_of, play_up_to
from balance.runs.rules import RuleSet
from balance.runs.workers import Workers

SAMPLES, STEPS, FINALISTS, GOOD, LEAPS = 48, 15, 48, 16, 4
_REACHES = (0.2, 0.1, 0.05, 0.025, 0.01)  # of an axis; the round starts again, as a new leader may be far from its best
PART = 1 / 32  # of a candidate's games
Place = tuple[int, ...]  # a position along each axis


def printed_place(grid: Grid, players: int) -> Place:
    def distance(value: object, printed: object) -> float:
        return (
            abs(value - printed)
            if isinstance(value, int | float) and isinstance(printed, int | float)
            else value != printed
        )

    rules = RuleSet(grid.plan.game)
    return tuple(
        0 if key == "bots" else int(np.argmin([distance(value, rules.value(key, players)) for value in values]))
        for key, values in grid.axes.items()
    )


def _around(
    place: Place, printed: Place, sizes: Sequence[int], reach: float, rng: np.random.Generator
) -> Iterator[Place]:
    """Steps along each axis; and steps back toward the printed rules, alone or made up for on another axis."""

    def moved(start: Place, axis: int, to: int) -> Place:
        return (*start[:axis], min(max(to, 0), sizes[axis] - 1), *start[axis + 1 :])

    for axis, size in enumerate(sizes):
        step = max(1, round(size * reach))
        yield from (moved(place, axis, place[axis] + way * step) for way in (-1, 1))
        if place[axis] != printed[axis]:
            for back in (printed[axis], printed[axis] + int((place[axis] - printed[axis]) / 2)):
                yield (nearer := moved(place, axis, back))
                other = int(rng.integers(len(sizes)))
                yield from (
                    moved(nearer, other, nearer[other] + way * max(1, round(sizes[other] * reach))) for way in (-1, 1)
                )


def _leaders(ranked: Sequence[tuple[Place, Entry]]) -> list[Place]:
    """The best two; and, of the smaller changes, the two that miss by least for what they save."""
    best = ranked[0][1].size if ranked else 0
    smaller = [(place, entry) for place, entry in ranked[2:] if entry.size < best]
    smaller.sort(key=lambda each: each[1].miss / (best - each[1].size))
    return [place for place, _ in [*ranked[:2], *(smaller or ranked[2:])[:2]]]


def _leaps(good: Sequence[Place], sizes: Sequence[int], rng: np.random.Generator, count: int) -> list[Place]:
    """Good cells moved by the difference between two others, which follows a valley that runs across the axes."""
    start, head, tail = np.array(good)[rng.integers(len(good), size=(3, count))]
    places = np.rint(start + (head - tail) * rng.uniform(0.5, 1.5, (count, 1))).astype(int)
    return list(map(tuple, places.clip(0, np.array(sizes) - 1).tolist()))


def search(workers: Workers, grid: Grid, players: int, goals: Sequence[Goal], log: list[Any]) -> list[Entry]:
    """A spread of cells, then long and short steps around the best so far. All that were played go in `log`."""
    rng = np.random.default_rng(grid.plan.seed)
    axes = list(grid.axes.values())
    sizes, printed = [len(values) for values in axes], printed_place(grid, players)
    tried: dict[Place, Entry | None] = {}

    def best_after(places: Iterable[Place]) -> list[tuple[Place, Entry]]:
        for place in places:
            if place not in tried:
                cell = tuple(values[index] for values, index in zip(axes, place, strict=True))
                tried[place] = next(iter(entries_of(grid, grid.runs(players, [cell]), goals)), None)
        valid = [(place, entry) for place, entry in tried.items() if entry]
        play_up_to(workers, [entry for _, entry in valid], PART)
        return sorted(valid, key=lambda each: each[1].standing())

    # One change at a time is the likeliest answer, so each axis is walked alone before the whole space is sampled.
    lines = [
        (*printed[:axis], round(index), *printed[axis + 1 :])
        for axis, size in enumerate(sizes)
        for index in np.linspace(0, size - 1, min(size, 9))
    ]
    spread = np.array([(rng.permutation(SAMPLES) + rng.random(SAMPLES)) * size // SAMPLES for size in sizes], int)
    ranked = best_after([printed, *lines, *map(tuple, spread.T.tolist())])
    for step in range(2 * STEPS):
        if not ranked or (step >= STEPS and ranked[0][1].miss == 0):
            break
        reach = _REACHES[step % len(_REACHES)]
        steps = [near for place in _leaders(ranked) for near in _around(place, printed, sizes, reach, rng)]
        leaps = _leaps([place for place, _ in ranked[:GOOD]], sizes, rng, LEAPS * (4 if ranked[0][1].miss else 1))
        ranked = best_after([*steps, *leaps])
    entries = [entry for _, entry in ranked]
    log += [(players, entry.cell, entry.tally) for entry in entries]
    return finalists(entries)


def finalists(entries: list[Entry]) -> list[Entry]:
    """Those worth racing, from entries with the best first."""
    # Some that missed may have been unlucky, and would be the smaller change.
    hopeful = sorted((entry for entry in entries[FINALISTS // 2 :] if entry.least_miss == 0), key=lambda e: e.size)
    return entries[: FINALISTS // 2] + hopeful[: FINALISTS // 2]
