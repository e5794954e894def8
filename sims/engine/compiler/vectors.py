"""Sixty-four single-precision numbers as one value, for the arithmetic of a network. Compiled only.

Every sum is taken in one fixed order and nothing is fused, so the width of a processor's registers changes no result.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol, TypeVar

from llvmlite import ir

from sims.engine.compiler.natives import INT, cast, native

LANES = 64
WORDS_COMPARED = 32
VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)
F = TypeVar("F", bound=Callable[..., Any])


class Vector(Protocol):
    def __add__(self, other: "Vector | float") -> "Vector": ...
    def __sub__(self, other: "Vector | float") -> "Vector": ...
    def __mul__(self, other: "Vector | float") -> "Vector": ...
    def __truediv__(self, other: "Vector | float") -> "Vector": ...


def _picked(builder: Any, vector: Any, places: Any) -> Any:
    mask = ir.Constant(ir.VectorType(_INDEX, len(places)), [_INDEX(place) for place in places])
    return builder.shuffle_vector(vector, vector, mask)


def operands(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """A number stands for a vector that is full of it."""

    def spread(value: Any, kind: Any) -> Any:
        number = cast(context, builder, value, kind, "float32")
        return _picked(builder, builder.insert_element(VECTOR(ir.Undefined), number, _INDEX(0)), [0] * LANES)

    return [arg if arg.type == VECTOR else spread(arg, kind) for arg, kind in zip(args, signature.args, strict=True)]


def _compiled_as(returns: Any, instructions: Callable[..., Any], raw: bool = False) -> Callable[[F], F]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = instructions(builder, *(args if raw else operands(context, builder, signature, args)))
        return context.get_dummy_value() if returns is None else value

    def register(function: F) -> F:
        native(function, function.__code__.co_argcount, returns, emit)
        return function

    return register


def _place(builder: Any, numbers: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(numbers, [builder.mul(index, INT(LANES))]), VECTOR.as_pointer())


def _total(builder: Any, vector: Any) -> Any:
    while (half := vector.type.count // 2) > 0:
        vector = builder.fadd(_picked(builder, vector, range(half)), _picked(builder, vector, range(half, 2 * half)))
    return builder.fpext(builder.extract_element(vector, _INDEX(0)), ir.DoubleType())


def _root(builder: Any, vector: Any) -> Any:
    function = builder.module.declare_intrinsic(f"llvm.sqrt.v{LANES}f32", (), ir.FunctionType(VECTOR, [VECTOR]))
    return builder.call(function, [vector])


def _either(comparison: str, builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, one, other), one, other)


def _where_positive(builder: Any, test: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, VECTOR(None)), then, otherwise)


@_compiled_as(VECTOR, lambda builder, *place: builder.load(_place(builder, *place), align=4), raw=True)
def load(numbers: Any, index: int) -> Vector:
    """Vector `index` of a run of numbers."""
    raise NotImplementedError


@_compiled_as(None, lambda builder, *args: builder.store(args[2], _place(builder, *args[:2]), align=4), raw=True)
def store(numbers: Any, index: int, vector: Vector) -> None:
    raise NotImplementedError


@_compiled_as(VECTOR, lambda builder, vector: vector)
def filled(number: float) -> Vector:
    raise NotImplementedError


@_compiled_as(float, _total)
def total(vector: Vector) -> float:
    raise NotImplementedError


@_compiled_as(VECTOR, _root)
def root(vector: Vector) -> Vector:
    raise NotImplementedError


@_compiled_as(VECTOR, partial(_either, ">"))
def larger(one: Vector, other: Vector | float) -> Vector:
    raise NotImplementedError


@_compiled_as(VECTOR, partial(_either, "<"))
def smaller(one: Vector, other: Vector | float) -> Vector:
    raise NotImplementedError


@_compiled_as(VECTOR, _where_positive)
def where_positive(test: Vector, then: Vector, otherwise: Vector) -> Vector:
    raise NotImplementedError


def _differing(builder: Any, *addresses: Any) -> Any:
    words = ir.VectorType(INT, WORDS_COMPARED).as_pointer()
    one, other = (builder.load(builder.inttoptr(address, words), align=1) for address in addresses)
    return builder.zext(builder.bitcast(builder.icmp_unsigned("!=", one, other), ir.IntType(WORDS_COMPARED)), INT)


@_compiled_as(int, _differing, raw=True)
def differing_words(address: int, other: int) -> int:
    """The set of those among the next `WORDS_COMPARED` that differ."""
    raise NotImplementedError
