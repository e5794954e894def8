"""Putting the players in the order in which they played, where the sheet lists them in another."""

from itertools import permutations

import numpy as np

from balance.playtests.columns import cells
from balance.playtests.columns.cells import Ints, first
from balance.playtests.columns.vocabulary import Meaning
from balance.playtests.results.games import Games
from balance.playtests.results.seats import Seats
from balance.playtests.results.winner_column import read_named
from sims.errors import BalanceError, listing
from sims.sheets import Column
from sims.sheets.sheet import Question
from sims.sheets.words import label_key


def turn_order(games: Games, seats: Seats) -> Ints | None:
    """For each game, the sheet's seats in the order in which they played; None if they are listed so."""
    layout = games.layout
    if layout.options.seats_unknown:
        return None
    order = None
    if layout.options.seat_order:
        order = _by_sides(games, seats)
    elif columns := layout.seated.get("seat"):
        order = _by_own_seats(games, seats, columns)
    elif column := layout.single.get("starter"):
        order = _from_starter(games, seats, column)
    elif games.by_player and not games.seated.any():
        _ask_for_order_of_sides(games, seats)
    if layout.log.is_export and layout.options.seats_in_row_order:
        games.seated[:] = True
    if order is not None and games.by_player:
        games.rows = np.take_along_axis(games.rows, order, axis=1)  # so that each seat's other numbers follow it
    return order


def how_to_give_it(games: Games) -> str:
    """What would supply the turn order that some games lack."""
    layout = games.layout
    if layout.log.is_export:
        return (
            "Record each player's start position in the app. If you list the players as they sit, and play went on "
            "from the start player, read the log with columns={'seat': 'row order'}."
        )
    if (column := layout.single.get("side")) and len(column.values) <= 12:
        return (
            f"If the same side always starts, put them in turn order: columns={{'seat_order': {list(column.values)}}}."
        )
    if column := layout.single.get("starter"):
        return f"If play went on from the starter in the order listed, use columns={{'starter': {column.header!r}}}."
    if layout.log.game is not None:
        return (
            "Add a column 'Went first', or keep a row for each player with a column 'Seat'. If the players are surely "
            "listed in turn order, use columns={'seat': 'row order'}."
        )
    return (
        "Add a column 'Seat' with 1 for the player who went first, 2 for the next and so on. If there is one under "
        "another name, use columns={'seat': 'its header'}. If each game's rows are surely in turn order, use "
        "columns={'seat': 'row order'}."
    )


def _ask_for_order_of_sides(games: Games, seats: Seats) -> None:
    """Seats that have names, and White and Black, have an order that only the user knows."""
    column, names = games.layout.single.get("side"), seats.labels["side"].names
    if column is None or (games.layout.log.game is not None and not cells.is_chess(names)):
        return
    names = names[::-1] if cells.is_chess(names) else names
    orders = permutations(names) if len(names) <= 4 else [names]
    raise Question(
        f"{games.sheet.name} names the seats {listing(map(repr, names))}, and doesn't say in which order they play. "
        f"Put them in turn order, as in columns={{'seat_order': {names}}}. If that changes or isn't known, use "
        "columns={'seat': 'unknown'}.",
        *({"seat_order": list(order)} for order in orders),
        {"seat": "unknown"},
    )


def _by_sides(games: Games, seats: Seats) -> Ints:
    """The order of `seat_order`, closed up where a game lacks some of its sides."""
    wanted = [label_key(name) for name in games.layout.options.seat_order]
    names = seats.labels["side"].names
    for stranger in (name for name in names if label_key(name) not in wanted):
        raise BalanceError(
            f"{games.sheet.name} has the seat {stranger!r}, which 'seat_order' lacks. List {listing(map(repr, names))} "
            "in turn order."
        )
    turn_of = np.array([*(wanted.index(label_key(name)) for name in names), np.nan])
    turn = turn_of[np.nan_to_num(seats.values["side"], nan=-1).astype(np.int64)]
    is_shared = (np.diff(np.sort(turn, axis=1), axis=1) == 0).any(axis=1)
    games.seated = ~cells.in_any_seat(np.isnan(turn) & seats.present) & ~is_shared
    if not games.seated.all():
        games.sheet.remarks.append(
            f"not every player has a seat of their own in {games.rows_text(np.flatnonzero(~games.seated))}, so the "
            "turn order there is unknown."
        )
    return np.argsort(np.where(games.seated[:, None], turn, np.arange(turn.shape[1])), axis=1, kind="stable")


def _by_own_seats(games: Games, seats: Seats, columns: list[Column]) -> Ints:
    """Each player has a column that gives their seat, as in the exports of apps that log plays."""
    width = seats.present.shape[1]
    given = games.per_seat("seat", lambda own: cells.counts(games.sheet, own, "a seat"), max(width, len(columns)))
    given = np.where(seats.present, given[:, :width], np.inf)
    games.seated &= ~(np.isnan(given) | ~seats.present).all(axis=1)
    given = np.where(games.seated[:, None], given, np.arange(width))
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
    layout, is_known = games.layout, started.sum(axis=1) == 1
    if layout.log.is_export:  # where a start position counts for more
        is_known &= ~games.seated
    elif (game := first(started.sum(axis=1) > 1)) is not None:
        raise games.error(game, f"{column.label} must name the one player who went first.")
    start, seat = np.where(is_known, started.argmax(axis=1), 0), np.arange(seats.present.shape[1])
    goes_round = Meaning("starter") in layout.options.headers.values()
    goes_round |= layout.log.is_export and layout.options.seats_in_row_order
    if (game := first((start > 0) & (seats.players > 2) & games.seated)) is not None and not goes_round:
        raise games.error(
            game,
            f"{column.label} names someone other than the first player listed, so the turn order is unclear. If play "
            f"went on from them in the order listed, use columns={{'starter': {column.header!r}}}. If the players are "
            f"listed in turn order already, use columns={{'ignore': {column.header!r}}}.",
            {"starter": column.header},
            {"ignore": column.header},
        )
    is_known &= (seats.players == 2) | goes_round | games.seated
    games.seated = is_known | (games.seated & games.by_player)
    return np.where(seats.present & is_known[:, None], (seat + start[:, None]) % seats.players[:, None], seat)
