"""The speed of the built-in games, beside a baseline in C from the same run: `python -m benchmarks.speed`."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import balance
from balance.runs.workers import core_count
from benchmarks.measuring import (
    Contender,
    Sample,
    c_baseline,
    estimating,
    hardware,
    interleaved,
    pin_to_one_core,
    timed,
)

FRAME_GAMES = 5_000_000
SCALING_GAMES = 8_000_000
STARTED = ("catrina", "campo4", "fiesta", "big_bazar")
CHANGES: tuple[dict[str, Any], ...] = (
    {"komi": 1},
    {"pie_rule": True},
    {"turn_order": "one_two_two"},
    {"capture": "all_groups"},
    {"contact": "diagonal"},
)


@dataclass(frozen=True)
class Row:
    title: str
    value: float
    note: str = ""

    def __str__(self) -> str:
        return f"  {self.title:<56}{self.value:>7.3f}  {self.note}".rstrip()


def turns(means: Any) -> float:
    return float(means["length"])


PACES = {
    "Campo 4, 4 players, random: turns": estimating("campo4", 25_000, turns, players=4, bots="random"),
    "Campo 4, 4 players, heuristic: turns": estimating("campo4", 25_000, turns, players=4, bots="heuristic"),
    "Fiesta, 6 players, independent: games": estimating("fiesta", 1_000_000, players=6, rules={"model": "independent"}),
    "Fiesta, 6 players, chain: games": estimating("fiesta", 60_000, players=6, rules={"model": "chain"}),
    "Big Bazar, 4 players: games": estimating("big_bazar", 80_000, players=4),
}


def elapsed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def first_games(game: str) -> float:
    """Processor seconds for a new process to give 10,000 games."""
    command = [sys.executable, "-c", f"import balance; balance.simulate({game!r}, games=10_000, progress=False)"]
    before = os.times()
    subprocess.run(command, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def starts(games: Iterable[str]) -> Iterator[Row]:
    for game in games:
        yield Row(f"{game}, cold cache", first_games(game))
        yield Row(f"{game}, warm cache", first_games(game))


def scaling(c_catrina: Contender, rounds: int) -> Row:
    def ours(workers: int) -> float:
        games = SCALING_GAMES * workers
        return elapsed(lambda: balance.estimate("catrina", games=games, bots="random", workers=workers, progress=False))

    def copies(count: int) -> float:
        with ThreadPoolExecutor(count) as threads:
            return elapsed(lambda: list(threads.map(c_catrina, range(count))))

    balance.estimate("catrina", games=SCALING_GAMES // 8, bots="random", progress=False)  # loads the compiled code
    gains = [(2 * ours(1) / ours(2), 2 * copies(1) / copies(2)) for _ in range(rounds)]
    our_gain, c_gain = map(statistics.median, zip(*gains, strict=True))
    return Row("Our gain over that of two copies of C", our_gain / c_gain, note=f"{our_gain:.2f} and {c_gain:.2f}")


def catrina_frame(seed: int) -> Any:
    return balance.simulate("catrina", games=FRAME_GAMES, bots="random", seed=seed, workers=1, progress=False)


def rates(c_catrina: Contender, rounds: int) -> Iterator[Row]:
    def simulating(seed: int) -> Sample:
        return Sample(FRAME_GAMES / timed(lambda: catrina_frame(seed))[1])

    contenders = {
        "C": c_catrina,
        "estimate": estimating("catrina", FRAME_GAMES, bots="random"),
        "simulate": simulating,
        **{str(rules): estimating("catrina", FRAME_GAMES, bots="random", rules=rules) for rules in CHANGES},
        **PACES,
    }
    for rules in CHANGES:  # with the uncounted round, that is long enough to earn a tailored program
        contenders[str(rules)](0)
    rate = {name: sample.rate for name, sample in interleaved(contenders, rounds).items()}
    note = {name: f"{each:,.0f} games a second" for name, each in rate.items()}
    both = f"{note['estimate']}; C plays {rate['C']:,.0f}"
    yield Row("Random Catrina through estimate, over C", rate["estimate"] / rate["C"], note=both)
    for name in map(str, CHANGES):
        yield Row(f"The same with {name}", rate[name] / rate["C"], note=note[name])
    yield Row("simulate over estimate, 5 million games", rate["simulate"] / rate["estimate"], note=note["simulate"])
    yield Row("Bytes a game in that frame", catrina_frame(0).memory_usage(deep=True).sum() / FRAME_GAMES)
    for title in PACES:
        yield Row(f"{title}, over C's games", rate[title] / rate["C"], note=f"{rate[title]:,.0f} a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="timed rounds for each median")
    parser.add_argument("--starts", nargs="*", default=STARTED, metavar="GAME", help="the games whose start is timed")
    options = parser.parse_args()
    rounds = max(1, options.rounds)
    print(hardware())
    with tempfile.TemporaryDirectory() as cache, c_baseline() as c_catrina:
        os.environ["TABLETOP_BALANCE_CACHE"] = cache
        print("\nProcessor seconds from a new process to its first 10,000 games")
        for row in starts(options.starts):
            print(row, flush=True)
        if c_catrina is None:
            sys.exit("The other figures rest on a baseline that needs a C compiler and a processor with BMI2.")
        print("\nTwo workers against one, by the clock")
        print(scaling(c_catrina, rounds) if core_count() > 1 else "  This machine has one core.", flush=True)
        print(f"\n{'One core' if pin_to_one_core() else 'Not pinned'}, processor time, medians of {rounds} rounds")
        for row in rates(c_catrina, rounds):
            print(row)


if __name__ == "__main__":
    main()
