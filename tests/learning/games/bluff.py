"""Bluff: Kuhn's three-card poker, in which the chips won set the chance of winning the game.

Seat 1 loses 1/18 of a chip with best play (Kuhn, 1950), so its share is 1/2 - 1/72.
"""

import sims

PLAYERS = 2
CHECK, BET = range(2)
MOVE_KINDS = ("check or fold", "bet or call")


class State(sims.State):
    card: sims.PerSeat[int]
    bet: sims.PerSeat[bool]
    step: int
    winner: int


def setup(state, rules, rng):
    state.card[0] = rng.below(3)
    redeal(state, rules, 0, rng)


def redeal(state, rules, seat, rng):
    state.card[1 - seat] = (state.card[seat] + 1 + rng.below(2)) % 3


def turn(state, rules):
    return sims.OVER if state.winner else state.step % 2


def moves(state, rules, legal):
    legal.add(CHECK)
    legal.add(BET)


def play(state, rules, move, rng):
    seat = state.step % 2
    state.bet[seat] = move == BET
    state.step += 1
    if state.step == 1 or (move == BET and not state.bet[1 - seat]):
        return
    taker = 1 - seat if state.bet[0] != state.bet[1] else int(state.card[1] > state.card[0])
    chips = 2 if state.bet[0] and state.bet[1] else 1
    state.winner = 1 + (taker if rng.chance(0.5 + chips / 4) else 1 - taker)


def score(state, rules, seat):
    return state.winner == seat + 1


def move_kind(state, rules, move):
    return move
