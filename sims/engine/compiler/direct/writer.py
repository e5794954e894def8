"""One LLVM function in the making, with Numba's calling convention."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sims.engine.compiler.direct.values import UNKNOWN, Value, constant, function_kind, packer_of, require, signature_of
from sims.engine.compiler.natives import INT
from sims.engine.compiler.parts import WRAPS_INDICES, Part

PartOf = Callable[[Any, tuple[Any, ...]], Part]
_RARELY = [1, 99]


@cache
def _implementation(context: Any, function: Any, signature: Any) -> Any:
    return context.get_function(function, signature)


class Writer:
    def __init__(self, context: Any, symbol: str, args: tuple[Any, ...], part_of: PartOf) -> None:
        self.context, self.part_of, self.module = context, part_of, context.create_module(symbol)
        self.function = ir.Function(self.module, context.call_conv.get_function_type(types.none, args), symbol)
        self.builder = ir.IRBuilder(self.function.append_basic_block("entry"))
        unpacked = packer_of(args).from_arguments(self.builder, self.function.args[2:])
        self.arguments = [Value(*each) for each in zip(args, unpacked, strict=True)]
        self.callees: list[Part] = []
        self.writes_items = False  # of an array that a game has declared
        self._tables: dict[int, Any] = {}
        self._status = self._out_of_bounds = None

    def block(self) -> Any:
        return self.function.append_basic_block()

    def slot(self, kind: Any) -> Any:
        with self.builder.goto_entry_block():
            return self.builder.alloca(kind)

    def code(self, value: Value, kind: Any = None) -> Any:
        """`value` in LLVM, converted to `kind` if that is given."""
        require(value.kind is not None)
        code = self._whole(value) if value.code is None else value.code
        return code if kind in (None, value.kind) else self.context.cast(self.builder, code, value.kind, kind)

    def _whole(self, value: Value) -> Any:
        context, builder = self.context, self.builder
        if isinstance(value.kind, types.RangeType) and value.items:
            signature = signature_of(function_kind(range), tuple(item.kind for item in value.items))
            return self.apply(function_kind(range), signature, value.items).code
        if value.items is not None:
            return context.make_tuple(builder, value.kind, [self.code(item) for item in value.items])
        if not isinstance(value.kind, types.Array):
            return context.get_constant_generic(builder, value.kind, value.known)
        if id(value.known) not in self._tables:
            with builder.goto_entry_block():
                self._tables[id(value.known)] = context.get_constant_generic(builder, value.kind, value.known)
        return self._tables[id(value.known)]

    def items(self, value: Value) -> tuple[Value, ...]:
        """Of a tuple."""
        if value.items is not None:
            return value.items
        if value.known is not UNKNOWN:
            return tuple(map(constant, value.known))
        return tuple(Value(kind, self.builder.extract_value(value.code, at)) for at, kind in enumerate(value.kind))

    def apply(self, function: Any, signature: Any, args: Sequence[Value]) -> Value:
        """Numba's own instructions for an operation. A method's object comes first in `args`."""
        kinds = signature.as_function().args
        codes = [self.code(*each) for each in zip(args, kinds, strict=True)]
        code = _implementation(self.context, function, signature)(self.builder, codes)
        require(code is not None or signature.return_type == types.none)
        return Value(signature.return_type, self.context.get_dummy_value() if code is None else code)

    def call(self, part: Part, args: Sequence[Value]) -> Value:
        builder, kinds, kind = self.builder, part.signature.args, part.signature.return_type
        self.callees.append(part)
        callee = part.declared_in(self.module)
        codes = packer_of(kinds).as_arguments(builder, [self.code(*each) for each in zip(args, kinds, strict=True)])
        answer = self.slot(callee.function_type.args[0].pointee)
        status = builder.call(callee, [answer, self.function.args[1], *codes], attrs=part.call_attributes)
        if part.can_fail:
            self._pass_on(status)
        if kind == types.none:
            return constant(None)
        return Value(kind, self.context.get_returned_value(builder, kind, builder.load(answer)))

    def _leave_if(self, condition: Any, way_out: Any) -> None:
        self.builder.cbranch(condition, way_out, onward := self.block()).set_weights(_RARELY)
        self.builder.position_at_end(onward)

    def _pass_on(self, status: Any) -> None:
        if self._status is None:
            with self.builder.goto_block(self.block()):
                self._status = self.builder.phi(status.type)
                self.builder.ret(self._status)
        assert self._status is not None
        self._status.add_incoming(status, self.builder.block)
        self._leave_if(self.builder.icmp_signed("!=", status, status.type(0)), self._status.parent)

    def fail(self, error: type[BaseException], args: tuple[Any, ...]) -> None:
        self.context.call_conv.return_user_exc(self.builder, error, args)

    def known(self, name: str) -> Any:
        """A number that is given when the program is linked."""
        if name not in self.module.globals:
            ir.GlobalVariable(self.module, INT, name).global_constant = True
        return self.builder.load(self.module.globals[name])

    def load(self, kind: Any, address: Any, region: tuple[str, ...]) -> Value:
        stored = self.builder.load(address)
        stored.set_metadata("tbaa", self._tag(region))
        return Value(kind, self.context.data_model_manager[kind].from_data(self.builder, stored))

    def store(self, kind: Any, address: Any, region: tuple[str, ...], code: Any) -> None:
        stored = self.context.data_model_manager[kind].as_data(self.builder, code)
        self.builder.store(stored, address).set_metadata("tbaa", self._tag(region))

    def _tag(self, region: tuple[str, ...]) -> Any:
        """Tells LLVM that two regions overlap only if one's path begins with the other's."""
        node = self.module.add_metadata(["memory"])
        for name in region:
            node = self.module.add_metadata([name, node, INT(0)])
        return self.module.add_metadata([node, node, INT(0)])

    def element(self, array: Value, indices: Sequence[Value]) -> Any:
        """The address of one item. A negative index counts from the end."""
        builder, kind, code = self.builder, array.kind, self.code(array)
        field = self.context.data_model_manager[kind].get_field_position
        shape = [builder.extract_value(code, [field("shape"), axis]) for axis in range(kind.ndim)]
        spaced = range(kind.ndim * (kind.layout == "A"))
        strides = [builder.extract_value(code, [field("strides"), axis]) for axis in spaced]
        places = [self._place(*each) for each in zip(indices, shape, strict=True)]
        data = builder.extract_value(code, field("data"))
        return cgutils.get_item_pointer2(self.context, builder, data, shape, strides, kind.layout, places)

    def row(self, table: Value, index: Value) -> Value:
        """Of a table whose rows lie side by side."""
        builder, kind, code = self.builder, table.kind.copy(ndim=1), self.code(table)
        field = self.context.data_model_manager[kind].get_field_position
        rows, width = (builder.extract_value(code, [field("shape"), axis]) for axis in (0, 1))
        start = builder.gep(builder.extract_value(code, field("data")), [builder.mul(self._place(index, rows), width)])
        size = INT(self.context.get_abi_sizeof(start.type.pointee))
        row = self.context.get_value_type(kind)(None)
        for name, member in {"nitems": width, "itemsize": size, "data": start}.items():
            row = builder.insert_value(row, member, field(name))
        row = builder.insert_value(builder.insert_value(row, width, [field("shape"), 0]), size, [field("strides"), 0])
        return Value(kind, row, region=table.region)

    def _from_the_end(self, place: Any, extent: Any) -> Any:
        builder = self.builder
        is_negative = builder.icmp_signed("<", place, INT(0))
        wraps = builder.icmp_signed("!=", self.known(WRAPS_INDICES), INT(0))
        return builder.select(builder.and_(is_negative, wraps), builder.add(place, extent), place)

    def _place(self, index: Value, extent: Any) -> Any:
        builder, place = self.builder, self.code(index, types.intp)
        if index.known is UNKNOWN:
            place = self._from_the_end(place, extent)
        elif index.known < 0:
            place = builder.add(place, extent)
        if self.context.enable_boundscheck:
            if self._out_of_bounds is None:
                self._out_of_bounds = self.block()
                with builder.goto_block(self._out_of_bounds):
                    self.fail(IndexError, ("index is out of bounds",))
            self._leave_if(builder.icmp_unsigned(">=", place, extent), self._out_of_bounds)
        return place

    def give(self, value: Value) -> None:
        """End the function. Only now is the type of its answer known."""
        self.function.args[0].type = self.context.call_conv.get_return_type(value.kind)
        answer = self.context.get_return_value(self.builder, value.kind, self.code(value))
        self.context.call_conv.return_value(self.builder, answer)
