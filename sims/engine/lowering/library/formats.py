"""Any value as text."""

import enum
import math
from typing import Any

from sims.engine.lowering.library.registry import stands_for
from sims.engine.lowering.library.sequences import splice
from sims.engine.lowering.library.text import MINUS, ZERO, add_text, all_letters, is_picture, no_letters, text_from
from sims.engine.lowering.machine.primitives import outlined
from sims.engine.lowering.translation.formatting import has_own, member_text, own_text, spell_parts

PLUS, POINT = map(ord, "+.")


@outlined
def add_number(letters: Any, number: int, digits: int) -> None:
    if number < 0:
        letters.append(MINUS)
    place, left = len(letters), abs(number)
    while left or len(letters) < place + digits:
        letters.insert(place, ZERO + left % 10)
        left //= 10


@outlined
def add_decimal(letters: Any, number: float, decimals: int) -> None:
    if math.copysign(1.0, number) < 0:
        letters.append(MINUS)
    assert abs(number) * 10**decimals < 1e15
    add_number(letters, round(round(abs(number), decimals) * 10**decimals), decimals + 1)
    if decimals:
        letters.insert(len(letters) - decimals, POINT)


@outlined
def add_float(letters: Any, number: float) -> None:
    """One that needs an exponent or over 15 digits is left to Python."""
    assert number == 0 or abs(number) >= 1e-4
    decimals = 1
    while round(number, decimals) != number:
        decimals += 1
    add_decimal(letters, number, decimals)


@stands_for("spell")
def spell(letters: Any, value: Any) -> None:
    if isinstance(value, enum.Enum):
        add_text(letters, member_text(value, str))
    elif isinstance(value, str):
        add_text(letters, value)
    elif value is None:
        add_text(letters, "None")
    elif isinstance(value, bool):
        add_text(letters, "True" if value else "False")
    elif isinstance(value, int):
        add_number(letters, value, 1)
    elif isinstance(value, float):
        add_float(letters, value)
    else:
        spell_object(letters, value)


@outlined
def spell_object(letters: Any, value: Any) -> None:
    assert not has_own(value, "__format__")
    add_text(letters, own_text(value, "__str__")) if has_own(value, "__str__") else spell_parts(letters, value)


@stands_for("spell exactly")
@outlined
def spell_exactly(letters: Any, value: Any) -> None:
    if isinstance(value, enum.Enum):
        add_text(letters, member_text(value, repr))
    elif isinstance(value, str):
        assert all(32 <= each < 127 or 0xC0 <= each < 0x250 or is_picture(each) for each in all_letters(value))
        assert "\\" not in value and not ("'" in value and '"' in value)
        add_text(letters, f'"{value}"' if "'" in value else f"'{value}'")
    elif value is None or isinstance(value, int | float):
        spell(letters, None if value is None else value)
    else:
        spell_parts(letters, value)


@stands_for("spell items")
def spell_items(letters: Any, items: Any, opening: str, closing: str) -> None:
    add_text(letters, opening)
    for place, item in enumerate(items):
        add_text(letters, ", " if place else "")
        spell_exactly(letters, item)
        if isinstance(items, dict):
            add_text(letters, ": ")
            spell_exactly(letters, items[item])
    add_text(letters, ",)" if isinstance(items, tuple) and len(items) == 1 else closing)


@stands_for("spell as")
def spell_as(letters: Any, value: Any, kind: str, sign: str, decimals: int, fill: int, align: str, width: int) -> None:
    """With the parts of a format."""
    start = len(letters)
    assert not isinstance(value, enum.Enum)
    if isinstance(value, str):
        assert kind in ("", "s") and not sign and align != "="
        add_text(letters, value)
    elif kind == "f" or kind == "%":
        add_decimal(letters, float(value * (100 if kind == "%" else 1)), decimals)
        add_text(letters, "%" if kind == "%" else "")
    else:
        assert kind == "" or (kind == "d" and isinstance(value, int))
        spell(letters, +value)
    if sign and letters[start] != MINUS:
        letters.insert(start, PLUS)
    if width:
        pad(letters, start, width, fill, align or ("<" if isinstance(value, str) else ">"))


@outlined
def pad(letters: Any, start: int, width: int, fill: int, align: str) -> None:
    missing = max(start + width - len(letters), 0)
    before = 0 if align == "<" else missing // 2 if align == "^" else missing
    place = start + (align == "=" and letters[start] in (PLUS, MINUS))
    splice(letters, place, place, [fill] * before)
    letters += [fill] * (missing - before)


@stands_for("as whole")
def as_whole(number: Any) -> int:
    assert not isinstance(number, str)
    return int(number)


@stands_for(str)
def to_text(value: Any = "") -> Any:
    spell(letters := no_letters(), value)
    return text_from(letters)


@stands_for(repr)
def to_exact_text(value: Any) -> Any:
    spell_exactly(letters := no_letters(), value)
    return text_from(letters)


@stands_for(bin)
def in_binary(number: int) -> Any:
    digits = [ZERO + (abs(number) >> place & 1) for place in reversed(range(max(number.bit_length(), 1)))]
    return ("-0b" if number < 0 else "0b") + text_from(digits)
