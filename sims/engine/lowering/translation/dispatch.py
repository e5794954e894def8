"""Telling a value's class in play, where its kinds leave a doubt."""

import dataclasses
import enum
import inspect
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.constants import UNSET
from sims.engine.lowering.model.kinds import Kind, Kinds, in_order
from sims.engine.lowering.model.shapes import is_written
from sims.engine.lowering.translation.values import UNKNOWN, Bit, Join, Real, Static, Value, Word
from sims.engine.lowering.translation.writer import Writer

K = TypeVar("K", bound=Hashable)


def narrowed(t: Writer, value: Word, kinds: Kinds) -> Value:
    if kinds == t.facts.none:
        return t.none
    if len(kinds) == 1 and (static := next(iter(kinds)).static) is not None:
        return Static(static)
    return Word(value.ir, kinds, value.known)


def _is_of(t: Writer, word: str, kind: Kind) -> Bit:
    """The test for an object is safe only once all that isn't an object has been ruled out."""
    shape = kind.shape
    if kind.static is not None:
        return t.compare("eq", word, t.constants.symbol(kind.static))
    if shape.family:
        return t.compare("eq", t.code.load(word, w.CLASS, "head", 16), shape.mark)
    if shape.mark in (w.NONE, w.UNSET):
        return t.compare("eq", word, shape.mark)
    return t.compare("eq", t.op(f"and i64 {word}, {0xFFFF if shape.mark else 7}"), shape.mark)


def split(t: Writer, value: Value, key: Callable[[Kind], K], handle: Callable[[Any, K], Value | None]) -> Value:
    """Write `handle` once for each answer of `key` for the kinds of `value`. It may read only a kind's shape."""
    keys = {kind: key(kind) for kind in in_order(t.kinds(value))}
    answers = dict.fromkeys(keys.values())
    if len(answers) == 1 or not isinstance(value, Word):
        only = narrowed(t, value, value.kinds) if isinstance(value, Word) else value
        return handle(only, next(iter(answers))) or t.none
    tests = list({kind.shape if kind.static is None else kind: kind for kind in keys}.values())
    tests.sort(key=lambda kind: (kind.shape.family > 0, kind.shape.mark not in (w.NONE, w.UNSET)))
    starts, end, last = {answer: Join() for answer in answers}, Join(), keys[tests[-1]]
    while keys[tests[-1]] == last:
        tests.pop()
    for kind in tests:
        t.branch(_is_of(t, value.ir, kind), starts[keys[kind]], on := Join())
        t.land(on)
    t.jump(starts[last])
    for answer, start in starts.items():
        part = narrowed(t, value, frozenset(kind for kind in keys if keys[kind] == answer))
        t.attempt(end, lambda part=part, answer=answer: handle(part, answer), start)  # type: ignore[misc]
    return t.land(end)


def belongs(t: Writer, value: Value, wanted: Callable[[Kind], bool]) -> Bit:
    return t.bit(split(t, value, wanted, lambda _, answer: t.constant(answer)))


def only(t: Writer, value: Value, wanted: Callable[[Kind], bool]) -> Value:
    """`value`, in a game that fails unless it is of a wanted kind."""
    return split(t, value, wanted, lambda part, answer: part if answer else t.fail())


def whole(t: Writer, value: Value) -> Word:
    """An int, a bool or a member of an IntEnum, as an int."""
    if isinstance(value.known, int):
        return t.word(t.constant(int(value.known)))
    if isinstance(value, Bit):
        return Word(t.op(f"select i1 {value.ir}, i64 8, i64 0"), t.facts.int)
    value = only(t, value, lambda kind: kind.shape.is_whole)
    if isinstance(value, Bit) or value.known is not UNKNOWN:
        return whole(t, value)
    word = t.word(value)
    if word.kinds == t.facts.int:
        return word
    number = t.op(f"shl i64 {t.op(f'ashr i64 {word.ir}, 16')}, 3")
    if word.kinds & t.facts.int:
        number = t.op(f"select i1 {t.op(f'trunc i64 {word.ir} to i1', 'i1')}, i64 {number}, i64 {word.ir}")
    return Word(number, t.facts.int)


def untagged(t: Writer, value: Value) -> str:
    number = whole(t, value)
    return str(number.known) if number.known is not UNKNOWN else t.op(f"ashr exact i64 {number.ir}, 3")


def fraction(t: Writer, value: Value) -> str:
    """Any number, as a double."""

    def convert(part: Value, is_float: bool) -> Value:
        return part if is_float else Real(t.op(f"sitofp i64 {untagged(t, part)} to double", "double"))

    if isinstance(value.known, int):
        return t.real(t.constant(float(value.known)))
    return t.real(split(t, value, lambda kind: kind.shape.cls is float, convert))


def is_library_record(cls: type) -> bool:
    """Whether it is one of the library's named tuples, which stand for ranges and the like and not for tuples."""
    return issubclass(cls, tuple) and cls.__module__.startswith("sims.engine.lowering.")


def class_member(t: Writer, kind: Kind, name: str) -> Any:
    """What an instance's class has under `name`, with the library standing in for built-in classes; or UNSET."""
    cls = kind.shape.cls
    if kind.static is not None or kind.shape.mark == w.UNSET:
        return UNSET
    if name == "_replace" and hasattr(cls, "_fields"):
        return t.program.twins[dataclasses.replace]
    for base in cls.__mro__[:1] if is_library_record(cls) else cls.__mro__:
        found = inspect.getattr_static(t.program.twins.get(("methods", base), object), name, UNSET)
        if found is not UNSET and found is not vars(object).get(name):
            return found
        if name not in vars(base) or base is object:
            continue
        found = vars(base)[name]
        inner = getattr(found, "__func__", found)
        if getattr(inner, "__qualname__", "").endswith("_from_lt"):  # from total_ordering
            return t.program.twins[inner.__qualname__.strip("_")]
        is_own = is_written(inner) and inner.__module__ not in ("enum", "collections", "dataclasses")
        if is_own or not callable(inner) or isinstance(inner, type | enum.Enum):
            return found
        if name[:2] != "__":
            raise Unsupported(f"The method {name} of a {base.__name__}", "Write it out with a loop.")
        return UNSET
    return UNSET
