"""About what a game's steps cost a bot that takes them one at a time, in seconds of one ordinary core."""

from functools import lru_cache

from balance.runs.cost import seconds_a_move
from balance.runs.spec import Run
from sims.engine.checked_play import is_interpreted, stepped
from sims.engine.contract.game import Game
from sims.engine.kernel.records import Rules
from sims.engine.runtime.binding import position_layout


@lru_cache(maxsize=256)
def _costs(game: Game, rules: Rules) -> dict[str, float]:
    move, twin = seconds_a_move(game, rules, "random"), stepped(game)
    if is_interpreted(game):
        return {"moves": move + 6e-5, "copies": 2 * move + 3e-4, "facts": 2e-6, "decisions": 5 * move + 3e-4}
    if "observe" in twin.hooks:  # an everyday game keeps track of who has seen what
        watched = 1.5e-6 + 6 * move
        return {"moves": watched, "copies": 1e-6 + 2 * move * rules.players, "facts": 1.5e-8, "decisions": 2 * watched}
    copy = 1.5e-8 + position_layout(twin).dtype.itemsize * 2e-11 + move * rules.players / 4
    redeal = 4 * move if "redeal" in twin.hooks else 0
    return {"moves": 1.2e-8 + move / 2, "copies": copy, "facts": 6e-9, "decisions": 1.5e-7 + copy + redeal}


def step_costs(run: Run) -> dict[str, float]:
    """By the fields of the kernel's `Work`."""
    return _costs(run.game, run.rules)


def seconds_a_step(run: Run) -> float:
    """To try one option."""
    costs = step_costs(run)
    return costs["moves"] + costs["copies"]
