"""How long a report takes, warm, on every core: `python -m benchmarks.reports [effort [game ...]]`."""

import sys
import tempfile
import time

import balance
from benchmarks.measuring import hardware

GAMES = ("catrina", "campo4", "fiesta", "big_bazar")
LIMITS = {"quick": 30, "standard": 480}  # seconds on two cores, the mend included


def main(effort: str = "quick", *games: str) -> None:
    print(hardware())
    with tempfile.TemporaryDirectory() as folder:
        for game in games or GAMES:
            balance.report(game, folder, effort="quick", games=1)  # compiles all that a report needs
            start = time.perf_counter()
            balance.report(game, folder, effort=effort, progress=False)
            seconds = time.perf_counter() - start
            share = f", {seconds / LIMITS[effort]:.2f} of the limit" if effort in LIMITS else ""
            print(f"{game:<10} {effort}: {seconds:5.1f} s{share}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
