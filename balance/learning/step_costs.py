"""About what a game's steps cost a bot that takes them one at a time, in seconds of one ordinary core."""

from functools import lru_cache

from balance.runs.cost import seconds_a_move, seconds_a_watched_move
from balance.runs.spec import Run
from sims.engine.checked_play import is_interpreted, stepped
from sims.engine.contract.game import Game
from sims.engine.kernel.records import Rules
from sims.engine.runtime.binding import position_layout


@lru_cache(maxsize=256)
def _costs(game: Game, rules: Rules) -> dict[str, float]:
    move, twin = seconds_a_move(game, rules, "random"), stepped(game)
    real = seconds_a_watched_move(game, rules)
    if is_interpreted(game):
        costs = {"moves": move + 6e-5, "copies": 2 * move + 3e-4, "facts": 2e-6, "decisions": 5 * move + 3e-4}
    elif "observe" in twin.hooks:  # an everyday game's state is copied pile by pile
        costs = {"moves": 1e-7 + 2 * move, "copies": 1.5e-7 + move, "facts": 1.5e-8, "decisions": 2e-7 + real}
    else:
        copy = 1.5e-8 + position_layout(twin).dtype.itemsize * 2e-11 + move * rules.players / 4
        redeal = 4 * move if "redeal" in twin.hooks else 0
        costs = {"moves": 1.2e-8 + move / 2, "copies": copy, "facts": 6e-9, "decisions": 1.5e-7 + copy + redeal}
    return costs | {"real_moves": costs["moves"] + real}


def step_costs(run: Run) -> dict[str, float]:
    """By the fields of the kernel's `Work`."""
    return _costs(run.game, run.rules)


def seconds_a_step(run: Run) -> float:
    """To try one option."""
    costs = step_costs(run)
    return costs["moves"] + costs["copies"]
