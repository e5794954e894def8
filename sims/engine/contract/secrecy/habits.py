"""What a game's source shows of how it keeps its secrets."""

import ast
import builtins
from collections.abc import Iterable, Iterator


def asks_secretly(node: ast.AST) -> bool:
    for call in ast.walk(node):
        if isinstance(call, ast.Call) and getattr(call.func, "attr", getattr(call.func, "id", "")) == "ask":
            given = [*call.args[3:], *(each.value for each in call.keywords if each.arg == "secret")]
            if any(getattr(value, "value", True) for value in given):
                return True
    return False


def _attribute_of(target: ast.AST) -> Iterator[str]:
    while isinstance(target, ast.Subscript):
        target = target.value
    if isinstance(target, ast.Attribute):
        yield target.attr


def sealed_names(function: ast.FunctionDef) -> Iterator[str]:
    """The attributes in which a function stores a secret answer, straight away or by way of a local."""
    stores: list[tuple[list[ast.expr], ast.expr]] = []
    for node in ast.walk(function):
        match node:
            case ast.Assign(targets, value):
                stores.append((targets, value))
            case ast.Call(ast.Attribute(owner, "append" | "add"), [value]):
                stores.append(([owner], value))
    picks = {getattr(each, "id", "") for targets, value in stores if asks_secretly(value) for each in targets} - {""}
    for targets, value in stores:
        parts = value.elts if isinstance(value, ast.Tuple) else [value]
        if asks_secretly(value) or any(getattr(part, "id", "") in picks for part in parts):
            yield from (name for target in targets for name in _attribute_of(target))


def is_never_counted(name: str, trees: Iterable[ast.Module]) -> bool:
    """Whether the numbers in the dict of this name are only ever set and read, and never counted up or down."""

    def mentions(node: ast.AST) -> bool:
        return any(isinstance(part, ast.Attribute) and part.attr == name for part in ast.walk(node))

    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case ast.AugAssign(target) if name in _attribute_of(target):
                return False
            case ast.Assign([target], value) if name in _attribute_of(target) and mentions(value):
                return False
            case ast.Assign(value=ast.Attribute(attr=alias)) if alias == name:
                return False
            case ast.Call(ast.Name(called), given) if called not in dir(builtins):  # a helper might count in it
                if any(getattr(each, "attr", "") == name for each in given):
                    return False
    return True


def is_dealt_from(name: str, trees: Iterable[ast.Module]) -> bool:
    """Whether the game shuffles the list of this name, or takes items out of it."""
    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case ast.Call(ast.Attribute(ast.Attribute(attr=pile), "pop" | "popleft" | "remove")) if pile == name:
                return True
            case ast.Call(ast.Attribute(attr="shuffle"), [ast.Attribute(attr=pile)]) if pile == name:
                return True
    return False
