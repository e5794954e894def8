"""How separate programs meet: records by their addresses, and calls through a pointer.

So a game, a search and a learner are each compiled once, and only when they are needed. Interpreted, an address is the
thing itself.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from sims.engine.compiler.natives import INT, POINTER, cast, native
from sims.engine.memory.layout import Layout
from sims.engine.memory.records import Address

WORDS = 5
SIGNATURE = f"({', '.join(['int64'] * WORDS)})"  # of every program that `call` can reach, which gives a whole number


def finder(layout: Layout) -> Callable[[Any], Any]:
    """A function that gives the value of `layout` at an address. Its owner must keep it alive."""

    def at(address: Any) -> Any:
        return address

    native(at, 1, layout, lambda _, builder, __, args: builder.inttoptr(args[0], POINTER))
    at.layout = layout  # type: ignore[attr-defined]
    return at


def _word(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    is_pointer = isinstance(value.type, ir.PointerType)
    return builder.ptrtoint(value, INT) if is_pointer else cast(context, builder, value, kind)


def address_of(record: Any) -> Address:
    address: Address = record
    return address


def call(program: Any, *words: Any) -> int:
    """Call the program at an address, with five whole numbers or records. What it raises passes on."""
    return int(program(*words))


def _emit_call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    from numba import types
    from numba.core import cgutils

    program, *words = (_word(context, builder, *arg) for arg in zip(args, signature.args, strict=True))
    kinds = (types.int64,) * WORDS
    callee = builder.inttoptr(program, context.call_conv.get_function_type(types.int64, kinds).as_pointer())
    answer, error = (cgutils.alloca_once(builder, slot.pointee) for slot in callee.type.pointee.args[:2])
    status = context.call_conv._get_return_status(
        builder, builder.call(callee, [answer, error, *words]), builder.load(error)
    )
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return builder.load(answer)


native(address_of, 1, int, lambda c, builder, given, args: _word(c, builder, args[0], given.args[0]))
native(call, 1 + WORDS, int, _emit_call)
