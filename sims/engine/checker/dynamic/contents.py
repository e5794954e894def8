"""All that a value holds, in a form that compares and never changes."""

import dataclasses
import enum
import itertools
from collections import Counter, defaultdict, deque
from types import ModuleType
from typing import Any

import numpy as np

from sims.engine.pieces.decks import Deck

DEEPEST = 8  # values may refer to each other in a ring
_ATOMS = (int, str, enum.Enum, ModuleType, type(None))


def _content(value: Any, in_order: bool, depth: int) -> Any:
    if depth == DEEPEST:
        return None
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if isinstance(value, Deck):
        return contents(value)
    if isinstance(value, _ATOMS) or callable(value):
        return value
    if isinstance(value, float | itertools.count):
        return repr(value)  # NaN doesn't equal itself
    if isinstance(value, dict):
        # Merely reading a defaultdict adds an empty entry.
        entries = {key: each for key, each in value.items() if not isinstance(value, defaultdict | Counter) or each}
        return {key: _content(each, in_order, depth + 1) for key, each in entries.items()}
    if isinstance(value, set | frozenset):
        return frozenset(value)
    if isinstance(value, list | tuple | deque):
        items = [each if type(each) is int else _content(each, in_order, depth + 1) for each in value]
        return items if in_order else sorted(items, key=repr)
    if dataclasses.is_dataclass(value):
        return [_content(getattr(value, name, None), in_order, depth + 1) for name in value.__dataclass_fields__]
    is_library = type(value).__module__.partition(".")[0] in ("pandas", "numpy", "logging", "typing")
    return None if is_library else _content(getattr(value, "__dict__", None), in_order, depth + 1)


def content(value: Any) -> Any:
    return _content(value, True, 0)


def contents(state: Any, in_order: bool = True) -> dict[str, Any]:
    """Field by field."""
    return {name: part if type(part) is int else _content(part, in_order, 0) for name, part in vars(state).items()}


def changed_fields(state: Any, before: dict[str, Any]) -> list[str]:
    return [name for name, now in contents(state).items() if name not in before or before[name] != now]
