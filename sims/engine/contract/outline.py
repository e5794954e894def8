"""A game's source as syntax trees, with which of its functions are compiled and which stay Python."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any

from sims.engine.compiler.reach import Use, plain_function, reach
from sims.engine.contract.functions import HOOKS, PYTHON_HOOKS
from sims.engine.contract.game import Game
from sims.engine.contract.rewriting import bound_names

Reached = dict[FunctionType, list[Use]]
MISSING: Any = object()
_MADE = ("__repr__", "__str__", "__annotate__", "__annotate_func__")  # these run only for people, or as a file loads


def _is_engine(function: FunctionType) -> bool:
    return (function.__module__ or "").startswith("sims.engine")


def _functions_in(value: Any, depth: int = 3) -> Iterator[FunctionType]:
    """A function itself, the methods of a game's own class, or the effects in a table of cards."""
    if function := plain_function(
        getattr(value, "__wrapped__", None) if not isinstance(value, FunctionType) else value
    ):
        yield function
    elif isinstance(value, property):
        yield from _functions_in(value.fget)
    elif depth and isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from () if isinstance(item, int | str) else _functions_in(item, depth - 1)
    elif depth and str(getattr(value, "__module__", "")).startswith("_tabletop") and hasattr(value, "__dict__"):
        yield from _functions_in([each for name, each in vars(value).items() if name not in _MADE], depth - 1)


class Outline:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.trees = {filename: ast.parse(text) for filename, text in game.source.code.items()}
        self._locals: dict[FunctionType, set[str]] = {}

    def reached_from(self, roots: Iterable[Callable[..., Any]]) -> Reached:
        """What `roots` can call, the engine's own pieces aside."""
        found: Reached = {}
        waiting = [function for root in roots for function in _functions_in(root)]
        while fresh := [function for function in waiting if function not in found]:
            reached = {each: uses for each, uses in reach(*fresh).items() if not _is_engine(each)}
            found |= reached | {each: [] for each in fresh if each not in reached}
            waiting = [function for uses in reached.values() for use in uses for function in _functions_in(use.value)]
        return {each: uses for each, uses in found.items() if not _is_engine(each)}

    def _hooks(self, names: Iterable[str]) -> list[Callable[..., Any]]:
        return [self.game.hooks[name] for name in names if name in self.game.hooks]

    @cached_property
    def compiled(self) -> Reached:
        """All that runs as games are played. In an everyday game, any method of its own classes may."""
        game = self.game
        values = [value for scope in game.source.scopes.values() for value in scope.values()] if game.everyday else []
        classes = [value for value in values if isinstance(value, type) and value is not game.rules_class]
        return self.reached_from([*self._hooks(HOOKS), *game.bots.values(), *filter(None, [game.script]), *classes])

    @cached_property
    def deriving(self) -> Reached:
        return self.reached_from(self._hooks(["derive"]))

    @cached_property
    def python(self) -> Reached:
        return self.reached_from(self._hooks(PYTHON_HOOKS))

    @cached_property
    def definitions(self) -> dict[tuple[str, int], ast.FunctionDef]:
        """Each `def`, by the file and the first line that its code object gives."""
        return {
            (filename, min([node.lineno, *(each.lineno for each in node.decorator_list)])): node
            for filename, tree in self.trees.items()
            for node in ast.walk(tree)
            if isinstance(node, ast.FunctionDef)
        }

    @cached_property
    def _lambdas(self) -> dict[tuple[str, int], ast.FunctionDef]:
        """Those that have a line to themselves, each as a `def`."""
        found = defaultdict(list)
        for filename, tree in self.trees.items():
            for node in ast.walk(tree):
                if isinstance(node, ast.Lambda):
                    made = ast.parse("def f(): pass").body[0]
                    vars(made).update(args=node.args, body=[ast.copy_location(ast.Return(node.body), node.body)])
                    found[filename, node.lineno].append(made)
        return {
            place: made[0] for place, made in found.items() if len(made) == 1 and isinstance(made[0], ast.FunctionDef)
        }

    def definition(self, function: FunctionType) -> ast.FunctionDef | None:
        if function.__code__.co_name == "<lambda>":
            return self._lambdas.get((function.__code__.co_filename, function.__code__.co_firstlineno))
        node = self.definitions.get((function.__code__.co_filename, function.__code__.co_firstlineno))
        return node if node and node.name == function.__code__.co_name else None

    def nodes(self, functions: Iterable[FunctionType]) -> Iterator[tuple[FunctionType, Any]]:
        """Every statement and expression in the bodies of `functions`."""
        for function in functions:
            for step in getattr(self.definition(function), "body", ()):
                yield from ((function, node) for node in ast.walk(step) if isinstance(node, ast.stmt | ast.expr))

    def value_of(self, function: FunctionType, node: ast.AST) -> Any:
        """What a name such as `COSTS` or `math.comb` means in `function`; `MISSING` if it is a local or no name."""
        if isinstance(node, ast.Attribute):
            owner = self.value_of(function, node.value)
            return getattr(owner, node.attr, MISSING) if isinstance(owner, ModuleType) else MISSING
        if not isinstance(node, ast.Name):
            return MISSING
        if node.id in self.locals_of(function):
            return MISSING
        return function.__globals__.get(node.id, getattr(builtins, node.id, MISSING))

    def locals_of(self, function: FunctionType) -> set[str]:
        if function not in self._locals:
            node = self.definition(function)
            parts = (node.args, *node.body) if node else ()
            self._locals[function] = set(function.__code__.co_freevars).union(*map(bound_names, parts))
        return self._locals[function]

    @cached_property
    def names_read(self) -> set[str]:
        """Every name and attribute that any of the game's code reads."""
        nodes = [node for tree in self.trees.values() for node in ast.walk(tree)]
        names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        return names | {node.attr for node in nodes if isinstance(node, ast.Attribute)}

    def top_names(self) -> Iterator[tuple[str, str, ast.stmt]]:
        """The file, the name and the statement of each function and constant at the top of a module."""
        for filename, tree in self.trees.items():
            for step in tree.body:
                if isinstance(step, ast.FunctionDef):
                    yield filename, step.name, step
                elif isinstance(step, ast.Assign | ast.AnnAssign):
                    yield from ((filename, name, step) for name in sorted(bound_names(step)))


def root_of(node: ast.AST) -> ast.AST:
    """The `state` of `state.hand[seat, 0]`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node
