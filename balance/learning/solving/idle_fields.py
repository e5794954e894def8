"""The fields that play writes and never reads, such as a count of turns for `length`.

Positions that differ only there are one position. Otherwise one such counter would make a small game endless.
"""

import ast
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

from sims.engine.compiler.reach import code_objects, reach
from sims.engine.contract.game import Game

_PURE = ("max", "min", "abs")


def _field_of(target: ast.expr) -> ast.Attribute | None:
    while isinstance(target, ast.Subscript):
        target = target.value
    return target if isinstance(target, ast.Attribute) else None


def _calls_only_pure(value: ast.expr) -> bool:
    calls = (node.func for node in ast.walk(value) if isinstance(node, ast.Call))
    return all(isinstance(called, ast.Name) and called.id in _PURE for called in calls)


def _only_stored(statement: ast.AST) -> Iterator[ast.AST]:
    """The mentions of a field that serve only to update it, as in `state.best = max(state.best, x)`."""
    if isinstance(statement, ast.Assign | ast.AugAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        fields = [field for target in targets if (field := _field_of(target))]
        yield from fields
        if len(targets) == len(fields) == 1 and _calls_only_pure(statement.value):
            yield from (node for node in ast.walk(statement.value) if getattr(node, "attr", "") == fields[0].attr)


def _names_read(tree: ast.AST) -> Iterator[str]:
    stored = {node for statement in ast.walk(tree) for node in _only_stored(statement)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node not in stored and not isinstance(node.ctx, ast.Store):
            yield node.attr
        elif isinstance(node, ast.AugAssign) and node.target not in stored:
            yield getattr(node.target, "attr", "")
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):  # for getattr
            yield node.value


def names_read(game: Game, roots: Iterable[Any]) -> set[str]:
    """Every attribute that these functions might read, through whatever they call."""
    reached: list[FunctionType] = list(reach(*roots))
    trees, names = game.source.trees, set[str]()
    for function in reached:
        if function.__code__.co_filename not in trees:
            names.update(name for code in code_objects(function.__code__) for name in code.co_names)
    called = {function.__code__.co_name for function in reached}
    for tree in trees.values():
        for statement in tree.body:
            if not isinstance(statement, ast.FunctionDef) or statement.name in called:
                names.update(_names_read(statement))
    return names
