"""`tournament`: bots against each other in every seat, and how much of a game is skill."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Unpack

import pandas as pd

from balance.experiments.result_info import result_frame, tidied
from balance.experiments.tallying import tallies
from balance.runs.cost import DEFAULT_GAMES, seconds_a_game
from balance.runs.limits import refuse_endless
from balance.runs.spec import Plan, Run, RunOptions
from balance.runs.workers import Workers
from balance.stats import intervals
from balance.stats.intervals import Interval
from balance.stats.measures import UNFINISHED
from balance.stats.moments import Moments
from balance.stats.tally import Tally
from balance.text.wording import hundredths, interval_of, note, with_range
from sims.engine.contract.loading import GameLike
from sims.errors import BalanceError

RUNGS = (10, 100, 1000)
SLOWEST_RUNG = 0.1  # seconds a game


def seated(base: Run, bot: str, opponent: str, games: int) -> list[Run]:
    """`bot` in each seat in turn, against a table of `opponent`. Each seat has deals of its own."""
    each = -(-games // base.players)
    seats = range(base.players)
    return [
        replace(
            base, bots=tuple(bot if n == seat else opponent for n in seats), games=each, first=base.first + seat * each
        )
        for seat in seats
    ]


def _result(by_seat: Sequence[Tally]) -> tuple[Interval, float, float]:
    """One bot's win share over every seat, its fair share, and the rate of unfinished games."""
    wins = sum((tally.moments[f"win_{seat}"] for seat, tally in enumerate(by_seat, 1)), Moments())
    finished = sum((tally.moments["finished"] for tally in by_seat), Moments())
    return intervals.bounded(wins), sum(tally.fair_share for tally in by_seat) / len(by_seat), 1 - finished.mean


def _pool(plan: Plan, given: bool) -> list[str]:
    game = plan.game
    if game.cooperative or not game.has_decisions or 1 in plan.players:
        reason = "no decisions, so all bots play alike" if not game.has_decisions else "no rivals to beat here"
        raise BalanceError(f"{game.name} has {reason}. Use sweep to see what changes its results.")
    if given:
        pool = list(dict.fromkeys(plan.bots))
        if len(pool) < 2:
            raise BalanceError("A tournament needs two different bots at least, as in bots=['random', 'mcts:100'].")
        return pool
    base = replace(plan, bots=("random",)).run(max(plan.players), games=1)
    quick = [n for n in RUNGS if seconds_a_game(game, base.rules, [f"mcts:{n}"]) <= SLOWEST_RUNG]
    return ["random", *game.bots, *(f"mcts:{n}" for n in quick or RUNGS[:1])]


def skill_sentence(bot: str, share: Interval, fair: float) -> str:
    """What the best bot's results against random play say about skill and luck."""
    low, skill, high = ((value - fair) / (1 - fair) for value in (share.low, share.estimate, share.high))
    if low < 1 / 3 and high > 2 / 3:
        reading = "These games are too few to say how much is skill"
    elif low <= 0:
        reading = "No bot tried is clearly better than random play, so nothing shows that skill matters"
    elif skill < 1 / 3:
        reading = "Luck decides most games, unless people play better than these bots"
    else:
        reading = "Skill decides most games" if skill > 2 / 3 else "Skill and luck both matter"
    figures = f"wins {with_range(share, unit='games in 100')} against random bots, where luck alone gives"
    return f"{reading}: {bot} {figures} {hundredths(fair)}."


def _ladder_notes(frame: pd.DataFrame) -> Iterator[str]:
    for players, table in frame.groupby("players"):
        against_random = table[table["opponent"] == "random"].dropna(subset="win_share")
        if len(against_random):
            best = against_random.iloc[int(against_random["win_share"].argmax())]
            sentence = skill_sentence(str(best["bot"]), interval_of(best, "win_share"), float(best["fair_share"]))
            yield f"With {players} players: {sentence}"


def tournament(game: GameLike, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """Play every pair of bots: one of `bot` against a table of `opponent`, in each seat in turn.

    Parameters
    ----------
    game : str or path
    **run
        As for `simulate`, but `bots` is the pool. Unless given, it is a ladder: ``random``, the game's own bots, and
        ``mcts:10``, ``mcts:100`` and ``mcts:1000`` as far as they are quick. `games` is for each pair.

    Returns
    -------
    pandas.DataFrame
        ``players, bot, opponent, win_share, low, high, games, fair_share, skill``. ``skill`` is 0 for a fair share
        and 1 for winning every game; against ``random`` it says how much of the game is skill.

    Examples
    --------
    >>> table = tournament("tic_tac_toe", bots=["random", "mcts:100"], games=200)
    >>> table.loc[table["win_share"] > 0.8, ["bot", "opponent"]].values.tolist()
    [['mcts:100', 'random']]
    """
    plan = Plan.of(game, run)
    pool = _pool(plan, run.get("bots") is not None)
    pairings, seatings = [], []
    for players in plan.players:
        # Of two players, one's losses are the other's wins.
        for bot, opponent in (itertools.combinations if players == 2 else itertools.permutations)(pool, 2):
            base = replace(plan, bots=(bot, *[opponent] * (players - 1))).run(players)
            games = base.games if plan.games or base.games == DEFAULT_GAMES else max(100, base.games // 5)
            pairings.append((players, bot, opponent))
            seatings.append(seated(base, bot, opponent, games))
    refuse_endless(plan, [each for runs in seatings for each in runs])
    with Workers(**plan.means) as workers:
        counted = iter(tallies(workers, [each for runs in seatings for each in runs]))
    rows = []
    for players, bot, opponent in pairings:
        (share, low, high, games), fair, unfinished = _result([next(counted) for _ in range(players)])
        rows.append((players, bot, opponent, share, low, high, games, fair, unfinished))
        if players == 2:
            rows.append((2, opponent, bot, 1 - share, 1 - high, 1 - low, *rows[-1][6:]))
    rows.sort(key=lambda row: (plan.players.index(row[0]), pool.index(row[1]), pool.index(row[2])))
    columns = ["players", "bot", "opponent", "win_share", "low", "high", "games", "fair_share", UNFINISHED]
    frame = result_frame(rows, plan.attrs() | {"bots": []}, columns)
    frame.insert(8, "skill", (frame["win_share"] - frame["fair_share"]) / (1 - frame["fair_share"]))
    for sentence in list(_ladder_notes(frame)):
        note(frame, sentence)
    return tidied(frame)
