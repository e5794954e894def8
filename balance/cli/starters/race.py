"""Ridge Race: walk for sure or dash by the die; the first to the summit wins.

This is a whole game. Change it a little at a time until it is yours, and after each change run `balance check` on it.
"""

import sims

PLAYERS = range(2, 5)  # 2, 3 or 4


class Rules(sims.Rules):
    """The numbers that you may want to change. `printed` is in the rulebook; a `variant` is a change to try."""

    summit: int = sims.printed(20, low=5, high=60, doc="Steps to the summit", wording="The path has {value} steps.")
    stride: int = sims.printed(3, low=1, high=6, doc="Steps for a walk", wording="A walk takes you {value} steps.")
    head_start: sims.PerSeat[int] = sims.variant(
        0, low=0, high=4, doc="Steps that a seat starts with", wording="Seat {seat} starts on step {value}."
    )


class State(sims.State):
    """What lies on the table."""

    position: sims.PerSeat[int]


@sims.script
def game(state, rules, rng):
    """The rules, from the setup to the end. All chance comes from `rng`, so that any game can be played again."""
    for seat in range(rules.players):  # seats count from 0 in this file
        state.position[seat] = rules.head_start[seat]
    while True:
        for seat in range(rules.players):
            pace = yield sims.ask(seat, ["walk", "dash"], "pace")
            if pace == "walk":
                state.position[seat] += rules.stride
            else:
                die = rng.roll(6)
                state.position[seat] += die if die > 2 else 0  # a 1 or a 2 is a stumble
            if state.position[seat] >= rules.summit:
                return


def score(state, rules, seat):
    """The highest score wins."""
    return state.position[seat]


# The rest is optional.


def heuristic(state, rules, legal, rng):
    """A sensible player, who is the default bot: dash when behind."""
    return "dash" if state.position[legal.seat] < max(state.position) else "walk"


def describe_move(before, after, rules, move):
    """A line of a replay, in place of the plain "Seat 1, pace: walk"."""
    for seat in range(rules.players):
        if after.position[seat] > before.position[seat]:
            return f"Seat {seat + 1} {'walks' if move == 'walk' else 'dashes'} to step {after.position[seat]}"
    return "A dash ends in a stumble"
