"""Our speed and strength beside OpenSpiel, Pgx and C, on one core: `python -m benchmarks.peers`.

Needs the `peers` extra. Exits with 1 if two programs don't play the same game.
"""

import argparse
import importlib.util
import math
import os
import statistics
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from importlib import metadata

import numpy as np

import balance
from balance.runs.chunks import batch_of
from balance.runs.spec import Plan
from benchmarks import twins
from benchmarks.measuring import (
    Contender,
    Sample,
    c_baseline,
    disagreements,
    estimating,
    hardware,
    interleaved,
    pin_to_one_core,
)
from sims.engine.runtime.batches import run_program

OURS, TWIN = "ours", "twin in C"
SIMULATIONS = 1000
PGX_BATCHES = (64, 1024)  # which is faster depends on the processor
MATCHES = {100: 1200, 1000: 600}  # games, by simulations a move


@dataclass(frozen=True)
class Race:
    title: str
    goal: float  # our rate over the fastest peer's
    contenders: Mapping[str, Contender]


def our_uct(games: int) -> Contender:
    """Simulations that were really run: a search stops once it has proved its move."""
    bots = f"mcts:{SIMULATIONS}"
    games_a_second = estimating("connect_four", games, bots=bots)

    def sample(seed: int) -> Sample:
        rate = games_a_second(seed).rate
        run = Plan.of("connect_four", {"bots": bots, "games": games, "seed": seed}).run(2)
        _, job = run_program(run.game, batch_of(run, 0, games), np.empty(0, np.int64))
        return Sample(rate * int(job["simulated"]) / games)

    return sample


def our_catrina(games: int) -> Contender:
    games_a_second = estimating("catrina", games, bots="random")

    def sample(seed: int) -> Sample:  # C counts outright wins, which a win share doesn't tell
        wins = balance.simulate("catrina", games=games // 10, bots="random", seed=seed, progress=False)["win_1"]
        return replace(games_a_second(seed), outcomes={"first wins": float((wins == 1).mean())}, games=len(wins))

    return sample


def twin_of(bots: str, games: int) -> dict[str, Contender]:
    return {TWIN: twins.contender("connect_four", bots, games)} if twins.library_of("connect_four") else {}


def races(c_catrina: Contender | None) -> Iterator[Race]:
    from benchmarks import peer_open_spiel, peer_pgx

    connect_four = {
        OURS: estimating("connect_four", 4_000_000, bots="random"),
        **twin_of("random", 4_000_000),
        "OpenSpiel": peer_open_spiel.random_connect_four(60_000),
        **{f"Pgx × {batch}": peer_pgx.random_connect_four(2_000_000, batch) for batch in PGX_BATCHES},
    }
    yield Race("Random Connect Four, games a second", 50, connect_four)
    uct = {
        OURS: our_uct(256),
        **twin_of(f"mcts:{SIMULATIONS}", 256),
        "OpenSpiel": peer_open_spiel.uct_connect_four(4, SIMULATIONS),
    }
    yield Race(f"UCT on Connect Four at {SIMULATIONS:,} a move, simulations a second", 60, uct)
    if c_catrina:
        yield Race("Random Catrina, games a second", 1.2, {OURS: our_catrina(5_000_000), "C": c_catrina})
    else:
        print("Catrina is left out: its baseline needs a C compiler and a processor with BMI2.")
    cards = {
        OURS: estimating("campo4", 100_000, lambda means: means["length"], bots="random", players=4),
        "OpenSpiel": peer_open_spiel.random_crazy_eights(deals=200, rollouts=100, players=4),
    }
    yield Race("Four random players: turns of Campo 4 and actions of crazy_eights a second", 2.5, cards)


def run_race(race: Race, rounds: int) -> list[str]:
    """Print the race, and give the outcomes on which a peer disagrees with us."""
    samples = interleaved(race.contenders, rounds)
    print(f"\n{race.title}")
    for name, sample in samples.items():
        outcomes = "".join(f"   {outcome} {rate:.4f}" for outcome, rate in sample.outcomes.items())
        print(f"  {name:<12}{sample.rate:>13,.0f}{outcomes}")
    ours, twin = samples.pop(OURS), samples.pop(TWIN, None)
    fastest = max(samples, key=lambda name: samples[name].rate)
    ratio = ours.rate / samples[fastest].rate
    print(f"  {ratio:.2f} times {fastest}; the goal is {race.goal:g}: {'met' if ratio >= race.goal else 'MISSED'}")
    if twin:
        print(f"  The same games in C, with no statistics: {twin.rate / samples[fastest].rate:.2f} times")
    peers = {name: sample for name, sample in samples.items() if sample.outcomes}
    return [f"{race.title}, {name}, {each}" for name, sample in peers.items() for each in disagreements(ours, sample)]


def run_matches(scale: float) -> None:
    from benchmarks.peer_open_spiel import our_results

    print("\nOur UCT's win share against OpenSpiel's at equal simulations, with a 95% interval")
    for simulations, games in MATCHES.items():
        for solver in (False, True):
            results = our_results(2 * max(10, round(games * scale / 2)), simulations, solver)
            share, error = statistics.fmean(results), 1.96 * statistics.stdev(results) / math.sqrt(len(results))
            verdict = "stronger" if share - error > 0.5 else "WEAKER" if share + error < 0.5 else "no difference shown"
            match = f"{simulations:>5,} a move, its solver {'on ' if solver else 'off'}"
            print(f"  {match}  {share:.3f} ± {error:.3f} in {len(results):,} games: {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="WORD", help="only the races whose title has one of these")
    parser.add_argument("--rounds", type=int, default=5, help="timed rounds for each median; 0 skips the races")
    parser.add_argument("--matches", type=float, default=1, help="a factor on the games in each match; 0 skips them")
    options = parser.parse_args()
    if not all(map(importlib.util.find_spec, ("pyspiel", "pgx"))):
        sys.exit('The peers are not installed. In the project\'s folder, run: pip install ".[peers]"')
    os.environ["JAX_PLATFORMS"] = "cpu"
    pinned = pin_to_one_core()  # before JAX is imported, as it sizes its thread pool by the cores that it may use
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("numba", "open_spiel", "pgx", "jax"))
    print(f"{hardware()}; {versions}")
    print(f"{'One core' if pinned else 'Not pinned'}, processor time, medians of {options.rounds} interleaved rounds")
    different: list[str] = []
    if options.rounds > 0:
        with c_baseline() as c_catrina:
            chosen = [race for race in races(c_catrina) if any(word in race.title for word in options.only or [""])]
            different = [each for race in chosen for each in run_race(race, options.rounds)]
    if options.matches > 0:
        run_matches(options.matches)
    if different:
        sys.exit("\n".join(["These are not the same game:", *different]))


if __name__ == "__main__":
    main()
