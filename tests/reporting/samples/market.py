"""Market: take one good a turn. The seats are alike, and gold is always the best."""

import sims

PLAYERS = 2
MOVE_KINDS = ("wood", "wool", "gold")
GOLD = 2


class Rules(sims.Rules):
    gold_ends_it: bool = sims.printed(False, doc="Whether the game has no end unless gold is taken twice")


class State(sims.State):
    points: sims.PerSeat[int]
    made: int
    gold: int


def turn(state, rules):
    if state.made < 4:
        return state.made % 2
    return sims.UNFINISHED if rules.gold_ends_it and state.gold < 2 else sims.OVER


def moves(state, rules, legal):
    for good in range(3):
        legal.add(good)


def move_kind(state, rules, move):
    return move


def play(state, rules, move, rng):
    state.points[state.made % 2] += rng.roll(6) + 10 * (move == GOLD)
    state.made += 1
    state.gold += move == GOLD


def score(state, rules, seat):
    return state.points[seat]


def heuristic(state, rules, legal, rng):
    return legal[-1]


@sims.bot
def greedy(state, rules, legal, rng):
    """Always takes gold."""
    return legal[-1]
