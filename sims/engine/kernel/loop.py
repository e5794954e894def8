"""Plays a batch of games."""

from typing import Any

from sims.engine.compiler.instructions import is_raised
from sims.engine.kernel.bots import choose
from sims.engine.kernel.feel import sole_leader, write_feel
from sims.engine.kernel.hooks import (
    COOPERATIVE,
    HAS_MOVES,
    HAS_SIMULTANEOUS,
    MOVE_LIMIT,
    OVER,
    fix_defaults,
    fix_players,
    new_rules,
    new_state,
    play,
    setup,
    simultaneous,
    turn,
    view_rules,
)
from sims.engine.kernel.outcome import NAN, write_row
from sims.engine.kernel.records import new_moves, new_rng, new_streams, view_job, view_nodes
from sims.engine.kernel.turns import any_move, checked_turn, is_seat, list_moves, next_seat
from sims.engine.memory.plain import overwrite, reset
from sims.engine.pieces.rng import branch

CHANCE_STREAM = -1  # the seats' streams have the seats' numbers


def start_game(state: Any, rules: Any, chance: Any, streams: Any, job: Any, game: int) -> None:
    job.current = job.first + game
    # A game ahead, so that the first draw needn't wait for it.
    key, job.next_key = job.next_key, branch(job.key, job.current + 1)
    chance._counter = branch(key, CHANCE_STREAM)
    for seat in range(rules.players if HAS_MOVES else 0):
        streams.of[seat]._counter = branch(key, seat)
    reset(state, rules.players)
    setup(state, rules, chance)


def play_at_random(rules: Any, job: Any, out: Any, stop: Any) -> None:
    """The games that `play_any_games` gives between random bots, in a loop so small that it stays in registers."""
    state, legal, chance, streams = new_state(), new_moves(), new_rng(), new_streams()
    for game in range(job.count):
        if is_raised(stop):
            return
        start_game(state, rules, chance, streams, job, game)
        made = 0
        while True:
            seat = turn(state, rules)
            if not is_seat(seat, rules) or made == MOVE_LIMIT:
                break
            play(state, rules, any_move(state, rules, legal, streams.of[seat]), chance)
            made += 1
        write_row(state, rules, made, checked_turn(seat, rules) == OVER, out, game)


def play_random_games(given: Any, job: Any, out: Any, stop: Any) -> None:
    rules = new_rules()
    overwrite(rules, given)
    fix_players(rules)
    play_at_random(rules, job, out, stop)


def play_default_games(given: Any, job: Any, out: Any, stop: Any) -> None:
    """A second copy of the loop, for the default rules, from which the compiler drops every variant."""
    rules = new_rules()
    overwrite(rules, given)
    fix_players(rules)
    fix_defaults(rules)
    play_at_random(rules, job, out, stop)


def play_any_games(given: Any, job: Any, out: Any, stop: Any, nodes: Any, leaders: Any, trace: Any) -> None:
    """Any bots, with the feel of each game or a trace of its moves where the job asks."""
    state, round_start, legal, chance, streams = new_state(), new_state(), new_moves(), new_rng(), new_streams()
    rules = new_rules()
    overwrite(rules, given)
    fix_players(rules)
    for game in range(job.count):
        start_game(state, rules, chance, streams, job, game)
        made = options = 0
        while True:
            if is_raised(stop):
                return
            seat = next_seat(state, rules)
            if seat < 0 or made == MOVE_LIMIT:
                break
            move = 0
            if HAS_MOVES:
                if HAS_SIMULTANEOUS and (made == 0 or not simultaneous(state, rules)):
                    overwrite(round_start, state)
                if job.feel:
                    options += list_moves(state, rules, legal)
                move = choose(state, round_start, rules, seat, legal, streams.of[seat], job, nodes, stop)
            if made < len(trace):
                trace[made] = move
            play(state, rules, move, chance)
            if not COOPERATIVE and job.feel:
                leaders[made] = sole_leader(state, rules)
            made += 1
        job.moves_made = made
        line = write_row(state, rules, made, seat == OVER, out, game)
        if not COOPERATIVE and job.feel:
            write_feel(state, rules, leaders[:made], seat == OVER, out, line, game)
            line += 5
        if job.feel:
            out[line, game] = (options / made if made else NAN) if HAS_MOVES else 1.0


def play_games(rules: Any, job: Any, out: Any, stop: Any, scratch: Any, leaders: Any, trace: Any) -> None:
    job.next_key = branch(job.key, job.first)
    if job.plain_random and job.default_rules:
        play_default_games(rules, job, out, stop)
    elif job.plain_random:
        play_random_games(rules, job, out, stop)
    else:
        play_any_games(rules, job, out, stop, view_nodes(scratch), leaders, trace)


def enter(rules: Any, job: Any, out: Any, stop: Any, scratch: Any, leaders: Any, trace: Any) -> None:
    """The compiled entry point, which takes the rules and the job as bytes."""
    play_games(view_rules(rules)[0], view_job(job)[0], out, stop, scratch, leaders, trace)
