"""`pieces.options`, for values as words."""

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.arena import fail, is_too_deep
from sims.engine.lowering.machine.comparing import (
    column_entry,
    compared_length,
    family_of,
    find,
    items_of,
    whole_number,
)
from sims.engine.lowering.machine.containers import add_key, sort_set
from sims.engine.lowering.machine.numbers import mixed_bits
from sims.engine.lowering.machine.primitives import (
    float_is_equal,
    float_of,
    get,
    outlined,
    peek,
    peek16,
    peek32,
    pick,
    put,
    whole_of,
)
from sims.engine.lowering.machine.words import Word
from sims.engine.pieces.options import _LOW, _MULTIPLIER, _NONE, _PARTS, KIND_SHIFT
from sims.engine.pieces.rng import STEP

_POLYNOMIAL = 0xEDB88320


def fold(code: int, part: int) -> int:
    mixed = (code ^ part) * _MULTIPLIER & _LOW
    return mixed ^ mixed >> 15


def _crc(crc: int, byte: int) -> int:
    crc ^= byte & 255
    for _ in range(0, 8, 1):
        crc = crc >> 1 ^ pick(crc & 1, _POLYNOMIAL, 0)
    return crc


def _text_code(text: Word) -> int:
    crc = _LOW
    for at in range(0, peek32(text, w.LENGTH), 8):
        letter = peek(text + w.PARTS, at) >> 3
        more = (letter >= 0x80) + (letter >= 0x800) + (letter >= 0x10000)  # bytes of UTF-8 after the first
        crc = _crc(crc, pick(more, 0xFF80 >> more, 0) | letter >> 6 * more)
        for shift in range(6 * more - 6, -6, -6):
            crc = _crc(crc, 0x80 | letter >> shift & 63)
    return crc ^ _LOW


def value_code(value: Word) -> int:
    if value & 7 == 0:
        return value >> 3 & _LOW
    if value & 7 == w.SYMBOL and column_entry(w.CODES, value) >= 0:
        return column_entry(w.CODES, value) >> 3
    return _loose_code(value)


@outlined
def _loose_code(value: Word) -> int:
    family, code = family_of(value), _PARTS
    if value & 7 == w.NUMBERED:
        return whole_number(value) & _LOW
    if family == w.TEXT:
        return _text_code(value)
    if family == w.FLOAT:
        bits, code = peek(value, w.BITS), _LOW
        if float_is_equal(bits, float_of(whole_of(bits))):
            return whole_of(bits) & _LOW
        for shift in range(0, 64, 8):
            code = _crc(code, bits >> shift)
        return code ^ _LOW
    if not family or family == w.DICT or family == w.COUNTER or is_too_deep():
        fail()
        return 0
    if family == w.SET:
        sort_set(value)
    if _is_plain_object(value):
        code = peek(peek(get(w.CONSTANTS), w.CLASS_CODES), peek16(value, w.CLASS) * 8) >> 3
    for at in range(0, pick(_is_plain_object(value), peek32(value, w.LENGTH), compared_length(value)), 8):
        part = peek(items_of(value), at)
        if not _is_plain_object(value) or _is_simple(part):
            code = fold(code, value_code(part))
    return code


def _is_plain_object(value: Word) -> bool:
    """Whether it is an instance that is no dataclass, whose code is made of its class's name and its simple parts."""
    is_record = family_of(value) == w.OBJECT or family_of(value) == w.VALUE
    return is_record and peek(peek(get(w.CONSTANTS), w.CLASS_CODES), peek16(value, w.CLASS) * 8) >= 0


def _is_simple(value: Word) -> bool:
    if value & 7 == w.SYMBOL:
        return value != w.NONE and value != w.UNSET and value & 0xFFFF != w.STATIC_SYMBOL
    return (
        not family_of(value) or family_of(value) == w.TUPLE or family_of(value) == w.TEXT or family_of(value) == w.FLOAT
    )


def _is_a_word(value: Word) -> bool:
    """Whether it is text or a member."""
    if value & 7 == w.NUMBERED:
        return value & 0xFFFF != w.FALSE
    return (value & 7 == w.SYMBOL and _is_simple(value)) or family_of(value) == w.TEXT


def _kind(about: int, option: Word) -> int:
    kind, family = fold(_PARTS, about), family_of(option)
    if option == w.NONE or option & 7 == w.NUMBERED or _is_a_word(option):
        return fold(kind, value_code(option) ^ _NONE ^ _PARTS)
    if family and family != w.FLOAT and not _is_plain_object(option):
        for at in range(0, compared_length(option), 8):
            if _is_a_word(peek(items_of(option), at)):
                return fold(kind, value_code(peek(items_of(option), at)) ^ _NONE ^ _PARTS)
    return kind


def move_of(about: Word, option: Word) -> int:
    """A move takes 63 bits, so it is never a word. With no `about`, in a game with hooks, a number is its own move."""
    if about == w.NONE:
        if option & 7 == 0 or option & 0xFFFF == w.FALSE:
            return whole_number(option)
        about = w.TEXT_SYMBOL | 1 << 16
    code = value_code(option)
    return (_kind(value_code(about), option) >> 1 | 1) << KIND_SHIFT | code


def _digest(total: int, value: Word, met: Word) -> int:
    """`met` lists the objects that can change, in the order met, so that aliases count and cycles end."""
    family = family_of(value)
    if not family or (
        peek16(value, w.FLAGS) & w.CONSTANT and not peek16(value, w.FLAGS) & w.HASHABLE and family != w.FLOAT
    ):
        return mixed_bits(total + STEP ^ value)
    if family == w.FLOAT:
        return mixed_bits(total + STEP ^ peek(value, w.BITS))
    if not peek16(value, w.FLAGS) & w.HASHABLE:
        if find(met, value - 1) >= 0:
            return mixed_bits(total + STEP ^ find(met, value - 1) + 7)
        add_key(met, value - 1)
    if is_too_deep():
        return 0
    if family == w.SET:
        sort_set(value)
    total = mixed_bits(total + STEP ^ peek16(value, w.CLASS) << 32 ^ peek32(value, w.LENGTH) + 3)
    for at in range(0, peek32(value, w.LENGTH), 8):
        total = _digest(total, peek(items_of(value), at), met)
        if family == w.DICT or family == w.COUNTER:
            total = _digest(total, peek(items_of(value) + peek(value, w.ROOM), at), met)
    return total


def give_fingerprint(parts: Word, state: Word, met: Word) -> None:
    """Answer with a hash of `parts` and the pause, in which the state itself is only a name. `met` is an empty set."""
    add_key(met, state - 1)
    pause = pick(get(w.TURN) >= 0, get(w.PAUSE_AT), w.NONE)
    put(w.ANSWER, _digest(_digest(get(w.TURN), parts, met), pause, met))
