"""A Numba type for layouts: a bare pointer, with no reference counting.

NumPy records would be as fast, but they can't give a PerSeat its length or name a misspelt field.
"""

import inspect
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import models, overload, register_jitable, register_model
from numba.np.arrayobj import make_array, populate_array

from sims.engine.compiler.functions import compilable
from sims.engine.memory import plain
from sims.engine.memory.layout import DTYPES, SEATS, Field, Layout

INT = ir.IntType(64)
BYTE = ir.IntType(8)
POINTER = BYTE.as_pointer()


class Struct(types.Type):  # type: ignore[misc]
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        super().__init__(f"{layout.name}_{layout.digest}")


class Structs(types.Type):  # type: ignore[misc]
    """Values of one layout, side by side."""

    def __init__(self, layout: Layout, checked: bool = True) -> None:
        self.layout, self.checked = layout, checked
        super().__init__(f"{layout.name}s_{layout.digest}_{checked}")


register_model(Struct)(models.OpaqueModel)


@register_model(Structs)
class _StructsModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Structs) -> None:
        super().__init__(manager, kind, [("start", types.voidptr), ("count", types.int64)])


def _type_of(layout: Layout, field: Field) -> Any:
    if isinstance(field.kind, Layout):
        return Structs(field.kind, checked=not field.link) if field.shape else Struct(field.kind)
    number = from_dtype(np.dtype(DTYPES.get(field.kind, field.kind)))
    if field.link and field.shape:
        return types.CPointer(number)
    return types.Array(number, len(field.shape), "C", readonly=layout.read_only) if field.shape else number


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        layout = struct.layout
        if name in layout.by_name:
            return _type_of(layout, layout.by_name[name])
        if inspect.isfunction(method := vars(layout.methods).get(name)):
            return types.BoundFunction(compilable(method), struct)
        raise TypingError(layout.missing(name))


def _by_length(operation: Any, of_length: Callable[[int], Any]) -> None:
    """A value whose class has `__len__` answers to `operation` as a list of that length would."""

    @overload(operation, strict=False)  # type: ignore[untyped-decorator]
    def typed(value: Any) -> Any:
        if not (isinstance(value, Struct) and "__len__" in vars(value.layout.methods)):
            return None
        length, answer = register_jitable(vars(value.layout.methods)["__len__"]), register_jitable(of_length)
        return lambda value: answer(length(value))


_by_length(len, lambda length: length)
_by_length(bool, lambda length: length > 0)
_by_length(operator.not_, lambda length: length == 0)


def _address(builder: Any, start: Any, offset: Any, pointee: Any = BYTE) -> Any:
    offset = INT(offset) if isinstance(offset, int) else offset
    return builder.bitcast(builder.gep(start, [offset], inbounds=True), pointee.as_pointer())


@lower_getattr_generic(Struct)  # type: ignore[untyped-decorator]
def _get(context: Any, builder: Any, struct: Struct, pointer: Any, name: str) -> Any:
    layout = struct.layout
    field = layout.by_name[name]
    kind = _type_of(layout, field)
    start = _address(builder, pointer, layout.offset(name))
    if field.link and kind != types.int64:
        start = builder.load(_address(builder, start, 0, POINTER))
    if isinstance(kind, Struct):
        return start
    if isinstance(kind, types.CPointer):
        return builder.bitcast(start, context.get_value_type(kind))
    if not field.shape:
        return context.unpack_value(builder, kind, _address(builder, start, 0, context.get_data_type(kind)))
    shape = [INT(extent) for extent in field.shape]
    if field.per_seat:
        shape[0] = builder.load(_address(builder, pointer, layout.offset(SEATS), INT))
    if isinstance(kind, Structs):
        return cgutils.make_anonymous_struct(builder, [start, shape[0]])
    model = np.empty(field.shape, layout.dtype[name].base)
    array = make_array(kind)(context, builder)
    data = _address(builder, start, 0, context.get_data_type(kind.dtype))
    strides = [INT(stride) for stride in model.strides]
    populate_array(array, data=data, shape=shape, strides=strides, itemsize=INT(model.itemsize), meminfo=None)
    return array._getvalue()


