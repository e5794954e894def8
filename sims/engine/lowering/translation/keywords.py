"""Between dicts and named parts: `**` in a call, and a dataclass's fields."""

import dataclasses
import inspect
from collections.abc import Collection
from typing import Any

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.translation.arithmetic import binary
from sims.engine.lowering.translation.calls import attribute, call, call_method
from sims.engine.lowering.translation.comparisons import contains, equal
from sims.engine.lowering.translation.dispatch import split
from sims.engine.lowering.translation.storage import Instruction
from sims.engine.lowering.translation.values import Static, Value
from sims.engine.lowering.translation.writer import Writer


def spread_keywords(t: Writer, callee: Value, placed: int, named: Collection[str], table: Value) -> dict[str, Value]:
    """What `**table` gives to the parameters that are left after `placed` arguments and the `named` ones."""
    try:
        left = list(inspect.signature(callee.known).parameters.values())[placed:]
    except (TypeError, ValueError):
        left = []
    if not left or any(each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY) for each in left):
        raise Unsupported("** in this call", "Pass each argument by its name.")
    fields, used = getattr(callee.known, "__dataclass_fields__", {}), t.constant(0)

    def default(parameter: inspect.Parameter) -> Value:
        if callable(factory := getattr(fields.get(parameter.name), "default_factory", None)):
            return call(t, t.constant(factory), [])
        return t.fail() if parameter.default is parameter.empty else t.constant(parameter.default)

    def argument(parameter: inspect.Parameter) -> Value:
        nonlocal used
        is_given = contains(t, table, key := t.constant(parameter.name))
        used = binary(t, "add", used, is_given)
        return t.choose(is_given, lambda: call_method(t, table, "__getitem__", [key]), lambda: default(parameter))

    given = {each.name: argument(each) for each in left if each.name not in named}
    t.require(equal(t, used, call_method(t, table, "__len__", [])))
    return given


def _field_names(t: Writer, cls: Any) -> list[str]:
    return [each.name for each in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else t.fail()


class Field:
    """All of a `dataclasses.Field` that a game has use for."""

    def __init__(self, name: str) -> None:
        self.name = name


@Instruction
def fields_in(t: Writer, record: Value) -> Value:
    def listed(_: Value, cls: Any) -> Value:
        place = t.constants.place((cls, Field), tuple(map(Field, _field_names(t, cls))))
        return t.constant(t.constants.at(place))

    if isinstance(record, Static):
        return listed(record, record.known)
    return split(t, record, lambda kind: kind.shape.cls, listed)


@Instruction
def pairs_in(t: Writer, record: Value) -> Value:
    """Each field's name and value. They must be such that a copy is the same."""

    def pairs(part: Value, cls: Any) -> Value:
        values = {name: attribute(t, part, name) for name in _field_names(t, cls)}
        if any(
            kind.shape.family and kind.shape.cls not in (str, float)
            for each in values.values()
            for kind in t.kinds(each)
        ):
            raise Unsupported("asdict or astuple of a dataclass that holds collections", "Read its fields by name.")
        return t.group([t.group([t.constant(name), value]) for name, value in values.items()])

    return split(t, record, lambda kind: kind.shape.cls, pairs)
