"""Plays a run's own games, and writes down each decision with how every seat stood before it."""

import math

from sims.engine.compiler.addresses import finder
from sims.engine.compiler.inlining import never_inline
from sims.engine.compiler.instructions import is_raised, lowest_bit
from sims.engine.kernel import steps
from sims.engine.kernel.calls import ask_game, choice_of, play_move, start_position
from sims.engine.kernel.hooks import OVER
from sims.engine.kernel.learning.records import Mind
from sims.engine.kernel.learning.senses import add_view, fill_view, gather, note_sides
from sims.engine.kernel.loop import CHANCE_STREAM
from sims.engine.kernel.records import Job, Streams
from sims.engine.memory.records import Address, Link, Many, Record, layout_of
from sims.engine.pieces.rng import Rng, branch

STAGES = 3  # the opening, the middle and the end each have their own weights


class Decision(Record):
    game: int
    made: int
    seat: int
    move: int
    kind: int
    options: int


class Standing(Record):
    """Of one seat at one decision."""

    lead: float
    strength: float
    share: float  # of the win, in the end
    side: int
    terms_end: int


class Trace(Record):
    job: Link[Job]
    mind: Link[Mind]
    position: Address
    chance: Rng
    streams: Link[Streams]
    sampler: Rng
    noted_part: float
    looks: bool  # at what each seat sees
    weights: Many[float]  # by the lens's row, the seat, whether it is to move, and the stage
    usual_length: float
    decisions: Many[Decision]
    standings: Many[Standing]
    count: int
    room: int
    term_rows: Many[int]
    term_sizes: Many[float]
    terms: int
    term_room: int  # 0 unless the terms are wanted, to fit the weights


trace_at = finder(layout_of(Trace))


def strength_of(trace: Trace, made: int, viewpoint: int) -> float:
    """From the terms in `mind.inputs`."""
    terms, stage = trace.mind.inputs, min(made / trace.usual_length, 1.0) * (STAGES - 1)
    early = min(int(stage), STAGES - 2)
    late, total = stage - early, 0.0
    for index in range(terms.count):
        row, size = terms.rows[index] * 2 * trace.mind.lens.players + viewpoint, terms.weights[index]
        at = row * STAGES + early
        total += size * (trace.weights[at] * (1 - late) + trace.weights[at + 1] * late)
        if trace.terms < trace.term_room:
            trace.term_rows[trace.terms], trace.term_sizes[trace.terms] = row, size
            trace.terms += 1
    return total


@never_inline
def note_standings(trace: Trace, made: int, mover: int) -> None:
    mind, job = trace.mind, trace.job
    players = mind.lens.players
    note_sides(mind, job, trace.position)
    for seat in range(players):
        standing = trace.standings[trace.count * players + seat]
        if trace.looks:
            gather(mind, job, trace.position, seat)
            fill_view(mind.before, mind.lens, job.facts)
            mind.inputs.count = 0
            add_view(mind.inputs, mind.lens, mind.before)
            standing.strength = strength_of(trace, made, 2 * seat + (seat == mover))
        elif mind.lens.leads and seat == 0:
            ask_game(job, steps.LEADS, trace.position, 0)
        standing.lead = job.numbers[seat] if mind.lens.leads else math.nan
        standing.side, standing.terms_end, standing.share = lowest_bit(mind.sides[seat]), trace.terms, math.nan


def trace_game(trace: Trace, number: int) -> None:
    job, position, players = trace.job, trace.position, trace.mind.lens.players
    key, first, made = branch(job.key, number), trace.count, 0
    trace.chance._counter = branch(key, CHANCE_STREAM)
    for seat in range(players):
        trace.streams.of[seat]._counter = branch(key, seat)
    seat = start_position(job, position, trace.chance)
    while seat >= 0 and not is_raised(job.stop):
        move = choice_of(job.bots[seat], job, position, trace.streams.of[seat])
        if trace.sampler.uniform() < trace.noted_part:
            if trace.count < trace.room:
                decision = trace.decisions[trace.count]
                decision.game, decision.made, decision.seat, decision.move = number, made, seat, move
                decision.kind = ask_game(job, steps.KIND, position, move)
                decision.options = ask_game(job, steps.OPTIONS, position, 0)
                note_standings(trace, made, seat)
            trace.count += 1
        seat = play_move(job, position, move, trace.chance)
        made += 1
    if seat == OVER and trace.looks:
        ask_game(job, steps.SHARES_WON, position, 0)
        for index in range(first * players, min(trace.count, trace.room) * players):
            trace.standings[index].share = job.numbers[index % players]


def trace_games(address: int, first: int, games: int, unused: int, also_unused: int) -> int:
    """`count` ends above `room` if there wasn't enough."""
    trace = trace_at(address)
    for number in range(first, first + games):
        if not is_raised(trace.job.stop):
            trace_game(trace, number)
    return 0
