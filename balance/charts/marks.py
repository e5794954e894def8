"""The three kinds of picture that the charts are made of: dots with intervals, lines with bands, and heat maps."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.ticker import MaxNLocator

from balance.charts.canvas import BAND, BLUE, GREY, INK, MARKERS, SERIES, is_narrow, legend, short, start
from balance.stats.intervals import TOLERANCE
from balance.text.wording import number, written

INTERVALS = "Lines show 95% intervals."
BANDS = "Bands show 95% intervals."


@dataclass(frozen=True)
class Dot:
    label: str
    estimate: float
    low: float
    high: float
    colour: str = BLUE
    remark: str = ""
    mark: float | None = None  # the value to compare with, such as the fair share
    band: tuple[float, float] | None = None


def dots(ax: Axes | None, rows: Sequence[Dot], axis: str, scale: float = 1) -> Axes:
    """A row for each dot, from the top down."""
    labels = [textwrap.fill(short(dot.label), 17 if is_narrow() else 99) for dot in rows]
    ax = start(ax, 1.85 + (0.4 if any("\n" in label for label in labels) else 0.27) * len(rows))
    for place, dot in enumerate(rows):
        edges = place - 0.5, place + 0.5
        if dot.band:
            ax.fill_betweenx(edges, dot.band[0] * scale, dot.band[1] * scale, color=BAND, linewidth=0)
        if dot.mark is not None:
            ax.plot([dot.mark * scale] * 2, edges, color=GREY, linewidth=1, linestyle=(0, (3, 2)))
        ax.plot([dot.low * scale, dot.high * scale], [place, place], color=dot.colour, linewidth=2)
        ax.plot(dot.estimate * scale, place, "o", color=dot.colour, markersize=7, clip_on=False)
        ax.annotate(dot.remark, (1.02, place), xycoords=("axes fraction", "data"), va="center", fontsize=9, color=INK)
    ax.set_yticks(range(len(rows)), labels)
    ax.set(ylim=(len(rows) - 0.5, -0.5), xlabel=axis)
    ax.xaxis.set_major_locator(MaxNLocator(4 if is_narrow() else 7, steps=[1, 2, 5, 10]))
    ax.tick_params(axis="y", length=0)
    return ax


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(isinstance(value, int | float | np.number) and not isinstance(value, bool) for value in values)


def positions(ax: Axes, values: Sequence[Any]) -> dict[str, float]:
    """Where each value goes along the x axis: numbers at themselves, and anything else side by side."""
    distinct = {written(value): value for value in values}
    if _are_numbers(values):
        ax.xaxis.set_major_locator(MaxNLocator(integer=all(value % 1 == 0 for value in values), steps=[1, 2, 5, 10]))
        return {name: float(value) for name, value in distinct.items()}
    crowded = sum(map(len, distinct)) > 60
    ax.set_xticks(range(len(distinct)), [short(name) for name in distinct], rotation=25 if crowded else 0)
    ax.set_xlim(-0.4, len(distinct) - 0.6)
    return {name: place for place, name in enumerate(distinct)}


def lines(ax: Axes, series: Mapping[str, Sequence[tuple[Any, float, float, float]]], scale: float) -> dict[str, float]:
    """A line for each series of (x, estimate, low, high)."""
    values = [point[0] for points in series.values() for point in points]
    places, on_a_scale = positions(ax, values), _are_numbers(values)
    handles = []
    for index, points in enumerate(series.values()):
        table = np.array(sorted((places[written(x)], *figures) for x, *figures in points))
        x, (middle, low, high) = table[:, 0], table[:, 1:].T * scale
        colour, marker = SERIES[index % len(SERIES)], MARKERS[index % len(MARKERS)]
        if on_a_scale:
            ax.fill_between(x, low, high, color=colour, alpha=0.22, linewidth=1)
        else:  # nothing lies between two choices, so no line joins them
            ax.vlines(x, low, high, color=colour, alpha=0.35, linewidth=9)
        style = "-" if on_a_scale else ""
        handles += ax.plot(
            x, middle, color=colour, linestyle=style, marker=marker if len(x) < 40 else "", markersize=4.5
        )
    if len(series) > 1:
        legend(ax, handles, series)
    return places


def fair_line(ax: Axes, share: float) -> None:
    ax.axhspan(100 * (share - TOLERANCE), 100 * (share + TOLERANCE), color=BAND, zorder=0)
    ax.axhline(100 * share, color=GREY, linewidth=1, linestyle=(0, (3, 2)))


def heat(
    ax: Axes,
    values: Any,
    rows: Sequence[object],
    columns: Sequence[object],
    unit: str,
    centre: float | None,
    doubts: Any,
    plain: bool = False,
    floor: float | None = None,
) -> None:
    """Cells coloured by value, around `centre` if there is one. Each shows its value, and its ± unless `plain`."""
    values = np.ma.masked_invalid(np.asarray(values, float))
    known = values.compressed() if values.count() else np.array([centre or 0.0])
    # The scale is never finer than the noise, or luck would look like a pattern.
    noise = 3 * float(np.nanmax(doubts, initial=0)) + 1e-9
    if centre is None:
        norm = Normalize(known.min() if floor is None else floor, max(known.max(), known.min() + noise))
    else:
        norm = CenteredNorm(centre, max(abs(known - centre).max(), noise))
    image = ax.imshow(values, cmap="cividis" if centre is None else "PuOr_r", norm=norm, aspect="auto")
    if unit:
        ax.figure.colorbar(image, ax=ax, label=unit)
    for axis, names in ((ax.yaxis, rows), (ax.xaxis, columns)):
        every = -(-len(names) // 14)
        axis.set_ticks(range(0, len(names), every), [short(written(name), 20) for name in names[::every]])
    ax.tick_params(length=0)
    crowded = sum(len(written(name)) + 1 for name in columns[:14]) > 50
    ax.tick_params(axis="x", labelrotation=30 if crowded else 0)
    ax.spines[:].set_visible(False)
    if max(values.shape) <= 10:
        for (row, column), value in np.ndenumerate(values.filled(np.nan)):
            if not np.isnan(value):
                dark = sum(np.multiply(image.cmap(norm(value))[:3], (0.3, 0.59, 0.11))) < 0.5
                text = f"{number(value, 0 if doubts[row][column] >= 1 else 1)}"
                text += "" if plain else f"\n±{number(doubts[row][column], 1)}"
                ax.text(column, row, text, ha="center", va="center", fontsize=8.5, color="white" if dark else INK)
