"""A seat's choice of move, by whichever bot sits there."""

from collections.abc import Sequence

from sims.engine.compiler.addresses import call
from sims.engine.compiler.inlining import always_inline
from sims.engine.kernel.hooks import HAS_BOTS, HAS_SIMULTANEOUS, MOVE_LIMIT, HookError, new_state, own_move, play
from sims.engine.kernel.records import CALLED, NO_BAN, RANDOM, Bot, Job, Position, Rules, State, new_moves
from sims.engine.kernel.turns import any_move, drop_banned, is_offered, list_moves, next_seat
from sims.engine.memory.plain import overwrite
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng


def guess_earlier_choices(guess: State, rules: Rules, seat: int, rng: Rng) -> None:
    """Take a simultaneous round from its start to `seat`, with the seats before it choosing at random."""
    legal = new_moves()
    for _ in range(MOVE_LIMIT):
        mover = next_seat(guess, rules)
        if mover == seat:
            return
        if mover < 0:
            break
        play(guess, rules, any_move(guess, rules, legal, rng), rng)
    raise HookError("simultaneous", "Who moves in a simultaneous round can't depend on what the others chose.")


def blind_move(bot: int, round_start: State, rules: Rules, seat: int, offered: Sequence[int], rng: Rng) -> int:
    guess = new_state()
    overwrite(guess, round_start)
    guess_earlier_choices(guess, rules, seat, rng)
    return own_move(bot, guess, rules, offered, rng)


@always_inline
def choose(bot: Bot, job: Job, position: Position, rules: Rules, seat: int, legal: Moves, rng: Rng) -> int:
    state, kind, banned = position.state, bot.kind, bot.banned
    if kind == RANDOM and banned == NO_BAN:
        return any_move(state, rules, legal, rng)
    list_moves(state, rules, legal)
    count = drop_banned(state, rules, legal, banned)
    if kind == CALLED:
        return call(bot.program, bot, job, position, legal, rng) if count > 1 else int(legal._items[0])
    if HAS_BOTS and kind != RANDOM:
        if HAS_SIMULTANEOUS:
            move = blind_move(kind, position.round_start, rules, seat, legal._items[:count], rng)
        else:
            move = own_move(kind, state, rules, legal._items[:count], rng)
        if is_offered(legal, move):
            return move
        if banned == NO_BAN:
            raise HookError("bot", "The bot chose a move that moves() doesn't offer.")
    return int(legal._items[rng.below(count)])
