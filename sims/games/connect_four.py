"""Connect Four: drop discs into seven columns; four in a line win.

An example of a board held as bits, for speed. A move is the bit of the cell that the disc lands in. The unused row on
top keeps lines from running on into the next column:

    .  .  .  .  .  .  .
    5 12 19 26 33 40 47
    :  :  :  :  :  :  :
    0  7 14 21 28 35 42
"""

import numpy as np

import sims

PLAYERS = 2
COLUMNS, ROWS = 7, 6
STRIDE = ROWS + 1
BOTTOM = sum(1 << STRIDE * column for column in range(COLUMNS))
TOP = BOTTOM << ROWS - 1
FIRST_COLUMN = (1 << ROWS) - 1
BOARD = BOTTOM * FIRST_COLUMN
COLUMN_CELLS = np.array([FIRST_COLUMN << STRIDE * column for column in range(COLUMNS)])
MOVE_KINDS = ("outer column", "second column", "third column", "centre column")


class State(sims.State):
    filled: int
    last_mover: int  # the discs of the seat that has just moved
    seat: int


def landing_cells(state: State) -> int:
    return (state.filled + BOTTOM) & BOARD


def fours(discs: int, step: int) -> int:
    pairs = discs & discs << step
    return pairs & pairs << 2 * step


def has_four(discs: int) -> bool:
    return fours(discs, 1) | fours(discs, STRIDE) | fours(discs, STRIDE - 1) | fours(discs, STRIDE + 1) != 0


def turn(state: State, rules: sims.Rules) -> int:
    return sims.OVER if state.filled == BOARD or has_four(state.last_mover) else state.seat


def moves(state: State, rules: sims.Rules, legal: sims.Moves) -> None:
    cells = landing_cells(state)
    while cells:
        legal.add(sims.lowest_bit(cells))
        cells &= cells - 1


def random_move(state: State, rules: sims.Rules, rng: sims.Rng) -> int:
    if not state.filled & TOP:  # while every column has room, the draw needn't wait for a count of them
        return sims.lowest_bit(state.filled + BOTTOM & COLUMN_CELLS[rng.below(COLUMNS)])
    cells = landing_cells(state)
    return sims.nth_bit(cells, rng.below(sims.count_bits(cells)))


def play(state: State, rules: sims.Rules, move: int, rng: sims.Rng) -> None:
    state.filled |= 1 << move
    state.last_mover ^= state.filled
    state.seat ^= 1


def score(state: State, rules: sims.Rules, seat: int) -> float:
    # With the mask, the compiler doesn't carry turn's slower way of finding a line along for this.
    return has_four(state.last_mover & BOARD) & (seat != state.seat)


def move_kind(state: State, rules: sims.Rules, move: int) -> int:
    return min(move // STRIDE, COLUMNS - 1 - move // STRIDE)


def describe_move(before: State, after: State, rules: sims.Rules, move: int) -> str:
    return f"Seat {before.seat + 1} drops a disc in column {move // STRIDE + 1}"


def describe_state(state: State, rules: sims.Rules) -> str:
    def disc(cell: int) -> str:
        return "XO"[state.seat ^ (state.last_mover >> cell & 1)] if state.filled >> cell & 1 else "."

    return "\n".join(" ".join(disc(STRIDE * c + row) for c in range(COLUMNS)) for row in reversed(range(ROWS)))
