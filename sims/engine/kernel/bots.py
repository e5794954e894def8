"""A seat's choice of move, by whichever bot sits there."""

from typing import Any

from sims.engine.kernel.hooks import (
    HAS_BOTS,
    HAS_SIMULTANEOUS,
    MOVE_LIMIT,
    HookError,
    new_state,
    own_move,
    play,
)
from sims.engine.kernel.records import NO_BAN, RANDOM, SEARCH, new_moves
from sims.engine.kernel.search import search
from sims.engine.kernel.turns import any_move, drop_banned, is_offered, list_moves, next_seat
from sims.engine.memory.plain import overwrite


def blind_move(bot: int, round_start: Any, rules: Any, seat: int, offered: Any, rng: Any) -> int:
    """Ask a bot in a simultaneous round, with guesses in place of what the seats before it chose."""
    guess, legal = new_state(), new_moves()
    overwrite(guess, round_start)
    for _ in range(MOVE_LIMIT):
        mover = next_seat(guess, rules)
        if mover == seat:
            move: int = own_move(bot, guess, rules, offered, rng)
            return move
        if mover < 0:
            break
        play(guess, rules, any_move(guess, rules, legal, rng), rng)
    raise HookError("simultaneous", "Who moves in a simultaneous round can't depend on what the others chose.")


def choose(
    state: Any, round_start: Any, rules: Any, seat: int, legal: Any, rng: Any, job: Any, nodes: Any, stop: Any
) -> int:
    bot, banned = job.bot[seat], job.banned[seat]
    if bot == RANDOM and banned == NO_BAN:
        return any_move(state, rules, legal, rng)
    list_moves(state, rules, legal)
    count = drop_banned(state, rules, legal, banned)
    move: int = legal._items[0]
    if bot == SEARCH:
        if count > 1:
            move = search(round_start if HAS_SIMULTANEOUS else state, rules, seat, legal, rng, job, nodes, stop)
        return move
    if HAS_BOTS and bot != RANDOM:
        if HAS_SIMULTANEOUS:
            move = blind_move(bot, round_start, rules, seat, legal._items[:count], rng)
        else:
            move = own_move(bot, state, rules, legal._items[:count], rng)
        if is_offered(legal, move):
            return move
        if banned == NO_BAN:
            raise HookError("bot", "The bot chose a move that moves() doesn't offer.")
    return int(legal._items[rng.below(count)])
