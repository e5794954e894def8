"""Making, clearing and copying the values of a layout, in compiled code."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from llvmlite import ir

from sims.engine.compiler.natives import BYTE, INT, POINTER, address_in, native
from sims.engine.memory import plain
from sims.engine.memory.layout import SEATS, Layout


def allocator(layout: Layout) -> Callable[[], Any]:
    """A function that makes a value of `layout`. Compiled, it lives in the caller's frame and starts as garbage."""

    def allocate() -> Any:
        return plain.new(layout)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = ir.ArrayType(INT, -(-layout.dtype.itemsize // 8))
        with builder.goto_entry_block():
            space = builder.alloca(words)
        if layout.dtype.itemsize > 256:
            space.align = 64  # it is then cleared and copied by whole lines of the processor's cache
        return builder.bitcast(space, POINTER)

    native(allocate, 0, layout, emit)
    allocate.layout = layout  # type: ignore[attr-defined]
    return allocate


def fixer(layout: Layout, values: Mapping[str, float]) -> Callable[[Any], None]:
    """A function that writes `values` into fields that hold them already, so that the compiler sees constants."""

    def fix(value: Any) -> None:
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        from sims.engine.compiler.struct_types import type_of

        for name, value in values.items():
            kind = type_of(layout, layout.by_name[name])
            address = address_in(builder, args[0], layout.offset(name), context.get_data_type(kind))
            context.pack_value(builder, kind, context.get_constant(kind, value), address)
        return context.get_dummy_value()

    native(fix, 1, None, emit)
    fix.layout = (layout, *values.items())  # type: ignore[attr-defined]
    return fix


def constant_record(layout: Layout, content: bytes, wraps_indices: bool) -> Callable[[], Any]:
    """A function that gives a value of `layout` which never changes, so that the compiler knows every field.

    All values in a program that calls it have this one's seats. Without `wraps_indices`, that program may take a
    negative index to be out of bounds.
    """

    def record() -> Any:
        raise NotImplementedError("A constant record exists only in compiled code.")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.ArrayType(BYTE, len(content))
        data = ir.GlobalVariable(builder.module, kind, builder.module.get_unique_name("record"))
        data.initializer, data.global_constant, data.linkage, data.align = kind(bytearray(content)), True, "private", 8
        return builder.bitcast(data, POINTER)

    native(record, 0, layout, emit)
    seats = int(np.frombuffer(content, layout.dtype)[SEATS][0]) if content else 0
    vars(record).update(layout=(layout, content, wraps_indices), seats=seats, wraps_indices=wraps_indices)
    return record


def _emit_reset(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    from numba.core import cgutils

    layout = signature.args[0].layout
    cgutils.memset(builder, args[0], INT(layout.dtype.itemsize if layout.used_at is None else layout.used_at + 8), 0)
    if SEATS in layout.by_name:
        builder.store(args[1], address_in(builder, args[0], layout.offset(SEATS), INT))
    return context.get_dummy_value()


def _emit_overwrite(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    from numba.core import cgutils

    layout = signature.args[0].layout
    size = INT(layout.dtype.itemsize)
    if layout.used_at is not None:
        used = builder.add(builder.load(address_in(builder, args[1], layout.used_at, INT)), INT(layout.used_at))
        size = builder.select(builder.icmp_unsigned("<", used, size), used, size)
    cgutils.raw_memcpy(builder, args[0], args[1], size, 1)
    return context.get_dummy_value()


native(plain.reset, 2, None, _emit_reset)
native(plain.overwrite, 2, None, _emit_overwrite)
