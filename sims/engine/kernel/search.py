"""UCT for any number of players, on a fresh re-deal of what the seat can't see for every simulation.

A bot's evaluator stands in for playouts. Given options, it leaves those that are worth a search. Given none, it writes
each seat's worth to `job.numbers`.
"""

from sims.engine.compiler.addresses import address_of, call
from sims.engine.compiler.inlining import always_inline
from sims.engine.compiler.instructions import count_bits, is_raised
from sims.engine.kernel.hooks import (
    COOPERATIVE,
    EVALUATED,
    HAS_PLAYOUT_MOVE,
    HAS_SIMULTANEOUS,
    MOVE_LIMIT,
    OVER,
    TAILORED,
    UNFINISHED,
    constant_rules,
    new_position,
    new_rules,
    new_state,
    play,
    playout_move,
    position_at,
    redeal,
    simultaneous,
)
from sims.engine.kernel.outcome import INFINITY, points_of
from sims.engine.kernel.playouts import play_out
from sims.engine.kernel.proofs import prove, result_of, share_in
from sims.engine.kernel.records import (
    Bot,
    Job,
    Node,
    Rules,
    State,
    Tree,
    bot_at,
    job_at,
    moves_at,
    new_moves,
    new_rng,
    new_tree,
    rng_at,
)
from sims.engine.kernel.tree import (
    NO_NODE,
    ROOT,
    UNPROVED,
    add_result,
    best_move,
    certain_child,
    choice_at,
    expand,
    reconsider,
    seat_of,
    start_node,
    uncertain_child,
)
from sims.engine.kernel.turns import copy_moves, drop_banned, list_moves, next_seat, private_rules, seen_state
from sims.engine.memory.plain import overwrite
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng

EXPLORATION = 0.7  # on results from 0 to 1; the usual 1.4 is for results from -1 to 1
SLOTS_A_SIMULATION = 64


@always_inline
def child_to_try(
    trial: State, rules: Rules, nodes: list[Node], tree: Tree, at: int, seat: int, legal: Moves, rng: Rng, certain: bool
) -> int:
    node = nodes[at]
    if not certain or node.first == NO_NODE:
        if EVALUATED and at == ROOT and seat == tree.me:
            copy_moves(legal, moves_at(tree.offered))
        else:
            list_moves(trial, rules, legal)
            if seat == tree.me:
                drop_banned(trial, rules, legal, tree.banned)
    if not certain:
        return uncertain_child(nodes, tree, at, seat, legal, rng)
    if node.first == NO_NODE:
        expand(nodes, tree, node, legal)
    return NO_NODE if node.first == NO_NODE else certain_child(nodes, tree, node, seat, rng)


@always_inline
def descend(
    trial: State, rules: Rules, nodes: list[Node], tree: Tree, legal: Moves, rng: Rng, certain: bool
) -> tuple[int, int, bool]:
    """Play down the tree to a new or proved node.

    Gives that node, linked to those passed on the way; its depth; and whether it is certain.
    """
    at = below = last = ROOT
    depth, is_new = 0, False
    while depth < MOVE_LIMIT and not is_new:
        node = nodes[last]
        if certain and node.favourite:
            below = last = node.favourite
        else:
            seat = seat_of(nodes[node.first]) if certain and node.first != NO_NODE else next_seat(trial, rules)
            if seat < 0:
                break
            # Seats that move at once all choose at one node, so that none of them answers another's move.
            if not (HAS_SIMULTANEOUS and depth > 0 and simultaneous(trial, rules)):
                at = below
                if HAS_SIMULTANEOUS and at != ROOT and nodes[at].visits == 0:
                    break
            chosen = child_to_try(trial, rules, nodes, tree, at, seat, legal, rng, certain)
            if chosen == NO_NODE or (HAS_SIMULTANEOUS and chosen == last):
                break
            is_new = not HAS_SIMULTANEOUS and nodes[chosen].visits == 0
            nodes[chosen].parent, last = last, chosen
            if below == at or seat == tree.me:
                below = chosen
        depth += 1
        if nodes[last].proved != UNPROVED:
            break
        drawn = rng._counter
        play(trial, rules, nodes[last].move, rng)
        certain = certain and rng._counter == drawn
    return last, depth, certain


