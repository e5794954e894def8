"""The rules as everyday code reads them: choices as text, and a sheet's cards by name."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from sims.engine.contract.cards import Cards
from sims.engine.contract.parameters import Parameter
from sims.engine.contract.source import Source
from sims.engine.pieces.seats import Seats
from sims.errors import unknown


class ReadRules:
    """Plain attributes. `_draws` holds the values from which a re-deal draws a secret again."""

    _draws: list[list[Any]]
    _boxes: list[int]  # the sizes of the shuffles whose leftovers nobody sees

    def __setattr__(self, name: str, value: Any) -> None:
        if vars(self).get("_frozen"):
            raise TypeError(f"Rules.{name} can't be changed during a game. Keep what changes in the State.")
        vars(self)[name] = value

    def __getattr__(self, name: str) -> Any:
        known = [each for each in vars(self) if not each.startswith("_")]
        raise AttributeError(unknown("field", name, known, "Rules"))


class SheetColumn:
    """One column of a sheet, by a card's name or its number."""

    def __init__(self, rows: dict[str, int], cells: list[Any]) -> None:
        self.rows, self.cells = rows, cells

    def __getitem__(self, card: str | int) -> Any:
        return self.cells[self.rows[card] if isinstance(card, str) else card]

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.cells)


class SheetRow(SimpleNamespace):
    """One card: its `name`, and an attribute for each column."""

    def __getitem__(self, column: str) -> Any:
        return vars(self)[column]


class Sheet:
    """``cards["Imp"].cost``, ``cards.Imp.cost`` and ``cards.cost["Imp"]`` are one cell. A loop gives the names."""

    def __init__(self, names: tuple[str, ...], columns: Mapping[str, list[Any]]) -> None:
        self.names = names
        self._rows = {name: row for row, name in enumerate(names)}
        self._cards = [
            SheetRow(**{"name": name, **{column: cells[row] for column, cells in columns.items()}})
            for row, name in enumerate(names)
        ]
        for name, card in zip(names, self._cards, strict=True):
            if name.isidentifier() and not hasattr(self, name):
                setattr(self, name, card)
        for column, cells in columns.items():
            setattr(self, column, SheetColumn(self._rows, cells))

    def __getitem__(self, card: str | int) -> SheetRow:
        return self._cards[self._rows[card] if isinstance(card, str) else card]

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: str) -> bool:
        return name in self._rows


def _sheet(cards: Cards, record: Any) -> Sheet:
    columns = {column: list(getattr(record, column)) for column in (*cards._numbers, *cards._texts)}
    for column in () if cards._coded else cards._texts:
        choices = cards._choices(column)
        columns[column] = [choices[position] for position in columns[column]]
    return Sheet(cards.names, columns)


def read_out(rules: Any, declared: type, parameters: Mapping[str, Parameter]) -> Any:
    read = ReadRules()
    read._draws, read._boxes = [], []
    for name in rules._layout.public_names:
        value, parameter = getattr(rules, name), parameters.get(name)
        if isinstance(cards := getattr(declared, name, None), Cards):
            value = _sheet(cards, value)
        elif parameter and parameter.per_seat:
            value = Seats(parameter.choices[each] if parameter.as_text else each for each in value)
        elif parameter and parameter.as_text:
            value = parameter.choices[value]
        elif hasattr(value, "_layout"):  # a table, which the game reads at the top of its file
            continue
        setattr(read, name, value)
    return read


def _constant(node: ast.AST, scope: Mapping[str, Any]) -> Any:
    """The value of a literal or a global, or of the first of several; None if it can't be told."""
    match node:
        case ast.Constant(value) | ast.MatchValue(ast.Constant(value)):
            return value
        case ast.Name(name):
            return scope.get(name)
        case ast.Attribute(owner, name):
            return getattr(_constant(owner, scope), name, None)
        case ast.MatchValue(inner):
            return _constant(inner, scope)
        case ast.Tuple([first, *_]) | ast.List([first, *_]) | ast.Set([first, *_]) | ast.MatchOr([first, *_]):
            return _constant(first, scope)
        case ast.Dict([ast.expr() as first, *_]):
            return {_constant(first, scope): None}
    return None


def _taken_for(value: Any) -> type | None:
    if isinstance(value, dict | tuple | list | set | frozenset):
        value = next(iter(value), None)
    return str if isinstance(value, str) else int if isinstance(value, int | float) else None


def _use(node: ast.AST, parent: ast.AST, scope: Mapping[str, Any]) -> type | None:
    """Whether `parent` takes `node` for text or for a number, if it shows."""
    match parent:
        case ast.Compare(left, _, [right, *_]):
            other = right if left is node else left
            is_position = isinstance(other, ast.Call) and getattr(other.func, "attr", "") == "index"
            return int if is_position else _taken_for(_constant(other, scope))
        case ast.Match(_, [first, *_]):
            return _taken_for(_constant(first.pattern, scope))
        case ast.Subscript(table, index) if index is node:
            known = _constant(table, scope)
            return _taken_for(known) if isinstance(known, dict) else None if known is None else int
        case ast.Attribute(_, method):
            return str if hasattr(str, method) else None
        case ast.BinOp(left, _, right):
            return _taken_for(_constant(right if left is node else left, scope))
        case ast.If(test) | ast.IfExp(test) | ast.While(test) if test is node:
            return int
    return None


def _uses(source: Source, parameter: Parameter) -> set[type | None]:
    uses = set()
    for filename, tree in source.trees.items():
        for parent in ast.walk(tree):
            for node in ast.iter_child_nodes(parent):
                read = node.value if parameter.per_seat and isinstance(node, ast.Subscript) else node
                match read:
                    case ast.Attribute(ast.Name("rules"), parameter.name) if parameter.per_seat == (read is not node):
                        uses.add(_use(node, parent, source.scopes[filename]))
    return uses


def settle_choices(source: Source, parameters: Mapping[str, Parameter], everyday: bool) -> dict[str, Parameter]:
    """A choice annotated `str` is text, unless the game uses it as a number.

    Where the code doesn't show which, a game that is numbers through and through takes it for one.
    """
    settled = dict(parameters)
    for name, parameter in parameters.items():
        if parameter.as_text:
            uses = _uses(source, parameter)
            settled[name] = replace(parameter, as_text=int not in uses and (everyday or str in uses))
    return settled
