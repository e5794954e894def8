"""Gardens: plant beds in two odd gardens, each the other's reflection; the later player wins a tie."""

import numpy as np

import sims

PLAYERS = 2
BEDS = 14
_draws = np.random.default_rng(5)
WORTH = _draws.integers(1, 6, BEDS)
PATHS = np.triu(_draws.random((BEDS, BEDS)) < 0.25, 1)  # two beds of one player's that a path joins score 3


class State(sims.State):
    owner: sims.Array[int] = sims.array(2, BEDS)
    planted: int


def turn(state, rules):
    return state.planted % 2 if state.planted < 2 * BEDS else sims.OVER


def moves(state, rules, legal):
    for bed in range(2 * BEDS):
        if not state.owner[bed // BEDS, bed % BEDS]:
            legal.add(bed)


def play(state, rules, move, rng):
    state.owner[move // BEDS, move % BEDS] = state.planted % 2 + 1
    state.planted += 1


def score(state, rules, seat):
    points = 0.5 * seat
    for beds in (state.owner[0, :].copy(), state.owner[1, ::-1].copy()):
        for bed in range(BEDS):
            if beds[bed] == seat + 1:
                points += WORTH[bed]
                for other in range(bed):
                    points += 3 * (PATHS[other, bed] and beds[other] == seat + 1)
    return points


def describe_move(before, after, rules, move):
    return f"Seat {before.planted % 2 + 1} plants bed {move % BEDS + 1} of garden {'AB'[move // BEDS]}"
