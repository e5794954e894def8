"""What makes one position of a game differ from another, in the form that the kernel reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sims.engine.checked_play import table_of
from sims.engine.compiler.programs import program_address
from sims.engine.contract.game import Game
from sims.engine.contract.idle_fields import names_read
from sims.engine.kernel.solving.draws import listed_draw
from sims.engine.kernel.solving.records import LISTER
from sims.engine.memory.layout import Layout
from sims.engine.memory.records import Block
from sims.engine.pieces.decks import Deck
from sims.engine.pieces.listed_rng import LISTED_RNG
from sims.engine.runtime.binding import bind, position_layout
from sims.engine.runtime.position import CompiledTable

WORD = 8


@dataclass(frozen=True)
class Identity:
    timed: bool = False  # the moves made so far count, so the move limit is kept
    own_bot: str = ""  # so do the fields that this bot of the game's reads
    whole: bool = False  # or every field


def _decks(layout: Layout, start: int) -> Iterator[tuple[str, int, Layout]]:
    """Each deck's field, first byte and layout."""
    for field in layout.fields:
        if isinstance(field.kind, Layout) and field.kind.methods is Deck:
            for index in range(int(np.prod(field.shape))):
                yield field.name, start + layout.offset(field.name) + index * field.kind.dtype.itemsize, field.kind


@cache
def _flat_parts(game: Game, identity: Identity) -> dict[str, Any]:
    layout, position = game.state_layout, position_layout(game)
    read = {*layout.by_name, "reshuffles"} if identity.whole else names_read(game, identity.own_bot)
    start, counted = position.offset("state"), np.zeros(position.dtype.itemsize, np.uint8)
    for name in read & layout.by_name.keys():
        counted[start + layout.offset(name) :][: layout.dtype[name].itemsize] = 255
    decks = [(first, deck) for name, first, deck in _decks(layout, start) if name in read]
    for first, deck in decks:  # its cards are counted apart, as their order means nothing
        counted[first + deck.offset("_cards") : first + deck.dtype.itemsize] = 0
        counted[first + deck.offset("reshuffles") :][:WORD] *= "reshuffles" in read
    masks = counted.view(np.int64)
    words = np.flatnonzero(masks).astype(np.int64)
    return {
        "word_count": len(words),
        "words": words,
        "masks": masks[words],
        "deck_count": len(decks),
        "decks": np.array([first // WORD for first, _ in decks], np.int64),
        "capacities": np.array([deck.by_name["_cards"].shape[0] for _, deck in decks], np.int64),
    }


def lister_of(game: Game, identity: Identity) -> Block:
    """One for each thread, as it holds the outcome that is being played."""
    lister = Block(LISTER, program=program_address(bind(game).take_listed_step), timed=identity.timed)
    if "fingerprint" in game.hooks:
        rng = Block(LISTED_RNG, _program=program_address(listed_draw))
        lister.set(rng=rng, by_hook=True, whole=identity.whole or bool(identity.own_bot))
    else:
        lister.set(rng=Block(LISTED_RNG), **_flat_parts(game, identity))
    return lister


def as_written(game: Game) -> Game:
    written: Game = getattr(game, "written", game)
    return written


def as_compiled(game: Game, rules: Any) -> Game | None:
    """The game that the kernel plays, which for everyday Python is a twin; or None if it isn't compiled."""
    table = table_of(as_written(game), rules)
    return table.game if isinstance(table, CompiledTable) else None


def position_size(game: Game) -> int:
    return position_layout(game).dtype.itemsize
