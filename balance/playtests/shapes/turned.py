"""Logs on their side, with the headers down the first column."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from balance.playtests.columns.vocabulary import meaning
from sims.sheets.sheet import Grid
from sims.sheets.words import is_date

_MOST_HEADERS = 200
_NUMBERED_GAME = re.compile(r"(game|match|play|partida|partie|spiel|g) ?#?[0-9]+", re.IGNORECASE)


def right_way_up(grid: Grid, knows: Callable[[str], bool]) -> Grid:
    """The grid with its rows for columns, if that is what gives it a header."""
    rows = list(islice(filter(any, grid.rows), _MOST_HEADERS + 1))
    wide = [row for row in rows if sum(map(bool, row)) > 2]
    if len(rows) > _MOST_HEADERS or len(wide) < 2:
        return grid
    left = min(next(place for place, cell in enumerate(row) if cell) for row in wide)
    labels, top = [row[left] for row in wide if row[left]], [cell for cell in wide[0][left + 1 :] if cell]
    counts_games = len(top) > 2 and all(_NUMBERED_GAME.fullmatch(cell) or is_date(cell) for cell in top)
    kinds = {meaning(label) for label in labels if knows(label)}
    corner = meaning(wide[0][left]) if wide[0][left] else None
    numbers_games = corner == ("game", None) and top == [str(number + 1) for number in range(len(top))]
    has_header = any(_is_header(row, knows) for row in wide[:3])
    if has_header or not (counts_games or numbers_games or (len(kinds) > 1 and 2 * len(set(labels)) > len(labels))):
        return grid
    first = rows.index(wide[0])
    rows = [list(row) for row in rows[first:]]
    if counts_games:  # the corner names the rows, as in "Player", and now has to name the games
        rows[0] = [*rows[0][:left], "Date" if is_date(top[0]) else "Game", *rows[0][left + 1 :]]
    turned = list(zip_longest(*rows, fillvalue=""))
    return replace(grid, rows=turned, merged=(), hidden=frozenset(), is_turned=True)


def _is_header(row: Sequence[str], knows: Callable[[str], bool]) -> bool:
    """A row of a log on its side may have known words, such as "Win", but it has the same few again and again."""
    filled = [cell for cell in row[:_MOST_HEADERS] if cell]
    known = [meaning(cell) or cell for cell in filled if knows(cell)]
    return len(set(known)) > 1 and (2 * len(set(known)) > len(known) + 1 or len(set(known)) > 4)
