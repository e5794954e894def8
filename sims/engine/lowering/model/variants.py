"""When rules change a number in a table of cards, the game's code can usually stay, with other constants.

Compiled code takes a number for granted only if a name, a default or a member gives it directly. One inside a container
or an instance is always read in play.
"""

import collections
import copy
import enum
import functools
import inspect
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from sims.engine.contract.game import Game
from sims.engine.lowering.model.constants import attributes, is_known_distinct, is_static
from sims.engine.pieces.options import rank

_OWN_DEFAULT = re.compile(r"defaultdict\((?!(int|float|str|list|set|dict|Counter)\))")  # the translator calls it


class _Unlike(Exception):
    pass


@dataclass
class Renumbering:
    """A game's first state, and a copy with other numbers of each of its objects that needs one, by identity."""

    state: Any
    copies: dict[int, Any]


def _code_parts(value: Any) -> list[Any] | None:
    """What the translator may read from a function, a class or a member. None for plain data."""
    if inspect.isfunction(value):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values(), *cells]
    if isinstance(value, type | enum.Enum):
        own = [part for name, part in vars(value).items() if name[0] + name[-1] != "__" or inspect.isroutine(part)]
        return [*own, value.name, value.value] if isinstance(value, enum.Enum) else own
    if isinstance(value, functools.partial):
        return [value.func, *value.args, *value.keywords.values()]
    if is_static(value) or hasattr(type(value), "__get__"):
        return [getattr(value, name, None) for name in ("__func__", "__self__", "__wrapped__", "fget")]
    return None


def _data_parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, list | tuple | collections.deque):
        return dict(enumerate(value))
    return dict(enumerate(value.values())) if isinstance(value, dict) else attributes(value)


def _with_numbers(value: Any, numbers: dict[Any, Any]) -> Any:
    if isinstance(value, tuple):
        return tuple.__new__(type(value), (_data_parts(value) | numbers).values())
    changed = copy.copy(value)
    for place, number in numbers.items():
        if isinstance(place, str):
            object.__setattr__(changed, place, number)
        else:
            changed[list(value)[place] if isinstance(value, dict) else place] = number
    return changed


class _Comparison:
    def __init__(self) -> None:
        self.copies: dict[int, Any] = {}
        self._met: dict[int, tuple[Any, Any]] = {}

    def all_alike(self, ours: list[Any], theirs: list[Any]) -> None:
        if len(ours) != len(theirs):
            raise _Unlike
        for pair in zip(ours, theirs, strict=True):
            self.alike(*pair)

    def alike(self, ours: Any, theirs: Any) -> None:
        if ours is theirs or (type(ours) is type(theirs) and type(ours) in (int, float, str, range) and ours == theirs):
            return
        if id(ours) in self._met:
            if self._met[id(ours)][1] is not theirs:  # one object here, and two there
                raise _Unlike
            return
        self._met[id(ours)] = ours, theirs
        if type(ours).__qualname__ != type(theirs).__qualname__:
            raise _Unlike
        if (parts := _code_parts(ours)) is not None:
            self.all_alike(parts, _code_parts(theirs) or [])
        elif isinstance(ours, set | frozenset):
            self.all_alike(sorted(ours, key=rank), sorted(theirs, key=rank))
        elif isinstance(ours, list | tuple | dict | collections.deque) or attributes(ours):
            self._data_alike(ours, theirs)
        elif not np.array_equal(ours, theirs):
            raise _Unlike

    def _data_alike(self, ours: Any, theirs: Any) -> None:
        mine, others, numbers = _data_parts(ours), _data_parts(theirs), {}
        gains_repeats = isinstance(ours, list | tuple) and is_known_distinct(ours) and not is_known_distinct(theirs)
        if list(mine) != list(others) or gains_repeats:
            raise _Unlike
        if isinstance(ours, dict):
            self.all_alike(list(ours), list(theirs))
        for place, part in mine.items():
            if type(part) in (int, float) and type(others[place]) is type(part) and part != others[place]:
                numbers[place] = others[place]
            else:
                self.alike(part, others[place])
        if numbers:
            self.copies[id(ours)] = _with_numbers(ours, numbers)


def renumbering(game: Game, variant: Game, players: int) -> Renumbering | None:
    """How `game`'s code can play `variant`; or None, if more differs than numbers that are read in play."""
    if any(map(_OWN_DEFAULT.search, game.source.code.values())):
        return None
    comparison, state = _Comparison(), game.new_state(players)
    ours, theirs = (
        [value for scope in each.source.scopes.values() for name, value in scope.items() if name[:2] != "__"]
        for each in (game, variant)
    )
    try:
        comparison.all_alike([*ours, state], [*theirs, variant.new_state(players)])
    except (_Unlike, TypeError, ValueError):  # the last two for what can't be compared
        return None
    return Renumbering(state, comparison.copies)
