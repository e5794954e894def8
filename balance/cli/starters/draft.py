"""Seed Swap: keep one packet and pass the rest on, to plant the finest garden."""

from collections import Counter

import sims

PLAYERS = range(2, 6)
SEEDS = sims.Cards("draft.csv", ranges={"copies": (0, 20), "points": (0, 10), "pair": (0, 10), "bees": (0, 5)})


class Rules(sims.Rules):
    cards: sims.Cards = SEEDS  # every cell is a parameter, such as cards.Rose.points
    seasons: int = sims.printed(2, low=1, high=3, doc="Hands in a game")
    hand_size: int = sims.printed(6, low=3, high=8, doc="Packets in a hand")
    hive: int = sims.printed(6, low=0, high=12, doc="Points for the most bees")
    variety: int = sims.variant(0, low=0, high=5, doc="Points for each kind of bed", wording="Each bed scores {value}.")


class State(sims.State):
    shed: sims.Hidden[list[str]]
    hands: sims.PerSeat[sims.Private[list[str]]]
    kept: sims.PerSeat[sims.Private[str | None]]
    gardens: sims.PerSeat[list[str]]


@sims.script
def game(state, rules, rng):
    state.shed = [name for name in SEEDS.names for _ in range(rules.cards[name].copies)]
    rng.shuffle(state.shed)
    for season in range(rules.seasons):
        size = min(rules.hand_size, len(state.shed) // rules.players)
        for seat in range(rules.players):
            state.hands[seat] = [state.shed.pop() for _ in range(size)]
        for _ in range(size):
            # Everyone chooses at once, so the answers are secret until all are in.
            for seat, hand in enumerate(state.hands):
                state.kept[seat] = yield sims.ask(seat, hand, "keep", secret=True)
            for seat, name in enumerate(state.kept):
                state.hands[seat].remove(name)
                state.gardens[seat].append(name)
                state.kept[seat] = None
            way = 1 if season % 2 == 0 else -1
            state.hands[:] = state.hands[way:] + state.hands[:way]


def bees(garden, rules):
    return sum(rules.cards[name].bees for name in garden)


def plants(garden, rules):
    points = rules.variety * len({rules.cards[name].bed for name in garden})
    for name, count in Counter(garden).items():
        points += count * rules.cards[name].points + count // 2 * rules.cards[name].pair
    return points


def score(state, rules, seat):
    garden = state.gardens[seat]
    has_hive = bees(garden, rules) == max(bees(other, rules) for other in state.gardens)
    return plants(garden, rules) + (rules.hive if has_hive else 0)


def heuristic(state, rules, legal, rng):
    garden = state.gardens[legal.seat]
    return max(legal, key=lambda name: 2 * plants([*garden, name], rules) + rules.cards[name].bees)
