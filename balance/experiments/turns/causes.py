"""What decides a game: the parts of its result that are owed to the seat, the deal, skill and later luck."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from balance.experiments.turns.tracing import in_threads, seconds_in_steps
from balance.learning.brain import as_block, blank_position
from balance.learning.matches import CHOOSING, table_of
from balance.learning.surveying import job_for
from balance.runs.cost import seconds_a_game
from balance.runs.spec import Run
from balance.runs.workers import Workers
from balance.stats.intervals import Interval, critical
from balance.stats.moments import Values
from balance.text.wording import bots_text
from sims.engine.checked_play import stepped, with_room
from sims.engine.kernel.tracing.rematches import FIRST, SAME_DEAL, SAME_PLAYERS, Rematches, play_rematches
from sims.errors import listing

FEWEST_GAMES, MOST_GAMES = 400, 10_000  # a part's standard error is at most about 1 over the root of the games
PARTS = 8
SEARCHES = "mcts:100", "mcts:30", "mcts:10"


@dataclass(frozen=True)
class Causes:
    parts: dict[str, float]
    games: int
    bots: tuple[str, ...]  # whose edge over random players is the skill

    @property
    def largest(self) -> Interval:
        part, room = max(self.parts.values()), critical() / math.sqrt(self.games)
        return Interval(part, max(part - room, 0.0), min(part + room, 1.0), self.games)


def _played(run: Run, workers: Workers) -> tuple[Values, bool]:
    each, calls = -(-run.games // PARTS), []
    for part in range(PARTS):
        jobs = {"job": job_for(run, workers), "careless": job_for(table_of(run, "random"), workers)}
        room = {"position": blank_position(stepped(run.game)), "shares": np.empty((each, 3, run.players))}
        calls.append((as_block(Rematches, players=run.players, **jobs, **room), CHOOSING // 2 + part * each, each))
    in_threads(run, workers, play_rematches, calls)
    return np.concatenate([block["shares"] for block, _, _ in calls]), any(block["draws"] for block, _, _ in calls)


def with_skill(run: Run, seconds: float) -> Run:
    """Random players show no skill, so the deepest search that `seconds` afford stands in for them."""
    if set(run.bots) != {"random"} or not run.game.has_decisions:
        return run
    tables = (table_of(run, bot) for bot in SEARCHES)
    costs = ((table, seconds_a_game(run.game, run.rules, table.bots) / 2) for table in tables)
    return next((table for table, cost in costs if 3 * FEWEST_GAMES * cost <= seconds), run)


def causes_of(run: Run, workers: Workers, seconds: float) -> Causes | None:
    """Each seat goes by lot to its bot or to a random player. None if the games are too slow, or seldom finish."""
    games = min(int(seconds / 3 / seconds_in_steps(run)), MOST_GAMES)
    if 3 * games < FEWEST_GAMES and run.games < FEWEST_GAMES:
        return None
    shares, has_luck = with_room(run.game, partial(_played, replace(run, games=max(games, FEWEST_GAMES)), workers))
    shares = shares[~np.isnan(shares).any(axis=(1, 2))]
    if len(shares) < FEWEST_GAMES / 2 or not (total := float(shares.var())):
        return None
    by_seat = shares.mean(axis=(0, 1))
    surprise = shares - by_seat
    seat = float(by_seat.var()) / total
    deal, skill = (
        min(max(float((surprise[:, FIRST] * surprise[:, again]).mean()) / total, 0.0), 1 - seat)
        for again in (SAME_DEAL, SAME_PLAYERS)
    )
    tries = run.game.has_decisions and set(run.bots) != {"random"}
    skill = min(skill, 1 - seat - deal) * tries
    rest = 1 - seat - deal - skill
    parts = {"the seat": seat, "the deal": deal, "later luck": rest * has_luck, "skill": skill + rest * (not has_luck)}
    if not tries:  # random players show no skill, so their choices can't be told from luck
        parts = {
            "the seat": seat,
            "the deal": deal,
            "later luck and choices" if run.game.has_decisions else "later luck": rest,
        }
    parts = {name: round(part, 2) for name, part in parts.items()}
    largest = max(parts, key=parts.__getitem__)
    parts[largest] = round(parts[largest] + 1 - sum(parts.values()), 2)  # so that they make a whole bar
    return Causes(parts, len(shares), run.bots)


def causes_sentence(causes: Mapping[str, float]) -> str:
    ranked = sorted(causes.items(), key=lambda each: -each[1])
    return f"What decides who wins: {listing(f'{name} {part:.0%}' for name, part in ranked)}."


def skill_sentence(causes: Causes) -> str:
    if "skill" in causes.parts:
        return f"Skill is the edge of {bots_text(causes.bots)} over random players."
    return "Random players show no skill, so their choices count as luck." * ("later luck" not in causes.parts)
