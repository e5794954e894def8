"""Tables of cards at the top of a game's file, each number in which is a parameter."""

import ast
import copy
import dataclasses
import enum
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sims.engine.contract.parameters import Parameter
from sims.engine.contract.source import Edit, Source
from sims.engine.memory.layout import Field, Layout

MOST_CELLS = 4000  # in one table; a larger one is data, and stays a constant
AMOUNT = "value"  # the one column of a table that gives each card a bare number
Path = tuple[Any, ...]  # the keys, fields and places that lead from a table to one number


def _name(key: Any) -> str:
    return str(key.name) if isinstance(key, enum.Enum) else key if isinstance(key, str) else ""


def _members(value: Any) -> dict[Any, Any]:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple | list) and not isinstance(value, enum.Enum):
        return dict(zip(getattr(value, "_fields", range(len(value))), value, strict=True))
    return dict(value) if isinstance(value, dict) else {}


def _numbers(value: Any, path: Path = ()) -> Iterator[tuple[Path, int | float]]:
    if type(value) in (int, float):
        yield path, value
    elif len(path) < 2:
        for key, member in _members(value).items():
            yield from _numbers(member, (*path, key))


def _column(path: Path) -> str:
    return "_".join(_name(key) or f"{AMOUNT}{key + 1 if isinstance(key, int) else ''}" for key in path) or AMOUNT


def _with(value: Any, path: Path, number: float) -> Any:
    """`value` with one number changed. What is around the number is copied, as other names may share it."""
    if not path:
        return number
    key = path[0]
    member = _with(_members(value)[key], path[1:], number)
    if hasattr(value, "_replace"):
        return value._replace(**{key: member})
    if isinstance(value, tuple):
        return (*value[:key], member, *value[key + 1 :])
    value = copy.copy(value)
    if isinstance(value, dict | list):
        value[key] = member
    else:
        object.__setattr__(value, key, member)
    return value


@dataclass(frozen=True)
class Table:
    name: str
    filename: str
    line: int
    rows: tuple[str, ...]
    cells: Mapping[tuple[str, int], tuple[Path, int | float]]  # by column and row

    @cached_property
    def columns(self) -> dict[str, list[int | float]]:
        columns: dict[str, list[int | float]] = {}
        for (column, _), (_, number) in self.cells.items():
            columns.setdefault(column, []).append(number)
        return columns

    def _kind(self, column: str) -> type:
        return float if any(isinstance(number, float) for number in self.columns[column]) else int

    @property
    def layout(self) -> Layout:
        fields = [Field(column, self._kind(column), (len(self.rows),)) for column in self.columns]
        return Layout(f"Rules.{self.name}", tuple(fields), read_only=True)

    def parameters(self) -> Iterator[Parameter]:
        reaches = {column: max(100, 10 * max(map(abs, values))) for column, values in self.columns.items()}
        lows = {column: -reaches[column] if min(values) < 0 else 0 for column, values in self.columns.items()}
        for (column, row), (_, number) in self.cells.items():
            card = self.rows[row]
            about = f"The {column.replace('_', ' ')} of {card}" if column != AMOUNT else f"{self.name} for {card}"
            yield Parameter(
                "printed",
                number,
                about,
                lows[column],
                reaches[column],
                wording=about.replace("{", "{{").replace("}", "}}") + " is {value}.",
                name=f"{self.name}.{card}.{column}",
                kind=self._kind(column),
                cell=(self.name, column, row),
            )

    def changes(self, rules: Any) -> Iterator[tuple[str, Path, int | float]]:
        """The numbers that `rules` give other values than the file does."""
        for (column, row), (path, number) in self.cells.items():
            value = getattr(getattr(rules, self.name), column)[row]
            if value != number:
                yield self.name, path, value


def _row_names(table: Any) -> list[str]:
    if isinstance(table, dict):
        return [_name(key) for key in table]
    return [next(filter(None, map(_name, _members(row).values())), "") for row in table]


def _is_directions(rows: list[Any]) -> bool:
    """Such as {"north": (-1, 0)}, which no rulebook would change."""
    return all(type(row) in (tuple, list) and all(type(part) is int for part in row) for row in rows) and any(
        part < 0 for row in rows for part in row
    )


def _table(name: str, filename: str, line: int, value: Any) -> Table | None:
    if not isinstance(value, dict | list | tuple) or hasattr(value, "_fields"):
        return None
    rows, members = _row_names(value), _members(value)
    if not all(rows) or len(set(rows)) < len(rows) or _is_directions(list(members.values())):
        return None
    cells = {
        (_column(path), row): ((key, *path), number)
        for row, (key, member) in enumerate(members.items())
        for path, number in _numbers(member)
        if abs(number) < 2**40 and not _column(path).startswith("_")
    }
    return Table(name, filename, line, tuple(rows), cells) if 0 < len(cells) <= MOST_CELLS else None


def _assigned(step: ast.stmt) -> tuple[str, ast.expr | None]:
    match step:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
            return name, value
    return "", None


def find_tables(source: Source) -> dict[str, Table]:
    """Each dict, list or tuple of named rows that a module writes out once. One that is worked out from it follows."""
    tables: dict[str, Table] = {}
    for filename, tree in source.trees.items():
        names = [_assigned(step)[0] for step in tree.body]
        for step in tree.body:
            name, value = _assigned(step)
            if value is None or names.count(name) > 1 or name in tables:
                continue
            nodes = list(ast.walk(value))
            written = any(isinstance(node, ast.Constant) and type(node.value) in (int, float) for node in nodes)
            if written and not any(isinstance(node, ast.Name) and node.id in tables for node in nodes):
                table = _table(name, filename, step.lineno, source.scopes[filename].get(name))
                tables |= {name: table} if table else {}
    return tables


def with_changes(tables: Mapping[str, Table], changes: tuple[tuple[str, Path, int | float], ...]) -> Edit:
    """Changes each table as soon as the file has made it, so that all that is worked out from it changes too."""

    def changed(name: str, table: Any) -> Any:
        for path, number in (change[1:] for change in changes if change[0] == name):
            keys: list[Any] = []
            for key in path:  # a member of an enum is another object in each run of the file
                member = table
                for outer in keys:
                    member = _members(member)[outer]
                keys.append(next(own for own in _members(member) if (_name(own) or own) == (_name(key) or key)))
            table = _with(table, tuple(keys), number)
        return table

    def apply(filename: str, tree: ast.Module) -> ast.Module:
        for step in tree.body:
            name, value = _assigned(step)
            if value is not None and name in tables and tables[name].filename == filename:
                call = ast.Call(ast.Name("__changed__", ast.Load()), [ast.Constant(name), value], [])
                step.value = ast.copy_location(call, value)  # type: ignore[attr-defined]
        return ast.fix_missing_locations(tree)

    return Edit(apply, {"__changed__": changed})
