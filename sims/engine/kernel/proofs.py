"""Results that the search has proved, where neither chance nor hidden cards can change them.

Random playouts are slow to notice that one reply refutes a move. A proof passes that up the tree at once.

A *result* is the set of winning seats, with the number of winning sides in the bits above it.
"""

from sims.engine.compiler.instructions import count_bits
from sims.engine.kernel.hooks import HAS_TEAM
from sims.engine.kernel.outcome import SHARES, side_of, winning_sides
from sims.engine.kernel.records import MOST_SEATS, Node, Rules, State
from sims.engine.kernel.tree import ROOT, UNPROVED, seat_of


def result_of(state: State, rules: Rules) -> int:
    seats = sides = winning_sides(state, rules)
    if HAS_TEAM:
        seats = 0
        for seat in range(rules.players):
            seats |= (side_of(state, rules, seat) & sides != 0) << seat
    return seats | count_bits(sides) << MOST_SEATS


def share_in(result: int, seat: int) -> float:
    return float(SHARES[(result >> MOST_SEATS) * (result >> seat & 1)])


def forced_result(nodes: list[Node], node: Node) -> int:
    """What best play makes of a node whose every child is proved."""
    result, best = UNPROVED, -1.0
    if node.tried < node.count:
        return UNPROVED
    for index in range(node.first, node.first + node.count):
        child = nodes[index]
        if child.proved == UNPROVED:
            return UNPROVED
        if child.mean > best:
            result, best = child.proved, child.mean
        elif child.mean == best and child.proved != result:
            result = UNPROVED  # a seat with nothing to gain chooses the winner, and nobody knows which
    return result


def prove(nodes: list[Node], index: int, result: int) -> None:
    """Fix the result of a node that ends the game, and of each node above it that this settles."""
    while result != UNPROVED:
        node = nodes[index]
        node.proved, node.mean = result, share_in(result, seat_of(node))
        if index == ROOT:
            return
        index = node.parent
        if node.mean < 1:
            result = forced_result(nodes, nodes[index])
