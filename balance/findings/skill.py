"""The levels of skill that a report can afford, their order of strength, and how much skill counts."""

import itertools
import math
from dataclasses import dataclass, field

from balance.experiments.tournament import seated
from balance.findings.finding import Estimate, Finding, sign_claim
from balance.findings.formula import Formula
from balance.findings.levels import RANDOM, Bots, Levels
from balance.findings.runner import Runner
from balance.runs.made_bots import maker_of
from balance.runs.spec import default_bot
from balance.stats.intervals import is_beyond, room_around
from balance.stats.measures import main_measure
from sims.engine.runtime.bots import registered, simulations_of

SEARCHES = (10, 30, 100, 300, 1000, 3000)
PART = 0.08
EASILY = 0.7  # of the games, were the two bots to meet one against one
_TABLES_PART = 0.1  # about what the deepest search gets for its tables in the survey


@dataclass
class Skill:
    """In a contest, `results` has each bot's wins against a table of each other; without rivals, its score."""

    results: dict[tuple[str, str], Estimate] = field(default_factory=dict)
    best: str = ""
    finding: Finding | None = None
    fair: float = 0.0


def _searches(runner: Runner, players: int, part: float, enough: int) -> list[Bots]:
    """A beginner's search, the deepest that plays enough games to tell something, and one a tenth as deep."""
    deep = [(f"mcts:{n}",) for n in SEARCHES if runner.affordable(players, (f"mcts:{n}",), part) >= enough]
    return list(dict.fromkeys([*deep[:1], *deep[-3:-2], *deep[-1:]]))


def choose_levels(runner: Runner, given: bool) -> Levels:
    """In the order that is to be expected, until `rank_levels` has played them."""
    game = runner.game
    if not game.has_decisions:
        return Levels([RANDOM])
    enough, asked = 400 if runner.effort.seconds < 50 else 2000, runner.plan.bots if given else ()
    levels = Levels(given=asked if len(set(asked)) > 1 else asked[:1], yardsticks={RANDOM})
    searches = _searches(runner, max(runner.counts), _TABLES_PART / len(runner.counts), enough)
    if game.cooperative and "score" not in game.hooks:  # search would have nothing to play for
        searches = []
    elif not searches:
        searches = _searches(runner, runner.main, _TABLES_PART, enough // 3)[-1:]
        levels.only_at = {bots: runner.main for bots in searches if bots != levels.given}
    levels.learned = {(bot,) for bot in levels.given if maker_of(game, bot) or registered(bot)}
    own = [(name,) for name in game.bots]
    levels.order = list(dict.fromkeys(filter(None, [RANDOM, *searches[:1], *own, *searches[1:], levels.given])))
    plain = searches[-2:][0] if searches and default_bot(game) == "random" else (default_bot(game),)
    levels.usual = levels.given or plain
    return levels


def one_against_one(share: float, fair: float) -> float:
    """What a seat's share against a whole table comes to against a single rival."""
    weighted = share * (1 / fair - 1)
    return weighted / (weighted + 1 - share)


def _ladder(runner: Runner, names: list[str]) -> Skill:
    levels, players, pairs = runner.levels, runner.main, [pair[::-1] for pair in itertools.combinations(names, 2)]
    runs = [runner.run(PART / len(pairs), bots=(bot, *[rival] * (players - 1))) for bot, rival in pairs]
    formulas = [Formula.by_seat(seated(run, *pair, run.games)) for run, pair in zip(runs, pairs, strict=True)]
    runner.play(formulas)
    results = dict(zip(pairs, map(runner.evaluate, formulas), strict=True))
    fair = sum(tally.fair_share for tally in runner.tallies([term.run for term in formulas[0].terms])) / players
    least: dict[tuple[str, str], float] = {}  # that each is sure to win against each other
    for (bot, rival), wins in results.items():
        least[bot, rival] = one_against_one(wins.interval.low, fair)
        least[rival, bot] = 1 - one_against_one(wins.interval.high, fair)
    beats = {pair for pair, share in least.items() if share > 0.5}
    levels.beats = {((bot,), (rival,)) for bot, rival in beats}
    levels.outclassed |= {(rival,) for (_, rival), share in least.items() if share > EASILY}
    if any((bot, "random") in beats for bot in names):
        levels.yardsticks |= {(bot,) for bot in runner.game.bots if (bot, "random") not in beats}
    # A bot that trained too briefly to match the plain ones plays some seats far better than others.
    ordinary = [bot for bot in names if bot == "heuristic" or simulations_of(bot)]
    if any((bot, *levels.taught) in beats for bot in ordinary):
        levels.yardsticks.add(levels.taught)
    strength = {bot: sum(((bot, other) in beats) - ((other, bot) in beats) for other in names) for bot in names}
    levels.order.sort(key=lambda bots: (len(bots) == 1, bots != RANDOM, strength.get(bots[0], 0)))
    best = max(reversed(names[1:]), key=lambda bot: least[bot, "random"])
    wins, thirds = results[best, "random"], [fair + (1 - fair) * third / 3 for third in range(4)]
    claim = next(((low, high) for low, high in itertools.pairwise(thirds) if low <= wins.value <= high), None)
    return Skill(results, best, runner.find("skill", wins, claim), fair)


def _scores(runner: Runner, names: list[str]) -> Skill:
    levels, goal = runner.levels, main_measure(runner.bases[runner.main].outputs)
    scores = {bot: runner.measure(runner.run(PART / 4 / len(names), bots=(bot,)), goal) for bot in names}
    levels.order.sort(key=lambda bots: scores[bots[0]].value if len(bots) == 1 else -math.inf)
    best = max(names[1:], key=lambda bot: scores[bot].value)
    gains = {
        bot: runner.difference(scores[best].run, scores[bot].run, goal, len(names)) for bot in names if bot != best
    }
    room = 2 * room_around(scores[best].value, scores[best].is_share)
    levels.outclassed |= {(bot,) for bot, gain in gains.items() if is_beyond(gain.interval, room)}
    finding = runner.find("skill", gains["random"], sign_claim(gains["random"].interval, 0))
    return Skill({(bot, bot): score for bot, score in scores.items()}, best, finding)


def rank_levels(runner: Runner) -> Skill:
    """Also puts `runner.levels` in order of strength, and marks those whose word counts for less."""
    names = [bots[0] for bots in runner.levels.order if len(bots) == 1]
    if len(names) < 2 or (runner.game.cooperative and "score" not in runner.game.hooks):
        return Skill()
    return (_ladder if runner.is_contest else _scores)(runner, names)
