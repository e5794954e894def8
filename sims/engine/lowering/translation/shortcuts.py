"""The library's questions about what a container is sure to hold, where that allows a quicker way."""

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.constants import UNSET
from sims.engine.lowering.model.kinds import NOTHING, VALUES
from sims.engine.lowering.translation.storage import COPIES_CONSTANTS, Instruction, column, is_symbol, is_text_member
from sims.engine.lowering.translation.values import Value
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
    known = table.known
    value = column(t, t.word(key), (id(known), VALUES), lambda symbol: dict.get(known, symbol, UNSET))
    t.require(t.compare("ne", value, w.UNSET))
    return t.typed(value, t.facts.values(t.kinds(table)))


@Instruction
def is_distinct(t: Writer, options: Value) -> Value:
    """Whether it is sure to be a constant without equal items."""
    lists_stay = not t.facts.read(COPIES_CONSTANTS)  # a deep copy is of the constant's kind, and can change
    return t.constant(all(kind.distinct and (lists_stay or kind.shape.frozen) for kind in t.kinds(options)))


@Instruction
def holds_whole_numbers(t: Writer, items: Value, or_none: Value | None = None) -> Value:
    return t.constant(t.facts.items(t.kinds(items)) <= t.facts.int | (t.facts.none if or_none else NOTHING))


@Instruction
def holds_symbols(t: Writer, items: Value) -> Value:
    """Whether two of its items are equal only if they are one symbol."""
    kinds = t.facts.items(t.kinds(items))
    return t.constant(all(is_symbol(kind) and not is_text_member(kind) for kind in kinds))


@Instruction
def has_only_one_form(t: Writer, items: Value, wanted: Value) -> Value:
    """Whether a list's item is equal to `wanted` only if they are one word."""
    if not t.has_word(wanted) or any(kind.shape.family != w.LIST for kind in t.kinds(items)):
        return t.constant(False)
    kinds = (t.facts.items(t.kinds(items)) | t.kinds(wanted)) - t.facts.int
    return t.constant(all(is_symbol(kind) and not is_text_member(kind) for kind in kinds))
