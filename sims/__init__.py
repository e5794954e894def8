"""All that a game file imports. docs/games.md describes the contract."""

from sims.engine.compiler.instructions import count_bits, lowest_bit, nth_bit
from sims.engine.contract.cards import Cards
from sims.engine.contract.fields import (
    Array,
    Columns,
    Hidden,
    PerSeat,
    Private,
    State,
    array,
    column,
    deck,
    derived,
    label,
)
from sims.engine.contract.functions import bot, script
from sims.engine.contract.parameters import Rules, assumed, printed, reading, variant
from sims.engine.contract.picture import picture
from sims.engine.kernel.hooks import NO_KIND, OVER, UNFINISHED
from sims.engine.pieces.decks import NO_CARD, Deck, random_card
from sims.engine.pieces.grids import group_size, longest_line, on_board
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.questions import ask, show
from sims.engine.pieces.rng import Rng

__all__ = [
    "NO_CARD",
    "NO_KIND",
    "OVER",
    "UNFINISHED",
    "Array",
    "Cards",
    "Columns",
    "Deck",
    "Hidden",
    "Moves",
    "PerSeat",
    "Private",
    "Rng",
    "Rules",
    "State",
    "array",
    "ask",
    "assumed",
    "bot",
    "column",
    "count_bits",
    "deck",
    "derived",
    "group_size",
    "label",
    "longest_line",
    "lowest_bit",
    "nth_bit",
    "on_board",
    "picture",
    "printed",
    "random_card",
    "reading",
    "script",
    "show",
    "variant",
]
