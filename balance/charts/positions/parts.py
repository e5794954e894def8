"""What lies on a table: counters, piles, boards and words. None stands for what can't be seen.

A seat sees what stays the same however its hidden things are dealt, so hiding is `merged` over several deals.
"""

from __future__ import annotations

import collections
import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import TypeAlias

GAP = "…"
_SMALL_WORD = r"(?:a|an|and|the|\d+|,)"
_AROUND_A_GAP = re.compile(
    rf"(?<!\S)(?:{_SMALL_WORD} )*{GAP}(?:(?: {_SMALL_WORD})* {GAP})*(?: {_SMALL_WORD}(?= [;.]|$))*"
)


@dataclass(frozen=True)
class Counter:
    name: str
    text: str | None


@dataclass(frozen=True)
class Card:
    face: str
    option: str = ""  # the text of the value, by which an option finds its card


@dataclass(frozen=True)
class Pile:
    name: str
    cards: tuple[Card | None, ...]
    in_order: bool = True


@dataclass(frozen=True)
class Board:
    name: str
    rows: tuple[tuple[str | None, ...], ...]


@dataclass(frozen=True)
class Words:
    name: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Group:
    name: str
    parts: tuple[Part, ...]
    seat: int | None = None  # from 0
    is_aside: bool = False  # it repeats what is shown elsewhere


Part: TypeAlias = Counter | Pile | Board | Words | Group


def shared_words(one: str, other: str) -> str:
    """What two sentences have in common. Small words beside a gap go too, as they would tell what it holds.

    >>> shared_words("passes, then draws a VAR and a bench", "passes, then draws a forward and a referee")
    'passes, then draws …'
    """
    if one == other:
        return one
    first, second = (re.findall(r"[^\s,;:]+|[,;:]", text) for text in (one, other))
    blocks = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    words = " ".join(" ".join(first[start:end]) if kind == "equal" else GAP for kind, start, end, _, _ in blocks)
    return re.sub(r" ([,;:])", r"\1", _AROUND_A_GAP.sub(GAP, words))


def _merged_piles(one: Pile, other: Pile) -> Pile:
    if one.in_order:
        return replace(one, cards=tuple(a if a == b else None for a, b in zip(one.cards, other.cards, strict=True)))
    known = collections.Counter(filter(None, one.cards)) & collections.Counter(filter(None, other.cards))
    return replace(one, cards=(*known.elements(), *[None] * (len(one.cards) - known.total())))


def merged(one: Part, other: Part) -> Part:
    """`one`, with all hidden that differs in `other`."""
    if one == other:
        return one
    match one, other:
        case Pile(), Pile() if len(one.cards) == len(other.cards):
            return _merged_piles(one, other)
        case Board(), Board() if list(map(len, one.rows)) == list(map(len, other.rows)):
            pairs = (zip(*rows, strict=True) for rows in zip(one.rows, other.rows, strict=True))
            return replace(one, rows=tuple(tuple(a if a == b else None for a, b in row) for row in pairs))
        case Words(), Words() if len(one.lines) == len(other.lines):
            return replace(one, lines=tuple(map(shared_words, one.lines, other.lines)))
        case Group(), Group() if [part.name for part in one.parts] == [part.name for part in other.parts]:
            return replace(one, parts=tuple(map(merged, one.parts, other.parts)))
    return Counter(one.name, None)


def boards(part: Part, path: tuple[str, ...] = ()) -> dict[tuple[str, ...], Board]:
    """Every board that is on show, by the names that lead to it."""
    if isinstance(part, Group) and not part.is_aside:
        return {key: board for each in part.parts for key, board in boards(each, (*path, each.name)).items()}
    return {path: part} if isinstance(part, Board) else {}
