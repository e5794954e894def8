"""Dice: a roll each, and the highest wins. It is fair until a rule says otherwise."""

import sims

PLAYERS = range(2, 5)


class Rules(sims.Rules):
    sides: int = sims.printed(20, low=1, high=20, doc="Sides of the die")
    gift: int = sims.reading(0, low=0, high=5, plausible=(5,), doc="Points for seat 1, with three players only")
    teams: bool = sims.assumed(False, doc="Whether seat 1 plays against the rest, with seat 2 rolling for them")
    burden: sims.PerSeat[int] = sims.assumed(0, low=0, high=15, plausible=(0,), doc="Points that a seat loses")
    start: sims.PerSeat[int] = sims.variant(0, low=0, high=8, doc="Points to start with")


class State(sims.State):
    points: sims.PerSeat[int]
    seat: int


def turn(state, rules):
    return sims.OVER if state.seat == rules.players else state.seat


def play(state, rules, move, rng):
    state.points[state.seat] = rng.roll(rules.sides) + rules.start[state.seat] - rules.burden[state.seat]
    state.seat += 1


def team(state, rules, seat):
    return min(seat, 1) if rules.teams else seat


def score(state, rules, seat):
    return state.points[team(state, rules, seat)] + rules.gift * (seat == 0 and rules.players == 3)
