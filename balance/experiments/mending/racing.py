"""Races sets of changes, as `tune` races settings.

A *candidate* has a *setting* for each player count. A setting plays at several tables, each an entry of the race.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from balance.experiments.mending import aims
from balance.experiments.mending.aims import EXPLOITS, Aim
from balance.experiments.mending.case import Case
from balance.experiments.mending.levels import Level, at_level
from balance.experiments.mending.tricks import Trial
from balance.experiments.search.racing import Entry, play_up_to
from balance.learning.budget import Budget
from balance.learning.matches import cost_of, seated
from balance.runs.spec import Run
from balance.stats.intervals import room_around
from balance.stats.tally import Tally

MOST_EXPLOITS = 3
FEWEST_GAMES, MOST_GAMES = 24, 60_000
A_RUN = 1.5e-3  # seconds, however few its games
QUICK = 3  # times the quickest table's cost; such tables play in every round
NEAR_ENOUGH = 0.3  # of the tolerance
ROOM_TO_SPARE, TELLING = 0.6, 400  # a promising setting is within that part of the tolerance, in so many games
# Badness is in tolerances. These are the prices of a change, of a value for each count, and of a fault beside its size.
A_CHANGE, BY_COUNT, A_FAULT = 0.4, 0.1, 3.0
A_DRIFT = 1.0  # for doubling the length; it keeps the choice away from the edge of what is allowed
TOO_LONG = 2.0  # times the game's length; slow bots don't play such a setting
Values = Mapping[str, Any]


@dataclass(frozen=True)
class Probe:
    """A table at which every setting of one player count is tried."""

    run: Run
    aims: Sequence[Aim]
    cost: float
    is_level: bool


@dataclass(eq=False)
class Setting:
    values: Values
    run: Run
    size: float
    entries: dict[int, Entry] = field(default_factory=dict)  # by probe
    is_hopeless: bool = False


def _badness(aim: Aim, tally: Tally) -> float:
    """Less than it seems by a standard error, so that the tables with few games don't drown the others in noise."""
    seen = tally.interval(aim.measure)
    if math.isnan(seen.estimate):
        return 4 * A_FAULT * (aim.topic == "target")
    if aim.way:
        return aim.way * (aim.before - seen.estimate) / (room_around(aim.before, aim.is_share) or 1)
    away = aim.distance(seen)
    likely = (away.estimate + away.low) / 2 if aim.topic == "target" else (away.estimate + 3 * away.low) / 4
    if aim.topic == "target":
        return max(likely / aim.unit - (NEAR_ENOUGH if aim.slack else 0), 0)
    drift = min(abs(seen.estimate / aim.before - 1), 1) * A_DRIFT if aim.topic == "length" and aim.before else 0
    return (
        drift
        + min(likely / aim.unit, 2 * A_FAULT)
        + (1 + (aim.topic in EXPLOITS)) * A_FAULT * (aim.least_miss(seen) > 0)
    )


@dataclass(eq=False)
class Candidate:
    options: dict[int, list[Setting]]  # by player count, the best first

    @property
    def settings(self) -> dict[int, Setting]:
        return {players: each[0] for players, each in self.options.items()}

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.settings.values() for name in each.values))

    @property
    def key(self) -> tuple[int, ...]:
        return tuple(map(id, self.settings.values()))


