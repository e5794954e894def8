"""Plays a batch of games. Each `play_..._games` is a program of its own."""

import numpy as np
from numpy.typing import NDArray

from sims.engine.compiler.inlining import always_inline, waited_for
from sims.engine.compiler.instructions import is_raised
from sims.engine.kernel.bots import choose
from sims.engine.kernel.feel import sole_leader, write_feel
from sims.engine.kernel.hooks import (
    COOPERATIVE,
    HAS_MOVES,
    HAS_PLAY_ON,
    MOVE_LIMIT,
    OVER,
    TAILORED,
    constant_rules,
    new_position,
    new_rules,
    new_state,
    play,
    play_on,
    setup,
    turn,
)
from sims.engine.kernel.outcome import NAN, write_row
from sims.engine.kernel.records import Job, Lines, Rules, State, Streams, job_at, new_moves, new_rng, new_streams
from sims.engine.kernel.turns import any_move, checked_turn, is_seat, list_moves, next_seat, note_round, private_rules
from sims.engine.memory.plain import reset
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng, branch

CHANCE_STREAM = -1  # the seats' streams have the seats' numbers


@always_inline
def start_game(state: State, rules: Rules, chance: Rng, streams: Streams, job: Job, game: int) -> None:
    job.current = job.first + game
    # A game ahead, so that the first draw needn't wait for it.
    key, job.next_key = job.next_key, branch(job.key, job.current + 1)
    chance._counter = branch(key, CHANCE_STREAM)
    for seat in range(rules.players if HAS_MOVES else 0):
        streams.of[seat]._counter = branch(key, seat)
    reset(state, rules.players)
    setup(state, rules, chance)


@always_inline
def move_at_random(state: State, rules: Rules, legal: Moves, streams: Streams, seat: int, chance: Rng) -> int:
    """Gives the next turn."""
    if TAILORED and rules.players == 2:  # an index that isn't known would keep the streams out of registers
        stream, first, second = new_rng(), streams.of[0]._counter, streams.of[1]._counter
        stream._counter = second if seat else first
        move = any_move(state, rules, legal, stream)
        drawn = stream._counter
        streams.of[0]._counter, streams.of[1]._counter = first if seat else drawn, drawn if seat else second
    else:
        move = any_move(state, rules, legal, streams.of[seat])
    play(state, rules, move, chance)
    return turn(state, rules)


def play_random_games(address: int, out: Lines, leaders: NDArray[np.int64], trace: NDArray[np.int64]) -> None:
    """The games that `play_any_games` gives between random bots, in a loop so small that it stays in registers."""
    job, state, legal, chance, streams = job_at(address), new_state(), new_moves(), new_rng(), new_streams()
    rules, stop = constant_rules() if TAILORED else private_rules(new_rules(), job), job.stop
    for game in range(job.count):
        if is_raised(stop):
            return
        start_game(state, rules, chance, streams, job, game)
        made = play_on(state, rules, MOVE_LIMIT, streams, chance) if HAS_PLAY_ON else 0
        seat = turn(state, rules)
        while is_seat(seat, rules) and made != MOVE_LIMIT:
            seat, made = move_at_random(state, rules, legal, streams, seat, chance), made + 1
            # Where two seats take turns, each then has code of its own, and its stream stays in a register.
            if TAILORED and rules.players == 2:
                if not is_seat(seat, rules) or made == MOVE_LIMIT:
                    break
                seat, made = move_at_random(state, rules, legal, streams, seat, chance), made + 1
        write_row(state, rules, made, checked_turn(seat, rules) == OVER, out, game)


@waited_for
def play_any_games(address: int, out: Lines, leaders: NDArray[np.int64], trace: NDArray[np.int64]) -> None:
    """Any bots, with the feel of each game or a trace of its moves where the job asks."""
    job, position, legal, chance, streams = job_at(address), new_position(), new_moves(), new_rng(), new_streams()
    state, rules = position.state, constant_rules() if TAILORED else private_rules(new_rules(), job)
    for game in range(job.count):
        start_game(state, rules, chance, streams, job, game)
        made = options = move = 0
        while True:
            if is_raised(job.stop):
                return
            seat = next_seat(state, rules)
            if seat < 0 or made == MOVE_LIMIT:
                break
            if HAS_MOVES:
                position.earlier_move = position.last_move if made else 0
                position.made, position.last_move = made, move
                note_round(position, rules)
                if job.feel:
                    options += list_moves(state, rules, legal)
                move = choose(job.bots[seat], job, position, rules, seat, legal, streams.of[seat])
            if made < len(trace):
                trace[made] = move
            play(state, rules, move, chance)
            if not COOPERATIVE and job.feel:
                leaders[made] = sole_leader(state, rules)
            made += 1
        job.moves_made += made
        line = write_row(state, rules, made, seat == OVER, out, game)
        if not COOPERATIVE and job.feel:
            write_feel(state, rules, leaders[:made], seat == OVER, out, line, game)
            line += 5
        if job.feel:
            out[line, game] = (options / made if made else NAN) if HAS_MOVES else 1.0
