"""`sweep`: every measure over a grid of settings."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice
from typing import Unpack

import pandas as pd

from balance.experiments.grid import Grid, Vary
from balance.experiments.result_info import described, result_frame
from balance.experiments.summary import Measures, summary_rows
from balance.experiments.tallying import measuring, tallies
from balance.runs.limits import refuse_endless
from balance.runs.rules import RuleSet
from balance.runs.spec import Plan, RunOptions
from balance.runs.workers import Workers
from balance.stats.measures import Schema, measure_names, refuse_unknown
from balance.text.wording import note
from sims.engine.contract.loading import GameLike
from sims.errors import BalanceError

MOST_CELLS = 20_000
_ADVICE = "Try fewer values or games; or use tune, which doesn't play every cell."


def _refuse_too_large(grid: Grid) -> None:
    """Judged from a few cells, since even listing them all could take long."""
    cells = grid.size * len(grid.plan.players)
    probe = replace(grid, left_out=[])
    stride = max(1, min(grid.size, 100_000) // 20)
    some = [run for n in grid.plan.players for _, run in probe.runs(n, islice(grid.cells(), 0, 100_000, stride))]
    shares = [(cells + place) // len(some) for place in range(len(some))]
    refuse_endless(grid.plan, [replace(run, games=run.games * n) for run, n in zip(some, shares, strict=True)], _ADVICE)
    if cells > MOST_CELLS:
        raise BalanceError(f"This grid has {cells:,} cells, and a sweep takes {MOST_CELLS:,} at most. {_ADVICE}")


def sweep_grid(grid: Grid, names: Sequence[str], lent: Workers | None = None) -> tuple[pd.DataFrame, list[str]]:
    """The sweep, and what should be said about it. It starts its own workers unless some are `lent`."""
    cells = [each for players in grid.plan.players for each in grid.runs(players, grid.cells())]
    if not cells:
        raise grid.nothing_valid()
    refuse_unknown(names, (Schema.of(each, names) for _, each in cells), grid.plan.game.name)
    with nullcontext(lent) if lent else Workers(**grid.plan.means) as workers:
        counted = tallies(workers, [each for _, each in cells], names)
    played = [(each.players, cell, tally) for (cell, each), tally in zip(cells, counted, strict=True)]
    rows = [row for n, cell, tally in played for row in summary_rows(grid.keys_of(cell) | {"players": n}, tally, names)]
    frame = described(result_frame(rows, grid.plan.attrs()), ((n, tally) for n, _, tally in played))
    frame.attrs.update(vary=list(grid.axes), measures=list(names), left_out=grid.left_out)
    frame.attrs["printed"] = {
        key: {str(n): RuleSet(grid.plan.game).value(key, n) for n in {n for n, _, _ in played}}
        for key in grid.axes
        if key != "bots"
    }
    return frame, [*([grid.left_out_note()] if grid.left_out else []), *grid.idle_notes(played)]


def sweep(game: GameLike, vary: Vary, *, measures: Measures = None, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """Play every combination of some settings, on the same deals.

    Parameters
    ----------
    game : str or path
    vary : dict
        Maps a parameter, ``"bots"`` or ``"players"`` to the values to try. A name alone means its whole range.
    measures : str or list of str, optional
        Only these measures; the first is the one that `plot.sweep` draws.
    **run
        As for `simulate`; `games` is for each cell.

    Returns
    -------
    pandas.DataFrame
        A column for each key of `vary`, then as `summary`. A cell that isn't a valid game is left out with a warning.

    Examples
    --------
    >>> table = sweep("pig", {"target": [50, 100]})
    >>> table.query("measure == 'length'")["estimate"].round(-1).tolist()
    [60.0, 120.0]
    """
    names = measure_names(measures)
    grid = Grid.of(measuring(Plan.of(game, run), names), vary)
    _refuse_too_large(grid)
    frame, doubts = sweep_grid(grid, names)
    for sentence in doubts:
        note(frame, sentence, warn=True)
    return frame
