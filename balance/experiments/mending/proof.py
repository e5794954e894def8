"""Tries to fault a set of changes: on fresh games, with bots that were trained under it, and with a new hunt."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from balance.experiments.mending.aims import SKILL_KEPT, Aim
from balance.experiments.mending.case import Case, Table, learned_table
from balance.experiments.mending.levels import LEARNED, Level, at_level, strongest
from balance.experiments.mending.panels import may_be_a_habit, second_opinions
from balance.experiments.mending.sittings import Check, Sitting, settle
from balance.experiments.mending.tricks import A_HUNT, Trial, hunted, tried
from balance.learning.bots import LearnedBot
from balance.learning.budget import Budget
from balance.learning.learn import learned_bot
from balance.learning.matches import CHOOSING, affordable, cost_of, play_matches, seated, table_of
from balance.runs.spec import FRESH, Run
from balance.stats.intervals import combined
from sims.engine.runtime.bots import register

PLAIN_TABLES, SKILL = 0.92, 0.04  # of the first stage's budget; the known tricks have the rest
LEARNING, LEARNED_TABLES, HUNTING, TRYING, RANKING = 0.45, 0.19, 0.22, 0.07, 0.07  # of the second's
SECOND_OPINION = 0.4  # of the first bot's training
A_GLANCE = 0.2  # of the tables' time, where a trick has already faulted the changes
GAMES_FOR_SKILL = 1000
FAR = 0.5  # tolerances beyond the tolerance
A_STAGE = FRESH // 64  # game numbers


@dataclass
class Proof:
    checks: list[Check] = field(default_factory=list)
    trials: dict[int, list[Trial]] = field(default_factory=dict)  # against the strongest bot, by player count
    learned: dict[int, LearnedBot] = field(default_factory=dict)
    # The counts at which a plain bot does as well as the learned one in some seat.
    half_trained: set[int] = field(default_factory=set)
    spoilers: list[tuple[int, Trial]] = field(default_factory=list)  # known tricks that still spoil plain bots' games
    sittings: list[Sitting] = field(default_factory=list)  # where most of `checks` come from
    is_heard: bool = True  # or else it failed among plain bots, and no other was asked
    is_hunted: bool = True

    @property
    def exploits(self) -> list[tuple[int, Trial]]:
        paying = [(players, each) for players, trials in self.trials.items() for each in trials if each.pays]
        return [*paying, *self.spoilers]

    @property
    def targets(self) -> list[Check]:
        return [each for each in self.checks if each.aim.topic == "target"]

    @property
    def telling(self) -> list[Check]:
        """A half-trained bot plays some seats better than others, so its uneven table says little about the rules."""
        weak = {(players, LEARNED) for players in self.half_trained}
        return [each for each in self.checks if each.aim.topic != "target" or (each.players, each.level) not in weak]

    @property
    def holds(self) -> bool:
        """As far as it has gone."""
        return all(each.is_earned for each in self.checks) and not self.exploits

    @property
    def fails_plainly(self) -> bool:
        return bool(self.spoilers) or any(each.is_missed and each.level != LEARNED for each in self.checks)

    @property
    def is_unpromising(self) -> bool:
        """Whether plain bots fault it, or leave it at the limit."""
        return self.fails_plainly or any(each.is_at_the_limit and each.level != LEARNED for each in self.checks)

    @property
    def stalled(self) -> set[int]:
        """The player counts at which too many games surely don't end."""
        return {each.players for each in self.checks if each.aim.topic == "stalls" and each.aim.least_miss(each.seen)}

    @property
    def needs_other_rules(self) -> bool:
        """Whether it has a fault that is too large, or too plain, to lie in a learned bot's short training."""
        spoilt = any(trial.pays != "gain" or players in self.half_trained for players, trial in self.exploits)
        is_far = any(each.aim.least_miss(each.seen) > FAR for each in self.telling)
        return self.fails_plainly or spoilt or is_far or bool(self.stalled)

    @property
    def needs_training(self) -> bool:
        """Whether all that is wrong may be the learned bots' own weakness."""
        is_off = any(each.level == LEARNED and each.is_missed for each in self.checks)
        return bool(self.exploits or is_off) and not self.needs_other_rules

    @property
    def is_mended(self) -> bool:
        return self.holds and self.is_heard and self.is_hunted


