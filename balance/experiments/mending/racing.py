"""Races sets of changes, as `tune` races settings.

A *candidate* has a *setting* for each player count. A setting plays at several tables, each an entry of the race.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from balance.experiments.mending import aims
from balance.experiments.mending.aims import EXPLOITS, Aim
from balance.experiments.mending.case import Case
from balance.experiments.mending.probes import A_RUN, Probes
from balance.experiments.mending.sittings import Sitting
from balance.experiments.search.racing import Entry, play_up_to
from balance.learning.budget import Budget
from balance.runs.spec import Run
from balance.stats.intervals import room_around
from balance.stats.tally import Tally

NEAR_ENOUGH = 0.3  # of the tolerance
ROOM_TO_SPARE, TELLING = 0.6, 400  # a promising setting is within that part of the tolerance, in so many games
# Badness is in tolerances. These are the prices of a change, of a value for each count, and of a fault beside its size.
A_CHANGE, BY_COUNT, A_FAULT = 0.4, 0.6, 3.0
A_WHIM = 1.5  # the most that random players count against a setting
A_DRIFT = 1.0  # for doubling the length; it keeps the choice away from the edge of what is allowed
TOO_LONG = 1.7  # times the game's length; slow bots don't play such a setting
FEWEST_VALUES = 4  # of a candidate at one player count, however small the budget
Values = Mapping[str, Any]
T = TypeVar("T")


def thinned(tries: list[T], most: int) -> list[T]:
    """The first, and others at even steps."""
    return tries if len(tries) <= most else [tries[place * len(tries) // most] for place in range(most)]


@dataclass(eq=False)
class Setting:
    values: Values
    run: Run
    size: float
    entries: dict[int, Entry] = field(default_factory=dict)  # by probe
    heard: set[int] = field(default_factory=set)  # the probes at which fresh games judged it
    badness: dict[int, tuple[int, float]] = field(default_factory=dict)  # by probe, and as of so many `games`
    is_hopeless: bool = False

    @property
    def games(self) -> int:
        return sum(entry.played for entry in self.entries.values())


def _badness(aim: Aim, tally: Tally) -> float:
    """Less than it seems by a standard error, so that the tables with few games don't drown the others in noise."""
    seen = tally.interval(aim.measure)
    if math.isnan(seen.estimate):
        return 4 * A_FAULT * (aim.topic == "target")
    if aim.way:
        return aim.way * (aim.before - seen.estimate) / (room_around(aim.before, aim.is_share) or 1)
    away = aim.distance(seen)
    if aim.topic == "gain":  # with a step only where it is sure, as one of many values would slip under by luck
        return min(away.estimate / aim.unit, 2 * A_FAULT) + A_FAULT * (aim.least_miss(seen) > 0)
    likely = (away.estimate + away.low) / 2 if aim.topic == "target" else (away.estimate + 3 * away.low) / 4
    if aim.topic == "target":
        # Two tables that are just within the tolerance are better than one that is even and one that is outside.
        outside = min(max(5 * (likely / aim.unit - 0.9), 0), 1) if aim.slack else 0
        return max(likely / aim.unit - (NEAR_ENOUGH if aim.slack else 0), 0) + outside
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
    def by_count(self) -> int:
        """How many of its rules differ by player count. Those by seat can't help it."""
        values = ([each.values.get(name) for each in self.settings.values()] for name in self.names)
        return sum(len({() if isinstance(value, tuple) else value for value in each}) > 1 for each in values)

    @property
    def key(self) -> tuple[int, ...]:
        return tuple(map(id, self.settings.values()))


