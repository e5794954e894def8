"""A game with the repairs. Their values lie in its rules, so that trying another never compiles anything."""

import copy
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeVar

from sims.engine.contract.functions import PYTHON_HOOKS, Functions
from sims.engine.contract.game import Game
from sims.engine.contract.repairs import parameters
from sims.engine.contract.repairs.hooks import FIELDS, KEEP, SWAP, plain_bot, repaired_hooks, swapping_bot
from sims.engine.memory.layout import Field, Layout

G = TypeVar("G", bound=Game)
_OPTIONS = {KEEP: "keep", SWAP: "swap"}


def _whole(state: Any) -> Any:
    return state


def _nested(state: Any) -> Any:
    return state.own


def _by_seat(text: object, state: Any) -> str:
    """The game's own words name places."""
    swapped = re.sub(r"\b([Ss]eat )([12])\b", lambda found: f"{found[1]}{3 - int(found[2])}", str(text))
    return swapped if state.places_are_swapped else str(text)


def _descriptions(game: Game) -> Functions:
    def describe_move(before: Any, after: Any, rules: Any, move: int) -> str:
        if not before.swap_is_offered:
            return _by_seat(game.hooks["describe_move"](before, after, rules, move), before)
        return f"Seat {game.hooks['turn'](before, rules) + 1} {'swaps places' if move == SWAP else 'does not swap'}"

    def describe_state(state: Any, rules: Any) -> str:
        return _by_seat(game.hooks["describe_state"](state, rules), state)

    kept = {name: hook for name, hook in game.hooks.items() if name in PYTHON_HOOKS}
    return kept | {hook.__name__: hook for hook in (describe_move, describe_state) if hook.__name__ in kept}


def _questions(game: Game) -> dict[str, Any]:
    """The methods by which a person is offered the swap."""

    def options_of(state: Any, moves: Sequence[int]) -> dict[int, Any]:
        return dict(_OPTIONS) if state.swap_is_offered and moves else game.options_of(state, moves)

    def question_of(state: Any) -> tuple[str, bool]:
        return ("swap places", False) if state.swap_is_offered else game.question_of(state)

    def move_name(state: Any, rules: Any, move: int) -> str:
        return _OPTIONS[move] if state.swap_is_offered else game.move_name(state, rules, move)

    return {method.__name__: method for method in (options_of, question_of, move_name)}


@cache
def _twin(game: Game) -> Game:
    twin = copy.copy(game)
    vars(twin).update(_unrepaired=game, make_rules=partial(parameters.repaired_rules, game))
    twin.rules_layout = parameters.with_repair_fields(game.rules_layout)
    if game.everyday:  # the kernel runs a twin of it, and that one gets the hooks
        return twin
    if game.state_layout.used_at is None:
        own, twin.state_layout = _whole, replace(game.state_layout, fields=(*game.state_layout.fields, *FIELDS))
    else:  # a state that grows must come last
        own, twin.state_layout = _nested, Layout("State", (*FIELDS, Field("own", game.state_layout)))
    twin.hooks = repaired_hooks(game, own) | _descriptions(game)
    wrap = partial(plain_bot, own=own)
    if parameters.SWAP in parameters.repairs_of(getattr(game, "written", game)):
        wrap = partial(swapping_bot, own=own, hooks=twin.hooks, layout=twin.state_layout, most_moves=game.move_limit)
    twin.bots = {name: wrap(bot) for name, bot in game.bots.items()}
    for name, bot in game.bots.items():
        twin.bots[name].__doc__ = bot.__doc__
    vars(twin).update(_questions(game))
    return twin


def repaired(game: G) -> G:
    """Of a game as it was written, or of the twin that the kernel runs for one."""
    return _twin(parameters.unrepaired(game))  # type: ignore[return-value]
