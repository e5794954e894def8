"""One position at a time: the program through which `Position`, learners and solvers play any game.

It answers with a whole number, and leaves anything larger in the job.
"""

from sims.engine.kernel.bots import choose, guess_earlier_choices
from sims.engine.kernel.hooks import (
    HAS_SIMULTANEOUS,
    MOVE_LIMIT,
    UNFINISHED,
    describe_option,
    lead,
    move_kind,
    observe,
    play,
    position_at,
    redeal,
    rules_at,
    setup,
)
from sims.engine.kernel.outcome import points_of, share_of, side_of, winning_sides
from sims.engine.kernel.records import Job, Position, Rules, State, bot_at, job_at, moves_at, new_moves, rng_at
from sims.engine.kernel.turns import list_moves, next_seat, note_round, seen_state
from sims.engine.memory.plain import overwrite, reset

(
    START,  # set the position up, and give the seat to move, or OVER or UNFINISHED
    SEAT,  # the same answer, for the position as it is
    OPTIONS,  # fill `job.legal`, and give their count
    PLAY,  # play the move `number`, and give the next seat
    COPY,  # make it a copy of the position at `number`
    COPY_TO_TRY,  # the same for a position that is never re-dealt, and so needs no start of its round
    REDEAL,  # change all that seat `number` can't see, and take back the choices of a simultaneous round
    GUESS_ROUND,  # after that, choose at random for the seats that come before seat `number` in the round
    CHOOSE,  # give the move of the bot at `number`
    KIND,  # give the kind of the move `number`
    SIDE,  # give the side of seat `number`, as a set of one bit
    SCORES,  # this and the next two fill `job.numbers`, seat by seat
    LEADS,
    SHARES_WON,
    OBSERVE,  # fill `job.facts` with what seat `number` sees
    DESCRIBE,  # fill `job.facts` with the parts of the move `number`
) = range(16)


def mover(position: Position, rules: Rules) -> int:
    seat = next_seat(position.state, rules)
    return UNFINISHED if seat >= 0 and position.made >= MOVE_LIMIT else seat


def write_numbers(step: int, job: Job, state: State, rules: Rules) -> None:
    winners = winning_sides(state, rules) if step == SHARES_WON else 0
    for seat in range(rules.players):
        if step == LEADS:
            job.numbers[seat] = 1.0 * lead(state, rules, seat)
        else:
            job.numbers[seat] = (
                points_of(state, rules, seat) if step == SCORES else share_of(state, rules, seat, winners)
            )


def take_step(step: int, job_address: int, address: int, number: int, stream: int) -> int:
    job, position, rng = job_at(job_address), position_at(address), rng_at(stream)
    state, rules = position.state, rules_at(job.rules)
    if step == START or step == PLAY or step == SEAT:
        if step == PLAY:
            play(state, rules, number, rng)
            position.made += 1
            position.earlier_move, position.last_move = position.last_move, number
        elif step == START:
            reset(state, rules.players)
            setup(state, rules, rng)
            position.made = position.last_move = position.earlier_move = 0
        seat = mover(position, rules)
        if step != SEAT and seat >= 0:
            note_round(position, rules)
        return seat
    if step == OPTIONS:
        return list_moves(state, rules, moves_at(job.legal))
    if step == CHOOSE:
        return choose(bot_at(number), job, position, rules, next_seat(state, rules), new_moves(), rng)
    if step == KIND:
        return int(move_kind(state, rules, number))
    if step == SIDE:
        return side_of(state, rules, number)
    if step == COPY_TO_TRY and HAS_SIMULTANEOUS:
        source = position_at(number)
        position.made, position.last_move, position.earlier_move = source.made, source.last_move, source.earlier_move
        overwrite(state, source.state)
    elif step == COPY or step == COPY_TO_TRY:
        overwrite(position, position_at(number))
    elif step == REDEAL:
        redeal(seen_state(position), rules, number, rng)
        if HAS_SIMULTANEOUS:
            overwrite(state, position.round_start)
    elif step == GUESS_ROUND:
        if HAS_SIMULTANEOUS:
            guess_earlier_choices(state, rules, number, rng)
    elif step == OBSERVE:
        job.facts.count = 0
        observe(state, rules, number, job.facts)
    elif step == DESCRIBE:
        job.facts.count = 0
        describe_option(state, rules, number, job.facts)
    else:
        write_numbers(step, job, state, rules)
    return 0
