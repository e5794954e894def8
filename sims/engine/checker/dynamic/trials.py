"""The tables that the checker sets up: player counts, rules and bots."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sims.engine.contract.game import Game, Setting
from sims.engine.contract.parameters import Parameter, Value
from sims.engine.runtime.jobs import Batch
from sims.errors import players_text

MOST_CELLS = 100


@dataclass(frozen=True)
class Trial:
    """Games of seed 0 with one bot in every seat. `stretched` holds a parameter at an end of its range."""

    game: Game
    players: int
    bot: str = "random"
    setting: Setting = field(default_factory=dict)
    stretched: Mapping[str, Value] = field(default_factory=dict)

    @cached_property
    def rules(self) -> Any:
        return self.game.make_rules(self.players, {**self.setting, **self.stretched})

    def batch(self, first: int, count: int = 1) -> Batch:
        return Batch(self.rules, (self.bot,) * self.players, first=first, count=count)

    def with_bot(self, bot: str) -> "Trial":
        return replace(self, bot=bot)

    def name(self, number: int | None = None) -> str:
        changes = {**self.setting, **self.stretched}
        rules = f" and rules={changes}" if changes else ""
        if number is None:
            return f"the rules for {players_text(self.players)}{rules.replace(' and', ', with', 1)}"
        return f"game {number} of seed 0, with {players_text(self.players)} ({self.bot}){rules}"


def _ends(parameter: Parameter) -> Sequence[Value]:
    if parameter.choices or parameter.kind is bool:
        return () if parameter.cell else parameter.all_values() or ()
    assert parameter.low is not None and parameter.high is not None
    return parameter.nearest_number(parameter.low), parameter.nearest_number(parameter.high)


def stretched(base: Trial) -> Iterator[Trial]:
    """`base` with each parameter in turn at each end of its range, or at each of its choices."""
    parameters = base.game.parameters.values()
    cells = [each for each in parameters if each.cell and not each.choices and each.cell[0] not in base.game.tables][
        :MOST_CELLS
    ]
    for parameter in [each for each in parameters if not each.cell] + cells:
        for value in () if parameter.name in base.setting else _ends(parameter):
            if value != parameter.default_for(base.players):
                yield replace(base, stretched={parameter.name: value})
