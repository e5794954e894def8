"""Maze: push one pawn through one-way doors, some of which lead two ways; an exit pays one side, or both."""

import numpy as np

import sims

PLAYERS = (1, 2, 4)
DEFAULT_PLAYERS = 2
PLANS, ROOMS, DOORS = 40, 40, 2
PAYS = (1.0, 0.0, 0.5)  # to the first side, at each exit; the exits are the last rooms
_draws = np.random.default_rng(1)
LEADS_TO = _draws.integers(0, ROOMS + len(PAYS), (PLANS, ROOMS, DOORS, 2))
SLIPS = _draws.choice([0, 0, 0, 0.2, 0.5], (PLANS, ROOMS, DOORS))  # the chance of a door's second way


class Rules(sims.Rules):
    plan: int = sims.printed(0, low=0, high=PLANS - 1, doc="Which maze")
    slippery: bool = sims.printed(True, doc="Whether doors may lead their second way")
    toll: float = sims.printed(0, low=0, high=5, doc="Points that leaving costs each side")


class State(sims.State):
    room: int
    seat: int
    steps: int


def turn(state, rules):
    return state.seat if state.room < ROOMS else sims.OVER


def moves(state, rules, legal):
    for door in range(DOORS):
        legal.add(door)


def play(state, rules, move, rng):
    slips = rules.slippery and rng.chance(SLIPS[rules.plan, state.room, move])
    state.room = LEADS_TO[rules.plan, state.room, move, 1 if slips else 0]
    state.seat = (state.seat + 1) % rules.players
    state.steps += 1


def team(state, rules, seat):
    return seat % 2


def score(state, rules, seat):
    paid = PAYS[state.room - ROOMS] if state.room >= ROOMS else 0.0
    return (1 - paid if seat % 2 else paid) - rules.toll


def length(state, rules):
    return state.steps
