"""Charts of a frame of games, and of its summary."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.charts.canvas import SERIES, finish, legend, needing, start
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.result_info import ResultInfo
from balance.experiments.summary import summary as summarise
from balance.experiments.tables import tables_of
from balance.runs.progress import waiting
from balance.stats.measures import UNFINISHED, Measure
from balance.text.wording import (
    by_table,
    capital,
    hundredths,
    interval_of,
    measure_name,
    number,
    sentences,
    table_name,
    with_range,
)
from sims.errors import BalanceError, unknown

MOST_BINS = 40


def _histograms(ax: Axes | None, series: dict[str, "pd.Series[float]"], axis: str) -> Axes:
    ax = start(ax, 3.5)
    values = pd.concat(series.values()).astype(float)
    low, high = values.min(), values.max()
    if (values % 1 == 0).all():  # whole bins, or some would hold more values than their neighbours
        width = max(1, -(-(high - low + 1) // MOST_BINS))
        edges = np.arange(low - 0.5, high + width, width)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        edges = np.histogram_bin_edges(values, MOST_BINS)
    handles = []
    for index, each in enumerate(series.values()):
        heights, colour = 100 * np.histogram(each.astype(float), edges)[0] / len(each), SERIES[index % len(SERIES)]
        ax.stairs(heights, edges, fill=True, color=colour, alpha=0.5 / len(series))
        handles.append(ax.stairs(heights, edges, color=colour, linewidth=1.6, linestyle=("-", "--", ":")[index % 3]))
    if len(series) > 1:
        legend(ax, handles, series)
    ax.set(xlabel=axis, ylabel="Games in 100", xlim=(low - 3, high + 3) if low == high else None)
    return ax


@waiting("Drawing the chart")
def distribution(frame: pd.DataFrame, ax: Axes | None = None, *, column: str = "length") -> Figure:
    """How one column of a frame of games is spread, for each player count.

    >>> import balance
    >>> distribution(balance.simulate("tic_tac_toe")).get_label()
    'Length averages 7.6... moves ...'
    """
    tables = [table for table in tables_of(frame) if column in table.schema.quantities]
    if not tables:
        raise BalanceError(unknown("column of numbers", column, next(tables_of(frame)).schema.quantities))
    unit = ResultInfo.of(frame).length_unit if column == "length" else ""
    series = {table_name(table.keys): table.games[column].dropna() for table in tables}
    tally, name = tables[-1].tally(), capital(measure_name(column))
    values = series[table_name(tables[-1].keys)].astype(float)
    if values.min() == values.max():
        finding = f"{name} is always {number(values.min())} {unit}".strip()
    else:
        tenth, ninth = (number(float(np.quantile(values, part, method="inverted_cdf"))) for part in (0.1, 0.9))
        mean = with_range(tally.interval(column), False, unit)
        finding = f"{name} averages {mean}; at least 8 games in 10 lie between {tenth} and {ninth}"
    unfinished = tally.interval(UNFINISHED).estimate
    key = f"{hundredths(unfinished)} games in 100 are unfinished, and count as they stood." if unfinished else ""
    prefix = f"{table_name(tables[-1].keys)}: " if len(tables) > 1 else ""
    return finish(
        _histograms(ax, series, f"{name} ({unit})" if unit else name), f"{prefix}{finding}.", ResultInfo.of(frame), key
    )


def lengths(frame: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """How long the games of a frame took."""
    return distribution(frame, ax)


@waiting("Drawing the chart")
def scores(frame: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """Each seat's scores in a frame of games, at its largest table."""
    tables = list(tables_of(frame))
    table = tables[-1]
    names = [name for seat in range(table.keys["players"]) if (name := f"score_{seat + 1}") in table.schema.quantities]
    if not names:
        raise BalanceError("These games have no score_k columns. plot.distribution draws any other column.")
    tally = table.tally()
    least, most = (pick(names, key=lambda name: tally.moments[name].mean) for pick in (min, max))
    finding = f"Seat {most[6:]} averages {with_range(tally.interval(most), False, 'points')}"
    finding += "." if least == most else f"; seat {least[6:]}, the lowest, {with_range(tally.interval(least), False)}."
    ax = _histograms(ax, {f"Seat {name[6:]}": table.games[name].dropna() for name in names}, "Score (points)")
    return finish(ax, (f"{table_name(table.keys)}: " if len(tables) > 1 else "") + finding, ResultInfo.of(frame))


def chosen_measure(frame: pd.DataFrame, measure: str | None) -> str:
    """The measure asked for; or else the one that the frame was made for, or the one that says most."""
    known = list(dict.fromkeys(frame["measure"]))
    if measure is not None and measure not in known:
        raise BalanceError(unknown("measure", measure, known, "this frame"))
    usual = [*ResultInfo.of(frame).measures, "win_1" if "win_2" in known else "", "score", "score_1"]
    own = [name for name in known if name in ResultInfo.of(frame).shares and name not in ("finished", UNFINISHED)]
    usual += [*own, known[0]]
    return measure or next(name for name in usual if name in known)


def axis_of(frame: pd.DataFrame, measure: str) -> tuple[str, int]:
    """A measure's axis label, and the factor that its values are drawn at."""
    name = capital(measure_name(measure))
    if measure in ResultInfo.of(frame).shares:
        return f"{name} (in 100)", 100
    unit = ResultInfo.of(frame).length_unit if Measure.of(measure).column == "length" else None
    return (f"{name} ({unit})" if unit else name), 1


def fair_shares(frame: pd.DataFrame, measure: str) -> Mapping[str, float]:
    """By player count; none unless the measure is somebody's wins."""
    return ResultInfo.of(frame).fair_share if measure.startswith("win_") else {}


def summary(frame: pd.DataFrame, ax: Axes | None = None, *, measure: str | None = None) -> Figure:
    """One measure for each player count, from `balance.summary`, `balance.estimate` or a frame of games."""
    table = frame if "measure" in getattr(frame, "columns", ()) else summarise(frame)
    measure = chosen_measure(needing(table, "summary", "measure", "estimate"), measure)
    axis, scale = axis_of(table, measure)
    named = [(name, rows.iloc[0]) for name, rows in by_table(table[table["measure"] == measure])]
    fair = fair_shares(table, measure)
    marks = [
        Dot(name, *interval_of(row)[:3], remark=number(row["estimate"] * scale), mark=fair.get(str(row["players"])))
        for name, row in named
    ]
    ends = dict([min(named, key=lambda each: each[1]["estimate"]), max(named, key=lambda each: each[1]["estimate"])])
    figures = " to ".join(f"{with_range(interval_of(row), scale > 1)} with {name}" for name, row in ends.items())
    finding = f"{capital(measure_name(measure))} {'runs from' if len(ends) > 1 else 'is'} {figures}."
    return finish(
        dots(ax, marks, axis, scale),
        finding,
        ResultInfo.of(table),
        sentences(INTERVALS, fair and "Dashes mark a fair share."),
    )
