"""Catrina in words, for replays."""

from .board import STRIDE, has, hole_cell, printed_number
from .parameters import FIRST, NOBODY, SECOND, TO_CATRINA, Rules
from .rules import KEEP, SWAP, State, score, seat_of, turn


def final_count(state: State, rules: Rules) -> str:
    """What decides the game besides the lines on the board."""
    taker = "nobody" if state.owner == NOBODY else f"seat {seat_of(state, state.owner) + 1}"
    text = f"{taker} takes the Catrina"
    if rules.score_tie == TO_CATRINA and state.owner != NOBODY and score(state, rules, 0) == score(state, rules, 1):
        text += ", which breaks the tie"
    if rules.komi:
        text += f"; seat {seat_of(state, SECOND) + 1}'s score includes a komi of {rules.komi:g}"
    return text


def describe_move(before: State, after: State, rules: Rules, move: int) -> str:
    who = f"Seat {turn(before, rules) + 1}"
    if move >= KEEP:
        return f"{who} swaps colours" if move == SWAP else f"{who} keeps its colour"
    where = f"row {move // STRIDE + 1}, column {move % STRIDE + 1} (cell {printed_number(move, rules.size)})"
    if after.free:
        return f"{who} places a token on {where}"
    return f"{who} fills {where}; {final_count(after, rules)}"


def describe_state(state: State, rules: Rules) -> str:
    """Each token shows the seat that it belongs to."""

    def token(cell: int) -> str:
        if cell == hole_cell(rules.size):
            return "*"
        return "." if has(state.free, cell) else "12"[seat_of(state, FIRST if has(state.first, cell) else SECOND)]

    return "\n".join(" ".join(token(STRIDE * r + c) for c in range(rules.size)) for r in range(rules.size))
