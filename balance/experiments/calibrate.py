"""`calibrate`: the values of a game's assumptions under which bots' results look most like people's."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Unpack

import pandas as pd

from balance.experiments.grid import Grid, Vary
from balance.experiments.result_info import result_frame
from balance.experiments.simulated_moments import GAMES, Evidence, Outcome, fitted, spread_out
from balance.experiments.tables import tables_of
from balance.playtests import read_playtests
from balance.runs.rules import find_parameter
from balance.runs.spec import Plan, Run, RunOptions
from balance.runs.workers import Workers
from balance.text.wording import note, written
from sims.engine.contract.game import Game
from sims.engine.contract.loading import GameLike
from sims.errors import BalanceError, listing

MOST_CELLS = 400
MISFIT_RISK = 0.002  # a false "nothing fits" sends a designer off to mend a model that was right


@dataclass(frozen=True)
class ExplainedSheet:
    """A path with the command's `--column` flags, as read and as typed."""

    path: str
    columns: Mapping[str, object] | None
    typed: Sequence[str]

    def __fspath__(self) -> str:
        return self.path


Playtests = pd.DataFrame | str | os.PathLike[str]


def playtest_frame(playtests: Playtests) -> pd.DataFrame:
    if isinstance(playtests, pd.DataFrame):
        return playtests
    return read_playtests(playtests, playtests.columns if isinstance(playtests, ExplainedSheet) else None)


def _doubts(game: Game, outcome: Outcome) -> Iterator[str]:
    if outcome.fit.freedom < len(outcome.near):
        yield f"The sheet has too few kinds of result to tell {listing(outcome.near)} apart. Fit fewer parameters."
    for key, near in outcome.near.items():
        if key not in outcome.around:
            if len(set(map(repr, near))) > 1:
                yield f"These playtests don't decide {key}: other values fit about as well."
            continue
        (low, high), (first, last) = outcome.around[key], outcome.ends[key]
        parameter = find_parameter(game, key)[0]
        if high - low > (last - first) * 2 / 3:
            yield f"These playtests don't decide {key}: other values fit about as well."
        elif low == first != parameter.low or high == last != parameter.high:
            tried = f"{written(first)} to {written(last)}"
            yield f"The interval for {key} stops at the end of the values tried, {tried}. Try a wider range."


def calibrate(game: GameLike, playtests: Playtests, vary: Vary, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """Fit a game's assumptions to people's results, by every column that the sheet shares with the game.

    Parameters
    ----------
    game : str or path
    playtests : pandas.DataFrame or path
        From `read_playtests`, or a sheet for it to read. All must be of one version of the game.
    vary : dict, list or str
        The parameters to fit. A dict gives each one's values; a number is sought anywhere between their ends.
    **run
        As for `simulate`. The player counts are the sheet's, and `games` is 10,000 for each setting tried.

    Returns
    -------
    pandas.DataFrame
        ``parameter, estimate, low, high, fits``. Where no setting fits, a warning says so, ``fits`` is False, the
        estimate is only the nearest, and there is no interval.

    Examples
    --------
    >>> import balance
    >>> people = balance.simulate("pig", rules={"target": 50}, games=200, seed=1)
    >>> fit = calibrate("pig", people, "target", games=2000).iloc[0]
    >>> bool(fit["fits"]), bool(abs(fit["estimate"] - 50) <= 2)
    (True, True)
    """
    from scipy.special import chdtrc

    tables = list(tables_of(playtest_frame(playtests)))
    if "version" in tables[0].keys:
        versions = listing(dict.fromkeys(table.keys["version"] for table in tables))
        raise BalanceError(f"These playtests are of versions {versions}. Keep one: games[games['version'] == ...].")
    plan = Plan.of(game, {"players": [table.keys["players"] for table in tables], **run})
    grid = Grid.of(replace(plan, games=plan.games or GAMES), vary)
    if "bots" in grid.axes or not grid.axes:
        raise BalanceError("calibrate fits a game's parameters. Give bots and players beside vary, not in it.")
    chosen = [table for table in tables if table.keys["players"] in plan.players]
    evidence = [Evidence.of(t, Run(plan.game, t.keys["players"], (), {}, 1, feel=plan.feel)) for t in chosen]
    evidence = [each for each in evidence if set(each.names) - {"finished"}]
    if not evidence:
        own = listing((line.name for line in plan.run(plan.players[0], 1).outputs[2:] if line.quantity), "or")
        raise BalanceError(f"The sheet has no result that {plan.game.name} gives too. It needs a column such as {own}.")
    numeric = [key for key, values in grid.axes.items() if all(type(value) in (int, float) for value in values)]
    grid.axes |= {key: spread_out(grid, key, min(grid.axes[key]), max(grid.axes[key])) for key in numeric}
    if grid.size > MOST_CELLS:
        raise BalanceError(f"A sheet can't tell {len(grid.axes)} parameters apart. Fit three at most.")
    with Workers(**plan.means) as workers:
        outcome = fitted(workers, grid, evidence, numeric)
    fit = outcome.fit
    # A rounded estimate can't use up its degree of freedom, so none is taken off: this errs toward "fits".
    fits = bool(fit.freedom > 0 and chdtrc(fit.freedom, fit.distances.min()) > MISFIT_RISK)
    best = dict(zip(grid.axes, fit.cells[int(fit.distances.argmin())], strict=True))
    rows = [
        (key, best[key], *(outcome.around[key] if fits and key in numeric else [math.nan] * 2), fits) for key in best
    ]
    frame = result_frame(rows, plan.attrs(), ["parameter", "estimate", "low", "high", "fits"])
    clashes = [clash for each, sums in zip(evidence, fit.pooled, strict=True) for clash in each.clashes(sums)]
    for _, sentence in clashes:
        note(frame, f"{sentence} It is left out of the fit: does it mean the same, under the same rules?", warn=True)
    unused = {"finished", *(name for name, _ in clashes)}
    used = listing(dict.fromkeys(name for each in evidence for name in each.names if name not in unused))
    if not fit.freedom:
        note(frame, f"No column of the sheet depends on {listing(best, 'or')}, so no setting can be fitted.", warn=True)
    elif not fits:
        note(frame, f"No setting fits these playtests by {used}. The estimate is only the nearest.", warn=True)
    else:
        note(frame, f"Fitted to {sum(each.values.shape[1] for each in evidence):,} games, by {used}.")
        for sentence in _doubts(plan.game, outcome):
            note(frame, sentence, warn=True)
    return frame
