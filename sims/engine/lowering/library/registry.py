"""What stands in for what."""

from collections.abc import Callable
from typing import Any, TypeVar

from sims.engine.lowering.model.constants import Singleton

T = TypeVar("T")
TWINS: dict[Any, Any] = {}
MISSING: Any = Singleton()  # an argument that wasn't given


def stands_for(*originals: Any) -> Callable[[T], T]:
    """An original is a function, a class that is called, or the name by which the translator asks for a helper."""

    def register(twin: T) -> T:
        TWINS.update(dict.fromkeys(originals, twin))
        return twin

    return register


def methods_of(*classes: type) -> Callable[[T], T]:
    return stands_for(*(("methods", cls) for cls in classes))


def only_reads(place: int) -> Callable[[T], T]:
    """Mark the argument that a function neither keeps nor changes, so that a list written there can be a constant."""

    def mark(function: T) -> T:
        function.only_reads = place  # type: ignore[attr-defined]
        return function

    return mark
