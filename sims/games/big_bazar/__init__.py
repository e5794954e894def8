"""Big Bazar: players flip cards in turn, and race to answer a changing question whenever two colours match."""

from .parameters import Rules, derive
from .rules import (
    CAVEAT,
    DEFAULT_PLAYERS,
    LENGTH_UNIT,
    PLAYERS,
    Columns,
    State,
    columns,
    length,
    play,
    score,
    setup,
    tie_break,
    turn,
)
from .text import describe_move, describe_state

__all__ = [
    "CAVEAT",
    "DEFAULT_PLAYERS",
    "LENGTH_UNIT",
    "PLAYERS",
    "Columns",
    "Rules",
    "State",
    "columns",
    "derive",
    "describe_move",
    "describe_state",
    "length",
    "play",
    "score",
    "setup",
    "tie_break",
    "turn",
]
