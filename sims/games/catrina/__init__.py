# ruff: noqa: F401  (the engine finds these by name)
"""Catrina: two players fill a board around a hole, and score the rows and columns that they control."""

from .bots import heuristic, mirror, random_move, redeal
from .parameters import LENGTH_UNIT, PLAYERS, Rules, conflict
from .picture import picture
from .results import MOVE_KINDS, Columns, columns, move_kind
from .rules import State, lead, length, moves, play, score, setup, tie_break, turn
from .text import describe_move, describe_state
