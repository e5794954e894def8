"""UCT for any number of players, on a fresh re-deal of what the seat can't see for every simulation."""

from typing import Any

from sims.engine.compiler.instructions import is_raised
from sims.engine.kernel.hooks import (
    COOPERATIVE,
    HAS_PLAYOUT_MOVE,
    HAS_SIMULTANEOUS,
    MOVE_LIMIT,
    OVER,
    fix_players,
    new_rules,
    new_state,
    play,
    playout_move,
    redeal,
    simultaneous,
)
from sims.engine.kernel.outcome import INFINITY, points_of
from sims.engine.kernel.proofs import prove, result_of, share_in
from sims.engine.kernel.records import new_moves, new_rng, new_tree
from sims.engine.kernel.tree import (
    NO_NODE,
    ROOT,
    UNPROVED,
    add_result,
    best_move,
    certain_child,
    expand,
    start_node,
    uncertain_child,
)
from sims.engine.kernel.turns import any_move, drop_banned, list_moves, next_seat
from sims.engine.memory.plain import overwrite

EXPLORATION = 0.7  # on results from 0 to 1; the usual 1.4 is for results from -1 to 1


def descend(
    trial: Any, rules: Any, nodes: Any, tree: Any, legal: Any, rng: Any, me: int, banned: int, certain: bool
) -> Any:
    """Play down the tree to a new or proved node.

    Gives that node, linked to those passed on the way; its depth; and whether it is a sure end of the game.
    """
    at = below = last = ROOT
    depth = 0
    while depth < MOVE_LIMIT:
        seat = next_seat(trial, rules)
        if seat < 0:
            return last, depth, certain and seat == OVER
        # Seats that move at once all choose at one node, so that none of them answers another's move.
        if not (HAS_SIMULTANEOUS and depth > 0 and simultaneous(trial, rules)):
            at = below
            if at != ROOT and nodes[at].visits == 0:
                break
        node = nodes[at]
        if not certain or node.first == NO_NODE:
            list_moves(trial, rules, legal)
            if seat == me:
                drop_banned(trial, rules, legal, banned)
        if certain:
            if node.first == NO_NODE:
                expand(nodes, tree, node, legal)
            chosen = NO_NODE if node.first == NO_NODE else certain_child(nodes, tree, node, seat, rng)
        else:
            chosen = uncertain_child(nodes, tree, node, seat, legal, rng)
        if chosen == NO_NODE or (HAS_SIMULTANEOUS and chosen == last):
            break
        nodes[chosen].parent, last = last, chosen
        if below == at or seat == me:
            below = chosen
        depth += 1
        if nodes[chosen].proved != UNPROVED:
            break
        drawn = rng._counter
        play(trial, rules, nodes[chosen].move, rng)
        certain = certain and rng._counter == drawn
    return last, depth, False


def play_out(trial: Any, rules: Any, legal: Any, rng: Any, depth: int) -> None:
    while depth < MOVE_LIMIT and next_seat(trial, rules) >= 0:
        if HAS_PLAYOUT_MOVE:
            play(trial, rules, playout_move(trial, rules, rng), rng)
        else:
            play(trial, rules, any_move(trial, rules, legal, rng), rng)
        depth += 1


def search(start: Any, given: Any, me: int, offered: Any, stream: Any, job: Any, nodes: Any, stop: Any) -> int:
    """Seat `me`'s move among `offered`. In a simultaneous round, `start` is the position before anyone chose."""
    # Copies in this frame can live in registers.
    trial, rules, legal, rng, tree = new_state(), new_rules(), new_moves(), new_rng(), new_tree()
    overwrite(rules, given)
    fix_players(rules)
    overwrite(rng, stream)
    shared_score = COOPERATIVE or rules.players == 1
    tree.used, tree.limit, tree.reach = 1, job.node_limit, EXPLORATION
    start_node(nodes[ROOT], me)
    lowest, highest, certain, banned = INFINITY, -INFINITY, False, job.banned[me]
    for _ in range(job.simulations[me]):
        overwrite(trial, start)
        drawn = rng._counter
        redeal(trial, rules, me, rng)
        certain = rng._counter == drawn and not HAS_SIMULTANEOUS
        index, depth, ended = descend(trial, rules, nodes, tree, legal, rng, me, banned, certain)
        result, points = nodes[index].proved, 0.0
        if result == UNPROVED:
            play_out(trial, rules, legal, rng, depth)
        if shared_score:  # a score has no known scale, so exploration follows the spread seen so far
            points = points_of(trial, rules, me)
            lowest, highest = min(lowest, points), max(highest, points)
            tree.reach = EXPLORATION * (highest - lowest if highest > lowest else 1.0)
        elif result == UNPROVED:
            result = result_of(trial, rules)
            if ended:
                prove(nodes, index, result)
        for _ in range(depth):
            node = nodes[index]
            add_result(node, points if shared_score else share_in(result, node.seat))
            index = node.parent
        nodes[ROOT].visits += 1
        if nodes[ROOT].proved != UNPROVED or is_raised(stop):
            break
    job.simulated += nodes[ROOT].visits
    overwrite(stream, rng)
    return best_move(nodes, tree, me, offered, certain)
