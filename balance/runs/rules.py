"""The `rules` of a run: checked against a game's parameters, and resolved for one player count."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from balance.runs.rule_files import COUNTED, read_rules_file
from sims.engine.contract.game import Game
from sims.engine.contract.parameters import Parameter, Value
from sims.engine.contract.repairs import NEEDS, all_parameters
from sims.errors import BalanceError, listing, nearest, players_text, unknown

RulesLike = Mapping[str, Any] | str | os.PathLike[str] | None
Setting = dict[str, Value | tuple[Value, ...]]


def find_parameter(game: Game, name: object) -> tuple[Parameter, int | None]:
    """The parameter that `name` means, and the seat (from 1) if it names one seat's value."""
    if isinstance(name, str) and name in game.parameters:
        return game.parameters[name], None
    known = all_parameters(game)
    if isinstance(name, str) and name in known:
        return known[name], None
    table, _, cell = str(name).partition(".")
    if f"{table.upper()}.{cell}" in game.parameters:  # a table at the top of the file, spelt as a sheet would be
        return game.parameters[f"{table.upper()}.{cell}"], None
    found = re.fullmatch(r"(.+)_(\d+)", str(name))
    if found and found[1] in known and known[found[1]].per_seat:
        if not 1 <= int(found[2]) <= game.players[-1]:
            raise BalanceError(f"{name} names no seat: seats count from 1 to {game.players[-1]}.")
        return known[found[1]], int(found[2])
    if name in ("players", "bots", "games", "seed"):
        raise BalanceError(f"{name} is not a rule. Give it beside the rules, as {name}=... or --{name}.")
    if (repair := found[1] if found else name) in NEEDS and repair not in known:
        raise BalanceError(f"{game.name} can't have {repair}: that repair needs {NEEDS[str(repair)]}.")
    seated = [f"{each.name}_1" for each in game.parameters.values() if each.per_seat]
    own, repairs = [*game.parameters, *seated], [each for each in known if each not in game.parameters]
    offered = [*own, *repairs] if nearest(name, [*own, *repairs]) in repairs else own
    raise BalanceError(unknown("parameter", name, offered, game.name))


def _own_name(game: Game, name: str) -> str:
    parameter, seat = find_parameter(game, name)
    return name if seat else parameter.name


def _flattened(game: Game, table: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[Any, Any]]:
    """TOML reads `cards.Dragon.cost` as tables within tables."""
    for key, value in table.items():
        name = f"{prefix}{key}" if prefix else key
        sheet = str(name).partition(".")[0] in {each.cell[0] for each in game.parameters.values() if each.cell}
        if isinstance(value, Mapping) and sheet and name not in game.parameters:
            yield from _flattened(game, value, f"{name}.")
        else:
            yield name, value


def _checked(game: Game, name: str, value: Any, nested: bool = False) -> Any:
    parameter, seat = find_parameter(game, name)
    if isinstance(value, Mapping) and not nested:
        if len({str(count).lstrip("0") for count in value}) < len(value):
            raise BalanceError(f"{name} has two values for one player count. Keep one of them.")
        for count in value:
            if not str(count).isdecimal() or int(count) not in game.players:
                allowed = listing(game.players, "or")
                raise BalanceError(f"{name} has a value for {count!r} players, but {game.name} is for {allowed}.")
        return {int(count): _checked(game, name, each, nested=True) for count, each in value.items()}
    if isinstance(value, list | tuple | np.ndarray) and parameter.per_seat and seat is None:
        return tuple(parameter.checked(each) for each in value)
    if isinstance(value, str) and not parameter.choices and re.fullmatch(r"-?\d+(\.\d+)?", value.strip()):
        raise BalanceError(f"{name} can't be the text {value!r}: it takes {parameter.allowed}. Leave out the quotes.")
    return parameter.checked(value, name)