class Race:
    def __init__(self, case: Case, budget: Budget) -> None:
        self.case, self.budget = case, budget
        self.probes = {players: list[Probe]() for players in case.tables}
        self._heeded: dict[int, set[int]] = {players: set() for players in case.tables}  # the probes that all played
        for players, table in case.tables.items():
            tables = sorted(table.levels, key=lambda level: cost_of(at_level(table.run, level), budget))
            for level in tables:
                self._add_probe(at_level(table.run, level), case.aims_at(players, level), True)
            self.heed(players, table.exploits)

    def _add_probe(self, run: Run, wanted: Sequence[Aim], is_level: bool) -> None:
        if all((run.bots, is_level) != (each.run.bots, each.is_level) for each in self.probes[run.players]):
            self.probes[run.players].append(Probe(run, wanted, cost_of(run, self.budget), is_level))

    def heed(self, players: int, exploits: Sequence[Trial]) -> None:
        """From now on every setting faces these tricks: at the quickest table, and at the strongest plain one."""
        table, quickest = self.case.tables[players], self.probes[players][0].run
        gravest = sorted(exploits, key=lambda each: (EXPLOITS.index(each.pays or "gain"), -each.gain.estimate))
        for each in list({each.bot: each for each in reversed(gravest)}.values())[::-1][:MOST_EXPLOITS]:
            fair = None if self.case.target else each.usual.fair_share
            strong: Level = (table.best,)
            self._add_probe(
                seated(at_level(table.run, strong), each.bot, each.seat), aims.against_trick(each.seat, fair), False
            )
            if each.pays != "gain":
                self._add_probe(seated(quickest, each.bot, each.seat), aims.against_trick(each.seat, None), False)

    def badness(self, setting: Setting) -> float:
        total, players = 1000.0 * setting.is_hopeless, setting.run.players
        for index in self._heeded[players] & setting.entries.keys():
            tally, worst = setting.entries[index].tally, dict[str, float]()
            assert tally
            for aim in self.probes[players][index].aims:
                topic = aim.measure if self.case.target else aim.topic
                worst[topic] = max(worst.get(topic, -math.inf), _badness(aim, tally))
            total += sum(worst.values())
        return total

    def _price(self, setting: Setting) -> float:
        return self.badness(setting) + A_CHANGE * setting.size

    def standing(self, candidate: Candidate) -> float:
        settings = candidate.settings.values()
        unlike = sum(len({repr(each.values.get(name)) for each in settings}) > 1 for name in candidate.names)
        prices = [self._price(each) for each in settings]
        return (max(prices) + sum(prices) / len(prices)) / 2 + A_CHANGE * len(candidate.names) + BY_COUNT * unlike

    def is_promising(self, candidate: Candidate) -> bool:
        """Whether its games leave room enough for fresh ones to confirm it."""
        seen = [
            (aim, entry.tally.interval(aim.measure))
            for players, setting in candidate.settings.items()
            for index, entry in setting.entries.items()
            for aim in self.probes[players][index].aims
            if entry.tally
        ]
        telling = [(aim, each) for aim, each in seen if each.games > TELLING or aim.least_miss(each) > 0]
        near = (not aim.way and aim.distance(each).estimate <= ROOM_TO_SPARE * aim.slack for aim, each in telling)
        return bool(telling) and all(near)

    def _play(self, players: int, settings: Sequence[Setting], seconds: float) -> None:
        """The quick tables first. One that would get too few games waits for a later round, with fewer settings."""
        probes = self.probes[players]
        each, self._heeded[players] = seconds / len(settings) / len(probes), set()
        for index, probe in enumerate(probes):
            games = min(int(each / probe.cost), MOST_GAMES)
            if games < FEWEST_GAMES and probe.cost > QUICK * probes[0].cost:
                continue
            self._heeded[players].add(index)
            playing = [setting for setting in settings if not setting.is_hopeless]
            for setting in playing:
                run = replace(setting.run, bots=probe.run.bots)
                entry = setting.entries.setdefault(index, Entry((), run, setting.size, probe.aims))
                entry.run = replace(run, games=min(entry.played + max(games, FEWEST_GAMES), MOST_GAMES))
            play_up_to(self.budget.workers, [setting.entries[index] for setting in playing], 1)
            for setting in playing if index == 0 else ():
                setting.is_hopeless = self._is_too_long(players, setting)
        self.budget.spend(seconds)

    def _is_too_long(self, players: int, setting: Setting) -> bool:
        tally, before = setting.entries[0].tally, self.case.tables[players].before.values()
        longest = max(each.interval("length").estimate for each in before)
        is_wanted = any(name.startswith("length") for name in self.case.target)
        return bool(tally and not is_wanted and tally.interval("length").estimate > TOO_LONG * longest)

    def best_of(self, field: Sequence[Candidate], seconds: float, keep: int) -> list[Candidate]:
        """Each round keeps the best third of the candidates, and of each one's values. The best comes first."""
        widest = max(len(each) for candidate in field for each in candidate.options.values())
        rounds = 1 + math.ceil(math.log(max(len(field) / keep, widest, 1), 3))
        for _ in range(rounds):
            for players in self.case.tables:
                settings = list(dict.fromkeys(each for candidate in field for each in candidate.options[players]))
                self._play(players, settings, seconds / rounds / len(self.case.tables))
                for candidate in field:
                    ranked = sorted(candidate.options[players], key=self._price)
                    candidate.options[players] = ranked[: -(-len(ranked) // 3)]
            field = list({each.key: each for each in sorted(field, key=self.standing)}.values())
            field = field[: max(keep, -(-len(field) // 3))]
        return [Candidate({players: [each] for players, each in candidate.settings.items()}) for candidate in field]

    def least_cost(self, candidate: Candidate) -> float:
        """Of its first round, in seconds."""
        total = 0.0
        for players, settings in candidate.options.items():
            costs = [probe.cost for probe in self.probes[players]]
            total += len(settings) * sum(A_RUN + FEWEST_GAMES * cost for cost in costs if cost <= QUICK * costs[0])
        return total
