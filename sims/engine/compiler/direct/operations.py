"""Expressions and stores. The commonest are written here in fewer instructions than Numba takes for them."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any, NamedTuple

from numba import types
from numba.core import ir
from numba.core.typing.templates import fold_arguments

from sims.engine.compiler.direct.folds import FOLDS
from sims.engine.compiler.direct.values import (
    UNKNOWN,
    Declined,
    Value,
    attribute_kind,
    borrowed,
    constant,
    function_kind,
    is_counted,
    is_exception,
    require,
    signature_of,
    tuple_of,
    unified,
)
from sims.engine.compiler.direct.writer import Writer
from sims.engine.compiler.natives import INT, address_in
from sims.engine.compiler.parts import SEAT_COUNT
from sims.engine.compiler.reach import plain_function
from sims.engine.compiler.struct_types import Struct, stored_type
from sims.engine.compiler.typed_checks import store_fault
from sims.engine.memory.layout import SEATS

Variables = Mapping[str, Value]
_NUMBERS = (types.int64, types.float64)
_SCALARS = (types.Integer, types.Float, types.Boolean)


class Raised(NamedTuple):
    error: type[BaseException]
    args: tuple[Any, ...]


class _Counter(NamedTuple):
    """A loop over a range, in steps of 1 or -1."""

    slot: Any
    stop: Any
    step: int


class _Fold(NamedTuple):
    """A method such as `row.sum`, before it is called."""

    fold: Any
    row: Value


def _is_whole_row(value: Value) -> bool:
    return isinstance(value.kind, types.Array) and value.kind.ndim == 1 and value.kind.dtype == types.int64


def _kinds(values: Sequence[Value]) -> tuple[Any, ...]:
    return tuple(value.kind for value in values)


def _operate(writer: Writer, operation: Any, *args: Value, is_view: bool = False) -> Value:
    function = operation if isinstance(operation, str) else function_kind(operation)
    signature = signature_of(function, _kinds(args))
    require(is_view or not is_counted(signature.return_type))
    return writer.apply(function, signature, args)


def _extreme(writer: Writer, beats: str, args: Sequence[Value]) -> Value:
    builder, kind = writer.builder, unified(*_kinds(args))
    compare = builder.icmp_signed if kind == types.int64 else builder.fcmp_ordered
    best, *others = (writer.code(arg, kind) for arg in args)
    for other in others:
        best = builder.select(compare(beats, other, best), other, best)
    return Value(kind, best)


def _built_in(writer: Writer, function: Any, args: Sequence[Value]) -> Value | None:
    kinds, knowns = _kinds(args), tuple(arg.known for arg in args)
    all_known = not any(known is UNKNOWN for known in knowns)
    if is_exception(function):
        require(all_known)
        return Value(None, known=Raised(function, knowns))
    if function is bool and kinds == (types.boolean,):
        return args[0]
    if function is bool and kinds == (types.int64,) and all_known:
        return constant(bool(knowns[0]))
    if (function is int or function is float) and len(args) == 1 and isinstance(kinds[0], _SCALARS):
        family, usual = (types.Integer, types.int64) if function is int else (types.Float, types.float64)
        return args[0] if isinstance(kinds[0], family) else Value(usual, writer.code(args[0], usual))
    if isinstance(function, _Fold):
        require(not args)
        return writer.call(writer.part_of(function.fold, (function.row.kind,)), [function.row])
    if any(function is each for each in (sum, max, min)) and len(args) == 1 and _is_whole_row(args[0]):
        return writer.call(writer.part_of(FOLDS[function.__name__], kinds), args)
    if (function is max or function is min) and len(args) > 1 and all(kind in _NUMBERS for kind in kinds):
        return _extreme(writer, ">" if function is max else "<", args)
    if function is range:
        require(all(isinstance(kind, types.Integer | types.Boolean) for kind in kinds))
        return Value(signature_of(function_kind(range), kinds).return_type, items=tuple(args))
    if function is slice and all_known:
        return replace(_operate(writer, slice, *args), known=slice(*knowns))
    if function is enumerate or function is zip:
        return _operate(writer, function, *args, is_view=True)
    return None


def _call(writer: Writer, callee: Value, args: Sequence[Value], named: dict[str, Value]) -> Value:
    if not named and (value := _built_in(writer, callee.known, args)):
        return value
    require(isinstance(callee.kind, types.Function | types.BoundFunction | types.NumberClass))
    signature = signature_of(callee.kind, _kinds(args), tuple((name, each.kind) for name, each in named.items()))
    require(not is_counted(signature.return_type) and (signature.pysig or not named))
    if signature.pysig:
        given, default = lambda _, __, arg: arg, lambda _, __, value: constant(value)
        args = fold_arguments(signature.pysig, args, named, given, default, lambda _, __, rest: tuple_of(tuple(rest)))
    if signature.recvr:
        args = (Value(signature.recvr, callee.code), *args)
    function = plain_function(getattr(callee.kind, "typing_key", None))
    if function and not hasattr(function, "is_native"):
        return writer.call(writer.part_of(function, signature.as_function().args), args)
    return writer.apply(callee.kind, signature, args)


def _attribute(writer: Writer, owner: Value, name: str) -> Value:
    if isinstance(owner.known, ModuleType):
        return constant(getattr(owner.known, name))
    if name in FOLDS and _is_whole_row(owner):
        return Value(None, known=_Fold(FOLDS[name], owner))
    kind, code = attribute_kind(owner.kind, name), writer.code(owner)
    if isinstance(kind, types.BoundFunction):
        return Value(kind, writer.code(owner, kind.this))
    require(isinstance(owner.kind, Struct) or not is_counted(kind))
    field = owner.kind.layout.by_name[name] if isinstance(owner.kind, Struct) else None
    if field and isinstance(kind, _SCALARS):
        stored = stored_type(owner.kind.layout, field)
        number = writer.load(stored, _field_address(writer, owner, name, stored), (name,))
        return Value(kind, writer.code(number, kind))
    read = writer.context.get_getattr(owner.kind, name)
    value = Value(kind, read(writer.context, writer.builder, owner.kind, code, name))
    if field and isinstance(kind, types.Array):
        code = _with_seats(writer, owner, value) if field.per_seat else value.code
        return replace(value, code=code, region=(*value.region, name))
    return value


def _field_address(writer: Writer, owner: Value, name: str, kind: Any) -> Any:
    return address_in(writer.builder, owner.code, owner.kind.layout.offset(name), writer.context.get_data_type(kind))


def _with_seats(writer: Writer, owner: Value, array: Value) -> Any:
    """With a count of rows that LLVM knows no other field's store to change, or that is a constant."""
    builder, seats = writer.builder, writer.known(SEAT_COUNT)
    stored = writer.load(types.int64, _field_address(writer, owner, SEATS, types.int64), (SEATS,))
    place = [writer.context.data_model_manager[array.kind].get_field_position("shape"), 0]
    rows = builder.select(builder.icmp_signed(">", seats, INT(0)), seats, stored.code)
    return builder.insert_value(array.code, rows, place)


