"""A designer's options as moves. The same option to the same question is the same whole number in every process.

The high half of a move is its kind, and the low half tells it from the others of that kind.
"""

import dataclasses
import enum
import numbers
import struct
import zlib
from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np

KIND_SHIFT = 32
_LOW = (1 << KIND_SHIFT) - 1
_MULTIPLIER = 0x9E3779B1
_SIMPLE = (int, float, str, enum.Enum, tuple)
_DEEPEST = 6  # the regions of a map may hold each other
_NONE, _PARTS = 0x6E6F6E65, 0x70617274


def parts_of(value: Any) -> tuple[Any, ...] | None:
    """What a tuple, a collection or a dataclass is made of."""
    if isinstance(value, tuple | list):
        return tuple(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return tuple(getattr(value, field.name) for field in dataclasses.fields(value) if field.compare)
    if isinstance(value, set | frozenset):
        return tuple(sorted(value, key=rank))
    if isinstance(value, dict):
        return tuple(sorted(value.items(), key=rank))
    return None


def _likeness(value: Any) -> tuple[Any, ...]:
    """What tells apart things of any other class: a function's name, or an object's simple attributes."""
    if callable(value):
        return (getattr(value, "__name__", type(value).__name__),)
    if isinstance(value, ModuleType):
        return ()
    names = [*getattr(value, "__dict__", ()), *getattr(type(value), "__slots__", ())]
    simple = [part for name in names if isinstance(part := getattr(value, name, None), _SIMPLE)]
    return type(value).__name__, *simple


def _all_parts(value: Any, depth: int) -> tuple[Any, ...]:
    if depth > _DEEPEST:
        return ()
    parts = tuple(value.ravel()) if isinstance(value, np.ndarray) else parts_of(value)
    return _likeness(value) if parts is None else parts


def rank(value: Any, depth: int = 0) -> tuple[Any, ...]:
    """A key that puts any everyday values in ascending order.

    >>> sorted(["b", 2, None, "a", 1], key=rank)
    [None, 1, 2, 'a', 'b']
    """
    if value is None:
        return (0,)
    if isinstance(value, enum.Enum):
        return 3, getattr(value, "_sort_order_", 0), str(value.name)
    if isinstance(value, int | float | np.number | np.bool_):
        return 1, value
    if isinstance(value, str):
        return 2, value
    return 4, tuple(rank(part, depth + 1) for part in _all_parts(value, depth))


def fold(code: int, part: int) -> int:
    mixed = (code ^ part) * _MULTIPLIER & _LOW
    return mixed ^ mixed >> 15


def unfold(folded: Any) -> Any:
    """`code ^ part`, from what `fold` made of them.

    >>> unfold(fold(12, 5))
    9
    """
    return (folded ^ folded >> 15 ^ folded >> 30) * pow(_MULTIPLIER, -1, _LOW + 1) & _LOW


def text_code(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def value_code(value: Any, depth: int = 0) -> int:
    """32 bits that equal values share."""
    if isinstance(value, str):
        return text_code(value)
    if isinstance(value, int | np.integer | np.bool_):
        return int(value) & _LOW
    if value is None:
        return _NONE
    if isinstance(value, enum.Enum):
        return text_code(str(value.name))
    if isinstance(value, numbers.Real):
        return int(float(value)) & _LOW if float(value).is_integer() else zlib.crc32(struct.pack("<d", value))
    code = _PARTS
    for part in _all_parts(value, depth):
        code = fold(code, value_code(part, depth + 1))
    return code


def head_of(option: Any) -> tuple[Any, ...]:
    """The word that makes an option a kind of its own, if it has one.

    >>> head_of("draw"), head_of(("buy", 3)), head_of(3)
    (('draw',), ('buy',), ())
    """
    if option is None or isinstance(option, str | enum.Enum | bool | np.bool_):
        return (option,)
    return tuple(part for part in parts_of(option) or () if isinstance(part, str | enum.Enum))[:1]


def move_of(about: str, option: Any) -> int:
    kind = fold(_PARTS, text_code(about))
    for head in head_of(option):
        kind = fold(kind, value_code(head) ^ _NONE ^ _PARTS)
    return (kind >> 1 | 1) << KIND_SHIFT | value_code(option)


def has_own_words(value: Any) -> bool:
    return any("__str__" in vars(kind) for kind in type(value).__mro__[:-1])


def in_words(value: Any, inside: int = 0) -> str:
    """A value as the designer would say it. `inside` counts the values that it lies in.

    >>> in_words(("buy", 3)), in_words(None), in_words(True)
    ('buy, 3', 'none', 'yes')
    """
    if value is None:
        return "none"
    if isinstance(value, enum.Enum):
        return str(value.name)
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if inside > _DEEPEST and not isinstance(value, str | int | float):
        return "..."
    parts = parts_of(value)
    if parts is None and (callable(value) or " object at 0x" in str(value)):
        return " ".join(in_words(part, inside + 1) for part in _likeness(value))
    if parts is None or has_own_words(value):
        return str(value)
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(f"{in_words(key, inside + 1)}: {in_words(each, inside + 1)}" for key, each in value.items())
            + "}"
        )
    text = ", ".join(in_words(part, inside + 1) for part in parts)
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        return f"{type(value).__name__}({text})"
    if isinstance(value, tuple):
        return f"({text})" if inside or not parts else text
    return f"{{{text}}}" if isinstance(value, set | frozenset) else f"[{text}]"


def kind_name(about: str, option: Any) -> str:
    """
    >>> kind_name("action", "draw"), kind_name("bid", 3)
    ('action: draw', 'bid')
    """
    return ": ".join(filter(None, [about, *map(in_words, head_of(option))])) or "any other"


def hook_move(option: Any) -> int:
    """The move for what a `moves` hook offers. A whole number is its own move."""
    return int(option) if type(option) in (int, bool) or isinstance(option, np.integer) else move_of("", option)


def kind_of(move: int) -> int:
    """A move that is a plain whole number is a kind of its own."""
    return move >> KIND_SHIFT if move > _LOW else move


def move_among(options: Mapping[int, Any], option: Any) -> int | None:
    """The move of the one of `options` that `option` is, even if its class is from another run of the game's file."""
    for move, offered in options.items():
        if offered is option or offered == option:
            return move
    return next((move for move, offered in options.items() if rank(offered) == rank(option)), None)
