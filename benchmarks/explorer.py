"""The time from a change in the explorer to its first chart, matplotlib included: python -m benchmarks.explorer"""

import statistics
import threading
import time
from collections.abc import Iterator
from typing import Any

import balance
from benchmarks.measuring import hardware

SLIDERS = {
    "catrina": ("komi", (1, 2)),
    "campo4": ("goalkeepers", (8, 9)),
    "fiesta": ("golden_bones", (5, 6)),
    "big_bazar": ("head_start_1", (3, 4)),
}
SLOWER_TABS = "Sweep", "This game"  # they play many settings
ROUNDS = 7
PATIENCE = 300


def within(widget: Any) -> Iterator[Any]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from within(child)


def first_drawings(game: str, key: str, values: tuple[float, float], tab: str = "") -> list[tuple[float, float]]:
    """Seconds on the clock and of the processor, for each change. Each comes while the last is still being answered."""
    for rules in ({}, {key: values[0]}):  # or the charts would be rough ones, drawn beside a compile
        balance.simulate(game, games=20, rules=rules)
    explorer, drawn, times = balance.explore(game), threading.Event(), []
    slider = next(each for each in within(explorer) if each.tooltip == key)
    tabs = next(each for each in within(explorer) if "tb-tabs" in each._dom_classes)
    tabs.selected_index = tabs.titles.index(tab) if tab else 0
    drawing = next(each for each in within(tabs.children[tabs.selected_index]) if "tb-drawing" in each._dom_classes)
    marks: list[tuple[float, float]] = []

    def note_the_time(change: Any) -> None:
        if "<img" in change.new:
            marks.append((time.perf_counter(), time.process_time()))
            drawn.set()

    drawing.observe(note_the_time, "value")
    for number in range(ROUNDS + 1):
        start = time.perf_counter(), time.process_time()
        slider.value = values[number % 2]
        changed = time.perf_counter()  # from here on, any chart is one of the new value
        while not marks or marks[-1][0] < changed:
            if not drawn.wait(PATIENCE):
                raise TimeoutError(f"The explorer of {game} drew nothing.")
            drawn.clear()
        end = next(mark for mark in marks if mark[0] >= changed)
        times.append((end[0] - start[0], end[1] - start[1]))
    explorer.close()
    return times[1:]  # the first loads the game and the fonts


def main() -> None:
    headings = ["Game", "Median (ms)", f"Slowest of {ROUNDS} (ms)", "Processor time, median (ms)"]
    headings += [f"{tab}: processor time, median (ms)" for tab in SLOWER_TABS]
    print(f"{hardware()}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for game, (key, values) in SLIDERS.items():
        clock, processor = zip(*first_drawings(game, key, values), strict=True)
        figures = [statistics.median(clock), max(clock), statistics.median(processor)]
        for tab in SLOWER_TABS:
            figures.append(statistics.median(seconds for _, seconds in first_drawings(game, key, values, tab)))
        print(f"| `{game}` | {' | '.join(f'{1000 * each:.0f}' for each in figures)} |", flush=True)


if __name__ == "__main__":
    main()
