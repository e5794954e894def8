"""A function's tree, and the names that it binds."""

import ast
import linecache
from collections.abc import Iterator, Mapping
from functools import lru_cache
from types import FunctionType

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.translation.values import Definition

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@lru_cache(maxsize=256)
def _parsed(text: str) -> ast.Module:
    return ast.parse(text)


@lru_cache(maxsize=256)
def _definitions(tree: ast.Module) -> dict[tuple[str, int], list[Definition]]:
    found: dict[tuple[str, int], list[Definition]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
            found.setdefault((getattr(node, "name", "<lambda>"), first), []).append(node)
    return found


def definition(function: FunctionType, trees: Mapping[str, ast.Module]) -> Definition:
    code = function.__code__
    tree = trees.get(code.co_filename) or _parsed("".join(linecache.getlines(code.co_filename, function.__globals__)))
    nodes = _definitions(tree).get((code.co_name, code.co_firstlineno), [])
    if len(nodes) > 1:  # lambdas on one line: the innermost whose body holds all of the code
        spans = [(line, start) for line, _, start, end in code.co_positions() if line and start is not None and end]
        nodes = [node for node in nodes if all(_holds(node, at) for at in spans)][-1:]
    if not nodes:
        raise Unsupported(f"{function.__qualname__}, whose source isn't at hand,", "Write it in the game's own file.")
    return nodes[0]


def _holds(node: Definition, at: tuple[int, int]) -> bool:
    return (node.lineno, node.col_offset) <= at < (node.end_lineno or 0, node.end_col_offset or 0)


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All within `node`, but for the insides of functions and the targets of comprehensions."""
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.comprehension) and child is node.target):
            yield child
            if not isinstance(child, ast.FunctionDef | ast.Lambda | ast.ClassDef):
                yield from own_nodes(child)


@lru_cache(maxsize=16384)
def bound_names(node: ast.AST) -> frozenset[str]:
    """The names that a function, a loop or a comprehension gives values to."""
    if isinstance(node, _COMPREHENSIONS):
        targets = (part for loop in node.generators for part in ast.walk(loop.target))
        return frozenset(part.id for part in targets if isinstance(part, ast.Name))
    names, outer = set(), set()
    for part in own_nodes(node):
        match part:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name) | ast.FunctionDef(name):
                names.add(name)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                names.add(name)
            case ast.alias(name, other):
                names.add(other or name.partition(".")[0])
            case ast.Nonlocal(shared) | ast.Global(shared):
                outer.update(shared)
    return frozenset(names - outer)


@lru_cache(maxsize=16384)
def read_names(node: ast.AST) -> frozenset[str]:
    names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
    return frozenset(names - bound_names(node))


@lru_cache(maxsize=16384)
def has_yield(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Yield | ast.YieldFrom) for part in own_nodes(node))
