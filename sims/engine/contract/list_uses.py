"""Where a game with hooks treats `legal`, or a field of its state, as a list and as no array can be treated."""

import ast

from sims.engine.contract.rewriting import nodes_of

LEGAL = ""  # which no field is called


def _used_as_list(node: ast.AST) -> str | None:
    match node:
        case ast.Attribute(ast.Name("legal"), "seat" | "about"):
            return LEGAL
        case ast.FunctionDef(_, ast.arguments(args=[_, _, ast.arg("legal"), _])):
            reads = (each for each in ast.walk(node) if isinstance(each, ast.Attribute))
            if any(getattr(each.value, "id", "") == "legal" and each.attr in ("index", "count") for each in reads):
                return LEGAL
        case ast.Attribute(ast.Attribute(ast.Name("state"), name), "index" | "count" | "reverse"):
            return name
        case ast.Assign([ast.Attribute(ast.Name("state"), name)], ast.List() | ast.ListComp() | ast.BinOp(ast.List())):
            return name
        case ast.Call(ast.Attribute(ast.Name("legal"), "add"), [move]):
            if isinstance(move, ast.Tuple | ast.JoinedStr) or isinstance(getattr(move, "value", 0), str | None):
                return LEGAL
    return None


def list_uses(tree: ast.Module) -> set[str]:
    """
    >>> list_uses(ast.parse("state.coins = [0, 0]; state.turn = 1"))
    {'coins'}
    """
    return {name for name in map(_used_as_list, nodes_of(tree)) if name is not None}
