"""One bot at a table of others: what it wins there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from balance.learning.budget import Budget
from balance.runs.chunks import chunks_of
from balance.runs.cost import seconds_a_game
from balance.runs.spec import FRESH, Run
from balance.stats import intervals
from balance.stats.intervals import Interval
from balance.stats.moments import Moments
from sims.engine.kernel.records import Lines
from sims.engine.runtime.bots import Bot, register

CHOOSING = FRESH // 2  # game numbers from here on choose among bots; no run reaches them
FEWEST_GAMES, MOST_FINAL_GAMES = 24, 20_000
HINT = 0.15  # how much the margin of the scores counts, while wins are too rare to show the way


@dataclass(frozen=True)
class Outcome:
    """`result` is the share of the win, of which an unfinished game has none; or, without rivals, the score."""

    result: Moments
    unfinished: Moments
    promise: Moments
    length: Moments
    is_share: bool

    def __add__(self, other: Outcome) -> Outcome:
        return Outcome(
            self.result + other.result,
            self.unfinished + other.unfinished,
            self.promise + other.promise,
            self.length + other.length,
            self.is_share and other.is_share,
        )

    @property
    def share(self) -> Interval:
        return intervals.bounded(self.result) if self.is_share else intervals.mean(self.result)

    @property
    def stalls(self) -> Interval:
        return intervals.bounded(self.unfinished)


def _record(names: Sequence[str], seat: int, lines: Lines) -> Outcome:
    line = dict(zip(names, lines, strict=True))
    scores = np.array([values for name, values in line.items() if name.removeprefix("score_").isdecimal()])
    if len(scores) > 1:
        result = np.nan_to_num(line[f"win_{seat + 1}"])
        ahead = np.sign(scores[seat] - np.delete(scores, seat, axis=0)).mean(axis=0)
        margin = (scores[seat] - scores.mean(axis=0)) / (np.abs(scores).mean(axis=0) + 1e-9)
        promise = result + HINT * (np.tanh(margin) + ahead / 2) * line["finished"]
    else:
        promise = result = scores[0] if len(scores) else line.get("score", 0 * line["length"])
    is_share = bool(((result >= 0) & (result <= 1)).all())
    unfinished, length = Moments.of(1 - line["finished"]), Moments.of(line["length"])
    return Outcome(Moments.of(result), unfinished, Moments.of(promise), length, is_share)


def seated(run: Run, bot: Bot | str, seat: int) -> Run:
    name = bot if isinstance(bot, str) else register(bot)
    return replace(run, bots=(*run.bots[:seat], name, *run.bots[seat + 1 :]), feel=False)


def _barring(run: Run, seat: int, kind: int | None) -> Run:
    return (
        run
        if kind is None
        else replace(run, banned=tuple(kind if each == seat else None for each in range(run.players)))
    )


def table_of(run: Run, bot: Bot | str) -> Run:
    return replace(run, bots=(bot if isinstance(bot, str) else register(bot),) * run.players)


def cost_of(run: Run, budget: Budget) -> float:
    """Of one game."""
    return seconds_a_game(run.game, run.rules, run.seated(budget.workers))


def affordable(seconds: float, a_game: float, most: int = MOST_FINAL_GAMES) -> int:
    return int(min(max(seconds / a_game, FEWEST_GAMES), most))


def play_matches(
    run: Run,
    bots: Sequence[Bot | str],
    seats: Sequence[int],
    games: int,
    first: int,
    budget: Budget,
    barred: int | None = None,
) -> list[Outcome]:
    """Each bot's record over the same `games`, which are shared among `seats`. `barred` is a kind of move."""
    names, each = [line.name for line in replace(run, feel=False).outputs], -(-games // len(seats))
    runs = [
        (
            replace(seated(_barring(run, seat, barred), bot, seat), first=first + place * each, games=each),
            partial(_record, names, seat),
        )
        for bot in bots
        for place, seat in enumerate(seats)
    ]
    totals: list[Outcome] = []
    for chunk, part in budget.workers.play(chunk for one, digest in runs for chunk in chunks_of([one], digest)):
        totals.append(totals.pop() + part if chunk.start else part)
    return [sum(totals[at + 1 : at + len(seats)], totals[at]) for at in range(0, len(totals), len(seats))]
