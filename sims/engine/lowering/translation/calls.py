"""Calls of anything that can be called, and the attributes that lead to them."""

import dataclasses
import enum
import functools
import inspect
import sys
import types
import typing
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.machine.routines import is_routine, translated
from sims.engine.lowering.model.constants import UNSET, Singleton
from sims.engine.lowering.model.kinds import NOTHING, Kind
from sims.engine.lowering.model.shapes import is_written
from sims.engine.lowering.translation.dispatch import class_member, is_library_record, split, untagged, whole
from sims.engine.lowering.translation.functions import bind, call_function, inline, spread_out
from sims.engine.lowering.translation.records import fields_of, new_record, read_field, write_field
from sims.engine.lowering.translation.storage import Instruction, column
from sims.engine.lowering.translation.values import UNKNOWN, Bound, Closure, Lazy, Member, Spread, Static, Value, Word
from sims.engine.lowering.translation.writer import Writer

Keywords = Mapping[str, Value]
_NO_KEYWORDS: Keywords = {}
_UNWRITTEN = object()  # a built-in method that the library lacks
_LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy", "pandas", "numba"}


class Given(Singleton):
    """`GAME.score` and the like, in the library, are the parts of the game that is being translated."""


def helper(t: Writer, name: str, *args: Value) -> Value:
    """Call one of the library's functions that the language itself needs."""
    return call(t, Static(t.program.twins[name]), list(args))


def guard(t: Writer, step: str, *args: Value) -> None:
    """Inside a designer's `try`, raise the error that the step would, if it is one of those that are tested for."""
    if t.is_catching and not t.frame.is_library and f"before {step}" in t.program.twins:
        helper(t, f"before {step}", *args)


def call(t: Writer, callee: Value, args: list[Value], keywords: Keywords = _NO_KEYWORDS) -> Value:
    if isinstance(callee, Bound):
        return call(t, callee.function, [*callee.args, *args], {**callee.keywords, **keywords})
    if isinstance(callee, Member):
        return call_method(t, callee.owner, callee.name, args, keywords)
    if isinstance(callee, Closure):
        return inline(t, callee, bind(t, callee, args, keywords))
    if isinstance(callee, Static):
        return _call_static(t, callee.known, args, keywords)
    return with_callee(t, callee, lambda function: call(t, function, args, keywords))


def _call_static(t: Writer, given: Any, args: list[Value], keywords: Keywords) -> Value:
    twins, spread = t.program.twins, any(isinstance(arg, Spread) for arg in args)
    if spread and len(args) == 1 and ("spread", given) in twins:
        return call(t, Static(twins["spread", given]), [args[0].items], keywords)  # type: ignore[attr-defined]
    target = twins.get(given, given)
    if isinstance(target, Instruction) and not spread:
        try:
            inspect.signature(target.write).bind(t, *args, **keywords)
        except TypeError:
            raise Unsupported(f"{_name(given)}, with these arguments,", "Write it out with a loop.") from None
        return target.write(t, *args, **keywords) or t.none
    if is_routine(target):
        return _call_routine(t, target, args)
    if isinstance(target, types.MethodType):
        return call(t, Static(target.__func__), [t.constant(target.__self__), *args], keywords)
    if isinstance(target, types.MethodDescriptorType | types.WrapperDescriptorType) and args:
        if isinstance(args[0], Spread):
            raise Unsupported(f"* in a call of {target.__qualname__}", "Start from the first item, in a loop.")
        return call_method(t, args[0], target.__name__, args[1:], keywords)
    if isinstance(target, types.BuiltinFunctionType) and not isinstance(
        target.__self__, types.ModuleType | type | None
    ):
        return call_method(t, t.constant(target.__self__), target.__name__, args, keywords)
    if origin := dict if typing.is_typeddict(target) else typing.get_origin(target):
        return call(t, Static(origin), args, keywords)
    if isinstance(target, functools.partial):
        named = {name: t.constant(value) for name, value in target.keywords.items()}
        return call(t, Bound(t.constant(target.func), list(map(t.constant, target.args)), named), args, keywords)
    if type(target).__module__ == "operator":
        maker, parts = target.__reduce__()
        return call(t, call(t, Static(maker), list(map(t.constant, parts))), args, keywords)
    if hasattr(target, "cache_info"):
        return call(t, Static(target.__wrapped__), args, keywords)
    if (getattr(target, "__module__", None) or "builtins").partition(".")[0] not in _LIBRARIES or hasattr(
        target, "_fields"
    ):
        if isinstance(target, type):
            return _construct(t, target, args, keywords)
        if isinstance(target, types.FunctionType):
            return call_function(t, target, bind(t, target, args, keywords))
    raise Unsupported(_name(given), "Write it out in plain Python, or work it out at the top of the file.")


