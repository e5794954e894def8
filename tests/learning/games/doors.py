"""Doors: together, open the door that the sign points to, three times over."""

import sims

PLAYERS = 2
COOPERATIVE = True


class State(sims.State):
    sign: str
    opened: int


@sims.script
def game(state, rules, rng):
    for step in range(3):
        state.sign = rng.choice(["left", "right"])
        door = yield sims.ask(step % 2, ["left", "right"], "door")
        state.opened += door == state.sign


def score(state, rules, seat):
    return state.opened
