"""What a mend must achieve, and what it must leave as it was."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from balance.experiments.search.goals import Goal
from balance.stats.intervals import TOLERANCE, Interval, room_around
from balance.stats.measures import TIES, UNFINISHED
from balance.stats.tally import Tally
from balance.stats.verdicts import STALL_RATE, judge_roles, judge_seats, judge_stalls

LENGTH_ROOM = 0.25
MORE_TIES, MOST_TIES = 0.1, 0.5
SKILL_KEPT = 0.6  # of a good player's edge over random ones
NEARLY_FORCED = 0.9
DRAGGED = 2  # times as long
Topic = Literal["target", "stalls", "forces", "gain", "drags", "length", "ties", "skill"]
EXPLOITS: tuple[Topic, ...] = ("stalls", "forces", "gain", "drags")


@dataclass(frozen=True)
class Aim(Goal):
    """A goal with its reason. `slack` is the part of its range, at each end, that is only tolerated."""

    topic: Topic = "target"
    slack: float = 0.0
    before: float = math.nan  # the measure under the rules that are being mended

    @classmethod
    def around(cls, measure: str, value: float, is_share: bool) -> Aim:
        room = room_around(value, is_share)
        return cls(measure, value - room, value + room, is_share=is_share, slack=room)

    @property
    def centre(self) -> float:
        return (self.low + self.high) / 2

    def distance(self, seen: Interval) -> Interval:
        """From what is wanted, in the measure's own units."""
        low, high = self.low + self.slack, self.high - self.slack
        ends = max(low - seen.high, seen.low - high, 0.0), max(low - seen.low, seen.high - high, 0.0)
        estimate = seen.estimate if math.isnan(seen.estimate) else max(low - seen.estimate, seen.estimate - high, 0.0)
        return Interval(estimate, *ends, seen.games)

    def is_earned(self, seen: Interval) -> bool:
        """The target must be met surely. For the rest, the estimate decides."""
        return (self.most_miss(seen) if self.topic == "target" else self.miss(seen.estimate)) == 0


def fairness(before: Tally) -> list[Aim]:
    sides = *judge_seats(before).sides, *judge_roles(before).sides
    return [Aim.around(side.measure.name, side.fair, True) for side in sides]


def targeted(target: Mapping[str, Any], before: Tally, standard: Tally) -> Iterator[Aim]:
    """`standard` is the table that "match" means."""
    for name, wanted in target.items():
        is_share = before.schema.is_share(name)
        wanted = standard.interval(name).estimate if isinstance(wanted, str) and wanted == "match" else wanted
        if isinstance(wanted, str | list | tuple):
            goal = Goal.of(name, wanted, is_share)
            yield Aim(name, goal.low, goal.high, goal.way, is_share, before=before.interval(name).estimate)
        else:
            yield Aim.around(name, wanted, is_share)


def ending() -> Aim:
    return Aim(UNFINISHED, high=STALL_RATE, is_share=True, topic="stalls")


def staying_itself(before: Tally, target: Mapping[str, Any], usual: float = math.inf) -> Iterator[Aim]:
    """All but what the target itself asks to change. A game that didn't end has no length to keep.

    A level that dawdles may be hurried, as far as the `usual` length may.
    """
    asked = {before.schema.measure(name).column for name in target}
    if not {UNFINISHED, "finished"} & asked:
        yield ending()
    length = before.interval("length").estimate
    if "length" not in asked and not judge_stalls(before).is_suspected:
        least, most = min(length, usual) * (1 - LENGTH_ROOM), length * (1 + LENGTH_ROOM)
        yield Aim("length", least, most, topic="length", before=length)
    if before.schema.is_contest and "tie" not in asked:
        ties = before.interval(TIES).estimate
        most = min(MOST_TIES, ties + MORE_TIES) if not target else ties + MORE_TIES
        yield Aim(TIES.name, high=MOST_TIES if math.isnan(ties) else most, is_share=True, topic="ties", before=ties)


def no_drag(own: float, usual: float) -> Aim:
    """For a whole table of one strategy, whose games took `own`. It holds even if other games get a quarter shorter."""
    most = DRAGGED * usual * (1 - LENGTH_ROOM)
    kept = own * (1 + LENGTH_ROOM) if own <= DRAGGED * usual else 0
    return Aim("length", high=max(most, kept), topic="drags", before=usual)


def no_gain(win: str, usual: float) -> Aim:
    """Its slack steers the search clear of the limit."""
    return Aim(win, high=usual + TOLERANCE, is_share=True, topic="gain", slack=TOLERANCE / 2, before=usual)


def against_trick(seat: int, usual: float | None) -> list[Aim]:
    """For a trick in `seat`, from 0. `usual` is what that seat wins without it, if a gain there is a fault."""
    win = f"win_{seat + 1}"
    forced = [Aim(name, high=NEARLY_FORCED, is_share=True, topic="forces") for name in (win, TIES.name)]
    gain = [] if usual is None else [no_gain(win, usual)]
    return [ending(), *forced, *gain]
