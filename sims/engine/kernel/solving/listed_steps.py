"""The steps that solving adds. Like `steps`, these are compiled for each game."""

from sims.engine.kernel.bots import choose
from sims.engine.kernel.hooks import HAS_SIMULTANEOUS, fingerprint, play, position_at, rules_at, setup, simultaneous
from sims.engine.kernel.records import bot_at, job_at, moves_at
from sims.engine.kernel.solving.records import listed_at
from sims.engine.kernel.steps import mover
from sims.engine.kernel.turns import next_seat
from sims.engine.memory.plain import reset

(
    LISTED_START,  # as START and PLAY, with the outcome that the rng has begun
    LISTED_PLAY,
    UNTIMED_PLAY,  # the same, with no move limit
    FINGERPRINT,  # of the whole state, if `move` isn't 0
    IS_SIMULTANEOUS,
) = range(5)
OPENING = 2  # moves that are counted even with no limit, as a bot may have an opening of one turn


def take_listed_step(step: int, job_address: int, address: int, move: int, stream: int) -> int:
    position, rules, rng = position_at(address), rules_at(job_at(job_address).rules), listed_at(stream)
    state = position.state
    if step == FINGERPRINT:
        return fingerprint(state, rules, move)
    if step == IS_SIMULTANEOUS:
        return 1 if HAS_SIMULTANEOUS and position.made > 0 and simultaneous(state, rules) else 0
    if step == LISTED_START:
        reset(state, rules.players)
        setup(state, rules, rng)
        position.made = position.last_move = position.earlier_move = 0
    else:
        play(state, rules, move, rng)
        position.made = position.made + 1 if step == LISTED_PLAY else min(position.made + 1, OPENING)
        position.earlier_move, position.last_move = position.last_move, move
    return next_seat(state, rules) if step == UNTIMED_PLAY else mover(position, rules)


def listed_choice(bot_address: int, job_address: int, address: int, options: int, stream: int) -> int:
    """The move of a bot of the game's own, with the outcome that the rng has begun."""
    job, position = job_at(job_address), position_at(address)
    rules = rules_at(job.rules)
    seat = next_seat(position.state, rules)
    return choose(bot_at(bot_address), job, position, rules, seat, moves_at(options), listed_at(stream))
