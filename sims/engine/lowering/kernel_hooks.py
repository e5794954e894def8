"""The hooks of every lowered game. Each calls the game's code by an address in its rules, so one kernel serves all."""

from collections.abc import Callable
from typing import Any

from sims.engine.compiler.addresses import address_of, call
from sims.engine.lowering.errors import Failed, OutOfRoom
from sims.engine.lowering.machine.words import NO_ROOM


def checked(state: Any, answer: int) -> int:
    if state._error:
        if state._error & NO_ROOM:
            raise OutOfRoom
        raise Failed
    return answer


def marked(rng: Any) -> Any:
    """Its address, made odd if it lists chance."""
    return address_of(rng) + rng._is_listed()


def setup(state: Any, rules: Any, rng: Any) -> None:
    checked(state, call(rules._setup, state, rules, 0, 0, marked(rng)))


def turn(state: Any, rules: Any) -> Any:
    return state._turn


def moves(state: Any, rules: Any, legal: Any) -> None:
    checked(state, call(rules._moves, state, rules, legal, 0, 0))


def play(state: Any, rules: Any, move: int, rng: Any) -> None:
    checked(state, call(rules._play, state, rules, move, 0, marked(rng)))


def play_on(state: Any, rules: Any, most: int, streams: Any, rng: Any) -> int:
    return checked(state, call(rules._play_at_random, state, rules, most, streams, rng))


def random_move(state: Any, rules: Any, rng: Any) -> int:
    return checked(state, call(rules._random_move, state, rules, 0, 0, marked(rng)))


def playout_move(state: Any, rules: Any, rng: Any) -> int:
    return checked(state, call(rules._playout_move, state, rules, 0, 0, rng))


def redeal(state: Any, rules: Any, seat: int, rng: Any) -> None:
    if rules._redeal:
        checked(state, call(rules._redeal, state, rules, seat, 0, rng))


def score(state: Any, rules: Any, seat: int) -> Any:
    checked(state, call(rules._score, state, rules, seat, 0, 0))
    return state._number


def lead(state: Any, rules: Any, seat: int) -> Any:
    checked(state, call(rules._lead, state, rules, seat, 0, 0))
    return state._number


def length(state: Any, rules: Any) -> Any:
    checked(state, call(rules._length, state, rules, 0, 0, 0))
    return state._number


def tie_break(state: Any, rules: Any, seat: int) -> int:
    return checked(state, call(rules._tie_break, state, rules, seat, 0, 0)) if rules._tie_break else 0


def role(state: Any, rules: Any, seat: int) -> int:
    return checked(state, call(rules._role, state, rules, seat, 0, 0))


def team(state: Any, rules: Any, seat: int) -> int:
    return checked(state, call(rules._team, state, rules, seat, 0, 0))


def simultaneous(state: Any, rules: Any) -> bool:
    return checked(state, call(rules._simultaneous, state, rules, 0, 0, 0)) != 0


def move_kind(state: Any, rules: Any, move: int) -> int:
    if rules._move_kind:
        return checked(state, call(rules._move_kind, state, rules, move, 0, 0))
    return move >> 32 if move >> 32 > 0 else move


def columns(state: Any, rules: Any, row: Any) -> None:
    checked(state, call(rules._columns, state, rules, row, 0, 0))


def observe(state: Any, rules: Any, seat: int, facts: Any) -> None:
    checked(state, call(rules._observe, state, rules, seat, facts, 0))


def describe_option(state: Any, rules: Any, move: int, facts: Any) -> None:
    checked(state, call(rules._describe_option, state, rules, move, facts, 0))


def fingerprint(state: Any, rules: Any, whole: int) -> int:
    return checked(state, call(rules._fingerprint, state, rules, whole, 0, 0))


def own_bot(number: int, bots: int) -> Callable[..., int]:
    def bot(state: Any, rules: Any, legal: Any, rng: Any) -> int:
        which = len(legal) * bots + number
        return checked(state, call(rules._own_move, state, rules, legal.ctypes.data, which, marked(rng)))

    return bot
