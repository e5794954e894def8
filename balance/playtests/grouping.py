"""Gathering the rows of a sheet into games, and putting each game's players in turn order."""

from collections.abc import Iterator

import numpy as np

from balance.playtests import cells
from balance.playtests.cells import Floats, Ints, Labels, first
from balance.playtests.games import Games
from balance.playtests.layout import Layout
from balance.playtests.vocabulary import seat_number
from sims.errors import BalanceError
from sims.sheets import Column


def find_games(layout: Layout) -> Games:
    """The games of a sheet, in the order in which they first appear."""
    if not _has_a_row_for_each_player(layout):
        return Games(layout, np.arange(len(layout.sheet))[:, None])
    if layout.options.seats_in_row_order:
        game = _games_without_seats(layout)
        return _arrange(layout, game, np.arange(len(game)) - np.searchsorted(game, game))
    column = layout.single.pop("seat", None)
    position = layout.single.pop("position", None)
    if column and position:
        layout.single.setdefault("rank", position)
    column = column or position
    if column is None:
        return _pairs_with_a_starter(layout)
    seat = _seats(layout, column)
    if layout.winner_kind and layout.game_ids and 1 < len(seat) == len(layout.game_ids[0].values):
        raise layout.sheet.error(
            0,
            f"each game has one row, so {column.label} can't give every player's seat. If it is the winner's, use "
            f"columns={{'winning_seat': {column.header!r}}}; if not, columns={{'ignore': {column.header!r}}}.",
        )
    games = _group(layout, column, seat)
    if column is position:
        _make_sure_of_position(games, column)
    return games


def _has_a_row_for_each_player(layout: Layout) -> bool:
    single = layout.single
    if layout.seated or layout.is_saved_frame:
        if "seat" in single:
            layout.extras.append(single.pop("seat"))
        return False
    if layout.options.seats_in_row_order or "seat" in single:
        return True
    has_result = bool({"score", "win", "rank"} & single.keys())
    ids = layout.game_ids[0].cells if layout.game_ids else ()
    repeats = 3 * len(set(ids)) <= 2 * len(ids) and len(set(ids)) > 1
    if {"player", "position", "rank"} & single.keys():
        return has_result or repeats or "players" not in single
    return has_result and (repeats or "role" in single) and ("players" not in single or repeats)


def _pairs_with_a_starter(layout: Layout) -> Games:
    """In a game of two, who went first is the whole turn order."""
    if "starter" in layout.single and layout.game_ids:
        game = _runs(_keys(_context(layout)))
        if (np.bincount(game) == 2).all():
            return _arrange(layout, game, np.arange(len(game)) % 2)
    raise _no_turn_order(layout)


def _no_turn_order(layout: Layout, reason: str = "") -> BalanceError:
    return BalanceError(
        f"{layout.sheet.name} has a row for each player, but no column gives the turn order{reason}, so it can't "
        "show which seat wins. Add a column 'Seat' with 1 for the player who went first, 2 for the next and so on. "
        "If there is one under another name, use columns={'seat': 'its header'}. If each game's rows are surely in "
        "turn order, use columns={'seat': 'row order'}."
    )


def _seats(layout: Layout, column: Column) -> Ints:
    seat = cells.counts(layout.sheet, column, "a seat")
    if (row := first(np.isnan(seat))) is not None:
        raise layout.sheet.error(row, f"{column.label} is empty. Write this player's seat, or delete the row.")
    start = layout.options.first_seat
    # One stray 0 among seats that count from 1 should be named itself, not every other game.
    layout.first_seat = int(2 * np.sum(seat == 0) <= np.sum(seat == 1)) if start is None else start
    if (row := first(seat < layout.first_seat)) is not None:
        raise layout.sheet.error(row, f"{column.label} has a seat 0, but the sheet counts seats from 1. Correct it.")
    return seat.astype(np.int64) - layout.first_seat


def _keys(columns: list[Column]) -> Ints:
    """A number for each row that is the same where these columns are. A blank continues the row above."""
    key = np.zeros(len(columns[0].cells), np.int64)
    for column in columns:
        code_of = dict.fromkeys(column.cells, -1)
        codes: dict[str, int] = {}
        code_of.update((cell, codes.setdefault(cell.lower(), len(codes))) for cell in column.values)
        code = np.fromiter(map(code_of.__getitem__, column.cells), np.int64)
        last_filled = np.maximum.accumulate(np.where(code >= 0, np.arange(len(code)), 0))
        key = np.unique(key * (len(code) + 1) + code[last_filled] + 1, return_inverse=True)[1]
    return key


