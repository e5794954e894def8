"""Bakers: twelve rounds of work and building. A mill and a bakery are useless apart, and together beat all else."""

from collections import Counter
from dataclasses import dataclass, field

import sims

PLAYERS = (2,)
COST = {"mill": 3, "bakery": 4, "mine": 3, "statue": 5}


@dataclass
class Guild:
    coins: int = 2
    points: int = 0
    built: Counter[str] = field(default_factory=Counter)


class State(sims.State):
    round: int
    guilds: sims.PerSeat[Guild]


@sims.script
def game(state, rules, rng):
    for number in range(12):
        state.round = number
        for seat, me in enumerate(state.guilds):
            me.coins += me.built["mine"]
            action = yield sims.ask(seat, ["work", "pray", "bake", *(b for b in COST if COST[b] <= me.coins)], "do")
            if action == "work":
                me.coins += 3
            elif action == "pray":
                me.points += 2
            elif action == "bake":
                me.points += 6 * min(me.built["mill"], me.built["bakery"])
            else:
                me.coins -= COST[action]
                me.built[action] += 1
                me.points += 6 * (action == "statue") + rng.below(2)


def score(state, rules, seat):
    return state.guilds[seat].points


@sims.bot
def miner(state, rules, legal, rng):
    """The best plan without baking, worth 38.5 points. Building in four rounds and then baking is worth 49."""
    if state.round >= 6 and "statue" in legal:
        return "statue"
    return "work" if state.round == 0 else "mine" if state.round < 6 and "mine" in legal else "pray"
