"""The kernel's own working memory, and the types of what a game brings."""

from typing import Annotated, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sims.engine.compiler.addresses import finder
from sims.engine.compiler.structs import allocator
from sims.engine.memory.records import Address, Int16, Int32, Link, Many, Record, layout_of
from sims.engine.pieces.moves import MOVES
from sims.engine.pieces.rng import RNG, Rng

MOST_SEATS = 32
MOST_FACTS = 2**14
RANDOM, CALLED = -1, -2  # kinds of bot; a game's own count from 0
NO_BAN = -(2**62)
Lines: TypeAlias = NDArray[np.float64]  # a line for each output, and a column for each game


class State(Protocol):
    """A game's own state, whose fields the kernel never reads."""


class Rules(Protocol):
    players: int


class Position(Protocol):
    """A game stopped at a decision. Its layout differs by game, but always begins with the first three fields."""

    made: int
    last_move: int
    earlier_move: int  # the one before that, for a bot that answers a turn of two choices
    state: State
    round_start: State  # only with simultaneous moves: the state before anyone chose


class Bot(Record):
    """Who sits in a seat. A `CALLED` bot is a program of its own: `program(bot, job, position, legal, rng)`."""

    kind: int
    banned: int
    simulations: int
    program: Address
    workspace: Address
    evaluator: Address  # for search: `evaluator(bot, job, position, legal, rng)`; random playouts unless given


class Node(Record):
    """It takes 64 bytes, which is one line of the processor's cache."""

    mean: float
    doubt: float
    move: int
    proved: int
    visits: Int32
    parent: Int32
    first: Int32
    favourite: Int32  # the child to take next, once that is known
    choice: Int32  # the seat that makes its move, and at which node
    offered: Int32
    next_in_slot: Int32
    count: Int16
    tried: Int16


class Tree(Record):
    used: int
    limit: int
    job: Address
    slot_count: int
    are_slots_cleared: bool
    reach: float
    is_reach_fixed: bool
    me: int
    banned: int
    offered: Address  # the options at the root


class Facts(Record):
    """What a seat sees, or the parts of an option. The values of a repeated key add up."""

    count: int
    keys: Many[int]
    values: Many[float]

    def add(self, key: int, value: float) -> None:
        if self.count < MOST_FACTS:
            self.keys[self.count], self.values[self.count] = key, value
            self.count += 1


class Job(Record):
    """One thread's work on one game under one set of rules."""

    key: int
    first: int
    count: int
    feel: bool
    rules: Address
    bots: Many[Bot]
    stop: Many[int]
    nodes: Many[Node]
    node_limit: int
    slots: Many[np.int32]  # as many; a search takes some for a hash table of the children of uncertain nodes
    current: int  # the game in play, which is the one to look at after a fault
    next_key: int
    moves_made: int  # in all its games so far, unless they take the loop for random play
    simulated: int  # a search stops short of its simulations once it has proved its move
    # For `steps`, and the programs that call it.
    steps: Address
    legal: Address
    facts: Link[Facts]
    numbers: Annotated[list[float], MOST_SEATS]


class Streams(Record):
    of: Annotated[list[Rng], MOST_SEATS]


BOT, FACTS, JOB, NODE = map(layout_of, (Bot, Facts, Job, Node))
new_rng, new_moves, new_streams, new_tree = map(allocator, (RNG, MOVES, layout_of(Streams), layout_of(Tree)))
bot_at, job_at, moves_at, rng_at = map(finder, (BOT, JOB, MOVES, RNG))
