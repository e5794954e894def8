"""The mark of a game's own picture."""

import inspect
from collections.abc import Callable
from typing import TypeVar

from sims.engine.contract.declarations import DeclarationError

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
        name = function.__name__
        raise DeclarationError(name, f"A picture is written `def {name}(state, rules, seat, options):`.")
    function.is_picture = True  # type: ignore[attr-defined]
    return function
