"""Games whose cards have a known worth."""

MARKET = '''"""Market: spend a purse on goods. A coin kept is a point, so a fair cost is a card's points."""
from dataclasses import dataclass, field

import sims

PLAYERS = (2,)
CARDS = sims.Cards("market.csv", ranges={"cost": (0, 14)})


class Rules(sims.Rules):
    cards: sims.Cards = CARDS
    kept: int = sims.variant(1, low=0, high=1, doc="Points for a coin that is not spent")
    tea: int = sims.variant(0, low=0, high=9, doc="Points for having both Jam and Pie")


@dataclass
class Trader:
    goods: list[str] = field(default_factory=list)
    points: int = 0


class State(sims.State):
    traders: sims.PerSeat[Trader]


@sims.script
def game(state, rules, rng):
    for _ in range(4):
        for seat, me in enumerate(state.traders):
            coins = 2 + rng.below(10)
            stall = [name for name in rng.sample(list(CARDS.names), 4) if rules.cards[name].cost <= coins]
            name = yield sims.ask(seat, [*stall, None], "buy")
            if name:
                me.goods.append(name)
                coins -= rules.cards[name].cost
                me.points += rules.cards[name].points
            me.points += coins * rules.kept


def score(state, rules, seat):
    me = state.traders[seat]
    return me.points + rules.tea * ("Jam" in me.goods and "Pie" in me.goods)
'''
GOODS = "Name,Cost,Points\nEgg,1,1\nJam,2,2\nPie,3,3\nHam,4,4\nRug,5,5\nHat,6,6\nGem,2,6\nPot,7,3\n"

DEAL = '''"""Showdown: each is dealt a card and must play it. The highest wins."""
import sims

PLAYERS = (4,)
RANKS = {"Ace": 9, "Two": 1, "Three": 1, "Four": 1, "Five": 1, "Six": 1}


class State(sims.State):
    hands: sims.PerSeat[sims.Private[list[str]]]
    shown: sims.PerSeat[int]


@sims.script
def game(state, rules, rng):
    deck = list(RANKS)
    rng.shuffle(deck)
    for hand in state.hands:
        hand.append(deck.pop())
    for seat, hand in enumerate(state.hands):
        state.shown[seat] = RANKS[(yield sims.ask(seat, hand, "play"))]


def score(state, rules, seat):
    return state.shown[seat]
'''


def write_games(folder):
    for name, text in {"market.py": MARKET, "market.csv": GOODS, "showdown.py": DEAL}.items():
        (folder / name).write_text(text)
    return folder
