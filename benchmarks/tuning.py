"""`tune` against a full grid, and its search against Optuna's TPE, on problems whose answers are known exactly.

Run `python -m benchmarks.tuning`. It counts games and right answers, so its figures are the same on any machine.
"""

import importlib.util
import itertools
import statistics
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any
from unittest import mock

import numpy as np

import balance
from balance.experiments import tune
from balance.experiments.grid import Cell, Grid
from balance.experiments.search import large_grids
from balance.experiments.search.racing import Entry, change_size, entries_of, play_up_to
from balance.runs.spec import Plan
from balance.studies.catrina import census
from sims.games.fiesta.exact import odds_by_bones

SEEDS = 40
RIGHT_RATE = 0.95
LADDER = (125, 250, 500, 1000, 2000, 4000, 8000)  # games for each setting
SEARCH_SEEDS, SEARCH_GAMES = 3, 8000
Exact = Callable[[dict[str, Any]], Mapping[str, float]]


@dataclass
class Problem:
    name: str
    game: str
    vary: dict[str, Sequence[Any]]
    target: dict[str, tuple[float, float]]
    run: dict[str, Any]
    exact: Exact

    @cached_property
    def grid(self) -> Grid:
        return Grid.of(Plan.of(self.game, self.run), self.vary)

    def size(self, cell: Cell) -> float | None:
        """The cell's distance from the printed rules, or None if it isn't a valid game."""
        run = self.grid.run(self.run["players"], cell)
        return run and change_size(self.grid, run)

    def miss(self, means: Mapping[str, Any]) -> Any:
        outside = [np.maximum(low - means[name], means[name] - high) for name, (low, high) in self.target.items()]
        return np.maximum(np.max(outside, axis=0), 0)

    def true_miss(self, cell: Cell) -> float:
        return float(self.miss(self.exact(self.grid.keys_of(cell))))

    def tune(self, games: int, seed: int) -> tuple[Cell, int]:
        tuned = balance.tune(self.game, self.vary, self.target, games=games, seed=seed, workers=1, **self.run)
        return tuple(tuned[key].iloc[0] for key in self.vary), tuned.attrs["games_played"]


def fiesta(name: str, players: int, vary: dict[str, Sequence[Any]], **target: tuple[float, float]) -> Problem:
    odds = cache(odds_by_bones)

    def exact(setting: dict[str, Any]) -> Mapping[str, float]:
        others = {key: value for key, value in setting.items() if key != "golden_bones"}
        return vars(odds(players, **others)[setting["golden_bones"]])

    return Problem(name, "fiesta", vary, target, {"players": players, "rules": {"model": "independent"}}, exact)


def catrina(name: str, size: int, vary: dict[str, Sequence[Any]], **target: tuple[float, float]) -> Problem:
    def exact(setting: dict[str, Any]) -> Mapping[str, float]:
        boards = census({"size": size, **setting})
        return {"win_1": (boards["first_wins"] + boards["draws"] / 2) / boards["boards"]}

    return Problem(name, "catrina", vary, target, {"players": 2, "bots": "random", "rules": {"size": size}}, exact)


def full_grid(problem: Problem, sizes: Mapping[Cell, float], right: set[Cell]) -> tuple[int, float]:
    """The fewest games for each setting at which a full grid is right often enough, and its rate there.

    It chooses as `tune` does. All its settings play the same deals, and it plays no games to confirm its answer.
    """
    cells = list(sizes)
    played: dict[str, list[Any]] = {name: [] for name in problem.target}
    for cell in cells:
        run = problem.run | {"rules": problem.run["rules"] | problem.grid.keys_of(cell)}
        frame = balance.simulate(problem.game, games=SEEDS * LADDER[-1], **run)
        for name in played:
            running = frame[name].to_numpy(float).reshape(SEEDS, -1).cumsum(axis=1)
            played[name].append(running[:, np.array(LADDER) - 1] / LADDER)
    misses = problem.miss({name: np.array(means) for name, means in played.items()})
    for rung, games in enumerate(LADDER):  # noqa: B007
        picks = [np.lexsort((list(sizes.values()), misses[:, trial, rung]))[0] for trial in range(SEEDS)]
        if (rate := statistics.fmean(cells[pick] in right for pick in picks)) >= RIGHT_RATE:
            break
    return games, rate


def race_against_grid(problem: Problem) -> str:
    sizes = {cell: size for cell in problem.grid.cells() if (size := problem.size(cell)) is not None}
    standings = {cell: (problem.true_miss(cell), size) for cell, size in sizes.items()}
    right = {cell for cell in sizes if standings[cell] == min(standings.values())}
    games, grid_rate = full_grid(problem, sizes, right)
    for most in (games, 2 * games, 4 * games):
        answers = [problem.tune(most, seed) for seed in range(1, SEEDS + 1)]
        if (rate := statistics.fmean(cell in right for cell, _ in answers)) >= min(grid_rate, RIGHT_RATE):
            break
    used, whole = statistics.fmean(count for _, count in answers), games * len(sizes)
    figures = f"{grid_rate:>6.0%} {whole:>9,} {rate:>6.0%} {used:>9,.0f} {used / whole:>7.2f}"
    return f"{problem.name:<34} {len(sizes):>8} {figures}"


