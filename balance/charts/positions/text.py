"""A position as plain text, for a terminal."""

from collections.abc import Iterator
from itertools import groupby

from balance.charts.positions.parts import Board, Counter, Group, Part, Pile, Words
from balance.charts.positions.scene import seen
from sims.engine.runtime.position import Position


def _lines(part: Part) -> Iterator[str]:
    name = part.name.replace("_", " ").strip()
    match part:
        case Counter():
            yield f"{name}: {'?' if part.text is None else part.text}"
        case Words():
            yield from part.lines
        case Pile():
            runs = ((card.face if card else "?", len(list(run))) for card, run in groupby(part.cards))
            yield f"{name}: {' '.join(f'[{face}]' + (f'×{n}' if n > 1 else '') for face, n in runs) or 'none'}"
        case Board():
            cells = [["?" if cell is None else cell or "." for cell in row] for row in part.rows]
            width = max((len(cell) for row in cells for cell in row), default=1)
            rows = [" ".join(cell.rjust(width) for cell in row) for row in cells]
            yield from [f"{name}: {rows[0]}"] if name and len(rows) == 1 else [f"{name}:", *rows] if name else rows
        case Group() if not part.is_aside:
            yield from [f"{name}:"] if name else []
            yield from (f"  {line}" for each in part.parts for line in _lines(each))


def position_text(position: Position, viewer: int | None) -> str:
    """The designer's own description stands alone where there is one, as a terminal has no room for both."""
    shown = seen(position, viewer)
    if isinstance(shown, Group) and all(not isinstance(part, Board) or part.name.strip() for part in shown.parts):
        shown = Group("", tuple(part for part in shown.parts if isinstance(part, Words)) or shown.parts)
    return "\n".join(_lines(shown))
