"""Kite Works: send your crew for silk, cane and string, and make the kites that the festival has ordered."""

from collections import Counter
from dataclasses import dataclass, field

import sims

PLAYERS = range(2, 5)
SHOPS = {"draper": "silk", "grove": "cane", "ropewalk": "string"}
KITES = {  # every number in a table like this is a parameter, such as KITES.dragon.points
    "diamond": {"silk": 1, "cane": 1, "string": 1, "points": 3},
    "box": {"silk": 1, "cane": 3, "string": 1, "points": 6},
    "streamer": {"silk": 3, "cane": 0, "string": 2, "points": 6},
    "dragon": {"silk": 3, "cane": 3, "string": 2, "points": 11},
}


class Rules(sims.Rules):
    days: int = sims.printed(6, low=3, high=10, doc="Rounds in a game")
    crew: int = sims.printed(2, low=1, high=3, doc="Workers for each player")
    delivery: int = sims.printed(2, low=1, high=4, doc="Goods that reach each shop every day")
    offcuts: sims.PerSeat[int] = sims.variant(
        0, low=0, high=3, doc="Silk to start with", wording="Seat {seat} starts with {value} silk."
    )


@dataclass
class Workshop:
    goods: Counter[str] = field(default_factory=Counter)
    kites: list[str] = field(default_factory=list)

    def can_make(self, kite):
        return all(self.goods[good] >= KITES[kite][good] for good in SHOPS.values())


class State(sims.State):
    workshops: sims.PerSeat[Workshop]
    stock: Counter[str]
    taken: list[str]  # the spaces that hold a worker today
    first: int


def place_worker(state, rules, seat):
    shop = state.workshops[seat]
    spaces = [*SHOPS, "hilltop", *(kite for kite in KITES if shop.can_make(kite))]
    space = yield sims.ask(seat, [space for space in spaces if space not in state.taken] + ["jumble sale"], "place")
    if space in SHOPS:
        shop.goods[SHOPS[space]] += state.stock.pop(space)
    elif space in KITES:
        shop.goods.subtract({good: KITES[space][good] for good in SHOPS.values()})
        shop.kites.append(space)
    else:  # one good of your choice; from the hilltop, you also go first tomorrow
        good = yield sims.ask(seat, SHOPS.values(), "take")
        shop.goods[good] += 1
        if space == "hilltop":
            state.first = seat
    if space != "jumble sale":  # which has room for everyone
        state.taken.append(space)


@sims.script
def game(state, rules, rng):
    for seat, shop in enumerate(state.workshops):
        shop.goods["silk"] = rules.offcuts[seat]
    for _ in range(rules.days):
        state.taken = []
        for space in SHOPS:
            state.stock[space] += rules.delivery
        state.stock[rng.choice(list(SHOPS))] += 1
        order = [(state.first + step) % rules.players for step in range(rules.players)]
        for seat in order * rules.crew:
            yield from place_worker(state, rules, seat)


def score(state, rules, seat):
    return sum(KITES[kite]["points"] for kite in state.workshops[seat].kites)


def tie_break(state, rules, seat):
    return state.workshops[seat].goods.total()


def heuristic(state, rules, legal, rng):
    """Make a good kite if you can, or else go to the fullest shop."""
    if legal.about == "take":
        return min(legal, key=lambda good: state.workshops[legal.seat].goods[good])
    return max(legal, key=lambda space: KITES[space]["points"] - 1 if space in KITES else state.stock[space])
