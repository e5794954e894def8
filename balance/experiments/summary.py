"""`summary` and `estimate`: every measure, with its interval."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Unpack

import pandas as pd

from balance.experiments.result_info import described, result_frame
from balance.experiments.tables import Games, counted
from balance.runs.spec import RunOptions
from balance.stats.measures import measure_names, shown_measures
from balance.stats.tally import Tally
from sims.engine.contract.loading import GameLike, load_game

Measures = str | Iterable[str] | None


def summary_rows(keys: Mapping[str, Any], tally: Tally, measures: Sequence[str]) -> Iterator[dict[str, Any]]:
    for name in shown_measures(tally.schema, measures):
        yield {**keys, "measure": name, **tally.interval(name)._asdict()}


def summary(frame: Games, *, measures: Measures = None, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """Every measure of some games, with a 95% interval.

    Parameters
    ----------
    frame : pandas.DataFrame, str or path
        Games from `simulate`, `load` or `read_playtests`; a folder or sheet for those to read; or a game to play.
    measures : str or list of str, optional
        Only these, which may be any percentiles, such as ``"score_1_p75"``. ``unfinished`` is always given.
    **run
        For a game to play, as for `simulate`.

    Returns
    -------
    pandas.DataFrame
        ``players, measure, estimate, low, high, games``; with ``version`` if the games have several.

    Examples
    --------
    >>> summary("tic_tac_toe", measures="length").round(1)
       players     measure  estimate  low  high   games
    0        2      length       7.6  7.6   7.6  100000
    1        2  unfinished       0.0  0.0   0.0  100000
    """
    names = measure_names(measures)
    games = counted(frame, run, names)
    rows = [row for keys, tally in games.tables for row in summary_rows(keys, tally, names)]
    return described(result_frame(rows, games.attrs), ((keys["players"], tally) for keys, tally in games.tables))


def estimate(game: GameLike, *, measures: Measures = None, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """What ``summary(simulate(game, ...))`` gives, in constant memory. The keywords are those of `simulate`.

    Examples
    --------
    >>> table = estimate("tic_tac_toe", games=1_000_000).set_index("measure")
    >>> round(float(table.loc["win_1", "estimate"]), 2)
    0.65
    """
    return summary(load_game(game), measures=measures, **run)
