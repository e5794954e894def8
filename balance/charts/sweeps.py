"""A sweep as lines with bands, or as a heat map."""

import itertools
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from balance.charts.canvas import INK, finish, needing, start
from balance.charts.marks import BANDS, fair_line, heat, lines
from balance.charts.spreads import axis_of, chosen_measure, fair_shares
from balance.experiments.result_info import ResultInfo
from balance.stats.intervals import TOLERANCE, verdict
from balance.text.wording import (
    by_table,
    capital,
    interval_of,
    measure_name,
    sentences,
    setting_text,
    with_range,
    written,
)
from sims.errors import BalanceError, listing


def _where_fair(rows: pd.DataFrame, keys: list[str], fair: float) -> str:
    """For a win share: the settings at which it is fair; or failing those, two between which it passes a fair share."""
    points = [(setting_text({key: row[key] for key in keys}), interval_of(row)) for row in rows.to_dict("records")]
    if even := [name for name, share in points if verdict(share, fair, TOLERANCE) == "fair"]:
        return f"is fair at {listing(even, most=3)}"
    if pd.api.types.is_numeric_dtype(rows[keys[0]]):
        sure = [points[place] for place in np.argsort(rows[keys[0]].to_numpy())]
        sure = [(name, share.low > fair) for name, share in sure if not share.low <= fair <= share.high]
        for (one, above), (other, still_above) in itertools.pairwise(sure):
            if above != still_above:
                return f"passes a fair share between {one} and {other}"
    return ""


def _finding(rows: pd.DataFrame, keys: list[str], measure: str, is_share: bool, fair: float | None) -> str:
    rows, name = rows.dropna(subset="estimate"), measure_name(measure)
    if rows.empty:
        return f"No game has a value for {name}."
    least, most = rows.iloc[int(rows["estimate"].argmin())], rows.iloc[int(rows["estimate"].argmax())]
    if len(rows) == 1:
        return capital(f"{name} is {with_range(interval_of(most), is_share)}. One setting can't show an effect.")
    if fair and len(keys) == 1 and least["high"] < most["low"] and (where := _where_fair(rows, keys, fair)):
        return capital(f"{name} {where}.")
    if not least["high"] < most["low"]:
        top = with_range(interval_of(most), is_share)
        return f"No clear effect of {listing(keys, 'or')} on {name}, which is at most {top}."
    low, high = (
        f"at {setting_text({key: row[key] for key in keys})}: {with_range(interval_of(row), is_share)}"
        for row in (least, most)
    )
    return capital(f"{name} is lowest {low}. It is highest {high}.")


def _draw_lines(ax: Axes, rows: pd.DataFrame, key: str, scale: int, fair: Mapping[str, float]) -> str:
    tables = by_table(rows) if key != "players" else [("", rows)]
    series = {name: list(table[[key, "estimate", "low", "high"]].itertuples(False)) for name, table in tables}
    places = lines(ax, series, scale)
    for share in {fair[str(players)] for players in rows["players"] if str(players) in fair}:
        fair_line(ax, share)
    printed = ResultInfo.of(rows).printed.get(key, {})
    ringed = [row for row in rows.to_dict("records") if written(printed.get(str(row["players"]))) == written(row[key])]
    for row in ringed:
        ax.plot(places[written(row[key])], row["estimate"] * scale, "o", markersize=12, color=INK, fillstyle="none")
    return sentences(BANDS, ringed and "A ring marks the default.", fair and "Dashes mark a fair share.")


def _draw_heat(ax: Axes, rows: pd.DataFrame, keys: list[str], unit: str, scale: int, fair: float | None) -> str:
    down, across = (list(dict.fromkeys(map(written, rows[key]))) for key in keys)
    values, doubts = np.full((2, len(down), len(across)), np.nan)
    for row in rows.to_dict("records"):
        cell = down.index(written(row[keys[0]])), across.index(written(row[keys[1]]))
        values[cell], doubts[cell] = row["estimate"] * scale, (row["high"] - row["low"]) / 2 * scale
    heat(ax, values, down, across, unit, fair and fair * scale, doubts)
    return sentences(
        fair and "White is a fair share.", f"Every cell is good to ±{np.nanmax(doubts, initial=0):.2g} or better."
    )


def sweep(frame: pd.DataFrame, ax: Axes | None = None, *, measure: str | None = None) -> Figure:
    """One measure of `balance.sweep`: lines with bands for one key, and a heat map for two.

    >>> import balance
    >>> sweep(balance.sweep("pig", {"target": [50, 100]}), measure="length").get_label()
    'Length is lowest at target = 50: ... It is highest at target = 100: ...'
    """
    measure = chosen_measure(needing(frame, "sweep", "players", "measure", "estimate"), measure)
    rows = frame[frame["measure"] == measure]
    every = list(frame.columns[: list(frame.columns).index("players")])
    keys = [key for key in every if rows[key].map(written).nunique() > 1] or every[:1] or ["players"]
    if len(keys) > 2:
        raise BalanceError(
            f"A chart shows two keys at most, and this sweep has {listing(keys)}. Keep the rows of one value."
        )
    unit, scale = axis_of(frame, measure)
    fair = fair_shares(frame, measure)
    name, last = by_table(rows)[-1] if keys != ["players"] else ("", rows)
    ax, last_fair = start(ax, 4.2), fair.get(str(last["players"].iloc[0]))
    if len(keys) == 1:
        key = _draw_lines(ax, rows, keys[0], scale, fair)
        ax.set(xlabel=keys[0], ylabel=unit)
    else:
        key = _draw_heat(ax, last, keys, unit, scale, last_fair)
        ax.set(ylabel=keys[0], xlabel=keys[1])
    prefix = f"{name}: " if len(last) < len(rows) else ""
    return finish(ax, prefix + _finding(last, keys, measure, scale > 1, last_fair), ResultInfo.of(frame), key)
