"""The library's instructions for containers and records. They keep track of the kinds that each place holds."""

import enum
from collections.abc import Callable
from typing import Any

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.machine import comparing, containers
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.constants import Column, Singleton
from sims.engine.lowering.model.kinds import IS_CONSTANT, ITEMS, NEVER_REPEATS, VALUES, Kind
from sims.engine.lowering.translation.code import UNLIKELY
from sims.engine.lowering.translation.dispatch import whole
from sims.engine.lowering.translation.values import UNKNOWN, Bit, Group, Join, Value, Word
from sims.engine.lowering.translation.writer import Writer

COPIES_CONSTANTS = "copies constants"


class Instruction(Singleton):
    """A function of the library that writes its own code. Called with a `Writer` first, it does so."""

    def __init__(self, write: Callable[..., Value | None]) -> None:
        self.write = write

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.write(*args, **keywords)


def _data(t: Writer, container: Word) -> tuple[str, int]:
    """A base and an offset that lead to the first item."""
    inline = {kind.shape.family > w.SET for kind in container.kinds}
    if len(inline) == 2:
        return t.routine(comparing.items_of, container.ir), 0
    return (container.ir, w.PARTS) if True in inline else (t.code.load(container.ir, w.DATA, "data"), -1)


def _cell(t: Writer, container: Word, place: Value, of_value: bool = False) -> tuple[str, str, str]:
    base, offset = _data(t, container)
    at = t.op(f"add i64 {whole(t, place).ir}, {offset}")
    return base, t.op(f"add i64 {at}, {room(t, container).ir}") if of_value else at, "item"


def _store(t: Writer, container: Value, place: Value, item: Value, label: str) -> None:
    owner, word = t.word(container), t.word(item)
    for kind in owner.kinds:
        t.facts.widen(word.kinds, kind, label)
    t.code.store(word.ir, *_cell(t, owner, place, label == VALUES))


@Instruction
def size(t: Writer, container: Value) -> Value:
    lengths = {len(container.items)} if isinstance(container, Group) else {kind.length for kind in t.kinds(container)}
    if len(lengths) == 1 and None not in lengths:
        return t.constant(lengths.pop())
    length = t.code.load(t.word(container).ir, w.LENGTH, "length", 32)
    return Word(t.op(f"and i64 {length}, -8"), t.facts.int)


@Instruction
def room(t: Writer, container: Value) -> Value:
    return Word(t.code.load(t.word(container).ir, w.ROOM, "data"), t.facts.int)


@Instruction
def resize(t: Writer, container: Value, count: Value) -> None:
    t.code.store(whole(t, count).ir, t.word(container).ir, w.LENGTH, "length", 32)


@Instruction
def item_at(t: Writer, container: Value, place: Value) -> Value:
    """An item or a key, at a place that is known to exist."""
    if isinstance(container, Group) and place.known is not UNKNOWN:
        return container.items[int(place.known)]
    owner = t.word(container)
    kinds = t.facts.items(owner.kinds, None if place.known is UNKNOWN else place.known)
    return t.typed(t.code.load(*_cell(t, owner, place)), kinds)


@Instruction
def checked_place(t: Writer, container: Value, index: Value) -> Value:
    """The place that an index names, counting from the end if it is negative."""
    count, place = size(t, container), whole(t, index)
    if place.known is not UNKNOWN and count.known is not UNKNOWN:
        return t.constant(place.known % count.known) if -count.known <= place.known < count.known else t.fail()
    if place.known is UNKNOWN:
        inside, outside, end = Join(), Join(), Join()
        t.branch(t.compare("uge", place.ir, count.ir), outside, inside, UNLIKELY)
        t.attempt(end, lambda: place, inside)
        t.attempt(end, lambda: _within(t, Word(t.op(f"add i64 {place.ir}, {count.ir}"), place.kinds), count), outside)
        return t.land(end)
    return _within(t, Word(t.op(f"add i64 {place.ir}, {count.ir}"), place.kinds) if place.known < 0 else place, count)


def _within(t: Writer, place: Word, count: Word) -> Word:
    t.require(t.compare("ult", place.ir, count.ir))
    return place


@Instruction
def put_item(t: Writer, container: Value, place: Value, item: Value) -> None:
    _store(t, container, place, item, ITEMS)


@Instruction
def value_at(t: Writer, table: Value, place: Value) -> Value:
    owner = t.word(table)
    return t.typed(t.code.load(*_cell(t, owner, place, of_value=True)), t.facts.values(owner.kinds))


@Instruction
def put_value(t: Writer, table: Value, place: Value, item: Value) -> None:
    _store(t, table, place, item, VALUES)


@Instruction
def may_hold(t: Writer, target: Value, source: Value) -> None:
    """Note that the items and values of `source` are copied to `target` by a routine."""
    given = t.kinds(source)
    for kind in t.kinds(target):
        t.facts.widen(t.facts.items(given), kind, ITEMS)
        t.facts.widen(t.facts.values(given), kind, VALUES)


def note_repeats(t: Writer, container: Value, never: bool) -> None:
    for kind in t.kinds(container):
        t.facts.widen([never], kind, NEVER_REPEATS)


@Instruction
def changing(t: Writer, container: Value) -> None:
    """Fail if it is one of the file's constants, which every game shares."""
    owner = t.word(container)
    t.note_effect()
    note_repeats(t, owner, never=False)
    if any([t.facts.read(kind, IS_CONSTANT) for kind in owner.kinds]):  # noqa: C419
        flags = t.code.load(owner.ir, w.FLAGS, "head", 16)
        t.require(t.compare("eq", t.op(f"and i64 {flags}, {w.CONSTANT}"), 0))


