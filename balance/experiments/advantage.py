"""`seat_advantage` and `role_advantage`: who wins more than their share."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from balance.experiments.tables import Table, result_frame, tables_of
from balance.stats import intervals
from balance.stats.intervals import TOLERANCE, Interval
from balance.stats.moments import Moments
from balance.stats.tally import UNFINISHED, Tally, fair_shares
from sims.errors import BalanceError, listing


def _row(share: Interval, fair: float, tolerance: float) -> dict[str, Any]:
    verdict = intervals.verdict(share, fair, tolerance)
    values = share.games, share.estimate, share.low, share.high, fair, verdict
    return dict(zip(("games", "win_share", "low", "high", "fair_share", "verdict"), values, strict=True))


def _unfinished(tally: Tally) -> float:
    return tally.interval(UNFINISHED).estimate if UNFINISHED in tally.schema.measures else 0.0


def seat_rows(keys: Mapping[str, Any], tally: Tally, tolerance: float = TOLERANCE) -> Iterator[dict[str, Any]]:
    for win in tally.schema.wins:
        share = _row(tally.interval(win), tally.fair_share, tolerance)
        yield {**keys, "seat": int(win.removeprefix("win_")), **share, UNFINISHED: _unfinished(tally)}


def advantage_frame(rows: list[dict[str, Any]], attrs: Mapping[Any, Any], tolerance: float) -> pd.DataFrame:
    frame = result_frame(rows, attrs)
    frame.attrs["tolerance"] = tolerance
    return frame if frame[UNFINISHED].any() else frame.drop(columns=UNFINISHED)


def _contests(frame: pd.DataFrame) -> list[Table]:
    tables = list(tables_of(frame))
    for table in tables:
        if not table.schema.wins:
            raise BalanceError("These games have no win_k columns: no seat wins a cooperative game. Use summary.")
        if len(table.schema.wins) < table.keys["players"]:
            raise BalanceError(f"Games of {table.keys['players']} players need a win_k column for every seat.")
    return tables


def seat_advantage(frame: pd.DataFrame, tolerance: float = TOLERANCE) -> pd.DataFrame:
    """Each seat's share of the wins, and whether it is fair.

    Parameters
    ----------
    frame : pandas.DataFrame
        From `simulate`, `load` or `read_playtests`.
    tolerance : float
        How far from the fair share still counts as fair: 0.03 is 3 games in 100.

    Returns
    -------
    pandas.DataFrame
        ``players, seat, games, win_share, low, high, fair_share, verdict``. The verdict is ``fair``, ``favoured``,
        ``handicapped``, or ``undecided`` where more games are needed. The intervals of a table hold together. If
        some games are unfinished, ``unfinished`` gives their rate; if there are several versions, so does ``version``.

    Examples
    --------
    >>> import balance
    >>> list(seat_advantage(balance.simulate("tic_tac_toe", games=10_000))["verdict"])
    ['favoured', 'handicapped']
    """
    tolerance = intervals.checked_tolerance(tolerance)
    rows = [row for table in _contests(frame) for row in seat_rows(table.keys, table.tally(), tolerance)]
    return advantage_frame(rows, frame.attrs, tolerance)


class _Seating:
    """Who played which role, with a line for each seat and a column for each finished game."""

    def __init__(self, table: Table) -> None:
        names = [f"role_{seat}" for seat in range(1, table.keys["players"] + 1)]
        if not all(name in table.games for name in names):
            raise BalanceError("These games have no role_k columns. A game gets them from ROLES and a role hook.")
        columns = table.columns()
        finished = ~np.isnan(columns["win_1"])
        self.wins = np.array([columns[name][finished] for name in table.schema.wins])
        seats = [table.games[name].astype("category") for name in names]
        self.names = list(dict.fromkeys(role for seat in seats for role in seat.cat.categories))
        self.roles = np.array([seat.cat.set_categories(self.names).cat.codes.to_numpy()[finished] for seat in seats])
        self.present = [code for code in range(len(self.names)) if (self.roles == code).any()]
        teams = table.schema.teams
        self.fair = fair_shares(columns, teams)[finished] if teams else np.full(finished.sum(), 1 / len(names))

    def share(self, sits: Any, together: int) -> tuple[Interval, float]:
        """The win share of the marked seats, and their fair share. Each seat weighs the same."""
        weights = sits / np.maximum(sits.sum(axis=1, keepdims=True), 1)
        weight = weights.sum(axis=0)
        played = weight > 0
        won, weight = (weights * self.wins).sum(axis=0)[played] / weight[played], weight[played] / weight.sum()
        mean, worth = float((weight * won).sum()), 1 / float((weight**2).sum())  # unequal weights are worth fewer games
        spread = worth**2 * float((weight**2 * (won - mean) ** 2).sum())
        # A rare seat weighs much and may have shown no spread yet, so never assume less than the games as a whole show.
        spread = max(spread, worth * float((weight * (won - mean) ** 2).sum()))
        games = max(round(worth), 1)
        share = intervals.bounded(Moments(games, mean * games, spread * games / worth), together)
        return share._replace(games=int(played.sum())), round(float((weight * self.fair[played]).sum()), 12)


def role_advantage(frame: pd.DataFrame, tolerance: float = TOLERANCE) -> pd.DataFrame:
    """Each role's share of the wins, apart from the seats that it sat in.

    The arguments and columns are those of `seat_advantage`, with ``role`` for ``seat``. A role that never sits in
    some seats can't be told apart from those that it does sit in, and ``attrs["notes"]`` then says so.

    Examples
    --------
    >>> games = pd.DataFrame({"players": 2, "win_1": [1, 0] * 50, "win_2": [0, 1] * 50})
    >>> games["role_1"], games["role_2"] = ["Elf", "Orc"] * 50, ["Orc", "Elf"] * 50
    >>> role_advantage(games)[["role", "win_share", "verdict"]].round(2)
      role  win_share      verdict
    0  Elf        1.0     favoured
    1  Orc        0.0  handicapped
    """
    tolerance = intervals.checked_tolerance(tolerance)
    rows, notes = [], []
    for table in _contests(frame):
        seating, unfinished, stuck = _Seating(table), _unfinished(table.tally()), []
        for code in seating.present:
            sits = seating.roles == code
            share = _row(*seating.share(sits, len(seating.present)), tolerance)
            rows.append({**table.keys, "role": seating.names[code], **share, UNFINISHED: unfinished})
            stuck += [] if sits.any(axis=1).all() else [seating.names[code]]
        if stuck:
            players = table.keys["players"]
            notes.append(f"With {players} players, {listing(stuck)} never sat in some seats: role and seat are mixed.")
    if not rows:
        raise BalanceError("No finished game has a role in it, so there is nothing to compare.")
    result = advantage_frame(rows, frame.attrs, tolerance)
    result.attrs["notes"] = notes
    return result


def matchups(frame: pd.DataFrame) -> pd.DataFrame:
    """``players, role, opponent, win_share, low, high, fair_share, games``: each role in the games with another."""
    rows = []
    for table in _contests(frame):
        seating = _Seating(table)
        for role, other in itertools.permutations(seating.present, 2):
            sits = (seating.roles == role) & (seating.roles == other).any(axis=0)
            if sits.any():
                share, fair = seating.share(sits, 1)
                names = {"role": seating.names[role], "opponent": seating.names[other]}
                rows.append({**table.keys, **names, **_row(share, fair, TOLERANCE)})
    return result_frame(rows, frame.attrs)
