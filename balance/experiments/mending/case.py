"""The game as it is, before any change: how it plays at each level, and which tricks break it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from balance.experiments.cards.table import CardTable
from balance.experiments.mending import aims
from balance.experiments.mending.aims import Aim
from balance.experiments.mending.levels import (
    LEARNED,
    Level,
    at_level,
    is_a_strategy,
    own_levels,
    plain_levels,
    strongest,
)
from balance.experiments.mending.tricks import A_HUNT, Trial, hunted, tried
from balance.experiments.tallying import tallies
from balance.learning.bots import LearnedBot
from balance.learning.budget import Budget
from balance.learning.hunt import stand_in
from balance.learning.learn import learned_bot
from balance.learning.matches import affordable, cost_of, play_matches, seated, table_of
from balance.runs.spec import FRESH, Plan, Run
from balance.stats.intervals import TOLERANCE
from balance.stats.measures import TIES, Measure, main_measure
from balance.stats.tally import Tally
from balance.stats.verdicts import judge_roles, judge_seats, judge_stalls
from sims.engine.contract.parameters import GUESSES
from sims.engine.runtime.bots import register

TABLES, LEARNING, HUNTING, TRYING = 0.15, 0.38, 0.29, 0.08  # parts of the budget
MOST_GAMES = 200_000
BEFORE = 2 * FRESH  # the games of the game as it is; none of them chooses a change or confirms one


@dataclass(frozen=True)
class Known:
    """What a caller has already found, so that it isn't looked for twice."""

    learned: LearnedBot | None = None
    tricks: Mapping[int, Sequence[str]] | None = None  # bots' names, by player count
    levels: Sequence[str] | None = None  # plain bots that try to win, the weakest first
    cards: CardTable | None = None


@dataclass
class Table:
    """One player count."""

    run: Run
    levels: list[Level]  # the plain ones, the weakest first, and then the game's own strategies
    before: dict[Level, Tally] = field(default_factory=dict)
    learned: LearnedBot | None = None
    learned_run: Run | None = None  # its table, as it played
    best: str = ""  # the strongest of the plain bots, where tricks are looked for
    tricks: list[str] = field(default_factory=list)
    exploits: list[Trial] = field(default_factory=list)  # those that pay against the strongest bot of all
    spoilers: list[Trial] = field(default_factory=list)  # those that spoil a plain bot's games
    edge: float = 0.0  # that the weakest level surely wins among random players, beyond a fair share
    is_uneven_at_random: bool = False
    is_stalled_by_the_best: bool = False  # by the learned bot, where no plain one beats it

    @property
    def usual(self) -> Level:
        """The level whose games say how long the game is."""
        return ("heuristic",) if ("heuristic",) in self.levels else self.levels[0]


@dataclass
class Case:
    plan: Plan
    target: Mapping[str, Any]  # empty for fairness
    tables: dict[int, Table]
    standard: Table  # whose results "match" means
    is_levelling: bool  # a game without rivals, which is to be as hard at every table
    is_personal: bool  # the seats hold unlike people
    at_all_levels: bool  # or else the target is for one plain level
    cards: CardTable | None = None  # once they have been valued

    @property
    def seems_sound(self) -> bool:
        """Whether plain bots showed nothing to mend, and no trick did."""
        checks = [
            not aim.way and aim.miss(table.before[level].interval(aim.measure).estimate) == 0
            for players, table in self.tables.items()
            for level in table.levels
            for aim in self.aims_at(players, level)
        ]
        return all(checks) and not any(table.exploits or table.spoilers for table in self.tables.values())

    def sure_miss(self, players: int, level: Level) -> float:
        """Of the target, as the game is, in tolerances."""
        before, wanted = self.tables[players].before[level], self.aims_at(players, level)
        return max((aim.least_miss(before.interval(aim.measure)) for aim in wanted if aim.slack), default=0.0)

    def aims_at(self, players: int, level: Level) -> list[Aim]:
        table = self.tables[players]
        before = table.before[level]
        standard = self.standard.before.get(level, before)
        wanted = list(aims.targeted(self.target, before, standard)) if self.target else aims.fairness(before)
        usual = table.before[table.usual].interval("length").estimate
        kept = list(aims.staying_itself(before, self.target, usual))
        if level == LEARNED:  # how long it plays depends more on its training than on the rules
            return [*wanted * self.at_all_levels, *(aim for aim in kept if aim.topic != "length")]
        if is_a_strategy(table.run, level) and level != table.usual:  # a mend may well be meant to hurry it
            kept = [aims.no_drag(aim.before, usual) if aim.topic == "length" else aim for aim in kept]
        return [*wanted, *kept]

    @property
    def measures(self) -> list[str | Measure]:
        return [TIES, *self.target]


def _is_personal(plan: Plan, runs: Sequence[Run]) -> bool:
    traits = [name for name, each in plan.game.parameters.items() if each.per_seat and each.origin in GUESSES]
    unlike = any(len(set(run.setting.get(name, ()))) > 1 for run in runs for name in traits)  # type: ignore[arg-type]
    return unlike or len(set(plan.bots)) > 1


def _levels(plan: Plan, run: Run, given: bool, known: Known, seconds: float, budget: Budget) -> list[Level]:
    asked = [plan.bots if len(set(plan.bots)) > 1 else plan.bots[:1]] if given else []
    if asked and len(asked[0]) > 1:
        return asked
    usual = plain_levels(run, seconds, known.levels or ())
    if known.levels is None and run.has_rivals and run.game.has_decisions:
        usual += own_levels(run, budget)
    usual.sort(key=lambda level: is_a_strategy(run, level))
    return list(dict.fromkeys([*usual, *(each for each in asked if each != LEARNED)]))


