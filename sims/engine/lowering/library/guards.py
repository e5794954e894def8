"""The errors that a step would raise, for a `try` to catch. Each is tested for just before the step."""

from collections import Counter, defaultdict, deque
from typing import Any

from sims.engine.lowering.library.registry import MISSING, stands_for


def need_place(items: Any, index: Any) -> None:
    if isinstance(index, int) and not -len(items) <= index < len(items):
        raise IndexError


@stands_for("before getitem", "before delitem")
def before_reading(owner: Any, key: Any) -> None:
    if isinstance(owner, list | tuple | deque | str):
        need_place(owner, key)
    elif isinstance(owner, dict) and not isinstance(owner, Counter | defaultdict) and key not in owner:
        raise KeyError


@stands_for("before setitem")
def before_setting(owner: Any, key: Any) -> None:
    if isinstance(owner, list | deque):
        need_place(owner, key)


@stands_for("before pop", "before popleft")
def before_popping(owner: Any, key: Any = MISSING, default: Any = MISSING) -> None:
    if isinstance(owner, list | deque):
        need_place(owner, -1 if key is MISSING else key)
    elif isinstance(owner, set | dict) and default is MISSING and (not owner if key is MISSING else key not in owner):
        raise KeyError


@stands_for("before remove", "before index")
def before_finding(owner: Any, item: Any = MISSING, *bounds: Any) -> None:
    if isinstance(owner, list | tuple | deque) and item not in owner:
        raise ValueError
    if isinstance(owner, set) and item not in owner:
        raise KeyError


@stands_for("before truediv", "before floordiv", "before mod")
def before_dividing(number: Any, divisor: Any) -> None:
    if isinstance(number, int | float) and isinstance(divisor, int | float) and divisor == 0:
        raise ZeroDivisionError
