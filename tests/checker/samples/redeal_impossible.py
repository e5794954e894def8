"""Tricks: three tricks from a pack of eight."""

import sims

PLAYERS = 2


class State(sims.State):
    hand: sims.PerSeat[int] = sims.array(8)
    deck: sims.Deck = sims.deck(40)
    won: sims.PerSeat[int]
    led: int
    step: int


def setup(state, rules, rng):
    for card in range(8):
        state.deck.add(card, 1)
    for seat in range(2):
        state.deck.deal(state.hand[seat, :], 3, rng)


def turn(state, rules):
    return sims.OVER if state.step == 6 else state.step % 2


def moves(state, rules, legal):
    for card in range(8):
        if state.hand[state.step % 2, card] > 0:
            legal.add(card)


def play(state, rules, move, rng):
    state.hand[state.step % 2, move] -= 1
    if state.step % 2 == 0:
        state.led = move
    else:
        state.won[1 if move > state.led else 0] += 1
    state.step += 1


def score(state, rules, seat):
    return state.won[seat]


def redeal(state, rules, seat, rng):
    held = state.hand[1 - seat, :].sum()
    for card in range(8):
        state.deck.add(card, 1)
    state.hand[1 - seat, :] = 0
    state.deck.deal(state.hand[1 - seat, :], held, rng)
