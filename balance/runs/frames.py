"""`simulate`: runs played into a frame, a row for each game."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from balance.runs.chunks import chunks_of
from balance.runs.limits import OR_RECORD, refuse_endless
from balance.runs.memory import free_memory
from balance.runs.spec import Plan, Run, RunOptions
from balance.runs.workers import Workers
from sims.engine.contract.loading import GameLike
from sims.engine.kernel.records import Lines
from sims.engine.runtime.results import Output
from sims.errors import BalanceError


def frame_columns(runs: Sequence[Run]) -> list[tuple[Output, np.dtype[Any]]]:
    """The columns of the largest table. One that a smaller table lacks must be able to hold "missing"."""
    everywhere = set.intersection(*({line.name for line in run.outputs} for run in runs))
    widest = max(runs, key=lambda run: run.players).outputs
    return [(line, np.dtype(line.dtype if line.name in everywhere or line.names else float)) for line in widest]


def frame_attrs(plan: Plan, runs: Sequence[Run]) -> dict[str, Any]:
    lines = [line for line, _ in frame_columns(runs)]
    return plan.attrs() | {
        "games": [run.games for run in runs],
        "labels": [line.name for line in lines if not line.quantity],
        "shares": [line.name for line in lines if line.share],
    }


class FrameBuilder:
    """Fills a frame's columns in place, so that no row is ever held twice."""

    def __init__(self, runs: Sequence[Run], rows: int) -> None:
        self._columns = frame_columns(runs)
        self._arrays: dict[str, NDArray[Any]] = {"players": np.empty(rows, np.int32)}
        self._arrays |= {line.name: np.empty(rows, dtype) for line, dtype in self._columns}

    def put(self, run: Run, row: int, lines: Lines) -> None:
        rows = slice(row, row + lines.shape[1])
        played: Mapping[str, Lines] = {output.name: line for output, line in zip(run.outputs, lines, strict=True)}
        self._arrays["players"][rows] = run.players
        for output, _ in self._columns:
            self._arrays[output.name][rows] = played.get(output.name, -1 if output.names else np.nan)

    def frame(self, first: int = 0) -> pd.DataFrame:
        columns: dict[str, Any] = dict(self._arrays)
        for output, _ in self._columns:
            if output.names:
                columns[output.name] = pd.Categorical.from_codes(columns[output.name], pd.Index(output.names))
        index = pd.RangeIndex(first, first + len(columns["players"]), name="game")
        return pd.DataFrame(columns, index=index, copy=False)


def _refuse_too_many(runs: Sequence[Run]) -> None:
    rows = sum(run.games for run in runs)
    needed = rows * (4 + sum(dtype.itemsize for _, dtype in frame_columns(runs)))
    if needed > 2**26 and needed > 0.8 * (free := free_memory()):
        raise BalanceError(
            f"{rows:,} games need {needed / 1e9:,.1f} GB of memory as a frame, and {free / 1e9:,.1f} GB is free. "
            "Ask for fewer games; or use estimate, which keeps no rows; or record, which writes them to disk."
        )


def keep_lines(lines: Lines) -> Lines:
    return lines


def frame_of(workers: Workers, plan: Plan, runs: Sequence[Run]) -> pd.DataFrame:
    rows = sum(each.games for each in runs)
    builder, row = FrameBuilder(runs, rows), 0
    workers.expect(rows)
    for chunk, lines in workers.play(chunk for each in runs for chunk in chunks_of([each], keep_lines)):
        builder.put(chunk.runs[0], row, lines)
        row += chunk.count
    frame = builder.frame()
    frame.attrs.update(frame_attrs(plan, runs))
    return frame


def simulate(game: GameLike, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """Play games, and give a row for each.

    Parameters
    ----------
    game : str or path
        A built-in name, the path of a game file, or a game made in a notebook cell.
    games : int
        For each player count: 100,000 unless the bots search.
    players : int or list of int
        One count, or several.
    bots : str or list of str
        ``"random"``, ``"heuristic"``, ``"mcts:N"`` or a game's own; a list goes seat by seat.
    rules : dict or path
        Parameters to change, or a TOML file of them.
    seed : int
        The same seed gives the same games.
    feel : bool
        Add lead changes, comebacks, margins and the like.
    workers, executor, progress
        How the games are played, which changes no result: on every core, with a bar where a person is watching.

    Returns
    -------
    pandas.DataFrame
        ``players``, ``length``, ``finished``, each seat's ``score_k`` and ``win_k``, then the game's own columns.

    Examples
    --------
    >>> games = simulate("pig", games=1000, players=3)
    >>> games.shape, round(float(games[["win_1", "win_2", "win_3"]].mean().sum()), 9)
    ((1000, 9), 1.0)
    """
    plan = Plan.of(game, run)
    runs = plan.runs()
    _refuse_too_many(runs)
    refuse_endless(plan, runs, OR_RECORD)
    with Workers(**plan.means) as workers:
        return frame_of(workers, plan, runs)
