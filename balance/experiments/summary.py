"""`summary` and `estimate`: every measure, with its interval."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Unpack

import pandas as pd

from balance.experiments.playing import measuring, tallies
from balance.experiments.tables import result_frame, tables_of
from balance.runs.spec import Plan, RunOptions
from balance.runs.workers import Workers
from balance.stats.tally import Schema, Tally, measure_names, refuse_unknown, shown_measures
from sims.engine.contract.loading import GameLike

Measures = str | Iterable[str] | None


def summary_rows(keys: Mapping[str, Any], tally: Tally, measures: Sequence[str]) -> Iterator[dict[str, Any]]:
    for name in shown_measures(tally.schema, measures):
        yield {**keys, "measure": name, **tally.interval(name)._asdict()}


def described(frame: pd.DataFrame, counted: Iterable[tuple[int, Tally]]) -> pd.DataFrame:
    """Note in `attrs` what a chart needs to know: which measures are shares, and each table's fair share."""
    shares, fair = set[str](), dict[str, float]()
    for players, tally in counted:
        shares |= set(filter(tally.schema.is_share, tally.schema.measures))
        fair |= {str(players): tally.fair_share} if tally.schema.wins else {}
    frame.attrs.update(shares=sorted(shares), fair_share=fair)
    return frame


def summary(frame: pd.DataFrame, *, measures: Measures = None) -> pd.DataFrame:
    """Every measure of a frame of games, with a 95% interval.

    Parameters
    ----------
    frame : pandas.DataFrame
        From `simulate`, `load` or `read_playtests`.
    measures : str or list of str, optional
        Only these, which may be any percentiles, such as ``"score_1_p75"``. ``unfinished`` is always given.

    Returns
    -------
    pandas.DataFrame
        ``players, measure, estimate, low, high, games``; with ``version`` if the games have several.

    Examples
    --------
    >>> import balance
    >>> summary(balance.simulate("tic_tac_toe"), measures="length").round(1)
       players     measure  estimate  low  high   games
    0        2      length       7.6  7.6   7.6  100000
    1        2  unfinished       0.0  0.0   0.0  100000
    """
    names = measure_names(measures)
    tables = list(tables_of(frame, names))
    refuse_unknown(names, (table.schema for table in tables))
    counted = [(table.keys, table.tally()) for table in tables]
    rows = [row for keys, tally in counted for row in summary_rows(keys, tally, names)]
    return described(result_frame(rows, frame.attrs), ((keys["players"], tally) for keys, tally in counted))


def estimate(game: GameLike, *, measures: Measures = None, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """What ``summary(simulate(game, ...))`` gives, in constant memory. The keywords are those of `simulate`.

    Examples
    --------
    >>> table = estimate("tic_tac_toe", games=1_000_000).set_index("measure")
    >>> round(float(table.loc["win_1", "estimate"]), 2)
    0.65
    """
    names = measure_names(measures)
    plan = measuring(Plan.of(game, run), names)
    runs = plan.runs()
    refuse_unknown(names, (Schema.of(each, names) for each in runs), plan.game.name)
    with Workers(**plan.means) as workers:
        counted = list(zip(plan.players, tallies(workers, runs, names), strict=True))
    rows = [row for players, tally in counted for row in summary_rows({"players": players}, tally, names)]
    return described(result_frame(rows, plan.attrs()), counted)
