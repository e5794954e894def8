"""Cells that hold several things: "4-9", "Ana 53, Ben 57" or "1st (57)"."""

import re
from functools import lru_cache
from typing import NamedTuple

from balance.playtests.columns.vocabulary import is_ordinal, seat_number
from sims.sheets.numbers import is_number
from sims.sheets.words import is_date

_NUMBER = r"-?[0-9]+(?:[.,][0-9]+)?"
_BETWEEN_NUMBERS = re.compile(r"(?<=[0-9])(?: ?(?:[-–—:/;|+,x&]|to|vs?\.?) ?| )(?=-?[0-9])")
_OUTSIDE_BRACKETS = r"(?![^(]*\))"
_STRONG = re.compile(rf"[;|]{_OUTSIDE_BRACKETS}")
_WEAK = re.compile(
    rf"(?:[,&/+>、]| (?:and|y|et|und|vs?\.?|versus) "
    rf"|(?<=[0-9)]) [-–] (?=\D)|(?<=[0-9)]) (?=[^\W\d])(?!pts|points|vp)){_OUTSIDE_BRACKETS}",
    re.I,
)
_NAME_FIRST = re.compile(rf"(.*?)( ?[:=(] ?| [-–] | |)({_NUMBER}) ?(?:pts|points|vp)?\)?", re.I)
_SCORE_FIRST = re.compile(rf"({_NUMBER})[ :(]+([^\W\d].*?)\)?")
_ROLE = re.compile(r" ?[(\[]([^\W\d][^)\]]*)[)\]]")


class Entry(NamedTuple):
    """One player's part of a cell."""

    player: str = ""
    score: str = ""
    role: str = ""


def number_list(cell: str) -> list[str]:
    """The scores in a cell of two or more, or else nothing.

    >>> number_list("4-9"), number_list("12 / -3 / 7"), number_list("28,5")
    (['4', '9'], ['12', '-3', '7'], [])
    """
    parts = _BETWEEN_NUMBERS.split(cell)
    is_list = len(parts) > 1 and all(part.isdecimal() or re.fullmatch(_NUMBER, part) for part in parts)
    return parts if is_list and not (len(parts) == 2 and is_number(cell)) and not _is_day(cell) else []


def _is_day(cell: str) -> bool:
    return bool(re.search("[0-9]{4}", cell)) and is_date(cell)


def split_entries(cell: str, glued: bool = False) -> list[Entry]:
    """Each player's name, score and role. With `glued`, digits that end a name are its score.

    >>> split_entries("Ana (Elves) 53, Ben: 57")
    [Entry(player='Ana', score='53', role='Elves'), Entry(player='Ben', score='57', role='')]
    """
    parts = (_STRONG if ";" in cell or "|" in cell else _WEAK).split(cell)
    return [entry(text, glued) for part in parts if (text := part.strip())]


@lru_cache(maxsize=100_000)
def entry(text: str, glued: bool = False) -> Entry:
    role = found[1] if (found := _ROLE.search(text)) else ""
    text = _ROLE.sub("", text).strip() or text
    if role and (inside := _NAME_FIRST.fullmatch(role)) and inside[2]:  # "Ana (Elves, 53)"
        return Entry(text, inside[3], inside[1].rstrip(",;"))
    if (found := _NAME_FIRST.fullmatch(text)) and (glued or (found[2] and found[1])):
        is_seat = found[2] == " " and seat_number(text) is not None and not is_ordinal(found[1])  # "Player 2"
        return Entry(text, "", role) if is_seat else Entry(found[1], found[3], role)
    if glued and (found := _SCORE_FIRST.fullmatch(text)):
        return Entry(found[2], found[1], role)
    return Entry(text, "", role)
