"""95% intervals, and the verdicts that rest on them. docs/statistics.md gives the reasons."""

import math
import numbers
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

from balance.stats.moments import Counts, Moments, Paired
from sims.errors import BalanceError

RISK = 0.05
TOLERANCE, RELATIVE_TOLERANCE = 0.03, 0.05  # for a share, and for any other measure
UNFAIR = ("favoured", "handicapped")  # of the verdicts
_STEP = 0.1  # of one game, added to each side of a share: without it, ties can bring the coverage just under 93%


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float
    games: int


def critical(together: float = 1) -> float:
    """Standard errors to either side, for `together` intervals that must all hold (Bonferroni)."""
    return -NormalDist().inv_cdf(RISK / 2 / together)


def _student(games: int, together: float) -> float:
    if games > 2000:
        return critical(together)
    from scipy.special import stdtrit

    return -float(stdtrit(games - 1, RISK / 2 / together))


def bounded(moments: Moments, together: float = 1, low: float = 0.0) -> Interval:
    """For the mean of values from `low` to 1: a few games at each end are added, so that it holds near the ends."""
    if not moments.count:
        return Interval(math.nan, low, 1.0, 0)
    z = critical(together)
    count, middle, reach = moments.count + z * z, (low + 1) / 2, (1 - low) / 2
    mean = (moments.total + z * z * middle) / count
    spread = moments.spread + z * z * (reach**2 + (moments.mean - middle) ** 2 * moments.count / count)
    half = z * math.sqrt(spread / count / (count - 1)) + _STEP / count
    estimate = moments.mean
    return Interval(estimate, min(max(mean - half, low), estimate), max(min(mean + half, 1.0), estimate), moments.count)


def mean(moments: Moments, together: float = 1) -> Interval:
    if moments.count < 2:
        return Interval(moments.mean, math.nan, math.nan, moments.count)
    half = _student(moments.count, together) * math.sqrt(moments.spread / (moments.count - 1) / moments.count)
    return Interval(moments.mean, moments.mean - half, moments.mean + half, moments.count)


def _ranks(games: int, part: float, together: float) -> tuple[int, int]:
    """Two ranks that a percentile lies between. With few games, they may be 0 and `games` + 1."""
    if games * part * (1 - part) > 100:
        half = critical(together) * math.sqrt(games * part * (1 - part))
        return math.floor(games * part - half), math.ceil(games * part + half) + 1
    from scipy.special import bdtr

    at_most = bdtr(range(games + 1), games, part)
    risk = RISK / 2 / together
    return int((at_most <= risk).sum()), int((at_most < 1 - risk).sum()) + 1


