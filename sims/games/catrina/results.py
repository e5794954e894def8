"""What is measured in a game of Catrina: its columns, and its kinds of move."""

import sims

from .board import STRIDE, printed_number, printed_set
from .parameters import FIRST, NOBODY, TO_CATRINA, Rules
from .rules import KEEP, State, seat_of, second_cells

MOVE_KINDS = ("beside the hole", "diagonal to the hole", "corner", "edge", "inner ring")


class Columns(sims.Columns):
    opening: int = sims.label("The cell of seat 1's first chosen token, numbered row by row from 0", high=48)
    catrina: int = sims.label("The seat that took the Catrina, or 0 for nobody", high=2)
    cells_1: int = sims.label("Seat 1's tokens on the full board: bit n is set if it holds cell n")
    catrina_won: bool = sims.column("Whether the Catrina's owner won outright")
    swapped: bool = sims.column("Whether seat 2 swapped colours under the pie rule")


def move_kind(state: State, rules: Rules, move: int) -> int:
    if move >= KEEP:
        return sims.NO_KIND
    middle = rules.size // 2
    down, across = abs(move // STRIDE - middle), abs(move % STRIDE - middle)
    if max(down, across) == 1:
        return min(down, across)
    return 2 if min(down, across) == middle else 3 if max(down, across) == middle else 4


def columns(state: State, rules: Rules, row: Columns) -> None:
    ahead = state.first_points - state.second_points - rules.komi
    owner_ahead = ahead * (2 * (state.owner == FIRST) - 1)  # an `if` would be mispredicted every other game
    row.opening = printed_number(state.opening, rules.size)
    row.catrina = 0 if state.owner == NOBODY else seat_of(state, state.owner) + 1
    row.catrina_won = (state.owner != NOBODY) & (owner_ahead >= 0 if rules.score_tie == TO_CATRINA else owner_ahead > 0)
    row.swapped = state.swapped
    row.cells_1 = printed_set(second_cells(state, rules) if state.swapped else state.first, rules.size)
