"""The values behind the controls, for every player count at once."""

from collections.abc import Mapping
from typing import Any

from balance.runs.rule_files import COUNTED
from balance.runs.rules import RuleSet, find_parameter
from sims.engine.contract.game import Game
from sims.engine.contract.parameters import Parameter, Value
from sims.engine.contract.repairs.parameters import LIMIT, SWAP, repairs_of
from sims.errors import BalanceError

ByCount = dict[int, Value]
_USUAL_HIGH = {LIMIT: 200}


def keys_of(parameter: Parameter, players: int) -> list[str]:
    """The names under which `rules` takes a parameter's single values."""
    return [f"{parameter.name}_{seat + 1}" for seat in range(players)] if parameter.per_seat else [parameter.name]


def fits(game: Game, parameter: Parameter, players: int) -> bool:
    return players == 2 or parameter is not repairs_of(game).get(SWAP)


def usual_high(game: Game, parameter: Parameter) -> float:
    """A repair's range is wide enough for any game, and so too wide to drag through."""
    assert parameter.high is not None
    is_repair = parameter is repairs_of(game).get(parameter.name)
    return min(parameter.high, _USUAL_HIGH.get(parameter.name, 10)) if is_repair else parameter.high


def _spread(rules: RuleSet) -> dict[str, ByCount]:
    """Every given value, under its own seat's name and each player count that has that seat."""
    game, table = rules.game, dict[str, ByCount]()
    for name in sorted(rules.values, key=lambda name: name not in game.parameters):
        parameter, seat = find_parameter(game, name)
        given = rules.values[name]
        for players in game.players:
            value = given.get(players) if isinstance(given, dict) else given
            keys = keys_of(parameter, players)[slice(seat - 1, seat) if seat else slice(None)]
            for key, each in zip(keys, value if isinstance(value, tuple) else [value] * len(keys), strict=False):
                if each is not None:
                    table.setdefault(key, {})[players] = each
    return table


def rules_that_fit(game: Game, rules: Mapping[str, Any]) -> tuple[RuleSet, list[str]]:
    """Rules from another version of the game, and the names that this one doesn't take."""
    changed, lost = dict(rules), []
    counted = dict(changed.pop(COUNTED)) if COUNTED in changed and COUNTED not in game.parameters else {}
    for table in (changed, counted):
        for key in list(table):
            try:
                RuleSet.of(game, {key: table[key]})
            except BalanceError:
                lost.append(key)
                del table[key]
    return RuleSet.of(game, changed | ({COUNTED: counted} if counted else {})), lost


class HouseRules:
    """Changes to a game's rules. A value that was counted in the box stands in for the default."""

    def __init__(self, rules: RuleSet) -> None:
        self.game = rules.game
        self.load(rules)

    def load(self, rules: RuleSet) -> None:
        given = _spread(rules)
        self._counted = {key: dict(each) for key, each in given.items() if self.parameter(key).name in rules.counted}
        self._values = given

    def parameter(self, key: str) -> Parameter:
        return find_parameter(self.game, key)[0]

    def _counts(self, key: str) -> list[int]:
        parameter, seat = find_parameter(self.game, key)
        return [
            players for players in self.game.players if players >= (seat or 0) and fits(self.game, parameter, players)
        ]

    def is_counted(self, key: str, players: int) -> bool:
        return players in self._counted.get(key, {})

    def default(self, key: str, players: int) -> Value:
        return self._counted.get(key, {}).get(players, self.parameter(key).default_for(players))

    def value(self, key: str, players: int) -> Value:
        return self._values.get(key, {}).get(players, self.default(key, players))

    def follows_players(self, key: str) -> bool:
        """Whether the key differs between player counts, so that a change is for the count on show alone."""
        return any(len({look(key, n) for n in self._counts(key)}) > 1 for look in (self.default, self.value))

    def set(self, key: str, value: Value, players: int, only_here: bool = False) -> None:
        counts = [players] if only_here or self.follows_players(key) else self._counts(key)
        self._values.setdefault(key, {}).update(dict.fromkeys(counts, self.parameter(key).checked(value)))

    def reset(self, key: str, players: int) -> None:
        self.set(key, self.default(key, players), players)

    def reset_all(self) -> None:
        self._values = {key: dict(each) for key, each in self._counted.items()}

    def changes(self, players: int) -> dict[str, Value]:
        """What differs from the defaults at one player count."""
        here = {key: each[players] for key, each in self._values.items() if players in each}
        return {key: value for key, value in here.items() if value != self.default(key, players)}

    def as_rules(self) -> dict[str, Any]:
        """What `rules=` takes, and a rules file holds. It is right for every player count."""
        rules: dict[str, Any] = {}
        for key, table in self._values.items():
            counted = table == self._counted.get(key)
            kept = {n: value for n, value in table.items() if counted or value != self.parameter(key).default_for(n)}
            if kept:
                uniform = len(kept) == len(self.game.players) and len(set(kept.values())) == 1
                place = rules.setdefault(COUNTED, {}) if counted else rules
                place[key] = next(iter(kept.values())) if uniform else dict(sorted(kept.items()))
        return rules