def _skill(table: Table, run: Run, first: int, budget: Budget) -> Iterator[Check]:
    """What a plain bot wins among random players, beyond what one of them would: the best that plays enough games."""
    edges, fair, tables = [], table.before[table.levels[0]].fair_share, (table.run, run)
    at_random = [table_of(each, "random") for each in tables]
    costs = {bot: cost_of(seated(at_random[0], bot, 0), budget) for bot in (table.best, *(n for (n,) in table.levels))}
    quick = (bot for bot, cost in costs.items() if 2 * GAMES_FOR_SKILL * cost <= budget.seconds)
    bot = next(quick, min(costs, key=costs.__getitem__))
    for each in at_random:
        games = affordable(budget.seconds / 2, costs[bot])
        (record,) = play_matches(each, [bot], range(run.players), games, first, budget)
        edges.append(combined([(record.share, 1)], -fair))
    if edges[0].low > 0:
        aim = Aim("skill", SKILL_KEPT * edges[0].estimate, is_share=True, topic="skill", before=edges[0].estimate)
        yield Check(run.players, (bot,), aim, edges[1])


def _has_a_weak_seat(plain: Run, bot: LearnedBot, budget: Budget) -> bool:
    """Whether in some seat it does no better than the plain bot. A table of it would then be uneven under any rules."""
    games = affordable(budget.seconds / plain.players, 2 * cost_of(seated(plain, bot, 0), budget), 2000)
    records = (play_matches(plain, [bot, plain.bots[0]], [k], games, CHOOSING, budget) for k in range(plain.players))
    return any(own.share.estimate <= usual.share.estimate for own, usual in records)


