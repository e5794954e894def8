"""The list of legal moves."""

from typing import Any

from sims.engine.memory.layout import Field, Layout

MOST_MOVES = 4096


class Moves:
    """What the `moves` hook fills. A move is any whole number."""

    _count: int
    _items: Any

    def add(self, move: int) -> None:
        """Offer `move`. Offering it twice makes it twice as likely for the random bot."""
        count = self._count
        if count >= MOST_MOVES:
            raise OverflowError("A turn can offer at most 4096 moves. Split the choice into several turns.")
        self._items[count] = move
        self._count = count + 1


MOVES = Layout("Moves", (Field("_count", int), Field("_items", int, (MOST_MOVES,))), methods=Moves)