@dataclass(frozen=True)
class RuleSet:
    """Checked values by name. Each is one value, a tuple by seat, or a dict of those by player count."""

    game: Game
    values: Mapping[str, Any] = field(default_factory=dict)
    counted: frozenset[str] = frozenset()

    @classmethod
    def of(cls, game: Game, rules: RulesLike) -> RuleSet:
        if isinstance(rules, str | os.PathLike):
            table = read_rules_file(rules)
            try:
                return cls.of(game, table)
            except BalanceError as error:
                raise BalanceError(f"{rules}: {error}") from None
        if rules is not None and not isinstance(rules, Mapping):
            raise BalanceError(f"rules must be a dict or the path of a TOML file, not a {type(rules).__name__}.")
        table = dict(rules or {})
        box = table.pop(COUNTED) if isinstance(table.get(COUNTED), Mapping) and COUNTED not in game.parameters else {}
        counted, plain = dict(_flattened(game, box)), dict(_flattened(game, table))
        for name in counted.keys() & plain.keys():
            raise BalanceError(f"{name} is given both under [{COUNTED}] and above it. Keep one of the two.")
        values = {_own_name(game, name): _checked(game, name, value) for name, value in (counted | plain).items()}
        return cls(game, values, frozenset(find_parameter(game, name)[0].name for name in counted))

    def changed(self, changes: RulesLike) -> RuleSet:
        """These rules with `changes` on top."""
        other = RuleSet.of(self.game, changes)
        values = dict(self.values)
        for name in sorted(other.values, key=lambda name: name not in all_parameters(self.game)):
            value = other.values[name]
            counts = value.keys() if isinstance(value, dict) else self.game.players
            for key in [key for key in values if name in (key, find_parameter(self.game, key)[0].name)]:
                old = values.pop(key)  # it stays for the player counts that the change leaves out
                by_count = old if isinstance(old, dict) else dict.fromkeys(self.game.players, old)
                if kept := {count: each for count, each in by_count.items() if count not in counts}:
                    values[key] = kept
            values[name] = values.get(name, {}) | value if isinstance(value, dict) else value
        # A value that was counted in the box and then changed is no longer what the box holds.
        touched = {find_parameter(self.game, name)[0].name for name in other.values}
        return RuleSet(self.game, values, self.counted - touched | other.counted)

    def setting(self, players: int) -> Setting:
        """The values that differ from the defaults at this player count; a per-seat one is a tuple."""
        setting: dict[str, Any] = {}
        for name in sorted(self.values, key=lambda name: name not in all_parameters(self.game)):
            parameter, seat = find_parameter(self.game, name)
            value = self.values[name]
            if isinstance(value, dict) and (value := value.get(players)) is None:
                continue
            if seat is not None:
                if seat > players:
                    raise BalanceError(f"{name} names seat {seat}, but the game has {players_text(players)}.")
                seats = setting.get(parameter.name, default_of(parameter, players))
                value = (*seats[: seat - 1], value, *seats[seat:])
            elif parameter.per_seat and not isinstance(value, tuple):
                value = (value,) * players
            elif parameter.per_seat and len(value) != players:
                raise BalanceError(
                    f"{name} lists {len(value)} values for {players_text(players)}. Give one, or one a seat."
                )
            setting[parameter.name] = value
        return {
            name: setting[name]
            for name, parameter in all_parameters(self.game).items()
            if name in setting and setting[name] != default_of(parameter, players)
        }

    def value(self, name: str, players: int) -> Any:
        """What `name` is at this player count, set or not."""
        parameter, seat = find_parameter(self.game, name)
        value: Any = self.setting(players).get(parameter.name, default_of(parameter, players))
        if seat is not None:
            return value[seat - 1]
        return value[0] if parameter.per_seat and len(set(value)) == 1 else value

    def as_given(self) -> dict[str, Any]:
        """A dict that means the same as `rules=`, and that JSON and TOML can hold."""

        def plain(value: Any) -> Any:
            if isinstance(value, dict):
                return {str(count): plain(each) for count, each in sorted(value.items())}
            return list(value) if isinstance(value, tuple) else value

        given: dict[str, Any] = {}
        for name, value in self.values.items():
            boxed = find_parameter(self.game, name)[0].name in self.counted
            (given.setdefault(COUNTED, {}) if boxed else given)[name] = plain(value)
        return given


def default_of(parameter: Parameter, players: int) -> Value | tuple[Value, ...]:
    default = parameter.default_for(players)
    return (default,) * players if parameter.per_seat else default
