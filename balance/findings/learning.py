"""A report's bot that teaches itself the game, and its hunt for exploits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from balance.findings.exploits import Strategy, strongest
from balance.findings.finding import Estimate, Finding
from balance.findings.formula import Formula
from balance.findings.levels import Bots
from balance.findings.runner import Runner, varied
from balance.findings.skill import EASILY, one_against_one
from balance.findings.survey import Survey
from balance.learning.bots import LearnedBot
from balance.learning.hunt import Hunt, hunt
from balance.learning.learn import learned_bot
from balance.learning.matches import seated
from balance.stats.intervals import TOLERANCE, combined
from sims.engine.runtime.bots import register, registered

TRAINING_ON = 0.5  # of the first training's budget


@dataclass(frozen=True)
class BestAnswer:
    """The best that was found for one seat, against a table of the strongest level."""

    seat: int
    table: Bots
    usual: float
    finding: Finding


@dataclass
class Hunted:
    strategies: list[Strategy] = field(default_factory=list)  # those that seemed to pay, or to stall
    best: list[BestAnswer] = field(default_factory=list)  # for each player count, in the seat where it gains most
    games: int = 0


def can_learn(runner: Runner) -> bool:
    return runner.game.has_decisions and ("score" in runner.game.hooks or not runner.game.cooperative)


def _trained(runner: Runner, seconds: float, changes: Mapping[str, Any], old: Bots = ()) -> Bots:
    runs = [varied(base, **changes) for base in runner.bases.values()]
    bot = learned_bot(runs, runner.budget(seconds), registered(old[0]) if old else None, explained=False)
    runner.levels.learned.add(level := (register(bot),))
    return level


def add_learned_level(runner: Runner) -> None:
    levels = runner.levels
    if can_learn(runner) and runner.effort.learning and not (len(levels.given) == 1 and levels.learned):
        levels.taught = _trained(runner, runner.effort.learning, {})
        levels.order.append(levels.taught)


def trained_on(runner: Runner, changes: Mapping[str, Any], ready: LearnedBot | None) -> dict[Bots, Bots]:
    """What stands in for the learned level under other rules: `ready`, if that trained under them at every count."""
    if not (old := runner.levels.taught):
        return {}
    if ready and set(ready.brains) >= set(runner.counts):
        new: Bots = (register(ready),)
        runner.levels.learned.add(new)
    else:
        new = _trained(runner, runner.effort.learning * TRAINING_ON, changes, old)
    runner.levels.stands_for[new] = old
    return {old: new}


def _strategies(found: Hunt) -> list[Strategy]:
    pays = found.trick and found.trick.record.share.high > found.usual.share.estimate + TOLERANCE
    return [
        Strategy(name, " ".join(answer.rules), found.run.players, found.seat + 1, answer.proved)
        for answer in (found.trick if pays else None, found.stall)
        if answer and (name := answer.bot if isinstance(answer.bot, str) else register(answer.bot))
    ]


def _best_answer(runner: Runner, hunts: list[Hunt], table: Bots) -> BestAnswer:
    best = max(hunts, key=lambda each: each.best.record.share.low - each.usual.share.estimate)
    run = seated(best.run, best.best.bot, best.seat)
    if run.bots[best.seat] not in runner.game.bots and run.bots[best.seat] not in table:
        runner.levels.learned.add((run.bots[best.seat],))
    wins = Estimate(Formula.of(run, f"win_{best.seat + 1}"), best.best.record.share)
    return BestAnswer(best.seat + 1, table, best.usual.share.estimate, runner.find("best_answer", wins))


def hunt_for_exploits(runner: Runner, found: Survey) -> Hunted:
    """At the smallest table first, where one player's trick counts for most. Marks the levels that it beats easily."""
    hunted, levels = Hunted(), runner.levels
    if not (can_learn(runner) and runner.effort.hunting):
        return hunted
    counts = list(dict.fromkeys([min(runner.counts), runner.main, *runner.counts]))[: runner.effort.hunted_counts]
    for players in counts:
        table = found.at(players, strongest(runner, players))
        hunts = hunt(replace(table.run, games=1), runner.budget(runner.effort.hunting / len(counts)))
        hunted.games += hunts[0].games
        if runner.is_contest:
            hunted.best.append(_best_answer(runner, hunts, table.level))
            wins = combined([(each.best.record.share, 1 / players) for each in hunts])
            if one_against_one(max(wins.low, 0), table.tally.fair_share) > EASILY:
                levels.outclassed |= set(levels.order[: levels.order.index(table.level) + 1])
        else:
            hunts = [replace(each, trick=None) for each in hunts]  # without rivals, to score well is no exploit
        hunted.strategies += [strategy for each in hunts for strategy in _strategies(each)]
    return hunted
