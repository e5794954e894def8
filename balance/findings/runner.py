"""Plays a report's runs within its budget, each of them once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from balance.experiments.grid import Grid
from balance.experiments.search.goals import Goal
from balance.experiments.search.racing import entries_of, race
from balance.experiments.sensitivity import under
from balance.experiments.tallying import paired_tallies, tallies
from balance.findings.finding import Claim, Estimate, Finding, about_so, sign_claim
from balance.findings.formula import Formula, Term
from balance.findings.levels import RANDOM, Bots, Levels
from balance.findings.steps import StepBar
from balance.learning.budget import Budget
from balance.runs.cost import moves_a_game, round_down, seconds_a_game
from balance.runs.frames import frame_of
from balance.runs.spec import FRESH, Plan, Run, default_bot
from balance.runs.workers import Workers
from balance.stats.intervals import combined
from balance.stats.measures import TIES, Measure, Schema
from balance.stats.pairing import PairedTally
from balance.stats.tally import Tally
from sims.engine.runtime.bots import any_search

FEWEST_GAMES, GAMES_FOR_FULL_EFFORT = 40, 10_000
LONGEST_CHANGE = 3  # a change that makes the game more times as long than this makes another game
USUAL_STEP = 0.2  # of the effort for playing
Key = tuple[Any, ...]


@dataclass(frozen=True)
class Effort:
    name: str
    seconds: float  # of one core, as `balance.runs.cost` counts them, for all the runs of a report
    most_games: int  # in one run
    most_kinds: int  # of move, to put a value on
    learning: float  # further seconds, as are the next two
    hunting: float
    mending: float
    hunted_counts: int
    looking: float = 0  # further seconds, inside games: at the cards, and at how games unfold

    def within(self, games: int | None) -> Effort:
        """A caller who allows only a few games wants a short report."""
        part = min(games / GAMES_FOR_FULL_EFFORT, 1) if games else 1
        less = replace(self, learning=self.learning * part, hunting=self.hunting * part, mending=self.mending * part)
        return replace(less, looking=self.looking * max(part, 0.5))


EFFORTS = {
    "quick": Effort("quick", 7, 100_000, 16, learning=4, hunting=4, mending=6, hunted_counts=1, looking=2),
    "standard": Effort(
        "standard", 100, 2_000_000, 60, learning=50, hunting=36, mending=300, hunted_counts=2, looking=14
    ),
    "thorough": Effort(
        "thorough", 1000, 10_000_000, 300, learning=600, hunting=500, mending=2400, hunted_counts=7, looking=200
    ),
}


def varied(run: Run, fresh: bool = False, **changes: Any) -> Run:
    """`run` under changes that are known to make a game; if `fresh`, on games that no choice was made from."""
    changed = under(run, changes)
    assert changed, changes
    return replace(changed, first=FRESH) if fresh else changed


def key_of(run: Run) -> Key:
    return run.players, run.bots, tuple(run.setting.items()), run.games, run.first, run.feel, run.banned


def _key(term: Term) -> tuple[Key, Measure]:
    return key_of(term.run), term.measure if term.measure.given else TIES


@dataclass
class Runner:
    plan: Plan
    effort: Effort
    workers: Workers
    levels: Levels = field(default_factory=Levels)
    findings: list[Finding] = field(default_factory=list)
    bar: StepBar | None = None

    def __post_init__(self) -> None:
        self.game, self.counts = self.plan.game, self.plan.players
        # The count for questions that are asked at one count only.
        self.main = self.game.default_players if self.game.default_players in self.counts else self.counts[0]
        self.is_contest = not self.game.cooperative and self.main > 1
        self.bases = {n: replace(self.plan, bots=RANDOM, feel=False).run(n, games=1) for n in self.counts}
        self._tallies: dict[tuple[Key, Measure], Tally] = {}
        self._pairs: dict[Key, PairedTally] = {}

    def begin(self, step: str) -> None:
        effort = self.effort
        own = {
            "learning": effort.learning,
            "exploits": effort.hunting,
            "cards": effort.looking,
            "changes": effort.mending,
        }
        if self.bar:
            self.bar.begin(step, own.get(step, 0) + USUAL_STEP * effort.seconds)

    def budget(self, seconds: float) -> Budget:
        return Budget(seconds, self.workers, self.bar)

    def cost(self, players: int, bots: Bots) -> float:
        return seconds_a_game(self.bases[players].game, self.bases[players].rules, bots)

    def affordable(self, players: int, bots: Bots, part: float) -> int:
        """The games that `part` of the budget buys."""
        return min(round_down(self.effort.seconds * part / self.cost(players, bots)), self.effort.most_games)

    def run(self, part: float, players: int | None = None, bots: Bots | None = None, **fields: Any) -> Run:
        """A run under the report's rules that takes about `part` of the budget."""
        players, bots = players or self.main, bots or self.levels.usual
        games = min(max(self.affordable(players, bots, part), FEWEST_GAMES), self.plan.games or 2**62)
        return replace(self.bases[players], bots=bots * (players // len(bots)), games=games, **fields)

    def tried(self, run: Run, changes: Mapping[str, Any]) -> Run | None:
        """`run` under a candidate change, within the same budget. None if that is no game, or a far longer one."""
        changed = under(run, changes)
        if not changed or changed.setting == run.setting:
            return changed
        bots = (default_bot(self.game),) * run.players
        longer = moves_a_game(changed.game, changed.rules, bots) / moves_a_game(run.game, run.rules, bots)
        slower = longer**2 if any_search(run.bots) else longer
        games = max(round(run.games / slower), min(run.games, FEWEST_GAMES)) if slower > 2 else run.games
        return None if longer > LONGEST_CHANGE else replace(changed, games=games)

    def play(self, formulas: Sequence[Formula]) -> None:
        """Play all that is not yet known in one go, which keeps every worker busy."""
        terms = [term for each in formulas if not each.is_paired for term in each.terms]
        runs = {key: term.run for term in terms if (key := _key(term)) not in self._tallies}
        asked = [TIES, *(measure for _, measure in runs)]
        self._tallies.update(zip(runs, tallies(self.workers, runs.values(), asked), strict=True))
        if self.bar:
            self.bar.update(sum(run.games * self.cost(run.players, run.bots) for run in runs.values()))
        sides = [[term.run for term in reversed(each.terms)] for each in formulas if each.is_paired]
        pairs = {keys: both for both in sides if (keys := tuple(map(key_of, both))) not in self._pairs}
        self._pairs.update(zip(pairs, (pair for (pair,) in paired_tallies(self.workers, pairs.values())), strict=True))

    def tallies(self, runs: Sequence[Run]) -> list[Tally]:
        self.play([Formula.of(run, "length") for run in runs])
        return [self._tallies[key_of(run), TIES] for run in runs]

    def frame(self, run: Run, most: int) -> pd.DataFrame:
        """Rows for the first games of a run."""
        return frame_of(self.workers, replace(self.plan, bots=run.bots), [replace(run, games=min(run.games, most))])

    def evaluate(self, formula: Formula, together: float = 1) -> Estimate:
        self.play([formula])
        if formula.is_paired:
            after, before = formula.terms
            pair = self._pairs[key_of(before.run), key_of(after.run)]
            return Estimate(formula, pair.of_mean(after.measure.name, together))
        parts = [(self._tallies[_key(term)].interval(term.measure, together), term.weight) for term in formula.terms]
        total = Estimate(formula, combined(parts, formula.constant) if len(parts) > 1 else parts[0][0])
        if total.is_share and all(weight > 0 for _, weight in parts):
            total.interval = total.interval._replace(low=max(total.interval.low, 0), high=min(total.interval.high, 1))
        return total

    def measure(self, run: Run, measure: str | Measure) -> Estimate:
        return self.evaluate(Formula.of(run, measure))

    def difference(self, one: Run, other: Run, measure: str | Measure, together: float = 1) -> Estimate:
        return self.evaluate(Formula.of(one, measure) - Formula.of(other, measure), together)

    def find(self, topic: str, estimate: Estimate, claim: Claim | None = None) -> Finding:
        """Record a finding, to ask again under each guess. Without a `claim`, it is that the number is about so."""
        self.findings.append(Finding(estimate.formula, estimate.interval, topic, claim or about_so(estimate)))
        return self.findings[-1]

    def find_sign(self, topic: str, difference: Estimate, room: float) -> Finding:
        return self.find(topic, difference, sign_claim(difference.interval, room))

    def best_value(self, run: Run, name: str, values: Iterable[Any], measure: str, target: float) -> Any:
        """The value of one parameter that brings `measure` nearest to `target`, or None if none makes a game."""
        grid = Grid(self.plan, {name: list(values)})
        runs = [(cell, changed) for cell in grid.cells() if (changed := self.tried(run, {name: cell[0]}))]
        goal = Goal(measure, target, target, is_share=Schema.of(run).is_share(measure))
        return race(self.workers, entries_of(grid, runs, [goal]))[0].cell[0] if runs else None
