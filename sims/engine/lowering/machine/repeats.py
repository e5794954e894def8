"""Counting equal items once, as a question's options and `len(set(...))` do."""

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.arena import fail
from sims.engine.lowering.machine.comparing import SPREAD, UNHASHABLE, equal, hash_of, items_of
from sims.engine.lowering.machine.containers import make_list
from sims.engine.lowering.machine.primitives import (
    count_ones,
    inlined,
    outlined,
    peek,
    peek32,
    pick,
    poke,
    poke32,
    scratch,
)
from sims.engine.lowering.machine.words import Size, Word


@outlined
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


@inlined
def distinct_words(options: Word, items: Size, shift: int) -> Word:
    """`distinct` for None among symbols, with a `shift` of 16, or among whole numbers, with one of 3.

    Those that lie close together, as they nearly always do, each have a bit of their own.
    """
    count = peek32(options, w.LENGTH)
    result = make_list(count + 8)
    kept, seen, in_any, in_all = 0, 0, 0, -1
    for at in range(0, count, 8):
        item = peek(items, at)
        slot = pick(shift == 3, (item >> 3) - (item >> 1 & 1), item >> 16) & 63
        poke(result + w.INLINE, kept, item)
        kept += 8 - 8 * (seen >> slot & 1)
        seen, in_any, in_all = seen | 1 << slot, in_any | item, in_all & item
    if pick(shift == 3, in_any >> 8, (in_any ^ in_all) >> 22):
        return distinct(options)
    poke32(result, w.LENGTH, kept)
    return result


@inlined
def may_repeat(items: Size, count: Size, parts: Size) -> bool:
    """A Bloom filter, for None and for values whose first `parts` words decide equality."""
    first, second, third, doubt = 0, 0, 0, 0
    for at in range(0, count, 8):
        item, mixed = peek(items, at), 0
        if item != w.NONE:
            for place in range(0, parts, 8):
                mixed = (mixed + peek(item + w.PARTS, place)) * SPREAD
        mixed = (mixed ^ mixed >> 32) * SPREAD
        one, two, three = mixed >> 58 & 63, mixed >> 52 & 63, mixed >> 46 & 63
        doubt |= first >> one & second >> two & third >> three
        first, second, third = first | 1 << one, second | 1 << two, third | 1 << three
    return doubt & 1 != 0


@outlined
def _is_among(item: Word, items: int, count: Size) -> bool:
    mine = hash_of(item)
    for at in range(0, count, 8):
        other = peek(items, at)
        if (mine == UNHASHABLE or hash_of(other) == mine or hash_of(other) == UNHASHABLE) and equal(item, other):
            return True
    return False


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
