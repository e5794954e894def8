"""The settings that `vary` asks for."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from balance.runs.rules import RuleSet, find_parameter
from balance.runs.spec import Plan, Run, bot_names, player_counts
from balance.stats.measures import Measure
from balance.stats.tally import Tally
from balance.text.wording import lineup, setting_text
from sims.engine.contract.game import Game
from sims.engine.contract.parameters import Parameter, Value
from sims.errors import BalanceError, GameError, players_text

Vary = Mapping[str, Any] | Iterable[str] | str
Cell = tuple[Any, ...]  # a value for each key
MOST_VALUES = 100_000


def whole_range(parameter: Parameter, most: int = 101) -> list[Value]:
    """Every value of a parameter, or `most` of them spread evenly."""
    values = parameter.all_values()
    if values is not None and (len(values) <= most or parameter.choices):
        return values
    assert parameter.low is not None and parameter.high is not None
    return list(dict.fromkeys(map(parameter.nearest_number, np.linspace(parameter.low, parameter.high, most))))


def _values(game: Game, key: str, given: Any) -> list[Any]:
    parameter = None if key in ("bots", "players") else find_parameter(game, key)[0]
    if given is None and parameter:
        return whole_range(parameter)
    if isinstance(given, set | frozenset):
        given = sorted(given, key=lambda value: (0, value) if isinstance(value, int | float) else (1, str(value)))
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise BalanceError(f"vary needs a list or range of values for {key}, not {given!r}.")
    values = list(itertools.islice(given, MOST_VALUES + 1))
    if not values or len(values) > MOST_VALUES:
        amount = f"more than {MOST_VALUES:,} values" if values else f"no values ({given!r} is empty)"
        raise BalanceError(f"vary has {amount} for {key}." + (f" It takes {parameter.allowed}." if parameter else ""))
    if key == "players":
        return list(player_counts(game, values))
    checked = [bot_names(game, each) if key == "bots" else RuleSet.of(game, {key: each}).values[key] for each in values]
    return list({repr(value): value for value in checked}.values())


@dataclass
class Grid:
    plan: Plan
    axes: dict[str, list[Any]]
    left_out: list[str] = field(default_factory=list)
    _games: dict[tuple[int, tuple[str, ...]], int] = field(default_factory=dict)

    @classmethod
    def of(cls, plan: Plan, vary: Vary) -> Grid:
        if not isinstance(vary, Collection) or not len(vary):
            raise BalanceError("vary must name what to try, as in vary={'hand_size': [3, 4, 5]}.")
        given = vary if isinstance(vary, Mapping) else dict.fromkeys([vary] if isinstance(vary, str) else vary)
        axes = {key: _values(plan.game, key, values) for key, values in given.items()}
        if "players" in axes:
            plan = replace(plan, players=tuple(axes.pop("players")))
        return cls(plan, axes)

    @property
    def size(self) -> int:
        return math.prod(map(len, self.axes.values()))

    def cells(self) -> Iterator[Cell]:
        return itertools.product(*self.axes.values())

    def keys_of(self, cell: Cell) -> dict[str, Any]:
        """A cell as the columns of a result."""
        return {key: lineup(value) if key == "bots" else value for key, value in zip(self.axes, cell, strict=True)}

    def run(self, players: int, cell: Cell) -> Run | None:
        """The cell's run; or None, with the reason in `left_out`, if it isn't a valid game."""
        changes = dict(zip(self.axes, cell, strict=True))
        bots = changes.pop("bots", self.plan.bots)
        try:
            run = replace(self.plan.changed(changes), bots=bots).run(players, self._games.get((players, bots)))
        except GameError:
            raise
        except BalanceError as error:
            self.left_out.append(f"{setting_text(self.keys_of(cell))}, {players_text(players)}: {error}")
            return None
        self._games[players, bots] = run.games
        return run

    def runs(self, players: int, cells: Iterable[Cell]) -> list[tuple[Cell, Run]]:
        return [(cell, run) for cell in cells if (run := self.run(players, cell))]

    def skips_values_beside(self, key: str, value: Any) -> bool:
        """Whether a number that the parameter takes, next above or below `value`, is missing from the grid."""
        if key == "bots" or isinstance(value, bool) or not isinstance(value, int | float):
            return False
        allowed: list[Any] = whole_range(find_parameter(self.plan.game, key)[0])
        beside = [each for each in allowed if each < value][-1:] + [each for each in allowed if each > value][:1]
        return any(each not in self.axes[key] for each in beside)

    def nothing_valid(self) -> BalanceError:
        return BalanceError(f"None of these settings is a valid game. The last was {self.left_out[-1]}")

    def left_out_note(self) -> str:
        more = f"\n  and {len(self.left_out) - 10:,} more" if len(self.left_out) > 10 else ""
        return "Left out, as they aren't valid games:\n  " + "\n  ".join(self.left_out[:10]) + more

    def idle_notes(self, played: Sequence[tuple[int, Cell, Tally]]) -> Iterator[str]:
        """A sentence for each key whose values all gave the very same games, scores aside."""
        for place, key in enumerate(self.axes):
            results: dict[str, list[Any]] = {}
            for players, cell, tally in played:
                contest = tally.schema.is_contest
                sums = [
                    part for name, part in tally.moments.items() if not (contest and Measure.of(name).kind == "score")
                ]
                results.setdefault(repr((players, cell[:place], cell[place + 1 :])), []).append(sums)
            compared = [group for group in results.values() if len(group) > 1]
            if compared and all(sums == group[0] for group in compared for sums in group):
                everyone = key in self.plan.game.parameters and self.plan.game.parameters[key].per_seat
                hint = f" It was set for every seat at once: {key}_1 sets seat 1's alone." if everyone else ""
                games = min(tally.games for _, _, tally in played)
                yield f"Varying {key} changed nothing: every value gave the same results in {games:,} games.{hint}"