def _beyond(counts: Counts, end: int, tail: float, together: float) -> float:
    """A bound past the game at rank `end`, the first or the last, if the tail thins out as waiting times do."""
    games = counts.count
    outer = max(games // 3, 1)
    inward = 1 if end == 1 else -1
    base = counts.ranked(end + inward * outer)
    scale = sum(counts.ranked(end + inward * step) - base for step in range(outer)) / outer
    scale *= 1 + critical(together) / math.sqrt(outer)  # it is itself measured on few games
    unseen = 1 - (RISK / 2 / together) ** (1 / games)  # the most that may lie past every game so far
    return counts.ranked(end) + scale * math.log(max(unseen / tail, 1))


def percentile(counts: Counts, percent: int, together: float = 1) -> Interval:
    games, part = counts.count, percent / 100
    estimate = counts.ranked(math.ceil(games * percent / 100)) if games else math.nan
    if games < 2:
        return Interval(estimate, math.nan, math.nan, games)
    first, last = _ranks(games, part, together)
    low = counts.ranked(first) if first > 0 else _beyond(counts, 1, part, together)
    high = counts.ranked(last) if last <= games else _beyond(counts, games, 1 - part, together)
    return Interval(estimate, max(low, 0.0) if counts.ranked(1) >= 0 else low, high, games)


def gap(differences: Sequence[Moments], together: float = 1) -> Interval:
    """For the largest difference between two seats, from bounds that hold for every pair at once."""
    if not differences:
        return Interval(0.0, 0.0, 0.0, 0)
    pairs = [bounded(each, together * len(differences), low=-1.0) for each in differences]
    low = max(max(pair.low, -pair.high, 0.0) for pair in pairs)
    high = max(max(pair.high, -pair.low) for pair in pairs)
    return Interval(max(abs(pair.estimate) for pair in pairs), low, high, pairs[0].games)


def change(before: Moments, after: Moments, both: Paired, reach: float, together: float = 1) -> Interval:
    """For the change in a mean between paired games, some of which may be missing on one side.

    `reach` is the most that one game's value can change: 1 for a share, and 0 where no limit is known.
    """
    games = min(before.count, after.count)
    estimate = after.mean - before.mean
    if games < 2:
        return Interval(estimate, math.nan, math.nan, games)
    shared = (both.before.spread + both.after.spread - both.change.spread) / 2
    if both.change.count:
        shared += both.change.count * (both.before.mean - before.mean) * (both.after.mean - after.mean)
    variance = before.spread / before.count**2 + after.spread / after.count**2 - 2 * shared / before.count / after.count
    spread = max(variance, 0.0) * games**2
    if not reach:
        half = mean(Moments(games, 0.0, spread), together).high
        return Interval(estimate, estimate - half, estimate + half, games)
    # A share may differ in games that haven't come up yet, even if it has in none so far.
    scaled = bounded(Moments(games, estimate / reach * games, spread / reach**2), together, low=-1.0)
    return Interval(estimate, min(scaled.low * reach, estimate), max(scaled.high * reach, estimate), games)


def largest(intervals: Sequence[Interval]) -> Interval:
    known = [each for each in intervals if each.games] or [Interval(math.nan, 0.0, 1.0, 0)]
    ends = max(each.low for each in known), max(each.high for each in known)
    return Interval(max(each.estimate for each in known), *ends, min(each.games for each in known))


def distance(interval: Interval, target: float) -> Interval:
    low, high = interval.low - target, interval.high - target
    return Interval(abs(interval.estimate - target), max(low, -high, 0.0), max(high, -low), interval.games)


def combined(parts: Sequence[tuple[Interval, float]], constant: float = 0.0) -> Interval:
    """A weighted sum. Errors add in squares, which errs on the wide side for runs on the same deals."""
    estimate = constant + sum(each.estimate * weight for each, weight in parts)
    reaches = [sorted(weight * (end - each.estimate) for end in (each.low, each.high)) for each, weight in parts]
    below, above = (math.hypot(*ends) for ends in zip(*reaches, strict=True))
    return Interval(estimate, estimate - below, estimate + above, sum(each.games for each, _ in parts))


def room_around(value: float, is_share: bool, tolerance: float = TOLERANCE) -> float:
    """A difference from `value` that is too small to matter."""
    return tolerance if is_share else RELATIVE_TOLERANCE * abs(value)


def checked_tolerance(tolerance: object) -> float:
    if isinstance(tolerance, bool) or not isinstance(tolerance, numbers.Real) or not 0 <= float(tolerance) < 1:
        raise BalanceError(f"tolerance can't be {tolerance!r}: it is a share from 0 to 1, so 3 games in 100 is 0.03.")
    return float(tolerance)


def is_beyond(interval: Interval, room: float) -> bool:
    """Whether a difference is surely larger than `room`, either way."""
    return interval.low > room or interval.high < -room


def is_within(interval: Interval, room: float) -> bool:
    """Whether a difference is surely no larger than `room`, either way."""
    return -room <= interval.low and interval.high <= room


def verdict(share: Interval, fair: float, tolerance: float) -> str:
    if share.low > fair + tolerance:
        return "favoured"
    if share.high < fair - tolerance:
        return "handicapped"
    return "fair" if fair - tolerance <= share.low and share.high <= fair + tolerance else "undecided"
