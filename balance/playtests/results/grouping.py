"""Gathering the rows of a sheet into games, and putting each game's players in turn order."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from balance.playtests.columns import cells
from balance.playtests.columns.cells import Floats, Ints, first
from balance.playtests.columns.layout import Layout
from balance.playtests.results.games import Games
from balance.playtests.results.listed import context, keys, listed_games, places_in_list, runs
from sims.errors import BalanceError
from sims.sheets import Column, Sheet
from sims.sheets.sheet import Question
from sims.sheets.words import fold, snake_case


def find_games(layout: Layout) -> Games:
    """The games of a sheet, in the order in which they first appear."""
    if layout.log.game is None and not _has_a_row_for_each_player(layout):
        games = Games(layout, np.arange(len(layout.sheet))[:, None])
        if column := layout.single.get("is_seated"):
            games.seated = cells.marks(layout.sheet, column, cells.win_mark) == 1
        return games
    is_one_row_each = layout.winner_kind and layout.game_ids and 1 < len(layout.sheet) == len(layout.game_ids[0].values)
    _drop_row_numbers(layout)
    column = layout.single.pop("seat", None)
    layout.turn_order += [column] if column else []
    if column and "position" in layout.single:
        layout.single.setdefault("rank", layout.single.pop("position"))
    if layout.log.is_export and column:
        return _partly_seated(layout, column, _known_games(layout))
    if column is None or layout.options.seats_in_row_order or layout.options.seats_unknown:
        return _without_seats(layout)
    seat = _seats(layout, column)
    if layout.log.game is not None or (np.isnan(seat).any() and layout.game_ids):
        return _partly_seated(layout, column, _known_games(layout))
    if is_one_row_each and (layout.game_ids or "player" not in layout.single):
        raise layout.sheet.error(
            0,
            f"each game has one row, so {column.label} can't give every player's seat. If it is the winner's, use "
            f"columns={{'winning_seat': {column.header!r}}}; if not, columns={{'ignore': {column.header!r}}}.",
            {"winning_seat": column.header},
            {"ignore": column.header},
        )
    if np.isnan(seat).any() and layout.dates:
        with contextlib.suppress(BalanceError):
            return _partly_seated(layout, column, listed_games(layout))
    return _group(layout, column, seat)


def _has_a_row_for_each_player(layout: Layout) -> bool:
    single = layout.single
    if layout.seated or layout.is_saved_frame:
        if "seat" in single:
            layout.extras.append(single.pop("seat"))
        return False
    if layout.options.seats_in_row_order or "seat" in single or "side" in single:
        return True
    _drop_row_numbers(layout)
    has_result = bool({"score", "win", "rank"} & single.keys())
    ids = layout.game_ids[0].cells if layout.game_ids else ()
    repeats = 3 * len(set(ids)) <= 2 * len(ids) and len(set(ids)) > 1
    if {"player", "position", "rank"} & single.keys():
        return has_result or repeats or "players" not in single
    return has_result and (repeats or "role" in single) and ("players" not in single or repeats)


def _drop_row_numbers(layout: Layout) -> None:
    """Beside the games' numbers, a column that counts the rows would make a game of each."""
    counting = [own for own in layout.game_ids if len(own.values) == len(layout.sheet) and own not in layout.chosen]
    others = [own for own in layout.game_ids if own not in counting]
    are_plain = all(snake_case(own.header) in ("", "id", "index", "unnamed_0") for own in counting)
    if others or (layout.dates and are_plain and not {"player", "seat"}.isdisjoint(layout.single)):
        layout.game_ids = others


def _known_games(layout: Layout) -> Ints:
    return listed_games(layout) if layout.log.game is None else layout.log.game


def _without_seats(layout: Layout) -> Games:
    options, position = layout.options, layout.single.get("position")
    try:
        game = _known_games(layout)
    except BalanceError:
        if position is None:
            raise
        games = _group(layout, position, _seats(layout, position))
    else:
        games = _arrange(layout, game, places_in_list(game))
    is_in_order = layout.log.is_in_turn_order or (options.seats_in_row_order and not layout.log.is_export)
    games.seated[:] = is_in_order and not options.seats_unknown
    if position is None or options.seats_in_row_order or options.seats_unknown:
        if position and not {"score", "win", "rank"} & layout.single.keys():
            layout.single["rank"] = position
        return games
    del layout.single["position"]
    if _follows_results(games, position):
        if layout.single.setdefault("rank", position) is position:
            games.sheet.remarks.append(
                f"took {position.label} for the order in which they finished. If it is the turn order, use "
                f"columns={{'seat': {position.header!r}}}."
            )
        return games
    games.sheet.remarks.append(
        f"took {position.label} for the turn order, as it doesn't follow the results. "
        f"Confirm that with columns={{'seat': {position.header!r}}}."
    )
    layout.turn_order.append(position)
    return _group(layout, position, _seats(layout, position))


def _follows_results(games: Games, column: Column) -> bool:
    """Whether "Position" may be the finishing order. Only results that go against it show that it isn't."""
    layout, sheet = games.layout, games.sheet
    place = games.spread(cells.places(sheet, column))
    readers: dict[str, Callable[[Sheet, Column], Floats]] = {
        "rank": cells.places,
        "score": cells.scores,
        "win": partial(cells.marks, mark=cells.win_mark),
    }
    if (kind := next((kind for kind in readers if kind in layout.single), None)) is None:
        if layout.winner_kind or fold(column.header) in ("order", "turn", "orden", "ordre", "reihenfolge"):
            raise Question(
                f"{sheet.name}: {column.label} could be the turn order or the order in which they finished. Say which, "
                f"with columns={{'seat': {column.header!r}}} or columns={{'rank': {column.header!r}}}.",
                {"seat": column.header},
                {"rank": column.header},
            )
        return True
    result = games.spread(readers[kind](sheet, layout.single[kind]))
    result = np.where(games.rows >= 0, np.nan_to_num(result), np.nan) if kind == "win" else result
    steps = np.diff(np.take_along_axis(result, np.argsort(place, axis=1, kind="stable"), axis=1), axis=1)
    return bool(max(np.mean(~(steps > 0).any(axis=1)), np.mean(~(steps < 0).any(axis=1))) > 0.75)


