"""The tables at which the search tries every setting of one player count, and how they share its games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from balance.experiments.mending import aims
from balance.experiments.mending.aims import EXPLOITS, Aim
from balance.experiments.mending.case import Case
from balance.experiments.mending.levels import LEARNED, at_level
from balance.experiments.mending.tricks import Trial
from balance.learning.budget import Budget
from balance.learning.matches import FEWEST_GAMES, cost_of, seated, table_of
from balance.runs.spec import Run
from balance.stats.measures import TIES

MOST_EXPLOITS = 3
TELLING_GAMES, MOST_GAMES = 80, 60_000
GAMES_TO_FORCE = 500  # are plenty to see whether a result is forced
A_RUN = 2.5e-3  # seconds, however few its games
LONGEST = 2.5  # times the usual length, for a game that must have an end
LEAST_EDGE = 0.15  # for skill; a smaller one is lost in the noise of a race
GLARING = 4  # tolerances, and times what any plain level shows; no habit of a learned bot's is so large
QUICK = 3  # times the quickest table's cost; such tables play in every round


@dataclass(frozen=True)
class Probe:
    run: Run
    aims: Sequence[Aim]
    cost: float
    is_level: bool
    most_games: int = MOST_GAMES
    usual: int | None = None  # the probe that has the same table without the trick
    is_yardstick: bool = False

    @property
    def kind(self) -> tuple[object, ...]:
        return self.run.bots, self.is_level, self.is_yardstick


class Probes(list[Probe]):
    """The quickest level comes first."""

    def __init__(self, case: Case, players: int, budget: Budget) -> None:
        self._case, self._table, self._budget = case, case.tables[players], budget
        runs = {level: at_level(self._table.run, level) for level in self._table.levels}
        for level in sorted(runs, key=lambda level: cost_of(runs[level], budget)):
            self.add_level(runs[level], case.aims_at(players, level))
        plainest = max(1, *(case.sure_miss(players, level) for level in runs))
        if self._table.learned_run and case.sure_miss(players, LEARNED) > GLARING * plainest:
            # It is a weak judge of other rules, but the only one that sees the fault.
            self.add_level(self._table.learned_run, case.aims_at(players, LEARNED))
        if self._table.is_uneven_at_random:
            self._add_yardstick()
        if self._table.edge > LEAST_EDGE:
            self._ask_for_skill()
        if self._table.is_stalled_by_the_best:
            self.ask_for_an_end()
        self.heed([*self._table.spoilers, *self._table.exploits])

    def _add(self, probe: Probe) -> None:
        if all(probe.kind != each.kind for each in self):
            self.append(probe)

    def _add_yardstick(self) -> None:
        """Where even random players meet the fault, a change that removes its cause helps them too.

        One that merely sets an equal and opposite fault against it holds at one level of skill and fails at the next.
        """
        run = table_of(self._table.run, "random")
        wanted = [aim for aim in self[0].aims if aim.topic == "target"]
        self._add(Probe(run, wanted, cost_of(run, self._budget), False, MOST_GAMES // 6, is_yardstick=True))

    def _ask_for_skill(self) -> None:
        """Enough luck makes any game fair. The first seat stands for all, so only a large loss is asked about."""
        table = self._table
        run = seated(table_of(table.run, "random"), table.levels[0][0], 0)
        least = table.before[table.levels[0]].fair_share + aims.SKILL_KEPT * table.edge
        aim = Aim("win_1", low=least, is_share=True, topic="skill")
        self._add(Probe(run, [aim], cost_of(run, self._budget), False, GAMES_TO_FORCE, usual=0))

    def ask_for_an_end(self) -> None:
        """Learned bots that stall are too slow to race. Rules that end even random players' longest games stop them."""
        usual, run = self._table.before[self._table.levels[0]].interval("length"), table_of(self._table.run, "random")
        aim = Aim("length_p99", high=LONGEST * usual.estimate, topic="stalls")
        self._add(Probe(run, [aim], cost_of(run, self._budget), False, GAMES_TO_FORCE, usual=0))

    def ask_for_fewer_ties(self, most: float) -> None:
        """At the quickest table, in place of learned bots that tied too often."""
        aim = Aim(TIES.name, high=most, is_share=True, topic="ties")
        self._add(Probe(self[0].run, [aim], self[0].cost, False, MOST_GAMES // 20, usual=0))

    def add_level(self, run: Run, wanted: Sequence[Aim]) -> None:
        self._add(Probe(run, wanted, cost_of(run, self._budget), True))

    def heed(self, exploits: Sequence[Trial]) -> None:
        """From now on every setting faces these tricks. A mere gain over a learned bot is mended by training it."""
        plain = {level[0] for level in self._table.levels}
        gravest = sorted(
            (each for each in exploits if each.rival in plain or each.pays != "gain"),
            key=lambda each: (EXPLOITS.index(each.pays or "gain"), -each.gain.estimate),
        )
        for each in list({each.bot: each for each in reversed(gravest)}.values())[::-1][:MOST_EXPLOITS]:
            table = table_of(self._table.run, each.rival if each.rival in plain else self._table.best)
            table = self[0].run if each.spoils and each.pays != "gain" else table
            usual = next(index for index, probe in enumerate(self) if probe.run.bots == table.bots)
            share = each.usual.fair_share if each.pays == "gain" and not self._case.target else None
            run, most = seated(table, each.bot, each.seat), GAMES_TO_FORCE if each.pays == "forces" else MOST_GAMES
            self._add(Probe(run, aims.against_trick(each.seat, share), cost_of(run, self._budget), False, most, usual))

    def _is_quick(self, index: int) -> bool:
        """Random players and a trick at the quickest table count too, though their games may take longer."""
        return self[index].cost <= QUICK * self[0].cost or self[index].usual == 0 or self[index].is_yardstick

    @property
    def least_cost(self) -> float:
        """Of one setting's round."""
        return sum(A_RUN + FEWEST_GAMES * probe.cost for index, probe in enumerate(self) if self._is_quick(index))

    def games(self, seconds: float) -> dict[int, int]:
        """For one setting, by probe. Time goes by the root of a game's cost, which makes the sum of the errors least.

        A slow table that would get too few games waits for a later round, with fewer settings.
        """
        weights = {index: math.sqrt(probe.cost * probe.most_games) for index, probe in enumerate(self)}
        while True:
            part = max(seconds - A_RUN * len(weights), seconds / 2) / sum(weights.values())
            games = {index: int(part * weight / self[index].cost) for index, weight in weights.items()}
            starved = [index for index in games if games[index] < TELLING_GAMES and not self._is_quick(index)]
            if not starved:
                return {index: max(count, FEWEST_GAMES) for index, count in games.items()}
            del weights[max(starved, key=lambda index: self[index].cost)]
