"""Weathervane: say how many tricks you will take, while each trick turns the wind to another trump."""

from typing import NamedTuple

import sims

PLAYERS = range(3, 6)
WINDS = ("north", "east", "south", "west")


class Rules(sims.Rules):
    hand_size: int = sims.printed(6, low=3, high=8, doc="Cards dealt to each player")
    deals: int = sims.printed(3, low=1, high=6, doc="Deals in a game")
    bonus: int = sims.printed(5, low=0, high=10, doc="Points for a forecast that comes true")
    deal_each: bool = sims.variant(False, doc="One deal for each player", wording="Play one deal for each player.")


class Card(NamedTuple):
    wind: str
    force: int


class State(sims.State):
    hands: sims.PerSeat[sims.Private[list[Card]]]
    undealt: sims.Hidden[list[Card]]
    trick: list[Card]
    played: list[Card]
    trump: str
    forecasts: sims.PerSeat[int]
    tricks: sims.PerSeat[int]
    points: sims.PerSeat[int]


def strength(card, led, trump):
    return card.wind == trump, card.wind == led, card.force


def play_trick(state, rules, leader):
    """Gives the seat that takes the trick."""
    order = [(leader + step) % rules.players for step in range(rules.players)]
    for seat in order:
        hand = state.hands[seat]
        following = [card for card in hand if state.trick and card.wind == state.trick[0].wind]
        card = yield sims.ask(seat, following or hand, "play")
        hand.remove(card)
        state.trick.append(card)
    best = max(state.trick, key=lambda card: strength(card, state.trick[0].wind, state.trump))
    taker = order[state.trick.index(best)]
    state.trump = min(state.trick, key=lambda card: card.force).wind  # the weakest card turns the wind
    state.played += state.trick
    state.trick = []
    return taker


@sims.script
def game(state, rules, rng):
    for deal in range(rules.players if rules.deal_each else rules.deals):
        state.played, state.trump = [], WINDS[deal % 4]
        state.undealt = [Card(wind, force) for wind in WINDS for force in range(1, 11)]
        rng.shuffle(state.undealt)
        for seat in range(rules.players):
            state.hands[seat] = [state.undealt.pop() for _ in range(rules.hand_size)]
            state.tricks[seat] = 0

        leader = deal % rules.players
        for step in range(rules.players):
            seat = (leader + step) % rules.players
            state.forecasts[seat] = yield sims.ask(seat, range(rules.hand_size + 1), "forecast")
        for _ in range(rules.hand_size):
            leader = yield from play_trick(state, rules, leader)
            state.tricks[leader] += 1
        for seat, taken in enumerate(state.tricks):
            state.points[seat] += taken + (rules.bonus if taken == state.forecasts[seat] else 0)


def score(state, rules, seat):
    return state.points[seat]


def heuristic(state, rules, legal, rng):
    """Expect the high cards to win; then play high until the forecast is met, and low after that."""
    seat = legal.seat
    if legal.about == "forecast":
        return sum(card.force >= 8 for card in state.hands[seat])
    by_strength = sorted(legal, key=lambda card: (card.wind == state.trump, card.force))
    return by_strength[-1] if state.tricks[seat] < state.forecasts[seat] else by_strength[0]
