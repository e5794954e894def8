"""Parameters: each is declared once, and validation, widgets, help and docs all come from that declaration."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict, Unpack

import numpy as np

from sims.errors import BalanceError, listing, nearest

GUESSES = ("reading", "assumed")
Value = int | float | bool | str


class Rules:
    """The base of a game's parameters. `players` is always there."""

    players: int


class _Options(TypedDict):
    doc: str
    low: NotRequired[float]
    high: NotRequired[float]
    step: NotRequired[float]
    choices: NotRequired[Sequence[str]]
    plausible: NotRequired[Sequence[Value]]
    wording: NotRequired[str | Mapping[Any, str]]


@dataclass(frozen=True)
class Parameter:
    origin: str
    default: Value | Mapping[int, Value] | Callable[[int], Value]
    doc: str
    low: float | None = None
    high: float | None = None
    step: float | None = None
    choices: Sequence[str] = ()
    plausible: Sequence[Value] = ()
    wording: str | Mapping[Any, str] = ""
    # The rest is filled in from the declaration's name and annotation.
    name: str = ""
    kind: type = int
    per_seat: bool = False
    as_text: bool = False  # a choice that the game's code reads as text, and not as its position
    cell: tuple[str, str, int] | None = field(default=None, repr=False)  # a card sheet's field, column and row

    def default_for(self, players: int) -> Value:
        if isinstance(self.default, Mapping):
            if players not in self.default:
                raise BalanceError(f"{self.name} has no default for {players} players.")
            return self.checked(self.default[players])
        return self.checked(self.default(players) if callable(self.default) else self.default)

    @property
    def allowed(self) -> str:
        """What the parameter takes, in words."""
        if self.choices:
            return listing(self.choices, "or")
        if self.kind is bool:
            return "true or false"
        steps = f", in steps of {self.step:g}" if self.step else ""
        return f"{'a whole' if self.kind is int else 'a'} number from {self.low:g} to {self.high:g}{steps}"

    def checked(self, value: object, name: str = "") -> Value:
        """`value` in its plain form, if the parameter takes it."""
        value = value.item() if isinstance(value, np.generic) else value
        clean = (
            self._choice(value) if self.choices else self._switch(value) if self.kind is bool else self._number(value)
        )
        if clean is None:
            guess = nearest(value, self.choices)
            hint = f" Did you mean {guess!r}?" if guess else ""
            raise BalanceError(f"{name or self.name} can't be {value!r}: it takes {self.allowed}.{hint}")
        return clean

    def _choice(self, value: object) -> str | None:
        if not isinstance(value, str):
            return None
        by_lower = {choice.lower(): choice for choice in self.choices}
        return value if value in self.choices else by_lower.get(value.strip().lower())

    def _switch(self, value: object) -> bool | None:
        if isinstance(value, str):
            return {"true": True, "yes": True, "false": False, "no": False}.get(value.strip().lower())
        return bool(value) if isinstance(value, int) and value in (0, 1) else None

    def _number(self, value: object) -> int | float | None:
        assert self.low is not None and self.high is not None
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            return None
        slack = 1e-9 * (self.high - self.low) if self.kind is float else 0  # np.arange overshoots its end a little
        if not self.low - slack <= value <= self.high + slack:  # type: ignore[operator]
            return None
        number = min(max(float(value), self.low), self.high)
        steps = (number - self.low) / self.step if self.step else 0
        if not math.isclose(steps, round(steps), abs_tol=1e-9):
            return None
        if self.kind is int:
            return int(number) if number == int(number) else None
        return round(float(number), 12)

    def inside(self, value: Value) -> Value:
        """The value as the rules record holds it: a choice is its position."""
        return self.choices.index(str(value)) if self.choices else value

    def all_values(self) -> list[Value] | None:
        """Every value that the parameter takes, or None if it is continuous."""
        if self.choices or self.kind is bool:
            return list(self.choices or (False, True))
        step = self.step or (1 if self.kind is int else 0)
        if not step:
            return None
        assert self.low is not None and self.high is not None
        count = int((self.high - self.low) / step + 1e-9) + 1
        return None if count > 100_000 else [self.checked(self.low + step * index) for index in range(count)]

    def nearest_number(self, number: float) -> Value:
        """The allowed value that is closest to `number`."""
        assert self.low is not None and self.high is not None
        number = min(max(number, self.low), self.high)
        step = self.step or (1 if self.kind is int else 0)
        if step:
            steps = min(round((number - self.low) / step), int((self.high - self.low) / step + 1e-9))
            return self.checked(self.low + step * steps)
        return self.checked(min(max(float(f"{number:.3g}"), self.low), self.high))

    def alternatives(self, players: int) -> list[Value]:
        """The plausible values other than the default: as declared, or else every choice, or else half either way."""
        default = self.default_for(players)
        values: Sequence[Value] = [self.checked(value) for value in self.plausible]
        if not values and (self.choices or self.kind is bool):
            values = self.all_values() or []
        elif not values:
            assert self.low is not None and self.high is not None
            reach = max(abs(float(default)) / 2 or (self.high - self.low) / 4, self.step or (self.kind is int))
            values = [self.nearest_number(float(default) + way * reach) for way in (-1, 1)]
        return [value for value in dict.fromkeys(values) if value != default]


def printed(default: Any, **options: Unpack[_Options]) -> Any:
    """Declare a parameter whose value the rulebook gives.

    Parameters
    ----------
    default
        A value; or, where it follows the player count, a dict such as ``{2: 5, 3: 8}`` or a function of the count.
    doc : str
        A sentence for the designer.
    low, high, step : float
        The range of a number. Only multiples of `step` above `low` are allowed, if it is given.
    choices : tuple of str
        The names of a choice. Annotated `str`, it is text in the game's code; annotated `int`, the name's position.
    plausible : tuple
        The other values worth trying, for `sensitivity` and for reports.
    wording : str or dict
        The rulebook sentence for a changed value, with ``{value}`` and ``{seat}``; or a sentence for each value.

    Examples
    --------
    >>> class Race(Rules):
    ...     target: int = printed(100, low=10, high=200, doc="Points that win the game")
    """
    return Parameter("printed", default, **options)


def reading(default: Any, **options: Unpack[_Options]) -> Any:
    """Declare a parameter on which the rulebook is ambiguous. The arguments are those of `printed`.

    >>> ties = reading("shared", choices=("shared", "first"), doc="Who wins a tied game")
    """
    return Parameter("reading", default, **options)


def assumed(default: Any, **options: Unpack[_Options]) -> Any:
    """Declare a parameter on which the rulebook is silent, or a trait of people. See `printed`.

    >>> slips = assumed(0.1, low=0, high=0.5, plausible=(0.05, 0.2), doc="The chance of a wrong answer")
    """
    return Parameter("assumed", default, **options)


def variant(default: Any, **options: Unpack[_Options]) -> Any:
    """Declare a change that a designer might make. Reports try these. The arguments are those of `printed`.

    >>> bonus = variant(0, low=0, high=9, doc="Points for going last", wording="The last player gets {value} points.")
    """
    return Parameter("variant", default, **options)
