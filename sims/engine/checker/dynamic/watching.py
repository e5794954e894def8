"""A table whose hooks complain when they give the wrong kind of answer, or write where they should read."""

import copy
import sys
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from types import FrameType
from typing import Any

import numpy as np

from sims.engine.checker.dynamic.contents import changed_fields, contents
from sims.engine.checker.dynamic.negative_indices import watch_edges
from sims.engine.contract.answers import ANSWERS, is_answer, wrong_answer
from sims.engine.contract.game import Game
from sims.engine.diagnostics.problems import Slip
from sims.engine.runtime.interpreted import hosted
from sims.engine.runtime.interpreted.history import Step
from sims.engine.runtime.interpreted.hosting import live_state
from sims.engine.runtime.position import Table

_WRITERS = ("setup", "play", "redeal", "conflict", "derive")
_edges: ContextVar[dict[tuple[str, int], str]] = ContextVar("edges")


def own_state(state: Any) -> Any:
    """The State that the game declares, from the one that the kernel holds."""
    return live_state(state) if isinstance(vars(state).get("step"), Step) else state


def _undo(game: Game, state: Any) -> None:
    if game.everyday:
        state.step.play.step = None  # so it is played again from its history


def _place_of_write(game: Game, call: Callable[[], Any], state: Any) -> str:
    """Makes the call again, to see after which line the state differs."""
    before, lines = contents(state), list[tuple[str, int]]()

    def step(frame: FrameType, event: str, arg: Any) -> Any:
        if frame.f_code.co_filename not in game.source.code:
            return None
        if event == "line" and contents(state) == before:
            lines.append((frame.f_code.co_filename, frame.f_lineno))
        return step

    debugger = sys.gettrace()
    sys.settrace(step)
    try:
        call()
    except Exception:
        return ""
    finally:
        sys.settrace(debugger)
    return game.source.place(*lines[-1]) if lines and contents(state) != before else ""


def _write(game: Game, name: str, call: Callable[[], Any], state: Any, before: dict[str, Any]) -> Slip:
    after = own_state(state)
    field, writers = changed_fields(after, before)[0], "the script" if game.script else "setup() and play()"
    message = f"{name}() changes state.{field}, but may only read the state. Work on a copy, or do it in {writers}."
    unordered = contents(after, in_order=False)
    _undo(game, state)
    in_any_order = unordered == contents(own_state(state), in_order=False)
    place = _place_of_write(game, call, own_state(state))
    _undo(game, state)
    # Sorting a list to score it spoils only a game whose score is read before its end.
    harmless = game.everyday and in_any_order and name in ("score", "tie_break", "columns")
    return Slip("changes the state", name, message, place, fatal=not harmless)


def _described(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return "a whole array"
    return f"the fraction {value}" if isinstance(value, float) else repr(value)[:60]


def _watcher(game: Game, name: str, function: Callable[..., Any], closely: bool) -> Callable[..., Any]:
    is_own = name in game.hooks or name in game.bots
    # An everyday game's turn() and moves() run inside its play(), and leave no trace that a later one could lack.
    reads = closely and is_own and name not in _WRITERS and not (game.everyday and name in ("turn", "moves"))
    answers, at = is_own and (name in ANSWERS or name in game.bots), 1 if name == "describe_move" else 0

    def watch(*args: Any) -> Any:
        before = contents(own_state(args[at])) if reads else {}
        value = function(*args)
        if reads and contents(own_state(args[at])) != before:
            raise _write(game, name, lambda: function(*args), args[at], before)
        if answers and not is_answer(name, value):
            raise Slip("wrong answer", name, wrong_answer(name, _described(value)))
        if name == "moves" and value is not None and args[2]._count == 0:
            raise Slip("no legal move", name, "moves() returns its moves. Call `legal.add(move)` for each instead.")
        return value

    return watch if reads or answers or name == "moves" else function


@cache
def watched(game: Game, closely: bool) -> Game:
    """`game`, for interpreted play only. Comparing the state around every call is slow, so only `closely` does."""
    twin = copy.copy(hosted(game))
    twin.hooks = {name: _watcher(game, name, function, closely) for name, function in twin.hooks.items()}
    twin.bots = {name: _watcher(game, name, function, closely) for name, function in twin.bots.items()}
    setup = twin.hooks.get("setup", lambda *args: None)

    def setup_with_edges(state: Any, rules: Any, rng: Any) -> None:
        watch_edges(state, _edges.get({}))
        setup(state, rules, rng)

    if closely and not game.everyday:
        twin.hooks["setup"] = setup_with_edges
    return twin


def watched_table(game: Game, rules: Any, closely: bool, edges: dict[tuple[str, int], str]) -> Table:
    """`edges` gets the file and line of each negative index in the next game that starts there."""
    _edges.set(edges)
    return Table(watched(game, closely), rules)
