"""Rows that get lost as hands are passed on: a row is a view, so one that is put aside changes with its array."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from sims.engine.contract.outline import Outline, root_of
from sims.engine.diagnostics.problems import LIKELY, Problem


class _Aside(NamedTuple):
    """A variable that names a part of a state's array."""

    field: str
    dimensions: int
    writes: int  # how many rows the function had written by then


def dimensions(outline: Outline, node: ast.AST) -> int:
    """How many dimensions are left of a state's array, as 1 for `state.hand[seat]`; 0 for anything else."""
    match node:
        case ast.Attribute(ast.Name("state"), name) if name in outline.game.state_layout.by_name:
            return len(outline.game.state_layout.by_name[name].shape)
        case ast.Subscript(owner, index):
            parts = index.elts if isinstance(index, ast.Tuple) else [index]
            return max(dimensions(outline, owner) - sum(not isinstance(part, ast.Slice) for part in parts), 0)
    return 0


def lost_rows(outline: Outline) -> Iterator[Problem]:
    for function in outline.compiled:
        steps = [node for _, node in outline.nodes([function]) if isinstance(node, ast.Assign)]
        for step, field, certain in _overwritten(outline, sorted(steps, key=lambda each: each.lineno)):
            message = (
                f"Naming a part of {field} makes no copy of it, so this stores what has just been written over it, "
                f"and a row is lost. Copy first, as in `old = {field}.copy()`, and take the rows from `old`."
            )
            place = outline.game.source.place(function.__code__.co_filename, step.lineno)
            yield Problem("shuffled rows" if certain else LIKELY, place, message, fatal=certain)


def _overwritten(outline: Outline, steps: list[ast.Assign]) -> Iterator[tuple[ast.Assign, str, bool]]:
    """Each step that stores a row after writing over it, with its field and whether that is certain."""
    aside: dict[str, _Aside] = {}
    written: list[ast.AST] = []
    for step in steps:
        targets, values = (getattr(side, "elts", [side]) for side in (step.targets[0], step.value))
        before = len(written)
        for target, value in zip(targets, values, strict=False):
            if isinstance(target, ast.Name):
                aside[target.id] = _Aside(_field(value), dimensions(outline, value), len(written))
            elif isinstance(target, ast.Subscript) and dimensions(outline, target):
                field, kept = _field(target), aside.get(getattr(root_of(value), "id", ""))
                if _row(value) in map(_row, written[before:]):
                    yield step, field, True
                elif kept and kept.field == field and _is_stale(kept, value, written):
                    yield step, field, False
                written.append(target)


def _is_stale(kept: _Aside, value: ast.AST, written: list[ast.AST]) -> bool:
    if isinstance(value, ast.Subscript):  # an array that is read row by row is written over as the loop goes round
        return kept.dimensions > 1
    return kept.dimensions > 0 and kept.field in map(_field, written[kept.writes :])


def _field(node: ast.AST) -> str:
    return ast.unparse(node).partition("[")[0]


def _row(node: ast.AST) -> str:
    return re.sub(r", :(?=[],])|\[:\]", "", ast.unparse(node))
