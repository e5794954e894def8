# ruff: noqa: F401  (the engine finds these by name)
"""Campo 4: players collect and steal balls of their own colour, until every goal on the table is built."""

from .bots import heuristic, playout_move, random_move, staller
from .hidden import redeal
from .options import MOVE_KINDS, move_kind, moves
from .parameters import DEFAULT_PLAYERS, LENGTH_UNIT, MOVE_LIMIT, PLAYERS, Rules, conflict
from .picture import picture
from .rules import length, play, setup, turn
from .scoring import Columns, columns, lead, score, tie_break
from .table import State
from .text import describe_move, describe_state
