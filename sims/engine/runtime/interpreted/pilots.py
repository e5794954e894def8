"""What can only be learned about a game by playing it: the values that its rolled secrets take."""

from typing import Any

from sims.engine.contract.game import Game
from sims.engine.contract.secrecy.tags import ROLLED, WRITTEN, origin_in
from sims.engine.memory import plain
from sims.engine.pieces.options import rank
from sims.engine.pieces.rng import branch
from sims.engine.runtime.interpreted.boxes import find_boxes
from sims.engine.runtime.interpreted.chance import Chance
from sims.engine.runtime.interpreted.history import Step
from sims.engine.runtime.interpreted.watching import known_at

PILOT_STEPS = 1500
_FEWEST_PILOTS, _MOST_PILOTS, _FEWEST_STEPS, _MOST_DRAWS = 3, 300, 200, 2000
_DEALS_COMPARED = 16  # a secret coin shows the same face in all of them once in 30,000 games
_BOX_PILOTS, _BOX_STEPS = 12, 30
_found: dict[tuple[Game, bytes], dict[str, Any]] = {}


def random_steps(game: Game, rules: Any, number: int, most: int) -> list[Step]:
    """A game of random moves, on a stream that no run uses."""
    rng = Chance(branch(-1, number))
    steps = [Step.first(game, rules, branch(-2, number))]
    while steps[-1].moves and len(steps) < min(most, game.move_limit):
        steps.append(steps[-1].after(rng.choice(steps[-1].moves), steps[-1].play.rng._counter))
    return steps


def _is_fixed_set(game: Game, rules: Any, spot: int, moment: int) -> bool:
    """Whether chance only shared the items out, as when they are picked from a bag, and didn't make them."""
    contents = []
    for number in range(_DEALS_COMPARED):
        for step in random_steps(game, rules, number, moment + 1)[moment:]:
            memory = known_at(step).memory
            places = [place for place in memory.places if place.spot.item == memory.spots[spot].item]
            contents += [sorted(rank(value) for place in places for value in place.values)] if step.question else []
            if contents and contents[-1] != contents[0]:
                return False
    return len(contents) > _DEALS_COMPARED // 2


def find_draws(game: Game, rules: Any) -> list[list[Any]]:
    """For each spot, values that were rolled or chosen in secret there, about as often as each is in play."""
    assert game.secrecy is not None
    seen: dict[tuple[int, int, int], list[Any]] = {}  # by spot, owner and moment of the game
    rolled: set[tuple[int, int, int]] = set()
    left, number, spots = PILOT_STEPS, 0, game.secrecy.places.spots
    while (
        left > 0 and number < _MOST_PILOTS and (number < _FEWEST_PILOTS or rolled or left > PILOT_STEPS - _FEWEST_STEPS)
    ):
        steps = random_steps(game, rules, number, PILOT_STEPS // _FEWEST_PILOTS)
        left, number = left - len(steps), number + 1
        for moment, step in enumerate(steps):
            for place in known_at(step).memory.places if step.question else ():
                key, origins = (place.spot.number, place.owner, moment), list(map(origin_in, place.tags))
                if place.spot.secrecy:
                    pairs = zip(place.values, origins, strict=True)
                    seen.setdefault(key, []).extend(value for value, origin in pairs if origin in (ROLLED, WRITTEN))
                    rolled |= {key} if ROLLED in origins else set()
    draws: list[list[Any]] = [[] for _ in spots]
    for spot in {key[0] for key in rolled}:
        keys = sorted(key for key in rolled if key[0] == spot)
        if not _is_fixed_set(game, rules, spot, min(key[2] for key in keys)):
            draws[spot] = [value for key in keys for value in seen[key]]
    return [values[:: 1 + len(values) // _MOST_DRAWS] for values in draws]


def have_draws(game: Game, rules: Any) -> None:
    """Give the rules the values from which rolled secrets are drawn again, and the shuffles that leave a box."""
    read = game.as_read(rules)
    if game.secrecy and len(read._draws) < len(game.secrecy.places.spots):
        key = game.for_rules(rules), plain.pack(rules).tobytes()  # every run makes its rules anew
        if key not in _found:
            pilots = (random_steps(game, rules, number, _BOX_STEPS) for number in range(_BOX_PILOTS))
            _found[key] = {"_draws": find_draws(game, rules), "_boxes": find_boxes(pilots)}
        vars(read).update(_found[key])
