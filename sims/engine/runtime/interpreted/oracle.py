"""The file as written, but for two things that Python leaves open: the order of a set, and where a slice came from."""

import ast
import re
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import lru_cache
from types import GenericAlias
from typing import Any

from sims.engine.contract.game import MOST_VARIANTS, Game
from sims.engine.contract.source import Edit
from sims.engine.pieces.options import rank

last_slice: ContextVar[tuple[Any, Any, slice] | None] = ContextVar("last_slice", default=None)
_MAKERS = "__or__ __ror__ __and__ __rand__ __sub__ __rsub__ __xor__ __rxor__ copy union intersection difference"


def _ascending(base: Any) -> Any:
    """A set class that gives its members in ascending order. Python's order differs from one process to the next."""

    def iterate(self: Any) -> Iterator[Any]:
        return iter(sorted(base.__iter__(self), key=rank))

    def pop(self: Any) -> Any:
        least = min(base.__iter__(self), key=rank) if self else base.pop(self)
        self.remove(least)
        return least

    def maker(name: str) -> Callable[..., Any]:
        def make(self: Any, *others: Any) -> Any:
            made = getattr(base, name)(self, *others)
            return made if made is NotImplemented else type(self)(made)

        return make

    methods = {name: maker(name) for name in (*_MAKERS.split(), "symmetric_difference")}
    methods |= {"__iter__": iterate, "__class_getitem__": lambda cls, item: GenericAlias(base, item)}
    return type(base.__name__, (base,), methods | ({"pop": pop} if base is set else {}))


AscendingSet, AscendingFrozenset = _ascending(set), _ascending(frozenset)


def ordered(value: Any) -> Any:
    """`value`, or the same set in ascending order."""
    kind = type(value)
    return AscendingSet(value) if kind is set else AscendingFrozenset(value) if kind is frozenset else value


def order_sets(value: Any) -> Any:
    """A fresh state, with `ordered` sets all through."""
    if isinstance(value, list | dict):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            value[key] = order_sets(value[key])
    else:
        for name in getattr(value, "__dataclass_fields__", ()):
            if hasattr(value, name):
                object.__setattr__(value, name, order_sets(getattr(value, name)))
    return ordered(value)


def _sliced(whole: Any, bounds: slice) -> Any:
    part = whole[bounds]
    if type(whole) is list:
        last_slice.set((part, whole, bounds))
    return part


def _call(name: str, *args: ast.expr) -> ast.Call:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(args), []), args[0])


class _Sets(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        of_keys = isinstance(node, ast.BinOp) and re.search(r"\.(keys|items)\(\)", ast.unparse(node))
        is_set = isinstance(node, ast.Set | ast.SetComp) or of_keys
        return _call("__ordered__", node) if is_set and isinstance(node, ast.expr) else node


class _Slices(ast.NodeTransformer):
    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.slice, ast.Slice) or not isinstance(node.ctx, ast.Load) or node.slice.step:
            return node
        bounds = [
            bound or ast.copy_location(ast.Constant(None), node) for bound in (node.slice.lower, node.slice.upper)
        ]
        return ast.copy_location(_call("__sliced__", node.value, _call("__slice__", *bounds)), node)


def has_sets(game: Game) -> bool:
    return any(
        isinstance(node, ast.Set | ast.SetComp)
        or getattr(node, "id", getattr(node, "attr", "")) in ("set", "frozenset", "Set", "keys", "__ordered__")
        for tree in game.source.trees.values()
        for node in ast.walk(tree)
    )


@lru_cache(maxsize=2 * MOST_VARIANTS)
def oracle_of(game: Game) -> Game:
    sets, shows = has_sets(game), any(re.search(r"\bshow\(", text) for text in game.source.code.values())
    if not (sets or shows):
        return game

    def apply(filename: str, tree: ast.Module) -> ast.Module:
        tree = _Sets().visit(tree) if sets else tree  # type: ignore[assignment]
        return ast.fix_missing_locations(_Slices().visit(tree) if shows else tree)

    names = {"set": AscendingSet, "frozenset": AscendingFrozenset, "__ordered__": ordered}
    edit = Edit(apply, names | {"__sliced__": _sliced, "__slice__": slice})
    return Game(game.name, game.source.edited(edit), everyday=True)
