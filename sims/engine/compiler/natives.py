"""Functions whose compiled form is written as LLVM instructions. Numba hears of them at the first compile."""

from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir

INT = ir.IntType(64)
BYTE = ir.IntType(8)
POINTER = BYTE.as_pointer()


class Native(NamedTuple):
    function: Callable[..., Any]
    arity: int
    returns: Any
    emit: Callable[..., Any]
    only_whole: bool


unregistered: list[Native] = []


def native(
    function: Callable[..., Any], arity: int, returns: Any, emit: Callable[..., Any], only_whole: bool = False
) -> None:
    """Have compiled calls of `function` replaced with the instructions that `emit` writes.

    `returns` is `int`, `float`, `bool`, None, a layout or a vector's LLVM type. `only_whole` refuses other arguments.
    """
    unregistered.append(Native(function, arity, returns, emit, only_whole))
    function.is_native = True  # type: ignore[attr-defined]


def cast(context: Any, builder: Any, value: Any, kind: Any, to: str = "int64") -> Any:
    from numba import types

    return context.cast(builder, value, kind, getattr(types, to))


def address_in(builder: Any, start: Any, offset: Any, pointee: Any = BYTE) -> Any:
    offset = INT(offset) if isinstance(offset, int) else offset
    return builder.bitcast(builder.gep(start, [offset], inbounds=True), pointee.as_pointer())
