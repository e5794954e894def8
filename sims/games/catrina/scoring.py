"""The count at the end of Catrina: who takes the Catrina, and then each row and column."""

import sims

from . import board
from .board import all_cells, grown, hole_cell, joined, only, row_of, transposed, when
from .parameters import ALL_GROUPS, FIRST, LARGEST_GROUP, NEIGHBOURS, ORTHOGONAL, SECOND


def claim(tokens: int, hole: int, contact: int, capture: int) -> int:
    """The strength of one colour's claim to the Catrina."""
    beside = grown(hole, contact) & tokens
    if capture == NEIGHBOURS:
        return sims.count_bits(beside)
    if capture == ALL_GROUPS:
        return sims.count_bits(joined(beside, tokens, contact))
    largest = 0
    while beside:
        group = joined(board.only_first(beside), tokens, contact)
        largest = max(largest, sims.count_bits(group))
        beside &= ~group
    return largest


def catrina_owner(first: int, second: int, size: int, contact: int, capture: int, on_tie: int) -> int:
    """The stronger claim takes the Catrina."""
    hole = only(hole_cell(size))
    if contact == ORTHOGONAL and capture == LARGEST_GROUP and first | second == all_cells(size):
        ahead = board.full_board_claims(first, second, hole)  # what the other branch gives, but sooner
    else:
        ahead = claim(first, hole, contact, capture) - claim(second, hole, contact, capture)
    return FIRST if ahead > 0 else SECOND if ahead < 0 else on_tie


# The colour with more tokens in a line scores its longest unbroken run there.
LINE_POINTS = board.for_both_colours(board.LONGEST_RUN[:, None] * (board.TOKENS[:, None] > board.TOKENS))


def line_points(first: int, second: int, size: int, owner: int) -> tuple[int, int]:
    """Each colour's points for the rows and columns, with the Catrina as a token of its owner."""
    catrina = only(hole_cell(size))
    to_first, to_second = when(owner == FIRST, catrina), when(owner == SECOND, catrina)
    first_down, second_down = transposed(first) | to_first, transposed(second) | to_second
    first, second = first | to_first, second | to_second
    both = 0
    for line in range(size):
        both += int(LINE_POINTS[row_of(first, line), row_of(second, line)])
        both += int(LINE_POINTS[row_of(first_down, line), row_of(second_down, line)])
    return board.each_colours(both)
