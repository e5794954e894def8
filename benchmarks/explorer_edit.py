"""The time from an edit of a game to the explorer's first chart: python -m benchmarks.explorer_edit [FILE...]"""

import random
import re
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import balance
from benchmarks.explorer import PATIENCE, within
from benchmarks.measuring import hardware

GAMES = "examples/sky_regatta/sky_regatta.py", "tests/everyday/games/cider_press.py"
_SCORE = "\n\ndef score(state, rules, seat):\n    return earlier_score(state, rules, seat) + {}\n"


def _part(explorer: Any, kind: str) -> Any:
    return next(each for each in within(explorer) if f"tb-{kind}" in each._dom_classes or each.tooltip == kind)


def after_an_edit(path: Path) -> tuple[int, list[tuple[float, float]]]:
    """The rough chart's games; and the seconds on the clock and of the processor to it, and to the first compiled."""
    text = path.read_text(encoding="utf-8").replace("def score(", "def earlier_score(")
    text += _SCORE.format(random.randrange(10**6))  # so that no cache has it
    explorer = balance.explore(path)
    for thread in threading.enumerate():
        if thread.name == "balance-explorer":
            thread.join(PATIENCE)
    marks, games, done = list[tuple[float, float]](), list[int](), threading.Event()

    def note_the_time(change: Any) -> None:
        rough = re.search(r"its first ([\d,]+) games", _part(explorer, "findings").value)
        if "<img" in change.new and not done.is_set() and not (rough and marks):
            marks.append((time.perf_counter() - start[0], time.process_time() - start[1]))
            games.append(int(rough[1].replace(",", ""))) if rough else done.set()

    _part(explorer, "place").observe(lambda _: _part(explorer, "drawing").observe(note_the_time, "value"), "children")
    path.write_text(text, encoding="utf-8")
    start = time.perf_counter(), time.process_time()
    _part(explorer, "Take up any edit of the game").click()
    if not done.wait(PATIENCE):
        raise TimeoutError(f"The explorer of {path.name} drew nothing.")
    explorer.close()
    return sum(games), [marks[0], marks[-1]]


def main() -> None:
    headings = ["Game", "First chart (s)", "Its processor time (s)", "Its games"]
    headings += ["First compiled chart (s)", "Its processor time (s)"]
    print(f"{hardware()}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for game in map(Path, sys.argv[1:] or GAMES):
        with tempfile.TemporaryDirectory() as folder:
            games, (first, compiled) = after_an_edit(shutil.copytree(game.parent, Path(folder, "game")) / game.name)
        figures = [*(f"{each:.1f}" for each in first), str(games), *(f"{each:.1f}" for each in compiled)]
        print(f"| `{game.name}` | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
