"""A copy of a game whose hooks complain when they give the wrong kind of answer, or write where they should read."""

import contextlib
import copy
import traceback
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from sims.engine.contract.answers import ANSWERS, is_answer, wrong_answer
from sims.engine.contract.game import Game
from sims.engine.diagnostics.problems import Slip
from sims.engine.memory import plain

_WRITERS = ("setup", "play", "redeal", "conflict", "derive")


def _content(part: Any) -> Any:
    if isinstance(part, np.ndarray):
        return part.tobytes()
    return contents(part) if isinstance(part, plain.Plain) else list(map(contents, part))


def contents(value: Any) -> list[Any]:
    """All that a state holds, in a form that compares and never changes."""
    return [part if isinstance(part, int | float) else _content(part) for part in vars(value).values()]


def changed_fields(state: Any, before: list[Any]) -> list[str]:
    # Lists compare by identity first, so a NaN that was left alone counts as unchanged.
    return [name for name, old, new in zip(vars(state), before, contents(state), strict=True) if [old] != [new]]


def _place_of_write(game: Game, function: Callable[..., Any], args: tuple[Any, ...]) -> str:
    """Calls `function` again on states that can't be written, to see which line tries."""
    frozen = [plain.snapshot(arg) if isinstance(arg, plain.Plain) else arg for arg in args]
    for arg in frozen:
        if getattr(arg, "_layout", None) == game.state_layout:
            plain.freeze(arg)
    try:
        function(*frozen)
    except (TypeError, ValueError) as error:
        with contextlib.suppress(ValueError):
            *_, last = (step for step in traceback.extract_tb(error.__traceback__) if step.filename in game.source.code)
            return game.source.place(last.filename, last.lineno or 0)
    return ""


def _described(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return "a whole array"
    return f"the fraction {value}" if isinstance(value, float) else repr(value)[:60]


def _watcher(game: Game, name: str, function: Callable[..., Any], closely: bool) -> Callable[..., Any]:
    answers, reads = name in ANSWERS or name in game.bots, closely and name not in _WRITERS
    at = 1 if name == "describe_move" else 0  # its `before` is a copy

    def watch(*args: Any) -> Any:
        before = contents(args[at]) if reads else []
        value = function(*args)
        if reads and contents(args[at]) != before:
            field = changed_fields(args[at], before)[0]
            message = f"{name}() changes state.{field}, but may only read the state. Only setup() and play() change it."
            raise Slip("changes the state", name, message, _place_of_write(game, function, args))
        if answers and not is_answer(name, value):
            raise Slip("wrong answer", name, wrong_answer(name, _described(value)))
        if name == "moves" and value is not None and args[2]._count == 0:
            raise Slip("no legal move", name, "moves() returns its moves. Call `legal.add(move)` for each instead.")
        return value

    return watch


@cache
def watched(game: Game, closely: bool) -> Game:
    """`game`, for interpreted play only. Comparing the state around every call is slow, so only `closely` does."""
    twin = copy.copy(game)
    twin.hooks = {name: _watcher(game, name, function, closely) for name, function in game.hooks.items()}
    twin.bots = {name: _watcher(game, name, function, closely) for name, function in game.bots.items()}
    return twin
