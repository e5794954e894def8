"""The levels of skill at which a mend must hold."""

from collections.abc import Sequence
from dataclasses import replace

from balance.learning.budget import Budget
from balance.learning.matches import CHOOSING, affordable, cost_of, play_matches, seated, table_of
from balance.runs.cost import seconds_a_game
from balance.runs.spec import Run

Level = tuple[str, ...]  # one bot for the whole table, or one for each seat
LEARNED: Level = ("learned",)
SEARCHES = (10, 30, 100, 300, 1000)
ENOUGH_GAMES = 2500  # to show that a share which is within 1 in 100 of fair is within 3


def at_level(run: Run, level: Level) -> Run:
    return replace(run, bots=level * (run.players // len(level)))


def plain_levels(run: Run, seconds: float, known: Sequence[str] = ()) -> list[Level]:
    """Those that try to win: the game's heuristic, the deepest search that `seconds` can judge, and shallower ones.

    `known` bots take the place of the beginner and the heuristic, as far as they can be judged too.
    """
    game = run.game
    own: list[Level] = [("heuristic",)] if "heuristic" in game.bots else []
    if not game.has_decisions or (game.cooperative and "score" not in game.hooks):
        return own or [("random",)]
    searches: list[Level] = [(f"mcts:{count}",) for count in SEARCHES]
    deep, given = (
        [each for each in levels if ENOUGH_GAMES * seconds_a_game(game, run.rules, each) <= seconds]
        for levels in (searches, [(name,) for name in known])
    )
    beginner = [] if own else searches[:1]
    return list(dict.fromkeys([*(given or [*beginner, *own]), *deep[-3:-2], *deep[-1:]]))


def is_a_strategy(run: Run, level: Level) -> bool:
    """One of the game's own bots, other than its ordinary player."""
    return len(level) == 1 and level[0] in run.game.bots and level[0] != "heuristic"


def own_levels(run: Run, budget: Budget) -> list[Level]:
    """The game's own strategies that try to win: those that surely beat random players."""
    names = [name for name in run.game.bots if is_a_strategy(run, (name,))]
    if not names:
        return []
    table = table_of(run, "random")
    games = affordable(budget.seconds, sum(cost_of(seated(table, name, 0), budget) for name in names), 1000)
    usual, *records = play_matches(table, ["random", *names], range(run.players), games, CHOOSING, budget)
    return [(name,) for name, record in zip(names, records, strict=True) if record.share.low > usual.share.high]


def strongest(run: Run, bots: Sequence[str], budget: Budget) -> str:
    """Each bot in turn takes on a table of the best so far, and replaces it unless it does worse."""
    best, *others = bots
    for bot in others:
        table = table_of(run, best)
        games = affordable(budget.seconds / len(others), cost_of(seated(table, bot, 0), budget), 1000)
        (record,) = play_matches(table, [bot], range(run.players), games, CHOOSING, budget)
        even = (1 - record.stalls.estimate) / run.players
        best = bot if record.share.estimate >= even else best
    budget.spend(budget.seconds)
    return best
