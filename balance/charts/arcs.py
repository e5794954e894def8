"""Charts of how games unfold, from a frame of decisions."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from balance.charts.canvas import BLUE, MARKERS, SERIES, finish, legend, needing, start
from balance.experiments.result_info import ResultInfo
from balance.experiments.turns.arc import arc_of, by_seat, forced_sentence, settled_sentence
from balance.experiments.turns.causes import causes_sentence
from balance.stats.moments import Values
from balance.text.wording import hundredths, number
from sims.errors import BalanceError, unknown

STEPS, MOMENTS_A_STEP, MOST_GAMES = 10, 7, 4000
SPREAD = "The line is the middle game, and the band holds 8 games in 10."
_AXES = {"chance": "Chance of winning, in 100", "lead": "Lead"}


def _moments(frame: pd.DataFrame) -> tuple[NDArray[np.int64], Values]:
    """Rows at evenly spaced moments of each game, so that short games count as much as long; and their steps."""
    order = np.lexsort((frame["move"], frame["game"]))
    _, starts, lengths = np.unique(frame["game"].to_numpy()[order], return_index=True, return_counts=True)
    starts, lengths = starts[:MOST_GAMES, None], lengths[:MOST_GAMES, None]
    parts = (np.arange(STEPS * MOMENTS_A_STEP) + 0.5) / (STEPS * MOMENTS_A_STEP)
    steps = (np.floor(parts * STEPS) + 0.5) * 100 / STEPS
    return order[starts + (parts * lengths).astype(int)].ravel(), np.tile(steps, len(starts))


def _spread(ax: Axes, frame: pd.DataFrame, values: Values) -> "pd.Series[float]":
    rows, steps = _moments(frame)
    ranks = pd.Series(values[rows]).groupby(steps).quantile(np.array([0.1, 0.5, 0.9])).unstack()
    ax.fill_between(ranks.index, ranks[0.1], ranks[0.9], color=BLUE, alpha=0.18, linewidth=0)
    ax.plot(ranks.index, ranks[0.5], color=BLUE, marker="o", markersize=4)
    return ranks[0.5]


def _numbers(frame: pd.DataFrame, show: str) -> Values:
    values = by_seat(frame, show)
    if np.isnan(values).all():
        raise BalanceError(f"These games have no {show}_k to draw. Try show='options' or show='moves'.")
    return values * 100 if show == "chance" else values


def _one_game(ax: Axes, frame: pd.DataFrame, show: str) -> str:
    values = _numbers(frame, show)
    lines = [ax.plot(frame["move"], each, color=SERIES[seat % len(SERIES)])[0] for seat, each in enumerate(values.T)]
    legend(ax, lines, [f"Seat {seat + 1}" for seat in range(len(lines))])
    ax.set(xlabel="Move", ylabel=_AXES[show])
    ahead = values.argmax(axis=1)[(values == values.max(axis=1, keepdims=True)).sum(axis=1) == 1]
    changes, who = int(np.count_nonzero(np.diff(ahead))), "favourite" if show == "chance" else "leader"
    return f"In game {frame['game'].iloc[0]}, the {who} changes {'once' if changes == 1 else f'{changes} times'}."


def _chance(ax: Axes, frame: pd.DataFrame) -> tuple[str, str]:
    middle = _spread(ax, frame, _numbers(frame, "chance").max(axis=1))
    ax.set(ylabel="The favourite's chance, in 100", ylim=(0, 101))
    return settled_sentence(arc_of(frame)) or f"The favourite ends on {middle.iloc[-1]:.0f} chances in 100.", SPREAD


def _lead(ax: Axes, frame: pd.DataFrame) -> tuple[str, str]:
    ranked = np.sort(_numbers(frame, "lead"), axis=1)
    has_rivals = "chance_1" in frame
    middle = _spread(ax, frame, ranked[:, -1] - ranked[:, 0] * has_rivals)
    what = "gap between first and last" if has_rivals else "score"
    ax.set(ylabel=what.capitalize())
    halfway, last = (number(float(middle.iloc[at])) for at in (len(middle) // 2, -1))
    return f"The {what} is usually {halfway} at halfway, and {last} near the end.", SPREAD


def _options(ax: Axes, frame: pd.DataFrame) -> tuple[str, str]:
    middle = _spread(ax, frame, frame["options"].to_numpy(float))
    ax.set(ylabel="Options at a decision", ylim=(0, None))
    usual = f"A seat usually has {middle.iloc[0]:g} to choose from at first, and {middle.iloc[-1]:g} near the end."
    return f"{usual} {forced_sentence(arc_of(frame))}", "The line is the middle decision; the band holds 8 in 10."


def _kinds(frame: pd.DataFrame) -> "pd.Series[str]":
    """The choices themselves, unless they are many and what they are about tells them apart."""
    about = frame["about"].astype(str)
    is_named = not pd.api.types.is_numeric_dtype(frame["choice"])
    if about.nunique() > 1 and not (is_named and frame["choice"].nunique() <= 3 * len(SERIES)):
        return about.replace("", "other")
    return (about + ": ").replace(": ", "" if is_named else "move ") + frame["choice"].astype(str)


def _moves(ax: Axes, frame: pd.DataFrame) -> tuple[str, str]:
    rows, steps = _moments(frame)
    kinds = _kinds(frame).iloc[rows]
    shown = kinds.value_counts().index[: len(SERIES)]
    shares = pd.crosstab(steps, kinds.to_numpy(), normalize="index")[shown]
    lines = [
        ax.plot(shares.index, 100 * shares[kind], color=colour, marker=marker, markersize=4)[0]
        for kind, colour, marker in zip(shown, SERIES, MARKERS, strict=False)
    ]
    legend(ax, lines, shown)
    ax.set(ylabel="Decisions in 100", ylim=(0, None))
    kind = (shares.iloc[-1] - shares.iloc[0]).abs().idxmax()
    first, last = (hundredths(shares[kind].iloc[at]) for at in (0, -1))
    key = f"These are the {len(shown)} commonest of {kinds.nunique()} kinds." if kinds.nunique() > len(shown) else ""
    return f"“{kind}” makes {first} decisions in 100 at first, and {last} near the end.", key


def _causes(frame: pd.DataFrame, ax: Axes | None) -> Figure:
    if not (causes := ResultInfo.of(frame).decided_by):
        raise BalanceError("These games don't say what decides them: that needs rivals, and 400 games that finish.")
    ax, parts = start(ax, 2.3), 100 * np.array(list(causes.values()))
    bars = ax.barh(0, parts, left=parts.cumsum() - parts, color=SERIES[: len(parts)], edgecolor="white")
    legend(ax, list(bars), causes)
    ax.set(xlabel="Part of the result, in %", xlim=(0, 100), yticks=[])
    return finish(ax, causes_sentence(causes), ResultInfo.of(frame), ResultInfo.of(frame).skill)


_VIEWS = {"chance": _chance, "lead": _lead, "moves": _moves, "options": _options}


def turns(frame: pd.DataFrame, ax: Axes | None = None, show: str | None = None) -> Figure:
    """The arc of a game, from `balance.turns`.

    `show` is ``"chance"`` (unless given, where there is one), ``"lead"``, ``"moves"``, ``"options"`` or
    ``"causes"``. For the rows of a single game, the first two draw a line for each seat.
    """
    frame = needing(frame, "turns", "move", "about", "choice", "options")
    frame = needing(frame.reset_index(drop="game" in frame), "turns", "game")
    if (show := show or ResultInfo.of(frame).show) is None:
        show = next((name for name in _AXES if not np.isnan(by_seat(frame, name)).all()), "options")
    if show == "causes":
        return _causes(frame, ax)
    if not isinstance(show, str) or show not in _VIEWS:
        raise BalanceError(unknown("view", show, [*_VIEWS, "causes"]))
    ax = start(ax)
    if show in _AXES and frame["game"].nunique() == 1:
        return finish(ax, _one_game(ax, frame, show), ResultInfo.of(frame))
    finding, key = _VIEWS[show](ax, frame)
    ax.set(xlabel="Part of the game played, in %", xlim=(0, 100))
    return finish(ax, finding, ResultInfo.of(frame), key)
