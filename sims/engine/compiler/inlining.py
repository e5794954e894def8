"""What is inlined. Inlining lets a state live in registers, but each copy takes time to compile."""

from collections.abc import Callable
from typing import Any, TypeVar

INLINE_UP_TO = 2500  # LLVM instructions, for a function that doesn't say
F = TypeVar("F", bound=Callable[..., Any])


def always_inline(function: F) -> F:
    function.inline = True  # type: ignore[attr-defined]
    return function


def never_inline(function: F) -> F:
    function.inline = False  # type: ignore[attr-defined]
    return function


def is_inlined(function: Callable[..., Any], size: int) -> bool:
    return getattr(function, "inline", size <= INLINE_UP_TO)
