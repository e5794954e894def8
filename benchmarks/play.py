"""Processor time from a click in `play` to its first picture, and to the next question: python -m benchmarks.play"""

import statistics
import time
from collections.abc import Iterator
from typing import Any

import balance
from benchmarks.measuring import hardware

SCRIPTS = "tests/everyday/games/magpie.py", "tests/everyday/games/cider_press.py"
GAMES = "connect_four", "catrina", "campo4", "examples/sky_regatta/sky_regatta.py", *SCRIPTS
CLICKS = 20


def _within(widget: Any, kind: str) -> Iterator[Any]:
    if f"tb-{kind}" in widget._dom_classes or getattr(widget, "description", "") == kind:
        yield widget
    for child in getattr(widget, "children", ()):
        yield from _within(child, kind)


def clicks(game: str) -> list[tuple[float, float]]:
    """Against random bots, which take no time to think."""
    table, drawn, times = balance.play(game, bots="random", background=False), list[float](), list[Any]()
    next(_within(table, "picture")).observe(lambda _: drawn.append(time.process_time()), "value")
    while len(times) <= CLICKS:
        if (option := next(_within(table, "option"), None)) is None:
            next(_within(table, "Restart")).click()
            continue
        drawn.clear()
        start = time.process_time()
        option.click()
        times.append((drawn[0] - start, drawn[-1] - start))
    table.close()
    return times[1:]  # the first loads the bots' program


def main() -> None:
    headings = ["Game", "First picture: median (ms)", f"Slowest of {CLICKS} (ms)", "Next question: median (ms)"]
    print(f"{hardware()}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for game in GAMES:
        first, last = zip(*clicks(game), strict=True)
        figures = statistics.median(first), max(first), statistics.median(last)
        print(f"| `{game.rpartition('/')[2]}` | {' | '.join(f'{1000 * each:.0f}' for each in figures)} |", flush=True)


if __name__ == "__main__":
    main()
