"""A result in words, such as "Bram won on the clock"."""

import re
from typing import NamedTuple

_WON = r"(?:has )?(?:won|wins?|beats?|defeat(?:s|ed)|def\.|is victorious|victory|gan[aó]|a gagné|gagne|gewinnt|siegt)"
_GAVE_UP = r"resign(?:s|ed)|forfeit(?:s|ed)|concede[sd]"
_LOST = rf"(?:has )?(?:lost|loses|{_GAVE_UP}|ran out of time|timed out|(?:is |was )?checkmated)"
_HOW = r"(?: (?:by|on|with|after|in|over|against)\b.*| ?\(.*\)| [0-9].*)?[.!]*"
_WON_BY = re.compile(
    rf"(?:won by|(?:a )?(?:win|victory) (?:for|to|by)|winner:|gan[aó]|victoire de|sieg für) (.+?){_HOW}", re.I
)
_WINNER = re.compile(rf"(?:.*(?:[•;:.]| -|(?:resigned|resigns|mate|time|out),) )?(.+?)[ _]{_WON}(?:[ .!,:].*)?", re.I)
_LOSER = re.compile(rf"(.+?) {_LOST}(?:[ .!,].*)?", re.I)
_DRAWN = re.compile(
    r"(?:(?:the |a )?(?:game|match) (?:was |is )?)?(?:drawn?|stalemate|tied?|remis|tablas)\b"
    r"(?: (?:by|on|after|at|agreed)\b.*| ?\(\D*\))?[.!]*",
    re.I,
)


class Sentence(NamedTuple):
    """Whom a sentence names, or "draw"; and whether it says that they lost."""

    who: str
    has_lost: bool = False


def read_sentence(cell: str) -> Sentence | None:
    """
    >>> read_sentence("Bram won on the clock").who, read_sentence("Drawn by agreement").who
    ('Bram', 'draw')
    >>> read_sentence("White resigned"), read_sentence("Bram")
    (Sentence(who='White', has_lost=True), None)
    """
    if len(cell) > 200:
        return None
    if _DRAWN.fullmatch(cell):
        return Sentence("draw")
    if found := _WON_BY.fullmatch(cell) or _WINNER.fullmatch(cell):
        return Sentence(found[1])
    return Sentence(found[1], True) if (found := _LOSER.fullmatch(cell)) else None
