"""Stall: one try at a fairground stall, with a die, a deck or whatever the stall has."""

import numpy as np

import sims

PLAYERS = 1
STALLS = ("dice", "deck", "shuffle", "sixes", "coin", "choice", "spinner", "bucket", "broken")
DICE, DECK, SHUFFLE, SIXES, COIN, CHOICE, SPINNER, BUCKET, BROKEN = range(9)
PRIZES = np.array([0, 0, 3, 9])


class Rules(sims.Rules):
    stall: int = sims.printed("dice", choices=STALLS, doc="The stall")


class State(sims.State):
    deck: sims.Deck = sims.deck(6)
    cups: sims.Array[int] = sims.array(4)
    points: int
    over: bool


def setup(state, rules, rng):
    if rules.stall == DICE:
        state.points = rng.roll(6)
    for card in range(6):
        state.deck.add(card % 2)


def turn(state, rules):
    return sims.OVER if state.over else 0


def moves(state, rules, legal):
    legal.add(0)
    legal.add(1)


def play(state, rules, move, rng):
    state.over = move == 0 or rules.stall != DECK or state.deck.size == 1
    if move == 0:
        return
    if rules.stall == DICE:
        state.points = rng.roll(6)
    elif rules.stall == DECK:
        state.points += 2 * state.deck.draw(rng) - 1
    elif rules.stall == SHUFFLE:
        state.cups[:] = np.arange(4)
        rng.shuffle(state.cups)
        state.points = (state.cups != np.arange(4)).all()
    elif rules.stall == SIXES:
        while rng.roll(6) == 6:
            state.points += 1
    elif rules.stall == COIN:
        state.points = rng.chance(0.3) and rng.chance(0.9)
    elif rules.stall == CHOICE:
        state.points = rng.choice(PRIZES)
    elif rules.stall == SPINNER:
        state.points = rng.uniform() < 0.5
    elif rules.stall == BROKEN:
        state.points = PRIZES[rng.below(5)]
    else:
        for _ in range(40):
            state.points += rng.roll(6)


def score(state, rules, seat):
    return state.points
