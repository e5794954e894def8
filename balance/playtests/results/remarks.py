"""Rows that aren't games, and signs that a readable sheet may not mean what it seems to."""

import re
from collections import Counter
from difflib import get_close_matches

import numpy as np
import pandas as pd

from balance.playtests.columns import cells
from balance.playtests.columns.layout import Layout
from balance.playtests.columns.vocabulary import seat_number
from balance.playtests.results.games import Games
from sims.errors import listing
from sims.sheets import Sheet
from sims.sheets.words import fold, is_blank

_GAVE_UP = re.compile(rf"\b({'|'.join(sorted(cells.UNFINISHED))})\b")
_VERSION = re.compile(r"\bv(?:ersion)?\.? ?([0-9]+(?:\.[0-9]+)*)\b", re.IGNORECASE)
_DEALERS = ("dealer", "repartidor", "donneur", "geber")


def without_unplayed_rows(layout: Layout) -> Sheet | None:
    """The sheet without rows that hold only what a blank form would, or None if it has no such rows."""
    sheet, single, labelling = layout.sheet, layout.single, [*layout.game_ids, *layout.dates]
    # A form numbers its seats in advance, and its formulas and tick boxes are never blank.
    printed = [single["seat"]] if {"seat", "player"} <= single.keys() else []
    computed = layout.extras if layout.seated or layout.winner_kind or "seat" in single else []
    rows = list(range(len(sheet))) if labelling else []
    for column in sheet.columns:
        if rows and column not in (*labelling, *printed):
            filled = {cell for cell in column.values if cell.lower() != "false" or (not layout.seated and not printed)}
            filled -= {"0", "#DIV/0!"} if column in computed else set()
            rows = [row for row in rows if column.cells[row] not in filled]
    if not rows or len(rows) == len(sheet):
        return None
    uses = {column: Counter(column.cells) for column in labelling}
    for row in rows:
        for column in labelling:
            label = fold(column.cells[row])
            is_heading = re.search(r"[^\W\d]{3}", label) or _VERSION.search(label)
            is_of_a_game = printed and uses[column][column.cells[row]] > 1
            is_usual = is_of_a_game or re.match(r"game|partie|partida|spiel", label)
            if is_heading and not is_usual:
                raise sheet.error(
                    row,
                    f"{column.cells[row]!r} has no result beside it. Delete the row. If it starts a new version, "
                    "add a column 'Version'.",
                )
    sheet.remarks.append(f"left out {sheet.rows_text(rows)}, with no players or result.")
    return sheet.keeping(sorted(set(range(len(sheet))) - set(rows)))


def refuse_summary_rows(layout: Layout) -> None:
    """A word among the games' numbers or dates, such as "Best", marks a row that would pass for a game."""
    for column in (*layout.game_ids, *layout.dates)[:1]:
        words = [cell for cell in column.values if not cell[0].isdigit() and not any(map(str.isdigit, cell))]
        words = [word for word in words if any(map(str.isalpha, word))]
        if words and 2 * len(words) < len(column.values):
            raise layout.sheet.cell_error(
                column,
                words[0],
                "is unlike the rest of that column. If the row is a game, number it; if not, delete it.",
            )


def remark_on_oddities(games: Games, finished: cells.Mask) -> None:
    """Note what was read as it stands, but deserves a second look."""
    layout, sheet = games.layout, games.sheet
    for column in layout.game_ids:
        words = [cell for cell in column.values[:200] if re.fullmatch(r"[^\W\d_]{3}[\D]*", cell)]
        if len({word.split()[0] for word in words}) > 1 and 2 * len(words) > len(column.values[:200]):
            sheet.remarks.append(
                f"{column.label} names {listing(column.values, most=4)}, and they were read together. If they are "
                f"different games or versions, use columns={{'version': {column.header!r}}}."
            )
    ids = layout.game_ids[0] if layout.game_ids else None
    if ids and not games.by_player and len(games) / 2 < len(ids.values) < len(games) and not layout.is_saved_frame:
        rows = list(zip(*(column.cells for column in sheet.columns), strict=True))
        uses = Counter(rows)
        if twice := [index for index, row in enumerate(rows) if uses[row] > 1 and not is_blank(ids.cells[index])]:
            sheet.remarks.append(f"{sheet.rows_text(twice)} repeat one another, and each was counted as a game.")
    for column in layout.notes:
        noted = games.spread(cells.encode(column, lambda cell: bool(_GAVE_UP.search(fold(cell)))))
        if len(doubtful := np.flatnonzero((noted == 1).any(axis=1) & finished)):
            sheet.remarks.append(
                f"{column.label} suggests that {games.rows_text(doubtful)} wasn't played to the end, yet it was "
                "counted. To leave it out of the wins, write 'no' in a column 'Finished'."
            )


