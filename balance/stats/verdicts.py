"""The three judges: of seats, of roles and of stalls. Frames, the explorer and reports all ask these."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from balance.stats import intervals
from balance.stats.intervals import TOLERANCE, UNFAIR, Interval
from balance.stats.measures import UNFINISHED, Measure
from balance.stats.tally import Tally

STALL_RATE = 0.005
_LAGGING = 1.5  # a seat that lags is named before a favoured one only if it is so many times as far from even
Status = Literal["unfair", "undecided", "fair"]


@dataclass(frozen=True, eq=False)
class Side:
    """A seat (from 1) or a role, at one table."""

    who: int | str
    share: Interval
    fair: float
    tolerance: float = TOLERANCE
    in_team: bool = False

    @property
    def is_seat(self) -> bool:
        return isinstance(self.who, int)

    @property
    def measure(self) -> Measure:
        return Measure.of(f"win_{self.who}") if isinstance(self.who, int) else Measure.of_role(self.who)

    @property
    def verdict(self) -> str:
        return intervals.verdict(self.share, self.fair, self.tolerance)

    @property
    def is_unfair(self) -> bool:
        return self.verdict in UNFAIR

    @property
    def edge(self) -> Interval:
        return intervals.distance(self.share, self.fair)

    def concern(self) -> tuple[bool, bool, bool, float, float]:
        """Sorts last the surest to be far from even. An unfair seat outranks a role that it may explain."""
        weight = 1 / _LAGGING if self.is_seat and self.share.estimate < self.fair else 1
        sure, seen = (
            round(each * weight, 9) if self.share.games else 0 for each in (self.edge.low, self.edge.estimate)
        )
        return self.is_unfair, self.is_unfair and self.is_seat, self.verdict != "fair", sure, seen


@dataclass(frozen=True)
class Verdict:
    """On some sides, of one table or of several. It is false if there are none, as at a table of one."""

    sides: tuple[Side, ...] = ()

    @classmethod
    def joined(cls, verdicts: Iterable[Verdict]) -> Verdict:
        return cls(tuple(side for verdict in verdicts for side in verdict.sides))

    def __bool__(self) -> bool:
        return bool(self.sides)

    @property
    def status(self) -> Status:
        if any(side.is_unfair for side in self.sides):
            return "unfair"
        return "fair" if all(side.verdict == "fair" for side in self.sides) else "undecided"

    @property
    def worst(self) -> Side:
        return max(self.sides, key=Side.concern)


@dataclass(frozen=True)
class Stalls:
    rate: Interval

    @property
    def is_sure(self) -> bool:
        return self.rate.low > STALL_RATE

    @property
    def is_suspected(self) -> bool:
        return self.rate.estimate > STALL_RATE


def judge_seats(tally: Tally, tolerance: float = TOLERANCE) -> Verdict:
    if not tally.schema.is_contest:
        return Verdict()
    wins, fair = tally.schema.wins, tally.fair_share
    in_team = fair > 1 / len(wins) + 1e-9
    return Verdict(tuple(Side(Measure.of(win).seat, tally.interval(win), fair, tolerance, in_team) for win in wins))


def judge_roles(tally: Tally, tolerance: float = TOLERANCE) -> Verdict:
    """Of the roles that some finished game had."""
    played = {role: sums.fair_share for role, sums in tally.roles.items() if sums.games and tally.schema.is_contest}
    return Verdict(
        tuple(Side(role, tally.interval(Measure.of_role(role)), fair, tolerance) for role, fair in played.items())
    )


def judge_stalls(tally: Tally) -> Stalls:
    return Stalls(tally.interval(UNFINISHED))
