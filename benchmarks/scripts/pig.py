"""Pig: the built-in game, as a script."""

import sims

PLAYERS = range(2, 7)


class Rules(sims.Rules):
    target: int = sims.printed(100, low=10, high=200, doc="Points that win the game")


class State(sims.State):
    banked: sims.PerSeat[int]
    at_risk: int


@sims.script
def game(state, rules, rng):
    seat = 0
    while max(state.banked) < rules.target:
        state.at_risk = 0
        while True:
            options = ["bank"]
            if state.banked[seat] + state.at_risk < rules.target:
                options.append("roll")
            if (yield sims.ask(seat, options)) == "bank":
                state.banked[seat] += state.at_risk
                break
            die = rng.roll(6)
            if die == 1:
                break
            state.at_risk += die
        seat = (seat + 1) % rules.players


def score(state, rules, seat):
    return state.banked[seat]
