"""The bot that weighs options, for games with chance, secrets, or more than two sides.

An option is described by what it is, and by what it changes when it is tried in a position that the seat imagines.
"""

from sims.engine.compiler.inlining import never_inline
from sims.engine.kernel import steps
from sims.engine.kernel.calls import ask_game, guess_round, imagine, play_move
from sims.engine.kernel.learning.network import (
    activate,
    add_terms,
    draw_option,
    option_worth,
    set_chances,
    take_options,
)
from sims.engine.kernel.learning.records import (
    AGAIN_ROW,
    ENDING_ROW,
    GAIN_ROW,
    HARM_ROW,
    MOST_WEIGHED,
    Mind,
)
from sims.engine.kernel.learning.senses import (
    add_cell_changes,
    add_changes,
    add_comparisons,
    add_view,
    fill_view,
    gather,
    gather_option,
    leads_in,
    look,
    note_sides,
    outcome_for,
)
from sims.engine.kernel.records import Job, new_rng
from sims.engine.memory.records import Address
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng


def try_option(mind: Mind, job: Job, seat: int, move: int) -> int:
    """Play it into `mind.after`. Every option meets the same dice."""
    dice = new_rng()
    dice._counter = mind.spare._counter
    ask_game(job, steps.COPY_TO_TRY, mind.after, mind.world)
    mind.work.copies += 1
    mind.work.moves += 1
    return play_move(job, mind.after, move, dice)


def bounded(number: float) -> float:
    return min(max(number, -4.0), 4.0)


def imagine_turn(mind: Mind, job: Job, position: Address, seat: int, rng: Rng) -> None:
    """Fill `mind.world` with what the seat can know."""
    mind.spare._counter = rng._bits()
    imagine(job, mind.world, position, seat, mind.spare)
    mind.work.decisions += 1
    note_sides(mind, job, mind.world)


@never_inline
def judge_turn(mind: Mind, job: Job, position: Address, seat: int, rng: Rng) -> tuple[float, float, float]:
    """The position's worth to the seat that moves, and its leads."""
    imagine_turn(mind, job, position, seat, rng)
    own, rival = look(mind, job, mind.world, seat)
    add_terms(mind.net, mind.inputs, mind.sums, True)
    mind.work.rows += mind.inputs.count
    return 0.5 + activate(mind, seat), own, rival


@never_inline
def weigh_options(mind: Mind, job: Job, position: Address, seat: int, rng: Rng) -> float:
    """Give each of `mind.options` its terms and its worth. Gives the position's worth."""
    lens, terms = mind.lens, mind.terms
    worth, own, rival = judge_turn(mind, job, position, seat, rng)
    guess_round(job, mind.world, seat, mind.spare)
    terms.count = 0
    for index in range(mind.option_count):
        option = mind.options[index]
        option.first = terms.count
        gather_option(mind, job, mind.world, seat, option.move)
        fill_view(mind.parts, lens, job.facts)
        add_view(terms, lens, mind.parts)
        add_comparisons(terms, lens, mind.parts, mind.before)
        if mind.option_count <= MOST_WEIGHED:
            mover = try_option(mind, job, seat, option.move)
            if mover < 0:
                terms.add(ENDING_ROW, 4 * (outcome_for(mind, job, mind.after, mover, seat) - worth))
            elif mover == seat:
                terms.add(AGAIN_ROW, 1.0)
            if lens.observes and mind.sees_changes:
                own_after, rival_after = gather(mind, job, mind.after, seat, 0)
                fill_view(mind.later, lens, job.facts)
                add_changes(terms, lens, mind.before, mind.later, False)
            else:
                own_after, rival_after = leads_in(mind, job, mind.after, seat)
            if mind.sees_changes and not lens.observes:
                add_cell_changes(terms, lens, mind.world, mind.after, seat, False)
                mind.work.facts += lens.number_count // 4
            if own_after != own:
                terms.add(GAIN_ROW, bounded((own_after - own) * lens.lead_scale))
            if rival_after != rival:
                terms.add(HARM_ROW, bounded((rival - rival_after) * lens.lead_scale))
        option.end = terms.count
        option.worth = option_worth(mind, option)
    mind.work.rows += terms.count // 3  # the options share most of them, so they are at hand
    mind.work.facts += terms.count
    return worth


@never_inline
def policy_move(mind: Mind, job: Job, position: Address, legal: Moves, rng: Rng) -> int:
    take_options(mind, legal)
    weigh_options(mind, job, position, ask_game(job, steps.SEAT, position, 0), rng)
    set_chances(mind, mind.sharpness)
    return mind.options[draw_option(mind, rng)].move
