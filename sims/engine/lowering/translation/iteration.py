"""Loops over anything. The loop's body is written inside the iterator's own code, where that yields."""

import enum
from collections.abc import Callable, Iterable

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.constants import UNSET
from sims.engine.lowering.model.kinds import Kind
from sims.engine.lowering.translation.calls import call, helper
from sims.engine.lowering.translation.dispatch import class_member, is_library_record, only, split
from sims.engine.lowering.translation.storage import Instruction, item_at, size
from sims.engine.lowering.translation.values import (
    BY_THE_ENGINE,
    Consumer,
    Group,
    Lazy,
    Static,
    Value,
    Variable,
    is_tuple,
)
from sims.engine.lowering.translation.writer import Writer

MOST_UNROLLED = 4


def members_of(t: Writer, value: Value) -> Value:
    """An enum's members, in place of the class; anything else as it is."""
    if isinstance(value, Static) and isinstance(value.known, enum.EnumMeta):
        return t.constant(t.constants.at(t.constants.place((value.known, "members"), tuple(value.known))))
    return value


def iterate(t: Writer, source: Value, consumer: Consumer, unroll: bool = False) -> Value:
    """Gives what a generator returns."""
    if isinstance(source, Lazy):
        if t.scope.pop(source.unused, None) is not t.none:
            raise Unsupported("An iterator that is used more than once", "Make a list of it, with list(...).")
        return source.run(consumer)
    if (
        is_tuple(source)
        and consumer is not BY_THE_ENGINE
        and (not t.has_word(source) or len(source.items) <= (MOST_UNROLLED if unroll else 1))
    ):
        for item in source.items:
            consumer(item)
        return t.none

    def run(part: Value, method: object) -> Value:
        if consumer is BY_THE_ENGINE:  # such as the () of an effect that asks nothing
            t.require(t.compare("eq", t.word(size(t, only(t, part, is_sequence))).ir, 0))
            return t.none
        return t.fail() if method is UNSET else iterate(t, call(t, Static(method), [part]), consumer)

    return split(t, members_of(t, source), lambda kind: class_member(t, kind, "__iter__"), run)


def for_each(t: Writer, source: Value, assigned: Iterable[Variable], body: Callable[[Value], object]) -> None:
    frame, node, outer, depth, place = t.frame, t.node, t.carried, list(t.frames), t.place

    def consume(item: Value) -> Value:
        inner, frames = t.carried, t.frames
        with t.within(frame):
            t.carried, t.node, t.frames, t.place = outer, node, list(depth), place
            try:
                body(item)
            finally:
                t.carried, t.frames = inner, frames
        return t.none

    t.carried = [*outer, *assigned]
    try:
        iterate(t, source, consume, unroll=frame.is_library)
    finally:
        t.carried = outer


def is_sequence(kind: Kind) -> bool:
    return kind.shape.family in (w.LIST, w.TUPLE) and not is_library_record(kind.shape.cls)


@Instruction
def sequence(t: Writer, source: Value) -> Value:
    """A list or a tuple as it is, and a new list of anything else."""
    if is_tuple(source):
        return source
    source = members_of(t, source)
    if not t.has_word(source):
        return helper(t, "gathered", source)
    return split(t, source, is_sequence, lambda part, as_it_is: part if as_it_is else helper(t, "gathered", part))


@Instruction
def has_places(t: Writer, source: Value) -> Value:
    """Whether it is sure to be a list or a tuple."""
    return t.constant(t.has_word(source) and all(map(is_sequence, t.kinds(source))))


def unpacked(t: Writer, source: Value, count: int) -> list[Value]:
    items = sequence(t, source)
    if isinstance(items, Group):
        return items.items if len(items.items) == count else t.fail()
    t.require(t.compare("eq", t.word(size(t, items)).ir, 8 * count))
    return [item_at(t, items, t.constant(place)) for place in range(count)]
