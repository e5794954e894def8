"""Tries to fault a set of changes: on fresh games, with bots that were trained under it, and with a new hunt."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from balance.experiments.mending.aims import SKILL_KEPT, Aim
from balance.experiments.mending.case import Case, Table, learned_table
from balance.experiments.mending.levels import LEARNED, Level, at_level, strongest
from balance.experiments.mending.tricks import Trial, hunted, tried
from balance.experiments.tallying import tallies
from balance.learning.bots import LearnedBot
from balance.learning.budget import Budget
from balance.learning.learn import learned_bot
from balance.learning.matches import affordable, cost_of, play_matches, seated, table_of
from balance.runs.spec import FRESH, Run
from balance.stats.intervals import Interval, combined
from balance.stats.tally import Tally
from sims.engine.runtime.bots import register

TABLES, LEARNING, HUNTING, TRYING, SKILL = 0.38, 0.3, 0.22, 0.07, 0.03  # parts of the budget
MOST_GAMES = 200_000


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


@dataclass
class Proof:
    checks: list[Check] = field(default_factory=list)
    trials: dict[int, list[Trial]] = field(default_factory=dict)  # by player count
    learned: dict[int, LearnedBot] = field(default_factory=dict)
    half_trained: set[int] = field(default_factory=set)  # the counts at which a plain bot beats the learned one

    @property
    def exploits(self) -> list[tuple[int, Trial]]:
        return [(players, each) for players, trials in self.trials.items() for each in trials if each.pays]

    @property
    def targets(self) -> list[Check]:
        return [each for each in self.checks if each.aim.topic == "target"]

    @property
    def is_mended(self) -> bool:
        return all(each.is_earned for each in self.checks) and not self.exploits


def _judge(case: Case, runs: Mapping[Level, Run], first: int, budget: Budget) -> list[Check]:
    """The quickest table first, so that the slow ones get what it leaves."""
    checks, left = list[Check](), budget.seconds
    costs = {level: cost_of(run, budget) for level, run in runs.items()}
    for done, level in enumerate(sorted(runs, key=costs.__getitem__)):
        games = case.plan.games or affordable(left / (len(runs) - done), costs[level], MOST_GAMES)
        run, left = replace(runs[level], first=first, games=games), left - games * costs[level]
        tally: Tally = tallies(budget.workers, [run], case.measures)[0]
        checks += [
            Check(run.players, level, aim, tally.interval(aim.measure)) for aim in case.aims_at(run.players, level)
        ]
    budget.spend(budget.seconds)
    return checks


def _skill(table: Table, run: Run, first: int, budget: Budget) -> Iterator[Check]:
    """What the best plain bot wins among random players, beyond what one of them would."""
    edges, fair = [], table.before[table.levels[0]].fair_share
    for each in (table_of(table.run, "random"), table_of(run, "random")):
        games = affordable(budget.seconds / 2, cost_of(seated(each, table.best, 0), budget), 4000)
        (record,) = play_matches(each, [table.best], range(run.players), games, first, budget)
        edges.append(combined([(record.share, 1)], -fair))
    budget.spend(budget.seconds)
    if edges[0].low > 0:
        aim = Aim("skill", SKILL_KEPT * edges[0].estimate, is_share=True, topic="skill", before=edges[0].estimate)
        yield Check(run.players, (table.best,), aim, edges[1])


def _prove_at(case: Case, run: Run, first: int, budget: Budget, proof: Proof) -> None:
    table, players = case.tables[run.players], run.players
    runs, seconds = {level: at_level(run, level) for level in table.levels}, budget.seconds * TABLES
    if table.learned:
        proof.learned[players] = bot = learned_bot([run], budget.part(LEARNING), table.learned, explained=False)
        runs[LEARNED] = learned_table(run, bot, seconds / 2, budget)
    proof.checks += _judge(case, runs, first, budget.part(TABLES if table.learned else 1))
    if table.best:
        proof.checks += _skill(table, run, first, budget.part(SKILL / 2))
        best = table_of(run, strongest(run, [table.best, register(bot)], budget.part(SKILL / 2)))
        proof.half_trained |= {players} if best.bots[0] == table.best else set()
        tricks = list(dict.fromkeys([*table.tricks, *hunted(best, budget.part(HUNTING))]))
        proof.trials[players] = tried(best, tricks, first, budget.part(TRYING))


def proved(case: Case, runs: Mapping[int, Run], attempt: int, budget: Budget) -> Proof:
    """Each `attempt` has games of its own, as the earlier ones helped to choose it."""
    proof = Proof()
    for run in runs.values():
        _prove_at(case, run, FRESH + (attempt + 1) * (FRESH // 16), budget.part(1 / len(runs)), proof)
    return proof
