"""Equality, order and hashes of any two values, as Python has them."""

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.arena import fail, is_too_deep
from sims.engine.lowering.machine.primitives import (
    float_is_equal,
    float_is_less,
    float_of,
    get,
    inlined,
    outlined,
    peek,
    peek16,
    peek32,
    pick,
    poke,
    shift_down,
    whole_of,
)
from sims.engine.lowering.machine.words import Size, Word

UNHASHABLE = -1
SPREAD = 0x2545F4914F6CDD1D


def family_of(value: Word) -> int:
    if value & 7 == w.POINTER:
        return peek16(value, w.FLAGS) & w.FAMILY
    return 0


@inlined
def items_of(value: Word) -> int:
    """The address of an object's first item, key or part."""
    if peek16(value, w.FLAGS) & w.FAMILY <= w.SET:
        return peek(value, w.DATA) - 1
    return value + w.PARTS


def column_entry(column: int, symbol: Word) -> Word:
    return peek(peek(get(w.CONSTANTS), column), symbol >> 16 << 3)


def _is_number(value: Word) -> bool:
    return value & 7 == 0 or value & 7 == w.NUMBERED or family_of(value) == w.FLOAT


def whole_number(value: Word) -> int:
    return pick(value & 7, value >> 16, value >> 3)


def _float(value: Word) -> int:
    if value & 7 == w.POINTER:
        return peek(value, w.BITS)
    if whole_number(value) > 1 << 53 or whole_number(value) < -(1 << 53):  # Python would compare it exactly
        fail()
    return float_of(whole_number(value))


def compared_length(value: Word) -> int:
    return peek32(value, w.LENGTH) - (peek16(value, w.FLAGS) >> w.UNCOMPARED_SHIFT << 3)


def _alike(left: Word, right: Word) -> bool:
    """Whether two objects of one family can be compared. Only its flags tell a list from a deque."""
    if family_of(left) == w.VALUE:
        return peek16(left, w.CLASS) == peek16(right, w.CLASS)
    return not (peek16(left, w.FLAGS) ^ peek16(right, w.FLAGS)) & w.ORDERED


def equal(left: Word, right: Word) -> bool:
    if left == right:
        return True
    return (left | right) & w.LOOSE != 0 and _loosely_equal(left, right)


@outlined
def _loosely_equal(left: Word, right: Word) -> bool:
    family, other = family_of(left), family_of(right)
    if family == w.FLOAT or other == w.FLOAT or not family or not other:
        if not _is_number(left) or not _is_number(right):
            return False
        if family or other:
            return float_is_equal(_float(left), _float(right)) != 0
        return whole_number(left) == whole_number(right)
    if family >= w.DICT and family <= w.SET and other >= w.DICT and other <= w.SET:
        if (family == w.SET) != (other == w.SET):
            return False
        counted = family == w.COUNTER and other == w.COUNTER
        if not counted and peek32(left, w.LENGTH) != peek32(right, w.LENGTH):
            return False
        return _agrees(left, right, counted) and (not counted or _agrees(right, left, counted))
    if family != other or family == w.OBJECT or peek32(left, w.LENGTH) != peek32(right, w.LENGTH):
        return False
    if not _alike(left, right) or is_too_deep():
        return False
    mine, theirs = items_of(left), items_of(right)
    for at in range(0, compared_length(left), 8):
        if not equal(peek(mine, at), peek(theirs, at)):
            return False
    return True


def _agrees(table: Word, other: Word, missing_is_zero: int) -> bool:
    keys = items_of(table)
    if is_too_deep():
        return False
    for at in range(0, peek32(table, w.LENGTH), 8):
        place, theirs = find(other, peek(keys, at)), 0
        if place < 0 and not missing_is_zero:
            return False
        if family_of(table) != w.SET:
            if place >= 0:
                theirs = peek(items_of(other) + peek(other, w.ROOM), place)
            if not equal(peek(keys + peek(table, w.ROOM), at), theirs):
                return False
    return True


def _spelling(value: Word) -> Word:
    if value & 7 == w.SYMBOL and column_entry(w.SPELLINGS, value):
        return column_entry(w.SPELLINGS, value)
    return value


