"""The library's instructions that look at classes, floats and text, and the built-in functions that are written so."""

import collections
import dataclasses
from typing import Any

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.machine import comparing
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.constants import UNSET
from sims.engine.lowering.translation.calls import attribute, call, call_method, set_attribute
from sims.engine.lowering.translation.comparisons import equal
from sims.engine.lowering.translation.conditions import classes_in, instance_test
from sims.engine.lowering.translation.dispatch import belongs, fraction, only, split
from sims.engine.lowering.translation.iteration import members_of, sequence
from sims.engine.lowering.translation.records import fields_of
from sims.engine.lowering.translation.storage import Instruction, column, table_of
from sims.engine.lowering.translation.values import UNKNOWN, Bit, Bound, Closure, Real, Static, Value, Word
from sims.engine.lowering.translation.writer import Writer

FLOAT_FUNCTIONS = {
    **dict.fromkeys(("sqrt", "log", "log2", "log10", "exp", "sin", "cos", "tanh", "floor", "ceil", "trunc"), 1),
    **{"fabs": 1, "rint": 1, "pow": 2, "fmod": 2, "copysign": 2, "fma": 3},
}
DECLARATIONS = "\n".join(
    f"declare double @{name}({', '.join(['double'] * count)}) nounwind memory(none)"
    for name, count in FLOAT_FUNCTIONS.items()
)


@Instruction
def of_floats(t: Writer, name: Value, *args: Value) -> Value:
    """A function of C's library."""
    given = ", ".join([f"double {fraction(t, arg)}" for arg in args])
    return Real(t.op(f"call double @{name.known}({given})", "double"))


@Instruction
def as_float(t: Writer, number: Value) -> Value:
    return Real(fraction(t, number))


@Instruction
def truncated(t: Writer, number: Value) -> Value:
    real = t.real(number)
    t.require(Bit(t.op(f"fcmp olt double {t.op(f'call double @fabs(double {real})', 'double')}, 1.0e18", "i1")))
    return Word(t.op(f"shl i64 {t.op(f'fptosi double {real} to i64')}, 3"), t.facts.int)


@Instruction
def refuse(t: Writer, what: Value, rewrite: Value) -> None:
    raise Unsupported(what.known, rewrite.known)


@Instruction
def is_instance(t: Writer, value: Value, classes: Value) -> Value:
    if not t.has_word(value):
        return t.constant(False)
    return belongs(t, value, instance_test(classes_in(classes)))


@Instruction
def type_of(t: Writer, value: Value) -> Value:
    return split(t, value, lambda kind: kind.shape.cls, lambda _, cls: Static(cls))


@Instruction
def is_callable(t: Writer, value: Value) -> Value:
    return belongs(t, value, lambda kind: callable(kind.static)) if t.has_word(value) else t.constant(True)


@Instruction
def length(t: Writer, value: Value) -> Value:
    return call_method(t, members_of(t, value), "__len__", [])


@Instruction
def members(t: Writer, value: Value) -> Value:
    return members_of(t, value)


@Instruction
def is_sure(t: Writer, value: Value) -> Value:
    """Whether the value is known before play."""
    return t.constant(value.known is not UNKNOWN)


@Instruction
def in_advance(t: Writer, source: Value) -> Value:
    """The items of `source`, all taken now. That is exact unless taking them has an effect."""
    before = t.effects
    items: Value = sequence(t, source)
    if t.effects != before:
        raise Unsupported("A generator that is read beside another", "Put it first, or make a list of it.")
    return items


@Instruction
def has_effect(t: Writer) -> None:
    t.note_effect()


def _by_name(t: Writer, owner: Value, name: Value, use: Any, otherwise: Any) -> Value:
    """`use(name)`, where the name may be known only in play."""
    if name.known is not UNKNOWN:
        return use(name.known)  # type: ignore[no-any-return]
    names = sorted({each for kind in t.kinds(owner) for each in fields_of(t, kind.shape)})

    def search(left: list[str]) -> Value:
        if not left:
            return otherwise()  # type: ignore[no-any-return]
        return t.choose(equal(t, name, t.constant(left[0])), lambda: use(left[0]), lambda: search(left[1:]))

    return search(names)


@Instruction
def get_attribute(t: Writer, owner: Value, name: Value, default: Value | None = None) -> Value:
    return _by_name(t, owner, name, lambda each: attribute(t, owner, each, default), t.fail)


