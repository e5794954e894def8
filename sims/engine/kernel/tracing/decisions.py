"""Plays a run's own games, and writes down each decision with how every seat stood before it."""

import math
from typing import Annotated

from sims.engine.compiler.addresses import finder
from sims.engine.compiler.inlining import never_inline
from sims.engine.compiler.instructions import is_raised, lowest_bit
from sims.engine.kernel import steps
from sims.engine.kernel.calls import ask_game, choice_of, copy_position, play_move, start_position
from sims.engine.kernel.hooks import OVER
from sims.engine.kernel.learning.records import Mind, View
from sims.engine.kernel.learning.senses import (
    add_cell_changes,
    add_changes,
    add_leads,
    fill_view,
    look,
    note_sides,
    read_cells,
    standing,
)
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


class Sight(Record):
    latest: int  # which of the seat's two views is the last that it saw
    sums: Annotated[list[float], 2 * STAGES]  # of that view's terms, by whether it is to move and the stage


class Trace(Record):
    job: Link[Job]
    mind: Link[Mind]
    position: Address
    last_noted: Address
    chance: Rng
    streams: Link[Streams]
    sampler: Rng
    noted_part: float
    looks: bool  # at what each seat sees
    weights: Many[float]  # by the lens's row, the seat, whether it is to move, and the stage
    usual_length: float
    views: Many[View]
    sights: Many[Sight]
    decisions: Many[Decision]
    standings: Many[Standing]
    count: int
    room: int
    term_rows: Many[int]
    term_sizes: Many[float]
    terms: int
    term_room: int  # 0 unless the terms are wanted, to fit the weights


trace_at = finder(layout_of(Trace))


def keep_terms(trace: Trace, seat: int, is_to_move: bool) -> None:
    mind, terms = trace.mind, trace.mind.inputs
    look(mind, trace.job, trace.position, seat)
    for index in range(min(terms.count, trace.term_room - trace.terms)):
        trace.term_rows[trace.terms] = 2 * (terms.rows[index] * mind.lens.players + seat) + is_to_move
        trace.term_sizes[trace.terms] = terms.weights[index]
        trace.terms += 1


def follow(trace: Trace, seat: int, own: float, rival: float, is_first: bool) -> None:
    """Bring a seat's sums up to date. A move changes few of their terms."""
    job, lens, terms, sight = trace.job, trace.mind.lens, trace.mind.inputs, trace.sights[seat]
    old, new = trace.views[2 * seat + sight.latest], trace.views[2 * seat + 1 - sight.latest]
    terms.count, sight.latest = 0, 1 - sight.latest
    if is_first:
        job.facts.count = 0
        fill_view(old, lens, job.facts)
        for place in range(2 * STAGES):
            sight.sums[place] = 0.0
    if lens.observes:
        ask_game(job, steps.OBSERVE, trace.position, seat)
    else:
        add_cell_changes(terms, lens, trace.mind.blank if is_first else trace.last_noted, trace.position, seat, True)
        read_cells(lens, job.facts, trace.position, seat, lens.number_count)
    add_leads(job.facts, seat, own, rival)
    fill_view(new, lens, job.facts)
    add_changes(terms, lens, old, new, True)
    for index in range(terms.count):
        first = (terms.rows[index] * lens.players + seat) * 2 * STAGES
        for place in range(2 * STAGES):
            sight.sums[place] += terms.weights[index] * trace.weights[first + place]


def strength_of(trace: Trace, made: int, seat: int, is_to_move: bool) -> float:
    stage, sums = min(made / trace.usual_length, 1.0) * (STAGES - 1), trace.sights[seat].sums
    early = min(int(stage), STAGES - 2)
    late, at = stage - early, is_to_move * STAGES + early
    return sums[at] * (1 - late) + sums[at + 1] * late


@never_inline
def note_standings(trace: Trace, made: int, mover: int, is_first: bool) -> None:
    mind, job = trace.mind, trace.job
    players, leads = mind.lens.players, mind.lens.leads
    note_sides(mind, job, trace.position)
    if leads:
        ask_game(job, steps.LEADS, trace.position, 0)
    for seat in range(players):
        noted = trace.standings[trace.count * players + seat]
        if trace.term_room:
            keep_terms(trace, seat, seat == mover)
        elif trace.looks:
            own, rival = standing(mind, job, seat) if leads else (0.0, 0.0)
            follow(trace, seat, own, rival, is_first)
            noted.strength = strength_of(trace, made, seat, seat == mover)
        noted.lead = job.numbers[seat] if leads else math.nan
        noted.side, noted.terms_end, noted.share = lowest_bit(mind.sides[seat]), trace.terms, math.nan
    if trace.looks and not mind.lens.observes:
        copy_position(job, trace.last_noted, trace.position)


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
                note_standings(trace, made, seat, trace.count == first)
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
