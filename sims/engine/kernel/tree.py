"""The search tree, and the choice of a child by its upper confidence bound.

Until chance or hidden cards come into a line of play, a node is *certain*: its moves are always the same, so its
children lie side by side and the game is asked for them once. After that a node stands for many positions. Its
children are then looked up by seat and move, and each counts how often it was on offer.
"""

import math

import numpy as np

from sims.engine.compiler.instructions import folded_product, high_product
from sims.engine.kernel.records import MOST_SEATS, Node, Tree, job_at
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import STEP, Rng

ROOT = NO_NODE = 0  # the root is nobody's child
UNPROVED = 0
_TRACE_OF_DOUBT = 1e-6  # just enough that proved moves of equal worth take turns
_TABLE = 4096
_URGES = np.array([math.sqrt(math.log(max(visits, 1))) for visits in range(_TABLE)])
_DOUBTS = np.array([1 / math.sqrt(max(visits, 1)) for visits in range(_TABLE)])


def urge(visits: int) -> float:
    return float(_URGES[visits]) if visits < _TABLE else math.sqrt(math.log(visits))


def choice_at(owner: int, seat: int) -> int:
    return owner * MOST_SEATS + seat


def seat_of(node: Node) -> int:
    return node.choice % MOST_SEATS


def start_node(node: Node, choice: int) -> None:
    node.choice = choice
    node.mean = 0.0
    node.visits = node.first = node.favourite = 0
    node.proved = UNPROVED


def add_result(node: Node, result: float) -> None:
    node.visits = visits = node.visits + 1
    doubt = _DOUBTS[visits] if visits < _TABLE else 1 / math.sqrt(visits)
    if node.proved == UNPROVED:
        node.doubt = doubt
        node.mean += (result - node.mean) * doubt * doubt
    else:
        node.doubt = doubt * _TRACE_OF_DOUBT


def expand(nodes: list[Node], tree: Tree, node: Node, legal: Moves) -> None:
    first, count = tree.used, legal._count
    if first + count <= tree.limit:
        node.first, node.count, node.tried = first, count, 0
        for index in range(count):
            nodes[first + index].move = legal._items[index]
        tree.used = first + count


def favourite_of(nodes: list[Node], tree: Tree, node: Node) -> int:
    """Of a certain node whose children have all been tried."""
    weight, best, best_bound = tree.reach * urge(node.visits), node.first, -math.inf
    for index in range(node.first, node.first + node.count):
        bound = nodes[index].mean + weight * nodes[index].doubt
        better = bound > best_bound
        best, best_bound = index if better else best, bound if better else best_bound
    return best


def reconsider(nodes: list[Node], tree: Tree, node: Node) -> None:
    """Choose the next child on the way back up. There the levels needn't wait for each other, as on the way down."""
    if node.favourite:
        node.favourite = favourite_of(nodes, tree, node)


def certain_child(nodes: list[Node], tree: Tree, node: Node, seat: int, rng: Rng) -> int:
    first = node.first
    tried = node.tried
    if tried < node.count:
        fresh, other = nodes[first + tried], nodes[first + tried + rng.below(node.count - tried)]
        fresh.move, other.move = other.move, fresh.move
        start_node(fresh, choice_at(ROOT, seat))
        node.tried = tried + 1
        return first + tried
    favourite = favourite_of(nodes, tree, node)
    node.favourite = favourite if tree.is_reach_fixed else 0
    return favourite


def clear_slots(tree: Tree) -> None:
    """Only when they are first needed, which in a game without chance is never."""
    if not tree.are_slots_cleared:
        tree.are_slots_cleared = True
        slots = job_at(tree.job).slots
        for slot in range(tree.slot_count):
            slots[slot] = NO_NODE


def find_child(nodes: list[Node], tree: Tree, choice: int, move: int) -> int:
    """The child for a move, made if it is new and there is room."""
    slots = job_at(tree.job).slots
    slot = high_product(folded_product(move ^ choice << 32, STEP), tree.slot_count)
    index: int = slots[slot]
    while index != NO_NODE:
        child = nodes[index]
        if (child.move == move) & (child.choice == choice):
            return index
        index = child.next_in_slot
    if tree.used >= tree.limit:
        return NO_NODE
    index = tree.used
    tree.used = index + 1
    child = nodes[index]
    start_node(child, choice)
    child.move, child.offered = move, 0
    child.next_in_slot, slots[slot] = slots[slot], index
    return index


def uncertain_child(nodes: list[Node], tree: Tree, at: int, seat: int, legal: Moves, rng: Rng) -> int:
    clear_slots(tree)
    best, best_bound, level = NO_NODE, -math.inf, 0
    for place in range(legal._count):
        index = find_child(nodes, tree, choice_at(at, seat), legal._items[place])
        if index == NO_NODE:
            return NO_NODE
        child = nodes[index]
        child.offered += 1
        bound = child.mean + tree.reach * urge(child.offered) * child.doubt if child.visits else math.inf
        if bound > best_bound:
            best, best_bound, level = index, bound, 1
        elif bound == best_bound:  # at random, or seats that move at once would explore in step
            level += 1
            best = index if rng.below(level) == 0 else best
    return best


def best_move(nodes: list[Node], tree: Tree, seat: int, legal: Moves, certain: bool) -> int:
    """A proved win; or else the most visited move that isn't a proved loss."""
    root = nodes[ROOT]
    move: int = legal._items[0]
    best = (-1.0, 0, -math.inf)
    if not certain:
        clear_slots(tree)
    for place in range(root.tried if certain else legal._count):
        index = root.first + place if certain else find_child(nodes, tree, choice_at(ROOT, seat), legal._items[place])
        child = nodes[index]
        if index != NO_NODE and child.visits > 0:
            decides = child.proved != UNPROVED and (child.mean == 0 or root.proved != UNPROVED)
            standing = (child.mean if decides else 0.5, child.visits, child.mean)
            if standing > best:
                move, best = child.move, standing
    return move
