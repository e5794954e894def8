"""What solving costs, at its limits too: `python -m benchmarks.solving [word]`. Each case has a process of its own."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import balance
from balance.learning.solving.pairings import find_pairings
from balance.learning.solving.prove import prove
from balance.runs.spec import Plan
from sims.engine.contract.loading import define_game
from sims.games import connect_four

# The worst case for memory: nearly every position can lead to every other, so none is settled until the end.
WARREN = """
import sims
PLAYERS = 2
class Rules(sims.Rules):
    rooms: int = sims.printed(9_900_000, low=100, high=100_000_000, doc="Rooms")
class State(sims.State):
    room: int
    seat: int
def turn(state, rules):
    return sims.OVER if state.room % 10 == 9 else state.seat
def moves(state, rules, legal):
    for door in range(6):
        legal.add(door)
def play(state, rules, move, rng):
    state.room = (state.room * 48271 + move * 7919 + 1) % 2147483647 % rules.rooms
    state.seat = 1 - state.seat
def score(state, rules, seat):
    return seat == state.seat
"""

SMALL_FOUR = Path(connect_four.__file__).read_text("utf-8").replace("COLUMNS, ROWS = 7, 6", "COLUMNS, ROWS = 4, 6")
WRITTEN = {"warren": WARREN, "small_four": SMALL_FOUR}


def solving(game: str, small: dict[str, int], rules: dict[str, int]) -> Callable[[bool], str]:
    def case(warming: bool) -> str:
        try:
            frame = balance.solve(
                define_game(game, WRITTEN[game]) if game in WRITTEN else game, rules=small if warming else rules
            )
        except balance.BalanceError as refusal:
            return str(refusal)
        return f"{frame['positions'][0]:,} positions; seat 1 wins {frame['win_share'][0]:.6f}"

    return case


def pairing(warming: bool) -> str:
    run = Plan.of("catrina", {"rules": {"komi": 0.5}, "seed": int(warming)}).run(2, 1)
    return find_pairings(run, 1, 3)[0].strategy[0]


def proof(warming: bool) -> str:
    run = Plan.of("catrina", {"rules": {"komi": 0.5, "size": 3 if warming else 5}}).run(2, 1)
    return f"sure of {prove(run, 1, 'mirror')}"


CASES = {
    "pig": solving("pig", {"target": 50}, {}),
    "connect_four": solving("connect_four", {}, {}),
    "small_four": solving("small_four", {}, {}),
    "warren": solving("warren", {"rooms": 100_000}, {}),
    "pairing": pairing,
    "proof": proof,
}


def measure(name: str) -> None:
    if name.endswith("four"):  # an answer is remembered, so another game compiles the solver
        CASES["pig"](True)
    else:
        CASES[name](True)
    began = time.process_time()
    said = CASES[name](False)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"{name}: {time.process_time() - began:.1f} s of CPU, {peak:.2f} GB at the peak. {said}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure(sys.argv[1])
    for case in CASES if len(sys.argv) == 1 else ():
        subprocess.run([sys.executable, "-m", "benchmarks.solving", case], check=True)