def _sort_of(value: Word) -> int:
    """The first part of `options.rank`."""
    if value == w.NONE:
        return 0
    if value & 0xFFFF == w.TEXT_SYMBOL or family_of(value) == w.TEXT:
        return 2
    if value & 7 == w.SYMBOL or (value & 7 == w.NUMBERED and value & 0xFFFF != w.FALSE):
        return 3
    return pick(_is_number(value), 1, 4)


def order(left: Word, right: Word, anyhow: int) -> int:
    """Less than, equal to or more than 0. With `anyhow`, it is the order of a set, in which all values have a place."""
    if (left | right) & 7 == 0:
        return (left > right) - (left < right)
    return _loose_order(left, right, anyhow)


@outlined
def _loose_order(left: Word, right: Word, anyhow: int) -> int:
    texts = left & 0xFFFF == w.TEXT_SYMBOL and right & 0xFFFF == w.TEXT_SYMBOL
    if texts or (anyhow and left & 7 == w.SYMBOL and right & 7 == w.SYMBOL):
        return column_entry(w.RANKS, left) - column_entry(w.RANKS, right)
    if anyhow and _sort_of(left) != _sort_of(right):
        return _sort_of(left) - _sort_of(right)
    if _is_number(left) and _is_number(right):
        if left & 7 == w.POINTER or right & 7 == w.POINTER:
            return float_is_less(_float(right), _float(left)) - float_is_less(_float(left), _float(right))
        return whole_number(left) - whole_number(right)
    left, right = _spelling(left), _spelling(right)
    family, other = family_of(left), family_of(right)
    if anyhow and family >= w.TUPLE and other >= w.TUPLE:
        if family == w.OBJECT or other == w.OBJECT:
            return 0
    elif (
        not family
        or family != other
        or family == w.SET
        or not _alike(left, right)
        or not peek16(left, w.FLAGS) & w.ORDERED
    ):
        fail()
        return 0
    if is_too_deep():
        return 0
    mine, theirs, count, other = items_of(left), items_of(right), compared_length(left), compared_length(right)
    for at in range(0, pick(count < other, count, other), 8):
        if not equal(peek(mine, at), peek(theirs, at)):
            return order(peek(mine, at), peek(theirs, at), anyhow)
    return count - other


def hash_of(value: Word) -> int:
    """A number that equal values share, or UNHASHABLE. Small numbers and symbols keep their low bits apart."""
    if not value & w.LOOSE:
        return shift_down(value, 3) ^ shift_down(value, 16)
    if value & 7 == w.POINTER and peek16(value, w.FLAGS) & w.HASHABLE and peek(value, w.HASH):
        return peek(value, w.HASH) >> 3
    return _loose_hash(value)


@outlined
def _loose_hash(value: Word) -> int:
    family = family_of(value)
    if not family:
        return hash_of(whole_number(value) << 3)
    if family == w.FLOAT:
        return hash_of(whole_of(peek(value, w.BITS)) << 3)
    if family == w.OBJECT:  # its address changes whenever the arena is collected
        return peek16(value, w.CLASS)
    if not peek16(value, w.FLAGS) & w.HASHABLE and not (family == w.SET and peek16(value, w.FLAGS) & w.ORDERED):
        return UNHASHABLE
    parts, total = items_of(value), 1
    for at in range(0, compared_length(value), 8):
        part = hash_of(peek(parts, at))
        if part == UNHASHABLE:
            return UNHASHABLE
        total = pick(family == w.SET, total + part * SPREAD, (total + part) * SPREAD)
    total = shift_down(total, 40) | 1 << 24
    if family != w.SET:
        poke(value, w.HASH, total << 3)
    return total


def find(table: Word, key: Word) -> Size:
    """The place of `key` in a dict or a set; or, if it isn't there, a negative number."""
    if not key & w.LOOSE:
        keys, room = peek(table, w.DATA) - 1, peek(table, w.ROOM)
        place = peek16(keys + 2 * room, hash_of(key) * 2 & room - 1) - 8
        if not ~(place >> 63) & (peek(keys, place) ^ key):  # absent or found: only a collision branches
            return place
    return _probe(table, key)


@outlined
def _probe(table: Word, key: Word) -> Size:
    keys, room, slot = peek(table, w.DATA) - 1, peek(table, w.ROOM), hash_of(key)
    if slot == UNHASHABLE:
        fail()
    while True:
        place = peek16(keys + 2 * room, slot * 2 & room - 1) - 8
        if place < 0 or equal(peek(keys, place), key):
            return place
        slot += 1
