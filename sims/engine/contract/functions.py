"""The functions that the engine calls: a game's script or its hooks, and its bots."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from sims.engine.contract.declarations import DeclarationError
from sims.errors import listing, nearest

Functions = dict[str, Callable[..., Any]]
BOT_ARGUMENTS = "state, rules, legal, rng"
HOOKS = {
    "setup": "state, rules, rng",
    "turn": "state, rules",
    "moves": "state, rules, legal",
    "play": "state, rules, move, rng",
    "score": "state, rules, seat",
    "tie_break": "state, rules, seat",
    "length": "state, rules",
    "columns": "state, rules, row",
    "role": "state, rules, seat",
    "team": "state, rules, seat",
    "lead": "state, rules, seat",
    "move_kind": "state, rules, move",
    "random_move": "state, rules, rng",
    "playout_move": "state, rules, rng",
    "redeal": "state, rules, seat, rng",
    "simultaneous": "state, rules",
}
PYTHON_HOOKS = {  # never compiled, so they may use any Python
    "conflict": "rules",
    "derive": "rules",
    "describe_move": "before, after, rules, move",
    "describe_state": "state, rules",
}
SCRIPT_ARGUMENTS = "state, rules, rng"
# A script does their work, so beside one these are ordinary names.
SCRIPTED = ("setup", "turn", "moves", "play", "simultaneous", "random_move", "playout_move")
_PAIRED = {"role": "ROLES", "move_kind": "MOVE_KINDS", "columns": "Columns"}
F = TypeVar("F", bound=Callable[..., Any])


def bot(function: F) -> F:
    """Mark a function ``(state, rules, legal, rng) -> move`` as a bot, which is known by the function's name.

    >>> @bot
    ... def eager(state, rules, legal, rng):
    ...     return legal[0]
    """
    function.is_bot = True  # type: ignore[attr-defined]
    return function


def script(function: F) -> F:
    """Mark the generator ``(state, rules, rng)`` that plays a whole game, from the setup to the end.

    >>> import sims
    >>> @script
    ... def game(state, rules, rng):
    ...     state.pick = yield sims.ask(0, ["heads", "tails"], "call")
    """
    function.is_script = True  # type: ignore[attr-defined]
    return function


def _require_arguments(name: str, function: Callable[..., Any], arguments: str) -> None:
    given, wanted = list(inspect.signature(function).parameters), arguments.split(", ")
    if len(given) != len(wanted) or (given != wanted and set(given) == set(wanted)):
        advice = f"Write `def {name}({arguments}):`, or rename the function if it is a helper of your own."
        raise DeclarationError(name, f"The engine calls {name} itself. {advice}")


def read_script(namespace: Mapping[str, Any]) -> Callable[..., Any] | None:
    scripts = {
        each: name for name, each in namespace.items() if inspect.isfunction(each) and hasattr(each, "is_script")
    }
    if len(scripts) > 1:
        advice = "Mark only the one that plays the whole game, and call the others with `yield from`."
        raise DeclarationError([*scripts.values()][1], f"{listing(scripts.values())} are marked @sims.script. {advice}")
    for function, name in scripts.items():
        _require_arguments(name, function, SCRIPT_ARGUMENTS)
        return function
    return None


def _missing(name: str, namespace: Mapping[str, Any], functions: Functions) -> DeclarationError:
    for other, function in functions.items() if name != "score" else ():
        if (
            inspect.isgeneratorfunction(function)
            and ", ".join(inspect.signature(function).parameters) == SCRIPT_ARGUMENTS
        ):
            return DeclarationError(other, f"If {other} plays the whole game, put `@sims.script` on the line above it.")
    guess = nearest(name, functions.keys() - HOOKS.keys() - PYTHON_HOOKS.keys())
    hint = f" Is {guess} meant to be it?" if guess else ""
    if callable(namespace.get(name)):
        guess, hint = name, " It must be a plain function: remove its decorator."
    return DeclarationError(guess or name, f"The game needs `def {name}({HOOKS[name]}):`.{hint}")


def read_functions(namespace: Mapping[str, Any], scripted: bool, cooperative: bool) -> tuple[Functions, Functions]:
    """The hooks and the bots."""
    functions: Functions = {
        name: each for name, each in namespace.items() if inspect.isfunction(each) and not hasattr(each, "is_script")
    }
    known = {name: each for name, each in (HOOKS | PYTHON_HOOKS).items() if not (scripted and name in SCRIPTED)}
    hooks = {name: functions[name] for name in known if name in functions}
    bots = {name: each for name, each in functions.items() if name == "heuristic" or hasattr(each, "is_bot")}
    for name in ["turn", "play"] * (not scripted) + ["score"] * (not cooperative):
        if name not in hooks:
            raise _missing(name, namespace, functions)
    for name, function in (hooks | bots).items():
        _require_arguments(name, function, known.get(name, BOT_ARGUMENTS))
    for hook, partner in _PAIRED.items():
        if (hook in hooks) != (partner in namespace):
            both = f"`def {hook}({known[hook]}):` and {partner} go together, and the game has only one of them."
            raise DeclarationError(hook if hook in hooks else partner, both)
    for name in bots.keys() & {"random", "mcts"}:
        raise DeclarationError(name, f"Every game has a bot called {name}. Give this one another name.")
    for name in () if scripted or "moves" in hooks else (*bots, *hooks.keys() & {"random_move", "playout_move"}):
        raise DeclarationError(name, f"{name} chooses a move, so the game needs `def moves({HOOKS['moves']}):`.")
    return hooks, bots
