"""The whole course of a mend: examine the game, search, confirm, and search again with what that taught."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from balance.experiments.mending import proof as proving
from balance.experiments.mending.aims import EXPLOITS
from balance.experiments.mending.case import Case, Known, examined
from balance.experiments.mending.knobs import knobs_of
from balance.experiments.mending.levels import LEARNED
from balance.experiments.mending.proof import Proof, proved
from balance.experiments.mending.racing import Candidate
from balance.experiments.mending.search import Search
from balance.experiments.mending.wording import NO_CHANGE, catch_of, sentence_for
from balance.learning.bots import LearnedBot
from balance.learning.budget import Budget
from balance.runs.spec import Plan
from balance.stats.intervals import Interval, largest

EXAMINING, EXPLORING, CHOOSING, PROVING = 0.13, 0.19, 0.06, 0.28  # parts of the budget; the last two for each attempt
ATTEMPTS = 2
HOPELESS = 2.0  # so far behind one that failed, a candidate isn't worth confirming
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
        return max([0.0, *gains]) if self.proof.trials or not self.case.plan.game.has_decisions else math.nan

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
        grave = len(broken & set(EXPLOITS[:2]))
        return not self.mended, grave, at_plain_levels, len(broken), len(self.changes) * self.mended, worst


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


def find_mends(
    plan: Plan,
    budget: Budget,
    axes: Mapping[str, list[Any]] | None = None,
    target: Mapping[str, Any] | None = None,
    given_bots: bool = False,
    known: Known = NOTHING_KNOWN,
) -> list[Mend]:
    """Those that were confirmed or faulted on fresh games, the best first. There is always one."""
    judging = budget.seconds * PROVING * proving.TABLES / 2
    case = examined(plan, target, given_bots, known, judging, budget.part(EXAMINING))
    knobs = {players: knobs_of(case, table, axes, budget.workers) for players, table in case.tables.items()}
    search, mends, attempted = Search(case, knobs, budget.part(1)), list[Mend](), set[tuple[int, ...]]()
    found = search.explore(budget.seconds * EXPLORING)
    for attempt in range(ATTEMPTS):
        finalists = search.finalists(found, budget.seconds * CHOOSING)
        fresh = [each for each in finalists if each.key not in attempted]
        if not fresh or search.race.standing(fresh[0]) > search.race.standing(finalists[0]) + HOPELESS:
            break
        best = fresh[0]
        attempted.add(best.key)
        runs = {players: setting.run for players, setting in best.settings.items()}
        proof, changes = proved(case, runs, attempt, budget.part(PROVING)), _changes(case, search, best)
        mends.append(Mend(changes, sentence_for(plan.game, changes) or NO_CHANGE, catch_of(case, proof), proof, case))
        if proof.is_mended:
            break
        for players, table in case.tables.items():
            exploits = [trial for count, trial in proof.exploits if count == players]
            table.tricks = list(dict.fromkeys([*table.tricks, *(trial.bot for trial in exploits)]))
            search.race.heed(players, exploits)
        found = [*found, *finalists]
    return sorted(mends, key=Mend.standing)