@Instruction
def new_list(t: Writer, wanted: Value, cls: Value | None = None) -> Value:
    """An empty list with room for `wanted` items, which must be from 1 to the longest."""
    kind, count = t.site(cls.known if cls else list), whole(t, wanted).ir
    made = t.code.allocate(t.op(f"add i64 {count}, 24"), kind.shape.head, 0)
    t.code.store(t.op(f"add i64 {made}, 24"), made, w.DATA, "data")
    t.code.store(count, made, w.ROOM, "data")
    return Word(made, frozenset([kind]))


@Instruction
def new_tuple(t: Writer, count: Value) -> Value:
    """A tuple whose items must all be put before the next question."""
    length = whole(t, count).ir
    made = t.code.allocate(t.op(f"add i64 {length}, 16"), w.TUPLE_HEAD, length)
    t.code.store(0, made, w.HASH, "hash")
    return Word(made, frozenset([t.site(tuple)]))


def table_of(t: Writer, kind: Kind, keys: int = 8) -> Word:
    space = 8 << max(keys - 1, 3).bit_length()
    made = t.code.allocate(24 + 3 * space, kind.shape.head, 0)
    t.code.store(t.op(f"add i64 {made}, 24"), made, w.DATA, "data")
    t.code.store(space, made, w.ROOM, "data")
    index = t.code.address(made, w.INLINE + 2 * space)
    t.code.block.lines.append(f"call void @llvm.memset.p0.i64(ptr {index}, i8 0, i64 {space}, i1 false)")
    return Word(made, frozenset([kind]))


@Instruction
def new_table(t: Writer, cls: Value) -> Value:
    return table_of(t, t.site(cls.known))


@Instruction
def copy_of(t: Writer, container: Value) -> Value:
    """A shallow copy of the same class. A record's is of the same kind, and a container's of a new one."""
    owner = t.word(container)
    made = Word(t.routine(containers.shallow_copy, owner.ir), frozenset(_copied(t, kind) for kind in owner.kinds))
    if not any(kind.shape.is_record for kind in owner.kinds):
        may_hold(t, made, owner)
    return made


def _copied(t: Writer, kind: Kind) -> Kind:
    return t.site(kind.shape) if kind.shape.family <= w.SET else kind


@Instruction
def append(t: Writer, items: Value, item: Value, counts: Bit | None = None) -> None:
    owner, word = t.word(items), t.word(item)
    count, full, free = size(t, owner), Join(), Join()
    t.branch(t.compare("eq", count.ir, room(t, owner).ir), full, free, UNLIKELY)
    t.land(full)
    t.require(t.compare("ult", count.ir, w.LONGEST - 8))
    t.routine(containers.grow, owner.ir, count.ir)
    t.jump(free)
    t.land(free)
    put_item(t, owner, count, word)
    resize(t, owner, Word(t.op(f"add i64 {count.ir}, {whole(t, counts).ir if counts else 8}"), t.facts.int))


def is_symbol(kind: Kind) -> bool:
    return kind.shape.mark & 7 == w.SYMBOL and not kind.shape.family


def is_text_member(kind: Kind) -> bool:
    return issubclass(kind.shape.cls, str) and issubclass(kind.shape.cls, enum.Enum)


@Instruction
def locate(t: Writer, table: Value, key: Value) -> Value:
    """The place of a key, or a negative number."""
    owner, word = t.word(table), t.word(key)
    both = t.facts.items(owner.kinds) | word.kinds
    if both & (t.facts.text | t.facts.built_text) and any(map(is_text_member, both)):
        raise Unsupported("A dict or a set that mixes text with members of a StrEnum", "Use the members throughout.")
    symbols = all(map(is_symbol, word.kinds))
    if isinstance(owner.known, dict) and symbols:
        places = {each: place for place, each in enumerate(owner.known)}
        return Word(column(t, word, id(owner.known), lambda symbol: places.get(symbol, -1)), t.facts.int)
    return Word(t.routine(comparing.find, owner.ir, word.ir), t.facts.int)


@Instruction
def add_key(t: Writer, table: Value, key: Value) -> Value:
    """Add a key that isn't there, and give its place."""
    owner, word = t.word(table), t.word(key)
    for kind in owner.kinds:
        t.facts.widen(word.kinds, kind, ITEMS)
    return Word(t.routine(containers.add_key, owner.ir, word.ir), t.facts.int)


def column(t: Writer, symbol: Word, key: Any, entry: Column) -> str:
    """The word of a symbol's entry, from a table that is worked out for all symbols."""
    start = t.read_constant(t.constants.column(key, entry))
    return t.code.load_constant(start, t.op(f"and i64 {t.op(f'lshr i64 {symbol.ir}, 13')}, {2**31 - 8}"))


@Instruction
def like(t: Writer, word: Value, model: Value) -> Value:
    """A deep copy, which has the kinds of its `model`."""
    t.facts.widen([True], COPIES_CONSTANTS)
    return Word(t.word(word).ir, t.kinds(model))


@Instruction
def list_like(t: Writer, word: Value, model: Value) -> Value:
    """A routine's new list, whose items are among those of `model`."""
    may_hold(t, made := Word(t.word(word).ir, frozenset([t.site(list)])), model)
    return made


@Instruction
def address_of(t: Writer, container: Value, place: Value) -> Value:
    """Of an item, for a routine. It holds until the list grows."""
    base, offset, _ = _cell(t, t.word(container), place)
    return Word(t.op(f"add i64 {base}, {offset}"), t.facts.int)


@Instruction
def unlikely(t: Writer, condition: Value) -> Value:
    bit = t.bit(condition)
    return bit if bit.known is not UNKNOWN else Bit(t.op(f"call i1 @llvm.expect.i1(i1 {bit.ir}, i1 false)", "i1"))