def _indices(writer: Writer, index: Value) -> tuple[Value, ...]:
    return writer.items(index) if isinstance(index.kind, types.BaseTuple) else (index,)


def _is_element(holder: Value, indices: Sequence[Value]) -> bool:
    is_array = isinstance(holder.kind, types.Array) and isinstance(holder.kind.dtype, types.Number | types.Boolean)
    return is_array and _kinds(indices) == (types.int64,) * holder.kind.ndim


def _row(writer: Writer, table: Value, indices: Sequence[Value]) -> Value | None:
    """`table[row]` or `table[row, :]`, if that is what this is."""
    is_table = isinstance(table.kind, types.Array) and (table.kind.ndim, table.kind.layout) == (2, "C")
    if not (is_table and _kinds(indices[:1]) == (types.int64,) and len(indices) <= 2):
        return None
    if not all(isinstance(each.known, slice) and each.known == slice(None) for each in indices[1:]):
        return None
    return writer.row(table, indices[0])


def _item(writer: Writer, holder: Value, index: Value) -> Value:
    if isinstance(holder.kind, types.BaseTuple) and isinstance(index.known, int | slice):
        picked = writer.items(holder)[index.known]
        return picked if isinstance(picked, Value) else tuple_of(picked)
    indices = _indices(writer, index)
    if _is_element(holder, indices):
        return writer.load(holder.kind.dtype, writer.element(holder, indices), holder.region)
    if row := _row(writer, holder, indices):
        return row
    is_view = all(isinstance(each.kind, types.Integer | types.SliceType) for each in indices)
    return _operate(writer, operator.getitem, holder, index, is_view=is_view)


