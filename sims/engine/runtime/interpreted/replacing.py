"""Puts a person's own values into the State of a game under way."""

import copy
import dataclasses
import enum
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from sims.engine.contract.game import Game
from sims.engine.memory import plain
from sims.engine.pieces.seats import Seats
from sims.engine.runtime.interpreted.oracle import ordered
from sims.engine.runtime.interpreted.playing import Play
from sims.errors import unknown


def _own_class(kind: type, game: Game) -> Any:
    """Each run of a file makes its classes anew, and a person's `import` is one more run."""
    found = (scope.get(kind.__name__) for scope in game.source.scopes.values())
    return next((each for each in found if isinstance(each, type)), kind)


def adopted(value: Any, game: Game) -> Any:
    """A copy of `value`, made of `game`'s own classes."""
    own = _own_class(type(value), game)
    if isinstance(value, enum.Enum):
        return own[value.name]
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        twin = object.__new__(own)
        for field in dataclasses.fields(value):
            object.__setattr__(twin, field.name, adopted(getattr(value, field.name), game))
        return twin
    if isinstance(value, dict):
        twin = copy.copy(value)
        twin.clear()
        for key, each in value.items():
            twin[adopted(key, game)] = adopted(each, game)
        return twin
    if isinstance(value, list | tuple | set | frozenset):
        parts = [adopted(each, game) for each in value]
        return own(*parts) if hasattr(value, "_fields") else ordered(type(value)(parts))
    return plain.snapshot(value) if isinstance(value, plain.Plain) else copy.deepcopy(value)


def _poured(held: Any, given: Any, where: str) -> Any:
    """`given`, inside the lists and dataclasses of `held` where it can be, as the script may have names for those."""
    if isinstance(held, Seats):
        if not isinstance(given, list | tuple) or len(given) != len(held):
            raise TypeError(f"{where} holds one entry for each of {len(held)} seats, and can't be {given!r}.")
        held[:] = [_poured(old, new, where) for old, new in zip(held, given, strict=True)]
    elif isinstance(held, np.ndarray) or (isinstance(held, list) and isinstance(given, list | tuple | range)):
        held[:] = given
    elif isinstance(held, dict | set) and isinstance(given, dict | set):
        held.clear()
        held.update(given)
    elif type(held) is type(given) and dataclasses.is_dataclass(held) and not held.__dataclass_params__.frozen:  # type: ignore[union-attr]
        for field in dataclasses.fields(held):
            setattr(held, field.name, _poured(getattr(held, field.name), getattr(given, field.name), where))
    else:
        return given
    return held


def replacer(game: Game, fields: Mapping[str, Any]) -> Callable[[Play], None]:
    for name in fields.keys() - game.fields.keys():
        raise AttributeError(unknown("field", name, game.fields, "State"))
    kept = adopted(dict(fields), game)

    def replace(play: Play) -> None:
        for name, given in adopted(kept, play.game).items():
            setattr(play.state, name, _poured(getattr(play.state, name), given, name))
        play.ask_again()

    return replace