def _name(function: Any) -> str:
    return f"{getattr(function, '__qualname__', function)}()"


def _call_routine(t: Writer, routine: Any, args: list[Value]) -> Value:
    described, words = translated(routine), []
    for takes, arg in zip(described.takes, args, strict=True):
        words.append(untagged(t, arg) if takes == "int" else whole(t, arg).ir if takes == "Size" else t.word(arg).ir)
    result = t.routine(routine, *words)
    if described.gives in ("int", "Size"):
        return Word(result if described.gives == "Size" else t.op(f"shl i64 {result}, 3"), t.facts.int)
    if described.gives == "bool":
        return t.compare("ne", result, 0)
    return t.none if described.gives == "None" else Word(result, t.facts.int)  # a word, whose kinds the caller gives


def _construct(t: Writer, cls: Any, args: list[Value], keywords: Keywords) -> Value:
    if issubclass(cls, enum.Enum):
        members = t.constants.at(t.constants.place((cls, "by value"), {each.value: each for each in cls}))
        return call_method(t, t.constant(members), "__getitem__", args)
    shape = t.facts.shape(cls)
    if not shape.is_record and not shape.fields:
        raise Unsupported(
            f"{cls.__name__}, a class built on a container,", "Keep the container in a dataclass's field."
        )
    if shape.is_record and (is_written(cls.__init__) or not dataclasses.is_dataclass(cls)):
        made = new_record(t, shape, {})
        if is_written(cls.__init__):
            call(t, Static(cls.__init__), [made, *args], keywords)
        return made
    signature = inspect.signature(cls)
    try:
        given = dict(
            signature.bind(*spread_out(t, args, len(signature.parameters) - len(keywords)), **keywords).arguments
        )
    except TypeError:
        t.fail()
    if not shape.is_record:
        parts = t.group([given.get(name) or t.constant(cls._field_defaults[name]) for name in shape.fields], cls)
        return parts if is_library_record(cls) else t.word(parts)
    for field in dataclasses.fields(cls):
        if field.name not in given and field.default is not dataclasses.MISSING:
            given[field.name] = t.constant(field.default)
        elif field.name not in given and field.default_factory is not dataclasses.MISSING:
            node, t.node = t.node, (t.node, field.name)  # type: ignore[assignment]
            given[field.name], t.node = call(t, t.constant(field.default_factory), []), node
    made = new_record(t, shape, given)
    if hasattr(cls, "__post_init__"):
        passed = [name for name in signature.parameters if name not in shape.fields[: len(dataclasses.fields(cls))]]
        extras = [given.get(name) or t.constant(signature.parameters[name].default) for name in passed]
        call_method(t, made, "__post_init__", extras)
    return made


def _where(t: Writer, kind: Kind, name: str) -> tuple[str, Hashable]:
    """How the values of a kind find an attribute. Those with the same answer share their code."""
    if kind.static is not None:
        return "static", kind
    try:
        member = class_member(t, kind, name)
    except Unsupported:
        member = _UNWRITTEN
    if name in fields_of(t, kind.shape) and not isinstance(member, property):
        return "field", kind
    if member is _UNWRITTEN:
        return "unwritten", kind
    if isinstance(member, types.FunctionType | property | Instruction):
        return "property" if isinstance(member, property) else "method", member
    return "class" if member is not UNSET or issubclass(kind.shape.cls, enum.Enum) else "nowhere", kind.shape


def _found(t: Writer, owner: Value, name: str, where: tuple[str, Any], default: Value | None) -> Value:
    how, detail = where
    if how == "static":
        return _static_attribute(t, owner.known, name, default)
    if how == "unwritten":
        class_member(t, detail, name)
    if how in ("method", "property"):
        return Bound(Static(detail), [owner]) if how == "method" else call(t, Static(detail.fget), [owner])
    if how == "field":

        def given(value: Value, is_unset: bool) -> Value:
            return _of_class(t, owner, detail.shape.cls, name, default) if is_unset else value

        return split(t, read_field(t, owner, detail, name), lambda kind: kind in t.facts.unset, given)
    return _of_class(t, owner, detail.cls, name, default)


