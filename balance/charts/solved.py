"""The chart of a solved game."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from balance.charts.canvas import finish, needing
from balance.charts.fairness import WINS
from balance.charts.marks import Dot, dots
from balance.experiments.result_info import ResultInfo
from balance.learning.solving.wording import exact_hundredths, solved_sentence
from balance.text.wording import by_table, sentences


def solve(frame: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """Each seat's exact share under perfect play, from `balance.solve`.

    >>> import balance
    >>> solve(balance.solve("tic_tac_toe")).get_label()
    'With perfect play neither seat has an edge: each wins 50 games in 100, a tie counting as half.'
    """
    by_points = needing(frame, "solve", "players", "seat", "win_share", "positions")["win_share"].isna().all()
    tables = by_table(frame if by_points else frame[frame["win_share"].notna()])  # points and wins share no axis
    rows, several = [], frame["players"].nunique() > 1
    for name, table in tables:
        where, alone = f"{name}, " * several, table["players"].iloc[0] in ResultInfo.of(frame).one_side
        for row in table.head(1 if alone else len(table)).to_dict("records"):
            label, value = name if alone else f"{where}Seat {row['seat']}", row["score" if by_points else "win_share"]
            remark = f"{value:.4g}" if by_points else exact_hundredths(value)
            rows.append(Dot(label, value, value, value, remark=remark, mark=None if alone else 0.5))
    ax = dots(ax, rows, "Mean score" if by_points else WINS, 1 if by_points else 100)
    if not by_points:
        ax.set_xlim(0, 100)
    name, table = tables[0]
    finding = f"{name}: " * several + solved_sentence(table)
    key = sentences("The figures are exact.", any(row.mark for row in rows) and "The dashes mark a fair share.")
    return finish(ax, finding, ResultInfo.of(frame), key)
