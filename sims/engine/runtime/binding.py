"""Makes a copy of the kernel for one game."""

import inspect
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any

from sims.engine.compiler.addresses import finder
from sims.engine.compiler.reach import fingerprint, reach
from sims.engine.compiler.structs import allocator, constant_record, fixer
from sims.engine.contract.functions import HOOKS
from sims.engine.contract.game import Game
from sims.engine.kernel import bots, feel, hooks, loop, outcome, playouts, proofs, search, steps, turns
from sims.engine.kernel.solving import listed_steps
from sims.engine.lowering import Lowered
from sims.engine.memory.layout import SEATS, Field, Layout

_MODULES = (hooks, turns, outcome, feel, proofs, playouts, search, bots, loop, steps, listed_steps)
_SENSES = ("observe", "describe_option", "fingerprint")  # the engine derives these for a game with everyday values
_EXACT = 2**53  # rows pass through float64


def _generated(lines: list[str], name: str, scope: dict[str, Any]) -> Any:
    """A function from source. Compiled code can't loop over functions or fields, so those loops are written out."""
    scope = {**scope, "__name__": hooks.__name__, "HookError": hooks.HookError}
    exec(compile("\n".join(lines), f"<{name}>", "exec"), scope)
    return scope[name]


def _own_move(game: Game) -> Any:
    lines = ["def own_move(bot, state, rules, legal, rng):"]
    for index in range(len(game.bots)):
        lines += [f"    if bot == {index}:", f"        return bot_{index}(state, rules, legal, rng)"]
    scope = {f"bot_{index}": function for index, function in enumerate(game.bots.values())}
    return _generated([*lines, "    return 0"], "own_move", scope)


def _write_columns(game: Game) -> Any:
    lines = ["def write_columns(row, out, line, game):"]
    for column in game.columns:
        lines.append(f"    for value in {f'row.{column.name}' if column.per_seat else f'(row.{column.name},)'}:")
        high = len(column.names) - 1 if column.names else 1 if column.share else column.high or _EXACT
        low = 0 if column.names or column.share else -high
        if column.kind is int or (column.kind is float and column.share):
            message = f"The column {column.name} holds values from {low} to {high}, and was given another."
            lines += [
                f"        if value < {low} or value > {high}:",
                f"            raise HookError('columns', {message!r})",
            ]
        lines += ["        out[line, game] = value", "        line += 1"]
    return _generated([*lines, "    return line"], "write_columns", {})


def position_layout(game: Game) -> Layout:
    states = ("state", "round_start") if "simultaneous" in game.hooks else ("state",)
    counters = Field("made", int), Field("last_move", int), Field("earlier_move", int)
    return Layout("Position", (*counters, *(Field(name, game.state_layout) for name in states)))


@cache
def _replacements(game: Game) -> dict[str, Any]:
    is_fixed = len(game.players) == 1 and not isinstance(game, Lowered)  # lowered games share their kernel
    only_count = dict.fromkeys(("players", SEATS), game.players[0]) if is_fixed else {}
    return {
        **{name: function for name, function in game.hooks.items() if name in (*HOOKS, *_SENSES, "play_on")},
        **{f"HAS_{name.upper()}": name in game.hooks for name in (*HOOKS, "play_on")},
        "HAS_BOTS": bool(game.bots),
        "MOVE_LIMIT": game.move_limit,
        "ROLE_COUNT": len(game.roles),
        "COOPERATIVE": game.cooperative,
        "own_move": _own_move(game),
        "write_columns": _write_columns(game),
        "new_state": allocator(game.state_layout),
        "new_rules": allocator(game.rules_layout),
        "new_row": allocator(game.row_layout),
        "new_position": allocator(position_layout(game)),
        "position_at": finder(position_layout(game)),
        "rules_at": finder(game.rules_layout),
        "fix_players": fixer(game.rules_layout, only_count),
    }


@cache
def bind(game: Game, evaluated: bool = False, rules: bytes = b"", wraps_indices: bool = True) -> SimpleNamespace:
    """Every function of the kernel, by name, calling `game`'s hooks. Packed `rules` tailor its programs."""
    replacements = _replacements(game) | {"EVALUATED": evaluated, "TAILORED": bool(rules)}
    replacements["constant_rules"] = constant_record(game.rules_layout, rules, wraps_indices)
    scopes = {module.__name__: dict(vars(module)) for module in _MODULES}
    copies = {
        function: FunctionType(function.__code__, scopes[module.__name__], function.__name__)
        for module in _MODULES
        for function in vars(module).values()
        if inspect.isfunction(function) and function.__module__ == module.__name__
    }
    for function, copy in copies.items():
        vars(copy).update(vars(function))
    names: dict[str, Any] = {}
    for scope in scopes.values():
        for name, value in scope.items():
            if name in replacements and hasattr(hooks, name):
                scope[name] = replacements[name]
            elif inspect.isfunction(value):
                scope[name] = copies.get(value, value)
        names |= scope
    return SimpleNamespace(**names)


@cache
def kernel_key(game: Game) -> str:
    """A hash of all of the game that is ever compiled."""
    if game.everyday:
        return game.digest
    kernel = bind(game)
    return fingerprint(reach(kernel.play_random_games, kernel.play_any_games, kernel.search, kernel.take_step))
