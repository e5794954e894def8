"""Sky Regatta: the example, as a script."""

from dataclasses import dataclass, field

import sims

PLAYERS = range(2, 5)
DEFAULT_PLAYERS = 4
CARDS = sims.Cards("../../examples/sky_regatta/cards.csv")
ROLES = ("Riggers", "Stokers", "Traders", "Stargazers")


class Rules(sims.Rules):
    cards: sims.Cards = CARDS
    legs: int = sims.printed(2, low=1, high=4, doc="Legs of the race")
    picks: int = sims.printed(5, low=2, high=8, doc="Picks in a leg")
    purse: int = sims.printed(9, low=0, high=20, doc="Coins that a crew gets for each leg")
    wage: int = sims.printed(3, low=0, high=8, doc="Coins for buying nothing")
    clear_air: int = sims.printed(1, low=0, high=5, doc="Speed for being alone in buying a kind of part")
    riggers_bonus: int = sims.printed(1, low=0, high=4, doc="The Riggers' extra speed for a sail")
    stokers_discount: int = sims.printed(2, low=0, high=4, doc="Coins off the Stokers' engines")
    traders_bonus: int = sims.printed(1, low=0, high=4, doc="The Traders' extra speed for cargo")
    stargazers_start: int = sims.variant(0, low=0, high=12, doc="Speed that the Stargazers start with")


@dataclass
class Ship:
    hand: sims.Private[list[str]] = field(default_factory=list)
    crew: str = ""
    coins: int = 0
    income: int = 0
    speed: int = 0


class State(sims.State):
    deck: sims.Hidden[list[str]]
    ships: sims.PerSeat[Ship]


def price(rules, ship, name):
    card = rules.cards[name]
    if ship.crew == "Stokers" and card.kind == "engine":
        return max(card.cost - rules.stokers_discount, 0)
    return card.cost


def speed_of(rules, ship, name):
    card = rules.cards[name]
    if ship.crew == "Riggers" and card.kind == "sail":
        return card.speed + rules.riggers_bonus
    if ship.crew == "Traders" and card.kind == "cargo":
        return card.speed + rules.traders_bonus
    return card.speed


def reveal(state, rules, picks):
    kinds = [rules.cards[name].kind for name in picks if name]
    for ship, name in zip(state.ships, picks, strict=True):
        if name is None:
            ship.coins += rules.wage
            continue
        ship.hand.remove(name)
        ship.coins -= price(rules, ship, name)
        ship.income += rules.cards[name].income
        ship.speed += speed_of(rules, ship, name)
        if kinds.count(rules.cards[name].kind) == 1:
            ship.speed += rules.clear_air


@sims.script
def game(state, rules, rng):
    for ship, crew in zip(state.ships, rng.sample(ROLES, rules.players), strict=True):
        ship.crew = crew
        ship.speed = rules.stargazers_start if crew == "Stargazers" else 0
    state.deck = [name for name in rules.cards for _ in range(rules.cards[name].copies)]
    rng.shuffle(state.deck)
    for _ in range(rules.legs):
        for ship in state.ships:
            ship.hand = [state.deck.pop() for _ in range(rules.picks + 1)]
            ship.coins += rules.purse + ship.income
        for _ in range(rules.picks):
            picks = []
            for seat, ship in enumerate(state.ships):
                affordable = [name for name in ship.hand if price(rules, ship, name) <= ship.coins]
                picks.append((yield sims.ask(seat, [None, *affordable], "pick", secret=True)))
            reveal(state, rules, picks)
            hands = [ship.hand for ship in state.ships]
            for seat, ship in enumerate(state.ships):
                ship.hand = hands[seat - 1]


def score(state, rules, seat):
    return state.ships[seat].speed


def tie_break(state, rules, seat):
    return state.ships[seat].crew == "Stargazers", state.ships[seat].coins


def role(state, rules, seat):
    return ROLES.index(state.ships[seat].crew)
