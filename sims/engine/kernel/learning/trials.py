"""A quick guess at what each option gains, for a learner whose games are too few and too long to tell it."""

from sims.engine.compiler.inlining import never_inline
from sims.engine.kernel.calls import copy_position, options_in, play_move
from sims.engine.kernel.learning.records import MOST_WEIGHED, Mind
from sims.engine.kernel.learning.senses import leads_in, outcome_for
from sims.engine.kernel.records import Job, new_rng
from sims.engine.pieces.rng import Rng

TRIALS = 2
LONGEST_TRIAL = 40  # moves
TRUST = 2.0  # in a trial's gain, against the same gain at the end of a real game


def gain_in_trial(mind: Mind, job: Job, seat: int, move: int, margin: float, dice: Rng) -> float:
    """Play the move in `mind.world`, and then at random until the lead changes."""
    copy_position(job, mind.after, mind.world)
    mover = play_move(job, mind.after, move, dice)
    mind.work.copies += 1
    for _ in range(LONGEST_TRIAL):
        own, rival = leads_in(mind, job, mind.after, seat)
        mind.work.moves += 1
        if mover < 0 and not mind.lens.leads:
            return outcome_for(mind, job, mind.after, mover, seat) - 0.5
        if mover < 0 or own - rival != margin:
            return min(max((own - rival - margin) * mind.lens.score_scale, -2.0), 2.0)
        legal = options_in(job, mind.after)
        mover = play_move(job, mind.after, legal._items[dice.below(legal._count)], dice)
    return 0.0


@never_inline
def set_promises(mind: Mind, job: Job, seat: int, rng: Rng) -> None:
    """For options that have been weighed, and have their chances. All of them meet the same dice."""
    if mind.option_count > MOST_WEIGHED:
        return
    own, rival = leads_in(mind, job, mind.world, seat)
    dice, usual = new_rng(), 0.0
    for _ in range(TRIALS):
        key = rng._bits()
        for index in range(mind.option_count):
            option, dice._counter = mind.options[index], key
            gain = gain_in_trial(mind, job, seat, option.move, own - rival, dice) * TRUST / TRIALS
            option.promise += gain
            usual += gain * option.chance
    for index in range(mind.option_count):
        mind.options[index].promise -= usual
