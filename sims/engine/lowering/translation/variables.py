"""Names, and the targets of assignments."""

import ast
import builtins
import enum
from typing import Any

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.translation.calls import attribute, call_method, guard, helper, set_attribute
from sims.engine.lowering.translation.dispatch import only
from sims.engine.lowering.translation.iteration import sequence, unpacked
from sims.engine.lowering.translation.storage import checked_place, item_at
from sims.engine.lowering.translation.values import Frame, Static, Value, Variable, Word
from sims.engine.lowering.translation.writer import Writer

Index = tuple[str, list[Value]]  # "item" and a key, or "slice" and its three parts


def variable_of(t: Writer, name: str) -> Variable | None:
    frame: Frame | None = t.frame
    while frame and name not in frame.names:
        frame = frame.outer
    return (frame.number, name) if frame else None


def read(t: Writer, name: str) -> Value:
    if variable := variable_of(t, name):
        value = t.settled(t.scope.get(variable))
        if isinstance(value, Word) and value.kinds & t.facts.unset:
            value = t.scope[variable] = only(t, value, lambda kind: kind not in t.facts.unset)
        return value
    function: Any = t.frame.function
    if name in function.__code__.co_freevars:
        return t.constant((function.__closure__ or ())[function.__code__.co_freevars.index(name)].cell_contents)
    for scope in (function.__globals__, function.__builtins__, vars(builtins)):
        if name in scope:
            return t.constant(scope[name])
    return t.fail()


def write(t: Writer, name: str, value: Value) -> None:
    if not (variable := variable_of(t, name)):
        raise Unsupported(f"Changing {name}, which lives outside the state,", "Keep it in a field of the State.")
    t.scope[variable] = value


def index_of(t: Writer, node: ast.expr) -> Index:
    if isinstance(node, ast.Slice):
        return "slice", [t.evaluate(part) if part else t.none for part in (node.lower, node.upper, node.step)]
    return "item", [t.evaluate(node)]


def subscript(t: Writer, action: str, owner: Value, index: Index, *more: Value) -> Value:
    """`action` is get, set or del."""
    if isinstance(owner, Static) and isinstance(owner.known, enum.EnumMeta):
        owner = attribute(t, owner, "__members__")
    elif isinstance(owner, Static):
        return owner  # list[int], in a call
    if index[0] == "slice":
        return call_method(t, owner, f"{action}_slice", [*index[1], *more])
    guard(t, f"{action}item", owner, *index[1])
    return call_method(t, owner, f"__{action}item__", [*index[1], *more])


def parts_around(t: Writer, source: Value, before: int, after: int) -> list[Value]:
    """The values for `a, *rest, z`."""
    items = sequence(t, source)
    if before + after:
        checked_place(t, items, t.constant(before + after - 1))
    ends = [item_at(t, items, checked_place(t, items, t.constant(at))) for at in (*range(before), *range(-after, 0))]
    return [*ends[:before], helper(t, "middle", items, t.constant(before), t.constant(after)), *ends[before:]]


def assign(t: Writer, target: ast.expr, value: Value) -> None:
    outer, t.node = t.node, target
    match target:
        case ast.Name(name):
            write(t, name, value)
        case ast.Attribute(owner, name):
            set_attribute(t, t.evaluate(owner), name, value)
        case ast.Subscript(owner, index):
            subscript(t, "set", t.evaluate(owner), index_of(t, index), value)
        case ast.Starred(inner):
            assign(t, inner, value)
        case ast.Tuple(targets) | ast.List(targets):
            stars = [place for place, each in enumerate(targets) if isinstance(each, ast.Starred)]
            count = len(targets)
            parts = parts_around(t, value, stars[0], count - stars[0] - 1) if stars else unpacked(t, value, count)
            for each, part in zip(targets, parts, strict=True):
                assign(t, each, part)
    t.node = outer
