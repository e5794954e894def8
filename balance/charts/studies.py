"""The pictures that the built-in games' studies ask for."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from balance.charts.canvas import Chart, finish, is_narrow, start
from balance.charts.fairness import WINS
from balance.charts.marks import BANDS, fair_line, heat, lines
from balance.charts.sweeps import sweep
from balance.runs.spec import Plan
from balance.runs.workers import Workers
from balance.studies import own_study
from balance.studies.sections import Boards, Curves, Picture
from sims.engine.contract.game import Game


def _curves(picture: Curves) -> Figure:
    ax = start(None, 4.2)
    lines(ax, picture.lines, 100)
    fair_line(ax, picture.fair)
    ax.set(xlabel=picture.across, ylabel=WINS)
    return finish(ax, picture.title, picture.info, f"{BANDS} Dashes mark {picture.fair_is}.")


def _boards(picture: Boards) -> Figure:
    shape = (len(picture.boards), 1) if is_narrow() else (1, len(picture.boards))
    axes = Chart(1 + 2.9 * shape[0]).subplots(*shape, squeeze=False).ravel()
    for ax, (title, (values, doubts, even)) in zip(axes, picture.boards.items(), strict=True):
        names = range(1, len(values) + 1)
        heat(ax, values, names, names, "", even, doubts, plain=len(values) > 5 or len(axes) == 1, floor=0)
        ax.set(aspect="equal", xlabel="Column", ylabel="Row")
        ax.set_title(title, fontsize=10)
        if np.isnan(values).all():
            ax.text(0.5, 0.5, "Too few games\nfor any one cell", transform=ax.transAxes, ha="center", va="center")
    return finish(ax, picture.title, picture.info, picture.key)


def drawn(picture: Picture | Figure) -> Figure:
    if isinstance(picture, Curves | Boards):
        return _curves(picture) if isinstance(picture, Curves) else _boards(picture)
    return sweep(picture) if isinstance(picture, pd.DataFrame) else picture


def own_view(game: Game) -> Callable[[Plan], Figure] | None:
    """The chart that says most about this game, if it has one. It plays about `plan.games` games for each point."""
    if not (study := own_study(game)):
        return None

    def view(plan: Plan) -> Figure:
        with Workers(**plan.means) as workers:
            return drawn(study.view(plan, workers))

    return view
