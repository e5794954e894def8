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
    bargain: int = sims.variant(0, low=0, high=14, doc="Unless 0, the price of a Gem")
    tag: int = sims.variant(0, low=0, high=14, doc="Unless 0, what headwear sells for")


@dataclass
class Trader:
    goods: list[str] = field(default_factory=list)
    points: int = 0


class State(sims.State):
    traders: sims.PerSeat[Trader]


def price(name, rules):
    other = rules.bargain if name == "Gem" else rules.tag if name == "Hat" else 0
    return other or rules.cards[name].cost


@sims.script
def game(state, rules, rng):
    for _ in range(4):
        for seat, me in enumerate(state.traders):
            coins = 2 + rng.below(10)
            stall = [name for name in rng.sample(list(CARDS.names), 4) if price(name, rules) <= coins]
            name = yield sims.ask(seat, [*stall, None], "buy")
            if name:
                me.goods.append(name)
                coins -= price(name, rules)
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

CRAFTS = '''"""Crafts: the nth day at a craft earns n times its rate, so it pays to keep to one."""
from collections import Counter

import sims

PLAYERS = (2,)


class Rules(sims.Rules):
    smith: int = sims.printed(2, low=1, high=6, doc="The smith's rate; the others earn 2")
    market: bool = sims.variant(False, doc="Whether a day's work must be sold to count")


class State(sims.State):
    days: sims.PerSeat[Counter[str]]
    purse: sims.PerSeat[int]


@sims.script
def game(state, rules, rng):
    for _ in range(9):
        for seat, days in enumerate(state.days):
            craft = yield sims.ask(seat, ["weave", "brew", "smith"])
            days[craft] += 1
            if not rules.market or (yield sims.ask(seat, ["sell", "nap"])) == "sell":
                state.purse[seat] += days[craft] * (rules.smith if craft == "smith" else 2) + rng.roll(12)


def score(state, rules, seat):
    return state.purse[seat]
'''


def write_games(folder):
    for name, text in {"market.py": MARKET, "market.csv": GOODS, "showdown.py": DEAL, "crafts.py": CRAFTS}.items():
        (folder / name).write_text(text)
    return folder
