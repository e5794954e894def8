"""Pebbles: each guesses the other's pebble, and may first dawdle. Whoever dawdles ten times leaves it unfinished."""

import sims

PLAYERS = 2
DAWDLE = 4
MOVE_KINDS = ("guess", "dawdle")


class State(sims.State):
    pebble: sims.PerSeat[int]
    right: sims.PerSeat[int]
    dawdles: int
    step: int


def setup(state, rules, rng):
    for seat in range(2):
        state.pebble[seat] = rng.below(4)


def redeal(state, rules, seat, rng):
    state.pebble[1 - seat] = rng.below(4)


def turn(state, rules):
    return sims.OVER if state.step == 2 else sims.UNFINISHED if state.dawdles == 10 else state.step


def moves(state, rules, legal):
    for move in range(DAWDLE + 1):
        legal.add(move)


def play(state, rules, move, rng):
    if move == DAWDLE:
        state.dawdles += 1
    else:
        state.right[state.step] = move == state.pebble[1 - state.step]
        state.step += 1


def score(state, rules, seat):
    return state.right[seat]


def move_kind(state, rules, move):
    return int(move == DAWDLE)
