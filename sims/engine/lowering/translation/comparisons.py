"""Truth, equality, identity and order."""

import operator
from typing import Any

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.machine import comparing
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.constants import UNSET
from sims.engine.lowering.model.kinds import Kind, Kinds
from sims.engine.lowering.model.shapes import Shape
from sims.engine.lowering.translation.arithmetic import number_sort
from sims.engine.lowering.translation.calls import attribute, call, call_method, helper
from sims.engine.lowering.translation.dispatch import class_member, fraction, is_library_record, split, whole
from sims.engine.lowering.translation.records import read_field
from sims.engine.lowering.translation.storage import Instruction, is_text_member, item_at
from sims.engine.lowering.translation.values import UNKNOWN, Bit, Group, Real, Static, Value, is_tuple
from sims.engine.lowering.translation.writer import Writer

MOST_OPENED = 6
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


def _is_sure(value: Value) -> bool:
    return value.known is None or isinstance(value.known, int | float | str) or isinstance(value, Static)


def negated(t: Writer, bit: Bit) -> Bit:
    return Bit(t.op(f"xor i1 {bit.ir}, true", "i1")) if bit.known is UNKNOWN else t.bit(t.constant(not bit.known))


def truth(t: Writer, value: Value) -> Bit:
    if isinstance(value, Bit):
        return value
    if _is_sure(value) or not (t.has_word(value) or isinstance(value, Group)):
        return t.bit(t.constant(bool(value.known)))
    if is_tuple(value):
        return t.bit(t.constant(bool(value.items)))

    def test_of(kind: Kind) -> Any:
        shape = kind.shape
        own = [each for name in ("__bool__", "__len__") if (each := class_member(t, kind, name)) is not UNSET]
        if shape.cls is str:
            return bool(shape.family) or str
        return bool if shape.cls is bool else number_sort(kind) or (own[0] if own else shape.cls is not type(None))

    def test(part: Value, how: Any) -> Value:
        if isinstance(how, bool):
            return t.constant(how)
        if how is float:
            return Bit(t.op(f"fcmp une double {t.real(part)}, 0.0", "i1"))
        if how is str:
            return t.compare("ne", t.word(part).ir, t.constants.symbol(""))
        if how in (bool, int):
            return t.bit(part) if how is bool else t.compare("ne", whole(t, part).ir, 0)
        return truth(t, call(t, Static(how), [part]))

    return t.bit(split(t, value, test_of, test))


def _may_be_equal(one: Kind, other: Kind) -> bool:
    """Whether two different words of these kinds can be equal."""
    first, second = one.shape, other.shape
    if number_sort(one) and number_sort(other):
        return first is not second or first.cls is float
    tables = {first.family, second.family} == {w.DICT, w.COUNTER}
    return tables or (first.family == second.family and first.family not in (0, w.OBJECT))


def _as_plain_text(t: Writer, value: Value) -> Value:
    """A member of a StrEnum equals its text."""
    return split(t, value, is_text_member, lambda part, is_member: attribute(t, part, "value") if is_member else part)


def small_form(t: Writer, kinds: Kinds) -> Shape | int | None:
    """The one dataclass, or the one length of tuple, that they all have, if its parts are few and need no object."""
    forms = {kind.shape if kind.shape.family == w.VALUE else kind.length for kind in kinds}
    form = forms.pop() if len(forms) == 1 else None
    count = form.compared if isinstance(form, Shape) else form or 0
    if not 0 < count <= MOST_OPENED or any(is_library_record(kind.shape.cls) for kind in kinds):
        return None
    if isinstance(form, Shape) and not form.certain.issuperset(form.fields[:count]):
        return None
    is_nested = any(part.shape.family for kind in kinds for at in range(count) for part in t.facts.read(kind, at))
    return None if is_nested else form


def _parts_of(t: Writer, value: Value, form: Shape | int) -> Group:
    if isinstance(form, Shape):
        return t.group([read_field(t, value, t.facts.kind(form), name) for name in form.fields[: form.compared]])
    return value if is_tuple(value) else t.group([item_at(t, value, t.constant(at)) for at in range(form)])


def _opened(t: Writer, left: Value, right: Value, ordering: bool = False) -> tuple[Value, Value]:
    """Small tuples or dataclasses of plain parts as groups, which are compared with no call."""
    form = small_form(t, kinds := t.kinds(left) | t.kinds(right))
    if form is None or (ordering and isinstance(form, Shape)):
        return left, right
    if any(class_member(t, kind, "__lt__") is not UNSET for kind in kinds if ordering):
        return left, right
    return _parts_of(t, left, form), _parts_of(t, right, form)


def _equal_or_none(t: Writer, left: Value, right: Value) -> Bit:
    """With None out of the way, small tuples can be opened."""

    def with_left(one: Value, is_none: bool) -> Value:
        def with_right(other: Value, too: bool) -> Value:
            return t.constant(is_none and too) if is_none or too else equal(t, one, other)

        return split(t, right, t.facts.none.__contains__, with_right)

    return t.bit(split(t, left, t.facts.none.__contains__, with_left))


