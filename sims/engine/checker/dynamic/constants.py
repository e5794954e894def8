"""Notices that play has changed something outside the state, under whatever name it was reached."""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from sims.engine.checker.dynamic.contents import content
from sims.engine.checker.dynamic.trials import Trial
from sims.engine.checker.static.hazards import changed_constant
from sims.engine.contract.game import Game
from sims.engine.contract.outline import Outline
from sims.engine.diagnostics.problems import Problem
from sims.engine.runtime.interpreted.oracle import oracle_of

# A constant that was changed stays changed, so a second check might see nothing more happen to it.
spoilt: WeakKeyDictionary[Game, Problem] = WeakKeyDictionary()


def _outside(game: Game, trials: Sequence[Trial]) -> Iterator[tuple[str, Any]]:
    played = [oracle_of(game.for_rules(trial.rules)) for trial in trials] if game.everyday else [game]
    for scope in (scope for each in dict.fromkeys(played) for scope in each.source.scopes.values()):
        for name, value in scope.items():
            is_own = getattr(value, "__module__", None) == scope["__name__"]
            if inspect.isclass(value) and is_own:
                yield from ((f"{name}.{key}", each) for key, each in vars(value).items() if not key.startswith("_"))
            elif inspect.isfunction(value) and is_own:
                yield f"A default argument of {name}", [value.__defaults__, value.__kwdefaults__]
            elif not name.startswith("__"):
                yield name, value
    for trial in trials if game.everyday else ():
        yield from ((f"rules.{name}", each) for name, each in vars(game.as_read(trial.rules)).items() if name[0] != "_")


def constants_of(game: Game, trials: Sequence[Trial]) -> list[tuple[str, Any]]:
    return [(name, content(value)) for name, value in _outside(game, trials)]


def changed_since(outline: Outline, trials: Sequence[Trial], before: list[tuple[str, Any]]) -> Problem | None:
    game = outline.game
    for (name, old), (_, new) in zip(before, constants_of(game, trials), strict=False):
        if old != new:
            uses = (use for each in outline.compiled.values() for use in each if use.name.rpartition(".")[2] == name)
            places = (game.source.place(use.function.__code__.co_filename, use.line) for use in uses)
            place = next(places, game.place_of(name.replace(".", " ").split()[-1]))
            return spoilt.setdefault(game, Problem("changes a constant", place, changed_constant(name), cause=name))
    return None
