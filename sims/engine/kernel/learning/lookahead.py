"""The bot that values positions and searches ahead, for one or two sides with neither chance nor secrets.

The search is best-first minimax: it keeps following the line that looks best, and values the replies at its end.
"""

import math

from sims.engine.compiler.addresses import address_of
from sims.engine.compiler.inlining import never_inline
from sims.engine.kernel import steps
from sims.engine.kernel.calls import ask_game, copy_position, guess_round, imagine, options_in, play_move
from sims.engine.kernel.hooks import OVER, UNFINISHED
from sims.engine.kernel.learning.network import add_terms, draw_option, set_chances, take_options, updated_worth
from sims.engine.kernel.learning.records import (
    LEAD_FACT,
    MARGIN_FACT,
    MOVER_FACT,
    SEAT_FACT,
    TO_SCORE,
    Branch,
    Mind,
    Option,
    new_view,
    words_at,
)
from sims.engine.kernel.learning.senses import (
    add_cell_change,
    add_changes,
    add_number_change,
    fill_view,
    leads_in,
    note_sides,
    outcome_for,
    read_cells,
    slot_for,
)
from sims.engine.kernel.records import Job
from sims.engine.memory.plain import overwrite
from sims.engine.memory.records import Address
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng

CURIOSITY = 0.25  # in worth. With less, a rival's best reply that the network misjudges is never looked at
PATIENCE = 0.1  # a move that is so far ahead at half of the budget is played at once
NEAR_EQUAL = 300.0  # a move that is worth 0.003 less is played a third as often


def squashed(mind: Mind, raw: float) -> float:
    return 0.5 + raw if mind.lens.aim == TO_SCORE else 0.5 + 0.5 * raw / math.sqrt(1 + raw * raw)


def allied(mind: Mind, seat: int, other: int) -> bool:
    return mind.lens.aim == TO_SCORE or mind.sides[seat] == mind.sides[other]


def forget_view(mind: Mind, job: Job) -> None:
    """`worth_after` adds only what differs from the position before. This makes that an empty one."""
    job.facts.count = mind.inputs.count = 0
    fill_view(mind.before, mind.lens, job.facts)
    for index in range(mind.lens.number_count):
        mind.words[index].whole = 0
    mind.lead, mind.margin, mind.seat, mind.distance = 0.0, 0.0, -1, -1
    add_terms(mind.net, mind.inputs, mind.sums, True)


@never_inline
def add_listed_changes(mind: Mind, job: Job, position: Address, seat: int) -> None:
    """Of the facts that are no cell's number."""
    old, new, lens, spare = mind.before, mind.later, mind.lens, new_view()
    if lens.observes:
        ask_game(job, steps.OBSERVE, position, seat)
    else:
        read_cells(lens, job.facts, position, seat, lens.number_count)
    fill_view(new, lens, job.facts)
    add_changes(mind.inputs, lens, old, new, True)
    mind.work.facts += job.facts.count
    overwrite(spare, old)
    overwrite(old, new)
    overwrite(new, spare)


@never_inline
def add_fact_change(mind: Mind, key: int, old: float, new: float) -> None:
    add_number_change(mind.inputs, mind.lens, slot_for(mind.lens, key), old, new, True)


@never_inline
def worth_after(mind: Mind, job: Job, position: Address, seat: int, mover: int) -> float:
    """What a position is worth to the `seat` whose move made it. `mind.inputs` are left as what differed."""
    lens, distance = mind.lens, mover - seat + mind.lens.players * (mover < seat)
    mind.inputs.count = 0
    for index in range(lens.number_count):
        cell, known = lens.cells[seat * lens.cell_count + index], mind.words[index]
        if words_at(position + cell.offset).whole != known.whole:
            add_cell_change(mind.inputs, lens, cell, address_of(known), position + cell.offset, True)
            known.whole = words_at(position + cell.offset).whole
    if lens.observes or lens.cell_count > lens.number_count:
        add_listed_changes(mind, job, position, seat)
    own, rival = leads_in(mind, job, position, seat)
    if own != mind.lead or own - rival != mind.margin:
        add_fact_change(mind, LEAD_FACT, mind.lead, own)
        add_fact_change(mind, MARGIN_FACT, mind.margin, own - rival)
    for first, old, new in ((SEAT_FACT, mind.seat, seat), (MOVER_FACT, mind.distance, distance)):
        if old != new:
            add_fact_change(mind, first + old, 1.0, 0.0)
            add_fact_change(mind, first + new, 0.0, 1.0)
    mind.lead, mind.margin, mind.seat, mind.distance = own, own - rival, seat, distance
    mind.work.facts += lens.number_count // 4
    mind.work.rows += mind.inputs.count + 3
    return squashed(mind, updated_worth(mind, seat))


def follow(mind: Mind, job: Job, source: Address, move: int) -> int:
    copy_position(job, mind.after, source)
    mind.work.copies += 1
    mind.work.moves += 1
    return play_move(job, mind.after, move, mind.spare)


@never_inline
def try_replies(mind: Mind, job: Job, position: Address, seat: int, option: Option) -> None:
    """See whether a rival answers it with a win. The rules know that better than a network, and sooner."""
    option.tested = True
    if option.mover < 0 or allied(mind, seat, option.mover):
        return
    follow(mind, job, position, option.move)
    replies = options_in(job, mind.after)
    for index in range(replies._count):
        copy_position(job, mind.reply, mind.after)
        ending = play_move(job, mind.reply, replies._items[index], mind.spare)
        mind.work.moves += 1
        if ending == OVER and outcome_for(mind, job, mind.reply, ending, seat) == 0:
            option.worth, option.mover = 0.0, OVER
            return


