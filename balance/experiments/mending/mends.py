"""The whole course of a mend: examine the game, search, confirm, and search again with what that taught."""

from __future__ import annotations

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.experiments.mending.aims import EXPLOITS
from balance.experiments.mending.case import Case, Known, examined
from balance.experiments.mending.levels import LEARNED
from balance.experiments.mending.proof import Hearing, Proof
from balance.experiments.mending.racing import Candidate
from balance.experiments.mending.search import Search
from balance.experiments.mending.sittings import Sitting
from balance.experiments.mending.tricks import A_HUNT
from balance.experiments.mending.wording import NO_CHANGE, catch_of, sentence_for
from balance.learning.bots import LearnedBot
from balance.learning.budget import Budget
from balance.runs.spec import Plan
from balance.stats.intervals import Interval, largest

EXAMINING, EXPLORING = 0.11, 0.16  # parts of the budget
CHOOSING, PLAIN, STRONG = 0.05, 0.15, 0.26  # the most that an attempt takes: to choose, and for each stage of a hearing
SLOWEST = 0.6  # of the plain stage, for its slowest level
SHORTEST_HEARING = 0.6  # of the strong stage's usual time
# A budget of so many seconds has parts on top: for further attempts, and for second opinions. A small one hurries.
UNHURRIED, ON_TOP, FOR_OPINIONS = 100, 0.3, 0.6
KEPT_BACK = 0.04  # from second opinions, for the tables that are then in doubt
ATTEMPTS, MOST_ROWS = 6, 2
HOPELESS = 1.0  # so far behind one that failed, a candidate isn't worth confirming
NOTHING_KNOWN = Known()


@dataclass(frozen=True, eq=False)
class Mend:
    changes: dict[str, Any]  # as `rules=` takes them, on top of the rules that are being mended
    wording: str
    catch: str
    proof: Proof
    case: Case

    @property
    def mended(self) -> bool:
        return self.proof.is_mended

    @property
    def side_catch(self) -> str:
        """The catch, were the target met."""
        rest = replace(self.proof, checks=[each for each in self.proof.checks if each.aim.topic != "target"])
        return "" if rest.holds else catch_of(self.case, rest)

    @property
    def worst(self) -> Interval:
        """The furthest miss of the target, in the units of the measure that misses it by most."""
        targets = self.proof.targets
        furthest = max(targets, key=lambda each: each.aim.distance(each.seen).estimate / each.aim.unit)
        alike = [each for each in targets if each.aim.measure == furthest.aim.measure or not self.case.target]
        return largest([each.aim.distance(each.seen) for each in alike])

    @property
    def exploit_gain(self) -> float:
        """NaN where there may be a trick, and none was looked for."""
        gains = [trial.gain.estimate for trials in self.proof.trials.values() for trial in trials]
        is_sought = self.proof.trials and (self.proof.is_hunted or gains)
        return max([0.0, *gains]) if is_sought or not self.case.plan.game.has_decisions else math.nan

    @property
    def learned(self) -> LearnedBot | None:
        brains = {players: bot.brains[players] for players, bot in self.proof.learned.items()}
        return LearnedBot.of(self.case.plan.game, brains) if brains else None

    @property
    def tricks(self) -> dict[int, list[str]]:
        return {count: list(dict.fromkeys(each.bot for each in trials)) for count, trials in self.proof.trials.items()}

    def standing(self) -> tuple[float, ...]:
        """Sorts the best first. Of those that fall short, one that only our strongest can fault is the nearest."""
        missed = [each for each in self.proof.checks if each.is_missed]
        broken = {trial.pays for _, trial in self.proof.exploits} | {each.aim.topic for each in missed}
        at_plain_levels = any(each.level != LEARNED for each in missed)
        worst = math.inf if math.isnan(self.worst.estimate) else self.worst.estimate
        grave = len(broken & set(EXPLOITS) - {"gain"})
        # Two sets may share their furthest miss, and then the other tables decide.
        others = statistics.fmean(each.aim.distance(each.seen).estimate for each in self.proof.targets)
        miss = worst + (0 if math.isnan(others) else others)
        return not self.mended, not self.proof.is_heard, grave, at_plain_levels, len(broken), miss


def _changes(case: Case, search: Search, candidate: Candidate) -> dict[str, Any]:
    """Each value is for the counts at which it was tried, and no others. A seat that isn't helped isn't named."""
    by_count: dict[str, dict[int, Any]] = {}
    for players, setting in candidate.settings.items():
        for name, value in setting.values.items():
            knob = search.knobs[players][name]
            seats = zip(range(1, players + 1), value, knob.now, strict=True) if knob.is_by_seat else ()
            own = {f"{name}_{seat}": new for seat, new, old in seats if new != old}
            for key, each in (own if case.is_personal and own else {name: value}).items():
                by_count.setdefault(key, {})[players] = list(each) if isinstance(each, tuple) else each
    for name in by_count if case.is_levelling else ():  # a table of values by player count is given whole
        by_count[name] = {n: by_count[name].get(n, each[name].now) for n, each in search.knobs.items() if name in each}
    counts = case.plan.game.players
    return {
        name: values[counts[0]] if len(values) == len(counts) and len(set(map(repr, values.values()))) == 1 else values
        for name, values in by_count.items()
    }


