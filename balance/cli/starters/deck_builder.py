"""Travelling Show: hire better acts into your deck, and end the season with the most fame."""

from dataclasses import dataclass, field

import sims

PLAYERS = range(2, 5)
CARDS = sims.Cards("deck_builder.csv", ranges={"start": (0, 10), "supply": (0, 20), "cost": (0, 12), "draws": (0, 3)})


class Rules(sims.Rules):
    cards: sims.Cards = CARDS  # every cell is a parameter, such as cards.Juggler.cost
    towns: int = sims.printed(12, low=4, high=20, doc="Rounds in a game")
    hand_size: int = sims.printed(5, low=3, high=7, doc="Cards drawn each turn")
    purse: sims.PerSeat[int] = sims.variant(
        0, low=0, high=3, doc="Extra coins on the first turn", wording="Seat {seat} starts with {value} extra coins."
    )


@dataclass
class Troupe:
    deck: sims.Hidden[list[str]] = field(default_factory=list)
    stage: list[str] = field(default_factory=list)
    resting: list[str] = field(default_factory=list)


class State(sims.State):
    town: int
    supply: dict[str, int]
    troupes: sims.PerSeat[Troupe]


def perform(troupe, rules, rng):
    """Turn up a hand, and whatever its cards draw. Gives the coins that they earn."""
    to_draw = rules.hand_size
    while to_draw and (troupe.deck or troupe.resting):
        if not troupe.deck:
            troupe.deck, troupe.resting = troupe.resting, []
            rng.shuffle(troupe.deck)
        troupe.stage.append(troupe.deck.pop())
        to_draw += rules.cards[troupe.stage[-1]].draws - 1
    return sum(rules.cards[name].coins for name in troupe.stage)


@sims.script
def game(state, rules, rng):
    state.supply = {name: rules.cards[name].supply for name in CARDS.names}
    for troupe in state.troupes:
        troupe.resting = [name for name in CARDS.names for _ in range(rules.cards[name].start)]
    for town in range(rules.towns):
        state.town = town
        for seat, troupe in enumerate(state.troupes):
            coins = perform(troupe, rules, rng) + (rules.purse[seat] if town == 0 else 0)
            for_hire = [name for name, left in state.supply.items() if left and rules.cards[name].cost <= coins]
            hired = yield sims.ask(seat, [*for_hire, None], "hire")
            if hired:
                state.supply[hired] -= 1
                troupe.resting.append(hired)
            elif "Heckler" in troupe.stage:  # a turn with no hiring gets rid of one
                troupe.stage.remove("Heckler")
            troupe.resting += troupe.stage
            troupe.stage = []


def score(state, rules, seat):
    troupe = state.troupes[seat]
    return sum(rules.cards[name].fame for name in troupe.deck + troupe.stage + troupe.resting)


def heuristic(state, rules, legal, rng):
    """Coins in the first half of the season, and fame in the second."""

    def worth(name):
        card = rules.cards[name]
        return card.fame + (3 * (card.coins + card.draws) if 2 * state.town < rules.towns else 0)

    return max((name for name in legal if name), key=worth, default=None)
