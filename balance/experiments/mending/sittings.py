"""Judges tables on fresh games, and gives more games to those that are left in doubt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from balance.experiments.mending.aims import Aim
from balance.experiments.mending.levels import Level
from balance.experiments.tallying import tallies
from balance.learning.budget import Budget
from balance.learning.matches import FEWEST_GAMES
from balance.runs.spec import Run
from balance.stats.intervals import Interval
from balance.stats.tally import Tally

FIRST_GAMES, MOST_GAMES, LOOKS = 20_000, 500_000, 5
# To stop early takes an interval as wide as for this many at once, so that looking often doesn't flatter a table.
CAUTION = 10
NEARLY = 0.8  # of the tolerance; to show that a table so far out is within it takes more games than are worth playing


@dataclass(frozen=True)
class Check:
    players: int
    level: Level
    aim: Aim
    seen: Interval

    @property
    def is_earned(self) -> bool:
        return self.aim.is_earned(self.seen)

    @property
    def is_missed(self) -> bool:
        """Or else, if it isn't earned, the games were too few to say."""
        return self.aim.least_miss(self.seen) > 0 if self.aim.topic == "target" else not self.is_earned

    @property
    def is_at_the_limit(self) -> bool:
        return not self.is_earned and 0 < NEARLY * self.aim.slack < self.aim.distance(self.seen).estimate


@dataclass(eq=False)
class Sitting:
    """One table under one set of rules. `cost` is that of a game."""

    level: Level
    run: Run
    aims: Sequence[Aim]
    cost: float
    tally: Tally | None = None
    others: list[Run] = field(default_factory=list)  # tables of other bots of the same level, which share its games

    @property
    def games(self) -> int:
        return self.tally.games if self.tally else 0

    def _add(self, runs: Sequence[Run], games: int, budget: Budget) -> None:
        for table in runs:
            run = replace(table, first=self.run.first + self.games, games=games)
            (tally,) = tallies(budget.workers, [run], [aim.measure for aim in self.aims])
            self.tally = self.tally + tally if self.tally else tally
            budget.spend(games * self.cost)

    def play(self, games: int, budget: Budget) -> None:
        self._add([self.run, *self.others], -(-games // self.bots), budget)

    def admit(self, other: Run, budget: Budget) -> None:
        """It plays as many games as each of the rest has."""
        self._add([other], self.games // self.bots, budget)
        self.others.append(other)

    @property
    def bots(self) -> int:
        return 1 + len(self.others)

    def checks(self, together: float = 1) -> list[Check]:
        assert self.tally
        return [
            Check(self.run.players, self.level, aim, self.tally.interval(aim.measure, together)) for aim in self.aims
        ]

    @property
    def is_in_doubt(self) -> bool:
        return not self.tally or (not all(each.is_earned for each in self.checks(CAUTION)) and not self.has_failed)

    @property
    def has_failed(self) -> bool:
        return bool(self.tally) and any(each.aim.least_miss(each.seen) > 0 for each in self.checks(CAUTION))

    @property
    def is_unpromising(self) -> bool:
        """It seems to miss, and is surely near the limit at best."""
        missing = (each for each in self.checks() if each.aim.slack and each.aim.miss(each.seen.estimate))
        return any(each.aim.distance(each.seen).low > NEARLY * each.aim.slack for each in missing)


def settle(sittings: Sequence[Sitting], games: int | None, budget: Budget, gives_up: bool = False) -> None:
    """Until none is in doubt, one has surely failed, or the budget is spent. With `games`, each plays that many.

    Where other changes wait to be tried, it `gives_up` on a table that is unpromising too.
    """

    def is_lost(sitting: Sitting) -> bool:
        return bool(sitting.tally) and (sitting.has_failed or (gives_up and sitting.is_unpromising))

    for look in range(LOOKS):
        doubts = sorted((each for each in sittings if each.is_in_doubt), key=lambda each: each.cost)
        for done, each in enumerate(doubts):
            part = 0.25 if not each.tally else 1 if look == LOOKS - 1 else 0.7
            bought = int(part * (budget.seconds - budget.spent) / (len(doubts) - done) / each.cost)
            more = min(max(FIRST_GAMES, 2 * each.games), bought, MOST_GAMES - each.games)
            if not each.tally:
                each.play(games or max(more, FEWEST_GAMES), budget)
            elif more >= FEWEST_GAMES and not games:
                each.play(more, budget)
            if look and is_lost(each):
                return
        if any(map(is_lost, sittings)):
            return
