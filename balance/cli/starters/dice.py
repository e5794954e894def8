"""Pancake Stack: pile up dice, each no wider than the one below, and serve the stack before it topples."""

import sims

PLAYERS = range(2, 6)


class Rules(sims.Rules):
    target: int = sims.printed(50, low=10, high=100, doc="Points that make this round the last")
    dice: int = sims.printed(2, low=1, high=4, doc="Dice rolled for each pancake")
    syrup: int = sims.printed(2, low=0, high=5, doc="Points for each pancake above the second")
    head_start: sims.PerSeat[int] = sims.variant(
        0, low=0, high=8, doc="Points to start with", wording="Seat {seat} starts with {value} points."
    )


class State(sims.State):
    stack: list[int]
    points: sims.PerSeat[int]


def worth(stack, rules):
    return sum(stack) + rules.syrup * max(len(stack) - 2, 0)


def cook(state, rules, rng, seat):
    """One turn. Gives the points that it earns."""
    state.stack = []
    while True:
        roll = [rng.roll(6) for _ in range(rules.dice)]
        fitting = [die for die in roll if not state.stack or die <= state.stack[-1]]
        if not fitting:
            return 0
        state.stack.append((yield sims.ask(seat, fitting, "stack")))
        if (yield sims.ask(seat, ["serve", "flip another"], "then")) == "serve":
            return worth(state.stack, rules)


@sims.script
def game(state, rules, rng):
    state.points[:] = rules.head_start
    while max(state.points) < rules.target:
        for seat in range(rules.players):
            earned = yield from cook(state, rules, rng, seat)
            state.points[seat] += earned


def score(state, rules, seat):
    return state.points[seat]


def heuristic(state, rules, legal, rng):
    """Stack the widest, and go on while a wide one is on top."""
    if legal.about == "stack":
        return max(legal)
    return "flip another" if state.stack[-1] >= 4 and len(state.stack) < 5 else "serve"
