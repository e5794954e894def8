"""The solver's working memory."""

from typing import TYPE_CHECKING, Annotated, TypeAlias

import numpy as np

from sims.engine.compiler.addresses import finder
from sims.engine.kernel.records import Bot
from sims.engine.memory.records import Address, Link, Many, Record, layout_of
from sims.engine.pieces.listed_rng import LISTED_RNG

if TYPE_CHECKING:
    Small: TypeAlias = int
else:
    Small = np.int32

# Who chooses among a position's options: either side for itself, everyone against one seat, or luck.
FIRST_SIDE, SECOND_SIDE, THE_WORST, AT_RANDOM = range(4)
# How a walk stands. The last five refuse the game.
GOING, DONE, NEEDS_ROOM, CONTINUOUS_CHANCE, ENDLESS_CHANCE, HIDDEN, SIMULTANEOUS, OTHER_SIDES = range(8)
SETTLED = ENDLESS_LENGTH = 2**31 - 1
NO_SEAT = -1


class Words(Record):
    at: Annotated[list[int], 1]  # as many as the memory holds


class Lister(Record):
    """How a game's outcomes are listed, and its positions told apart."""

    program: Address  # the game's `take_listed_step`
    rng: Address
    timed: bool  # whether the moves made so far are part of a position
    by_hook: bool  # whether the game gives its own fingerprint, in place of these words and decks
    whole: int  # whether that is of every field
    word_count: int
    words: Many[int]
    masks: Many[int]
    deck_count: int
    decks: Many[int]  # the word at which each starts
    capacities: Many[int]


class Entry(Record):
    """A position, and the share that each side is sure of from there."""

    key: int
    first: float
    second: float
    earliest: Small  # the first entry that it can lead back to, until it is `SETTLED`
    longest: Small  # the most moves that can follow


class Table(Record):
    count: int
    room: int
    entries: Many[Entry]  # entry 0 is the game before its setup
    mask: int
    slots: Many[Small]


class Frame(Record):
    """A position on the way from the start, and the outcome that is being followed from it."""

    move: int
    outcome: int
    entry: Small
    option: Small
    link_count: Small
    weight_count: Small


class Trail(Record):
    """The frames' positions. Two stretches are at hand; others are played again from the first of their stretch."""

    size: int
    stretch: int
    recent: Address
    kept: Address
    held_from: int


class Links(Record):
    """The options of the positions that aren't settled.

    Each has its entry, its chooser and how many numbers follow. Then an option is the entry that it leads to; or, with
    chance, minus a count and that many entries, each of which has a weight.
    """

    count: int
    room: int
    numbers: Many[Small]
    weight_count: int
    weight_room: int
    weights: Many[float]
    places: Many[Small]  # where an entry was last written, by its low bits


class Walk(Record):
    lister: Link[Lister]
    table: Link[Table]
    trail: Link[Trail]
    links: Link[Links]
    frames: Many[Frame]
    depth: int
    room: int
    wanted_links: int  # how far the last attempt at a position got
    wanted_weights: int
    work: int  # outcomes played, and a little for each link that a sweep reads
    sweeps: int  # of the positions being settled; 0 while listing
    sweep_limit: int
    most_sweeps: int
    # What is asked.
    players: int
    allies: int  # the first side's seats, as a set of bits
    has_teams: bool
    by_score: bool  # one side plays for its score, less `floor`
    floor: float
    lowest_score: float
    has_points: bool  # whether any score is neither 0 nor 1
    may_hide: bool
    prover: int  # the seat whose share is the least of all lines, or `NO_SEAT`
    looks_back: bool  # whether its bot reads the move before the last too
    botted: int  # the seats that play `bot`, as a set of bits
    bot: Link[Bot]
    picker: Address  # the bot's program, compiled to list its own chance
    # Scratch.
    options: Address
    picks: Address
    offered: Address
    worlds: Address  # two positions


class Oracle(Record):
    """The workspace of `perfect`."""

    lister: Link[Lister]
    table: Link[Table]
    allies: int
    tolerance: float  # options whose worths are this close are as good
    child: Address
    options: Address


LISTER, ENTRY, TABLE, FRAME, TRAIL = map(layout_of, (Lister, Entry, Table, Frame, Trail))
LINKS, WALK, ORACLE = map(layout_of, (Links, Walk, Oracle))
listed_at, words_at, walk_at, oracle_at = map(finder, (LISTED_RNG, layout_of(Words), WALK, ORACLE))


def shifted(start: int, offset: int = 0) -> Address:
    address: Address = start + offset  # type: ignore[assignment]
    return address
