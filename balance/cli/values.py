"""What people type after a flag, as the values that the functions take."""

import math
import re
import tomllib
from collections.abc import Collection, Iterable
from decimal import Decimal, InvalidOperation
from typing import Any

from balance.experiments.grid import MOST_VALUES
from balance.runs.rules import find_parameter
from sims.engine.contract.game import Game
from sims.errors import BalanceError

_NUMBER = r"[-+]?(?:\d+\.\d+|\.\d+|\d+)"
_RANGE = re.compile(rf"({_NUMBER})(?::|\.\.)({_NUMBER})(?::({_NUMBER}))?")


def literal(text: str) -> Any:
    """A number, a switch, a TOML list or table; or else the text itself.

    >>> literal("1e6"), literal("-2"), literal("{2=5,3=8}"), literal("diagonal")
    (1000000.0, -2, {'2': 5, '3': 8}, 'diagonal')
    """
    text = text.strip()
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def several(text: str) -> list[Any]:
    """Values between commas; `low:high` and `low:high:step` include both ends.

    >>> several("0:1:0.5,4")
    [0, 0.5, 1, 4]
    """
    values: list[Any] = []
    for part in text.split(","):
        if not (found := _RANGE.fullmatch(part.strip())):
            values.append(literal(part))
            continue
        low, high, step = (Decimal(each or 1) for each in found.groups())
        try:
            count = math.floor((high - low) / step) + 1 if step > 0 else 0
        except InvalidOperation:
            count = 0
        if not 0 < count <= MOST_VALUES:
            raise BalanceError(f"The range {part} has {'too many' if count > 0 else 'no'} values. Write low:high:step.")
        values += [int(n) if n == int(n) else float(n) for n in (low + index * step for index in range(count))]
    return values


def _name_and_value(text: str, names: Collection[str]) -> tuple[str, str, str]:
    """As `partition`, at the first "=" that isn't part of one of `names`: a card may be called E=mc2."""
    ends = [place for place, mark in enumerate(text) if mark == "="]
    known = [name.lower() for name in names if "=" in name]
    inside = {end for end in ends if any(name.startswith(text[: end + 1].lstrip().lower()) for name in known)}
    end = min(set(ends) - inside, default=len(text))
    return text[:end].strip(), text[end : end + 1], text[end + 1 :].strip()


def pairs(texts: Iterable[str] | None, flag: str, names: Collection[str] = ()) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in texts or ():
        name, equals, value = _name_and_value(text, names)
        if not equals or not name or not value:
            raise BalanceError(f"{flag} takes name=value, not {text!r}.")
        if found.setdefault(name, value) != value:
            raise BalanceError(f"{flag} gives {name} twice, as {found[name]} and as {value}.")
    return found


def rule_values(game: Game, texts: Iterable[str] | None, flag: str) -> dict[str, Any]:
    rules = {}
    for name, text in pairs(texts, flag, game.parameters).items():
        parameter, seat = find_parameter(game, name)
        by_seat = parameter.per_seat and seat is None and "," in text and text[0] not in "[{"
        rules[name] = text if text in parameter.choices else several(text) if by_seat else literal(text)
    return rules


def vary_values(game: Game, texts: Iterable[str]) -> dict[str, Any]:
    """A name alone means the parameter's whole range."""
    vary: dict[str, Any] = {}
    for text in texts:
        name, equals, values = _name_and_value(text, game.parameters)
        if name in vary:
            raise BalanceError(f"--vary gives {name} twice. Put all its values in one list.")
        words = name == "bots" or (name != "players" and find_parameter(game, name)[0].choices)
        vary[name] = None if not equals else [] if not values else values.split(",") if words else several(values)
    return vary


def target_values(texts: Iterable[str]) -> dict[str, Any]:
    ranges = {name: (text, _RANGE.fullmatch(text)) for name, text in pairs(texts, "--target").items()}
    return {
        name: (literal(found[1]), literal(found[2])) if found and not found[3] else literal(text)
        for name, (text, found) in ranges.items()
    }


def column_values(texts: Iterable[str] | None) -> dict[str, Any] | None:
    return {name: literal(text) if text[0] == "[" else text for name, text in pairs(texts, "--column").items()} or None
