"""A flat state as facts: where each number lies, and its key and its name as one seat sees it."""

from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sims.engine.compiler.vectors import WORDS_COMPARED
from sims.engine.contract.game import Game
from sims.engine.kernel.learning.records import FRACTION, PILE, TRUTH, WHOLE, Cell, Stretch
from sims.engine.memory.layout import Layout
from sims.engine.memory.records import layout_of
from sims.engine.pieces.decks import Deck
from sims.engine.pieces.options import text_code
from sims.engine.pieces.rng import branch
from sims.engine.runtime.binding import position_layout

_FORMS: dict[Any, int] = {int: WHOLE, float: FRACTION, bool: TRUTH}


class Named(NamedTuple):
    form: int
    offset: int
    key: int
    count_at: int
    name: str


def _key(path: str) -> int:
    return branch(text_code(path), len(path))


def _holder(distance: int, players: int) -> str:
    if distance == 0:
        return "your"
    return "your rival's" if players == 2 else "the next seat's" if distance == 1 else f"(seat +{distance})"


def _cells(layout: Layout, start: int, name: str, seat: int, players: int) -> Iterator[Named]:
    for field in layout.fields:
        at, path = start + layout.offset(field.name), f"{name}.{field.name}".lstrip(".")
        if layout.methods is Deck and field.shape:
            counter = "size" if field.name == "_cards" else "discarded"
            yield Named(PILE, at, _key(path), start + layout.offset(counter), path)
        if field.name.startswith("_") or field.link:
            continue
        item = layout.dtype[field.name].base
        for place in np.ndindex((players, *field.shape[1:]) if field.per_seat else field.shape):
            index, owner = (
                (place[1:], f"{_holder((place[0] - seat) % players, players)} ") if field.per_seat else (place, "")
            )
            label = f"{owner}{path}{list(index) if index else ''}"
            offset = at + item.itemsize * (int(np.ravel_multi_index(place, field.shape)) if place else 0)
            if isinstance(field.kind, Layout):
                yield from _cells(field.kind, offset, label, seat, players)
            else:
                yield Named(_FORMS[field.kind], offset, _key(label), 0, label)


@lru_cache(maxsize=256)
def cells_of(game: Game, players: int, seat: int) -> list[Named]:
    """In the same order for every seat, with the piles last. None for a game that says itself what a seat sees."""
    if "observe" in game.hooks:
        return []
    cells = _cells(game.state_layout, position_layout(game).offset("state"), "", seat, players)
    return sorted(cells, key=lambda cell: (cell.form == PILE, cell.key))


@lru_cache(maxsize=256)
def cell_table(game: Game, players: int) -> NDArray[np.void]:
    """A row for each seat."""
    rows = [[(*cell[:4], 0, 0, -1) for cell in cells_of(game, players, seat)] for seat in range(players)]
    return np.array(rows, layout_of(Cell).dtype).reshape(players, -1)


def stretches_over(cells: NDArray[np.void]) -> NDArray[np.void]:
    """For each seat's row of `cells`, those that cover its numbers. This links the cells that share a word."""
    words = cells["offset"] // 8
    starts: list[int] = []
    for word in np.unique(words[cells["form"] != PILE]).tolist():
        if not starts or word >= starts[-1] + WORDS_COMPARED:
            starts.append(word)
    stretches = np.zeros((len(cells), len(starts)), layout_of(Stretch).dtype)
    stretches["offset"], stretches["first_cells"] = 8 * np.array(starts, int), -1
    for seat, index in np.argwhere(cells["form"] != PILE).tolist():
        place = bisect(starts, words[seat, index]) - 1
        stretch, word = stretches[seat, place], words[seat, index] - starts[place]
        cells["next_in_word"][seat, index] = stretch["first_cells"][word]
        stretch["first_cells"][word] = seat * cells.shape[1] + index
        stretch["read"] |= 1 << word
    return stretches
