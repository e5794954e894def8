"""`seat_advantage` and `role_advantage`: who wins more than their share."""

from collections.abc import Callable
from typing import Any, Unpack

import pandas as pd

from balance.experiments.result_info import result_frame, tidied
from balance.experiments.tables import Counted, Games, counted, no_turn_order, seated_games, stored_games, tables_of
from balance.runs.frames import simulate
from balance.runs.spec import RunOptions
from balance.stats.intervals import TOLERANCE, checked_tolerance
from balance.stats.measures import UNFINISHED, Schema
from balance.stats.tally import Tally, role_sums
from balance.stats.verdicts import Side, Verdict, judge_roles, judge_seats, judge_stalls
from balance.text.wording import note, sentences
from sims.errors import BalanceError, listing


def _figures(side: Side) -> dict[str, Any]:
    values = side.share.games, *side.share[:3], side.fair, side.verdict
    return dict(zip(("games", "win_share", "low", "high", "fair_share", "verdict"), values, strict=True))


def check_seats(players: int, schema: Schema) -> None:
    if not schema.wins:
        raise BalanceError("These games have no win_k columns: no seat wins a cooperative game. Use summary.")
    if len(schema.wins) < players:
        raise BalanceError(f"Games of {players} players need a win_k column for every seat.")


def _check_roles(players: int, schema: Schema) -> None:
    check_seats(players, schema)
    if not schema.roles:
        raise BalanceError("These games have no role_k columns. A game gets them from ROLES and a role hook.")


def _judged(games: Counted, what: str, judge: Callable[[Tally, float], Verdict], tolerance: float) -> pd.DataFrame:
    rows = [
        {**keys, what: side.who, **_figures(side), UNFINISHED: judge_stalls(tally).rate.estimate}
        for keys, tally in games.tables
        for side in judge(tally, tolerance).sides
    ]
    alone = [keys["players"] == 1 for keys, _ in games.tables]
    if all(alone):
        raise BalanceError(f"A table of one has no {what}s to compare. Use summary, or give more players.")
    if not rows:
        raise BalanceError("No finished game has a role in it, so there is nothing to compare.")
    frame = tidied(result_frame(rows, games.attrs))
    frame.attrs.update(tolerance=tolerance, notes=[])
    if any(alone):
        note(frame, f"Games of 1 player are left out: a table of one has no {what}s to compare.")
    return frame


