"""Columns of text as arrays of numbers. Each different cell is parsed once, and NaN stands for a blank."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from balance.playtests.columns.vocabulary import seat_number
from sims.sheets import Column, Sheet
from sims.sheets.numbers import readings
from sims.sheets.words import fold, label_key

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

MOST_SEATS = 100
YES = frozenset({"yes", "y", "true", "x", "si", "oui", "ja", "verdadero", "vrai", "wahr", "✓", "✔", "✅"})
NO = frozenset({"no", "n", "false", "non", "nein", "falso", "faux", "falsch", "✗", "❌"})
WON = frozenset(
    {"w", "win", "won", "winner", "victory", "success", "*", "gana", "gano", "ganador", "victoria", "gagne"}
    | {"gagnant", "victoire", "sieg", "sieger", "gewonnen", "🏆", "🥇", "👑", "★", "⭐"}
)
LOST = frozenset(
    {"l", "loss", "lose", "lost", "loser", "defeat", "fail", "failure", "pierde", "perdio", "derrota", "perdu"}
    | {"defaite", "niederlage", "verloren"}
)
TIED = frozenset(
    {"tie", "tied", "draw", "drawn", "shared", "empate", "tablas", "egalite", "nul", "match nul", "ex aequo"}
    | {"unentschieden", "gleichstand", "remis", "patt"}
)
UNFINISHED = frozenset(
    {"unfinished", "not finished", "incomplete", "abandoned", "aborted", "dnf", "did not finish", "sin terminar"}
    | {"abandonada", "inacabada", "inachevee", "abandonnee", "abandon", "abgebrochen"}
)
UNKNOWN = frozenset({"?", "??", "???", "unknown", "none", "nobody", "no one", "no winner", "no result", "tbd"})
CHESS_RESULTS = {"1-0": "first", "0-1": "second"} | dict.fromkeys(
    ("1/2-1/2", "½-½", "0.5-0.5", "0,5-0,5", "1/2"), "draw"
)
_MEDALS = {"🥇": 1, "🥈": 2, "🥉": 3, "winner": 1, "won": 1, "win": 1, "w": 1}
_FINISHED = frozenset(
    {"finished", "complete", "completed", "done", "ok", "terminada", "terminee", "finie", "beendet", "fertig"}
)


def encode(column: Column, value_of: Callable[[str], float]) -> Floats:
    """A column as numbers, by a function of each filled cell."""
    known = dict.fromkeys(column.cells, np.nan) | {cell: value_of(cell) for cell in column.values}
    return np.fromiter(map(known.__getitem__, column.cells), np.float64, len(column.cells))


def numbers(sheet: Sheet, column: Column) -> Floats:
    """A column of plain numbers."""
    return encode(column, lambda cell: sheet.number(column, cell))


def scores(sheet: Sheet, column: Column) -> Floats:
    """A column of numbers that may be followed by "points"."""
    unit = re.compile(r" ?(points?|pts?|vps?|puntos|punkte)\.?$", re.IGNORECASE)

    def value_of(cell: str) -> float:
        if cell in UNKNOWN:
            return np.nan
        if re.fullmatch(r"[0-9]+( ?\+ ?[0-9]+)+", cell):
            return sum(map(float, cell.split("+")))
        return sheet.number(column, cell, unit.sub("", cell))

    return encode(column, value_of)


def places(sheet: Sheet, column: Column) -> Floats:
    """A column of finishing places: "2", "2nd", "T2", "2=", "2/4", or 1.5 for two who share the first."""

    def value_of(cell: str) -> float:
        text = re.sub(
            r"^(t|=|#|tied?|joint)[ -]?(?=[0-9])| ?(=|\(?tied?\)?|(?<=[0-9])t)$| ?(/|of|-|–) ?[0-9]+$", "", cell.lower()
        )
        number: float | None = _MEDALS.get(text) or seat_number(text)
        number = next((half for half in readings(text).values() if half > 0 and half % 1 == 0.5), number)
        if number is None and fold(cell) in UNKNOWN | UNFINISHED:
            return np.nan
        if number is None or number > MOST_SEATS:
            raise sheet.cell_error(column, cell, f"is not a place. Write a whole number up to {MOST_SEATS}.")
        return number

    return encode(column, value_of)


def counts(sheet: Sheet, column: Column, what: str) -> Floats:
    """A column of seats or player counts: "2", "2nd", "P2" or "2 players"."""

    def value_of(cell: str) -> float:
        if cell.lower() in UNKNOWN:
            return np.nan
        number = 1 if cell.lower() == "solo" else seat_number(re.sub(r"players|jugadores|joueurs", "", cell.lower()))
        if number is None or number > MOST_SEATS:
            raise sheet.cell_error(column, cell, f"is not {what}. Write a whole number up to {MOST_SEATS}.")
        return number

    return encode(column, value_of)


def win_mark(cell: str) -> float | None:
    """1 for a cell that says "won", 0 for "lost", a fraction for a share of a tie, else None."""
    word = fold(cell)
    if word in YES or word in WON:
        return 1.0
    if word in NO or word in LOST:
        return 0.0
    if word in TIED or word in ("t", "d", "1⁄2", "1/2"):
        return 0.5
    value = min(readings(cell).values(), default=-1.0)
    return value if 0 <= value <= 1 else None


def finished_mark(cell: str) -> float | None:
    """1 for a cell that says that the game was played to its end, 0 if it wasn't, else None."""
    word = fold(cell)
    if word in YES or word in _FINISHED:
        return 1.0
    value = 0.0 if word in NO or word in UNFINISHED else min(readings(cell).values(), default=None)
    return value if value in (0, 1) else None


