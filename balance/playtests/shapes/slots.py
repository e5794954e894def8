"""The one step that every shape ends in: from places in a game's row to a row for each player."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from balance.playtests.columns import cells
from balance.playtests.columns.log import Log
from balance.playtests.columns.options import PER_SEAT
from balance.playtests.columns.vocabulary import Meaning
from sims.errors import BalanceError
from sims.sheets import Column


@dataclass
class Slot:
    """A place for one player in each game's row.

    Both dicts go by kind, such as "score", or by the header of a plain number. A game has this player if any of
    `columns` is filled in, or if there are none.
    """

    columns: dict[str, Sequence[str]] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # what the headers say, such as the player's name
    is_in_every_game: bool = False


_KINDS = (*PER_SEAT, "seat", "side", "penalty")


def row_for_each_player(log: Log, slots: Sequence[Slot], used: Iterable[Column], in_turn_order: bool = False) -> Log:
    """`used` are the columns that `slots` came from. The others are about the game, and go on each of its rows."""
    rest = log.changed(without=used)
    present = np.stack([_presence(slot, len(log.sheet)) for slot in slots], axis=1)
    game, place = np.nonzero(present)
    if not len(game):
        raise BalanceError(f"{log.sheet.name} has no game with any players filled in.")
    if len(empty := np.flatnonzero(~present.any(axis=1))):
        log.sheet.remarks.append(f"left out {log.sheet.rows_text(empty.tolist())}, with no players.")
    settled = dict(rest.settled)
    for column in rest.of(*PER_SEAT, "seat", "position"):
        if rest.meanings[column].kind == "win" and any(cells.win_mark(cell) is None for cell in column.values):
            settled[column.place] = Meaning("winner")
        elif rest.meanings[column].kind != "win":
            settled[column.place] = Meaning("keep" if column.is_numeric else "notes")
    new = []
    for kind in dict.fromkeys(kind for slot in slots for kind in (*slot.columns, *slot.labels)):
        table = np.empty(present.shape, object)
        for index, slot in enumerate(slots):
            table[:, index] = slot.columns.get(kind) or slot.labels.get(kind, "")
        new.append((kind, table[game, place].tolist(), Meaning(kind if kind in _KINDS else "keep")))
    spread = replace(rest, sheet=rest.sheet.keeping(game.tolist()), settled=settled)
    return replace(spread.changed(new=new), game=game, is_in_turn_order=in_turn_order)


def _presence(slot: Slot, games: int) -> cells.Mask:
    present = np.full(games, slot.is_in_every_game or not slot.columns)
    for kind, own in slot.columns.items():
        # A formula or a tick box leaves a 0 or a no for those who weren't there.
        if kind in ("player", "role", "score", "rank", "penalty") or not slot.columns.keys() & {
            "player",
            "role",
            "score",
        }:
            present |= cells.encode(Column("", 0, own), lambda cell: 1.0) == 1
    return present
