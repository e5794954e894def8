"""Grows sets of changes one rule at a time, and keeps those that do best in a race."""

from __future__ import annotations

import itertools
import math
import statistics
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from balance.experiments.mending.case import Case
from balance.experiments.mending.knobs import first_knobs, further_knobs, has_apt_rule
from balance.experiments.mending.racing import A_CHANGE, Candidate, Race, Setting, Values, thinned
from balance.experiments.sensitivity import under
from balance.learning.budget import Budget
from balance.runs.rules import find_parameter
from balance.stats.verdicts import judge_seats

MOST_CHANGES, BEAM, MOST_ALIKE = 3, 3, 12
FOR_VARIANTS, FOR_CARDS = 0.65, 0.15  # parts of the time for exploring
MOST_OF_ALL = 0.6  # of the whole budget; once that is spent, no more rules are added
NEAR = 0.6  # to the best standing; further behind, a set looks promising only for want of games
AMPLE = 15.0  # seconds; with less, variants that do fairly well aren't compared with every other rule
A_NEW_TABLE = 0.04  # seconds to run an everyday game's file again, with other numbers in its cards
FOR_TABLES, A_SHARE = 0.25, 1 / 30  # the most of the budget for that; and of what is left, for one rule's values


class Search:
    """It begins with the game's own variants, if it has any: they are the likeliest, and need no further compile."""

    def __init__(self, case: Case, axes: Mapping[str, list[Any]] | None, budget: Budget) -> None:
        self.case, self.race = case, Race(case, budget)
        self.knobs = {players: first_knobs(case, table, axes) for players, table in case.tables.items()}
        self._can_widen = axes is None and not has_apt_rule(case)
        self._for_tables = budget.seconds * FOR_TABLES
        self._settings: dict[tuple[int, str], Setting | None] = {}
        self.unchanged = Candidate({players: self._valid(players, [{}]) for players in case.tables})
        self._found, self._beam, self._depth = [self.unchanged], list[Candidate](), 0
        self._failed, self._has_swapped = list[Candidate](), False

    def _is_dear(self, values: Values) -> bool:
        game = self.case.plan.game
        return bool(game.everyday) and any(find_parameter(game, name)[0].cell for name in values)

    def _valid(self, players: int, tries: Iterable[Values]) -> list[Setting]:
        """Those that make a game; but of new ones that are dear to make, only as many as the budget allows."""
        knobs, found = self.knobs[players], []
        plain = ({k: knobs[k].plainest(value) for k, value in each.items() if k in knobs} for each in tries)
        changes = ({k: value for k, value in each.items() if value != knobs[k].now} for each in plain)
        keyed = {(players, repr(sorted(values.items()))): values for values in changes}
        dear = [values for key, values in keyed.items() if key not in self._settings and self._is_dear(values)]
        bought = thinned(dear, max(int(self._for_tables * A_SHARE / A_NEW_TABLE), 2)) if self._for_tables > 0 else []
        self._for_tables -= A_NEW_TABLE * len(bought)
        self.race.budget.spend(A_NEW_TABLE * len(bought))
        for key, values in keyed.items():
            if key not in self._settings and (values in bought or values not in dear):
                run = under(self.case.tables[players].run, values)
                size = sum(knobs[name].size(value) + knobs[name].reluctance for name, value in values.items())
                self._settings[key] = Setting(values, run, size) if run else None
            found.append(self._settings.get(key))
        return list(filter(None, found))

    def _needs(self, setting: Setting) -> list[float]:
        """How far each seat is behind, from 0 to 1."""
        players = setting.run.players
        played = [each.tally for index, each in setting.entries.items() if self.race.probes[players][index].is_level]
        tallies = [*filter(None, played)] or list(self.case.tables[players].before.values())
        sides = judge_seats(max(tallies, key=lambda each: each.games)).sides
        shares = [side.share.estimate if side.share.games else side.fair for side in sides] or [0.0] * players
        needs = [(max(shares) - share) / (max(shares) - min(shares) or 1) if sides else 1.0 for share in shares]
        return [need * (need > 0.3) for need in needs] if self.case.is_personal else needs

    def _grown(self, parent: Candidate, among: Container[str] | None = None) -> Iterator[Candidate]:
        """With one more rule. A choice is the same for all player counts, and a number needn't be."""
        everywhere = {name: knob for knobs in self.knobs.values() for name, knob in knobs.items()}
        for name, knob in everywhere.items():
            if among is not None and name not in among:
                continue
            is_free = knob.is_number or knob.is_by_seat
            for choice in () if name in parent.names else [None] if is_free else knob.values:
                options = {}
                for players, old in parent.settings.items():
                    own = self.knobs[players].get(name)
                    values = [] if own is None else own.first_tries(self._needs(old)) if is_free else [choice]
                    tries = ({**old.values, name: value} for value in values)
                    new = [each for each in self._valid(players, tries) if each is not old]
                    options[players] = [*new, *[old] * (not new or (is_free and len(parent.settings) > 1))]
                if any(each != [parent.settings[players]] for players, each in options.items()):
                    yield Candidate(options)

    def _recast(self, parent: Candidate) -> Iterator[Candidate]:
        """With one more of the game's own choices, and each of its numbers tried afresh.

        A number that offsets a fault is wrong once another rule has removed most of that.
        """
        for child in self._grown(parent):
            added = [knobs[name] for knobs in self.knobs.values() for name in child.names if name in knobs]
            if not any(knob.is_number or knob.reluctance for knob in added if knob.name not in parent.names):
                yield Candidate({players: self._afresh(each) for players, each in child.settings.items()})

    def _swapped(self, parent: Candidate) -> Iterator[Candidate]:
        """With one of the game's own variants in place of a rule. The best alone may not be the best beside others."""
        variants = {name for knobs in self.knobs.values() for name, knob in knobs.items() if not knob.reluctance}
        for name in parent.names:
            for rest in self._edited(parent, {}, name):
                yield from self._grown(rest, variants - {name})

    def _gains_by_a_swap(self, failed: Candidate, seconds: float) -> bool:
        self._has_swapped = True
        best = self._best_of(self._swapped(failed), seconds)
        return any(self.race.standing(each) < self.race.standing(failed) for each in best)

    def _afresh(self, setting: Setting) -> list[Setting]:
        players, needs = setting.run.players, self._needs(setting)
        numbers = [knob for name in setting.values if (knob := self.knobs[players][name]).is_number]
        tries = ({**setting.values, knob.name: value} for knob in numbers for value in knob.first_tries(needs))
        return self._valid(players, [setting.values, *tries])

    def _around(self, candidate: Candidate) -> Candidate:
        options = {}
        for players, old in candidate.settings.items():
            tries, knobs = [old.values], self.knobs[players]
            for name in (name for name in candidate.names if name in knobs):
                value, knob = old.values.get(name, knobs[name].now), knobs[name]
                helped = [new != was for new, was in zip(value, knob.now, strict=True)] if knob.is_by_seat else []
                movable = helped if self.case.is_personal and helped else [True] * players
                tries += [{**old.values, name: near} for near in knob.near(value, movable)]
            # Two numbers may pull against each other, so that a step in either alone is a step back.
            steps = {name: knobs[name].next_to(value) for name, value in old.values.items()}
            for one, other in itertools.combinations(steps, 2):
                tries += [{**old.values, one: a, other: b} for a in steps[one] for b in steps[other]]
            options[players] = self._valid(players, tries)
        return Candidate(options)

    def _common_values(self, candidate: Candidate, name: str) -> list[Any]:
        """Those of a rule that might serve every player count: the middle one and its neighbours, and those it has."""
        given = (each.values.get(name, ()) for each in candidate.settings.values())
        values = [each for each in given if not isinstance(each, tuple) and len(candidate.settings) > 1]
        knob = next(knobs[name] for knobs in self.knobs.values() if name in knobs)
        if values and knob.is_number:
            middle = knob.nearest(statistics.fmean(values))
            values = [middle, *knob.next_to(middle), *values]
        return [each for each in dict.fromkeys(values) if each != knob.now]

    def _edited(self, candidate: Candidate, changes: Values, without: str = "") -> Iterator[Candidate]:
        """At every player count, if that makes a game at each."""
        options = {
            players: self._valid(players, [{k: old for k, old in each.values.items() if k != without} | dict(changes)])
            for players, each in candidate.settings.items()
        }
        if all(options.values()):
            yield Candidate(options)

    def _simpler(self, candidate: Candidate) -> Iterator[Candidate]:
        """Without one of its rules, or with one value of it for every player count."""
        for name in candidate.names:
            yield from self._edited(candidate, {}, name)
            for value in self._common_values(candidate, name)[:1]:
                yield from self._edited(candidate, {name: value})

    def _alike(self, candidate: Candidate) -> Iterator[Candidate]:
        """With the same rules at every player count."""
        common = {name: values for name in candidate.names if (values := self._common_values(candidate, name))}
        for chosen in thinned(list(itertools.product(*common.values())), MOST_ALIKE):
            yield from self._edited(candidate, dict(zip(common, chosen, strict=True)))

    def _affordable(self, field: Iterable[Candidate], seconds: float) -> list[Candidate]:
        """The first so many. Each costs a few games at the least, which a small budget can't give to all."""
        kept, left, for_refining = list[Candidate](), 2 * seconds, self._for_tables / 2
        for candidate in field:
            left -= self.race.least_cost(candidate)
            if left <= 0 and len(kept) >= 2 * BEAM:
                break
            kept.append(candidate)
            if for_refining > max(self._for_tables, 0):
                break
        return kept

    @property
    def _is_overdrawn(self) -> bool:
        """Where games are slow, even the fewest for each setting may use up a small budget."""
        return self.race.budget.spent > MOST_OF_ALL * self.race.budget.seconds

    def _best_of(self, field: Iterable[Candidate], seconds: float) -> list[Candidate]:
        """The best few, refined."""
        if best := self._affordable(field, seconds / 2):
            best = self.race.best_of(best, seconds / 2, BEAM + 1)
            for _ in range(1 if self._is_overdrawn else 2):
                best = self.race.best_of(list(map(self._around, best)), seconds / 4, BEAM)
            self._found += best
        return best

    def _grow(self, seconds: float) -> None:
        """Each of the best sets so far gains a rule."""
        self._depth += 1
        children = (child for parent in self._beam for child in self._grown(parent))
        self._beam = self._best_of(children, seconds) or self._beam

    def _climb(self, seconds: float, most: int) -> None:
        """More changes are tried only while fewer fall short."""
        self._beam, self._depth = self.race.best_of([self.unchanged], seconds / 50, 1), 0
        while self._depth < most and not (self._depth and self.race.is_promising(self._beam[0])):
            self._grow(seconds / MOST_CHANGES)
            if self._is_overdrawn:
                break

    def _widen(self, seconds: float, most: int = MOST_CHANGES) -> None:
        self._can_widen = False
        for players, table in self.case.tables.items():
            own = Budget(seconds * FOR_CARDS / len(self.knobs), self.race.budget.workers)
            self.knobs[players] |= further_knobs(self.case, table, own)
            self.race.budget.spend(own.spent)
        self._climb(seconds, most)

    def go_on_from(self, failed: Candidate) -> None:
        """One more rule may be all that it lacks, or a step in those that it has."""
        self._failed.append(failed)
        self.race.a_change = A_CHANGE / 2  # the fewest changes looked good enough, and weren't
        if self._beam and 0 < len(failed.names) < MOST_CHANGES:
            others = [each for each in self._beam if self._depth < MOST_CHANGES and each.key != failed.key]
            self._beam, self._depth = [failed, *others[: BEAM - 1]], min(self._depth, MOST_CHANGES - 1)

    def explore(self, seconds: float) -> None:
        """Finds the best few of each number of changes. Called again, it goes on from where it stopped."""
        full = [each for each in self._failed if len(each.names) == MOST_CHANGES]
        may_swap = full and not self._has_swapped and seconds >= AMPLE
        if may_swap and self._gains_by_a_swap(full[-1], seconds / MOST_CHANGES):
            return
        if self._beam:
            if len(self._failed) == 1 and 0 < len(self._failed[0].names) < MOST_CHANGES and seconds >= AMPLE:
                self._best_of(self._recast(self._failed[0]), seconds / MOST_CHANGES)
            if self._depth < MOST_CHANGES:
                self._grow(seconds / MOST_CHANGES)
            elif self._can_widen and seconds >= AMPLE:
                self._widen(seconds / 2)
        elif not self._can_widen:
            self._climb(seconds, MOST_CHANGES)
        elif not any(self.knobs.values()):
            self._widen(seconds)
        else:
            self._climb(seconds * FOR_VARIANTS, MOST_CHANGES)
            best, rest = min(self._found, key=self.race.standing), seconds * (1 - FOR_VARIANTS)
            if not self.race.is_promising(best):
                if seconds >= AMPLE or self.race.standing(best) > self.race.standing(self.unchanged) / 2:
                    self._widen(rest)
            elif len(best.names) > 1 and seconds >= AMPLE:
                self._widen(rest, len(best.names) - 1)

    def finalists(self, seconds: float) -> list[Candidate]:
        """With more games at the strong tables; the best first, unless a simpler one is promising."""
        failed = {each.key for each in self._failed}
        untried = [each for each in self._found if each.key not in failed] or self._found
        best = self.race.best_of([Candidate(dict(each.options)) for each in untried], seconds / 3, BEAM)
        refined = [*self._failed[-1:], *best][: 2 if self._is_overdrawn else None]
        best = self.race.best_of([*best, *map(self._around, refined)], seconds / 3, BEAM)
        best = self.race.best_of(
            [*best, *(simpler for each in best for simpler in self._simpler(each))], seconds / 3, BEAM + 1
        )
        # These have their own race, or one bad round would put them out before they had games enough to be believed.
        if best[0].by_count and not self._is_overdrawn and (alike := list(self._alike(best[0]))):
            alike = self.race.best_of(alike, seconds / 3, 2)
            best = self.race.best_of([*best[:2], *alike], seconds / 3, BEAM + 1)
        self._found += best
        near = [each for each in best if self.race.standing(each) < self.race.standing(best[0]) + NEAR]
        plain = [each for each in near if (len(each.names), each.by_count) < (len(best[0].names), best[0].by_count)]
        first = list(filter(self.race.is_promising, plain))
        return sorted(best, key=lambda each: len(each.names) if each in first else math.inf)
