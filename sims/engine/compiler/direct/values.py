"""What a variable holds while its function is written, and Numba's answers about types, each asked for once."""

from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from numba import types
from numba.core.registry import cpu_target

UNKNOWN: Any = object()


class Declined(Exception):
    """This function is for Numba's pipeline."""


def require(condition: object) -> None:
    if not condition:
        raise Declined


@dataclass(frozen=True, eq=False)
class Value:
    """A constant, a tuple or a range has no `code` until something needs it whole."""

    kind: Any  # Numba's type; None for what exists only while compiling, such as a module
    code: Any = None
    known: Any = UNKNOWN
    items: tuple["Value", ...] | None = None
    region: tuple[str, ...] = ("an array",)  # where an array's items lie, as far as is known


def is_exception(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, BaseException)


def constant(value: Any) -> Value:
    if isinstance(value, ModuleType | str) or is_exception(value):
        return Value(None, known=value)
    kind = cpu_target.typing_context.resolve_value_type(value)
    require(not isinstance(kind, types.Dispatcher))
    return Value(borrowed(kind.copy(readonly=True) if isinstance(kind, types.Array) else kind), known=value)


def tuple_of(items: tuple[Value, ...]) -> Value:
    if any(item.kind is None for item in items):  # such as the names of a call's keywords, which nothing reads
        return Value(None)
    return Value(types.BaseTuple.from_types([item.kind for item in items]), items=items)


@cache
def is_counted(kind: Any) -> bool:
    """Whether it may hold memory that Numba frees by counting references."""
    return bool(cpu_target.target_context.data_model_manager[kind].contains_nrt_meminfo())


def borrowed(kind: Any) -> Any:
    """The type of an argument or a constant. Whoever owns an array keeps it alive, and so its views too."""
    require(isinstance(kind, types.Array) or not is_counted(kind))
    return settled(kind)


def settled(kind: Any) -> Any:
    require(kind is not None and not isinstance(kind, types.Optional))
    return kind


@cache
def unified(*kinds: Any) -> Any:
    """The one type that holds them all, or None."""
    kind = None if None in kinds else cpu_target.typing_context.unify_types(*kinds)
    return None if isinstance(kind, types.Optional) else kind


@cache
def signature_of(function: Any, args: tuple[Any, ...], named: tuple[tuple[str, Any], ...] = ()) -> Any:
    """`function` is a type, or the name of a step such as "getiter"."""
    require(not any(kind is None for kind in (*args, *dict(named).values())))
    signature = cpu_target.typing_context.resolve_function_type(function, args, dict(named))
    require(signature)
    settled(signature.return_type)
    return signature


@cache
def function_kind(function: Any) -> Any:
    return cpu_target.typing_context.resolve_value_type(function)


@cache
def attribute_kind(kind: Any, name: str) -> Any:
    return settled(cpu_target.typing_context.resolve_getattr(kind, name))


@cache
def packer_of(kinds: tuple[Any, ...]) -> Any:
    return cpu_target.target_context.get_arg_packer(kinds)