def learned_table(run: Run, bot: LearnedBot, seconds: float, budget: Budget) -> Run:
    """With less looking ahead, if `seconds` would otherwise buy too few games to judge it by."""
    return stand_in(table_of(run, bot), seconds, budget)


def _find_tricks(table: Table, learned: LearnedBot, known: Known, is_first: bool, budget: Budget) -> None:
    """A small budget hunts only at the first player count."""
    run, plain = table.run, [level[0] for level in table.levels]
    table.best = strongest(run, plain, budget.part(TRYING / 4))
    best = table_of(run, strongest(run, [table.best, register(learned)], budget.part(TRYING / 4)))
    table.is_stalled_by_the_best = best.bots[0] != table.best and judge_stalls(table.before[LEARNED]).is_sure
    found = (known.tricks or {}).get(run.players, ())
    if known.tricks is None and (is_first or budget.seconds * HUNTING >= A_HUNT):
        found = hunted(best, budget.part(HUNTING))
    table.tricks = list(dict.fromkeys([*(name for name in run.game.bots if name != "heuristic"), *found]))
    table.exploits = [each for each in tried(best, table.tricks, BEFORE, budget.part(TRYING / 2)) if each.pays]
    at_random = table_of(run, "random")
    games = affordable(budget.seconds * TRYING / 8, cost_of(seated(at_random, plain[0], 0), budget), 4000)
    (record,) = play_matches(at_random, plain[:1], range(run.players), games, BEFORE, budget)
    table.edge = max(record.share.low - table.before[table.levels[0]].fair_share, 0)
    usual = table_of(run, "heuristic" if "heuristic" in plain else table.best)
    table.spoilers = [each for each in tried(usual, table.tricks, BEFORE, budget.part(TRYING / 2)) if each.spoils]


def _is_uneven_at_random(table: Table, budget: Budget) -> bool:
    games = affordable(budget.seconds, cost_of(table.run, budget))
    (tally,) = tallies(budget.workers, [replace(table_of(table.run, "random"), games=games, first=BEFORE)])
    return any(side.edge.low > TOLERANCE / 2 for side in (*judge_seats(tally).sides, *judge_roles(tally).sides))


def _examine(table: Table, known: Known, measures: Sequence[str | Measure], learns: bool, budget: Budget) -> None:
    run, seconds = table.run, budget.seconds * (TABLES if learns else 1) / (len(table.levels) + learns)
    runs = {level: at_level(run, level) for level in table.levels}
    if learns:
        is_known = known.learned and run.players in known.learned.brains
        table.learned = known.learned if is_known else learned_bot([run], budget.part(LEARNING), explained=False)
        assert table.learned
        runs[LEARNED] = table.learned_run = learned_table(run, table.learned, 10 * seconds, budget)
    sized = [
        replace(each, games=affordable(seconds, cost_of(each, budget), MOST_GAMES), first=BEFORE)
        for each in runs.values()
    ]
    table.before = dict(zip(runs, tallies(budget.workers, sized, measures), strict=True))
    budget.spend(seconds * len(runs))


def _standard_count(plan: Plan) -> int:
    """A lone table is levelled with the smallest that the game has."""
    return plan.players[0] if len(plan.players) > 1 else plan.game.players[0]


def examined(
    plan: Plan, target: Mapping[str, Any] | None, given_bots: bool, known: Known, judging: float, budget: Budget
) -> Case:
    """`judging` is the seconds that the slowest level will have, for all counts, when a mend is confirmed."""
    plain = replace(plan, bots=("random",), games=None)
    runs = [plain.run(players, games=1) for players in plan.players]
    is_levelling = not target and not any(run.has_rivals for run in runs)
    if is_levelling:
        target = {main_measure(runs[0].outputs): "match"}
    elif not target:
        runs = [run for run in runs if run.has_rivals]
    target, first = target or {}, _standard_count(plan) if is_levelling else runs[0].players
    examined = {run.players: run for run in runs} | {first: plain.run(first, games=1)}
    is_about_wins = not target or any(name.startswith("win_") or name == "seat_gap" for name in target)
    # Other measures differ by level in any game, so that no rule could meet one value at all of them.
    at_all_levels = is_about_wins or all(isinstance(wanted, str) for wanted in target.values())
    tables = {}
    for players, run in examined.items():
        judged, trying = run if run.has_rivals else runs[-1], budget.part(TRYING / 4 / len(runs))
        levels = _levels(plan, judged, given_bots, known, judging / len(runs), trying)
        tables[players] = Table(run, levels if at_all_levels else levels[-1:] if given_bots else levels[:1])
    mended = {run.players: tables[run.players] for run in runs}
    case = Case(plan, target, mended, tables[first], is_levelling, _is_personal(plan, runs), at_all_levels, known.cards)
    for table in tables.values():
        can_learn = table.run.game.has_decisions and "score" in table.run.game.hooks
        learns = can_learn and (at_all_levels or table.run.has_rivals) and len(table.levels[0]) == 1
        _examine(table, known, case.measures, learns, budget.part(1 / len(tables)))
        if table.learned and table.run.has_rivals:
            _find_tricks(table, table.learned, known, table is case.standard, budget.part(1 / len(tables)))
            table.is_uneven_at_random = not target and _is_uneven_at_random(table, budget.part(TRYING / len(tables)))
    return case
