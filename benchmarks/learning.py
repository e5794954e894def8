"""How strong the bots that teach themselves become at `standard` effort.

Run `python -m benchmarks.learning`, with seeds or words to choose among the tests: `0 1 pig campo4`. Each test takes a
minute or two of one core for each seed. No learner ever calls a game's own bots or its `playout_move`.
"""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import balance

TESTS = Path(__file__).parents[1] / "tests"
EVERYDAY = ("bell_ringers", "cider_press", "fog_runners", "magpie", "rock_pools", "saltmarsh")
ONE_CORE: dict[str, Any] = {"workers": 1, "progress": False}


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def share(game: Any, bot: Any, table: str, players: int, games: int, seed: int) -> str:
    """Over every seat. An unfinished game is not won."""
    wins = []
    for seat in range(players):
        bots = [bot if other == seat else table for other in range(players)]
        frame = balance.simulate(game, players=players, bots=bots, games=games // players, seed=seed, **ONE_CORE)
        wins += frame[f"win_{seat + 1}"].fillna(0).tolist()
    mean = sum(wins) / len(wins)
    return f"{mean:.3f} ± {1.96 * (sum((win - mean) ** 2 for win in wins)) ** 0.5 / len(wins):.3f} against {table}"


def seconds_a_move(game: Any, bot: Any, players: int, games: int) -> float:
    play = partial(balance.simulate, game, players=players, bots=bot, **ONE_CORE)
    play(games=1)
    frame, seconds = timed(partial(play, games=games))
    return float(seconds / frame["length"].sum())


def learned(game: Any, players: int, tables: dict[str, int], seed: int) -> str:
    bot, seconds = timed(lambda: balance.learn(game, players=players, seed=seed, **ONE_CORE))
    results = [share(game, bot, table, players, games, seed) for table, games in tables.items()]
    for search in (table for table in tables if table.startswith("mcts")):
        ratio = seconds_a_move(game, bot, players, 200) / seconds_a_move(game, search, players, tables[search] // 20)
        results.append(f"{ratio:.3f} of its time a move")
    return f"{'; '.join(results)}; learned in {seconds:.0f} s"


def exploited(game: Any, against: Any, seed: int, **run: Any) -> str:
    frame, seconds = timed(lambda: balance.find_exploits(game, against, seed=seed, **run, **ONE_CORE))
    seats = [f"seat {row.seat} {row.win_share:.3f} (usually {row.usual_share:.3f})" for row in frame.itertuples()]
    return f"{'; '.join(seats)}; found in {seconds:.0f} s. Seat 2: {frame['strategy'].iloc[-1]}"


def mixed(game: Path, seed: int) -> str:
    return exploited(game, balance.learn(game, seed=seed, **ONE_CORE), seed, effort="quick", games=100_000)


def _script(name: str) -> Callable[[int], str]:
    own = {"money_only": 10_000} if name == "cider_press" else {}
    players = 4 if name == "bell_ringers" else 2
    return partial(learned, TESTS / "everyday" / "games" / f"{name}.py", players, own | {"mcts:100": 400})


CASES: dict[str, Callable[[int], str]] = {
    "campo4, 2 players (0.88)": partial(exploited, "campo4", "heuristic", players=2),
    "campo4, 4 players (0.31)": partial(learned, "campo4", 4, {"heuristic": 20_000}),
    "catrina, komi 0.5 (0.99 in seat 2)": partial(exploited, "catrina", "mcts:1000", rules={"komi": 0.5}),
    "pig (0.485)": partial(learned, "pig", 2, {"perfect": 40_000}),
    "connect_four (0.85)": partial(learned, "connect_four", 2, {"mcts:1000": 1000}),
    **{name: _script(name) for name in EVERYDAY},
    "bluff (0.516 and 0.544 at most)": partial(mixed, TESTS / "learning" / "games" / "bluff.py"),
    "duel (0.53 at most)": partial(mixed, TESTS / "learning" / "games" / "duel.py"),
}


def main(words: list[str]) -> None:
    warnings.simplefilter("ignore")
    names = [word for word in words if not word.isdecimal()]
    for seed in [int(word) for word in words if word.isdecimal()] or range(3):
        for name, case in CASES.items():
            if not names or any(word in name for word in names):
                print(f"{name}, seed {seed}: {case(seed)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