def tpe_search(cells: int) -> Callable[..., list[Entry]]:
    """`large_grids.search` with TPE's choice of up to `cells` cells, and the same games a cell, finalists and race."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)

    def search(workers: Any, grid: Grid, players: int, goals: Any, log: Any) -> list[Entry]:
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=grid.plan.seed, multivariate=True))
        study.enqueue_trial(dict(zip(grid.axes, large_grids.printed_place(grid, players), strict=True)))
        tried: dict[Cell, Entry] = {}
        for _ in range(2 * cells):  # a cell that is asked for again, or is no game, costs no games
            trial = study.ask()
            cell = tuple(values[trial.suggest_int(key, 0, len(values) - 1)] for key, values in grid.axes.items())
            if cell not in tried and (entries := entries_of(grid, grid.runs(players, [cell]), goals)):
                play_up_to(workers, entries, large_grids.PART)
                tried[cell] = entries[0]
            study.tell(trial, 10 * tried[cell].miss + tried[cell].size if cell in tried else 1000)
            if len(tried) == cells:
                break
        return large_grids.finalists(sorted(tried.values(), key=Entry.standing))

    return search


def search_against_tpe(problem: Problem) -> str:
    meeting = (cell for cell in itertools.product(*problem.vary.values()) if _meets(problem, cell))
    least = min(size for cell in meeting if (size := problem.size(cell)) is not None)
    budgets: list[int] = []

    def own(workers: Any, grid: Grid, players: int, goals: Any, log: list[Any]) -> list[Entry]:
        entries = large_grids.search(workers, grid, players, goals, log)
        budgets.append(len(log))
        return entries

    searches: dict[str, Callable[[int], Any]] = {"own": lambda place: own}
    if importlib.util.find_spec("optuna"):
        searches["TPE"] = lambda place: tpe_search(budgets[place])
    lines = []
    for name, search in searches.items():
        answers = []
        for seed in range(SEARCH_SEEDS):
            with mock.patch.object(tune, "search", search(seed)):
                answers.append(problem.tune(SEARCH_GAMES, seed))
        met = [problem.size(cell) or 0 for cell, _ in answers if _meets(problem, cell)]
        excess = f"{abs(statistics.fmean(met) - least):.3f}" if met else "-"
        used = statistics.fmean(count for _, count in answers)
        figures = f"{len(met):>3} of {SEARCH_SEEDS} {excess:>8} {used:>9,.0f}"
        lines.append(f"{problem.name:<34} {problem.grid.size:>8,} {name:>6} {figures}")
    return "\n".join(lines)


def _meets(problem: Problem, cell: Cell) -> bool:
    try:
        return problem.true_miss(cell) == 0
    except ValueError:  # no valid game
        return False


BONES, MISSES, KOMI = {"golden_bones": range(25)}, {"misses_allowed": range(4)}, {"komi": np.arange(-10, 10.5, 0.5)}
TIES = {"catrina_tie": ("nobody", "first", "second")}
LARGE = BONES | MISSES | {"bone_misses_allowed": range(3), "accuracy": [n / 100 for n in range(40, 96)]}
RACED = (
    fiesta("Fiesta, 6: bones", 6, BONES, all_found=(0.42, 0.48)),
    fiesta("Fiesta, 8: bones, misses", 8, BONES | MISSES, all_found=(0.47, 0.53)),
    catrina("Catrina: komi", 5, KOMI, win_1=(0.27, 0.33)),
    catrina("Catrina, size 3: komi, ties", 3, KOMI | TIES, win_1=(0.22, 0.28)),
)
SEARCHED = (
    fiesta("Fiesta, 8: one target", 8, LARGE, all_found=(0.77, 0.83)),
    fiesta("Fiesta, 6: two targets", 6, LARGE, all_found=(0.47, 0.53), bones_spent=(1.8, 2.2)),
    fiesta("Fiesta, 5: a narrow valley", 5, LARGE, found_share=(0.5, 0.54), bones_spent=(3, 4)),
)


def measured(place: int) -> str:
    """A problem is named by its place, as its solver can't be sent to another process."""
    warnings.simplefilter("ignore")
    return race_against_grid(RACED[place]) if place < len(RACED) else search_against_tpe(SEARCHED[place - len(RACED)])


def main() -> None:
    with ProcessPoolExecutor() as pool:
        lines = pool.map(measured, range(len(RACED) + len(SEARCHED)))
        print(f"{'':<34} {'':>8} {'full grid':>16} {'tune':>16}")
        print(f"{'Problem':<34} {'settings':>8} {'right':>6} {'games':>9} {'right':>6} {'games':>9} {'ratio':>7}")
        print(*itertools.islice(lines, len(RACED)), sep="\n")
        print(f"\n{'Problem':<34} {'settings':>8} {'search':>6} {'meets':>8} {'excess':>8} {'games':>9}")
        print(*lines, sep="\n")
    print("excess: how much larger the change is than the smallest that meets the target, in parts of a range")
    if not importlib.util.find_spec("optuna"):
        print("Install optuna to measure TPE beside it.")


if __name__ == "__main__":
    main()
