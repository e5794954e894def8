"""Small functions that compile to a few machine instructions. The Python bodies define what those must give."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir

from sims.engine.compiler.natives import INT, cast, native

WORDS_SEARCHED = 32
_WORD = 2**64 - 1
_WIDE = ir.IntType(128)
_SLOW_PDEP = ("bdver4", "znver1", "znver2")  # these have the instruction, but take hundreds of cycles over it
F = TypeVar("F", bound=Callable[..., int])


def signed(number: int) -> int:
    """The low 64 bits of `number`, as compiled code holds them."""
    return ((number + 2**63) & _WORD) - 2**63


def _compiled_as(instructions: Callable[..., Any]) -> Callable[[F], F]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = [cast(context, builder, arg, kind) for arg, kind in zip(args, signature.args, strict=True)]
        return instructions(context, builder, *words)

    def register(function: F) -> F:
        native(function, function.__code__.co_argcount, int, emit, only_whole=True)
        return function

    return register


def _product(builder: Any, left: Any, right: Any) -> tuple[Any, Any]:
    wide = builder.mul(builder.zext(left, _WIDE), builder.zext(right, _WIDE))
    return builder.trunc(builder.lshr(wide, _WIDE(64)), INT), builder.trunc(wide, INT)


@_compiled_as(lambda context, builder, left, right: builder.add(left, right))
def wrapping_add(left: int, right: int) -> int:
    return signed(left + right)


@_compiled_as(lambda context, builder, left, right: _product(builder, left, right)[0])
def high_product(left: int, right: int) -> int:
    """The high half of the unsigned 128-bit product."""
    return signed((left & _WORD) * (int(right) & _WORD) >> 64)


@_compiled_as(lambda context, builder, left, right: builder.xor(*_product(builder, left, right)))
def folded_product(left: int, right: int) -> int:
    """The two halves of the unsigned 128-bit product, combined by exclusive or."""
    product = (left & _WORD) * (right & _WORD)
    return signed(product ^ product >> 64)


@_compiled_as(lambda context, builder, bits: builder.ctpop(bits))
def count_bits(bits: int) -> int:
    """How many members a set has, when it is held as the bits of a whole number.

    >>> count_bits(0b10110)
    3
    """
    return (int(bits) & _WORD).bit_count()


def _trailing_zeros(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, ir.IntType(1)(0))


@_compiled_as(lambda context, builder, bits: _trailing_zeros(builder, bits))
def lowest_bit(bits: int) -> int:
    """The position of the lowest bit that is set, or 64 if none is.

    >>> lowest_bit(0b10100)
    2
    """
    return int(bits & -bits).bit_length() - 1 if bits else 64


def _select(context: Any, builder: Any, bits: Any, rank: Any) -> Any:
    _, processor, features = context.codegen().magic_tuple()
    rank = builder.and_(rank, INT(63))
    if "+bmi2" in features and processor not in _SLOW_PDEP:
        pdep = builder.module.declare_intrinsic("llvm.x86.bmi.pdep.64", (), ir.FunctionType(INT, [INT, INT]))
        chosen = builder.call(pdep, [builder.shl(INT(1), rank), bits])
        # Knowing that at most one bit is set, the compiler turns `1 << nth_bit(...)` back into `chosen`.
        builder.assume(builder.icmp_unsigned("<", builder.ctpop(chosen), INT(2)))
        return _trailing_zeros(builder, chosen)
    exists = builder.icmp_unsigned("<", rank, builder.ctpop(bits))
    position = INT(0)
    for width in (32, 16, 8, 4, 2, 1):  # a binary search without branches
        below = builder.ctpop(builder.and_(builder.lshr(bits, position), INT((1 << width) - 1)))
        beyond = builder.icmp_unsigned(">=", rank, below)
        rank = builder.select(beyond, builder.sub(rank, below), rank)
        position = builder.select(beyond, builder.add(position, INT(width)), position)
    return builder.select(exists, position, INT(64))


@_compiled_as(_select)
def nth_bit(bits: int, n: int) -> int:
    """The position of the n-th lowest bit that is set, counting from 0 to 63; or 64 if there are too few.

    >>> nth_bit(0b10110, 2)
    4
    """
    bits = int(bits) & _WORD
    for _ in range(n & 63):
        bits &= bits - 1
    return lowest_bit(bits)


def is_raised(flag: Any) -> bool:
    """Whether another thread has set `flag[0]`. The load is atomic, as a plain one is hoisted out of loops."""
    return bool(flag[0])


def _emit_is_raised(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.icmp_signed("!=", builder.load_atomic(args[0], "monotonic", 8), INT(0))


native(is_raised, 1, bool, _emit_is_raised)


def place_among(words: Any, word: int) -> int:
    """Where `word` first is among the first `WORDS_SEARCHED` of an array that has so many; or else that count."""
    return [*words[:WORDS_SEARCHED].tolist(), word].index(word)


def _emit_place_among(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row, index = ir.VectorType(INT, WORDS_SEARCHED), ir.IntType(32)
    start = builder.extract_value(args[0], context.data_model_manager[signature.args[0]].get_field_position("data"))
    word = builder.insert_element(row(None), cast(context, builder, args[1], signature.args[1]), index(0))
    words = builder.shuffle_vector(word, word, ir.VectorType(index, WORDS_SEARCHED)(None))
    equal = builder.icmp_signed("==", builder.load(builder.bitcast(start, row.as_pointer()), align=8), words)
    return builder.zext(_trailing_zeros(builder, builder.bitcast(equal, ir.IntType(WORDS_SEARCHED))), INT)


native(place_among, 2, int, _emit_place_among)
