"""What each hook must return, and the words for when it doesn't."""

import traceback
from typing import Any

import numpy as np

from sims.engine.pieces.moves import Moves

ANSWERS = {
    "turn": "the seat to move, or sims.OVER",
    "score": "a number",
    "tie_break": "a number, or a tuple of numbers",
    "length": "a whole number",
    "role": "a position in ROLES",
    "team": "a whole number",
    "lead": "a number",
    "move_kind": "a position in MOVE_KINDS, or sims.NO_KIND",
    "random_move": "a move",
    "playout_move": "a move",
    "simultaneous": "True or False",
}
WHOLE = ("turn", "length", "role", "team", "move_kind", "random_move", "playout_move", "simultaneous")
A_MOVE = "This game's other moves are whole numbers, and this one isn't. Divide with //, if it should be one."


def is_answer(hook: str, value: Any) -> bool:
    """Whether `value` is of the kind that `hook` returns. A name that is no hook is a bot's."""
    if hook == "tie_break" and isinstance(value, tuple):
        return all(is_answer("score", part) for part in value)
    fraction = isinstance(value, float | np.floating) and hook in ANSWERS and hook not in WHOLE
    return fraction or isinstance(value, int | np.integer | np.bool_)


def wrong_answer(hook: str, given: str) -> str:
    advice = "End every way through it with `return`." if given == "None" else ""
    advice = "Divide with //, or use int()." if "fraction" in given else advice
    return f"{hook}() must return {ANSWERS.get(hook, 'one of the legal moves')}, but it gives {given}. {advice}".strip()


def in_legal_add(error: BaseException) -> bool:
    """Whether `legal.add` failed to store its move."""
    codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    return Moves.add.__code__ in codes[:-1]