def remark_on_versions(games: Games) -> None:
    """Note versions that are named only in passing, in the games' names or the notes."""
    layout = games.layout
    for column in () if "version" in layout.single else (*layout.game_ids, *layout.dates, *layout.notes):
        named = dict.fromkeys(f"v{number}" for number in _VERSION.findall("\n".join(column.values)))
        if len(named) > 1 or (named and column in layout.notes and not _VERSION.search(column.cells[0])):
            games.sheet.remarks.append(
                f"{column.label} mentions {listing(named, most=4)}, yet all games were read together. To keep "
                "versions apart, add a column 'Version'."
            )


def remark_on_scores(games: Games, scores: cells.Floats, is_reordered: bool) -> None:
    """Note signs that the scores aren't listed in turn order, or aren't all of games that were played."""
    layout, remarks = games.layout, games.sheet.remarks
    if layout.is_saved_frame:
        return
    steps = np.diff(scores, axis=1)
    # Ten steps down and none up come by luck less than once in a thousand sheets.
    if not is_reordered and min((steps > 0).sum(), (steps < 0).sum()) == 0 and (np.abs(steps) > 0).sum() >= 10:
        remarks.append(
            "every game's scores are in order, so the players may be listed as they finished and not as they sat. "
            "Then the wins by seat mean nothing: seat 1 must be the player who went first."
        )
    is_zero = np.fmax.reduce(np.abs(scores), axis=1) == 0
    if is_zero[-1] and not is_zero[: -int(is_zero.sum())].any() and not layout.winner_kind:
        remarks.append(
            f"everyone scores 0 in {games.rows_text(np.flatnonzero(is_zero))}, which counted as a tie. "
            "Delete any game that wasn't played."
        )
    for column in () if is_reordered or games.by_player else layout.extras:
        if fold(column.header) in _DEALERS and len(column.values) > 1 and column not in layout.chosen:
            remarks.append(
                f"{column.label} changes, but the first player listed was taken to start every game. If the start "
                "moves with the deal, add a column 'Went first'."
            )


def remark_on_spellings(games: Games, roles: list[str]) -> None:
    """Note factions whose names are so alike that one is probably a slip."""
    for index, role in enumerate(roles[:200]):
        for other in get_close_matches(role, roles[:index], n=1, cutoff=0.85):
            if re.sub(r"[0-9]| \w$", "", role) != re.sub(r"[0-9]| \w$", "", other):
                games.sheet.remarks.append(f"{other!r} and {role!r} were counted apart. Is one of them misspelt?")


def remark_on_fixed_seats(games: Games, first_players: cells.Floats, names: list[str]) -> None:
    """Note a sheet that always lists the same person first: it may be in no turn order at all."""
    if len(first_players) >= 6 and (first_players == first_players[0]).all():
        name = names[int(first_players[0])]
        if seat_number(name) is None:
            games.sheet.remarks.append(
                f"{name} has seat 1 in every game, so the seat's wins can't be told from that player's skill. "
                "If others started too, add a column 'Went first'."
            )


def remark_on_hidden_results(games: Games, frame: pd.DataFrame, extras: list[str]) -> None:
    """Note columns of numbers that were kept as plain numbers, though they may decide who won."""
    if games.layout.is_saved_frame or games.layout.chosen:
        return
    wins = frame.filter(regex=r"^win_[0-9]+$").to_numpy()
    tie_breaks = [name for name in extras if re.search(r"tie_?break|desempate|departage|stechen", name)]
    if tie_breaks and len(tied := np.flatnonzero(((wins > 0) & (wins < 1)).any(axis=1))):
        games.sheet.remarks.append(
            f"{games.rows_text(tied)} counted as tied, since {tie_breaks[0]!r} doesn't say how it breaks a tie. "
            "Name the winners in a column 'Winner'."
        )
    has_success_rate = any(frame[name].dropna().between(0, 1).all() for name in extras)
    if not wins.size and len(extras) > 1 and not has_success_rate:
        games.sheet.remarks.append(
            f"no column names a winner or a seat, so this was read as a cooperative game. If {listing(extras)} are "
            "the seats' scores, name them in turn order, as in columns={'score': ['First', 'Second']}."
        )
