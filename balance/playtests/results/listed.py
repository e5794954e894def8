"""Gathering rows into games where no seat's number helps: by the games' numbers, dates, gaps or places."""

from collections.abc import Iterator

import numpy as np

from balance.playtests.columns import cells
from balance.playtests.columns.cells import Floats, Ints, Labels, Mask, first
from balance.playtests.columns.layout import Layout
from sims.errors import BalanceError
from sims.sheets import Column
from sims.sheets.sheet import Question


def keys(columns: list[Column]) -> Ints:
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


def runs(key: Ints) -> Ints:
    return np.cumsum(np.diff(key, prepend=key[0]) != 0)


def context(layout: Layout) -> list[Column]:
    """What tells games apart when their numbers start again every evening."""
    return [*layout.game_ids, *layout.dates, *([layout.single["version"]] if "version" in layout.single else [])]


def places_in_list(game: Ints) -> Ints:
    """For each row, how many rows of its game are above it."""
    order = np.argsort(game, kind="stable")
    place = np.empty_like(game)
    place[order] = np.arange(len(game)) - np.searchsorted(game[order], game[order])
    return place


def listed_games(layout: Layout) -> Ints:
    """Each row's game: the first way of grouping them in which nobody plays twice."""
    who = _who(layout)
    clashes = []
    for game, remark in _groupings(layout, who):
        is_wrong = _is_repeat(game, who) | (np.bincount(game)[game] > cells.MOST_SEATS)
        if (row := first(is_wrong)) is None:
            layout.sheet.remarks += [remark] * bool(remark)
            return game
        clashes.append((int(is_wrong.sum()), row))
    if not clashes:
        raise no_games(layout)
    raise layout.sheet.error(
        min(clashes)[1],
        f"this game has the same player twice, or over {cells.MOST_SEATS} rows. Give each game its own number in a "
        "column 'Game', or name the columns that tell games apart, as in columns={'game': ['Date', 'Table']}.",
    )


def no_games(layout: Layout) -> BalanceError:
    likely = [own.header for own in layout.extras if own.header and 1 < len(own.values) <= len(layout.sheet) / 2]
    return Question(
        f"{layout.sheet.name} doesn't say which rows belong to one game. Add a column 'Game' that numbers the "
        f"games, or name it with columns={{'game': {[*likely, 'its header'][0]!r}}}.",
        *({"game": header} for header in likely),
    )


def _who(layout: Layout) -> Floats:
    column = layout.single.get("player") or layout.single.get("side")
    if column is None:
        return np.full(len(layout.sheet), np.nan)
    labels = Labels([column])
    return cells.encode(column, lambda cell: np.nan if cells.is_anyone(cell) else labels.code(cell))


def _is_repeat(game: Ints, who: Floats) -> Mask:
    known = np.flatnonzero(~np.isnan(who))
    is_repeat = np.zeros(len(game), np.bool_)
    is_repeat[known] = True
    is_repeat[known[np.unique(game[known] * (len(game) + 1) + who[known].astype(np.int64), return_index=True)[1]]] = (
        False
    )
    return is_repeat


def _groupings(layout: Layout, who: Floats) -> Iterator[tuple[Ints, str]]:
    """The ways in which rows might form games, the most literal first, each with a remark if it is a guess."""
    key = keys(context(layout)) if context(layout) else np.zeros(len(who), np.int64)
    starts = np.diff(key, prepend=-1) != 0
    if layout.game_ids:
        if not np.isnan(who).all():  # only names can show that rows far apart aren't of one game
            yield key, ""
        yield np.cumsum(starts), ""
    gaps = np.diff(layout.sheet.row_numbers, prepend=0) > 1
    if gaps[1:].any():
        starts |= gaps
    for column in filter(None, map(layout.single.get, ("rank", "position"))):
        place = cells.places(layout.sheet, column)
        falls = np.diff(place, prepend=np.inf) < 0
        if (place[falls | starts] == np.nanmin(place)).all():  # each game is listed from its winner down
            yield np.cumsum(starts | falls), ""
    if sizes := _stated_sizes(layout):
        yield np.repeat(np.arange(len(sizes)), sizes), ""
    if gaps[1:].any() or (layout.dates and not layout.game_ids):
        by_date = f"rows with the same {layout.dates[0].header!r} were read as one game." if layout.dates else ""
        yield np.cumsum(starts), "" if gaps[1:].any() else f"{by_date} If they aren't, add a column 'Game'."
    # The same people may play twice in an evening.
    evening = np.cumsum(starts) - 1
    if not np.isnan(who).any() and layout.dates:
        people = np.bincount(evening, ~_is_repeat(evening, who)).astype(np.int64)
        if (np.bincount(evening) % people == 0).all():
            yield (
                np.cumsum(places_in_list(evening) % people[evening] == 0),
                "a new game was taken to start where a name comes again.",
            )


def _stated_sizes(layout: Layout) -> list[int]:
    """The games' sizes, if the counts of players cut the rows exactly."""
    column = layout.single.get("players")
    if column is not None and column.is_numeric:
        counts = np.nan_to_num(cells.numbers(layout.sheet, column)).astype(np.int64).tolist()
    else:
        counts = [layout.options.players or 0] * len(layout.sheet)
    sizes, row = [], 0
    while row < len(counts) and counts[row] > 0 and set(counts[row : row + counts[row]]) <= {counts[row], 0}:
        sizes.append(counts[row])
        row += counts[row]
    return sizes if row == len(counts) else []
