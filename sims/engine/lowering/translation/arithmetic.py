"""Operators on numbers. A whole number that leaves 61 bits fails, and the file as written then plays that game."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from sims.engine.lowering.machine import numbers
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.constants import UNSET
from sims.engine.lowering.model.kinds import Kind
from sims.engine.lowering.translation.calls import call, guard, helper
from sims.engine.lowering.translation.dispatch import class_member, fraction, split, untagged, whole
from sims.engine.lowering.translation.values import UNKNOWN, Bit, Real, Static, Value, Word, is_tuple
from sims.engine.lowering.translation.writer import Writer

NAMES = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv", ast.Mod: "mod"},
    **{ast.Pow: "pow", ast.LShift: "lshift", ast.RShift: "rshift", ast.BitAnd: "and", ast.BitOr: "or"},
    **{ast.BitXor: "xor", ast.MatMult: "matmul"},
}
_CHECKED = "{i64, i1}"
DECLARATIONS = "\n".join(
    [f"declare {_CHECKED} @llvm.s{name}.with.overflow.i64(i64, i64)" for name in ("add", "sub", "mul")]
    + ["declare i1 @llvm.expect.i1(i1, i1)"]
)


def number_sort(kind: Kind) -> type | None:
    return int if kind.shape.is_whole else float if kind.shape.cls is float else None


def _checked(t: Writer, name: str, left: str, right: str) -> str:
    result = t.op(f"call {_CHECKED} @llvm.s{name}.with.overflow.i64(i64 {left}, i64 {right})", _CHECKED)
    word, overflowed = t.op(f"extractvalue {_CHECKED} {result}, 0"), t.op(f"extractvalue {_CHECKED} {result}, 1", "i1")
    t.require(Bit(t.op(f"xor i1 {overflowed}, true", "i1")))
    return word


def _whole_result(t: Writer, name: str, left: Word, right: Word) -> str:
    by = 0 if right.known is UNKNOWN else right.known
    if name in ("and", "or", "xor") or (name in ("add", "sub") and t.frame.is_library and abs(by) == 1):
        return t.op(f"{name} i64 {left.ir}, {right.ir}")
    if name in ("add", "sub", "mul"):
        return _checked(t, name, left.ir, untagged(t, right) if name == "mul" else right.ir)
    if name in ("mod", "floordiv") and by > 0 and by & by - 1 == 0:
        mask, shift = 8 * by - 8, by.bit_length() - 1
        return t.op(
            f"and i64 {left.ir}, {mask}" if name == "mod" else f"and i64 {t.op(f'ashr i64 {left.ir}, {shift}')}, -8"
        )
    if name in ("mod", "floordiv"):
        t.require(t.compare("ne", right.ir, 0))
        if name == "mod":
            return t.routine(numbers.modulo, left.ir, right.ir)
        return _checked(t, "mul", t.routine(numbers.floor_quotient, left.ir, right.ir), "8")
    t.require(t.compare("sge", right.ir, 0))
    count = untagged(t, right)
    count = t.op(f"select i1 {t.compare('slt', count, 63).ir}, i64 {count}, i64 63")
    if name == "rshift":
        return t.op(f"and i64 {t.op(f'ashr i64 {left.ir}, {count}')}, -8")
    shifted = t.op(f"shl i64 {left.ir}, {count}")
    t.require(t.compare("eq", t.op(f"ashr i64 {shifted}, {count}"), left.ir))
    return shifted


def _of_wholes(t: Writer, name: str, left: Value, right: Value) -> Value:
    if name == "pow":
        return helper(t, "whole power", whole(t, left), whole(t, right))
    if name == "truediv":
        for each in (left, right):  # beyond this, Python divides more exactly than two floats do
            t.require(t.compare("ult", t.op(f"add i64 {whole(t, each).ir}, {8 << 53}"), 16 << 53))
        return _of_floats(t, name, left, right)
    if name in ("and", "or", "xor") and t.kinds(left) & t.kinds(right) & t.facts.bool:

        def with_left(first: Value, is_bool: bool) -> Value:
            def with_right(second: Value, too: bool) -> Value:
                if is_bool and too:
                    return Bit(t.op(f"{name} i1 {t.bit(first).ir}, {t.bit(second).ir}", "i1"))
                return _of_wholes(t, name, whole(t, first), whole(t, second))

            return split(t, right, t.facts.bool.__contains__, with_right)

        return split(t, left, t.facts.bool.__contains__, with_left)
    return Word(_whole_result(t, name, whole(t, left), whole(t, right)), t.facts.int)


def _of_floats(t: Writer, name: str, left: Value, right: Value) -> Value:
    one, other = fraction(t, left), fraction(t, right)
    if name in ("truediv", "floordiv", "mod"):
        t.require(Bit(t.op(f"fcmp une double {other}, 0.0", "i1")))
    if name in ("add", "sub", "mul", "truediv"):
        return Real(t.op(f"f{name.removeprefix('true')} double {one}, {other}", "double"))
    return helper(t, f"float {name}", Real(one), Real(other)) if name in ("floordiv", "mod", "pow") else t.fail()


def _folded(t: Writer, work: Callable[..., Any], left: Any, right: Any) -> Value | None:
    if not all(type(each) in (int, bool, float) for each in (left, right)) or (abs(right) > 64 and work in _GROWING):
        return t.constant(left + right) if type(left) is str is type(right) and work is operator.add else None
    try:
        result = work(left, right)
    except (ArithmeticError, TypeError, ValueError):
        return None
    return (
        t.constant(result)
        if isinstance(result, float) or (isinstance(result, int) and abs(result) <= w.LARGEST)
        else None
    )


_GROWING = (operator.pow, operator.lshift)


def binary(t: Writer, name: str, left: Value, right: Value, in_place: bool = False) -> Value:
    if isinstance(left, Static) and isinstance(right, Static) and name == "or":
        return Static(left.known | right.known)
    if folded := _folded(t, getattr(operator, f"__{name}__"), left.known, right.known):
        return folded
    guard(t, name, left, right)
    if name == "add" and is_tuple(left) and is_tuple(right):
        return t.group([*left.items, *right.items])

    def method(kind: Kind, prefixes: tuple[str, ...]) -> Any:
        found = (class_member(t, kind, f"__{prefix}{name}__") for prefix in prefixes)
        return number_sort(kind) or next((each for each in found if each is not UNSET), None)

    def with_left(first: Value, sort: Any) -> Value:
        def with_right(second: Value, other: Any) -> Value:
            if other in (int, float):
                return (
                    (_of_wholes if sort is int is other else _of_floats)(t, name, first, second) if sort else t.fail()
                )
            return call(t, Static(other), [second, first]) if other else t.fail()

        if sort in (int, float, None):
            return split(t, right, lambda kind: method(kind, ("r",)), with_right)
        return call(t, Static(sort), [first, right])

    return split(t, left, lambda kind: method(kind, ("i", "") if in_place else ("",)), with_left)


def unary(t: Writer, name: str, value: Value) -> Value:
    if type(value.known) in (int, float) and (name != "invert" or isinstance(value.known, int)):
        return t.constant(getattr(operator, name)(value.known))

    def work(part: Value, sort: Any) -> Value:
        if sort is int:
            return whole(t, part) if name == "pos" else binary(t, "sub", t.constant(0 if name == "neg" else -1), part)
        if sort is float and name != "invert":
            return part if name == "pos" else Real(t.op(f"fneg double {t.real(part)}", "double"))
        return t.fail() if sort in (UNSET, float) else call(t, Static(sort), [part])

    return split(t, value, lambda kind: number_sort(kind) or class_member(t, kind, f"__{name}__"), work)
