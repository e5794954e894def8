"""The chart of what cards are worth."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from balance.charts.canvas import BLUE, GREY, VERMILION, finish, needing, short, start
from balance.charts.marks import INTERVALS, Dot, dots
from balance.experiments.cards.pricing import usual_line
from balance.experiments.result_info import ResultInfo
from balance.text.wording import by_table
from sims.errors import BalanceError, listing

_COLOURS = {"strong": VERMILION, "too cheap": VERMILION, "weak": BLUE, "too dear": BLUE}
MOST_ROWS, MOST_NAMED = 30, 12


def _against_price(ax: Axes | None, table: pd.DataFrame, axis: str, scale: float) -> Axes:
    ax = start(ax)
    slope, intercept = usual_line(list(table["price"]), list(table["worth"] * scale))
    ends = table["price"].min(), table["price"].max()
    ax.plot(ends, [slope * end + intercept for end in ends], color=GREY, linewidth=1, linestyle=(0, (3, 2)))
    named = set(table["card"][table["verdict"].isin(_COLOURS)][:MOST_NAMED])
    for row in table.to_dict("records"):
        colour, place = _COLOURS.get(row["verdict"], GREY), (row["price"], row["worth"] * scale)
        ax.plot([place[0]] * 2, [row["low"] * scale, row["high"] * scale], color=colour, linewidth=1)
        ax.plot(*place, "o", color=colour, markersize=5)
        if row["card"] in named:
            ax.annotate(short(row["card"], 20), place, (6, 0), textcoords="offset points", va="center", color=colour)
    ax.set(xlabel="Price", ylabel=axis)
    ax.margins(0.15, 0.1)
    ax.xaxis.set_major_locator(MaxNLocator(integer=bool((table["price"] % 1 == 0).all())))
    return ax


def card_values(frame: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """Each card's worth, against its price if it has one, from `balance.card_values`. It draws the largest table."""
    tables = by_table(needing(frame, "card_values", "players", "card", "worth", "low", "high", "verdict"))
    where, whole = tables[-1]
    whole = whole.drop(columns="price") if "price" in whole and whole["price"].isna().all() else whole
    table = whole.dropna(subset=[name for name in ("worth", "price") if name in whole])
    if table.empty:
        raise BalanceError("No card here has a worth, so there is nothing to draw.")
    axis, scale = ("Score added", 1) if ResultInfo.of(frame).scored else ("Wins added, in 100 games", 100)
    if "price" in table:
        ax, key = _against_price(ax, table, axis, scale), "The dashes mark an ordinary buy."
    else:
        is_cut = len(table) > MOST_ROWS
        shown = pd.concat([table.head(MOST_ROWS // 2), table.tail(MOST_ROWS // 2)]) if is_cut else table
        rows = [
            Dot(
                row["card"],
                row["worth"],
                row["low"],
                row["high"],
                _COLOURS.get(row["verdict"], GREY),
                row["verdict"],
                0,
            )
            for row in shown.to_dict("records")
        ]
        ax, key = dots(ax, rows, axis, scale), "Only the best and the worst cards are shown." * is_cut
    named = {verdict: whole["card"][whole["verdict"] == verdict] for verdict in _COLOURS}
    found = [f"{verdict.capitalize()}: {listing(cards, most=3)}." for verdict, cards in named.items() if len(cards)]
    usual = (
        "No card stands out." if (whole["verdict"] == "ordinary").any() else "Too few cards came up to compare them."
    )
    finding = f"{where}. " * (len(tables) > 1) + (" ".join(found) or usual)
    return finish(ax, finding, ResultInfo.of(frame), f"{INTERVALS} {key}".strip())
