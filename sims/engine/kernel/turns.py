"""Whose turn it is, what they may do, and a random choice among that."""

from sims.engine.compiler.inlining import always_inline
from sims.engine.compiler.instructions import WORDS_SEARCHED, place_among
from sims.engine.kernel.hooks import (
    HAS_MOVES,
    HAS_RANDOM_MOVE,
    HAS_SIMULTANEOUS,
    OVER,
    UNFINISHED,
    HookError,
    fix_players,
    move_kind,
    moves,
    random_move,
    rules_at,
    simultaneous,
    turn,
)
from sims.engine.kernel.records import NO_BAN, Job, Position, Rules, State
from sims.engine.memory.plain import overwrite
from sims.engine.pieces.moves import Moves
from sims.engine.pieces.rng import Rng


def is_seat(seat: int, rules: Rules) -> bool:
    return bool(0 <= seat < rules.players)


def checked_turn(seat: int, rules: Rules) -> int:
    if not is_seat(seat, rules) and seat != OVER and seat != UNFINISHED:
        raise HookError("turn", "turn() must give a seat from 0 to rules.players - 1, or sims.OVER.")
    return seat


def next_seat(state: State, rules: Rules) -> int:
    """The seat to move, or a negative number at the end."""
    return checked_turn(turn(state, rules), rules)


@always_inline
def list_moves(state: State, rules: Rules, legal: Moves) -> int:
    legal._count = 0
    if HAS_MOVES:
        moves(state, rules, legal)
    else:
        legal.add(0)
    if legal._count == 0:
        raise HookError("moves", "A turn has no legal move. Offer a pass, skip the seat in turn(), or end the game.")
    return legal._count


def drop_banned(state: State, rules: Rules, legal: Moves, banned: int) -> int:
    """Leave out the moves of one kind, unless there are no others."""
    if banned != NO_BAN:
        kept = 0
        for index in range(legal._count):
            move = legal._items[index]
            if move_kind(state, rules, move) != banned:
                legal._items[kept] = move
                kept += 1
        if kept > 0:
            legal._count = kept
    return legal._count


def is_offered(legal: Moves, move: int) -> bool:
    """Many at a time, since a loop that stopped at the move would surprise the processor on every turn."""
    for start in range(0, legal._count, WORDS_SEARCHED):
        place = start + place_among(legal._items[start:], move)
        if place < min(legal._count, start + WORDS_SEARCHED):
            return bool(legal._items[place] == move)  # a fraction is found where its whole part is
    return False


@always_inline
def any_move(state: State, rules: Rules, legal: Moves, rng: Rng) -> int:
    move = 0
    if HAS_RANDOM_MOVE:
        move = random_move(state, rules, rng)
    elif HAS_MOVES:
        move = legal._items[rng.below(list_moves(state, rules, legal))]
    return move


@always_inline
def private_rules(rules: Rules, job: Job) -> Rules:
    """Fill `rules` from the job. A copy in the caller's frame can live in registers."""
    overwrite(rules, rules_at(job.rules))
    fix_players(rules)
    return rules


def note_round(position: Position, rules: Rules) -> None:
    """At a decision that no unseen choice comes before, remember the state."""
    if HAS_SIMULTANEOUS and (position.made == 0 or not simultaneous(position.state, rules)):
        overwrite(position.round_start, position.state)


def seen_state(position: Position) -> State:
    """The latest state that holds no choice of the present simultaneous round."""
    if HAS_SIMULTANEOUS:
        return position.round_start
    return position.state


def copy_moves(target: Moves, source: Moves) -> None:
    target._count = source._count
    for index in range(source._count):
        target._items[index] = source._items[index]
