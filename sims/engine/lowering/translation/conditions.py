"""Conditions as branches. Each side learns what the test says of a variable's kinds."""

import ast
from collections.abc import Callable
from typing import Any, get_args

import numpy as np

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.model.constants import Cells, Rows, Span
from sims.engine.lowering.model.kinds import Kind
from sims.engine.lowering.translation.comparisons import truth
from sims.engine.lowering.translation.dispatch import is_library_record, narrowed
from sims.engine.lowering.translation.values import UNKNOWN, Group, Join, Static, Unreachable, Value, Word
from sims.engine.lowering.translation.variables import variable_of
from sims.engine.lowering.translation.writer import Writer

_STOOD_FOR: dict[type, type] = {Span: range, Cells: np.ndarray, Rows: np.ndarray}
Filter = Callable[[Kind], bool]


def classes_in(value: Value) -> Any:
    if isinstance(value, Group):
        return tuple(map(classes_in, value.items))
    if value.known is UNKNOWN:
        raise Unsupported("isinstance with a class that varies", "Name the class.")
    return value.known


def instance_test(classes: Any) -> Filter:
    def is_instance(kind: Kind) -> bool:
        cls = kind.shape.cls
        if kind.static is not None:
            return isinstance(kind.static, classes)
        if is_library_record(cls):
            return cls in get_args(classes) or cls is classes or issubclass(_STOOD_FOR.get(cls, object), classes)
        return issubclass(cls, classes)

    return is_instance


def _lessons(t: Writer, node: ast.expr) -> tuple[str, Filter, Filter] | None:
    """A name, and which of its kinds remain if `node` is true, and if it is false."""
    match node:
        case ast.Name(name) | ast.NamedExpr(ast.Name(name)):
            return name, lambda kind: kind not in t.facts.none, lambda kind: True
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as how], [ast.Name() | ast.Constant() as other]):
            if (value := t.evaluate(other)).known is None or isinstance(value, Static):
                kinds = t.kinds(value)
                filters = kinds.__contains__, lambda kind: kind not in kinds
                return (name, *filters) if isinstance(how, ast.Is) else (name, filters[1], filters[0])
        case ast.Call(ast.Name() as function, [ast.Name(name), classes]):
            if function.id == "isinstance" and t.evaluate(function).known is isinstance:
                is_instance = instance_test(classes_in(t.evaluate(classes)))
                return name, is_instance, lambda kind: not is_instance(kind)
    return None


def narrow(t: Writer, side: Join, name: str, remains: Filter) -> None:
    variable = variable_of(t, name)
    for edge in list(side.edges) if variable else ():
        held = edge[1].get(variable)  # type: ignore[arg-type]
        if isinstance(value := getattr(held, "value", held), Word):
            kinds = frozenset(filter(remains, value.kinds))
            if not kinds:
                side.edges.remove(edge)
            elif kinds != value.kinds:
                # Under its old name, so that where the paths meet again it is seen to be one value.
                edge[1][variable] = Word(value.ir, kinds, narrowed(t, value, kinds).known)  # type: ignore[index]


def test(t: Writer, node: ast.expr, yes: Join, no: Join) -> None:
    """Lead to `yes` or to `no`. It never raises `Unreachable`."""
    frame, outer = t.frame, t.node
    try:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                test(t, operand, no, yes)
            case ast.BoolOp(how, [*first, last]):
                for part in first:
                    more = Join()
                    test(t, part, *((more, no) if isinstance(how, ast.And) else (yes, more)))
                    t.land(more)
                test(t, last, yes, no)
            case _:
                value, t.node = t.evaluate(node), node
                bit, lessons, sides = truth(t, value), _lessons(t, node), (Join(), Join())
                t.branch(bit, *sides)
                for place, (side, join) in enumerate(zip(sides, (yes, no), strict=True), 1):
                    if lessons:
                        narrow(t, side, lessons[0], lessons[place])  # type: ignore[arg-type]
                    join.edges += side.edges
    except Unreachable:
        pass
    t.frame, t.node = frame, outer


def either(t: Writer, node: ast.expr, yes: Callable[[], Value | None], no: Callable[[], Value | None]) -> Value:
    starts, end = (Join(), Join()), Join()
    test(t, node, *starts)
    t.attempt(end, yes, starts[0])
    t.attempt(end, no, starts[1])
    return t.land(end)