@Instruction
def has_attribute(t: Writer, owner: Value, name: Value) -> Value:
    def test(part: Value, _: Any) -> Value:
        found = get_attribute(t, part, name, Static(UNSET.__class__))
        return (
            belongs(t, found, lambda kind: kind.static is not UNSET.__class__)
            if t.has_word(found)
            else t.constant(True)
        )

    return split(t, owner, lambda kind: kind.shape, test)


@Instruction
def put_attribute(t: Writer, owner: Value, name: Value, value: Value) -> None:
    _by_name(t, owner, name, lambda each: set_attribute(t, owner, each, value), t.fail)


@Instruction
def put_frozen_attribute(t: Writer, owner: Value, name: Value, value: Value) -> None:
    _by_name(t, owner, name, lambda each: set_attribute(t, owner, each, value, thawed=True), t.fail)


@Instruction
def replaced(t: Writer, record: Value, /, **changes: Value) -> Value:
    def rebuild(part: Value, cls: Any) -> Value:
        declared = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
        names = [each.name for each in declared if each.init] or getattr(cls, "_fields", None) or t.fail()
        return call(
            t, Static(cls), [], {name: attribute(t, part, name) for name in names if name not in changes} | changes
        )

    return split(t, record, lambda kind: kind.shape.cls, rebuild)


def _filled(t: Writer, table: Value, given: tuple[Value, ...], named: dict[str, Value]) -> Value:
    for source in given:
        call_method(t, table, "take_in", [source])
    for key, value in named.items():
        call_method(t, table, "__setitem__", [t.constant(key), value])
    return table


@Instruction
def updated(t: Writer, table: Value, /, *given: Value, **named: Value) -> None:
    more = [_filled(t, table_of(t, t.site(dict, label="named")), (), named)] if named else []
    _filled(t, table, (*given, *more), {})


@Instruction
def make_dict(t: Writer, /, *given: Value, **named: Value) -> Value:
    return _filled(t, table_of(t, t.site(dict)), given, named)


@Instruction
def make_counter(t: Writer, /, *given: Value, **named: Value) -> Value:
    return _filled(t, table_of(t, t.site(collections.Counter)), given, named)


@Instruction
def make_default_dict(t: Writer, factory: Value, /, *given: Value, **named: Value) -> Value:
    make = Static(t.constants.symbols[int(t.word(factory).ir) >> 16]) if isinstance(factory, Closure) else factory
    try:
        prototype = make.known()
    except Exception:
        raise Unsupported("This defaultdict", "Use a dict, with .get or .setdefault.") from None
    return _filled(t, table_of(t, t.site(t.constants.default_shape(prototype))), given, named)


@Instruction
def prototype_of(t: Writer, table: Value) -> Value:
    return split(t, table, lambda kind: kind.shape, lambda _, shape: t.constant(shape.prototype))


@Instruction
def partial(t: Writer, function: Value, /, *args: Value, **keywords: Value) -> Value:
    return Bound(function, list(args), keywords)


@Instruction
def letters_of(t: Writer, text: Value) -> Value:
    """The code points of a text, which read as a tuple's items do."""

    def spelt(part: Value, is_built: bool) -> Value:
        return (
            part
            if is_built
            else Word(t.routine(comparing.column_entry, w.SPELLINGS, t.word(part).ir), t.facts.built_text)
        )

    return split(
        t, only(t, text, lambda kind: issubclass(kind.shape.cls, str)), lambda kind: kind.shape.family > 0, spelt
    )


@Instruction
def as_text(t: Writer, word: Value) -> Value:
    return Word(t.word(word).ir, t.facts.text | t.facts.built_text)


@Instruction
def is_tabled(t: Writer, text: Value, *args: Value) -> Value:
    """Whether a method of `text` with these arguments can be worked out before play, for every text that it may be."""
    return t.constant(t.kinds(text) == t.facts.text and all(type(arg.known) in (str, int) for arg in args))


@Instruction
def tabled(t: Writer, method: Value, text: Value, *args: Value) -> Value:
    name, given = method.known, [arg.known for arg in args]

    def entry(symbol: Any) -> Any:
        return getattr(symbol if type(symbol) is str else "", name)(*given)

    if text.known is not UNKNOWN:
        return t.constant(entry(text.known))
    return Word(column(t, t.word(text), (name, *given), entry), t.kinds(t.constant(entry(""))))


@Instruction
def is_atom(t: Writer, value: Value) -> Value:
    """Whether it has no parts."""
    return belongs(t, value, lambda kind: kind.shape.family in (0, w.TEXT, w.FLOAT))


@Instruction
def tabled_float(t: Writer, text: Value) -> Value:
    if text.known is UNKNOWN:
        raise Unsupported("float() of text", "Work the number out at the top of the file.")
    return t.constant(float(text.known))
