"""Shells: guess the rival's pebble, and then the rival guesses yours."""

import sims

PLAYERS = 2


class State(sims.State):
    hand: sims.PerSeat[int]
    right: sims.PerSeat[int]
    step: int


def setup(state, rules, rng):
    for seat in range(2):
        state.hand[seat] = rng.below(4)


def turn(state, rules):
    return sims.OVER if state.step == 2 else state.step


def moves(state, rules, legal):
    for guess in range(4):
        legal.add(guess)


def play(state, rules, move, rng):
    if move == state.hand[1 - state.step]:
        state.right[state.step] = 1
    state.step += 1


def score(state, rules, seat):
    return state.right[seat]


def redeal(state, rules, seat, rng):
    if state.step == 1:
        return
    state.hand[1 - seat] = rng.below(4)