def store_item(writer: Writer, holder: Value, index: Value, value: Value) -> None:
    require(not store_fault(holder.kind, "", getattr(holder.kind, "dtype", None), value.kind))
    signature_of(function_kind(operator.setitem), _kinds((holder, index, value)))
    if _is_element(holder, indices := _indices(writer, index)):
        code = writer.code(value, holder.kind.dtype)
        writer.writes_items |= writer.context.enable_boundscheck and holder.region[1:] not in ((), ("_items",))
        writer.store(holder.kind.dtype, writer.element(holder, indices), holder.region, code)
    else:
        _operate(writer, operator.setitem, holder, index, value)


def store_field(writer: Writer, owner: Value, name: str, value: Value) -> None:
    require(isinstance(owner.kind, Struct))
    kind = attribute_kind(owner.kind, name)
    require(not store_fault(owner.kind, name, kind, value.kind))
    kind = stored_type(owner.kind.layout, owner.kind.layout.by_name[name])
    writer.store(kind, _field_address(writer, owner, name, kind), (name,), writer.code(value, kind))


def _iterator(writer: Writer, items: Value) -> Value:
    if items.kind == types.range_state64_type and (ends := items.items):
        start, stop, step, *_ = (*[constant(0)] * (len(ends) == 1), *ends, constant(1))
        if step.known in (1, -1):
            first = writer.code(start, types.int64)
            writer.builder.store(first, slot := writer.slot(first.type))
            return Value(None, known=_Counter(slot, writer.code(stop, types.int64), step.known))
    return _operate(writer, "getiter", items, is_view=True)


def _next(writer: Writer, iterator: Value) -> Value:
    """The item, and whether there was one."""
    builder, counter = writer.builder, iterator.known
    if isinstance(counter, _Counter):
        item, kind = builder.load(counter.slot), types.int64
        exists = builder.icmp_signed("<" if counter.step > 0 else ">", item, counter.stop)
        builder.store(builder.add(item, item.type(counter.step), flags=["nsw"]), counter.slot)
    else:
        pair = _operate(writer, "iternext", iterator, is_view=True)
        item, kind = writer.context.pair_first(builder, pair.code, pair.kind), pair.kind.first_type
        exists = writer.context.pair_second(builder, pair.code, pair.kind)
    return Value(None, items=(Value(kind, item), Value(types.boolean, exists)))


def _binary(writer: Writer, operation: Any, left: Value, right: Value) -> Value:
    if operation is operator.pow and left.kind in _NUMBERS and right.kind == types.int64 and right.known == 2:
        return _operate(writer, operator.mul, left, left)
    return _operate(writer, operation, left, right)


def _expression(writer: Writer, step: Any, variables: Variables) -> Value:
    match step.op:
        case "call":
            require(step.vararg is None and step.varkwarg is None)
            named = {name: variables[arg.name] for name, arg in step.kws}
            return _call(writer, variables[step.func.name], [variables[arg.name] for arg in step.args], named)
        case "binop" | "inplace_binop":
            left, right = variables[step.lhs.name], variables[step.rhs.name]
            changes = step.op == "inplace_binop" and not left.kind.mutable
            return _binary(writer, step.immutable_fn if changes else step.fn, left, right)
        case "build_tuple":
            return tuple_of(tuple(variables[item.name] for item in step.items))
    value = variables[step.value.name]
    match step.op:
        case "cast":
            return value
        case "getattr":
            return _attribute(writer, value, step.attr)
        case "getitem":
            return _item(writer, value, variables[step.index.name])
        case "static_getitem":
            return _item(writer, value, constant(step.index))
        case "unary":
            return _operate(writer, step.fn, value)
        case "getiter":
            return _iterator(writer, value)
        case "iternext":
            return _next(writer, value)
        case "pair_first" | "pair_second":
            return writer.items(value)[1 if step.op == "pair_second" else 0]
        case "exhaust_iter" if isinstance(value.kind, types.BaseTuple) and len(value.kind) == step.count:
            return tuple_of(writer.items(value))
    raise Declined


def evaluate(writer: Writer, source: Any, variables: Variables) -> Value:
    """The right-hand side of an assignment."""
    match source:
        case ir.Expr():
            return _expression(writer, source, variables)
        case ir.Var():
            return variables[source.name]
        case ir.Const() | ir.Global() | ir.FreeVar():
            return constant(source.value)
        case ir.Arg():
            argument: Value = writer.arguments[source.index]
            borrowed(argument.kind)
            return argument
    raise Declined