def _seats(layout: Layout, column: Column) -> Floats:
    """Each row's seat from 0, or NaN."""
    seat = cells.counts(layout.sheet, column, "a seat")
    start = layout.options.first_seat
    # One stray 0 among seats that count from 1 should be named itself, not every other game.
    layout.first_seat = int(2 * np.sum(seat == 0) <= np.sum(seat == 1)) if start is None else start
    if (row := first(seat < layout.first_seat)) is not None:
        raise layout.sheet.error(row, f"{column.label} has a seat 0, but the sheet counts seats from 1. Correct it.")
    return seat - layout.first_seat


def _partly_seated(layout: Layout, column: Column, game: Ints) -> Games:
    """Games in turn order where their seats give one, and as they are listed elsewhere."""
    games = _arrange(layout, game, places_in_list(game))
    present, seat = games.rows >= 0, games.spread(cells.counts(layout.sheet, column, "a seat"))
    players, blank = present.sum(axis=1), np.isnan(seat) & present
    seat -= np.where((seat == 0).any(axis=1) & ~blank.any(axis=1), 0, 1)[:, None]
    # All seats but one give the last.
    last = players * (players - 1) / 2 - np.nansum(seat, axis=1)
    seat = np.where(blank & ((blank.sum(axis=1) == 1) & (players > 1))[:, None], last[:, None], seat)
    order = np.argsort(seat, axis=1, kind="stable")
    is_whole = ((np.take_along_axis(seat, order, axis=1) == np.arange(seat.shape[1])) | ~present).all(axis=1)
    games.rows = np.where(is_whole[:, None], np.take_along_axis(games.rows, order, axis=1), games.rows)
    games.seated &= is_whole
    layout.first_seat = 1
    if len(wrong := np.flatnonzero(~is_whole & ~blank.any(axis=1) & (players > 1))):
        games.sheet.remarks.append(
            f"{column.label} doesn't give each player a seat of their own in {games.rows_text(wrong)}, so the turn "
            "order there is unknown."
        )
    return games


def _groupings(layout: Layout, seat: Ints, rows: Ints) -> Iterator[Ints]:
    """The ways in which rows might form games, the most literal first."""
    if layout.game_ids:
        yield keys(layout.game_ids)[rows]
    if columns := context(layout):
        key = keys(columns)[rows]
        yield key
        yield runs(key)
    is_numbered = any(any(map(str.isdigit, cell)) for column in layout.game_ids for cell in column.values)
    if not is_numbered:
        yield np.cumsum(np.diff(seat, prepend=seat[0] - 1) <= 0)
        starts = np.flatnonzero(np.diff(layout.sheet.row_numbers, prepend=-1) > 1)
        yield np.searchsorted(starts, rows, "right")


def _group(layout: Layout, column: Column, seats: Floats) -> Games:
    blank = np.isnan(seats)
    # One blank may be a slip in a game's last row, and leaving it out would make a smaller game of the rest.
    if (row := first(blank & ~np.r_[False, blank[:-1]] & ~np.r_[blank[1:], False])) is not None or blank.all():
        raise layout.sheet.error(row or 0, f"{column.label} is empty. Write this player's seat, or delete the row.")
    if blank.any():
        layout.sheet.remarks.append(
            f"left out {layout.sheet.rows_text(np.flatnonzero(blank).tolist())}, with no seat and nothing to say which "
            "game they are of. To keep them, add a column 'Game'."
        )
    rows = np.flatnonzero(~blank)
    seat, clashes = seats[rows].astype(np.int64), []
    for game in _groupings(layout, seat, rows):
        place = game * (cells.MOST_SEATS + 1) + seat
        _, firsts, same = np.unique(place, return_index=True, return_inverse=True)
        if len(firsts) == len(place):
            return _arrange(layout, game, seat, rows)
        row = int(np.flatnonzero(firsts[same] != np.arange(len(place)))[0])
        clashes.append((len(place) - len(firsts), int(rows[row]), int(rows[firsts[same[row]]])))
    _, row, earlier = min(clashes)
    raise layout.sheet.error(
        row,
        f"{column.cells[row]!r} in {column.label} is also in {layout.sheet.rows_text([earlier])}, in the same game. "
        "Give each player one row and a seat of their own, and each game its own number.",
    )


def _arrange(layout: Layout, game: Ints, seat: Ints, of_rows: Ints | None = None) -> Games:
    if (row := first(seat > cells.MOST_SEATS)) is not None:
        raise layout.sheet.error(row, f"this game has over {cells.MOST_SEATS} players, which is the limit.")
    _, firsts, game = np.unique(game, return_index=True, return_inverse=True)
    rows = np.full((len(firsts), seat.max() + 1), -1)
    rows[game, seat] = np.arange(len(seat)) if of_rows is None else of_rows
    games = Games(layout, rows[np.argsort(firsts)], by_player=True)
    gaps = (games.rows[:, :-1] < 0) & (games.rows[:, 1:] >= 0)
    if (broken := first(gaps)) is not None:
        missing = int(np.argmax(games.rows[broken] < 0)) + (layout.first_seat or 0)
        raise games.error(
            broken, f"this game has no row for seat {missing}. Add it, or correct the seats and the game's number."
        )
    return games