def seat_advantage(frame: Games, tolerance: float = TOLERANCE, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """Each seat's share of the wins, and whether it is fair.

    Parameters
    ----------
    frame : pandas.DataFrame, str or path
        Games from `simulate`, `load` or `read_playtests`; a folder or sheet for those to read; or a game to play.
    tolerance : float
        How far from the fair share still counts as fair: 0.03 is 3 games in 100.
    **run
        For a game to play, as for `simulate`.

    Returns
    -------
    pandas.DataFrame
        ``players, seat, games, win_share, low, high, fair_share, verdict``. The verdict is ``fair``, ``favoured``,
        ``handicapped``, or ``undecided`` where more games are needed. The intervals of a table hold together. If
        some games are unfinished, ``unfinished`` gives their rate; if there are several versions, so does ``version``.
        A table of one has no rows. Of a log, only the games with a turn order count.

    Examples
    --------
    >>> list(seat_advantage("tic_tac_toe", games=10_000)["verdict"])
    ['favoured', 'handicapped']
    """
    tolerance = checked_tolerance(tolerance)
    games = stored_games(frame)
    if games is None or (seated := seated_games(games)).all():
        return _judged(
            counted(frame if games is None else games, run, check=check_seats), "seat", judge_seats, tolerance
        )
    if not seated.any():
        raise BalanceError(f"{no_turn_order(games.attrs)} role_advantage and adjusted_advantage need no turn order.")
    result = seat_advantage(games[seated], tolerance, **run)
    left_out = f"{(~seated).sum():,} of {len(games):,} games have no turn order, and are left out."
    note(result, sentences(left_out, games.attrs.get("turn_order")), warn=True)
    return result


def role_advantage(
    frame: Games, tolerance: float = TOLERANCE, by: str | None = None, **run: Unpack[RunOptions]
) -> pd.DataFrame:
    """Each role's share of the wins, apart from the seats that it sat in.

    The arguments and columns are those of `seat_advantage`, with ``role`` for ``seat``. A role that never sits in
    some seats can't be told apart from those that it does sit in, and ``attrs["notes"]`` then says so.

    ``by="opponent"`` gives a row for each role in the games that have each other role, and ``by="seat"`` one for
    each role in each seat. The intervals of such a table hold together.

    Examples
    --------
    >>> games = pd.DataFrame({"players": 2, "win_1": [1, 0] * 50, "win_2": [0, 1] * 50})
    >>> games["role_1"], games["role_2"] = ["Elf", "Orc"] * 50, ["Orc", "Elf"] * 50
    >>> role_advantage(games)[["role", "win_share", "verdict"]].round(2)
      role  win_share      verdict
    0  Elf        1.0     favoured
    1  Orc        0.0  handicapped
    """
    tolerance = checked_tolerance(tolerance)
    if by is not None:
        return _roles_by(by, frame, tolerance, run)
    games = counted(frame, run, check=_check_roles, by_seat=False)
    result = _judged(games, "role", judge_roles, tolerance)
    if not all(tally.schema.is_seated for _, tally in games.tables):
        note(result, "Some games have no turn order, so a role's share may include the effect of where it sat.")
    for keys, tally in games.tables:
        if stuck := tally.seatbound_roles:
            note(
                result,
                f"With {keys['players']} players, {listing(stuck)} never sat in some seats: role and seat are mixed.",
            )
    return result


def _roles_by(by: object, source: Games, tolerance: float, run: RunOptions) -> pd.DataFrame:
    if by == "opponent":
        stored = stored_games(source)
        if stored is not None and run:
            raise BalanceError(f"These games were already played, so {listing(run)} can't change them.")
        if stored is None:
            assert not isinstance(source, pd.DataFrame)
            stored = simulate(source, **run)
        result = matchups(stored, tolerance)
    elif by == "seat":
        result = _roles_in_seats(source, tolerance, run)
    else:
        raise BalanceError(f"by can't be {by!r}: it takes 'opponent' or 'seat'.")
    if result.empty:
        lacking = "two different roles" if by == "opponent" else "a role and a turn order"
        raise BalanceError(f"No finished game has {lacking}, so there is nothing to compare.")
    result.attrs.update(tolerance=tolerance, notes=[])
    return result


def _roles_in_seats(source: Games, tolerance: float, run: RunOptions) -> pd.DataFrame:
    if (stored := stored_games(source)) is not None:
        if not (seated := seated_games(stored)).any():
            raise BalanceError(no_turn_order(stored.attrs))
        source = stored[seated]
    games, rows = counted(source, run, check=_check_roles), []
    for keys, tally in games.tables:
        cells = [(role, int(seat)) for role, sums in tally.roles.items() for seat in sums.by_seat[0].nonzero()[0]]
        for role, seat in cells:
            side = Side(role, *tally.roles[role].in_seat(seat, len(cells)), tolerance)
            rows.append({**keys, "role": role, "seat": seat + 1, **_figures(side)})
    return result_frame(rows, games.attrs)


def matchups(frame: pd.DataFrame, tolerance: float = TOLERANCE) -> pd.DataFrame:
    """``players, role, opponent, win_share, low, high, fair_share, games``: each role in the games with another."""
    rows = []
    for table in tables_of(frame, by_seat=False):
        _check_roles(table.keys["players"], table.schema)
        roles, columns = table.schema.roles, table.columns()
        met = {rival: dict(role_sums(table.schema, columns, rival)) for rival in roles}
        pairs = [
            (role, rival, sums) for role in roles for rival in roles if (sums := met[rival].get(role)) and sums.games
        ]
        for role, rival, sums in pairs:
            side = Side(role, sums.share(len(pairs)), sums.fair_share, tolerance)
            rows.append({**table.keys, "role": role, "opponent": rival, **_figures(side)})
    return result_frame(rows, frame.attrs)
