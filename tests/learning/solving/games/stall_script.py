"""Stall: the same stalls, as a script."""

import sims

PLAYERS = 1
STALLS = ("dice", "deck", "shuffle", "sixes", "coin", "choice", "spinner", "bucket")


class Rules(sims.Rules):
    stall: str = sims.printed("dice", choices=STALLS, doc="The stall")


class State(sims.State):
    points: int
    drawn: list[int]


def prize(stall, rng):
    if stall == "shuffle":
        cups = list(range(4))
        rng.shuffle(cups)
        return int(all(cup != place for place, cup in enumerate(cups)))
    if stall == "sixes":
        sixes = 0
        while rng.roll(6) == 6:
            sixes += 1
        return sixes
    if stall == "coin":
        return int(rng.chance(0.3) and rng.chance(0.9))
    if stall == "spinner":
        return int(rng.uniform() < 0.5)
    if stall == "choice":
        return rng.sample([0, 0, 3, 9], 2)[1]
    return sum(rng.roll(6) for _ in range(40 if stall == "bucket" else 1))


@sims.script
def game(state, rules, rng):
    state.points = rng.roll(6) if rules.stall == "dice" else 0
    deck = [-1, -1, -1, 1, 1, 1]
    while deck and (yield sims.ask(0, [False, True], "try")):
        if rules.stall != "deck":
            state.points = prize(rules.stall, rng)
            return
        card = rng.choice(deck)
        deck.remove(card)
        state.points += card
        state.drawn.append(card)


def score(state, rules, seat):
    return state.points