class Race:
    def __init__(self, case: Case, budget: Budget) -> None:
        self.case, self.budget, self.a_change = case, budget, A_CHANGE
        self.probes = {players: Probes(case, players, budget) for players in case.tables}
        self._heeded: dict[int, set[int]] = {players: set() for players in case.tables}  # the probes that all played

    def hear(self, setting: Setting, sitting: Sitting) -> None:
        """The games that judged a setting now help to choose the next."""
        for index, probe in enumerate(self.probes[setting.run.players]):
            if probe.is_level and probe.run.bots == sitting.run.bots and sitting.tally:
                self._entry(setting, index).add(sitting.tally, sitting.games)
                setting.heard.add(index)

    def _entry(self, setting: Setting, index: int) -> Entry:
        probe = self.probes[setting.run.players][index]
        run = replace(setting.run, bots=probe.run.bots)
        return setting.entries.setdefault(index, Entry((), run, setting.size, probe.aims))

    def _aims(self, setting: Setting, index: int) -> Sequence[Aim]:
        """A trick's gain is over what its seat wins without it, under this very setting."""
        probe = self.probes[setting.run.players][index]
        if probe.usual is None or probe.usual not in setting.entries:
            return probe.aims
        usual = setting.entries[probe.usual].tally
        assert usual
        return [
            aims.no_gain(aim.measure, usual.interval(aim.measure).estimate) if aim.topic == "gain" else aim
            for aim in probe.aims
        ]

    def badness(self, setting: Setting) -> float:
        total, players = 1000.0 * setting.is_hopeless, setting.run.players
        for index in sorted((self._heeded[players] | setting.heard) & setting.entries.keys()):
            tally, worst = setting.entries[index].tally, dict[str, float]()
            assert tally
            if (known := setting.badness.get(index)) is None or known[0] != setting.games:
                for aim in self._aims(setting, index):
                    topic = aim.measure if self.case.target else aim.topic
                    worst[topic] = max(worst.get(topic, -math.inf), _badness(aim, tally))
                own, is_yardstick = sum(worst.values()), self.probes[players][index].is_yardstick
                setting.badness[index] = known = setting.games, min(own / 2, A_WHIM) if is_yardstick else own
            total += known[1]
        return total

    def _price(self, setting: Setting) -> float:
        return self.badness(setting) + A_CHANGE * setting.size

    def standing(self, candidate: Candidate) -> float:
        prices = [self._price(each) for each in candidate.settings.values()]
        fuss = self.a_change * len(candidate.names) + BY_COUNT * candidate.by_count
        return (max(prices) + sum(prices) / len(prices)) / 2 + fuss

    def is_promising(self, candidate: Candidate) -> bool:
        """Whether its games leave room enough for fresh ones to confirm it."""
        seen = [
            (aim, entry.tally.interval(aim.measure))
            for setting in candidate.settings.values()
            for index, entry in setting.entries.items()
            for aim in self._aims(setting, index)
            if entry.tally and not self.probes[setting.run.players][index].is_yardstick
        ]
        telling = [(aim, each) for aim, each in seen if each.games > TELLING or aim.least_miss(each) > 0]
        near = (not aim.way and aim.distance(each).estimate <= ROOM_TO_SPARE * aim.slack for aim, each in telling)
        return bool(telling) and all(near)

    def _play(self, players: int, settings: Sequence[Setting], seconds: float) -> None:
        probes, playing = self.probes[players], [setting for setting in settings if not setting.is_hopeless]
        games = probes.games(seconds / max(len(playing), 1))
        self._heeded[players] = set(games)
        for index, more in games.items():
            entries = [self._entry(setting, index) for setting in playing if not setting.is_hopeless]
            for entry in entries:
                entry.run = replace(entry.run, games=min(entry.played + more, probes[index].most_games))
                if entry.run.games > entry.played:
                    self.budget.spend(A_RUN + (entry.run.games - entry.played) * probes[index].cost)
            play_up_to(self.budget.workers, entries, 1)
            for setting in playing if index == 0 else ():
                setting.is_hopeless = self._is_too_long(players, setting)

    def _is_too_long(self, players: int, setting: Setting) -> bool:
        tally, before = setting.entries[0].tally, self.case.tables[players].before.values()
        longest = max(each.interval("length").estimate for each in before)
        is_wanted = any(name.startswith("length") for name in self.case.target)
        return bool(tally and not is_wanted and tally.interval("length").estimate > TOO_LONG * longest)

    def best_of(self, field: Sequence[Candidate], seconds: float, keep: int) -> list[Candidate]:
        """Each round keeps the best third of the candidates, and of each one's values. The best comes first."""
        part = 2 * seconds / sum(map(self.least_cost, field))
        for options in (candidate.options for candidate in field if part < 1):
            options |= {n: thinned(each, max(int(part * len(each)), FEWEST_VALUES)) for n, each in options.items()}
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
        return sum(len(settings) * self.probes[players].least_cost for players, settings in candidate.options.items())
