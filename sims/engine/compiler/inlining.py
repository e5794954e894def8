"""What is inlined. Inlining lets a state live in registers, but each copy takes time to compile."""

from collections.abc import Callable
from typing import Any, TypeVar

# In LLVM instructions, for a function that doesn't say. A small one is always inlined. A larger one is, where that adds
# no more than `GROWTH` to a program; so always if it is called from one place.
SMALL, GROWTH = 800, 5000
F = TypeVar("F", bound=Callable[..., Any])


def always_inline(function: F) -> F:
    function.inline = True  # type: ignore[attr-defined]
    return function


def never_inline(function: F) -> F:
    function.inline = False  # type: ignore[attr-defined]
    return function


def waited_for(entry: F) -> F:
    """Marks a program that is compiled after every edit. It gets one copy of each larger function, until tailored."""
    entry.growth = 0  # type: ignore[attr-defined]
    return entry


def is_inlined(function: Callable[..., Any], size: int) -> bool | None:
    return getattr(function, "inline", size <= SMALL or None)


def growth_of(entry: Callable[..., Any], is_tailored: bool) -> int:
    return GROWTH if is_tailored else getattr(entry, "growth", GROWTH)