def evaluate(bot: Bot, job: Job, trial: State, rng: Rng) -> None:
    """Ask the bot's evaluator. It gets copies, as what another program can reach can't stay in registers."""
    position, stream = new_position(), new_rng()
    position.made = 0
    overwrite(position.state, trial)
    if HAS_SIMULTANEOUS:
        overwrite(position.round_start, trial)
    overwrite(stream, rng)
    call(bot.evaluator, bot, job, position, 0, stream)
    overwrite(rng, stream)


def search(bot_address: int, job_address: int, position_address: int, options: int, stream: int) -> int:
    """The mover's move among `options`."""
    bot, job, position = bot_at(bot_address), job_at(job_address), position_at(position_address)
    trial, legal, rng, tree = new_state(), new_moves(), new_rng(), new_tree()
    rules = constant_rules() if TAILORED else private_rules(new_rules(), job)
    if EVALUATED:
        call(bot.evaluator, bot, job, position, options, stream)
    overwrite(rng, rng_at(stream))
    start, me, nodes, stop = seen_state(position), next_seat(position.state, rules), job.nodes, job.stop
    shared_score = COOPERATIVE or rules.players == 1
    tree.used, tree.limit, tree.reach, tree.is_reach_fixed = 1, job.node_limit, EXPLORATION, not shared_score
    tree.me, tree.banned, tree.offered = me, bot.banned, address_of(moves_at(options))
    tree.job, tree.are_slots_cleared = address_of(job), False
    tree.slot_count = min(job.node_limit, SLOTS_A_SIMULATION * bot.simulations)
    start_node(nodes[ROOT], choice_at(ROOT, me))
    lowest, highest, certain = INFINITY, -INFINITY, False
    for _ in range(bot.simulations):
        overwrite(trial, start)
        drawn = rng._counter
        redeal(trial, rules, me, rng)
        certain = rng._counter == drawn and not HAS_SIMULTANEOUS
        index, depth, is_leaf_certain = descend(trial, rules, nodes, tree, legal, rng, certain)
        result, points = nodes[index].proved, 0.0
        seat = last_seat = next_seat(trial, rules) if result == UNPROVED else UNFINISHED
        judged = EVALUATED and seat >= 0
        if judged:
            evaluate(bot, job, trial, rng)
        elif seat >= 0:
            last_seat = play_out(trial, rules, legal, rng, depth)
        if shared_score:  # a score has no known scale, so exploration follows the spread seen so far
            points = job.numbers[me] if judged else points_of(trial, rules, me)
            lowest, highest = min(lowest, points), max(highest, points)
            tree.reach = EXPLORATION * (highest - lowest if highest > lowest else 1.0)
        elif last_seat == OVER:  # else nobody wins
            result = result_of(trial, rules)
            if is_leaf_certain and seat == OVER and depth < MOVE_LIMIT:
                prove(nodes, index, result)
        for _ in range(depth):
            node = nodes[index]
            if shared_score:
                add_result(node, points)
            else:
                add_result(node, job.numbers[seat_of(node)] if judged else share_in(result, seat_of(node)))
            reconsider(nodes, tree, node)
            index = node.parent
        nodes[ROOT].visits += 1
        reconsider(nodes, tree, nodes[ROOT])
        if nodes[ROOT].proved != UNPROVED or is_raised(stop):
            break
    job.simulated += nodes[ROOT].visits
    overwrite(rng_at(stream), rng)
    return best_move(nodes, tree, me, moves_at(options), certain)


def try_search_hooks(address: int, _: int, __: int, ___: int, ____: int) -> int:
    """Compiles only if the hooks that search alone calls do. As it never calls them, that takes a moment."""
    state, rules, rng = new_state(), new_rules(), new_rng()
    if count_bits(address) < 0:
        redeal(state, rules, 0, rng)
        if HAS_PLAYOUT_MOVE:
            play(state, rules, playout_move(state, rules, rng), rng)
    return 0
