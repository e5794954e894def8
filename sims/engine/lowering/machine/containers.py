"""Lists, and the tables behind dicts and sets.

A table's data is three runs of ROOM bytes: keys in order of arrival, their values, and an open-addressed index with
four 16-bit slots for each key. So its keys are read just as a list's items are.
"""

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.arena import OVERRUN, copy_object, fail, is_too_deep, move_words
from sims.engine.lowering.machine.comparing import UNHASHABLE, equal, family_of, find, hash_of, items_of, order
from sims.engine.lowering.machine.primitives import (
    clear_bytes,
    count_ones,
    get,
    move_bytes,
    outlined,
    peek,
    peek16,
    peek32,
    pick,
    poke,
    poke16,
    poke32,
    scratch,
    take,
)
from sims.engine.lowering.machine.words import Size, Word


@outlined
def grow(items: Word, wanted: Size) -> None:
    """Give a list room for `wanted` items. One that grows without end is emptied, and the game fails."""
    if wanted > w.LONGEST:
        fail()
        poke32(items, w.LENGTH, 0)
        return
    room = 2 * wanted + 32
    data = take(room)
    move_words(data - 1, peek(items, w.DATA) - 1, peek32(items, w.LENGTH))
    poke(items, w.DATA, data)
    poke(items, w.ROOM, room)


def make_list(room: Size) -> Word:
    items = take(24 + room)
    poke(items, w.FLAGS, w.LIST_HEAD)
    poke(items, w.DATA, items + 24)
    poke(items, w.ROOM, room)
    return items


def enter(table: Word, place: Size) -> None:
    """Index the key at `place`."""
    keys, room = peek(table, w.DATA) - 1, peek(table, w.ROOM)
    slot = hash_of(peek(keys, place)) * 2
    while peek16(keys + 2 * room, slot & room - 1):
        slot += 2
    poke16(keys + 2 * room, slot & room - 1, place + 8)


@outlined
def reindex(table: Word) -> None:
    clear_bytes(peek(table, w.DATA) - 1 + 2 * peek(table, w.ROOM), peek(table, w.ROOM))
    for place in range(0, peek32(table, w.LENGTH), 8):
        enter(table, place)


@outlined
def _widen(table: Word) -> None:
    old, room = peek(table, w.DATA) - 1, peek(table, w.ROOM)
    if room >= w.MOST_KEYS:
        fail()
        empty_table(table)
        return
    data = take(6 * room)
    move_bytes(data - 1, old, room)
    move_bytes(data - 1 + 2 * room, old + room, room)
    poke(table, w.DATA, data)
    poke(table, w.ROOM, 2 * room)
    reindex(table)


def add_key(table: Word, key: Word) -> Size:
    """Add a key that isn't there, and give its place. The caller sets its value."""
    if peek32(table, w.LENGTH) == peek(table, w.ROOM):
        _widen(table)
    place = peek32(table, w.LENGTH)
    poke(peek(table, w.DATA) - 1, place, key)
    poke32(table, w.LENGTH, place + 8)
    poke16(table, w.FLAGS, peek16(table, w.FLAGS) | w.UNSORTED)
    enter(table, place)
    return place


@outlined
def drop_key(table: Word, place: Size) -> None:
    keys, room, last = peek(table, w.DATA) - 1, peek(table, w.ROOM), peek32(table, w.LENGTH) - 8
    for at in range(place, last, 8):
        poke(keys, at, peek(keys, at + 8))
        poke(keys + room, at, peek(keys + room, at + 8))
    poke32(table, w.LENGTH, last)
    reindex(table)


def empty_table(table: Word) -> None:
    poke32(table, w.LENGTH, 0)
    clear_bytes(peek(table, w.DATA) - 1 + 2 * peek(table, w.ROOM), peek(table, w.ROOM))


@outlined
def sort_set(table: Word) -> None:
    if peek16(table, w.FLAGS) & w.UNSORTED:
        keys = peek(table, w.DATA) - 1
        for last in range(8, peek32(table, w.LENGTH), 8):
            key, at = peek(keys, last), last
            while at > 0 and order(key, peek(keys, at - 8), True) < 0:
                poke(keys, at, peek(keys, at - 8))
                at -= 8
            poke(keys, at, key)
        poke16(table, w.FLAGS, peek16(table, w.FLAGS) & ~w.UNSORTED)
        reindex(table)


def finish(item: Word) -> None:
    """Work out the index or the hash of an object that Python wrote."""
    if family_of(item) > w.SET:
        hash_of(item)
    elif family_of(item) != w.LIST:
        reindex(item)