@never_inline
def value_options(mind: Mind, job: Job, position: Address, seat: int) -> int:
    """Give each of `mind.options` the worth of the position that it makes. Gives the best."""
    for index in range(mind.option_count):
        option, drawn = mind.options[index], mind.spare._counter
        option.mover, option.tested = follow(mind, job, position, option.move), False
        if option.mover < 0:
            option.worth = outcome_for(mind, job, mind.after, option.mover, seat)
        else:
            option.worth = worth_after(mind, job, mind.after, seat, option.mover)
        if mind.spare._counter != drawn:  # past a draw of chance, a line can't be followed again
            option.mover = UNFINISHED
    while True:
        best = 0
        for index in range(mind.option_count):
            best = index if mind.options[index].worth > mind.options[best].worth else best
        if mind.options[best].tested:
            return best
        try_replies(mind, job, position, seat, mind.options[best])


def expand_branch(mind: Mind, job: Job, index: int, first: int, seat: int, me: int) -> int:
    """Value each of `mind.options` from `mind.trial`, as the children of a branch. Gives the best child."""
    parent = mind.branches[index]
    parent.first, parent.count = first, mind.option_count
    best = value_options(mind, job, mind.trial, seat)
    for place in range(mind.option_count):
        child, option = mind.branches[first + place], mind.options[place]
        child.move, child.parent, child.count, child.visits = option.move, index, 0, 0
        child.settled, child.mine = option.mover < 0, option.mover >= 0 and allied(mind, me, option.mover)
        # An unfinished game is worth nothing to either side.
        is_void = option.mover == UNFINISHED and option.worth == 0
        child.worth = option.worth if allied(mind, me, seat) or is_void else 1 - option.worth
        child.doubt = 1.0
    return first + best


def back_up(mind: Mind, index: int) -> None:
    while index >= 0:
        node = mind.branches[index]
        sign, best, settled, won = 1.0 if node.mine else -1.0, -math.inf, True, False
        for place in range(node.first, node.first + node.count):
            child = mind.branches[place]
            best, settled = max(best, sign * child.worth), settled and child.settled
            won = won or (child.settled and child.worth == node.mine and mind.lens.aim != TO_SCORE)
        node.worth, node.settled, node.visits = sign * best, settled or won, node.visits + 1
        node.doubt = 1 / math.sqrt(1 + node.visits)
        index = node.parent


def promising_child(mind: Mind, node: Branch) -> int:
    sign, chosen, best = 1.0 if node.mine else -1.0, 0, -math.inf
    curiosity = CURIOSITY / math.sqrt(node.doubt)
    for place in range(node.first, node.first + node.count):
        child = mind.branches[place]
        promise = sign * child.worth + curiosity * child.doubt
        if promise > best and not child.settled:
            chosen, best = place, promise
    return chosen


def is_clear(mind: Mind, used: int) -> bool:
    """Whether the rest of the budget is unlikely to change the choice."""
    top, best, second, open_moves = mind.branches[0], -math.inf, -math.inf, 0
    for place in range(top.first, top.first + top.count):
        child = mind.branches[place]
        best, second = max(best, child.worth), max(second, min(best, child.worth))
        open_moves += not (child.settled and child.worth == 0 and mind.lens.aim != TO_SCORE)
    far_ahead = 8 * used > mind.evaluations and (best - second) * used > PATIENCE * (mind.evaluations - used)
    return top.count > 0 and (open_moves < 2 or far_ahead)


@never_inline
def lookahead_move(mind: Mind, job: Job, position: Address, legal: Moves, rng: Rng) -> int:
    me, top, used = ask_game(job, steps.SEAT, position, 0), mind.branches[0], 1
    take_options(mind, legal)
    mind.spare._counter = rng._bits()
    imagine(job, mind.world, position, me, mind.spare)
    guess_round(job, mind.world, me, mind.spare)
    note_sides(mind, job, mind.world)
    forget_view(mind, job)
    top.parent, top.mine, top.settled, top.count, top.visits = -1, True, False, 0, 0
    while not top.settled and used <= mind.evaluations and not is_clear(mind, used):
        index, seat = 0, me
        copy_position(job, mind.trial, mind.world)
        while mind.branches[index].count:
            index = promising_child(mind, mind.branches[index])
            seat = play_move(job, mind.trial, mind.branches[index].move, mind.spare)
        if index:
            take_options(mind, options_in(job, mind.trial))
        best = expand_branch(mind, job, index, used, seat, me)
        used += mind.option_count
        if index and not mind.branches[best].settled:  # a second step saves a walk up and down the tree
            index, seat = best, play_move(job, mind.trial, mind.branches[best].move, mind.spare)
            take_options(mind, options_in(job, mind.trial))
            expand_branch(mind, job, index, used, seat, me)
            used += mind.option_count
        back_up(mind, index)
    mind.option_count = top.count
    for place in range(top.count):
        option, child = mind.options[place], mind.branches[top.first + place]
        # What is proved outweighs what is only likely.
        proof = child.settled * (child.worth - 0.5) * (mind.lens.aim != TO_SCORE)
        option.move, option.worth = child.move, child.worth + proof
    set_chances(mind, NEAR_EQUAL * mind.sharpness)
    return mind.options[draw_option(mind, rng)].move
