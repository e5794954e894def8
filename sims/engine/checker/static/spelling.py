"""Names that don't exist and calls that don't fit, wherever they are. Play would meet only the first, if any."""

import ast
import inspect
from collections import Counter, deque
from collections.abc import Collection, Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from sims.engine.contract.advice import OWN_CELL, with_remedy
from sims.engine.contract.outline import MISSING, Outline
from sims.engine.diagnostics.problems import Problem
from sims.engine.pieces.decks import Deck
from sims.engine.pieces.rng import Rng
from sims.errors import nearest, unknown

_KINDS = (list, dict, set, str, int, float, tuple, range, Counter, deque, np.ndarray, Deck)
_COMMON = {"name", "names", "value", "seat", "about", "_replace", "_asdict", "_fields", *Deck.__annotations__}


def _public(kind: type) -> list[str]:
    return [name for name in dir(kind) if not name.startswith("_")]


class _Speller:
    def __init__(self, outline: Outline) -> None:
        game, self.outline = outline.game, outline
        self.owners: dict[str, tuple[str, Collection[str]]] = {
            "state": ("State", [*game.fields, *_public(game.state_class)]),
            "rules": ("Rules", game.rules_layout.public_names),
            "row": ("Columns", game.row_layout.public_names),
            "rng": ("Rng", _public(Rng)),
        }
        self.declared = set(_declared(outline))
        self.anywhere = self.declared | _COMMON | {name for kind in _KINDS for name in dir(kind)}
        self.anywhere |= {name for _, names in self.owners.values() for name in names}
        self.called_by_engine = {game.script, *game.hooks.values(), *game.bots.values()}

    def name(self, function: FunctionType, node: ast.Name) -> str | None:
        known, game = self.outline.locals_of(function), self.outline.game
        if node.id in known or self.outline.value_of(function, node) is not MISSING or node.id in self.declared_global:
            return None
        guess = nearest(node.id, [*known, *function.__globals__])
        for owner in ("rules", "state"):
            guess = f"{owner}.{node.id}" if node.id in self.owners[owner][1] else guess
        advice = OWN_CELL if game.source.text is not None else "Define it, or import it at the top of the file."
        return f"There is nothing called {node.id}. {f'Did you mean {guess}?' if guess else advice}"

    @property
    def declared_global(self) -> set[str]:
        nodes = (node for tree in self.outline.trees.values() for node in ast.walk(tree))
        return {name for node in nodes if isinstance(node, ast.Global) for name in node.names}

    def attribute(self, function: FunctionType, node: ast.Attribute) -> tuple[str, bool] | None:
        """What is wrong with it, and whether that is certain."""
        owner, name = getattr(node.value, "id", ""), node.attr
        if isinstance(module := self.outline.value_of(function, node.value), ModuleType):
            missing = not hasattr(module, name)
            return (unknown("name", name, _public(module), ast.unparse(node.value)), True) if missing else None  # type: ignore[arg-type]
        is_argument = owner in inspect.signature(function).parameters
        if owner in self.owners and is_argument and not name.startswith("_"):
            title, known = self.owners[owner]
            elsewhere = name in self.anywhere and (function not in self.called_by_engine or owner == "row")
            if name in known or elsewhere or (owner == "row" and function not in self.called_by_engine):
                return None
            return with_remedy(unknown("method" if owner == "rng" else "field", name, known, title)), True
        if name not in self.anywhere and self.outline.game.everyday and (guess := nearest(name, self.declared)):
            is_cell = any(each.cell and name in each.name.split(".") for each in self.outline.game.parameters.values())
            if isinstance(node.ctx, ast.Store) and not is_cell:  # a read fails by itself, but this does nothing
                return f"No class here has a field called {name}. Did you mean {guess}?", False
        return None

    def call(self, function: FunctionType, node: ast.Call) -> str | None:
        callee: Any = self.outline.value_of(function, node.func)
        spread = any(isinstance(each, ast.Starred) for each in node.args) or not all(each.arg for each in node.keywords)
        if spread or not inspect.isfunction(callee) or not self.outline.definition(callee):
            return None
        try:
            inspect.signature(callee, follow_wrapped=False).bind(*node.args, **{str(k.arg): k for k in node.keywords})
        except TypeError as error:
            arguments = ", ".join(inspect.signature(callee).parameters)
            return f"This call doesn't fit {callee.__name__}({arguments}): {error}."
        return None


def _declared(outline: Outline) -> Iterator[str]:
    """The fields and methods of the game's own classes."""
    for node in (node for tree in outline.trees.values() for node in ast.walk(tree)):
        if (
            isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Store)
            and getattr(node.value, "id", "") == "self"
        ):
            yield node.attr
        for step in node.body if isinstance(node, ast.ClassDef) else ():
            match step:
                case ast.FunctionDef(name) | ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]):
                    yield name


def _guarded(outline: Outline, function: FunctionType) -> set[ast.AST]:
    """What may fail, or is never run: the inside of a `try`, and annotations."""
    roots: list[ast.AST] = []
    for _, node in outline.nodes([function]):
        match node:
            case ast.Try(body):
                roots += body
            case ast.AnnAssign(annotation=annotation):
                roots.append(annotation)
    return {node for root in roots for node in ast.walk(root)}


def misspelt(outline: Outline) -> Iterator[Problem]:
    speller, playing = _Speller(outline), outline.compiled | outline.deriving
    for function in playing | outline.python:
        guarded = _guarded(outline, function)
        for _, node in outline.nodes([function]):
            kind, cause, fatal, message = "misspelt name", "", function in playing, None
            match node if node not in guarded else None:
                case ast.Name(cause, ast.Load()):
                    message = speller.name(function, node)
                case ast.Attribute(_, cause) if found := speller.attribute(function, node):
                    message, fatal = found[0], fatal and found[1]
                case ast.Call():
                    kind, message = "crash", speller.call(function, node)
            if message:
                place = outline.game.source.place(function.__code__.co_filename, node.lineno)
                yield Problem(kind, place, message, fatal, cause=cause)
