"""The chart of a mend: each table before and after."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from balance.charts.canvas import BLUE, GREY, VERMILION, finish, needing
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.result_info import ResultInfo
from balance.text.wording import capital, hundredths, measure_name, number, sentences
from sims.errors import BalanceError, players_text

MOST_ROWS = 16


def _distance(check: Mapping[str, Any], when: str) -> float:
    """From the middle of what is wanted; or from its end, if it has only one."""
    ends = [end for end in check["wanted"] if end is not None]
    return float(abs(check[when][0] - sum(ends) / len(ends))) if ends else 0.0


def _shown(checks: list[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """At each table, the measure that ends furthest from its target."""
    alike = [each for each in checks if each["measure"] == checks[0]["measure"] or each["measure"].startswith("win_")]
    tables: dict[tuple[int, str], list[Mapping[str, Any]]] = {}
    for check in alike:
        tables.setdefault((check["players"], check["bots"]), []).append(check)
    furthest = [max(each, key=lambda check: round(_distance(check, "after"), 9)) for each in tables.values()]
    return furthest[:MOST_ROWS]


def mend(frame: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """The first row of `balance.mend`: at each table, what is furthest from the target after it, and that before.

    >>> import balance
    >>> mend(balance.mend("fiesta", effort="quick"))  # doctest: +SKIP
    """
    best = needing(frame, "mend", "wording", "mended", "catch").iloc[0]
    checks = _shown([each for each in ResultInfo.of(frame).checks if each["wording"] == best["wording"]])
    if not checks:
        raise BalanceError("This frame no longer says what its mends were judged on. Draw the frame that mend gave.")
    is_share, info, rows = checks[0]["is_share"], ResultInfo.of(frame), []
    told, is_one = hundredths if is_share else number, len({each["measure"] for each in checks}) == 1
    for check in checks:
        parts = (
            len(ResultInfo.of(frame).players) > 1 and players_text(check["players"]),
            info.has_decisions and check["bots"],
            not is_one and measure_name(check["measure"]).removesuffix("'s win share"),
        )
        (low, high), after = check["wanted"], check["after"][0]
        is_met = (low is None or low <= after) and (high is None or after <= high)
        band = None if low is None or high is None else (low, high)
        label = ", ".join(part for part in parts if part) or "After"
        remark = f"{told(check['before'][0])} → {told(after)}"
        mark = sum(band) / 2 if band else low if high is None else high
        rows.append(Dot(label, *check["after"], BLUE if is_met else VERMILION, remark, mark, band))  # type: ignore[call-arg]
    what, scale = measure_name(checks[0]["measure"]) if is_one else "win share", 100 if is_share else 1
    ax = dots(ax, rows, capital(what.replace("_", " ")) + " (games in 100)" * is_share, scale)
    before = [scale * each["before"][0] for each in checks]
    ax.plot(before, range(len(rows)), "o", color=GREY, markerfacecolor="white", markersize=7, zorder=1.5)
    finding = best["wording"] if best["mended"] else f"The nearest, which is no full mend: {best['wording']}"
    key = sentences(best["catch"], "Rings are before and dots after; the band is the target.", INTERVALS)
    return finish(ax, finding, ResultInfo(caveat=info.caveat), key)
