"""The fields of a State that holds everyday values, and how each starts."""

import collections
import copy
import dataclasses
import enum
import types
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from sims.engine.contract.declarations import DeclarationError, flat_field, hints_of
from sims.engine.contract.fields import HIDDEN, PRIVATE, Array, Extent, PerSeat
from sims.engine.contract.list_uses import LEGAL
from sims.engine.memory import plain
from sims.engine.memory.layout import DTYPES, Layout
from sims.engine.pieces.decks import Deck
from sims.engine.pieces.seats import Seats

NO_DEFAULT: Any = dataclasses.MISSING
Maker = Callable[[int], Any]  # from the number of players
_ALLOWED = "int, float, bool, str, an Enum, a dataclass, a tuple, list, dict, set, Counter, X | None or sims.PerSeat[X]"


@dataclass(frozen=True)
class EverydayField:
    name: str
    hint: Any
    default: Any = NO_DEFAULT


def unwrapped(hint: Any) -> tuple[Any, str]:
    """The type inside `Hidden` or `Private`, and which of the two it had."""
    if typing.get_origin(hint) is Annotated:
        inner, *marks = typing.get_args(hint)
        return inner, next((mark for mark in marks if mark in (HIDDEN, PRIVATE)), "")
    return hint, ""


def is_union(hint: Any) -> bool:
    return typing.get_origin(hint) in (typing.Union, types.UnionType)


def record_hints(cls: Any) -> dict[str, Any]:
    """The fields of a dataclass or a NamedTuple; none for any other type."""
    if not isinstance(cls, type) or not (dataclasses.is_dataclass(cls) or hasattr(cls, "_fields")):
        return {}
    names = [each.name for each in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else cls._fields
    hints = hints_of(cls)
    return {name: hints.get(name, Any) for name in names}


def read_fields(cls: type, namespace: dict[str, Any]) -> dict[str, EverydayField]:
    hints = hints_of(cls, namespace)
    defaults = {name: getattr(cls, name, NO_DEFAULT) for name in hints}
    for name, declared in getattr(cls, "__dataclass_fields__", {}).items():
        defaults[name] = declared if callable(declared.default_factory) else declared.default
    for name, value in vars(cls).items():
        if not (name.startswith("__") or name in hints or hasattr(value, "__get__")):
            raise DeclarationError(name, f"State.{name} is not a field. Give it a type, as in `{name}: int`.")
    return {
        name: EverydayField(name, hint, defaults[name])
        for name, hint in hints.items()
        if typing.get_origin(hint) is not typing.ClassVar
    }


def _is_flat(field: EverydayField) -> bool:
    """Whether it is a number, an array or a Deck that starts at zero, which the kernel takes as it is."""
    hint, default = field.hint, field.default
    kind = typing.get_args(hint)[0] if typing.get_origin(hint) in (Array, PerSeat) else hint
    zero = default is NO_DEFAULT or default is None or (isinstance(default, int | float) and default == 0)
    if isinstance(default, Extent):
        return not unwrapped(kind)[1]
    return kind is Deck or typing.get_origin(hint) is Array or (zero and kind in DTYPES)


def lies_flat(cls: type, fields: Mapping[str, EverydayField], list_uses: set[str]) -> bool:
    """Whether a game with hooks keeps to numbers and arrays, as far as its source shows."""
    has_methods = any(hasattr(each, "__get__") for name, each in vars(cls).items() if not name.startswith("__"))
    if has_methods or not all(map(_is_flat, fields.values())):
        return False
    per_seat = {
        name
        for name, field in fields.items()
        if typing.get_origin(field.hint) is PerSeat and not isinstance(field.default, Extent)
    }
    return list_uses.isdisjoint({LEGAL, *per_seat})


def _record_maker(name: str, cls: type) -> Maker:
    """A dataclass or a NamedTuple, whose fields start as a State's do."""
    if dataclasses.is_dataclass(cls):
        needed = [
            each.name
            for each in dataclasses.fields(cls)
            if each.init and each.default is NO_DEFAULT and each.default_factory is NO_DEFAULT
        ]
    else:
        needed = [each for each in cls._fields if each not in cls._field_defaults]  # type: ignore[attr-defined]
    makers = {each: _empty_maker(name, hint) for each, hint in record_hints(cls).items() if each in needed}
    return lambda players: cls(**{each: make(players) for each, make in makers.items()})


def _empty_maker(name: str, hint: Any) -> Maker:
    hint = unwrapped(hint)[0]
    kind, inner = typing.get_origin(hint) or hint, typing.get_args(hint)
    if kind is PerSeat and inner:
        each = _empty_maker(name, inner[0])
        return lambda players: Seats([each(players) for _ in range(players)])
    if is_union(hint):
        return (lambda players: None) if type(None) in inner else _empty_maker(name, inner[0])
    if kind is typing.Literal:
        return lambda players: inner[0]
    if kind is collections.defaultdict and inner:
        value = _empty_maker(name, inner[1])
        return lambda players: collections.defaultdict(lambda: value(players))
    if hasattr(hint, "__supertype__"):
        return _empty_maker(name, hint.__supertype__)
    if hint is Any or hint is object:
        return lambda players: None
    if not isinstance(kind, type) or kind in (PerSeat, Array, Deck):
        raise DeclarationError(name, f"State.{name} can't hold {hint}. A field is {_ALLOWED}.")
    if issubclass(kind, enum.Enum):
        first = next(iter(kind))
        return lambda players: first
    if record_hints(kind):
        return _record_maker(name, kind)
    try:
        kind()
    except TypeError:
        raise DeclarationError(
            name, f"State.{name} can't start as an empty {kind.__name__}. Give it a default."
        ) from None
    return lambda players: kind()


def _sized_maker(field: EverydayField) -> Maker:
    """An array or a Deck, as a game with hooks declares them."""
    hint = unwrapped(field.hint)[0]
    container = typing.get_origin(hint)
    kind = unwrapped(typing.get_args(hint)[0])[0] if container else hint
    size = None if field.default is NO_DEFAULT else field.default
    layout = Layout("State", (flat_field("State", field.name, container, kind, size, 1),))
    return lambda players: getattr(plain.new(layout, players), field.name)


def maker_of(field: EverydayField) -> Maker:
    """A function that gives the field's first value."""
    hint, default = unwrapped(field.hint)[0], field.default
    origin = typing.get_origin(hint)
    if isinstance(default, Extent) or hint is Deck or origin is Array:
        return _sized_maker(field)
    if isinstance(default, dataclasses.Field):
        factory, default = default.default_factory, default.default
        if callable(factory) and (origin is not PerSeat or factory is not list):
            default = factory()
    if default is NO_DEFAULT:
        return _empty_maker(field.name, hint)
    if origin is not PerSeat:
        return lambda players: copy.deepcopy(default)
    entry = unwrapped(typing.get_args(hint)[0])[0]
    if not isinstance(default, list | tuple) or isinstance(default, typing.get_origin(entry) or _class_of(entry)):
        return lambda players: Seats([copy.deepcopy(default) for _ in range(players)])
    empty = _empty_maker(field.name, entry)
    return lambda players: Seats(
        [copy.deepcopy(default[seat]) if seat < len(default) else empty(players) for seat in range(players)]
    )


def _class_of(hint: Any) -> Any:
    return hint if isinstance(hint, type) and hint is not Any else ()
