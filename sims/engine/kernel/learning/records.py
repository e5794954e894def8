"""What a learned bot holds, and its working memory."""

from typing import Annotated

import numpy as np

from sims.engine.compiler.addresses import finder
from sims.engine.compiler.structs import allocator
from sims.engine.compiler.vectors import WORDS_COMPARED
from sims.engine.kernel.records import MOST_SEATS
from sims.engine.memory.records import Address, Link, Many, Record, layout_of
from sims.engine.pieces.rng import Rng

MOST_WEIGHED = 48  # with more options than this, a bot doesn't try each one out
MOST_TERMS = 2**16  # of a view, or of all the options of a decision

# Facts that every game has. The keys of a game's own are hashes.
SEAT_FACT, MOVER_FACT, LEAD_FACT, MARGIN_FACT = 1000, 2000, 3000, 3001
MOVE_FACT, SEAT_MOVE_FACT, KIND_FACT = 4000, 5000, 6000
# The first rows of every network.
BIAS_ROW, GAIN_ROW, HARM_ROW, ENDING_ROW, AGAIN_ROW, WORTH_ROW = range(6)
FIXED_ROWS = WORTH_ROW + 1 + MOST_SEATS  # a shared row for worth, and one more for each seat

WHOLE, FRACTION, TRUTH, PILE = range(4)
TO_WIN, TO_SCORE, TO_STALL = range(3)


PART_BITS = 32
LARGEST_PART = 2**PART_BITS


def is_same_fact(key: int, other: int) -> bool:
    return bool((key ^ other) & LARGEST_PART - 1 == 0)


class Whole(Record):
    whole: int


class Fraction(Record):
    fraction: float


class Truth(Record):
    truth: bool


class Cell(Record):
    """Where a number of a flat state lies. A `PILE` is a run of cards, whose count is at `count_at`."""

    form: int
    offset: int
    key: int
    count_at: int
    slot: int  # of its key, and of the next one for a number's high half
    high_slot: int
    next_in_word: int  # truths share a word; -1 after the last


class Stretch(Record):
    """Words of a flat state that are compared at once."""

    offset: int
    read: int  # the set of those that hold a cell's number
    first_cells: Annotated[list[int], WORDS_COMPARED]


class Slot(Record):
    """How one fact becomes rows of the network: one row in proportion, and then one for each knot or each bit."""

    row: int
    scale: float
    knots: int
    low: float
    grain: float  # knots for each unit
    bits: int
    change_row: int  # for an option that raises the fact, lowers it, sets each bit and clears each; 0 for none
    first_comparison: int  # they end where the next slot's begin


class Comparison(Record):
    """Of a part of an option with a fact in view: a card's suit with the trump, or its rank with one played."""

    slot: int
    row: int  # 0 where the next fact counts towards the same row


class Lens(Record):
    """How a game is seen, at one player count."""

    players: int
    cells: Many[Cell]  # `cell_count` for each seat; none where the game has an `observe` hook
    cell_count: int
    number_count: int  # the piles come last
    stretches: Many[Stretch]  # `stretch_count` for each seat
    stretch_count: int
    mask: int  # of the hash table from keys to slots
    keys: Many[int]
    slot_of: Many[int]  # 0 is no slot
    slots: Many[Slot]
    comparisons: Many[Comparison]
    observes: bool  # this and the next two say which hooks the game has
    kinds: bool
    parts: bool
    leads: bool
    lead_scale: float
    aim: int
    score_centre: float
    score_scale: float


class Net(Record):
    """One hidden layer of `blocks` vectors. Inputs, options and worths are all rows of the one table."""

    weights: Many[np.float32]
    blocks: int
    rows: int
    curved: bool  # see `response`


class View(Record):
    """The facts of a position, by slot. `values` is zero but at the first `count` of `active`."""

    count: int
    active: Many[int]
    values: Many[float]


class Terms(Record):
    """Rows of the network, each with a weight."""

    count: int
    rows: Many[int]
    weights: Many[float]

    def add(self, row: int, weight: float) -> None:
        if self.count < MOST_TERMS:
            self.rows[self.count], self.weights[self.count] = row, weight
            self.count += 1


class Option(Record):
    move: int
    first: int  # its terms
    end: int
    mover: int  # after it
    tested: bool
    worth: float
    chance: float
    promise: float  # what trials say that it gains over the others


class Branch(Record):
    """A position in the search of a bot that values positions."""

    move: int
    worth: float  # to the side that searches
    doubt: float  # falls with its visits
    mine: bool  # whether that side moves next
    settled: bool
    parent: int
    first: int
    count: int
    visits: int


class Work(Record):
    """What was done, from which the cost is counted."""

    real_moves: int
    moves: int  # in imagined positions
    copies: int
    facts: int
    rows: int
    decisions: int
    rival_moves: int


class Mind(Record):
    """One thread's workspace for one learned bot."""

    lens: Link[Lens]
    net: Link[Net]
    by_value: bool  # whether it values positions and looks ahead, or else weighs options
    sees_changes: bool  # whether it weighs all that an option changes in its view, or only the leads
    sharpness: float  # above 1, the likelier options become likelier still
    evaluations: int  # the budget of a search
    world: Address
    after: Address
    trial: Address
    reply: Address
    blank: Address  # all zeros
    before: Link[View]
    later: Link[View]
    parts: Link[View]
    inputs: Link[Terms]
    terms: Link[Terms]
    options: Many[Option]
    option_count: int
    branches: Many[Branch]
    hidden: Many[np.float32]
    sums: Many[np.float32]
    pulls: Many[float]  # by row, and zero between uses, as is the next
    spreads: Many[float]
    words: Many[Whole]  # those of the cells that `sums` stands for
    lead: float
    margin: float
    seat: int
    distance: int  # from the seat to the next mover
    sides: Annotated[list[int], MOST_SEATS]
    spare: Rng
    work: Work


mind_at, words_at, fraction_at, truth_at = (finder(layout_of(record)) for record in (Mind, Whole, Fraction, Truth))
new_view = allocator(layout_of(View))