@outlined
def shallow_copy(item: Word) -> Word:
    size = 16 + peek32(item, w.LENGTH)
    if family_of(item) <= w.SET:
        size = 24 + peek(item, w.ROOM) * pick(family_of(item) == w.LIST, 1, 3)
    copy = take(size + OVERRUN)
    copy_object(item, copy - 1, copy - 1)
    poke16(copy, w.FLAGS, peek16(copy, w.FLAGS) & ~w.CONSTANT)
    return copy


@outlined
def deep_copy(value: Word, copies: Word) -> Word:
    """`copies` is a dict of the copies so far, by the address of the original."""
    family = family_of(value)
    if not family or family == w.TEXT or family >= w.FLOAT or is_too_deep():
        return value
    place = find(copies, value - 1)
    if place >= 0:
        return peek(items_of(copies) + peek(copies, w.ROOM), place)
    copy = shallow_copy(value)
    place = add_key(copies, value - 1)
    poke(items_of(copies) + peek(copies, w.ROOM), place, copy)
    items = items_of(copy)
    for at in range(0, peek32(copy, w.LENGTH), 8):
        poke(items, at, deep_copy(peek(items, at), copies))
        if family == w.DICT or family == w.COUNTER:
            poke(items + peek(copy, w.ROOM), at, deep_copy(peek(items + peek(copy, w.ROOM), at), copies))
    return copy


def distinct(options: Word) -> Word:
    """A new list of the items of a list or a tuple, of which equal ones count once."""
    count, items, first = peek32(options, w.LENGTH), items_of(options), scratch()
    result = make_list(count + 8)
    kept, seen, out = 0, 0, result + w.INLINE
    for at in range(0, count, 8):
        item = peek(items, at)
        slot = hash_of(item) & 63
        again = seen >> slot & 1
        # Arithmetic, since a branch on whether an item repeats can't be predicted.
        earlier = pick(again, peek(first, slot * 8), item)
        poke(first, slot * 8, earlier)
        if earlier != item:
            again = _is_among(item, out, kept)
        poke(out, kept, item)
        kept += 8 - 8 * again
        seen |= 1 << slot
    poke32(result, w.LENGTH, kept)
    return result


@outlined
def _is_among(item: Word, items: int, count: Size) -> bool:
    mine = hash_of(item)
    for at in range(0, count, 8):
        other = peek(items, at)
        if (mine == UNHASHABLE or hash_of(other) == mine or hash_of(other) == UNHASHABLE) and equal(item, other):
            return True
    return False


@outlined
def text_of(letters: Word) -> Word:
    """The text that a list of code points spells: its symbol if it has one, so that equal text has one form."""
    count = peek32(letters, w.LENGTH)
    text = take(16 + count)
    poke(text, w.FLAGS, w.TEXT_HEAD | count << 32)
    poke(text, w.HASH, 0)
    move_bytes(text + w.PARTS, items_of(letters), count)
    known = peek(get(w.CONSTANTS), w.KNOWN_TEXTS)
    place = find(known, text)
    if place >= 0:
        return peek(items_of(known) + peek(known, w.ROOM), place)
    return text


def copy_items(target: Word, at: Size, source: Word, start: Size, count: Size) -> None:
    move_bytes(items_of(target) + at, items_of(source) + start, count)


def copy_to_end(target: Word, at: Size, source: Word, start: Size, count: Size) -> None:
    """The target is a list with room for four items more."""
    move_words(peek(target, w.DATA) - 1 + at, items_of(source) + start, count)


def same_at_front(old: Word, new: Word) -> Size:
    """How many items two lists start with alike."""
    mine, theirs, most = peek(old, w.DATA) - 1, peek(new, w.DATA) - 1, peek32(old, w.LENGTH)
    most = pick(most < peek32(new, w.LENGTH), most, peek32(new, w.LENGTH))
    for at in range(0, most, 8):
        if not equal(peek(mine, at), peek(theirs, at)):
            return at
    return most


def end_of_run(numbers: Word, start: Size, mask: Size) -> Size:
    data = peek(numbers, w.DATA) - 1
    for at in range(start + 8, peek32(numbers, w.LENGTH), 8):
        if (peek(data, at) ^ peek(data, start)) & mask:
            return at
    return peek32(numbers, w.LENGTH)


def count_different(items: Word) -> Size:
    """The size that a set of a list's or a tuple's items would have."""
    seen, strays, start = 0, 0, items_of(items)
    for at in range(0, peek32(items, w.LENGTH), 8):
        seen |= 1 << (peek(start, at) >> 3 & 63)
        strays |= peek(start, at)
    if strays & ~(63 << 3):
        return _count_any(items)
    return count_ones(seen) << 3


@outlined
def _count_any(items: Word) -> Size:
    for at in range(0, peek32(items, w.LENGTH), 8):
        if hash_of(peek(items_of(items), at)) == UNHASHABLE:
            fail()
    return peek32(distinct(items), w.LENGTH)
