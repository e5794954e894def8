"""What a log of people's games shows by itself, and what to play next."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from balance.experiments.adjusted_advantage import Tangle, adjustment_of
from balance.experiments.playtests_needed import playtests_needed
from balance.experiments.tables import seated_games, tables_of
from balance.findings.next_tables import Chair, next_tables
from balance.playtests.results.game_columns import UNKNOWN_VERSION
from balance.stats.intervals import Interval, combined, is_beyond
from balance.stats.tally import Tally
from balance.stats.verdicts import Side, Status, Verdict, judge_seats

EDGE = 0.1  # that is worth a playtest's finding
_COMPARED = ("win_1", "minutes", "length")


@dataclass(frozen=True)
class Group:
    """The games of one player count and version."""

    keys: dict[str, object]
    games: pd.DataFrame
    tally: Tally
    adjusted: dict[str, Verdict]  # by factor

    @property
    def players(self) -> int:
        return int(self.games["players"].iloc[0])

    @property
    def raw_seats(self) -> Verdict:
        """As counted, whoever sat there."""
        return Verdict(tuple(side for side in judge_seats(self.tally).sides if side.share.games))


@dataclass(frozen=True)
class Shift:
    """One measure in the version before the latest, and in the latest."""

    before: Group
    after: Group
    measure: str
    is_clear: bool


@dataclass(frozen=True)
class LogFindings:
    games: pd.DataFrame
    versions: list[str]  # the oldest first; empty if there is only one
    groups: list[Group]
    current: list[Group]  # those of the latest version, the most played first
    tangles: list[Tangle]  # in the latest version
    shifts: list[Shift]
    success: str  # without rivals, the column that says whether the table won
    next_games: list[list[Chair]]

    @property
    def is_contest(self) -> bool:
        return "win_2" in self.games

    @property
    def unseated(self) -> int:
        return int((~seated_games(self.games)).sum())

    def sides(self, *factors: str) -> list[tuple[Group, Side]]:
        """Of the latest version, the surest to be far from even first."""
        found = [
            (own, side) for own in self.current for name in factors for side in own.adjusted.get(name, Verdict()).sides
        ]
        return sorted(
            found,
            key=lambda pair: (pair[1].is_unfair, pair[1].edge.low, len(pair[0].games), pair[1].concern()),
            reverse=True,
        )

    @property
    def status(self) -> Status:
        """Never fair where the seats couldn't be judged."""
        verdict = Verdict(tuple(side for _, side in self.sides("seat", "role")))
        return "undecided" if verdict.status == "fair" and not self.sides("seat") else verdict.status

    @property
    def games_to_go(self) -> int:
        """At the most played table, until an edge of `EDGE` would show."""
        main = self.current[0]
        counted = main.raw_seats.sides[0].share.games if main.raw_seats else 0
        return max(playtests_needed(max(main.players, 2), EDGE) - counted, 0)


def study_log(games: pd.DataFrame) -> LogFindings:
    tables = list(tables_of(games))
    is_contest = "win_2" in games
    adjustment = adjustment_of(games) if is_contest else None
    groups = []
    for table, whole in zip(tables, tables_of(games, by_seat=False), strict=True):
        sides = [
            (factor, side) for keys, factor, side in (adjustment.sides if adjustment else ()) if keys == table.keys
        ]
        adjusted = {str(name): Verdict(tuple(side for own, side in sides if own == name)) for name, _ in sides}
        group = Group(table.keys, whole.games, table.tally(), adjusted)
        if is_contest and "seat" not in adjusted and group.raw_seats:  # only one seat's results were kept
            adjusted["seat"] = group.raw_seats
        groups.append(group)
    versions = _versions(games) if "version" in tables[0].keys else []
    current = [group for group in groups if not versions or str(group.keys["version"]) == versions[-1]]
    current.sort(key=lambda group: (group.players == 1 and is_contest, -len(group.games)))
    shares = (name for name in tables[0].schema.quantities if name in tables[0].schema.shares and name != "finished")
    success = "" if is_contest else next(shares, "")
    tangles = [own for own in (adjustment.tangles if adjustment else ()) if any(own.keys == g.keys for g in current)]
    shifts = _shifts(groups, current, versions, (success, *_COMPARED))
    plan = next_tables(current[0].games) if is_contest else []
    return LogFindings(games, versions, groups, current, tangles, shifts, success, plan)


def _versions(games: pd.DataFrame) -> list[str]:
    """By their numbers if they all have some, and else as they come in the log."""
    names = list(map(str, games["version"].drop_duplicates()))
    known = [name for name in names if name not in (UNKNOWN_VERSION, "nan")]
    if all(re.search("[0-9]", name) for name in known):
        known.sort(key=lambda name: [int(part[:18]) for part in re.findall("[0-9]+", name)])
    return [name for name in names if name not in known] + known


def _shifts(groups: list[Group], current: list[Group], versions: list[str], measures: tuple[str, ...]) -> list[Shift]:
    earlier = {group.players: group for group in groups if versions and str(group.keys["version"]) == versions[-2]}
    pairs = [
        (before, after, name)
        for after in current
        for name in measures
        if (before := earlier.get(after.players))
        and all(name in own.tally.moments and own.tally.moments[name].count > 1 for own in (before, after))
    ]

    def change(before: Group, after: Group, name: str) -> Interval:
        return combined([(after.tally.interval(name, len(pairs)), 1), (before.tally.interval(name, len(pairs)), -1)])

    # A few games that happen to agree have an interval of no width.
    enough = [min(own.tally.moments[pair[2]].count for own in pair[:2]) >= 5 for pair in pairs]
    return [Shift(*pair, bool(sure and is_beyond(change(*pair), 0))) for pair, sure in zip(pairs, enough, strict=True)]


def usual_range(values: "pd.Series[float]") -> tuple[float, float, float]:
    """The median, and what eight games in ten lie between."""
    middle, low, high = np.quantile(values.dropna().astype(float), [0.5, 0.1, 0.9], method="inverted_cdf")
    return float(middle), float(low), float(high)