@lower_setattr_generic(Struct)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    struct, given = signature.args
    kind = _type_of(struct.layout, struct.layout.by_name[name])
    address = _address(builder, args[0], struct.layout.offset(name), context.get_data_type(kind))
    context.pack_value(builder, kind, context.cast(builder, args[1], given, kind), address)


@infer_global(operator.getitem)
class _Item(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, keywords: Any) -> Any:
        if isinstance(args[0], Structs) and isinstance(args[1], types.Integer):
            return Struct(args[0].layout)(args[0], types.int64)
        return None


@lower_builtin(operator.getitem, Structs, types.Integer)  # type: ignore[untyped-decorator]
def _item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    structs, index = signature.args[0], args[1]
    if structs.checked:
        count = builder.extract_value(args[0], 1)
        index = builder.select(builder.icmp_signed("<", index, INT(0)), builder.add(index, count), index)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, count)):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
    offset = builder.mul(index, INT(structs.layout.dtype.itemsize))
    return _address(builder, builder.extract_value(args[0], 0), offset)


def native(function: Callable[..., Any], arity: int, returns: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Have compiled calls of `function` replaced with the instructions that `emit` writes."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            kinds = [types.unliteral(arg) for arg in args]
            result = returns(*kinds) if len(args) == arity and not keywords else None
            return None if result is None else result(*kinds)

    infer_global(function, types.Function(Template))
    lower_builtin(function, *[types.Any] * arity)(emit)
    function.is_native = True  # type: ignore[attr-defined]


def allocator(layout: Layout) -> Callable[[], Any]:
    """A function that makes a value of `layout`. Compiled, it lives in the caller's frame and starts as garbage."""

    def allocate() -> Any:
        return plain.new(layout)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = ir.ArrayType(INT, -(-layout.dtype.itemsize // 8))
        with builder.goto_entry_block():
            space = builder.alloca(words)
        return builder.bitcast(space, POINTER)

    native(allocate, 0, lambda: Struct(layout), emit)
    allocate.layout = layout  # type: ignore[attr-defined]
    return allocate


def fixer(layout: Layout, values: Mapping[str, float]) -> Callable[[Any], None]:
    """A function that writes `values` into fields that hold them already, so that the compiler sees constants."""

    def fix(value: Any) -> None:
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for name, value in values.items():
            kind = _type_of(layout, layout.by_name[name])
            address = _address(builder, args[0], layout.offset(name), context.get_data_type(kind))
            context.pack_value(builder, kind, context.get_constant(kind, value), address)
        return context.get_dummy_value()

    native(fix, 1, lambda value: types.none, emit)
    fix.layout = (layout, *values.items())  # type: ignore[attr-defined]
    return fix


def _emit_reset(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    layout = signature.args[0].layout
    cgutils.memset(builder, args[0], INT(layout.dtype.itemsize if layout.used_at is None else layout.used_at + 8), 0)
    if SEATS in layout.by_name:
        builder.store(args[1], _address(builder, args[0], layout.offset(SEATS), INT))
    return context.get_dummy_value()


def _emit_overwrite(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    layout = signature.args[0].layout
    size = INT(layout.dtype.itemsize)
    if layout.used_at is not None:
        used = builder.add(builder.load(_address(builder, args[1], layout.used_at, INT)), INT(layout.used_at))
        size = builder.select(builder.icmp_unsigned("<", used, size), used, size)
    cgutils.raw_memcpy(builder, args[0], args[1], size, 1)
    return context.get_dummy_value()


native(plain.reset, 2, lambda value, players: types.none, _emit_reset)
native(plain.overwrite, 2, lambda target, source: types.none, _emit_overwrite)