def equal(t: Writer, left: Value, right: Value) -> Bit:
    if _is_sure(left) and _is_sure(right):
        return t.bit(t.constant(bool(left.known == right.known)))
    if (t.kinds(left) | t.kinds(right)) & (t.facts.text | t.facts.built_text):
        left, right = _as_plain_text(t, left), _as_plain_text(t, right)
    ones, others = t.kinds(left), t.kinds(right)
    for kind in ones | others:
        if is_library_record(kind.shape.cls):
            raise Unsupported("Comparing a range, an array or a view of a dict so", "Make a list or a set of it first.")
    sorts = {number_sort(kind) for kind in ones | others}
    if sorts == {int}:
        return t.compare("eq", whole(t, left).ir, whole(t, right).ir)
    if (isinstance(left, Real) or isinstance(right, Real)) and None not in sorts:
        return Bit(t.op(f"fcmp oeq double {fraction(t, left)}, {fraction(t, right)}", "i1"))
    things = (ones | others) - t.facts.none
    if (ones | others) & t.facts.none and things and all(kind.shape.family in (w.TUPLE, w.VALUE) for kind in things):
        return _equal_or_none(t, left, right)
    left, right = _opened(t, left, right)
    if isinstance(left, Group) and isinstance(right, Group):
        result = t.bit(t.constant(len(left.items) == len(right.items)))
        for one, other in zip(left.items, right.items, strict=False) if result.known else ():
            result = Bit(t.op(f"and i1 {result.ir}, {equal(t, one, other).ir}", "i1"))
        return result
    if any(_may_be_equal(one, other) for one in ones for other in others):
        return t.compare("ne", t.routine(comparing.equal, t.word(left).ir, t.word(right).ir), 0)
    return identical(t, left, right)


def identical(t: Writer, left: Value, right: Value) -> Bit:
    if _is_sure(left) and _is_sure(right):
        return t.bit(t.constant(type(left.known) is type(right.known) and bool(left.known == right.known)))
    if not (t.has_word(left) and t.has_word(right)):
        return t.bit(t.constant(left is right))
    shared = t.kinds(left) & t.kinds(right)
    if shared and (isinstance(left, Group | Real) or isinstance(right, Group | Real)):
        raise Unsupported("`is` between tuples or floats", "Compare them with ==.")
    return t.compare("eq", t.word(left).ir, t.word(right).ir) if shared else t.bit(t.constant(False))


def _ordered_numbers(t: Writer, how: str, left: list[Value], right: list[Value]) -> Bit:
    """With no branch, as which part decides can't be predicted."""
    result = "true" if how[1] == "e" else "false"
    for one, other in zip(reversed(left), reversed(right), strict=True):
        pair = whole(t, one).ir, whole(t, other).ir
        result = t.op(f"select i1 {t.compare('eq', *pair).ir}, i1 {result}, i1 {t.compare(f's{how}', *pair).ir}", "i1")
    return Bit(result)


@Instruction
def is_one_word(t: Writer, value: Value) -> Value:
    """Whether it is sure to need no object, so that it is quick to compare."""
    return t.constant(t.has_word(value) and not any(kind.shape.family for kind in t.kinds(value)))


@Instruction
def is_quickly_compared(t: Writer, items: Value, wanted: Value) -> Value:
    """Whether to compare `wanted` with one of the items takes a few instructions, and can't fail."""
    if not t.has_word(wanted):
        return t.constant(False)
    kinds = t.facts.items(t.kinds(items)) | t.kinds(wanted)
    return t.constant(not any(kind.shape.family for kind in kinds) or bool(small_form(t, kinds - t.facts.none)))


def ordered(t: Writer, how: str, left: Value, right: Value) -> Bit:
    """`how` is lt, le, gt or ge."""
    if isinstance(left.known, int | float) and isinstance(right.known, int | float):
        return t.bit(t.constant(getattr(operator, how)(left.known, right.known)))
    left, right = _opened(t, left, right, ordering=True)
    if is_tuple(left) and is_tuple(right) and len(left.items) == len(right.items) > 0:
        if all(kind.shape.is_whole for item in (*left.items, *right.items) for kind in t.kinds(item)):
            return _ordered_numbers(t, how, left.items, right.items)
        first, rest = (left.items[0], right.items[0]), (t.group(left.items[1:]), t.group(right.items[1:]))
        tail = (lambda: ordered(t, how, *rest)) if rest[0].items else lambda: t.constant(how[1] == "e")
        return t.bit(t.choose(equal(t, *first), tail, lambda: ordered(t, how, *first)))

    def way(kind: Kind, name: str) -> Any:
        method = class_member(t, kind, f"__{name}__")
        is_object = kind.shape.family > 0 or issubclass(kind.shape.cls, str)
        return method if method is not UNSET else number_sort(kind) or (object if is_object else None)

    def with_left(first: Value, sort: Any) -> Value:
        def with_right(second: Value, other: Any) -> Value:
            if other not in (int, float, object, None):
                return truth(t, call(t, Static(other), [second, first]))
            if sort is int is other:
                return t.compare(f"s{how}", whole(t, first).ir, whole(t, second).ir)
            if {sort, other} <= {int, float}:
                return Bit(t.op(f"fcmp o{how} double {fraction(t, first)}, {fraction(t, second)}", "i1"))
            if sort is object is other:
                return t.compare(f"s{how}", t.routine(comparing.order, t.word(first).ir, t.word(second).ir, 0), 0)
            return t.fail()

        if sort in (int, float, object, None):
            return split(t, right, lambda kind: way(kind, _MIRRORED[how]), with_right)
        return truth(t, call(t, Static(sort), [first, right]))

    return t.bit(split(t, left, lambda kind: way(kind, how), with_left))


def contains(t: Writer, container: Value, item: Value) -> Bit:
    if is_tuple(container) and len(container.items) <= 8:
        found = t.bit(t.constant(False))
        for each in container.items:
            found = Bit(t.op(f"or i1 {found.ir}, {equal(t, each, item).ir}", "i1"))
        return found
    if isinstance(container, Static) or not t.has_word(container):
        return truth(t, helper(t, "yields", container, item))

    def search(part: Value, has_method: bool) -> Value:
        return truth(t, call_method(t, part, "__contains__", [item]) if has_method else helper(t, "yields", part, item))

    return t.bit(split(t, container, lambda kind: class_member(t, kind, "__contains__") is not UNSET, search))
