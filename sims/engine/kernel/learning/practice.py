"""Games that are played to learn from. A lane is a share of each batch; which thread plays it changes nothing."""

import math
from typing import Annotated

from sims.engine.compiler.addresses import finder
from sims.engine.compiler.instructions import count_bits, is_raised, nth_bit
from sims.engine.kernel import steps
from sims.engine.kernel.calls import ask_game, choice_of, options_in, play_move, start_position
from sims.engine.kernel.learning.gradients import Gradient, Tape, add_gradient, has_room, record_choice, record_inputs
from sims.engine.kernel.learning.lookahead import allied, follow, forget_view, try_replies, value_options, worth_after
from sims.engine.kernel.learning.network import draw_option, set_chances, take_options
from sims.engine.kernel.learning.policy import bounded, weigh_options
from sims.engine.kernel.learning.records import TO_WIN, Mind
from sims.engine.kernel.learning.senses import gather_option, note_sides, outcome_for, standing, value_in
from sims.engine.kernel.learning.trials import set_promises
from sims.engine.kernel.records import MOST_SEATS, Job
from sims.engine.memory.records import Address, Link, Many, Record, layout_of
from sims.engine.pieces.rng import Rng, branch

WORTH_WEIGHT = 2.0
BESIDE_TRIALS = 0.15  # how much results count, as they are several times as noisy
STRAY = 0.25  # the chance of another move than the best, for a bot that values positions
PLAUSIBLE, PLAUSIBLE_SHARPNESS = 0.6, 15.0  # that part of those go by worth, as a search looks at such lines
URGE = 0.8
LONGEST_OPENING = 3
SPARRING_GAMES = 0.25  # the part of the games in which others sit in, unless the learner answers a fixed table


class Lesson(Record):
    """What the lanes of one batch share."""

    key: int
    decisions: int  # for each lane
    seats: int  # the set of seats that learn; the others are the job's bots
    alone: bool  # whether only one of them does in each game
    sparring: bool  # whether the job's bots only sit in now and then
    with_trials: bool
    trace: float  # how far back a surprise is credited
    entropy: float
    margin_weight: float  # of the scores' margin, which shows the way while wins say little
    margin_scale: float
    urged: int  # a fact of options. From the move `urged_from` on, a learner is mostly made to choose one that has it
    urged_from: int
    scales: Annotated[list[float], MOST_SEATS]  # that give each seat's advantages the same spread


class Lane(Record):
    job: Link[Job]
    mind: Link[Mind]
    tape: Link[Tape]
    gradient: Link[Gradient]
    lesson: Link[Lesson]
    position: Address
    chance: Rng
    choices: Rng
    games: int
    decisions: int
    sureness: float  # the sum of the chances of the options that were chosen
    returns: Annotated[list[float], MOST_SEATS]
    counts: Annotated[list[float], MOST_SEATS]
    squares: Annotated[list[float], MOST_SEATS]


class Lanes(Record):
    of: Many[Lane]


lanes_at = finder(layout_of(Lanes))


def learning_seats(lane: Lane) -> int:
    lesson, players, rng = lane.lesson, lane.mind.lens.players, lane.choices
    if lesson.alone:
        return 1 << nth_bit(lesson.seats, rng.below(count_bits(lesson.seats)))
    if not lesson.sparring:
        return lesson.seats
    return (rng._bits() | 1 << rng.below(players)) & lesson.seats if rng.chance(SPARRING_GAMES) else lesson.seats


def urged_option(lane: Lane, seat: int) -> int:
    """The place of any one that has the urged fact, or -1."""
    mind, chosen, found = lane.mind, -1, 0
    for index in range(mind.option_count):
        gather_option(mind, lane.job, lane.position, seat, mind.options[index].move)
        if value_in(lane.job.facts, lane.lesson.urged) != 0:
            found += 1
            chosen = index if lane.choices.below(found) == 0 else chosen
    return chosen


def policy_turn(lane: Lane, seat: int, made: int) -> int:
    mind = lane.mind
    if lane.lesson.urged != 0 and made >= lane.lesson.urged_from and lane.choices.chance(URGE):
        urged = urged_option(lane, seat)
        if urged >= 0:
            return mind.options[urged].move
    worth = weigh_options(mind, lane.job, lane.position, seat, lane.choices)
    set_chances(mind, 1.0)
    chosen = draw_option(mind, lane.choices)
    lane.sureness += mind.options[chosen].chance
    if lane.lesson.with_trials:
        set_promises(mind, lane.job, seat, lane.choices)
    if has_room(lane.tape, mind):
        record_choice(lane.tape, mind, record_inputs(lane.tape, mind, seat, worth), chosen, lane.lesson.entropy)
    return mind.options[chosen].move


