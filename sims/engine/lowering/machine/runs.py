"""Copying, searching and sorting runs of items.

A game's lists are short, and what costs most in a loop over one is the end that the processor can't foresee. So these
take several words at a time.
"""

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.arena import move_words
from sims.engine.lowering.machine.comparing import equal, items_of
from sims.engine.lowering.machine.primitives import (
    count_ones,
    inlined,
    move_bytes,
    peek,
    peek32,
    pick,
    poke,
    scratch,
    trailing_zeros,
    which_equal,
    which_greater,
    which_less,
)
from sims.engine.lowering.machine.words import Size, Word


def copy_items(target: Word, at: Size, source: Word, start: Size, count: Size) -> None:
    move_bytes(items_of(target) + at, items_of(source) + start, count)


@inlined
def copy_past(target: Size, source: Size, count: Size) -> None:
    """From one address to another, after which four more words may be written."""
    move_words(target, source, count)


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


def _within(size: int) -> int:
    """A bit for each of eight words that lies in the first `size` bytes."""
    return (1 << pick(size < 64, size >> 3, 8)) - 1


@inlined
def place_of_word(items: Size, size: Size, word: Word) -> Size:
    """Among the words at an address; or a negative number."""
    at = 0
    while size - at > 64 and not which_equal(items, at, word):
        at += 64
    found = which_equal(items, at, word) & _within(size - at)
    return pick(found, at + 8 * trailing_zeros(found), -8)


def sort_numbers(items: Word, keys: Word, reverse: int) -> None:
    """A stable sort of up to eight items by whole numbers: each goes after as many as belong before it."""
    count, data, numbers = peek32(items, w.LENGTH), peek(items, w.DATA) - 1, peek(keys, w.DATA) - 1
    placed = scratch()
    for at in range(0, count, 8):
        key = peek(numbers, at)
        before = pick(reverse, which_greater(numbers, 0, key), which_less(numbers, 0, key)) & _within(count)
        poke(placed, 8 * count_ones(before | which_equal(numbers, 0, key) & _within(at)), peek(data, at))
    for at in range(0, count, 8):
        poke(data, at, peek(placed, at))
