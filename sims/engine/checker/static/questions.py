"""Slips in a script's questions. Without its `yield`, a question is never asked, and the game plays on in silence."""

import ast
from collections.abc import Iterator
from types import FunctionType

from sims.engine.contract.outline import Outline
from sims.engine.diagnostics.problems import Problem
from sims.engine.pieces.questions import ask


def _asks(outline: Outline, function: FunctionType, seen: frozenset[FunctionType] = frozenset()) -> bool:
    """Whether it is a generator of questions, and not of cards, say."""
    for _, node in outline.nodes([function]):
        if isinstance(node, ast.Yield | ast.YieldFrom) and isinstance(node.value, ast.Call):
            callee = _callee(outline, function, node.value)
            if callee is ask or (callee and callee not in seen and _asks(outline, callee, seen | {function})):
                return True
    return False


def _callee(outline: Outline, function: FunctionType, call: ast.Call) -> FunctionType | None:
    if isinstance(value := outline.value_of(function, call.func), FunctionType):
        return value
    name = call.func.attr if isinstance(call.func, ast.Attribute) else None
    methods = [each for each in outline.compiled if each.__name__ == name and "." in each.__qualname__]
    return methods[0] if len(methods) == 1 and not hasattr(list, str(name)) else None


def _unasked(nodes: list[ast.AST]) -> Iterator[ast.Call]:
    """The calls whose result is dropped, tested, or kept in a variable that is never yielded or handed on."""
    handed_on = [node.value for node in nodes if isinstance(node, ast.Yield | ast.YieldFrom | ast.Return)]
    names = {each.id for each in handed_on if isinstance(each, ast.Name)}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)]) if name in names:
                pass
            case ast.Expr(ast.Call() as call) | ast.If(ast.Call() as call) | ast.Compare(ast.Call() as call):
                yield call
            case ast.Assign(value=ast.Call() as call) | ast.AugAssign(value=ast.Call() as call):
                yield call


def forgotten_yields(outline: Outline) -> Iterator[Problem]:
    for function in outline.compiled:
        for call in _unasked([node for _, node in outline.nodes([function])]):
            callee, name = _callee(outline, function, call), ast.unparse(call.func)
            if callee is ask and outline.game.script:
                message = f"Nobody is asked this until it is yielded. Write `yield {name}(...)`."
            elif callee is ask:
                message = f"{name} works only in a function marked @sims.script. With hooks, offer moves in moves()."
            elif callee and _asks(outline, callee):
                message = f"{name} asks questions, so none of it runs unless you write `yield from {name}(...)`."
            else:
                continue
            yield Problem(
                "missing yield", outline.game.source.place(function.__code__.co_filename, call.lineno), message
            )
