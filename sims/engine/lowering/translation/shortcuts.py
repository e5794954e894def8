"""The library's questions about what a container is sure to hold, where that allows a quicker way."""

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.kinds import NEVER_REPEATS, NOTHING, VALUES, Kind
from sims.engine.lowering.model.shapes import Shape
from sims.engine.lowering.translation.comparisons import small_form
from sims.engine.lowering.translation.storage import (
    COPIES_CONSTANTS,
    Instruction,
    column,
    is_symbol,
    is_text_member,
    note_repeats,
)
from sims.engine.lowering.translation.values import Value, is_tuple
from sims.engine.lowering.translation.writer import Writer


@Instruction
def is_tabled_key(t: Writer, table: Value, key: Value) -> Value:
    """Whether a dict is a constant, and so its value for each symbol that `key` may be is known before play."""
    if not (isinstance(table.known, dict) and t.has_word(key)):
        return t.constant(False)
    kinds = t.facts.items(t.kinds(table)) | t.kinds(key)
    return t.constant(all(is_symbol(kind) and not is_text_member(kind) for kind in kinds))


@Instruction
def tabled_value(t: Writer, table: Value, key: Value) -> Value:
    """It fails if the key isn't there."""
    value = column(t, t.word(key), (id(table.known), VALUES), table.known)
    t.require(t.compare("ne", value, w.UNSET))
    return t.typed(value, t.facts.values(t.kinds(table)))


@Instruction
def is_distinct(t: Writer, options: Value) -> Value:
    """Whether it is sure to have no equal items."""
    lists_stay = not t.facts.read(COPIES_CONSTANTS)  # a deep copy is of the constant's kind, and can change

    def is_sure(kind: Kind) -> bool:
        return (kind.distinct and (lists_stay or kind.shape.frozen)) or t.facts.read(kind, NEVER_REPEATS) == {True}

    return t.constant(all(map(is_sure, t.kinds(options))))


@Instruction
def note_joining(t: Writer, made: Value, left: Value, right: Value) -> None:
    """For `options + [None]`."""
    adds_none = is_tuple(right) and [item.known for item in right.items] == [None]
    is_new = adds_none and not t.facts.items(t.kinds(left)) & t.facts.none
    note_repeats(t, made, never=is_new and is_distinct(t, left).known)


@Instruction
def holds_whole_numbers(t: Writer, items: Value, or_none: Value | None = None) -> Value:
    return t.constant(t.facts.items(t.kinds(items)) <= t.facts.int | (t.facts.none if or_none else NOTHING))


@Instruction
def holds_symbols(t: Writer, items: Value) -> Value:
    """Whether two of its items are equal only if they are one symbol."""
    kinds = t.facts.items(t.kinds(items))
    return t.constant(all(is_symbol(kind) and not is_text_member(kind) for kind in kinds))


@Instruction
def small_parts(t: Writer, items: Value) -> Value:
    """How many parts each has, if they are small values that are equal only where those are the same words. Else 0."""
    form = small_form(t, kinds := t.facts.items(t.kinds(items)) - t.facts.none)
    count = form.compared if isinstance(form, Shape) else form or 0
    parts = {part for kind in kinds for at in range(count) for part in t.facts.read(kind, at)} - t.facts.int
    return t.constant(count if all(is_symbol(kind) and not is_text_member(kind) for kind in parts) else 0)


@Instruction
def has_only_one_form(t: Writer, items: Value, wanted: Value) -> Value:
    """Whether a list's item is equal to `wanted` only if they are one word."""
    if not t.has_word(wanted) or any(kind.shape.family != w.LIST for kind in t.kinds(items)):
        return t.constant(False)
    kinds = (t.facts.items(t.kinds(items)) | t.kinds(wanted)) - t.facts.int
    return t.constant(all(is_symbol(kind) and not is_text_member(kind) for kind in kinds))
