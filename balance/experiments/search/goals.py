"""What `target` asks for, and how far a setting is from it."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance.stats.intervals import Interval, room_around
from balance.text.wording import measure_name, number
from sims.errors import BalanceError, nearest

_WORDS = ("min", "max", "match")


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not math.isnan(value)


def check_target(target: object) -> Mapping[str, Any]:
    if not isinstance(target, Mapping) or not target:
        raise BalanceError("target must map a measure to what is wanted, as in target={'win_1': 0.5}.")
    for measure, wanted in target.items():
        is_range = isinstance(wanted, list | tuple) and len(wanted) == 2 and all(map(_is_number, wanted))
        if is_range and wanted[0] > wanted[1]:
            raise BalanceError(f"The target for {measure}, {wanted!r}, is an empty range. Put the lower end first.")
        if isinstance(wanted, range):
            raise BalanceError(f"The target for {measure} can't be {wanted!r}. Write a range as (low, high).")
        if not (
            is_range or (_is_number(wanted) and math.isfinite(wanted)) or (isinstance(wanted, str) and wanted in _WORDS)
        ):
            hint = f" Did you mean {guess!r}?" if (guess := nearest(wanted, _WORDS)) else ""
            allowed = "a value, a (low, high) range, 'min', 'max' or 'match'"
            raise BalanceError(f"The target for {measure} can't be {wanted!r}: it takes {allowed}.{hint}")
    return target


@dataclass(frozen=True)
class Goal:
    """A range to fall in; or, with `way` −1 or 1, a measure to make as small or as large as it can be."""

    measure: str
    low: float = -math.inf
    high: float = math.inf
    way: int = 0
    is_share: bool = False

    @classmethod
    def of(cls, measure: str, wanted: Any, is_share: bool) -> Goal:
        if isinstance(wanted, str):
            return cls(measure, way=-1 if wanted == "min" else 1, is_share=is_share)
        ends = list(wanted) if isinstance(wanted, list | tuple) else [wanted, wanted]
        if is_share and (ends[0] > 1 or ends[1] < 0 or 1 < ends[1] < math.inf):
            raise BalanceError(f"{measure} is a share from 0 to 1, so its target can't be {wanted!r}. Half is 0.5.")
        slack = 0 if isinstance(wanted, list | tuple) else room_around(wanted, is_share)
        return cls(measure, float(ends[0] - slack), float(ends[1] + slack), is_share=is_share)

    @property
    def unit(self) -> float:
        """What counts as one step away, so that misses on different measures can be compared."""
        size = max((abs(end) for end in (self.low, self.high) if math.isfinite(end)), default=0)
        return room_around(size, self.is_share) or 1.0

    def miss(self, value: float) -> float:
        return math.inf if math.isnan(value) else max(self.low - value, value - self.high, 0.0) / self.unit

    def least_miss(self, interval: Interval) -> float:
        if math.isnan(interval.estimate):
            return math.inf
        return max(0.0, self.low - interval.high, interval.low - self.high) / self.unit

    def most_miss(self, interval: Interval) -> float:
        return max(map(self.miss, (interval.estimate, interval.low, interval.high)))

    def off_centre(self, value: float) -> float:
        centre = (self.low + self.high) / 2
        return abs(value - centre) / self.unit if math.isfinite(centre - value) else 0.0

    def is_met(self, interval: Interval) -> bool:
        """An estimate that is vaguer than the range is wide may lie in it by luck alone, and doesn't count."""
        precise = bool(self.way) or interval.high - interval.low <= self.high - self.low
        return self.miss(interval.estimate) == 0 and precise

    def __str__(self) -> str:
        name = measure_name(self.measure)
        if self.way:
            return f"{name} as {'high' if self.way > 0 else 'low'} as it can be"
        ends = (100 * max(self.low, 0), 100 * min(self.high, 1)) if self.is_share else (self.low, self.high)
        (low, high), unit = map(number, ends), " in 100" if self.is_share else ""
        if math.isinf(self.low) != math.isinf(self.high):
            return f"{name} at most {high}{unit}" if math.isinf(self.low) else f"{name} at least {low}{unit}"
        return f"{name} from {low} to {high}{unit}"


def goals_text(goals: Sequence[Goal]) -> str:
    return ", and ".join(map(str, goals))
