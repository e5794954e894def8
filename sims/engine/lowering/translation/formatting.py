"""F-strings, `%` and `.format`, whose patterns are read before play."""

import ast
import dataclasses
import re
import string
from typing import Any, NoReturn

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.model.shapes import is_written
from sims.engine.lowering.translation.calls import attribute, call, call_method, helper
from sims.engine.lowering.translation.dispatch import split
from sims.engine.lowering.translation.iteration import unpacked
from sims.engine.lowering.translation.storage import Instruction
from sims.engine.lowering.translation.values import Static, Value
from sims.engine.lowering.translation.writer import EXPRESSIONS, Writer, translates

Part = tuple[Value, str, str]  # a value, its conversion and its format
_FORMAT = re.compile(r"(?:(.)?([<>^]))?(\+?)(0?)(\d*)(?:\.(\d)(?=[f%]))?([dsf%]?)")
_PERCENT = re.compile(r"%([-+]?0?\d*(?:\.\d+)?)(.)")


def _refuse(pattern: str) -> NoReturn:
    raise Unsupported(f"The format {pattern}", "Leave it out, or move the text to describe_move.")


def _joined(t: Writer, parts: list[Part]) -> Value:
    if all(type(value.known) in (str, int) and not conversion + form for value, conversion, form in parts):
        return t.constant("".join(str(value.known) for value, _, _ in parts))
    letters = helper(t, "no letters")
    for value, conversion, form in parts:
        if conversion not in ("", "r", "s"):
            _refuse(f"!{conversion}")
        if conversion == "r" or (conversion and form):
            value = call(t, Static(repr if conversion == "r" else str), [value])
        if not form:
            helper(t, "spell", letters, value)
            continue
        found = _FORMAT.fullmatch(form)
        if not found or (found[4] and found[2]):
            _refuse(form)
        fill, align, sign, zero, width, decimals, kind = found.groups()
        layout = ord(fill or zero or " "), align or "=" * len(zero), int(width or 0)
        helper(t, "spell as", letters, value, *map(t.constant, (kind, sign, int(decimals or 6), *layout)))
    return helper(t, "text", letters)


@translates(EXPRESSIONS, ast.JoinedStr)
def _f_string(t: Writer, node: ast.JoinedStr) -> Value:
    parts: list[Part] = []
    for part in node.values:
        if not isinstance(part, ast.FormattedValue):
            parts.append((t.evaluate(part), "", ""))
            continue
        value, form = t.evaluate(part.value), t.evaluate(part.format_spec).known if part.format_spec else ""
        if not isinstance(form, str):
            _refuse("that is worked out in play")
        parts.append((value, chr(part.conversion) if part.conversion > 0 else "", form))
    return _joined(t, parts)


def _pattern(given: Value) -> str:
    if not isinstance(given.known, str):
        raise Unsupported("A pattern that varies, in % or .format,", "Use an f-string.")
    return given.known


@Instruction
def with_braces(t: Writer, pattern: Value, /, *args: Value, **named: Value) -> Value:
    parts: list[Part] = []
    given, count = {str(place): value for place, value in enumerate(args)} | named, 0
    for text, name, form, conversion in string.Formatter().parse(_pattern(pattern)):
        parts.append((t.constant(text), "", ""))
        if name is not None:
            parts.append((given.get(name or str(count)) or _refuse(f"{{{name}}}"), conversion or "", form or ""))
            count += 1
    return _joined(t, parts)


@Instruction
def with_percents(t: Writer, pattern: Value, given: Value) -> Value:
    first, *rest = _PERCENT.split(_pattern(pattern))
    count = sum(kind != "%" for kind in rest[1::3])
    if "%" in first + "".join(rest[2::3]) or not set(rest[1::3]) <= set("%sdfr"):
        _refuse(pattern.known)

    def fill(part: Value, is_tuple: bool) -> Value:
        values = list(unpacked(t, part if is_tuple else t.group([part]), count))
        parts: list[Part] = [(t.constant(first), "", "")]
        for flags, kind, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            value, form = t.constant("%") if kind == "%" else values.pop(0), flags.replace("-", "<")
            if kind in "df":
                parts.append((helper(t, "as whole", value) if kind == "d" else value, "", form + kind))
            elif not re.fullmatch(r"(-?[1-9]\d*)?", flags):
                _refuse(pattern.known)
            else:
                parts.append((value, "r" if kind == "r" else "s", f">{form}" if form.isdigit() else form))
            parts.append((t.constant(text), "", ""))
        return _joined(t, parts)

    return split(t, given, lambda kind: issubclass(kind.shape.cls, tuple), fill)


def _has_own(cls: type, name: str) -> bool:
    method = getattr(cls, name)
    return is_written(method) and method.__module__ not in ("collections", "enum")


@Instruction
def has_own(t: Writer, value: Value, name: Value) -> Value:
    """Whether the value's class has a method of that name that someone wrote."""
    return split(t, value, lambda kind: _has_own(kind.shape.cls, name.known), lambda _, answer: t.constant(answer))


@Instruction
def own_text(t: Writer, value: Value, name: Value) -> Value:
    def run(part: Value, cls: Any) -> Value:
        return call(t, Static(getattr(cls, name.known)), [part]) if _has_own(cls, name.known) else t.fail()

    return split(t, value, lambda kind: kind.shape.cls, run)


@Instruction
def member_text(t: Writer, member: Value, way: Value) -> Value:
    """`way` is `str` or `repr`."""

    def look_up(part: Value, cls: Any) -> Value:
        if way.known is str and any(format(each) != str(each) for each in cls):
            raise Unsupported(f"A member of {cls.__name__} as text", "Use its .name or its .value.")
        words = t.constants.at(t.constants.place((cls, way.known), {each: way.known(each) for each in cls}))
        return call_method(t, t.constant(words), "__getitem__", [part])

    return split(t, member, lambda kind: kind.shape.cls, look_up)


@Instruction
def spell_parts(t: Writer, letters: Value, value: Value) -> None:
    """`repr` of a list, a tuple, a dict or a dataclass."""

    def spell(part: Value, cls: Any) -> None:
        if _has_own(cls, "__repr__"):
            helper(t, "spell", letters, own_text(t, part, t.constant("__repr__")))
            return
        if cls in (list, tuple, dict):
            helper(t, "spell items", letters, part, *map(t.constant, {list: "[]", tuple: "()", dict: "{}"}[cls]))
            return
        if dataclasses.is_dataclass(cls) and cls.__repr__ is not object.__repr__:
            names = [field.name for field in dataclasses.fields(cls) if field.repr]
        elif not (names := getattr(cls, "_fields", [])) or ".lowering." in cls.__module__:
            raise Unsupported(f"A {cls.__name__} as text", "Put its parts in the f-string, or use describe_move.")
        helper(t, "spell", letters, t.constant(f"{cls.__qualname__}("))
        for place, name in enumerate(names):
            helper(t, "spell", letters, t.constant(f"{', ' * bool(place)}{name}="))
            helper(t, "spell exactly", letters, attribute(t, part, name))
        helper(t, "spell", letters, t.constant(")"))

    split(t, value, lambda kind: kind.shape.cls, spell)
