"""Rewrites a game's source as it loads. Lines keep their numbers, and the code keeps its meaning."""

import ast
from collections.abc import Iterator
from functools import cache
from typing import Any

LOOP_LIMIT = 1_000_000
ROUNDS = "_rounds_"  # a loop's counter is called this, and then the loop's indent
ENDLESS_LOOP = f"This while loop has gone round {LOOP_LIMIT:,} times without ending."
_GUARD = """
{counter} = 0
{counter} += 1
if {counter} > {limit}:
    raise RuntimeError({message!r})
"""
# What comes before the loops, inside them and after them.
_FOLDS = {
    "any": ("pass", "if _item: return True", "return False"),
    "all": ("pass", "if not _item: return False", "return True"),
    "sum": ("_total = 0", "_total = _total + _item", "return _total"),
}
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")  # where statements hold others
_LEAVES = ("ctx", "attr", "type_comment")
_READ_TO_THE_END = ("min", "max", "sorted", "list")


@cache
def _inner_fields(kind: Any) -> tuple[str, ...]:
    return () if kind in (ast.Name, ast.Constant) else tuple(each for each in kind._fields if each not in _LEAVES)


def nodes_of(tree: ast.AST) -> Iterator[ast.AST]:
    """As `ast.walk`, in another order and three times as fast: every process walks all of its game's source."""
    waiting: list[object] = [tree]
    while waiting:
        node = waiting.pop()
        if type(node) is list:
            waiting += node
        elif isinstance(node, ast.AST):
            yield node
            kind: Any = type(node)
            for field in _inner_fields(kind):
                waiting.append(getattr(node, field, None))


def _parsed(text: str, at: ast.AST) -> list[ast.stmt]:
    tree = ast.parse(text)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
    return tree.body


def _guard_loops(holder: ast.AST) -> None:
    """Count the rounds of every while loop, since nothing else can stop compiled code that spins."""
    for name in _BLOCKS:
        steps = []
        for step in getattr(holder, name, ()):
            _guard_loops(step)
            if isinstance(step, ast.While):
                guard = _GUARD.format(counter=f"{ROUNDS}{step.col_offset}", limit=LOOP_LIMIT, message=ENDLESS_LOOP)
                start, *step.body[:0] = _parsed(guard, step.test)
                steps.append(start)
            steps.append(step)
        if steps:
            setattr(holder, name, steps)


def bound_names(tree: ast.AST) -> set[str]:
    """Every name that is given a value anywhere in `tree`."""
    names = set()
    for node in nodes_of(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias(name, other):
                names.add(other or name.partition(".")[0])
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                names.add(name)
    return names


def _free_names(node: ast.AST) -> set[str]:
    """The names that an expression reads from outside itself."""
    if isinstance(node, ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp):
        first, *others = node.generators
        values = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        inside = set().union(*map(_free_names, [*values, *first.ifs, *others]))
        own = set().union(*(bound_names(loop.target) for loop in node.generators))
        return _free_names(first.iter) | inside - own
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    return set().union(*map(_free_names, ast.iter_child_nodes(node)))


class _GeneratorLoops(ast.NodeTransformer):
    """Turns `any(... for ...)` and its like, which can't be compiled, into calls of functions with plain loops."""

    def __init__(self, function: ast.FunctionDef, shadowed: set[str]) -> None:
        self.shadowed = shadowed
        self.helpers: list[ast.stmt] = []
        self._locals = self._own_names(function)

    def _own_names(self, node: ast.AST) -> set[str]:
        if isinstance(node, ast.comprehension):  # its names are its own, and may hide constants of the module
            return set()
        own = bound_names(node) if isinstance(node, ast.Name | ast.arg | ast.alias | ast.excepthandler) else set()
        return own.union(*map(self._own_names, ast.iter_child_nodes(node)))

    def visit(self, node: ast.AST) -> ast.AST:
        outer = self._locals
        self._locals = outer.union(*(bound_names(loop.target) for loop in getattr(node, "generators", ())))
        self.generic_visit(node)
        self._locals = outer
        match node:
            case ast.Call(ast.Name(name), [ast.GeneratorExp() as items], []) if name not in self.shadowed:
                if name in _FOLDS:
                    return self._folded(name, items)
                if name in _READ_TO_THE_END:
                    node.args = [ast.copy_location(ast.ListComp(items.elt, items.generators), items)]
        return node

    def _folded(self, fold: str, items: ast.GeneratorExp) -> ast.expr:
        before, inside, after = _FOLDS[fold]
        body = [ast.copy_location(ast.Assign([ast.Name("_item", ast.Store())], items.elt), items.elt)]
        steps: list[ast.stmt] = [*body, *_parsed(inside, items.elt)]
        for loop in reversed(items.generators):
            for condition in reversed(loop.ifs):
                steps = [ast.copy_location(ast.If(condition, steps, []), condition)]
            steps = [ast.copy_location(ast.For(loop.target, loop.iter, steps, []), loop.iter)]
        call = f"_{fold}_{items.lineno}_{items.col_offset}({', '.join(sorted(_free_names(items) & self._locals))})"
        helper, use = _parsed(f"def {call}:\n {before}\n {after}\n{call}", items)
        assert isinstance(helper, ast.FunctionDef) and isinstance(use, ast.Expr)
        helper.body[1:1] = steps
        self.helpers.append(helper)
        return use.value


def _has_simple_names(function: ast.FunctionDef) -> bool:
    """Whether each of its names is plainly a local or a global, so that an expression can be moved out of it."""
    scopes = ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.NamedExpr | ast.Global | ast.Nonlocal | ast.Match
    scopes |= ast.Yield | ast.YieldFrom
    return not any(isinstance(node, scopes) for step in function.body for node in nodes_of(step))


def rewritten(tree: ast.Module) -> ast.Module:
    """`tree`, with a limit on each while loop and plain loops for the generators that allow it."""
    body: list[ast.stmt] = []
    shadowed = None
    for step in tree.body:
        has_generator = isinstance(step, ast.FunctionDef) and ast.GeneratorExp in map(type, nodes_of(step))
        if has_generator and isinstance(step, ast.FunctionDef) and _has_simple_names(step):
            shadowed = bound_names(tree) if shadowed is None else shadowed
            loops = _GeneratorLoops(step, shadowed)
            for line in step.body:
                loops.visit(line)
            body += map(ast.fix_missing_locations, loops.helpers)
        body.append(step)
    tree.body = body
    _guard_loops(tree)
    return tree
