"""Lost Property: collect matching things from the box and from your rivals, and hand in pairs for a reward."""

import sims

PLAYERS = range(2, 5)
THINGS = {  # every number in a table like this is a parameter, such as THINGS.violin.reward
    "glove": {"copies": 8, "reward": 1},
    "umbrella": {"copies": 6, "reward": 2},
    "hat": {"copies": 6, "reward": 2},
    "watch": {"copies": 4, "reward": 4},
    "violin": {"copies": 2, "reward": 7},
}


class Rules(sims.Rules):
    hand_size: int = sims.printed(3, low=1, high=5, doc="Cards dealt to each player")
    tip: sims.PerSeat[int] = sims.variant(
        0, low=0, high=4, doc="Points to start with", wording="Seat {seat} starts with {value} points."
    )


class State(sims.State):
    box: sims.Hidden[list[str]]
    hands: sims.PerSeat[sims.Private[list[str]]]
    handed_in: sims.PerSeat[list[str]]


def draw(state, seat):
    if state.box:
        state.hands[seat].append(state.box.pop())


def take_turn(state, rules, seat):
    hand = state.hands[seat]
    rivals = [other for other in range(rules.players) if other != seat and state.hands[other]]
    action = yield sims.ask(seat, ["rummage", "snoop", "claim"] if rivals and hand else ["rummage"], "action")
    if action == "rummage":  # take two cards
        draw(state, seat)
    else:
        rival = yield sims.ask(seat, rivals, "rival")
        if action == "snoop":
            sims.show(seat, state.hands[rival])
        else:
            thing = yield sims.ask(seat, hand, "thing")
            if thing in state.hands[rival]:
                state.hands[rival].remove(thing)
                hand.append(thing)
    draw(state, seat)

    for thing in THINGS:
        while hand.count(thing) >= 2:
            for _ in range(2):
                hand.remove(thing)
                state.handed_in[seat].append(thing)


@sims.script
def game(state, rules, rng):
    state.box = [thing for thing, row in THINGS.items() for _ in range(row["copies"])]
    rng.shuffle(state.box)
    for seat in range(rules.players):
        for _ in range(rules.hand_size):
            draw(state, seat)
    seat = 0
    while state.box:
        yield from take_turn(state, rules, seat)
        seat = (seat + 1) % rules.players


def score(state, rules, seat):
    return rules.tip[seat] + sum(THINGS[thing]["reward"] for thing in state.handed_in[seat]) // 2


def heuristic(state, rules, legal, rng):
    """Claim the match for anything precious, and otherwise rummage."""
    best = max(state.hands[legal.seat], key=lambda thing: THINGS[thing]["reward"], default=None)
    if legal.about == "action":
        return "claim" if "claim" in legal and THINGS[best]["reward"] >= 4 else "rummage"
    return best if legal.about == "thing" else rng.choice(legal)
