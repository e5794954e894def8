"""From an owner's columns to places for players."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from balance.playtests.columns import cells
from balance.playtests.shapes.owners import BARE, Owner
from balance.playtests.shapes.slots import Slot
from sims.sheets import Column
from sims.sheets.words import fold


def slot_of(owner: Owner, bare: str) -> Slot:
    """An owner's columns. `bare` is what a column of text holds if only the owner heads it."""
    slot = Slot({kind: column.cells for kind, column in owner.columns.items() if kind not in (BARE, "starter")})
    if column := owner.columns.get(BARE):
        kind = "score" if column.is_numeric or not column.values else bare
        if column.values and all(cells.win_mark(cell) is not None for cell in column.values) and kind != "score":
            kind = "attendance " if all(fold(cell) in cells.YES | cells.NO for cell in column.values) else "win"
        slot.columns.setdefault(kind, column.cells if kind != "attendance " else _only_yes(column))
    return slot


def _only_yes(column: Column) -> list[str]:
    return ["1" if fold(cell) in cells.YES else "" for cell in column.cells]


def opposite(marks: Sequence[str]) -> list[str]:
    """The other player's results, in a game of two."""
    other = {cell: {1.0: "lost", 0.0: "won", 0.5: "tie", None: ""}.get(cells.win_mark(cell), "") for cell in set(marks)}
    return [other[cell] for cell in marks]


def columns_of(owners: Sequence[Owner]) -> list[Column]:
    return [column for owner in owners for kind, column in owner.columns.items() if kind != "starter"]


def one_for_each_name(slot: Slot) -> list[Slot]:
    """ "Losers" may be a list, and two may share a place."""
    names = slot.columns.get("player", ())
    lists = {cell: [name.strip() for name in re.split(r"[,;&+/](?![^(]*\))| and ", cell)] for cell in set(names)}
    if all(len(some) == 1 for some in lists.values()):
        return [slot]
    slots = [Slot({"player": own}) for own in zip_longest(*(lists[cell] for cell in names), fillvalue="")]
    for kind in slot.columns.keys() & {"score", "role"}:
        for own in slots:
            pairs = zip(own.columns["player"], slot.columns[kind], strict=True)
            own.columns[kind] = [cell if name else "" for name, cell in pairs]
    return slots
