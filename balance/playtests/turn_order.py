"""Putting the players in the order in which they played, where the sheet lists them in another."""

import numpy as np

from balance.playtests import cells
from balance.playtests.cells import Ints, first
from balance.playtests.games import Games
from balance.playtests.seats import Seats
from balance.playtests.winner_column import read_named
from sims.errors import listing
from sims.sheets import Column


def turn_order(games: Games, seats: Seats) -> Ints | None:
    """For each game, the sheet's seats in the order in which they played; None if they are listed so."""
    if columns := games.layout.seated.get("seat"):
        return _by_own_seats(games, seats, columns)
    if column := games.layout.single.get("starter"):
        return _from_starter(games, seats, column)
    return None


def _by_own_seats(games: Games, seats: Seats, columns: list[Column]) -> Ints:
    """Each player has a column that gives their seat, as in the exports of apps that log plays."""
    width = seats.present.shape[1]
    given = games.per_seat("seat", lambda own: cells.counts(games.sheet, own, "a seat"), max(width, len(columns)))
    given = np.where(seats.present, given[:, :width], np.inf)
    expected = np.arange(width) + (given.min(axis=1, keepdims=True) != 0)
    if (game := first((np.sort(given, axis=1) != expected) & seats.present)) is not None:
        raise games.error(
            game,
            f"{listing(dict.fromkeys(column.label for column in columns))} must give each player a seat of their own, "
            f"from 1 to {seats.players[game]}. Correct the row. If the players are listed in turn order, leave those "
            "columns out with columns={'ignore': [...]}.",
        )
    return np.argsort(given, axis=1, kind="stable")


def _from_starter(games: Games, seats: Seats, column: Column) -> Ints:
    if games.by_player and all(cells.win_mark(cell) is not None for cell in column.values):
        started = games.spread(cells.marks(games.sheet, column, cells.win_mark)) == 1
    else:
        started = read_named(games, seats, column, "starter").seats
    if (game := first(started.sum(axis=1) != 1)) is not None:
        raise games.error(game, f"{column.label} must name the one player who went first.")
    start, seat = started.argmax(axis=1), np.arange(seats.present.shape[1])
    if ((start > 0) & (seats.players > 2)).any() and column not in games.layout.chosen:
        raise games.error(
            int(np.argmax((start > 0) & (seats.players > 2))),
            f"{column.label} names someone other than the first player listed, so the turn order is unclear. If play "
            f"went on from them in the order listed, use columns={{'starter': {column.header!r}}}. If the players are "
            f"listed in turn order already, use columns={{'ignore': {column.header!r}}}.",
        )
    order: Ints = np.where(seats.present, (seat + start[:, None]) % seats.players[:, None], seat)
    if games.by_player:
        games.rows = np.take_along_axis(games.rows, order, axis=1)  # so that each seat's other numbers follow it
    return order
