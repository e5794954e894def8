"""Notices an index that has gone below zero, which Python and compiled code both read from the far end in silence."""

import re
import sys
from typing import Any

from sims.engine.contract.game import Game
from sims.engine.memory import plain

_MEANT = re.compile(r"[\[,]\s*[-~]")  # as in board[-1] or pile[-depth]


class _EdgedArray(plain.PlainArray):
    notes: dict[tuple[str, int], str]
    by_seat = False  # `seat - 1` is a common way to reach the seat on the right

    def __array_finalize__(self, source: Any) -> None:
        self.label, self.notes = getattr(source, "label", "an array"), getattr(source, "notes", {})
        self.by_seat = getattr(source, "by_seat", False) and self.ndim == source.ndim

    def _note(self, index: Any) -> None:
        for axis, part in enumerate(index if type(index) is tuple else (index,)):
            if type(part) is int and part < 0:
                caller = sys._getframe(2)
                line = caller.f_code.co_filename, caller.f_lineno
                self.notes[line] = self.notes.get(line) or (
                    "" if axis < self.by_seat else f"{self.label} is given {part}"
                )

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not int or index < 0:
            self._note(index)
        return super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(index) is not int or index < 0:
            self._note(index)
        super().__setitem__(index, value)


def watch_edges(value: Any, notes: dict[tuple[str, int], str]) -> None:
    """From now on, `notes` gets the file and line of each negative index into the arrays of a state.

    The note of a seat's is empty.
    """
    for field in value._layout.fields:
        if isinstance(part := vars(value)[field.name], plain.PlainArray):
            edged = vars(value)[field.name] = part.view(_EdgedArray)
            edged.notes, edged.by_seat = notes, field.per_seat


def edge_message(game: Game, filename: str, line: int, note: str) -> str | None:
    lines = game.source.code.get(filename, "").split("\n")
    if not note or filename not in game.source.code or _MEANT.search(lines[line - 1]):
        return None
    return (
        f"{note} as an index, which Python counts from the far end. Test for the edge or for sims.NO_CARD first; "
        "or, if it is meant to wrap round, write `index % len(array)`."
    )
