"""Lines that are good Python and play without a fault, but hardly do what their writer meant."""

import ast
import enum
from collections.abc import Iterator
from types import FunctionType

from sims.engine.checker.static.lost_rows import dimensions
from sims.engine.contract.outline import Outline
from sims.engine.diagnostics.problems import LIKELY, Problem

_GIVES_A_COPY = (sorted, reversed, min, max, sum, abs, round)


def likely_slips(outline: Outline) -> Iterator[Problem]:
    for function, node in outline.nodes(outline.compiled):
        for test in (_idle, _lost_in_loop, _always_true, _percent):
            if message := test(outline, function, node):
                place = outline.game.source.place(function.__code__.co_filename, node.lineno)
                yield Problem(LIKELY, place, message, fatal=False)
    yield from _defined_twice(outline)
    yield from _score_of_nobody(outline)


def _idle(outline: Outline, function: FunctionType, node: ast.AST) -> str | None:
    match node:
        case ast.Expr(ast.Compare(_, [ast.Eq()])):
            return "This line compares, and changes nothing. To store a value, write = in place of ==."
        case ast.Expr(ast.BinOp()):
            return "This line works out a value, and stores it nowhere. Write += or -=, or `return` before it."
        case ast.Expr(ast.Name() | ast.Attribute() as name):
            return f"This line does nothing. To call {ast.unparse(name)}, add its brackets."
        case ast.Expr(ast.Call(name)) if any(outline.value_of(function, name) is each for each in _GIVES_A_COPY):
            return f"{ast.unparse(name)}() changes nothing, and its result is lost here. Store it with =."
    return None


def _lost_in_loop(outline: Outline, function: FunctionType, node: ast.AST) -> str | None:
    match node:
        case ast.For(ast.Name(name), items) if dimensions(outline, items) == 1:
            uses = [each for each in ast.walk(node) if isinstance(each, ast.Name) and each.id == name]
            last = max(uses, key=lambda each: (each.lineno, isinstance(each.ctx, ast.Store)))
            if last is not node.target and isinstance(last.ctx, ast.Store):
                array = ast.unparse(items)
                advice = f"Write `for i in range(len({array})):` and change `{array}[i]`."
                return f"{name} is a copy of each number, so changing it leaves {array} as it was. {advice}"
    return None


def _always_true(outline: Outline, function: FunctionType, node: ast.AST) -> str | None:
    match node:
        case ast.BoolOp(ast.Or(), [ast.Compare(left, [ast.Eq()], [one]), other, *_]):
            value = other.value if isinstance(other, ast.Constant) else outline.value_of(function, other)
            if isinstance(value, int | str | enum.Enum) and not isinstance(value, bool):
                meant = f"{ast.unparse(left)} in ({ast.unparse(one)}, {ast.unparse(other)})"
                return f"`or {ast.unparse(other)}` is not compared with anything. Write `{meant}`."
    return None


def _percent(outline: Outline, function: FunctionType, node: ast.AST) -> str | None:
    match node:
        case ast.Call(ast.Attribute(ast.Name("rng"), "chance"), [odds]):
            value = odds.value if isinstance(odds, ast.Constant) else outline.value_of(function, odds)
            if parameter := outline.game.parameters.get(ast.unparse(odds).removeprefix("rules.")):
                value = parameter.high if isinstance(odds, ast.Attribute) else value
            if isinstance(value, int | float) and value > 1:
                return "rng.chance takes a share from 0 to 1, and is always true above that. Divide by 100."
    return None


def _defined_twice(outline: Outline) -> Iterator[Problem]:
    first: dict[tuple[str, str], int] = {}
    for filename, name, node in outline.top_names():
        is_function = isinstance(node, ast.FunctionDef) and not node.decorator_list
        if is_function and (line := first.setdefault((filename, name), node.lineno)) != node.lineno:
            message = f"This replaces the {name}() of line {line}, which never runs. Delete or rename one of them."
            yield Problem(LIKELY, outline.game.source.place(filename, node.lineno), message, fatal=False)


def _score_of_nobody(outline: Outline) -> Iterator[Problem]:
    """Every game would be a tie of all, which reads as perfectly fair."""
    game, score = outline.game, outline.game.hooks.get("score")
    if game.cooperative or game.players[-1] == 1 or "tie_break" in game.hooks or not isinstance(score, FunctionType):
        return
    seat = score.__code__.co_varnames[2:3]
    read = {node.id for _, node in outline.nodes([score]) if isinstance(node, ast.Name)}
    if outline.definition(score) and read.isdisjoint(seat):
        message = (
            "score() gives every seat the same, so every game is a tie. Use its last argument, as in "
            "`state.points[seat]`. If all win or lose together, write `COOPERATIVE = True`."
        )
        yield Problem(LIKELY, game.place_of("score"), message, fatal=False)
