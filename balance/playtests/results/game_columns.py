"""The columns that describe a game as a whole: its length, time, version and whatever else was counted."""

import re

import numpy as np
import pandas as pd

from balance.playtests.columns import cells
from balance.playtests.columns.cells import Floats, Labels
from balance.playtests.columns.layout import Layout
from balance.playtests.columns.meanings import FRAME_COLUMN
from balance.playtests.columns.vocabulary import Meaning
from balance.playtests.results.games import Games
from sims.errors import BalanceError, listing
from sims.sheets import Column
from sims.sheets.numbers import is_number
from sims.sheets.words import fold, snake_case

UNKNOWN_VERSION = "unknown"
_NOT_NOTED = ("?", "??", "???")
_LENGTH_UNIT = re.compile(r" ?(rounds?|turns?|moves?|rondas|turnos|tours|manches|runden)$", re.IGNORECASE)
_HOURS_AND_MINUTES = re.compile(r"(?:([0-9.,]+) ?(?:h|hrs?|hours?|std)\.? ?)?(?:([0-9.,]+) ?(?:m|min\w*|')?\.?)?")


def read_length(games: Games) -> Floats:
    """Each game's length in turns or rounds."""
    column = games.layout.single.get("length")
    if column is None:
        return np.full(len(games), np.nan)

    def value_of(cell: str) -> float:
        return np.nan if cell in _NOT_NOTED else games.sheet.number(column, cell, _LENGTH_UNIT.sub("", cell))

    return games.per_game(column, cells.encode(column, value_of))


def read_minutes(games: Games) -> Floats | None:
    """Each game's playing time, from "45", "45 min", "1h30" or "1:30:00"."""
    sheet, column = games.sheet, games.layout.single.get("minutes")
    if column is None:
        return None
    header = fold(column.header)
    in_hours = bool(re.search(r"\b(h|hh|hours|hrs|horas|heures|stunden)\b", header))
    in_minutes = not in_hours and bool(re.search(r"\bmin|mm:ss", header))
    on_a_clock = any(re.fullmatch(r"([6-9]|[0-9]{2}):[0-9:]+( ?[ap]m)?", fold(cell)) for cell in column.values)
    could_be_seconds = any(re.fullmatch(r"[1-9][0-9]:[0-9]{2}(:00)?|.*[ap]m", fold(cell)) for cell in column.values)
    if on_a_clock and could_be_seconds and not in_hours and not (in_minutes and column.values[0].count(":") == 1):
        sheet.remarks.append(
            f"left out {column.label}, whose values could be hours, minutes or the time of day. "
            "Write plain minutes to keep it."
        )
        return None

    def value_of(cell: str) -> float:
        if cell in _NOT_NOTED:
            return np.nan
        if is_number(cell):
            return sheet.number(column, cell) * (60 if in_hours else 1)
        if re.fullmatch(r"[0-9]+(:[0-5][0-9]){1,2}", cell):
            parts = [float(part) for part in cell.split(":")]
            hours, minutes, seconds = (
                [0.0, *parts] if len(parts) == 2 and in_minutes and on_a_clock else [*parts, 0][:3]
            )
            return 60 * hours + minutes + seconds / 60
        spelt = _HOURS_AND_MINUTES.fullmatch(re.sub(r"^(~|about|approx\.?|ca\.?) ?", "", cell.lower()))
        if spelt is None or not any(spelt.groups()):
            problem = f"is not a playing time. Write minutes, or use columns={{'ignore': {column.header!r}}}."
            raise sheet.cell_error(column, cell, problem)
        hours, minutes = (sheet.number(column, cell, part) if part else 0.0 for part in spelt.groups())
        return 60 * hours + minutes

    return games.per_game(column, cells.encode(column, value_of))


def read_version(games: Games) -> "pd.Series[str] | None":
    """Each game's version as text. A blank is a version of its own, so that it is pooled with no other."""
    column = games.layout.single.get("version")
    if column is None:
        return None
    labels = Labels([column], lambda text: re.sub(r"^v(ersion)? ?(?=[0-9])", "", fold(text)).replace(",", "."))
    codes = games.per_game(column, labels.encode(column))
    if len(blank := np.flatnonzero(np.isnan(codes))):
        games.sheet.remarks.append(
            f"{column.label} is empty in {games.rows_text(blank)}; those are {UNKNOWN_VERSION!r}."
        )
    names = np.array([*labels.names, UNKNOWN_VERSION], object)
    return pd.Series(names[np.nan_to_num(codes, nan=-1).astype(np.int64)], dtype=str)


def read_extras(games: Games, is_cooperative: bool) -> dict[str, Floats]:
    """The other columns of numbers or of yes and no. One that differs within a game becomes a column for each seat."""
    layout, sheet = games.layout, games.sheet
    columns = list(layout.extras)
    # A game's length needn't be in rounds, so "Rounds" is also kept under its own name.
    if (
        (length := layout.single.get("length"))
        and length not in layout.chosen
        and snake_case(length.header) != "length"
    ):
        columns.append(length)
    found: dict[str, Floats] = {}
    unused = []
    for column in sorted(columns, key=lambda column: column.place):
        name = snake_case(column.header)
        if column is length:
            found[name] = read_length(games)
            continue
        values = _as_numbers(games, column, strict=is_cooperative or column in layout.chosen) if name else None
        if values is None:
            is_the_title = len(column.values) == 1 and layout.log.meanings.get(column) == Meaning("title")
            if column.values and not is_the_title:
                unused.append(column.label)
            continue
        table = games.spread(values)
        low: Floats = np.fmin.reduce(table, axis=1)
        differs = (table > low[:, None]).any()
        named = {f"{name}_{seat}": own for seat, own in enumerate(table.T, 1)} if differs else {name: low}
        if any(FRAME_COLUMN.fullmatch(key) or key in found for key in named):
            unused.append(column.label)
        else:
            found |= named
    if unused and not layout.is_saved_frame:
        sheet.remarks.append(
            f"didn't use {listing(unused, 'or')}. If a result, seat, faction or version is there, say so, as in "
            "columns={'winner': 'its header'}; columns={'ignore': [...]} ends this warning."
        )
    return found


def _as_numbers(games: Games, column: Column, strict: bool) -> Floats | None:
    words = {fold(cell) for cell in column.values[:50]}
    if column.values and not column.is_numeric:
        is_yes_or_no = words <= cells.YES | cells.NO | cells.WON | cells.LOST
        if not is_yes_or_no and not (strict and len(words & (cells.YES | cells.NO | cells.WON | cells.LOST)) > 1):
            return None
        values = cells.marks(games.sheet, column, cells.win_mark)
        # Where only the yeses are ticked, a blank is a no.
        return values if (values == 0).any() else np.nan_to_num(values)
    try:
        return cells.numbers(games.sheet, column) if column.values or games.layout.is_saved_frame else None
    except BalanceError as error:
        if strict:
            raise
        problem = str(error).removeprefix(f"{games.sheet.name}, ")
        games.sheet.remarks.append(f"left out {column.label} because of {problem}")
        return None


def with_own_columns_as_saved(frame: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """A saved frame's own columns of words and of True and False, which a person's sheet wouldn't keep as such."""
    for column in layout.extras:
        name = snake_case(column.header)
        if set(column.cells) <= {"True", "False"} and name in frame:
            frame[name] = frame[name] == 1
        elif name and name not in frame:
            frame[name] = pd.Categorical([cell or None for cell in column.cells])
    own = [name for column in layout.extras if (name := snake_case(column.header)) in frame]
    return frame[list(dict.fromkeys([*(name for name in frame.columns if name not in own), *own]))]
