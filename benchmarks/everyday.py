"""The speed of games in everyday Python, as ratios from one run: `python -m benchmarks.everyday [word]`."""

import json
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import (
    Contender,
    Sample,
    disagreements,
    estimating,
    hardware,
    interleaved,
    pin_to_one_core,
)
from sims.engine.checked_play import is_interpreted
from sims.engine.contract.loading import load_game

HERE = Path(__file__).parent
SAMPLES = sorted(HERE.parent.glob("tests/everyday/games/*.py"))
WITH_HOOKS = {"pig": "pig", "sky_regatta": str(HERE.parent / "examples/sky_regatta/sky_regatta.py")}
PLAIN_GAMES, COMPILED_GAMES, ROUNDS = 300, 100_000, 3


def plain(path: Path, players: int) -> Contender:
    """The driver stands in for `sims`, so it has a process of its own. It times only its games."""

    def sample(seed: int) -> Sample:
        options = ["--players", str(players), "--games", str(PLAIN_GAMES), "--seed", str(seed)]
        command = [sys.executable, str(HERE / "plain_driver.py"), str(path), *options]
        found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        return Sample(found["games_per_second"], {"first's share": found["measures"]["win_1"][0]}, PLAIN_GAMES)

    return sample


def told(title: str, value: float, goal: float, note: str = "") -> float:
    print(f"  {title:<26}{value:>7.2f}  at least {goal:g}: {'met' if value >= goal else 'MISSED':<8}{note}", flush=True)
    return value


def ratio(title: str, script: Path, players: int, games: int, other: Contender, goal: float) -> float:
    assert not is_interpreted(load_game(script)), f"{script} isn't compiled"
    compiled = estimating(str(script), games, players=players, bots="random")
    mine, theirs = interleaved({"script": compiled, "other": other}, ROUNDS).values()
    if apart := disagreements(mine, theirs):
        raise SystemExit(f"{title}: they aren't playing one game. {apart}")
    return told(title, mine.rate / theirs.rate, goal, f"{mine.rate:,.0f} games a second")


def main(word: str = "") -> None:
    pin_to_one_core()
    print(f"{hardware()}. Random play on one core, in processor time.\nAgainst plain Python:")
    ratios = []
    for path in (path for path in SAMPLES if word in path.stem):
        players = load_game(path).default_players
        ratios.append(ratio(f"{path.stem}, {players} players", path, players, COMPILED_GAMES, plain(path, players), 30))
    if not word:
        told("the median", statistics.median(ratios), 60)
    print("Against the same game with hooks:")
    for name, game in WITH_HOOKS.items():
        if word in name:
            players, games = load_game(game).default_players, 2 * COMPILED_GAMES
            hooks = estimating(game, games, players=players, bots="random")
            ratio(f"{name}, {players} players", HERE / f"scripts/{name}.py", players, games, hooks, 0.5)


if __name__ == "__main__":
    main(*sys.argv[1:2])
