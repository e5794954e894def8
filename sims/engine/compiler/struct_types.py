"""A Numba type for layouts: a bare pointer, with no reference counting.

NumPy records would be as fast, but they can't give a PerSeat its length or name a misspelt field.
"""

import inspect
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_jitable,
    register_model,
)

from sims.engine.compiler.natives import INT, POINTER, address_in
from sims.engine.memory.layout import DTYPES, SEATS, Field, Layout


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


def stored_type(layout: Layout, field: Field) -> Any:
    return from_dtype(np.dtype(field.stored_as)) if field.stored_as else type_of(layout, field)


def type_of(layout: Layout, field: Field) -> Any:
    if isinstance(field.kind, Layout):
        return Structs(field.kind, checked=not field.link) if field.shape else Struct(field.kind)
    number = from_dtype(np.dtype(DTYPES.get(field.kind, field.kind)))
    if field.link and field.shape:
        return types.CPointer(number)
    return types.Array(number, len(field.shape), "C", readonly=layout.read_only) if field.shape else number


@infer_getattr
class Fields(AttributeTemplate):  # type: ignore[misc]
    key = Struct
    template_of: Callable[[Any], Any]  # gives a method's typing template, in whichever way is compiling

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        layout = struct.layout
        if name in layout.by_name:
            return type_of(layout, layout.by_name[name])
        if inspect.isfunction(method := vars(layout.methods).get(name)):
            return types.BoundFunction(Fields.template_of(method), struct)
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


@lower_getattr_generic(Struct)  # type: ignore[untyped-decorator]
def _get(context: Any, builder: Any, struct: Struct, pointer: Any, name: str) -> Any:
    layout = struct.layout
    field = layout.by_name[name]
    kind = type_of(layout, field)
    start = address_in(builder, pointer, layout.offset(name))
    if field.link and kind != types.int64:
        start = builder.load(address_in(builder, start, 0, POINTER))
    if isinstance(kind, Struct):
        return start
    if isinstance(kind, types.CPointer):
        return builder.bitcast(start, context.get_value_type(kind))
    if not field.shape:
        stored = stored_type(layout, field)
        number = context.unpack_value(builder, stored, address_in(builder, start, 0, context.get_data_type(stored)))
        return context.cast(builder, number, stored, kind)
    shape = [INT(extent) for extent in field.shape]
    if field.per_seat:
        shape[0] = builder.load(address_in(builder, pointer, layout.offset(SEATS), INT))
    if isinstance(kind, Structs):
        return cgutils.make_anonymous_struct(builder, [start, shape[0]])
    return _array(context, builder, kind, np.empty(field.shape, layout.dtype[name].base), start, shape[0])


def _array(context: Any, builder: Any, kind: Any, model: Any, start: Any, rows: Any) -> Any:
    """An array like `model`, but for its number of rows, that nothing owns."""
    place, whole = context.data_model_manager[kind].get_field_position, context.get_value_type(kind)
    members = [None] * len(whole.elements)
    for name in ("shape", "strides", "itemsize"):
        members[place(name)] = getattr(model, name)
    array = whole([element(member) for element, member in zip(whole.elements, members, strict=True)])
    array = builder.insert_value(array, rows, [place("shape"), 0])
    array = builder.insert_value(array, builder.mul(rows, INT(math.prod(model.shape[1:]))), place("nitems"))
    return builder.insert_value(array, builder.bitcast(start, whole.elements[place("data")]), place("data"))


@lower_setattr_generic(Struct)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    struct, given = signature.args
    kind = stored_type(struct.layout, struct.layout.by_name[name])
    address = address_in(builder, args[0], struct.layout.offset(name), context.get_data_type(kind))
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
    return address_in(builder, builder.extract_value(args[0], 0), offset)
