"""Every full board, scored. Random play makes them all equally likely, so this gives its results exactly."""

import sims

from .board import all_cells
from .scoring import catrina_owner, line_points

MOST_POINTS = 50  # on a board of five by five


def tally(size: int, contact: int, capture: int, on_tie: int, boards: sims.Array[int]) -> None:
    """Count the boards in `boards[first's points, second's points, the Catrina's owner]`."""
    cells = all_cells(size)
    tokens = sims.count_bits(cells) // 2
    first = 0
    for _ in range(1 << 2 * tokens):
        first = (first - cells) & cells  # the next subset of the cells
        if sims.count_bits(first) == tokens:
            owner = catrina_owner(first, cells ^ first, size, contact, capture, on_tie)
            first_points, second_points = line_points(first, cells ^ first, size, owner)
            boards[first_points, second_points, owner] += 1