def _of_class(t: Writer, owner: Value, cls: Any, name: str, default: Value | None) -> Value:
    member = inspect.getattr_static(cls, name, UNSET)
    if name == "__class__":
        return Static(cls)
    if isinstance(member, staticmethod | classmethod):
        return t.constant(getattr(cls, name))
    if issubclass(cls, enum.Enum) and all(hasattr(each, name) for each in cls):
        return _of_member(t, owner, cls, name)
    if member is UNSET or isinstance(member, types.MemberDescriptorType):
        if is_written(getattr(cls, "__getattr__", None)) and cls.__module__.partition(".")[0] != "sims":
            raise Unsupported(f"{cls.__name__}.__getattr__", "Use a plain method.")
        return default or t.fail()
    if hasattr(member, "__get__"):
        raise Unsupported(f"{cls.__name__}.{name}", "Use a plain method or a property.")
    return t.constant(member)


def _of_member(t: Writer, member: Value, cls: Any, name: str) -> Value:
    if member.known is not UNKNOWN:
        return t.constant(getattr(member.known, name))
    if issubclass(cls, int) and name == "value":
        return whole(t, member)
    table = t.constants.at(t.constants.place((cls, name), {each: getattr(each, name) for each in cls}))
    if issubclass(cls, int):
        return call_method(t, t.constant(table), "__getitem__", [member])
    kinds = t.facts.values([t.constants.kind_of(table)]) or NOTHING
    return t.typed(
        column(t, t.word(member), (cls, name), lambda symbol: table[symbol] if type(symbol) is cls else 0), kinds
    )


def _static_attribute(t: Writer, owner: Any, name: str, default: Value | None) -> Value:
    if isinstance(owner, Given):
        return t.constant(t.program.given[name])
    if name == "__members__":
        return t.constant(t.constants.at(t.constants.place((owner, name), dict(owner.__members__))))
    return t.constant(getattr(owner, name)) if hasattr(owner, name) else default or t.fail()


def attribute(t: Writer, owner: Value, name: str, default: Value | None = None) -> Value:
    if isinstance(owner, Static):
        return _static_attribute(t, owner.known, name, default)
    if isinstance(owner, Lazy) or not t.has_word(owner):
        raise Unsupported(f"The attribute {name} of an iterator or a function", "Use a list, or a plain call.")
    hows = {_where(t, kind, name)[0] for kind in t.kinds(owner)}
    if default is None and hows & {"method", "unwritten"} and not hows & {"field", "property"}:
        return Member(owner, name)

    def read(part: Value, where: tuple[str, Hashable]) -> Value:
        # A field such as `count` is not taken for the method of some text that the value might also be.
        is_method = where[0] in ("method", "unwritten") and default is None
        return t.fail() if is_method else _found(t, part, name, where, default)

    return split(t, owner, lambda kind: _where(t, kind, name), read)


def with_method(t: Writer, owner: Value, name: str, use: Callable[[Value], Value]) -> Value:
    """Write `use` for each thing that `owner.name` may be."""
    if isinstance(owner, Static):
        return use(attribute(t, owner, name))
    return split(
        t, owner, lambda kind: _where(t, kind, name), lambda part, where: use(_found(t, part, name, where, None))
    )


def call_method(t: Writer, owner: Value, name: str, args: list[Value], keywords: Keywords = _NO_KEYWORDS) -> Value:
    return with_method(t, owner, name, lambda method: call(t, method, args, keywords))


def with_callee(t: Writer, callee: Value, use: Callable[[Value], Value]) -> Value:
    """Write `use` for each function that `callee` may be."""
    if isinstance(callee, Member):
        return with_method(t, callee.owner, callee.name, lambda method: with_callee(t, method, use))
    if isinstance(callee, Static | Bound | Closure):
        return use(callee)
    return split(
        t,
        callee,
        lambda kind: None if kind.static is None else kind,
        lambda part, static: use(part if static else Member(part, "__call__")),
    )


def set_attribute(t: Writer, owner: Value, name: str, value: Value, thawed: bool = False) -> None:
    if isinstance(owner, Static):
        raise Unsupported("Changing a class or a module in play", "Keep what changes in the State.")

    def store(part: Value, kind: Kind | None) -> None:
        member = class_member(t, kind, name) if kind else t.fail()
        if kind and not thawed and is_written(own := class_member(t, kind, "__setattr__")):
            call(t, Static(own), [part, t.constant(name), value])
        elif isinstance(member, property):
            call(t, Static(member.fset), [part, value]) if member.fset else t.fail()
        elif kind and (thawed or not kind.shape.frozen):
            write_field(t, part, kind, name, value)
        else:
            t.fail()

    split(t, owner, lambda kind: kind if kind.shape.is_record else None, store)
