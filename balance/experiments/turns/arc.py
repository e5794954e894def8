"""How games unfold, from a frame of decisions: when they are settled, and how many turns offer no choice."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from balance.stats.intervals import critical
from balance.stats.moments import Values
from balance.text.wording import hundredths

SURE = 0.9  # the chance from which a game is settled
EARLY = 0.6  # of the way through
MANY_FORCED = 0.3
RUNAWAY = 0.25
FEWEST_GAMES, MOST_ROWS = 30, 200_000


@dataclass(frozen=True)
class Arc:
    games: int
    forced: float  # the part of the decisions that had one option
    settled: float | None  # how far through the middle game is when one seat's chance stays at `SURE` or more
    snowball: float | None  # the least that a point of early lead adds to itself in the middle third of a game


def by_seat(frame: pd.DataFrame, name: str) -> Values:
    return np.asarray(frame.filter(regex=rf"^{name}_\d+$").to_numpy(float))


def progress_of(frame: pd.DataFrame) -> Values:
    """How much of its game had been played before each decision, from 0 to 1."""
    return np.asarray((frame["move"] - 1) / frame.groupby("game")["move"].transform("max"), float)


def _snowball(frame: pd.DataFrame) -> float | None:
    """The low end of a slope's interval. It is taken at two fixed moves, since a large lead may itself end a game."""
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
    return slope - critical(1) * float(np.linalg.norm((lead * (gain - slope * lead)).sum(axis=1))) / weight


def arc_of(frame: pd.DataFrame) -> Arc:
    if len(frame) > MOST_ROWS:
        frame = frame[frame["game"] <= frame["game"].iloc[MOST_ROWS]]
    chances, settled, games = by_seat(frame, "chance"), None, frame.groupby("game")["move"]
    if chances.size:
        favourite = pd.Series(chances.argmax(axis=1), frame.index).groupby(frame["game"]).transform("last")
        is_open = chances[np.arange(len(frame)), favourite] < SURE
        settled = float(((frame["move"] * is_open).groupby(frame["game"]).max() / games.max()).median())
    return Arc(games.ngroups, float((frame["options"] == 1).mean()), settled, _snowball(frame))


def settled_sentence(arc: Arc) -> str:
    if arc.settled is None or arc.games < FEWEST_GAMES:
        return ""
    if arc.settled == 0:
        return "Most games are settled before the first move."
    if arc.settled > 0.95:
        return "In most games we can't tell the winner until the end."
    when = f"by {arc.settled:.0%} of the way through, the winner is 9 in 10 sure in half of the games."
    return f"Games are settled early: {when}" if arc.settled <= EARLY else when.capitalize()


def forced_sentence(arc: Arc) -> str:
    return f"{hundredths(arc.forced)} decisions in 100 have only one option."


def arc_sentences(arc: Arc, has_decisions: bool) -> Iterator[str]:
    if settled := settled_sentence(arc):
        yield settled
    if arc.snowball and arc.snowball > RUNAWAY:
        yield f"The leader runs away: each point of early lead brings at least {arc.snowball:.1f} more later on."
    if has_decisions and arc.forced >= MANY_FORCED:
        yield forced_sentence(arc)