def _runs(key: Ints) -> Ints:
    return np.cumsum(np.diff(key, prepend=key[0]) != 0)


def _context(layout: Layout) -> list[Column]:
    """What tells games apart when their numbers start again every evening."""
    return [*layout.game_ids, *layout.dates, *([layout.single["version"]] if "version" in layout.single else [])]


def _groupings(layout: Layout, seat: Ints) -> Iterator[Ints]:
    """The ways in which rows might form games, the most literal first."""
    if layout.game_ids:
        yield _keys(layout.game_ids)
    if context := _context(layout):
        key = _keys(context)
        yield key
        yield _runs(key)
    is_numbered = any(any(map(str.isdigit, cell)) for column in layout.game_ids for cell in column.values)
    if not is_numbered:
        yield np.cumsum(np.diff(seat, prepend=seat[0] - 1) <= 0)


def _group(layout: Layout, column: Column, seat: Ints) -> Games:
    clashes = []
    for game in _groupings(layout, seat):
        place = game * (cells.MOST_SEATS + 1) + seat
        _, firsts, same = np.unique(place, return_index=True, return_inverse=True)
        if len(firsts) == len(place):
            return _arrange(layout, game, seat)
        row = int(np.flatnonzero(firsts[same] != np.arange(len(place)))[0])
        clashes.append((len(place) - len(firsts), row, int(firsts[same[row]])))
    _, row, earlier = min(clashes)
    raise layout.sheet.error(
        row,
        f"{column.cells[row]!r} in {column.label} is also in {layout.sheet.rows_text([earlier])}, in the same game. "
        "Give each player one row and a seat of their own, and each game its own number.",
    )


def _games_without_seats(layout: Layout) -> Ints:
    if not layout.game_ids and not layout.dates:
        raise BalanceError(
            f"{layout.sheet.name} doesn't say which rows belong to one game. Add a column 'Game' that numbers the "
            "games, or name it with columns={'game': 'its header'}."
        )
    game = _runs(_keys(_context(layout)))
    if (row := first(np.bincount(game)[game] > cells.MOST_SEATS)) is not None:
        raise layout.sheet.error(row, f"this game has over {cells.MOST_SEATS} rows. Give each game its own number.")
    return game


def _arrange(layout: Layout, game: Ints, seat: Ints) -> Games:
    _, firsts, game = np.unique(game, return_index=True, return_inverse=True)
    rows = np.full((len(firsts), seat.max() + 1), -1)
    rows[game, seat] = np.arange(len(seat))
    games = Games(layout, rows[np.argsort(firsts)], by_player=True)
    gaps = (games.rows[:, :-1] < 0) & (games.rows[:, 1:] >= 0)
    if (broken := first(gaps)) is not None:
        missing = int(np.argmax(games.rows[broken] < 0)) + (layout.first_seat or 0)
        raise games.error(
            broken, f"this game has no row for seat {missing}. Add it, or correct the seats and the game's number."
        )
    if name := layout.single.get("player"):
        names = np.sort(games.spread(Labels([name]).encode(name)), axis=1)
        twice = first(names[:, 1:] == names[:, :-1])
        if twice is not None and layout.options.seats_in_row_order and seat_number(name.values[0]) is None:
            raise games.error(twice, f"this game has the same name twice in {name.label}. Number each game apart.")
    return games


def _make_sure_of_position(games: Games, column: Column) -> None:
    """Accept "Position" as the turn order only where the results show that it isn't the finishing order."""
    layout, seats = games.layout, games.rows.shape[1]
    result: Floats = np.zeros((len(games), seats))
    if "rank" in layout.single:
        result = games.per_seat("rank", lambda rank: cells.counts(games.sheet, rank, "a place"), seats)
    elif "score" in layout.single:
        result = games.per_seat("score", lambda score: cells.scores(games.sheet, score), seats)
    elif "win" in layout.single:
        result = games.per_seat("win", lambda win: cells.marks(games.sheet, win, cells.win_mark), seats)
    steps = np.diff(result, axis=1)
    in_order = max(np.mean(~(steps > 0).any(axis=1)), np.mean(~(steps < 0).any(axis=1)))
    if in_order > 0.75:
        raise _no_turn_order(layout, f" ({column.label} may be the order in which they finished)")
    games.sheet.remarks.append(
        f"took {column.label} for the turn order, as it doesn't follow the results. "
        f"Confirm that with columns={{'seat': {column.header!r}}}."
    )
