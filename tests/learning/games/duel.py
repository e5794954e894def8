"""Duel: both choose one of three weapons at once. Each beats the next, but not equally surely.

With edges of 1/2, 1/4 and 1/8, the only safe mix is 2 : 1 : 4, and it wins half.
"""

import sims

PLAYERS = 2
MOVE_KINDS = ("sword", "spear", "bow")
EDGES = (0.5, 0.25, 0.125)


class State(sims.State):
    weapon: sims.PerSeat[int]
    step: int
    winner: int


def turn(state, rules):
    return sims.OVER if state.step == 2 else state.step


def simultaneous(state, rules):
    return state.step == 1


def moves(state, rules, legal):
    for weapon in range(3):
        legal.add(weapon)


def play(state, rules, move, rng):
    state.weapon[state.step] = move
    state.step += 1
    if state.step == 2:
        first, second = state.weapon[0], state.weapon[1]
        edge = EDGES[first] if second == (first + 1) % 3 else -EDGES[second] if first != second else 0.0
        state.winner = 1 if rng.chance(0.5 + edge) else 2


def score(state, rules, seat):
    return state.winner == seat + 1


def move_kind(state, rules, move):
    return move
