"""How games unfold, from a frame of decisions: when they are settled, and how many turns offer no choice."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from balance.stats.intervals import Interval, bounded, critical
from balance.stats.moments import Moments, Values
from balance.text.wording import hundredths

SURE = 0.9  # the chance from which a game is settled
EARLY = 0.6  # of the way through
MANY_FORCED = 0.3
RUNAWAY = 0.25
FEWEST_GAMES, MOST_ROWS = 30, 200_000


@dataclass(frozen=True)
class Arc:
    games: int
    forced: Interval  # the part of a game's decisions that had one option
    settled: Interval | None  # how far through the middle game is when one seat's chance stays at `SURE` or more
    growth: Interval | None  # what a point of early lead adds to itself in the middle third of a game

    @property
    def snowball(self) -> float:
        """The least that a lead is sure to grow."""
        return self.growth.low if self.growth else 0.0

    @property
    def runs_away(self) -> bool:
        return self.snowball > RUNAWAY

    @property
    def is_often_forced(self) -> bool:
        return self.forced.estimate >= MANY_FORCED


def by_seat(frame: pd.DataFrame, name: str) -> Values:
    return np.asarray(frame.filter(regex=rf"^{name}_\d+$").to_numpy(float))


def _growth(frame: pd.DataFrame) -> Interval | None:
    """A slope. It is taken at two fixed moves, since a large lead may itself end a game."""
    third = int(frame.groupby("game")["move"].max().quantile(0.1)) // 3
    early, late = (frame[frame["move"] == 1 + third * part] for part in (1, 2))
    before, after = (by_seat(rows, "lead") for rows in (early[early["game"].isin(late["game"])], late))
    if len(before) < FEWEST_GAMES or len(before) != len(after) or not np.isfinite([before, after]).all():
        return None
    lead, gain = (each - each.mean(axis=1, keepdims=True) for each in (before, after - before))
    lead, gain = lead - lead.mean(axis=0), gain - gain.mean(axis=0)
    if not (weight := float(np.square(lead).sum())):
        return None
    slope = float((lead * gain).sum()) / weight
    room = critical(1) * float(np.linalg.norm((lead * (gain - slope * lead)).sum(axis=1) / weight))
    return Interval(slope, slope - room, slope + room, len(before))


def _median(values: Values) -> Interval:
    room = min(critical(1) / 2 / len(values) ** 0.5, 0.5)
    middle, low, high = map(float, np.quantile(values, [0.5, 0.5 - room, 0.5 + room]))
    return Interval(middle, low, high, len(values))


def arc_of(frame: pd.DataFrame) -> Arc:
    if len(frame) > MOST_ROWS:
        frame = frame[frame["game"] <= frame["game"].iloc[MOST_ROWS]]
    chances, settled, games = by_seat(frame, "chance"), None, frame.groupby("game")["move"]
    if chances.size:
        favourite = pd.Series(chances.argmax(axis=1), frame.index).groupby(frame["game"]).transform("last")
        is_open = chances[np.arange(len(frame)), favourite] < SURE
        settled = _median(((frame["move"] * is_open).groupby(frame["game"]).max() / games.max()).to_numpy(float))
    forced = (frame["options"] == 1).groupby(frame["game"]).mean()
    return Arc(games.ngroups, bounded(Moments.of(np.asarray(forced, float))), settled, _growth(frame))


def settled_sentence(arc: Arc) -> str:
    if arc.settled is None or arc.games < FEWEST_GAMES:
        return ""
    if arc.settled.estimate == 0:
        return "Most games are settled before the first move."
    if arc.settled.estimate > 0.95:
        return "In most games we can't tell the winner until the end."
    when = f"by {arc.settled.estimate:.0%} of the way through, the winner is 9 in 10 sure in half of the games."
    return f"Games are settled early: {when}" if arc.settled.estimate <= EARLY else when.capitalize()


def forced_sentence(arc: Arc) -> str:
    return f"{hundredths(arc.forced.estimate)} decisions in 100 have only one option."


def runaway_sentence(arc: Arc) -> str:
    return f"The leader runs away: each point of early lead brings at least {arc.snowball:.1f} more later on."


def arc_sentences(arc: Arc, has_decisions: bool) -> Iterator[str]:
    if settled := settled_sentence(arc):
        yield settled
    if arc.runs_away:
        yield runaway_sentence(arc)
    if has_decisions and arc.is_often_forced:
        yield forced_sentence(arc)
