"""The chart of seats, roles and people that were fitted together."""

from dataclasses import replace

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from balance.charts.canvas import finish, needing
from balance.charts.fairness import FAIR_KEY, WINS, side_dot
from balance.charts.marks import dots
from balance.experiments import adjusted_advantage as adjusted
from balance.experiments.result_info import ResultInfo
from balance.text.adjusted import adjusted_sentence, adjusted_verdicts
from balance.text.wording import by_table, hundredths, side_name

_MOST_ROWS = 12  # of each factor
_PEOPLE = {"favoured": "stronger", "handicapped": "weaker", "fair": "average", "undecided": "undecided"}


def adjusted_advantage(frame: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """Seats, roles and people at the most played table, from `balance.adjusted_advantage` or from a log's frame."""
    judged = frame if "verdict" in getattr(frame, "columns", ()) else adjusted.adjusted_advantage(frame)
    tables = by_table(needing(judged, "adjusted_advantage", "factor", "name", "win_share"))
    name, table = max(tables, key=lambda each: each[1].groupby("factor")["games"].sum().max())
    verdicts, rows, edges = adjusted_verdicts(table), [], []
    for factor, verdict in verdicts.items():
        most_played = sorted(verdict.sides, key=lambda side: -side.share.games)[:_MOST_ROWS]
        for side in (side for side in verdict.sides if side in most_played or side.is_seat):
            rows.append(side_dot(side_name(side, first=True), side))
            if factor == "player":
                rows[-1] = replace(rows[-1], remark=f"{hundredths(side.share.estimate)}  {_PEOPLE[side.verdict]}")
        edges.append(len(rows) - 0.5)
    ax = dots(ax, rows, WINS, 100)
    for edge in edges[:-1]:
        ax.axhline(edge, color="black", linewidth=0.6)
    # The game is what is being judged, so its people come last.
    factor = max(verdicts, key=lambda own: (own != "player", verdicts[own].worst.concern()))
    finding = (f"{name}: " if len(tables) > 1 else "") + adjusted_sentence(factor, verdicts[factor])
    key = f"Seats, roles and people are each shown with the others held level. {FAIR_KEY}"
    return finish(ax, finding, ResultInfo.of(judged), key)