class Course:
    """The attempts of one search. What one leaves of the budget goes to the next."""

    def __init__(self, case: Case, axes: Mapping[str, list[Any]] | None, budget: Budget) -> None:
        self.case, self.budget, self.search = case, budget, Search(case, axes, budget)
        self.hearings: dict[tuple[int, ...], tuple[Candidate, Hearing]] = {}
        self._strong = budget.seconds * STRONG * any(table.learned for table in case.tables.values())
        self._may_repeat, self._seconds = not 0 < self._strong < 2 * A_HUNT, budget.seconds
        self._for_opinions = budget.seconds * FOR_OPINIONS * (budget.seconds >= UNHURRIED)
        budget.seconds *= 1 + ON_TOP * (budget.seconds >= UNHURRIED)

    @property
    def _left(self) -> float:
        return self.budget.seconds - self.budget.spent

    def _mend(self, candidate: Candidate, hearing: Hearing) -> Mend:
        changes, proof = _changes(self.case, self.search, candidate), hearing.proof
        wording = sentence_for(self.case.plan.game, changes) or NO_CHANGE
        return Mend(changes, wording, catch_of(self.case, proof), proof, self.case)

    def _next(self) -> Candidate | None:
        """The best that hasn't been heard, unless it is far behind one that failed."""
        if not self.hearings and self.case.seems_sound:
            return self.search.unchanged
        self.search.explore(self._seconds * EXPLORING)
        is_close = self.hearings and self._seconds >= UNHURRIED  # a choice that failed was made on too few games
        finalists = self.search.finalists(self._seconds * CHOOSING * (2 if is_close else 1))
        standing = self.search.race.standing
        best = next((each for each in finalists if each.key not in self.hearings), None)
        nearest = min(standing(each) for each, _ in self.hearings.values()) if self.hearings else math.inf
        return best if best and standing(best) < nearest + HOPELESS else None

    def _learn_from(self, candidate: Candidate, sittings: Sequence[Sitting], proof: Proof) -> None:
        race = self.search.race
        self.search.go_on_from(candidate)
        for each in sittings:
            if each.level == LEARNED and each.has_failed and each.run.players not in proof.half_trained:
                race.probes[each.run.players].add_level(replace(each.run, first=0), each.aims)
            if each.level == LEARNED and each.run.players in proof.stalled:
                race.probes[each.run.players].ask_for_an_end()
            for check in each.checks() if each.level == LEARNED else ():
                if check.aim.topic == "ties" and check.is_missed:
                    race.probes[check.players].ask_for_fewer_ties(check.aim.high / 2)
            race.hear(candidate.settings[each.run.players], each)
        for players, table in self.case.tables.items():
            exploits = [trial for count, trial in proof.exploits if count == players]
            table.tricks = list(dict.fromkeys([*table.tricks, *(trial.bot for trial in exploits)]))
            race.probes[players].heed(exploits)

    def _hear(self, hearing: Hearing, seconds: float) -> None:
        hearing.against_the_strongest(seconds, self.budget)
        spare, before = self._left - hearing.seconds_to_hunt - self._seconds * KEPT_BACK, self.budget.spent
        hearing.with_second_opinions(max(spare, 0) + self._for_opinions, self.budget)
        granted = min(self.budget.spent - before, self._for_opinions)
        self.budget.seconds, self._for_opinions = self.budget.seconds + granted, self._for_opinions - granted

    def _attempt(self, candidate: Candidate, reserve: float) -> Hearing:
        runs = {players: setting.run for players, setting in candidate.settings.items()}
        hearing = Hearing(self.case, runs, len(self.hearings))
        self.hearings[candidate.key] = candidate, hearing
        hearing.among_plain_bots(min(self._seconds * PLAIN, self._left - reserve), self._may_repeat, self.budget)
        if not (hearing.proof.is_unpromising if self._may_repeat else hearing.proof.fails_plainly):
            self._hear(hearing, min(self._strong, max(self._left, reserve)))
        self._learn_from(candidate, [*hearing.plain, *hearing.learned], hearing.proof)
        return hearing

    def _best_first(self) -> list[tuple[Candidate, Hearing]]:
        return sorted(self.hearings.values(), key=lambda each: self._mend(*each).standing())

    def run(self) -> list[Mend]:
        for attempt in range(ATTEMPTS if self._may_repeat else 2):
            reserve = self._strong * (SHORTEST_HEARING if attempt else 1)
            if attempt and self._left < reserve + self._seconds * (EXPLORING / 3 + CHOOSING + PLAIN / 2):
                break
            if not (candidate := self._next()):
                break
            proof = self._attempt(candidate, reserve).proof
            if proof.is_heard and not (self._may_repeat and proof.needs_other_rules):
                break
        hearing = self._best_first()[0][1]
        if not hearing.proof.is_heard:
            self._hear(hearing, min(self._strong, max(self._left, self._strong / 2)))
        elif self._may_repeat and hearing.proof.needs_training and self._left >= self._strong * SHORTEST_HEARING:
            hearing.against_the_strongest(min(0.6 * self._left, self._strong), self.budget)
        if not hearing.proof.is_mended:
            hearing.with_what_is_left(self.budget)
        return [self._mend(*each) for each in self._best_first()[:MOST_ROWS]]


def find_mends(
    plan: Plan,
    budget: Budget,
    axes: Mapping[str, list[Any]] | None = None,
    target: Mapping[str, Any] | None = None,
    given_bots: bool = False,
    known: Known = NOTHING_KNOWN,
) -> list[Mend]:
    """Those that were confirmed or faulted on fresh games, the best first. There is always one."""
    case = examined(plan, target, given_bots, known, budget.seconds * PLAIN * SLOWEST, budget.part(EXAMINING))
    return Course(case, axes, replace(budget, spent=budget.seconds * EXAMINING)).run()