class Hearing:
    """Of one set of changes, in two stages. Each `attempt` has games of its own, as the earlier helped to choose it."""

    def __init__(self, case: Case, runs: Mapping[int, Run], attempt: int) -> None:
        self.case, self.runs, self._first = case, runs, FRESH + (attempt + 1) * 4 * A_STAGE
        self.plain, self.learned = list[Sitting](), list[Sitting]()
        self._proof, self._skill = Proof(is_heard=False), list[Check]()
        self._strongest, self._seconds_a_table = dict[int, Run](), 0.0

    @property
    def proof(self) -> Proof:
        sittings = [*self.plain, *self.learned]
        checks = [check for each in sittings for check in each.checks()]
        return replace(self._proof, checks=[*checks, *self._skill], sittings=sittings)

    def _sitting(self, level: Level, run: Run, budget: Budget) -> Sitting:
        aims = self.case.aims_at(run.players, level)
        return Sitting(level, replace(run, first=self._first), aims, cost_of(run, budget))

    def _settle(self, sittings: list[Sitting], seconds: float, budget: Budget, gives_up: bool = False) -> None:
        own = Budget(seconds, budget.workers)
        settle(sittings, self.case.plan.games, own, gives_up)
        budget.spend(own.spent)

    def among_plain_bots(self, seconds: float, gives_up: bool, budget: Budget) -> None:
        """The cheap stage, which is enough to fault most. `budget` is charged what it takes of `seconds`."""
        trying = Budget(seconds * (1 - PLAIN_TABLES - SKILL) / len(self.runs), budget.workers)
        for players, run in self.runs.items():
            table = self.case.tables[players]
            self.plain += [self._sitting(level, at_level(run, level), budget) for level in table.levels]
            if table.best:
                self._skill += _skill(table, run, self._first, Budget(seconds * SKILL / len(self.runs), budget.workers))
                budget.spend(seconds * SKILL / len(self.runs))
            for rival in dict.fromkeys(each.rival for each in table.spoilers):
                tricks = list(dict.fromkeys(each.bot for each in table.spoilers if each.rival == rival))
                trials = tried(table_of(run, rival), tricks, self._first, trying.part(1))
                # What a hunt found may go on beating a plain bot by skill. The game's own strategy may not.
                paying = (each for each in trials if each.spoils or (each.pays and each.bot in run.game.bots))
                self._proof.spoilers += [(players, each) for each in paying]
                budget.spend(trying.seconds)
        is_lost = gives_up and bool(self._proof.spoilers)
        self._settle(self.plain, seconds * PLAIN_TABLES * (A_GLANCE if is_lost else 1), budget, gives_up)

    def against_the_strongest(self, seconds: float, budget: Budget) -> None:
        """Called again, it trains further the learned bots that were faulted, and judges and hunts them anew."""
        tables = {players: self.case.tables[players] for players in self.runs if self.case.tables[players].learned}
        proof, each = self._proof, Budget(seconds / max(len(tables), 1), budget.workers)
        self._first += A_STAGE
        faulted = {n for n, _ in proof.exploits} | {check.players for check in self.proof.checks if check.is_missed}
        self.learned = [sitting for sitting in self.learned if sitting.run.players not in faulted]
        tables = {players: table for players, table in tables.items() if players in faulted or not proof.is_heard}
        proof.trials, proof.half_trained, proof.is_heard = {}, proof.half_trained - set(tables), True
        for players, table in tables.items():
            run, old = self.runs[players], proof.learned.get(players, table.learned)
            proof.learned[players] = bot = learned_bot([run], each.part(LEARNING), old, explained=False)
            quick = learned_table(run, bot, each.seconds * LEARNED_TABLES, budget)
            self.learned.append(self._sitting(LEARNED, quick, budget))
            if table.best:
                best = strongest(run, [table.best, register(bot)], each.part(RANKING / 2))
                if best == table.best or _has_a_weak_seat(table_of(run, table.best), bot, each.part(RANKING / 2)):
                    proof.half_trained.add(players)
                self._strongest[players] = table_of(run, best)
            budget.spend(each.seconds * (LEARNING + RANKING))
        self._settle(self.learned, seconds * LEARNED_TABLES, budget)
        self._seconds_a_table = each.seconds
        self._try_tricks(self.proof.holds, budget)

    def with_second_opinions(self, seconds: float, budget: Budget) -> None:
        """For the learned bots' tables that may be uneven by habit, if nothing else is plainly wrong."""
        proof, doubted = self.proof, [each for each in self.learned if may_be_a_habit(each)]
        doubted = [each for each in doubted if each.run.players in self._strongest]
        counts = {each.run.players for each in doubted}
        rest = replace(proof, checks=[c for c in proof.checks if c.level != LEARNED or c.players not in counts])
        if not doubted or rest.needs_other_rules or self.case.plan.games:
            return
        own, plain = Budget(seconds, budget.workers), {n: self.case.tables[n].best for n in counts}
        panels = second_opinions(doubted, plain, self._seconds_a_table * LEARNING * SECOND_OPINION, own)
        by_count = {panel.run.players: panel for panel in panels}
        self.learned = [by_count.get(each.run.players, each) for each in self.learned]
        self._proof.half_trained -= set(by_count)
        budget.spend(own.spent)

    def _try_tricks(self, hunts: bool, budget: Budget) -> None:
        """The known ones; and if it `hunts`, new ones too."""
        proof, seconds = self._proof, self._seconds_a_table
        proof.is_hunted, each = hunts or not self._strongest, Budget(seconds, budget.workers)
        for players, run in self._strongest.items():
            found = hunted(run, each.part(HUNTING)) if proof.is_hunted else []
            tricks = list(dict.fromkeys([*self.case.tables[players].tricks, *found]))
            proof.trials[players] = tried(run, tricks, self._first, each.part(TRYING))
            budget.spend(seconds * (HUNTING * proof.is_hunted + TRYING))

    def with_what_is_left(self, budget: Budget) -> None:
        """More games where too few stand in the way, and then the hunt, if it was put off because they did.

        A hunt has a least cost, which a small budget pays only if nothing else has faulted the changes.
        """
        if not self.proof.fails_plainly:
            learned = [] if any(each.has_failed for each in self.learned) else self.learned
            self._settle([*self.plain, *learned], budget.seconds - budget.spent - self.seconds_to_hunt, budget)
        if not self._proof.is_hunted and (self.proof.holds or self._seconds_a_table * HUNTING >= A_HUNT):
            self._try_tricks(True, budget)

    @property
    def seconds_to_hunt(self) -> float:
        """That are still to be spent."""
        return self._seconds_a_table * (HUNTING + TRYING) * len(self._strongest) * (not self._proof.is_hunted)
