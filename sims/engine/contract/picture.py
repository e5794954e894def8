"""The mark of a game's own picture."""

import inspect
from collections.abc import Callable
from typing import TypeVar

F = TypeVar("F", bound=Callable[..., str])


def picture(function: F) -> F:
    """Mark a function ``(state, rules, seat, options) -> SVG or HTML`` as the game's picture, for play and replays.

    It is plain Python. `seat` is the one that looks, or None where all may be shown. An element with
    ``data-option="..."`` can be clicked to play that one of `options`.

    >>> @picture
    ... def table(state, rules, seat, options):
    ...     return "".join(f'<button data-option="{option}">{option}</button>' for option in options)
    """
    if len(inspect.signature(function).parameters) != 4:
        raise TypeError(f"A picture is written `def {function.__name__}(state, rules, seat, options):`.")
    function.is_picture = True  # type: ignore[attr-defined]
    return function
