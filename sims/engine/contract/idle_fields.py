"""The fields that play writes and never reads, such as a count of turns for `length`, or a log for a replay.

To the solver, positions that differ only there are one position. Otherwise one such counter would make a small game
endless. The source is read by names alone, and in any doubt a field counts as read.
"""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from sims.engine.compiler.reach import code_objects, reach
from sims.engine.contract.game import Game

_RULES_OF_PLAY = ("setup", "turn", "moves", "play", "score", "tie_break", "team", "redeal", "simultaneous")
_PURE = ("max", "min", "abs")
_ADDING = ("append", "extend", "add")
_FRESH = ast.Constant | ast.List | ast.ListComp | ast.Dict | ast.BinOp | ast.UnaryOp


def _field_of(target: ast.expr) -> ast.Attribute | None:
    while isinstance(target, ast.Subscript):
        target = target.value
    return target if isinstance(target, ast.Attribute) else None


def _calls_only_pure(value: ast.expr) -> bool:
    calls = (node.func for node in ast.walk(value) if isinstance(node, ast.Call))
    return all(isinstance(called, ast.Name) and called.id in _PURE for called in calls)


def _changed_in_place(statement: ast.AST) -> ast.Attribute | None:
    match statement:
        case ast.Assign([ast.Subscript() as target]) | ast.AugAssign(target):
            return _field_of(target)
        case ast.Expr(ast.Call(ast.Attribute(ast.Attribute() as field, method))) if method in _ADDING:
            return field
    return None


def _feeding_itself(statement: ast.AST) -> Iterator[ast.AST]:
    """The mentions of a field that serve only to update it, as in `state.best = max(state.best, x)`."""
    match statement:
        case ast.Assign([target], value) if (field := _field_of(target)) and _calls_only_pure(value):
            yield from (node for node in ast.walk(value) if getattr(node, "attr", "") == field.attr)


def _names_read(nodes: list[ast.AST]) -> set[str]:
    changed = {field for node in nodes if (field := _changed_in_place(node))}
    unread = changed | {mention for node in nodes for mention in _feeding_itself(node)}
    fresh = {node.targets[0] for node in nodes if isinstance(node, ast.Assign) and isinstance(node.value, _FRESH)}
    mentions = [node for node in nodes if isinstance(node, ast.Attribute) and node not in unread and node not in fresh]
    read = {node.attr for node in mentions if not isinstance(node.ctx, ast.Store)}
    # A field that may have been given another's list, and is changed in place, changes that list too.
    shared = {node.attr for node in mentions} & {field.attr for field in changed}
    texts = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    return read | shared | texts  # a text may go to getattr


def _mentioned(nodes: Iterable[ast.AST]) -> set[str]:
    renamed = {node.name for node in nodes if isinstance(node, ast.alias) and node.asname}
    return renamed | {getattr(node, "id", "") or getattr(node, "attr", "") for node in nodes}


def _runs_only_if_named(statement: ast.stmt) -> bool:
    marks = getattr(statement, "decorator_list", [])
    return isinstance(statement, ast.FunctionDef) and all(ast.unparse(mark).endswith("bot") for mark in marks)


@cache
def names_read(game: Game, bot: str = "") -> frozenset[str]:
    """Every attribute that the rules of play might read; and with them one of the game's bots, if it is named."""
    named = {name: game.hooks[name] for name in _RULES_OF_PLAY if name in game.hooks}
    roots: list[Any] = [*named.values(), *filter(None, [game.script, game.bots.get(bot)])]
    trees, wanted = game.source.trees, {*named, *(function.__name__ for function in roots)}
    waiting, nodes = [statement for tree in trees.values() for statement in tree.body], list[ast.AST]()
    while due := [each for each in waiting if not _runs_only_if_named(each) or getattr(each, "name", "") in wanted]:
        waiting = [each for each in waiting if each not in due]
        nodes += [node for statement in due for node in ast.walk(statement)]
        wanted |= _mentioned(nodes)
    borrowed = [function.__code__ for function in reach(*roots) if function.__code__.co_filename not in trees]
    return frozenset(
        _names_read(nodes) | {name for each in borrowed for code in code_objects(each) for name in code.co_names}
    )
