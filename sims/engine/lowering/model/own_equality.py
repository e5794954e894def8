"""Reads a class's own `__eq__`, which can be compiled if all that it does is compare attributes."""

import ast
from collections.abc import Callable
from typing import Any

Reader = Callable[[Any], ast.FunctionDef | ast.Lambda]  # from a function to its source


def _names_in(test: ast.expr, own: str, other: str, guards: set[str]) -> list[str] | None:
    match test:
        case ast.BoolOp(ast.And(), parts):
            found = [_names_in(part, own, other, guards) for part in parts]
            return None if None in found else [name for names in found for name in names or ()]
        case ast.Compare(ast.Tuple(mine), [ast.Eq()], [ast.Tuple(theirs)]) if len(mine) == len(theirs):
            pairs: list[ast.expr] = [ast.Compare(a, [ast.Eq()], [b]) for a, b in zip(mine, theirs, strict=True)]
            return _names_in(ast.BoolOp(ast.And(), pairs), own, other, guards)
        case ast.Compare(ast.Attribute(ast.Name(one), name), [ast.Eq()], [ast.Attribute(ast.Name(two), same)]):
            return [name] if name == same and {one, two} == {own, other} else None
    return [] if ast.unparse(test) in guards else None


def compared_attributes(cls: type, read: Reader) -> list[str] | None:
    """Those that `__eq__` reads, if they are the first that `__init__` sets, and in that order."""
    if cls.__bases__ != (object,) or cls.__subclasses__() or "__init__" not in vars(cls):
        return None
    equals, start = read(cls.__eq__), read(vars(cls)["__init__"])
    if not (isinstance(equals, ast.FunctionDef) and len(equals.args.args) == 2):
        return None
    own, other = (each.arg for each in equals.args.args)
    guards = {f"isinstance({other}, {name})" for name in (cls.__name__, f"type({own})", f"{own}.__class__")}
    *first, last = equals.body[ast.get_docstring(equals) is not None :]
    ways_out = {f"if not {guard}:\n    return {answer}" for guard in guards for answer in ("False", "NotImplemented")}
    if not (isinstance(last, ast.Return) and last.value and ways_out.issuperset(map(ast.unparse, first))):
        return None
    names = set(_names_in(last.value, own, other, guards) or ())
    stores = [node for node in ast.walk(start) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)]
    in_order = list(
        dict.fromkeys(node.attr for node in sorted(stores, key=lambda node: (node.lineno, node.col_offset)))
    )
    return in_order[: len(names)] if names and set(in_order[: len(names)]) == names else None
