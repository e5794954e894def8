"""The ranking of `scoring`, folded into one number for each seat, since bots ask for it on every turn."""

import sims

from .cards import FOUL
from .parameters import NO_DECIDER, Rules
from .sets import but_lowest, has, only, when
from .table import GOAL_WORTH, State, ball_worth


def if_holding_foul(state: State, seat: int) -> int:
    """The set of this seat alone if it holds the foul, and otherwise the empty set."""
    return when(state.hand[seat, FOUL] > 0, only(seat))


def standing(state: State, seat: int, fouled: int) -> int:
    """What a seat's balls are worth, by which seats rank. In the set `fouled`, it loses a goal if it has one."""
    worth = state.worth[seat]
    return worth - when(has(fouled, seat) & (worth >= GOAL_WORTH), ball_worth(seat, seat))


def best_of(state: State, seats: int, fouled: int) -> tuple[int, int]:
    """Those of `seats` that stand highest, and their standing."""
    leaders, best = 0, -1
    while seats:
        seat, seats = sims.lowest_bit(seats), but_lowest(seats)
        height = standing(state, seat, fouled)
        leaders = when(height <= best, leaders) | when(height >= best, only(seat))
        best = max(best, height)
    return leaders, best


def best_claims(state: State, rules: Rules, seats: int) -> int:
    """Those of `seats` whom the decider favours; without one, all of them."""
    if rules.decider == NO_DECIDER:
        return seats
    kept, best = 0, -1
    for seat in range(rules.players):
        if has(seats, seat) and state.claim[seat] >= best:
            kept, best = when(state.claim[seat] == best, kept) | only(seat), state.claim[seat]
    return kept
