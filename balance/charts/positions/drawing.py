"""A position as HTML: the game's own picture if it has one, and else its parts."""

import html
import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import resources
from itertools import groupby
from typing import Any

from balance.charts.positions.parts import Board, Card, Counter, Group, Part, Pile, Words
from balance.charts.positions.scene import has_secrets, seen
from sims.engine.runtime.position import Position

STYLE = resources.files(__package__).joinpath("positions.css").read_text(encoding="utf-8")
LONG_PILE = 16
Cell = tuple[tuple[str, ...], int, int]  # a board's path, a row and a column
_OPTION = re.compile(r"""data-option=(["'])(.*?)\1""")
_SEAT_MARKS = {"1": 1, "X": 1, "x": 1, "●": 1, "2": 2, "O": 2, "o": 2, "3": 3, "4": 4}


@dataclass(frozen=True)
class Offer:
    """An option of the seat that is looking, and the cells that stand for it."""

    move: int
    option: Any
    label: str
    cells: frozenset[Cell] = frozenset()


def _clickable(offers: Sequence[Offer]) -> str:
    if not offers:
        return ""
    title = html.escape(offers[0].label if len(offers) == 1 else f"{len(offers)} options")
    return f' data-play="{",".join(str(each.move) for each in offers)}" aria-label="{title}" title="{title}"'


def _name(part: Part, note: str = "") -> str:
    name = part.name.replace("_", " ").strip()
    return f'<span class="tp-name">{html.escape(name + note)}</span>' if name else ""


def _piles(part: Part, viewer: int | None) -> Iterator[Pile]:
    """The viewer's own, and then the table's."""
    if isinstance(part, Pile):
        yield part
    elif isinstance(part, Group) and part.seat in (None, viewer):
        for each in sorted(part.parts, key=lambda each: getattr(each, "seat", None) is None):
            yield from _piles(each, viewer)


def _is_chosen_from(pile: Pile, offers: Sequence[Offer]) -> bool:
    """Whether it holds every option, bar a pass. A bare number may mean anything, so those must match exactly."""
    cards, options = [card for card in pile.cards if card], {str(each.option) for each in offers}
    held = {card.option for card in cards}
    if all(card.face.lstrip("-").isdecimal() for card in cards):
        return held == options - {"None"}
    return len(options - held) <= 1 and not held.isdisjoint(options)


class _Drawing:
    def __init__(self, shown: Part, viewer: int | None, mover: int, offers: Sequence[Offer]) -> None:
        self._viewer, self._mover, self._offers = viewer, mover, offers
        self._source = next((pile for pile in _piles(shown, viewer) if _is_chosen_from(pile, offers)), None)

    def html(self, part: Part, path: tuple[str, ...] = ()) -> str:
        match part:
            case Counter():
                text = '<b title="Hidden">?</b>' if part.text is None else f"<b>{html.escape(part.text)}</b>"
                return f'<div class="tp-counter">{_name(part)} {text}</div>'
            case Words():
                return f'<div class="tp-words">{"<br>".join(map(html.escape, part.lines))}</div>'
            case Pile():
                return self._pile(part)
            case Board():
                return self._board(part, path)
            case Group():
                return self._group(part, path)

    def _group(self, group: Group, path: tuple[str, ...]) -> str:
        inside = "".join(self.html(each, (*path, each.name)) for each in group.parts)
        if group.is_aside:
            return f'<details><summary>{html.escape(group.name)}</summary><div class="tp-row">{inside}</div></details>'
        if not path:
            return f'<div class="tp-row">{inside}</div>'
        kind = "tp-group" if group.seat is None else f"tp-group tp-seat tp-{group.seat % 4 + 1}"
        notes = {" (you)": self._viewer, ", to play": self._mover}
        note = "".join(words for words, seat in notes.items() if seat == group.seat is not None)
        return f'<div class="{kind}">{_name(group, note)}<div class="tp-row">{inside or "none"}</div></div>'

    def _card(self, card: Card | None, copies: int, offers: Sequence[Offer]) -> str:
        count = f"<small>×{copies}</small>" if copies > 1 else ""
        if card is None:
            return f'<span class="tp-card tp-back" title="Face down">{count}</span>'
        own = [each for each in offers if str(each.option) == card.option]
        return f'<span class="tp-card"{_clickable(own)}>{html.escape(card.face)}{count}</span>'

    def _pile(self, pile: Pile) -> str:
        offers = self._offers if pile is self._source else ()
        is_long = len(pile.cards) > (LONG_PILE if any(pile.cards) else LONG_PILE // 2)
        runs = [list(run) for _, run in groupby(pile.cards)] if is_long else [[card] for card in pile.cards]
        cards = "".join(self._card(run[0], len(run), offers) for run in runs) or '<span class="tp-name">none</span>'
        return f'<div class="tp-pile">{_name(pile)}<div class="tp-cards">{cards}</div></div>'

    def _board(self, board: Board, path: tuple[str, ...]) -> str:
        is_strip, cells = len(board.rows) == 1, []
        for row, line in enumerate(board.rows):
            for column, text in enumerate(line):
                kind = "tp-back" if text is None else "" if is_strip or not text else f"tp-{_SEAT_MARKS.get(text, 0)}"
                piece = f'<span class="tp-piece {kind}">{html.escape(text or "")}</span>' if text != "" else ""
                offers = [each for each in self._offers if (path, row, column) in each.cells]
                cells.append(f'<div class="tp-cell"{_clickable(offers)}>{piece}</div>')
        shape = f'class="tp-{"strip" if is_strip else "board"}" style="--across:{len(board.rows[0])}"'
        return f'<div class="tp-grid">{_name(board)}<div {shape}>{"".join(cells)}</div></div>'


def own_picture(position: Position) -> Any:
    functions = filter(inspect.isfunction, position.table.game.namespace.values())
    return next((each for each in functions if hasattr(each, "is_picture")), None)


def _own_html(position: Position, viewer: int | None, offers: Sequence[Offer]) -> str:
    game, options = position.table.game, [each.option for each in offers]
    # It is given a re-deal, so that a careless picture can mislead but never tell.
    shown = position.as_seen(viewer, 0) if viewer is not None and has_secrets(game) else position
    try:
        drawn = str(own_picture(position)(shown.state, position.table.rules, viewer, options))
    except Exception as error:
        raise game.fault(error) from error

    def mark(found: re.Match[str]) -> str:
        text = html.unescape(found[2])
        return _clickable([each for each in offers if str(each.option) in (text, *text.split("|"))])

    return _OPTION.sub(mark, drawn) if drawn.lstrip().startswith("<") else f"<pre>{html.escape(drawn)}</pre>"


def position_html(position: Position, viewer: int | None = None, offers: Sequence[Offer] = ()) -> str:
    """What seat `viewer` (from 0) sees; with none, everything. It needs `STYLE` on its page."""
    if own_picture(position):
        inside = _own_html(position, viewer, offers)
    else:
        inside = _Drawing(shown := seen(position, viewer), viewer, position.mover, offers).html(shown)
    return f'<div class="tp-position">{inside}</div>'
