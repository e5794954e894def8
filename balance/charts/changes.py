"""Charts of what a change does: comparisons, tuning, guesses and kinds of move."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from balance.charts.canvas import BLUE, GREEN, GREY, ORANGE, VERMILION, finish, needing
from balance.charts.marks import INTERVALS, Dot, dots
from balance.charts.spreads import axis_of, chosen_measure
from balance.experiments.result_info import ResultInfo
from balance.stats.intervals import Interval
from balance.stats.measures import is_win
from balance.text.wording import (
    capital,
    hundredths,
    interval_of,
    measure_name,
    number,
    sentences,
    setting_text,
    with_range,
)
from sims.errors import BalanceError, listing, players_text, unknown

MOST_ROWS = 16


def _labelled(rows: pd.DataFrame, label: Callable[[Any], str]) -> list[tuple[str, Any]]:
    several = rows["players"].nunique() > 1
    return [
        ((f"{players_text(row['players'])}: " if several else "") + label(row), row) for row in rows.to_dict("records")
    ]


def _before_and_after(row: Any, is_share: bool) -> str:
    return " → ".join(map(hundredths if is_share else number, (row["before"], row["after"])))


def _is_clear(row: Any) -> bool:
    return bool(row["low"] > 0 or row["high"] < 0)


def _change_dot(label: str, row: Any, is_share: bool, colour: str = "") -> Dot:
    colour = colour or (BLUE if _is_clear(row) else GREY)
    return Dot(label, *interval_of(row, "change")[:3], colour, _before_and_after(row, is_share), mark=0)


def _largest(rows: list[tuple[str, Any]]) -> tuple[str, Any]:
    return max(
        rows,
        key=lambda each: (_is_clear(each[1]), 0 if pd.isna(each[1]["change"]) else round(abs(each[1]["change"]), 9)),
    )


def compare(frame: pd.DataFrame, ax: Axes | None = None, *, measure: str | None = None) -> Figure:
    """The change in each seat's win share, or in one measure, from `balance.compare`.

    >>> import balance
    >>> compare(balance.compare("pig", {}, {"target": 50}), measure="length").get_label()
    'Length changes by −...'
    """
    chosen = chosen_measure(needing(frame, "compare", "measure", "before", "after", "change"), measure)
    all_seats = measure is None and is_win(chosen)
    rows = frame[frame["measure"].map(is_win) if all_seats else frame["measure"] == chosen]
    axis, scale = axis_of(frame, chosen)
    named = _labelled(rows, lambda row: capital(measure_name(row["measure"])))
    name, row = _largest(named)
    size = with_range(interval_of(row, "change"), scale > 1)
    finding = f"{name} changes by {size}: {_before_and_after(row, scale > 1)}."
    finding = finding if _is_clear(row) else f"No clear change. {name} moves by {size}."
    marks = [_change_dot(label, each, scale > 1) for label, each in named]
    ax = dots(ax, marks, "Change in games won in 100" if all_seats else f"Change: {axis}", scale)
    return finish(ax, finding, ResultInfo.of(frame), f"{INTERVALS} Both sides played the same deals.")


def sensitivity(frame: pd.DataFrame, ax: Axes | None = None, *, measure: str | None = None) -> Figure:
    """How far each reading and assumption moves a measure, from `balance.sensitivity`."""
    measure = chosen_measure(needing(frame, "sensitivity", "parameter", "value", "measure", "change"), measure)
    rows = frame[frame["measure"] == measure]
    shown = rows.sort_values("change", key=lambda change: -change.abs(), kind="stable").head(MOST_ROWS)
    axis, scale = axis_of(frame, measure)
    named = _labelled(shown, lambda row: setting_text({row["parameter"]: row["value"]}))
    name, row = _largest(named)
    finding = f"{name} moves {measure_name(measure)} most: by {with_range(interval_of(row, 'change'), scale > 1)}."
    finding = finding if _is_clear(row) else f"No reading or assumption clearly moves {measure_name(measure)}."
    marks = [
        _change_dot(label, each, scale > 1, VERMILION if each.get("verdict") == "fails" else "")
        for label, each in named
    ]
    key = sentences(
        INTERVALS,
        any(dot.colour == VERMILION for dot in marks) and "Red overturns the verdict.",
        len(rows) > MOST_ROWS and f"The {MOST_ROWS} largest of {len(rows)} are shown.",
    )
    return finish(dots(ax, marks, f"Change: {axis}", scale), finding, ResultInfo.of(frame), key)


def tune(frame: pd.DataFrame, ax: Axes | None = None, *, measure: str | None = None) -> Figure:
    """The best settings against the target, from `balance.tune`."""
    columns = list(needing(frame, "tune", "players", "meets_target").columns)
    targets = [name for name in columns if f"{name}_low" in columns]
    if measure is not None and measure not in targets:
        raise BalanceError(unknown("target", measure, targets))
    measure, keys = measure or targets[0], columns[1 : columns.index(targets[0])]
    axis, scale = axis_of(frame, measure)
    wanted = ResultInfo.of(frame).target.get(measure)
    ends = frame[f"{measure}_low"].min(), frame[f"{measure}_high"].max()
    band = None
    if isinstance(wanted, list):
        band = tuple(edge if math.isfinite(edge) else end for edge, end in zip(wanted, ends, strict=True))

    def setting(row: Any) -> str:
        return setting_text({key: row[key] for key in keys})

    marks = []
    for label, row in _labelled(frame, setting):
        remark = ("meets it" if row["meets_target"] else "misses") + ("" if row.get("sure", True) else ", narrowly")
        colour = GREEN if row["meets_target"] else GREY
        marks.append(Dot(label, row[measure], row[f"{measure}_low"], row[f"{measure}_high"], colour, remark, band=band))
    best = frame.drop_duplicates("players").to_dict("records")
    if len(best) > 1:
        parts = [f"{setting(row)} for {row['players']}" + ("" if row["meets_target"] else " (nearest)") for row in best]
        finding = f"Best for each player count: {listing(parts)}."
    else:
        figures = with_range(
            Interval(*[best[0][name] for name in (measure, f"{measure}_low", f"{measure}_high", "games")]), scale > 1
        )
        verdict = f"{setting(best[0])} meets the target" if best[0]["meets_target"] else ""
        verdict = verdict or f"No setting is shown to meet the target. The nearest is {setting(best[0])}"
        finding = f"{verdict}: {measure_name(measure)} is {figures}."
    key = sentences(INTERVALS, "Measured on fresh games.", band and "The shading is the target.")
    return finish(dots(ax, marks, axis, scale), finding, ResultInfo.of(frame), key)


def move_values(frame: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """What each kind of move is worth, from `balance.move_values`."""
    named = _labelled(needing(frame, "move_values", "kind", "worth", "verdict"), lambda row: str(row["kind"]))
    lost = next(iter(ResultInfo.of(frame).measures), "win share")
    scale = 100 if lost == "win share" else 1
    colours = {"dominant": VERMILION, "needed": BLUE, "useful": BLUE, "dead weight": ORANGE}
    marks = [
        Dot(label, *interval_of(row, "worth")[:3], colours.get(row["verdict"], GREY), row["verdict"], mark=0)
        for label, row in named
    ]
    name, row = max(named, key=lambda each: -math.inf if pd.isna(each[1]["worth"]) else each[1]["worth"])
    loss = with_range(interval_of(row, "worth"), scale > 1, "wins in 100" if scale > 1 else "")
    finding = f'"{name}" is worth most: a seat that may not use it loses {loss}.'
    finding = finding if row["low"] > 0 else "No kind of move is clearly worth anything to these bots."
    axis = "Wins lost in 100 without it" if scale > 1 else f"Loss of {measure_name(lost)} without it"
    return finish(dots(ax, marks, axis, scale), finding, ResultInfo.of(frame), INTERVALS)
