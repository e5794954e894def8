"""Plays games, and writes down all that the movers see. Lenses are ground from this, and rules are drawn from it."""

import math

from sims.engine.compiler.addresses import finder
from sims.engine.compiler.inlining import never_inline
from sims.engine.compiler.instructions import count_bits, is_raised
from sims.engine.kernel import steps
from sims.engine.kernel.calls import ask_game, choice_of, guess_round, imagine, options_in, play_move, start_position
from sims.engine.kernel.learning.network import take_options
from sims.engine.kernel.learning.policy import imagine_turn, try_option
from sims.engine.kernel.learning.records import MOST_WEIGHED, TO_SCORE, Mind
from sims.engine.kernel.learning.senses import gather, gather_option, leads_in, note_sides, standing
from sims.engine.kernel.records import Job
from sims.engine.memory.records import Address, Link, Many, Record, layout_of
from sims.engine.pieces.rng import Rng

SEEN, SEEN_AGAIN, ENDING = -1, -2, -3  # parts of a decision; an option's is its place
GAIN_NOTE, CHOSEN_NOTE = 1, 2  # keys


class Note(Record):
    decision: int
    part: int
    key: int
    value: float


class Survey(Record):
    job: Link[Job]
    mind: Link[Mind]
    position: Address
    chance: Rng
    choices: Rng
    seats: int  # the set of those whose decisions are noted
    noted_part: float
    most_moves: int
    notes: Many[Note]
    count: int
    room: int
    games: int
    moves: int
    decisions: int
    options: int
    draws: int  # of chance, after the setup
    secrets: int  # decisions at which a re-deal drew chance
    sides: int


survey_at = finder(layout_of(Survey))


def write_note(survey: Survey, part: int, key: int, value: float) -> None:
    if survey.count < survey.room:
        note = survey.notes[survey.count]
        note.decision, note.part, note.key, note.value = survey.decisions, part, key, value
        survey.count += 1


@never_inline
def write_facts(survey: Survey, part: int) -> None:
    facts = survey.job.facts
    for index in range(facts.count):
        if 0 < abs(facts.values[index]) < math.inf:
            write_note(survey, part, facts.keys[index], facts.values[index])


def note_decision(survey: Survey, seat: int, chosen: int) -> None:
    mind, job = survey.mind, survey.job
    imagine_turn(mind, job, survey.position, seat, survey.choices)
    gather(mind, job, mind.world, seat, 0)
    write_facts(survey, SEEN_AGAIN)
    drawn = survey.choices._counter
    imagine(job, mind.world, survey.position, seat, survey.choices)
    survey.secrets += survey.choices._counter != drawn
    own, rival = gather(mind, job, mind.world, seat, 0)
    write_facts(survey, SEEN)
    guess_round(job, mind.world, seat, mind.spare)
    for index in range(mind.option_count):
        move = mind.options[index].move
        gather_option(mind, job, mind.world, seat, move)
        write_facts(survey, index)
        write_note(survey, index, CHOSEN_NOTE, 1.0 * (move == chosen))
        if mind.option_count <= MOST_WEIGHED:
            write_note(survey, index, GAIN_NOTE, gain_of(mind, job, seat, move, own - rival))
    survey.decisions += 1
    survey.options += mind.option_count


@never_inline
def gain_of(mind: Mind, job: Job, seat: int, move: int, margin: float) -> float:
    """What a move adds to the seat's lead over its best rival, in `mind.world`."""
    try_option(mind, job, seat, move)
    own, rival = leads_in(mind, job, mind.after, seat)
    return own - rival - margin


def take_survey(address: int, games: int, unused: int, also_unused: int, last_unused: int) -> int:
    survey = survey_at(address)
    mind, job, position = survey.mind, survey.job, survey.position
    while survey.games < games and survey.count < survey.room and survey.moves < survey.most_moves:
        seat = start_position(job, position, survey.chance)
        while seat >= 0 and not is_raised(job.stop):
            move = choice_of(job.bots[seat], job, position, survey.choices)
            take_options(mind, options_in(job, position))
            if survey.seats >> seat & 1 and survey.choices.chance(survey.noted_part):
                note_decision(survey, seat, move)
            drawn = survey.chance._counter
            seat = play_move(job, position, move, survey.chance)
            survey.draws += survey.chance._counter != drawn
            survey.moves += 1
        if seat >= 0:
            break
        note_sides(mind, job, position)
        ask_game(job, steps.LEADS if mind.lens.leads and mind.lens.aim != TO_SCORE else steps.SCORES, position, 0)
        sides = 0
        for seat in range(mind.lens.players):
            own, rival = standing(mind, job, seat)
            write_note(survey, ENDING, seat, own - rival)
            sides |= mind.sides[seat]
        survey.sides = max(survey.sides, count_bits(sides))
        survey.games += 1
    return 0