def marks(sheet: Sheet, column: Column, mark: Callable[[str], float | None], fix: str = "") -> Floats:
    """A column of answers such as yes and no."""

    def value_of(cell: str) -> float:
        if (value := mark(cell)) is None and fold(cell) in UNKNOWN | UNFINISHED:
            return np.nan
        if value is None:
            raise sheet.cell_error(column, cell, f"is neither a yes nor a no. Write one of those{fix}.")
        return value

    return encode(column, value_of)


class Labels:
    """Numbers for the names in some columns, in alphabetical order. Letter case and accents don't tell names apart."""

    def __init__(self, columns: Iterable[Column], key: Callable[[str], str] = label_key) -> None:
        self._key = key
        uses: Counter[str] = Counter()
        for column in set(columns):
            counted = Counter(column.cells)
            uses.update({cell: counted[cell] for cell in column.values})
        spelling: dict[str, str] = {}
        for cell in sorted(uses, key=lambda cell: (-uses[cell], cell)):
            spelling.setdefault(key(cell), cell)
        keys = sorted(spelling, key=lambda name: name.zfill(12) if name.isdigit() else name)
        self.names = [spelling[name] for name in keys]
        self._codes = {name: float(code) for code, name in enumerate(keys)}

    def code(self, name: str) -> float:
        """The number of a name, or NaN if it is in none of the columns."""
        return self._codes.get(self._key(name), np.nan)

    def __contains__(self, name: str) -> bool:
        return self._key(name) in self._codes

    def encode(self, column: Column) -> Floats:
        """A column as the numbers of its names."""
        return encode(column, self.code)


def team_key(name: str) -> str:
    """A team's name in a form that makes "Team 1", "1" and "1.0" the same."""
    return re.sub(r"^(team|equipo|equipe) ?(?=.)|(?<=[0-9])[.,]0+$", "", label_key(name))


def is_anyone(name: str) -> bool:
    """Whether a name stands for whoever was there, and so may fill several seats."""
    return fold(name) in UNKNOWN or fold(name) in ("guest", "anonymous", "anonymous player", "anon", "ai", "bot", "cpu")


def is_chess(sides: Iterable[str]) -> bool:
    return {fold(side) for side in sides} in ({"white", "black"}, {"w", "b"})


def in_any_seat(mask: Mask) -> Mask:
    """For each game, whether `mask` is true in any of its seats."""
    return np.asarray(mask.any(axis=1))


def first(mask: Mask) -> int | None:
    """The first game, or row, in which anything is true."""
    found = np.flatnonzero(mask.any(axis=1) if mask.ndim == 2 else mask)
    return int(found[0]) if len(found) else None


def split_names(cell: str) -> list[str]:
    """The parts of a list such as "Ana, Ben & Cleo" or "3/4"."""
    parts = re.split(r"[,;&/+|>]| (?:and|y|et|und) ", cell, flags=re.IGNORECASE)
    return [part.strip() for part in parts if part.strip()]
