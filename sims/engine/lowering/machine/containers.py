"""Lists, and the tables behind dicts and sets.

A table's data is three runs of ROOM bytes: keys in order of arrival, their values, and an open-addressed index with
four 16-bit slots for each key. So its keys are read just as a list's items are.
"""

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.arena import copy_object, fail, is_too_deep, move_words
from sims.engine.lowering.machine.comparing import family_of, find, hash_of, items_of, order
from sims.engine.lowering.machine.primitives import (
    clear_bytes,
    get,
    inlined,
    move_bytes,
    outlined,
    peek,
    peek16,
    peek32,
    pick,
    poke,
    poke16,
    poke32,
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


@inlined
def enter(table: Word, key: Word, place: Size) -> None:
    keys, room = peek(table, w.DATA) - 1, peek(table, w.ROOM)
    slot = hash_of(key) * 2
    while peek16(keys + 2 * room, slot & room - 1):
        slot += 2
    poke16(keys + 2 * room, slot & room - 1, place + 8)


@outlined
def reindex(table: Word) -> None:
    clear_bytes(peek(table, w.DATA) - 1 + 2 * peek(table, w.ROOM), peek(table, w.ROOM))
    for place in range(0, peek32(table, w.LENGTH), 8):
        enter(table, peek(peek(table, w.DATA) - 1, place), place)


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
    keys, flags = peek(table, w.DATA) - 1, peek16(table, w.FLAGS)
    enter(table, key, place)
    poke(keys, place, key)
    poke32(table, w.LENGTH, place + 8)
    poke16(table, w.FLAGS, flags | w.UNSORTED)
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
    copy = take(size)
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
