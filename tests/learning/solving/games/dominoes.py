"""Dominoes: cover two free cells that touch; whoever can't has lost."""

import sims

PLAYERS = 2


class Rules(sims.Rules):
    rows: int = sims.printed(6, low=1, high=10, doc="Rows of the board")
    columns: int = sims.printed(6, low=2, high=10, doc="Columns of the board")


class State(sims.State):
    covered: sims.Array[bool] = sims.array(10, 10)
    seat: int
    stuck: bool


def parts(move):
    return move // 20, move // 2 % 10, move % 2


def fits(state, rules, row, column, upright):
    below, beside = row + upright, column + 1 - upright
    inside = below < rules.rows and beside < rules.columns
    return inside and not state.covered[row, column] and not state.covered[below, beside]


def turn(state, rules):
    return sims.OVER if state.stuck else state.seat


def moves(state, rules, legal):
    for row in range(rules.rows):
        for column in range(rules.columns):
            for upright in range(2):
                if fits(state, rules, row, column, upright):
                    legal.add(20 * row + 2 * column + upright)


def play(state, rules, move, rng):
    row, column, upright = parts(move)
    state.covered[row, column] = state.covered[row + upright, column + 1 - upright] = True
    state.seat = 1 - state.seat
    for row in range(rules.rows):
        for column in range(rules.columns):
            if fits(state, rules, row, column, 0) or fits(state, rules, row, column, 1):
                return
    state.stuck = True


def score(state, rules, seat):
    return seat != state.seat


def describe_move(before, after, rules, move):
    row, column, upright = parts(move)
    way = "down" if upright else "across"
    return f"Seat {before.seat + 1} lays a domino {way} from row {row + 1}, column {column + 1}"
