"""`learn`: a bot that teaches itself a game; and the name `learned`, which trains one when it is first needed."""

import contextlib
import hashlib
import threading
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from balance.learning import bot_files
from balance.learning.bots import LearnedBot, Sentences, load_bot, remembered
from balance.learning.brain import Brain
from balance.learning.budget import EFFORTS, Budget, budget_of, seconds_of_effort
from balance.learning.matches import (
    CHOOSING,
    FEWEST_GAMES,
    Outcome,
    affordable,
    cost_of,
    play_matches,
    seated,
    table_of,
)
from balance.learning.surveying import aim_of, survey_of
from balance.learning.training import SHARP, train
from balance.learning.tricks import TrickSearch, with_verdict
from balance.runs.cost import seconds_a_game
from balance.runs.made_bots import MAKERS
from balance.runs.spec import FRESH, Plan, Run, RunOptions
from balance.runs.workers import Workers
from balance.stats.intervals import TOLERANCE
from balance.text.wording import BalanceWarning
from sims.engine.contract.loading import GameLike
from sims.engine.kernel.learning.practice import practise
from sims.engine.kernel.learning.records import TO_SCORE
from sims.engine.kernel.records import RANDOM
from sims.engine.runtime.bots import HASH_MARK, Bot, registered
from sims.errors import BalanceError, listing, players_text

TRAINING, TESTING, WORDING = 0.84, 0.08, 0.08  # parts of the effort
PLAIN_SEARCH = "mcts:100"
HISTORY = ["players", "trained", "opponent", "win_share", "low", "high", "games", "usual_share"]
ITSELF = "its final self"


def _bot(run: Run, brain: Brain) -> LearnedBot:
    return LearnedBot.of(run.game, {run.players: brain})


def _against(
    run: Run, bots: Sequence[Bot | str], table: Bot | str, budget: Budget, first: int = FRESH
) -> list[Outcome]:
    """Each bot in every seat in turn, at a table of another. Without rivals, at a table of its own."""
    tables = [table_of(run, bot if aim_of(run) == TO_SCORE else table) for bot in bots]
    cost = sum(cost_of(seated(each, bot, 0), budget) for each, bot in zip(tables, bots, strict=True))
    games, seats = affordable(budget.seconds, cost, 10_000), range(run.players)
    records = [
        play_matches(each, [bot], seats, games, first, budget)[0] for each, bot in zip(tables, bots, strict=True)
    ]
    budget.spend(budget.seconds)
    return records


def settled(run: Run, brain: Brain, budget: Budget) -> Brain:
    """With secrets a brain keeps its mix of moves, unless that mix still loses to its own favourite ones."""
    sharp = replace(brain, sharpness=SHARP)
    if brain.by_value:
        return brain
    survey = survey_of(table_of(run, "random"), budget.workers, 100, 20)
    if aim_of(run) == TO_SCORE or not survey.has_secrets:
        return sharp
    # Training keeps every choice a little loose, and over a long game that costs more than being readable does.
    is_long = survey.is_long(run.players) and run.players > 2
    sharper, usual = _against(run, [_bot(run, sharp), _bot(run, brain)], _bot(run, brain), budget, CHOOSING)
    return sharp if sharper.share.estimate - usual.share.estimate > (-TOLERANCE if is_long else TOLERANCE) else brain


def _history(run: Run, stages: Sequence[tuple[Brain, int]], budget: Budget) -> list[tuple[Any, ...]]:
    """Each stage against random players and the final one; and the final one against the plain bots."""
    final, rows = stages[-1][0], list[tuple[Any, ...]]()
    selves = [_bot(run, replace(brain, sharpness=final.sharpness).hasty(40)) for brain, _ in stages]
    trained = [games for _, games in stages]
    matches: list[tuple[str, Bot | str, Sequence[Bot], list[int]]] = [("random", "random", selves, trained)]
    if aim_of(run) != TO_SCORE:
        matches.append((ITSELF, selves[-1], selves[:-1], trained[:-1]))
    for name in (*run.game.bots, PLAIN_SEARCH):
        if FEWEST_GAMES * seconds_a_game(run.game, run.rules, [name]) < budget.seconds:
            matches.append((name, name, [_bot(run, final)], trained[-1:]))
    for name, table, bots, counts in matches:
        usual, *records = _against(run, [table, *bots], table, budget.part(1 / len(matches)))
        for count, share in zip(counts, (record.share for record in records), strict=True):
            rows.append((run.players, count, name, *share, usual.share.estimate))
    return rows