def policy_lessons(lane: Lane, ending: int) -> None:
    mind, job, tape, lesson = lane.mind, lane.job, lane.tape, lane.lesson
    for seat in range(mind.lens.players):
        lane.returns[seat] = outcome_for(mind, job, lane.position, ending, seat)
    if lesson.margin_weight and mind.lens.aim == TO_WIN:
        ask_game(job, steps.LEADS if mind.lens.leads else steps.SCORES, lane.position, 0)
        for seat in range(mind.lens.players):
            own, rival = standing(mind, job, seat)
            lane.returns[seat] += lesson.margin_weight * math.tanh((own - rival) * lesson.margin_scale)
    for index in range(tape.count - 1, -1, -1):
        seat, worth = tape.decisions[index].seat, tape.decisions[index].worth
        surprise = lane.returns[seat] - worth
        lane.returns[seat] = worth + lesson.trace * surprise
        lane.counts[seat] += 1
        lane.squares[seat] += surprise * surprise
        advantage = bounded(surprise * lesson.scales[seat] / 2) * 2
        advantage *= BESIDE_TRIALS if lesson.with_trials else 1.0
        add_gradient(lane.gradient, mind.net, tape, index, WORTH_WEIGHT * advantage, advantage)


def value_turn(lane: Lane, seat: int, learns: bool, at_random: bool) -> int:
    mind, job = lane.mind, lane.job
    chosen = best = value_options(mind, job, lane.position, seat)
    if at_random or lane.choices.chance(STRAY):
        chosen = lane.choices.below(mind.option_count)
        if lane.choices.chance(PLAUSIBLE):
            set_chances(mind, PLAUSIBLE_SHARPNESS)
            chosen = draw_option(mind, lane.choices)
        try_replies(mind, job, lane.position, seat, mind.options[chosen])
        chosen = chosen if mind.options[chosen].mover >= 0 else best
    elif not learns:
        move = choice_of(job.bots[seat], job, lane.position, lane.choices)
        mind.work.rival_moves += 1
        for index in range(mind.option_count):
            chosen = index if mind.options[index].move == move else chosen
    option = mind.options[chosen]
    mover = option.mover
    forget_view(mind, job)
    if mover >= 0:  # an end needs no judging
        follow(mind, job, lane.position, option.move)
        worth_after(mind, job, mind.after, seat, mover)
    if has_room(lane.tape, mind):
        decision = record_inputs(lane.tape, mind, seat, option.worth)
        decision.best, decision.strayed = mind.options[best].worth, chosen != best
    return option.move


def value_lessons(lane: Lane, ending: int) -> None:
    mind, tape = lane.mind, lane.tape
    target, holder = outcome_for(mind, lane.job, lane.position, ending, 0), 0
    for index in range(tape.count - 1, -1, -1):
        decision = tape.decisions[index]
        if index == tape.count - 1:
            target = outcome_for(mind, lane.job, lane.position, ending, decision.seat)
        elif not allied(mind, holder, decision.seat):
            target = 1 - target
        if decision.first_option > decision.first_input:
            add_gradient(lane.gradient, mind.net, tape, index, target - decision.worth, 0.0)
        holder = decision.seat
        target = decision.best if decision.strayed else decision.best + lane.lesson.trace * (target - decision.best)


def practise_game(lane: Lane, by_value: bool) -> None:
    mind, job, tape = lane.mind, lane.job, lane.tape
    seats, seat = learning_seats(lane), start_position(job, lane.position, lane.chance)
    opening = lane.choices.below(LONGEST_OPENING + 1)
    tape.count = tape.used = made = 0
    if by_value:
        forget_view(mind, job)
    while seat >= 0 and not is_raised(job.stop):
        learns = seats >> seat & 1 == 1
        if learns or by_value:
            take_options(mind, options_in(job, lane.position))
        if by_value:
            note_sides(mind, job, lane.position)
            move = value_turn(lane, seat, learns, tape.count < opening)
        elif not learns:
            move = choice_of(job.bots[seat], job, lane.position, lane.choices)
            mind.work.rival_moves += 1
        elif mind.option_count == 1:
            move = mind.options[0].move
        else:
            move = policy_turn(lane, seat, made)
        seat = play_move(job, lane.position, move, lane.chance)
        mind.work.real_moves += 1
        made += 1
    if seat >= 0:
        return
    note_sides(mind, job, lane.position)
    if by_value:
        value_lessons(lane, seat)
    else:
        policy_lessons(lane, seat)
    mind.work.rows += 2 * tape.used
    lane.games += 1
    lane.decisions += tape.count


def practise(lanes: int, first: int, end: int, by_value: int, unused: int) -> int:
    for index in range(first, end):
        lane = lanes_at(lanes).of[index]
        key = branch(lane.lesson.key, index)
        lane.chance._counter, lane.choices._counter = branch(key, 0), branch(key, 1)
        lane.mind.spare._counter = branch(key, 2)
        lane.games, lane.decisions, lane.sureness = 0, 0, 0.0
        while max(lane.decisions, lane.games) < lane.lesson.decisions and not is_raised(lane.job.stop):
            practise_game(lane, by_value != 0)
    return 0
