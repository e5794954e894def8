"""What a script says to the engine: a question for a seat, and a look at hidden items."""

from collections.abc import Callable, Iterable, Sequence, Sized
from contextvars import ContextVar
from typing import Any

from sims.engine.pieces.options import rank

# Set while the engine follows who knows what.
onlooker: ContextVar[Callable[[int, Any], None] | None] = ContextVar("onlooker", default=None)


class Question:
    __slots__ = ("about", "offered", "options", "seat", "secret")

    def __init__(self, seat: int, offered: Iterable[Any], about: str, secret: bool) -> None:
        self.seat, self.about, self.secret = seat, about, secret
        self.offered = offered  # it may be a hidden pile, which the seat then sees
        self.options = sorted(offered, key=rank) if type(offered) is set else list(offered)


class Legal(list[Any]):
    """What a bot chooses from: the options, with the `seat` that is asked and what the question is `about`."""

    def __init__(self, options: Iterable[Any], seat: int, about: str) -> None:
        super().__init__(options)
        self.seat, self.about = seat, about


def ask(seat: int, options: Iterable[Any], about: str = "", secret: bool = False) -> Question:
    """A decision in a script: ``card = yield sims.ask(seat, hand, "play")``.

    Parameters
    ----------
    seat : int
        Who decides, counting from 0.
    options : list
        Numbers, text, members of an enum, tuples, dataclasses or None. Equal ones count once.
    about : str
        A word or two that tell this question from others, for bots, replays and kinds of move.
    secret : bool
        Whether the other seats don't see the answer.

    Examples
    --------
    >>> ask(0, range(3), "bid").options
    [0, 1, 2]
    """
    if type(options) is not list and (isinstance(options, str) or not isinstance(options, Iterable)):
        raise TypeError(f"sims.ask takes a seat and then a list of options, and was given {options!r} for the list.")
    return Question(seat, options, about, secret)


def show(seat: int, pile: Sequence[Any]) -> None:
    """Let a seat look at a hidden or private list, or at a slice of it.

    The seat knows those items until they are shuffled, or one is taken unseen.

    Examples
    --------
    >>> deck = [3, 1, 2]
    >>> show(0, deck[-2:])
    """
    if look := onlooker.get():
        if not isinstance(pile, Sized):
            raise TypeError(f"sims.show takes a list or a slice, such as `hand[i : i + 1]`, and was given {pile!r}.")
        look(seat, pile)