def _notes(history: pd.DataFrame, several: bool) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a warning."""
    for players, rows in history.groupby("players"):
        at, last = f" with {players_text(players)}" if several else "", rows.drop_duplicates("opponent", keep="last")
        plain_ones = last[last["opponent"] != ITSELF]
        beaten = plain_ones["low"] > plain_ones["usual_share"]
        if beaten.any():
            yield f"It beats {listing(plain_ones['opponent'][beaten])}{at}.", False
        if not beaten.all():
            unbeaten = listing(plain_ones["opponent"][~beaten], "or")
            yield f"It did not clearly beat {unbeaten}{at}, so don't take its word over theirs.", True
        if (last["high"] < last["usual_share"] - TOLERANCE)[last["opponent"] == ITSELF].any():
            yield f"It was still improving{at}, so more effort would make it stronger.", False


def _strategy(run: Run, bot: LearnedBot, budget: Budget) -> Sentences:
    teacher, table = _bot(run, bot.brains[run.players].hasty(40)), table_of(run, "random")
    search = TrickSearch(table, range(run.players), teacher, budget.part(0.8))
    rules = search.bot(search.best())
    own, whole, baseline = _against(run, [rules, bot, "random"], "random", budget.part(0.2))
    return with_verdict(
        rules.strategy, own, whole, baseline, "by all" if aim_of(run) == TO_SCORE else "against random players"
    )


def learned_bot(runs: Sequence[Run], budget: Budget, old: Bot | None = None, explained: bool = True) -> LearnedBot:
    """A brain for each run's player count, trained on from `old` where that has one. Only `explained` has words."""
    game, brains, rows = runs[0].game, {}, []
    if not game.has_decisions:
        raise BalanceError(f"{game.name} has no decisions, so there is nothing to learn.")
    if game.cooperative and "score" not in game.hooks:
        raise BalanceError(f"{game.name} has no score(), so a bot can't tell good play from bad. Add one.")
    for run in runs:
        own = budget.part(1 / len(runs))
        before = old.brains.get(run.players) if isinstance(old, LearnedBot) else None
        stages = train(run, own.part(TRAINING if explained else 0.97), before)
        brains[run.players] = brain = settled(run, stages[-1][0], own.part(0.03))
        if explained:
            rows += _history(run, [*stages[:-1], (brain, stages[-1][1])], own.part(TESTING - 0.03))
    bot = LearnedBot.of(game, brains)
    if explained:
        history = pd.DataFrame(rows, columns=HISTORY)
        usual = next((run for run in runs if run.players == game.default_players), runs[0])
        notes = Sentences(sentence for sentence, _ in _notes(history, len(runs) > 1))
        bot = replace(bot, history=history, notes=notes, strategy=_strategy(usual, bot, budget.part(WORDING)))
    remembered(bot)
    return bot


def learn(game: GameLike, effort: str = "standard", **run: Unpack[RunOptions]) -> LearnedBot:
    """Have a bot teach itself the game, by playing against itself. It sees only what its seat may.

    Parameters
    ----------
    game : str or path
        A built-in name, the path of a game file, or a game made in a notebook cell.
    effort : {"quick", "standard", "thorough"}
        About 10, 60 or 600 seconds of one core, shared among the player counts.
    **run
        As for `simulate`. ``bots`` may be a learned bot or its file, to train on from.

    Returns
    -------
    bot
        It is accepted wherever a bot's name is, and has ``strategy``, ``history``, ``notes``, ``save(path)`` and
        ``with_search(simulations)``. It warns if it didn't beat the plain bots.

    Examples
    --------
    >>> import balance
    >>> bot = learn("pig", effort="quick")  # doctest: +SKIP
    >>> balance.seat_advantage("pig", bots=bot)  # doctest: +SKIP
    """
    seconds, plan = seconds_of_effort(effort), Plan.of(game, run)
    runs = [plan.with_bots("random").run(players, games=1) for players in plan.players]
    old = None
    if run.get("bots") is not None:
        old = registered(plan.run(plan.players[0], games=1).seated()[0])
        if len(set(plan.bots)) > 1 or not isinstance(old, LearnedBot):
            raise BalanceError(
                "learn trains on from one learned bot, given as bots. To train against others, use find_exploits."
            )
    with budget_of(seconds, "Learning", plan.means) as budget:
        bot = learned_bot(runs, budget, old)
    for sentence, is_warning in _notes(bot.history, len(runs) > 1):
        if is_warning:
            warnings.warn(f"The learned bot may be weak. {sentence}", BalanceWarning, stacklevel=2)
    return bot


_made: dict[str, Bot] = {}
_making = threading.RLock()


@cache
def _method() -> str:
    """Changes with the way of learning."""
    folders = Path(__file__).parent, Path(practise.__code__.co_filename).parent
    return hashlib.sha256(
        b"".join(path.read_bytes() for each in folders for path in sorted(each.glob("*.py")))
    ).hexdigest()


def make_learned(run: Run, workers: Workers | None = None) -> Bot:
    """The bot that the name `learned` stands for: the same for every seed."""
    if not run.game.has_decisions:
        return Bot(f"learned{HASH_MARK}idle", RANDOM)
    key = repr((_method(), EFFORTS["standard"], run.game.source.digest, run.players, sorted(run.setting.items())))
    with _making:
        if key not in _made:
            with contextlib.suppress(BalanceError):
                _made[key] = load_bot(bot_files.cached(key))
        if key not in _made:
            means = {"workers": workers.count, "progress": workers.progress} if workers else {}
            fresh = Run(run.game, run.players, ("random",) * run.players, run.setting, 1)
            with budget_of(EFFORTS["standard"], "Learning", means) as budget:
                _made[key] = bot = learned_bot([fresh], budget, explained=False)
            with contextlib.suppress(OSError, BalanceError):
                bot.save(bot_files.cached(key))
        return _made[key]


MAKERS["learned"] = make_learned
