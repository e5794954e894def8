"""Charts of who wins: by seat, by role, and by bot."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from balance.charts.canvas import BLUE, GREEN, GREY, VERMILION, finish, needing, start
from balance.charts.marks import INTERVALS, Dot, dots, heat
from balance.experiments import advantage
from balance.experiments.result_info import ResultInfo
from balance.experiments.tournament import skill_sentence
from balance.stats.verdicts import Side
from balance.text.wording import (
    by_table,
    capital,
    hundredths,
    interval_of,
    sentences,
    side_name,
    verdict_of,
    verdict_sentence,
    with_range,
)
from sims.errors import BalanceError

WINS = "Games won in 100"
VERDICT_COLOURS = {"favoured": VERMILION, "handicapped": BLUE, "fair": GREEN, "undecided": GREY}
FAIR_KEY = f"{INTERVALS} The dashes mark a fair share, and the shading what counts as fair."


def side_dot(label: str, side: Side) -> Dot:
    remark = f"{hundredths(side.share.estimate)}  {side.verdict}"
    band = side.fair - side.tolerance, side.fair + side.tolerance
    return Dot(label, *side.share[:3], VERDICT_COLOURS[side.verdict], remark, side.fair, band)


def _advantage(frame: pd.DataFrame, ax: Axes | None) -> Figure:
    tables = by_table(frame)
    verdicts = {f"{name}: " if len(tables) > 1 else "": verdict_of(table) for name, table in tables}
    rows = [side_dot(name + side_name(side, first=True), side) for name in verdicts for side in verdicts[name].sides]
    worst = max(verdicts, key=lambda name: verdicts[name].worst.concern())
    stalls = "unfinished" in frame and f"Up to {hundredths(frame['unfinished'].max())} games in 100 are unfinished."
    finding = worst + verdict_sentence(verdicts[worst])
    return finish(dots(ax, rows, WINS, 100), finding, ResultInfo.of(frame), sentences(FAIR_KEY, stalls))


def seat_advantage(frame: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """Each seat's win share against the fair one, from `balance.seat_advantage` or from a frame of games.

    >>> import balance
    >>> seat_advantage(balance.simulate("tic_tac_toe")).get_label()
    'Seat 1 is favoured: it wins 6...'
    """
    judged = frame if "verdict" in getattr(frame, "columns", ()) else advantage.seat_advantage(frame)
    return _advantage(needing(judged, "seat_advantage", "seat", "win_share"), ax)


def role_advantage(frame: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """Each role's win share against the fair one, from `balance.role_advantage` or from a frame of games.

    A table by opponent or by seat is drawn as a heat map.
    """
    judged = frame if "verdict" in getattr(frame, "columns", ()) else advantage.role_advantage(frame)
    if "opponent" in judged:
        return matchups(judged, ax)
    if "seat" in judged:
        return _roles_in_seats(needing(judged, "role_advantage", "role", "seat", "win_share"), ax)
    return _advantage(needing(judged, "role_advantage", "role", "win_share"), ax)


def _one_table(frame: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    """The largest table, as a grid of pairs has room for only one."""
    tables = by_table(frame)
    return (f"{tables[-1][0]}: " if len(tables) > 1 else ""), tables[-1][1]


def _pairs(ax: Axes | None, table: pd.DataFrame, who: str, across: str = "opponent") -> Axes:
    names = columns = list(dict.fromkeys([*table[who], *table.get("opponent", ())]))
    if across != "opponent":
        columns = sorted(set(table[across]))
    grid = table.set_index([who, across])
    shares, doubts = (
        (100 * part).unstack().reindex(index=names, columns=columns).to_numpy(float)
        for part in (grid["win_share"], (grid["high"] - grid["low"]) / 2)
    )
    ax = start(ax, min(2.4 + 0.42 * len(names), 8))
    heat(ax, shares, names, columns, WINS, 100 * float(table["fair_share"].mean()), doubts)
    return ax


def _roles_in_seats(frame: pd.DataFrame, ax: Axes | None) -> Figure:
    prefix, table = _one_table(frame)
    best = table.iloc[int((table["low"] - table["fair_share"]).argmax())]
    figures = f"{best['role']} wins {with_range(interval_of(best, 'win_share'))} in seat {best['seat']}"
    lead = "The strongest start" if best["verdict"] == "favoured" else "No role is clearly favoured in any seat"
    ax = _pairs(ax, table, "role", "seat")
    ax.set(xlabel="Seat", ylabel="Role")
    finding = f"{prefix}{lead}: {figures}; a fair share is {hundredths(best['fair_share'])}."
    return finish(ax, finding, ResultInfo.of(frame), "White is a fair share; ± gives the 95% interval.")


def matchups(frame: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """How each role does in the games that have each other role, from a frame of games."""
    pairs = frame if "opponent" in getattr(frame, "columns", ()) else advantage.matchups(frame)
    if pairs.empty:
        raise BalanceError("No game here has two different roles in it, so there are no match-ups.")
    prefix, table = _one_table(pairs)
    best = table.iloc[int((table["low"] - table["fair_share"]).argmax())]
    figures = f"{best['role']} wins {with_range(interval_of(best, 'win_share'))} against {best['opponent']}"
    lead = "The most uneven match-up" if best["verdict"] == "favoured" else "No match-up is clearly uneven"
    ax = _pairs(ax, table, "role")
    ax.set(xlabel="With this rival at the table", ylabel="Role")
    finding = f"{prefix}{lead}: {figures}; a fair share is {hundredths(best['fair_share'])}."
    return finish(ax, finding, ResultInfo.of(frame), "White is a fair share; ± gives the 95% interval.")


def tournament(frame: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """Every bot against every other, from `balance.tournament`."""
    prefix, table = _one_table(needing(frame, "tournament", "bot", "opponent", "win_share", "fair_share"))
    against_random = table[table["opponent"] == "random"]
    pool = (against_random if len(against_random) else table).fillna({"win_share": 0})
    best = pool.iloc[int(pool["win_share"].argmax())]
    share = interval_of(best, "win_share")
    if len(against_random):
        finding = skill_sentence(best["bot"], share, best["fair_share"])
    else:
        finding = f"The best result is {best['bot']}'s, which wins {with_range(share)} against {best['opponent']}."
    ax = _pairs(ax, table, "bot")
    ax.set(xlabel="Against a table of", ylabel="One seat played by")
    return finish(
        ax, prefix + capital(finding), ResultInfo.of(frame), "White is a fair share; ± gives the 95% interval."
    )
