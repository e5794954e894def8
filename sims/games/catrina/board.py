"""The board as sets of cells: | joins two sets, & meets them and & ~ takes away. All the bit tricks are here.

A set is a whole number with a bit for each cell. Rows are 8 bits apart at every size, so a spare column keeps them
from touching:

     0  1  2  3  4
     8  9 10 11 12
    16 17  . 19 20
    24 25 26 27 28
    32 33 34 35 36
"""

import numpy as np
from numpy.typing import NDArray

import sims

from .parameters import DIAGONAL, ORTHOGONAL

STRIDE = 8
LINE = 0x7F
WIDEST_BOARD = 0x7F7F7F7F7F7F7F  # masking with it shows the compiler that a set is never negative
GROWTH_A_ROUND = 7  # steps; few groups need more, so a loop of such rounds seldom surprises the processor
LONGEST_RUN = np.array([max(map(len, f"{line:b}".split("0"))) for line in range(LINE + 1)])
TOKENS = np.array([line.bit_count() for line in range(LINE + 1)])
SQUARES = np.array([sum((1 << size) - 1 << STRIDE * row for row in range(size)) for size in range(8)])


def only(cell: int) -> int:
    return 1 << cell


def has(cells: int, cell: int) -> bool:
    return cells >> cell & 1 == 1


def when(condition: bool, cells: int) -> int:
    return cells if condition else 0


def only_first(cells: int) -> int:
    return cells & -cells


def hole_cell(size: int) -> int:
    return (size >> 1) * (STRIDE + 1)


def all_cells(size: int) -> int:
    return int(SQUARES[size]) ^ 1 << hole_cell(size)


def printed_number(cell: int, size: int) -> int:
    """Cells are numbered row by row, with no gaps, wherever people see them."""
    return (cell >> 3) * size + (cell & 7)


def row_of(cells: int, row: int) -> int:
    return cells >> STRIDE * row & LINE


def printed_set(cells: int, size: int) -> int:
    return sum(row_of(cells, row) << row * size for row in range(size))


def transposed(cells: int) -> int:
    """Rows become columns, by swapping ever smaller blocks across the diagonal."""
    swap = (cells ^ cells >> 28) & 0x00000000F0F0F0F0
    cells ^= swap ^ swap << 28
    swap = (cells ^ cells >> 14) & 0x0000CCCC0000CCCC
    cells ^= swap ^ swap << 14
    swap = (cells ^ cells >> 7) & 0x00AA00AA00AA00AA
    return cells ^ swap ^ swap << 7


def grown(cells: int, contact: int) -> int:
    """The cells, and all that they touch."""
    wide = cells | cells << 1 | cells >> 1
    tall = wide if contact == DIAGONAL else cells
    return wide | tall << STRIDE | tall >> STRIDE


def joined(start: int, tokens: int, contact: int) -> int:
    """The tokens that connect to any in `start`."""
    group, wider = 0, start & tokens
    while wider != group:
        group, wider = wider, grown(wider, contact) & tokens
    return group


def offer_each(cells: int, legal: sims.Moves) -> None:
    for index in range(sims.count_bits(cells)):
        legal.add(sims.nth_bit(cells, index))


def random_cell(cells: int, rng: sims.Rng) -> int:
    return sims.nth_bit(cells, rng.below(sims.count_bits(cells)))


def some_of(cells: int, chance: float, rng: sims.Rng) -> int:
    taken = 0
    while cells:
        taken |= when(rng.chance(chance), only_first(cells))
        cells ^= only_first(cells)
    return taken


def for_both_colours(points: NDArray[np.int64]) -> NDArray[np.int16]:
    """From `points[mine, theirs]` in a line. A cell holds both colours' points, so that one sum adds up both."""
    return np.array(points | points.T << 8, np.int16, order="C")


def each_colours(both: int) -> tuple[int, int]:
    return both & 0xFF, both >> 8


def full_board_claims(first: int, second: int, hole: int) -> int:
    """The first colour's `claim` less the second's, under the default reading.

    The groups on the hole's four sides grow together, so the processor has one loop end to guess, not four.
    """
    north, west, east, south = hole >> STRIDE, hole >> 1, hole << 1, hole << STRIDE
    first, second = first & WIDEST_BOARD, second & WIDEST_BOARD
    in_north, in_west = first if first & north else second, first if first & west else second
    in_east, in_south = first if first & east else second, first if first & south else second
    has_grown, before = 1, (0, 0, 0, 0)
    while has_grown:
        for _ in range(GROWTH_A_ROUND):
            before = north, west, east, south
            north, west = grown(north, ORTHOGONAL) & in_north, grown(west, ORTHOGONAL) & in_west
            east, south = grown(east, ORTHOGONAL) & in_east, grown(south, ORTHOGONAL) & in_south
        has_grown = north ^ before[0] | west ^ before[1] | east ^ before[2] | south ^ before[3]
    # The second colour's sizes count down from 0.
    sizes = signed_size(north, first), signed_size(west, first), signed_size(east, first), signed_size(south, first)
    return max(0, sizes[0], sizes[1], sizes[2], sizes[3]) + min(0, sizes[0], sizes[1], sizes[2], sizes[3])


def signed_size(group: int, first: int) -> int:
    size = sims.count_bits(group)
    return size if group & first else -size
