"""The bench at which a report's questions are asked: a budget, the runs that it buys, and their results."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd

from balance.experiments.grid import Grid
from balance.experiments.result_info import ResultInfo
from balance.experiments.search.goals import Goal
from balance.experiments.search.racing import entries_of, race
from balance.experiments.sensitivity import under
from balance.experiments.tallying import line_names, paired_tallies, summed
from balance.findings.finding import Claim, Finding
from balance.findings.quantities import Quantity, Term, role_parts, tally_with_parts
from balance.runs.cost import moves_a_game, round_down, seconds_a_game
from balance.runs.frames import frame_of
from balance.runs.spec import FRESH, Plan, Run, default_bot
from balance.runs.workers import Workers
from balance.stats.intervals import Interval, is_beyond
from balance.stats.measures import Schema
from balance.stats.pairing import PairedTally
from balance.stats.tally import Tally
from balance.text.wording import bots_text, lineup, number, with_range
from sims.engine.contract.game import Game
from sims.engine.runtime.bots import any_search
from sims.errors import listing

Bots = tuple[str, ...]  # one name for the whole table, or one for each seat
FEWEST_GAMES = 40
LONGEST_CHANGE = 3  # a change that makes the game more times as long than this makes another game
SHARE_ROOM, RELATIVE_ROOM = 0.05, 0.1  # how far a number may move before its sentence says something else


@dataclass(frozen=True)
class Effort:
    seconds: float  # of one core, as `balance.runs.cost` counts them, for the whole report
    most_games: int  # in one run


EFFORTS = {"quick": Effort(12, 100_000), "standard": Effort(150, 2_000_000), "thorough": Effort(1000, 10_000_000)}


def varied(run: Run, fresh: bool = False, **changes: Any) -> Run:
    """`run` under changes that are known to make a game; if `fresh`, on games that no choice was made from."""
    changed = under(run, changes)
    assert changed, changes
    return replace(changed, first=FRESH) if fresh else changed


def key_of(run: Run) -> tuple[Any, ...]:
    return run.players, run.bots, tuple(run.setting.items()), run.games, run.first, run.feel, run.banned


@dataclass
class Study:
    plan: Plan
    effort: Effort
    workers: Workers
    levels: list[Bots] = field(default_factory=list)  # of skill, the weakest first
    usual: Bots = ("random",)  # the bots for questions that are asked at one level only
    main_only: list[Bots] = field(default_factory=list)  # levels too slow for every player count
    findings: list[Finding] = field(default_factory=list)
    _tallies: dict[tuple[Any, ...], Tally] = field(default_factory=dict)
    _pairs: dict[tuple[Any, ...], PairedTally] = field(default_factory=dict)
    _bases: dict[int, Run] = field(default_factory=dict)

    @property
    def game(self) -> Game:
        return self.plan.game

    @property
    def counts(self) -> tuple[int, ...]:
        return self.plan.players

    @property
    def main(self) -> int:
        """The player count for questions that are asked at one count only."""
        return self.game.default_players if self.game.default_players in self.counts else self.counts[0]

    @property
    def is_contest(self) -> bool:
        return not self.game.cooperative and self.main > 1

    def base(self, players: int) -> Run:
        if players not in self._bases:
            self._bases[players] = replace(self.plan, bots=("random",), feel=False).run(players, games=1)
        return self._bases[players]

    def cost(self, players: int, bots: Bots) -> float:
        return seconds_a_game(self.game, self.base(players).rules, bots)

    def affordable(self, players: int, bots: Bots, part: float) -> int:
        """The games that `part` of the budget buys."""
        games = round_down(self.effort.seconds * part / self.cost(players, bots))
        return min(games, self.effort.most_games)

    def run(self, part: float, players: int | None = None, bots: Bots | None = None, **fields: Any) -> Run:
        """A run under the report's rules that takes about `part` of the budget."""
        players, bots = players or self.main, bots or self.usual
        games = min(max(self.affordable(players, bots, part), FEWEST_GAMES), self.plan.games or 2**62)
        return replace(self.base(players), bots=bots * (players // len(bots)), games=games, **fields)

    def tried(self, run: Run, changes: Mapping[str, Any]) -> Run | None:
        """`run` under a candidate change, within the same budget. None if that is no game, or a far longer one."""
        changed = under(run, changes)
        if not changed or changed.setting == run.setting:
            return changed
        bots = (default_bot(self.game),) * run.players
        longer = moves_a_game(self.game, changed.rules, bots) / moves_a_game(self.game, run.rules, bots)
        if longer > LONGEST_CHANGE:
            return None
        slower = longer**2 if any_search(run.bots) else longer
        return (
            replace(changed, games=max(round(run.games / slower), min(run.games, FEWEST_GAMES)))
            if slower > 2
            else changed
        )

    def _key(self, term: Term) -> tuple[Any, ...]:
        roles = [part for role in range(len(self.game.roles)) for part in role_parts(term.run, role)]
        return key_of(term.run), (*(roles if self.is_contest else []), *[term.measure] * ("|" in term.measure))

    def play(self, quantities: Sequence[Quantity]) -> None:
        """Play all that is not yet known in one go, which keeps every worker busy."""
        terms = [term for each in quantities if not each.is_paired for term in each.terms]
        runs = {key: term.run for term in terms if (key := self._key(term)) not in self._tallies}
        jobs = [
            ([run], partial(tally_with_parts, Schema.of(run), line_names(run), key[1])) for key, run in runs.items()
        ]
        self._tallies.update(zip(runs, summed(self.workers, jobs), strict=True))
        sides = [[term.run for term in reversed(each.terms)] for each in quantities if each.is_paired]
        pairs = {key: both for both in sides if (key := tuple(map(key_of, both))) not in self._pairs}
        self._pairs.update(zip(pairs, (pair for (pair,) in paired_tallies(self.workers, pairs.values())), strict=True))

    def tallies(self, runs: Sequence[Run]) -> list[Tally]:
        quantities = [Quantity.of(run, "length") for run in runs]
        self.play(quantities)
        return [self._tallies[self._key(each.terms[0])] for each in quantities]

    def frame(self, run: Run, most: int) -> pd.DataFrame:
        """Rows for the first games of a run."""
        return frame_of(self.workers, replace(self.plan, bots=run.bots), [replace(run, games=min(run.games, most))])

    def measure(self, quantity: Quantity, together: float = 1) -> Interval:
        self.play([quantity])
        if quantity.is_paired:
            after, before = quantity.terms
            return self._pairs[key_of(before.run), key_of(after.run)].of_mean(after.measure, together)
        return quantity.value(lambda term: self._tallies[self._key(term)], together)

    def figures(self, quantity: Quantity, unit: str = "") -> str:
        return with_range(self.measure(quantity), quantity.is_share, unit)

    def among(self, run: Run) -> str:
        """Who played, for the end of a sentence."""
        if run.players == 1:
            return f"for a lone {run.bots[0]} bot" if self.game.has_decisions else "with 1 player"
        table = f"with {run.players} players" if len(self.game.players) > 1 else ""
        who = f"between {bots_text(run.bots)}" if self.game.has_decisions else ""
        return " ".join(filter(None, [table, who])) or f"with {run.players} players"

    def find(
        self, topic: str, text: str, quantity: Quantity, claim: Claim | None = None, interval: Interval | None = None
    ) -> Finding:
        """Record a finding. Without a `claim`, its point is that the number is about what it is."""
        interval = interval or self.measure(quantity)
        room = SHARE_ROOM if quantity.is_share else RELATIVE_ROOM * abs(interval.estimate)
        claim = claim or (interval.low - room, interval.high + room)
        runs = [term.run for term in quantity.terms]
        bots = tuple(dict.fromkeys(bot for run in runs for bot in run.bots if self.game.has_decisions))
        players = tuple(dict.fromkeys(run.players for run in runs))
        self.findings.append(Finding(topic, text, interval, quantity, claim, bots, players, self.game.caveat))
        return self.findings[-1]

    def best_value(self, run: Run, name: str, values: Iterable[Any], measure: str, target: float) -> Any:
        """The value of one parameter that brings `measure` nearest to `target`, or None if none makes a game."""
        grid = Grid(self.plan, {name: list(values)})
        runs = [(cell, changed) for cell in grid.cells() if (changed := self.tried(run, {name: cell[0]}))]
        goal = Goal(measure, target, target, is_share=Schema.of(run).is_share(measure))
        return race(self.workers, entries_of(grid, runs, [goal]))[0].cell[0] if runs else None

    def attrs(self, bots: Bots = ()) -> ResultInfo:
        """For a chart of runs by `bots`."""
        return ResultInfo(bots=bots, has_decisions=self.game.has_decisions, caveat=self.game.caveat)

    def level_name(self, bots: Bots) -> str:
        return lineup(bots) if self.game.has_decisions else ""

    @property
    def random_only(self) -> list[int]:
        """The player counts at which there are decisions to make, and no bot that tries to make them well."""
        skilled = [bots for bots in self.levels if len(set(bots)) == 1 and bots[0] != "random"]
        return [n for n in self.counts if self.game.has_decisions and not any(self.plays(bots, n) for bots in skilled)]

    def plays(self, bots: Bots, players: int) -> bool:
        """Whether a level of skill is played at a player count."""
        return len(bots) in (1, players) and (bots not in self.main_only or players == self.main)


def sign_claim(interval: Interval, room: float) -> Claim:
    """For a difference: that it has its sign if it is beyond `room`, and otherwise that it is small."""
    if is_beyond(interval, room):
        return (0.0, float("inf")) if interval.low > 0 else (float("-inf"), 0.0)
    return min(interval.low, 0) - (room or SHARE_ROOM), max(interval.high, 0) + (room or SHARE_ROOM)


def random_only_clause(study: Study) -> str:
    counts = study.random_only
    where = f" at tables of {listing(counts)}" * (len(counts) < len(study.counts))
    return f"only random bots played{where}, and they hide most imbalance"


def even(share: float) -> str:
    """A fair share, as games in 100."""
    return number(100 * share, 1)
