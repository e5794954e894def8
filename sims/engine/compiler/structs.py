"""Making, clearing and copying the values of a layout, in compiled code."""

from collections.abc import Callable, Mapping
from typing import Any

from llvmlite import ir

from sims.engine.compiler.natives import INT, POINTER, address_in, native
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
