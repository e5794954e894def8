"""Is any seat or role favoured, does its edge grow with skill, and do games have a winner?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.experiments.playtests_needed import playtests_needed, smallest_edge
from balance.findings.finding import Estimate, Finding
from balance.findings.runner import Runner
from balance.findings.survey import Cell, Survey
from balance.stats.intervals import TOLERANCE
from balance.stats.measures import EDGE, TIES
from balance.stats.verdicts import Side, Status, Verdict

MOST_TIES = 0.5
SMALLEST_VISIBLE_EDGE = 0.1
USUAL_GAMES, MANY_GAMES = 30, 60  # for a group of playtesters


@dataclass(frozen=True)
class Judged:
    """The verdict on the seats or the roles of some tables, and the table of its worst side."""

    verdict: Verdict
    cell: Cell
    finding: Finding


@dataclass(frozen=True)
class Trend:
    """An edge that grows with skill."""

    side: Side
    weak: Estimate
    strong: Estimate
    finding: Finding


@dataclass(frozen=True)
class Fairness:
    status: Status
    whole: Judged
    parts: list[Judged]  # seats by player count, or by level; roles one by one
    grounds: list[Finding]  # if a guess overturns one of these, it changes the verdict
    trend: Trend | None
    untrusted: list[int]  # the player counts at which no bot was good enough to clear the game


@dataclass(frozen=True)
class Playtest:
    games: int
    players: int
    side: Side | None = None  # whose edge it should show; else it looks for one that the bots missed
    least_edge: float | None = None  # that an ordinary group's games could show, if `games` are too many for one


def judged(runner: Runner, found: Survey, verdict: Verdict, topic: str = "") -> Judged:
    side = verdict.worst
    low, high, cell = side.fair - TOLERANCE, side.fair + TOLERANCE, found.cell_of(side)
    claim = {"favoured": (high, 1.0), "handicapped": (0.0, low), "fair": (low, high)}.get(side.verdict)
    topic = topic or ("seats" if side.is_seat else "roles")
    return Judged(verdict, cell, runner.find(topic, cell.estimate(side.measure), claim))


def grounds(runner: Runner, found: Survey, whole: Judged) -> Iterator[Finding]:
    """One unfair table makes a game unfair. Any other verdict falls if a guess makes any table unfair."""
    yield whole.finding
    sides = [side for side in whole.verdict.sides if found.cell_of(side).level not in runner.levels.learned]
    if whole.verdict.status == "unfair":
        if whole.cell.level in runner.levels.learned and Verdict(tuple(sides)).status == "unfair":
            yield judged(runner, found, Verdict(tuple(sides))).finding  # a learned bot can't be asked again
        return
    for cell in dict.fromkeys(found.cell_of(side) for side in sides if side.is_seat):
        yield runner.find("seats", cell.estimate(EDGE), (0, TOLERANCE))
    for side in (side for side in sides if not side.is_seat):
        share = found.cell_of(side).estimate(side.measure)
        yield runner.find("roles", share, (side.fair - TOLERANCE, side.fair + TOLERANCE))


def _trend(runner: Runner, found: Survey, what: str) -> Trend | None:
    """The largest edge at the strongest level that is surely larger than at the weakest."""
    tops = {getattr(cells[-1], what).worst: cells for cells in found.by_count().values() if getattr(cells[-1], what)}
    for side in sorted(tops, key=Side.concern, reverse=True):
        *others, top = tops[side]
        weakest = next((cell for cell in others if (top.level, cell.level) in runner.levels.beats), top)
        weak, strong = weakest.estimate(side.measure), top.estimate(side.measure)
        if abs(weak.value - side.fair) < side.edge.low:
            gain = runner.evaluate(strong.formula - weak.formula, len(tops))
            ends = (gain.interval.low, -gain.interval.high)[side.share.estimate < side.fair]
            if ends > TOLERANCE / 3:
                return Trend(side, weak, strong, runner.find_sign("edge_grows", gain, 0))
    return None


def _groups(found: Survey, what: str) -> list[Verdict]:
    if what == "roles":
        sides = [side for cell in found.judged for side in cell.roles.sides]
        each = [Verdict(tuple(s for s in sides if s.who == who)) for who in dict.fromkeys(s.who for s in sides)]
        return sorted((one for one in each if one.status == "unfair"), key=lambda one: -one.worst.edge.low)
    counts = list(found.by_count().values())
    groups: Sequence[list[Cell]] = counts if len(counts) > 1 else [[cell] for cell in found.judged]
    return [Verdict.joined(cell.seats for cell in cells) for cells in groups]


def fairness(runner: Runner, found: Survey, what: str) -> Fairness | None:
    """`what` is "seats" or "roles". None if there are none."""
    levels = runner.levels
    verdict = Verdict.joined(getattr(cell, what) for cell in found.judged)
    if not verdict:
        return None
    trusted = [cell for cell in found.judged if cell.level in levels.trusted(cell.run.players)]
    asked = Verdict.joined(getattr(cell, what) for cell in found.judged if cell.level == levels.given)
    sound = Verdict.joined(getattr(cell, what) for cell in trusted)
    untrusted = [players for players in runner.counts if not levels.trusted(players)]
    if asked.status == "unfair":
        verdict = asked
    elif verdict.status != "unfair" and sound and not untrusted:  # weak bots can't clear a game, nor hold that up
        verdict = sound
    whole, trend = judged(runner, found, verdict), _trend(runner, found, what)
    parts = [whole if each.worst is verdict.worst else judged(runner, found, each) for each in _groups(found, what)]
    status = "undecided" if verdict.status == "fair" and (untrusted or trend) else verdict.status
    parts = parts if any(each is whole for each in parts) else [whole, *parts]
    return Fairness(status, whole, parts, list(grounds(runner, found, whole)), trend, untrusted)


def too_many_ties(runner: Runner, found: Survey) -> Finding | None:
    """Even seats are no merit where the strongest players mostly tie."""
    ties = max((cells[-1].estimate(TIES) for cells in found.by_count().values()), key=lambda each: each.interval.low)
    return runner.find("mostly_ties", ties, (MOST_TIES, 1)) if ties.interval.low > MOST_TIES else None


def playtest_for(runner: Runner, found: Survey, side: Side) -> Playtest:
    if not side.is_unfair:
        side = found.by_count()[runner.main][-1].seats.worst
    run, sides = found.cell_of(side).run, max(2, round(1 / side.fair))  # fewer than the players, where they form teams
    edge = side.share.estimate - side.fair if side.is_unfair else SMALLEST_VISIBLE_EDGE
    seen = min(side.share.games / run.games, 1) if side.is_unfair else 1  # it may sit out, or a game may not end
    games = math.ceil(playtests_needed(sides, min(max(edge, -1 / sides), 1 - 1 / sides)) / seen)
    least = smallest_edge(sides, math.floor(USUAL_GAMES * seen)) if games > MANY_GAMES else None
    return Playtest(games, run.players, side if side.is_unfair else None, least)
