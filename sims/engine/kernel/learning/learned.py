"""A learned bot as a seat's program, and as an evaluator for search."""

from sims.engine.compiler.instructions import count_bits
from sims.engine.kernel import steps
from sims.engine.kernel.calls import ask_game, options_in, play_move
from sims.engine.kernel.learning.lookahead import forget_view, lookahead_move, value_options
from sims.engine.kernel.learning.network import draw_option, set_chances, take_options
from sims.engine.kernel.learning.policy import policy_move, weigh_options
from sims.engine.kernel.learning.records import TO_SCORE, Mind, mind_at
from sims.engine.kernel.learning.senses import note_sides, outcome_for
from sims.engine.kernel.records import Job, bot_at, job_at, moves_at, rng_at
from sims.engine.memory.records import Address
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng

WORTH_A_SEARCH = 0.02  # of the likeliest option's chance
LONGEST_LOOK = 64  # moves that an evaluator plays until every side has had a say


def play_learned(bot: int, job: int, position: Address, legal: int, rng: int) -> int:
    mind = mind_at(bot_at(bot).workspace)
    if mind.by_value:
        return lookahead_move(mind, job_at(job), position, moves_at(legal), rng_at(rng))
    return policy_move(mind, job_at(job), position, moves_at(legal), rng_at(rng))


def worth_of_turn(mind: Mind, job: Job, position: Address, seat: int, rng: Rng) -> float:
    """What a position is worth to the seat that moves. Each of `mind.options` gets its chance."""
    if mind.by_value:
        note_sides(mind, job, position)
        forget_view(mind, job)
        worth = mind.options[value_options(mind, job, position, seat)].worth
    else:
        worth = weigh_options(mind, job, position, seat, rng)
    set_chances(mind, 1.0)
    return worth


def keep_likely(mind: Mind, legal: Moves) -> None:
    best, legal._count = 0.0, 0
    for index in range(mind.option_count):
        best = max(best, mind.options[index].chance)
    for index in range(mind.option_count):
        if mind.options[index].chance >= WORTH_A_SEARCH * best:
            legal.add(mind.options[index].move)


def evaluate_learned(bot: int, job_address: int, position: Address, legal: int, stream: int) -> int:
    """An evaluator for search. The network knows a seat's worth at its own turns, so it plays on to each side's."""
    mind, job, rng = mind_at(bot_at(bot).workspace), job_at(job_address), rng_at(stream)
    lens, worths = mind.lens, mind.spreads
    seat, judged = ask_game(job, steps.SEAT, position, 0), 0
    if legal:
        take_options(mind, moves_at(legal))
        worth_of_turn(mind, job, position, seat, rng)
        keep_likely(mind, moves_at(legal))
        return 0
    for _ in range(LONGEST_LOOK):
        take_options(mind, options_in(job, position))
        worth, everyone = worth_of_turn(mind, job, position, seat, rng), 0
        for other in range(lens.players):
            everyone |= mind.sides[other]
            if not judged & mind.sides[other]:
                allied = mind.sides[other] == mind.sides[seat] or lens.aim == TO_SCORE
                worths[other] = worth if allied else (1 - worth) / max(lens.players - 1, 1) ** (judged != 0)
        judged |= mind.sides[seat]
        if judged == everyone or count_bits(everyone) <= 2 or lens.aim == TO_SCORE:
            break
        seat = play_move(job, position, mind.options[draw_option(mind, rng)].move, rng)
        if seat < 0:
            for other in range(lens.players):
                worths[other] = outcome_for(mind, job, position, seat, other)
            break
    for other in range(lens.players):
        as_score = lens.score_centre + (worths[other] - 0.5) / lens.score_scale
        job.numbers[other], worths[other] = as_score if lens.aim == TO_SCORE else worths[other], 0.0
    return 0
