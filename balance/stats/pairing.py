"""The change in every measure between two settings that played the same deals."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

from balance.stats import intervals
from balance.stats.intervals import Interval
from balance.stats.measures import Schema
from balance.stats.moments import Paired, Values
from balance.stats.tally import Tally, merged


def _reversed(interval: Interval) -> Interval:
    return Interval(0.0 - interval.estimate, 0.0 - interval.high, 0.0 - interval.low, interval.games)


@dataclass(frozen=True)
class PairedTally:
    before: Tally
    after: Tally
    both: Mapping[str, Paired]
    identical: bool = False  # the two runs are one, so no game could ever differ

    @classmethod
    def of(cls, before: Tally, old: Mapping[str, Values], schema: Schema, new: Mapping[str, Values]) -> PairedTally:
        olds, news = before.schema.series(old), schema.series(new)
        both = {name: Paired.of(olds[name], news[name]) for name in olds if name in news}
        return cls(before, Tally.of(schema, new), both)

    def __add__(self, other: PairedTally) -> PairedTally:
        return PairedTally(self.before + other.before, self.after + other.after, merged(self.both, other.both))

    @property
    def measures(self) -> list[str]:
        return [name for name in self.before.schema.measures if name in self.after.schema.measures]

    def is_untouched(self, name: str) -> bool:
        """Whether the series was the same in every game."""
        change = self.both[name].change
        whole = change.count == self.before.moments[name].count == self.after.moments[name].count
        return whole and change.total == change.spread == 0

    @property
    def changes_nothing(self) -> bool:
        return all(map(self.is_untouched, self.both))

    def of_mean(self, name: str, together: float = 1) -> Interval:
        schema = self.before.schema
        reach = 2 if name in schema.pairs else int(schema.is_share(name) and self.after.schema.is_share(name))
        return intervals.change(self.before.moments[name], self.after.moments[name], self.both[name], reach, together)

    def _of_gap(self, old: Interval, new: Interval, together: float) -> tuple[float, float]:
        """The gap can't grow by more than its new pair of seats did, nor shrink by more than its old pair did."""
        pairs = self.before.schema.pairs
        together *= len(pairs)
        low, high = math.inf, -math.inf
        for name in pairs:
            change = self.of_mean(name, together)
            was, now = (intervals.bounded(side.moments[name], together, -1.0) for side in (self.before, self.after))
            for way in (lambda interval: interval, _reversed):
                low = min(low, way(change).low) if way(was).high >= old.low else low
                high = max(high, way(change).high) if way(now).high >= new.low else high
        return max(low, new.low - old.high), min(high, new.high - old.low)

    def change(self, name: str, together: float = 1) -> Interval:
        measure = self.before.schema.measure(name)
        old, new = self.before.interval(measure, together), self.after.interval(measure, together)
        estimate, games = new.estimate - old.estimate, min(old.games, new.games)
        if math.isnan(estimate):
            return Interval(estimate, estimate, estimate, games)
        if self.identical:
            return Interval(0.0, 0.0, 0.0, games)
        match measure.kind:
            case "unfinished":
                return _reversed(self.of_mean("finished", together))
            case "gap":
                low, high = self._of_gap(old, new, together) if games > 1 else (-1.0, 1.0)
                return Interval(estimate, min(low, estimate), max(high, estimate), games)
            case "percentile" if self.is_untouched(measure.column):
                return Interval(0.0, 0.0, 0.0, games)
            case "role_gap":
                return Interval(estimate, new.low - old.high, new.high - old.low, games)
            case "percentile" | "role_win":  # combined as if they were independent, which errs on the wide side
                return intervals.combined([(new, 1), (old, -1)])._replace(games=games)
        return self.of_mean(name, together * self.before.schema.together(measure))
