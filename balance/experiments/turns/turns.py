"""`turns`: a row for each decision of each game."""

from dataclasses import replace
from typing import Unpack

import pandas as pd

from balance.experiments.turns.arc import arc_sentences
from balance.experiments.turns.causes import causes_sentence
from balance.experiments.turns.chances import check_sentence
from balance.experiments.turns.unfolding import tracer_for, unfolding_of
from balance.experiments.turns.ways import ways_sentence
from balance.runs.cost import seconds_a_game
from balance.runs.limits import refuse_endless
from balance.runs.memory import free_memory
from balance.runs.progress import progress_bar
from balance.runs.spec import Plan, Run, RunOptions
from balance.runs.workers import Workers
from balance.text.wording import note, sentences
from sims.engine.contract.loading import GameLike
from sims.errors import BalanceError

USUAL_GAMES = 1000
SECONDS, FEWEST_SECONDS = 6.0, 1.5  # of one core. The frame's own games take from the first, down to the second


def _refuse_too_many(run: Run, moves_a_game: float) -> None:
    rows, free = run.games * moves_a_game, free_memory()
    a_row = 2.5 * (40 + 8 * run.players)  # the parts and the whole are both held for a moment
    if rows * a_row > free:
        raise BalanceError(
            f"{run.games:,} games would give about {rows:,.0f} rows, which need {rows * a_row / 1e9:,.1f} GB, and "
            f"{free / 1e9:.1f} GB is free. Ask for at most {int(free / a_row / moves_a_game / 2):,} games."
        )


def turns(game: GameLike, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """A row for each decision, with how every seat stood just before it.

    The keywords are those of `simulate`, for one player count. ``games`` is at most 1,000 unless given.

    Returns
    -------
    pandas.DataFrame
        ``game`` (`simulate`'s index for the same run), ``move`` and ``seat`` (from 1), ``about``, ``choice``,
        ``options`` (how many there were), and for each seat ``lead_k`` and ``chance_k``, its chance of winning with
        these bots. A game without rivals has no chances. ``attrs["notes"]`` says how the games unfold, and how
        true the chances were in fresh games. ``attrs["decided_by"]`` has the parts of the result that are owed to the
        seat, the deal, later luck and skill, and ``attrs["ways_to_win"]`` is ``several``, ``one`` or ``undecided``.

    Examples
    --------
    >>> turns("tic_tac_toe", games=1)["options"].head(3).tolist()
    [9, 8, 7]
    """
    plan = Plan.of(game, run)
    if len(plan.players) > 1:
        raise BalanceError("turns takes one player count, as each has its own columns. Call it once for each.")
    base = plan.runs()[0]
    base = replace(base, games=plan.games or min(base.games, USUAL_GAMES), feel=False)
    refuse_endless(plan, [base])
    with Workers(**{**plan.means, "progress": False}) as workers:
        tracer = tracer_for(base, workers)
        _refuse_too_many(base, tracer.usual_length)
        seconds = max(SECONDS - base.games * seconds_a_game(base.game, base.rules, base.seated()), FEWEST_SECONDS)
        with progress_bar(plan.means.get("progress"), total=base.games, unit=" games") as bar:
            found = unfolding_of(tracer, seconds, run.get("bots") is None, bar.update)
    frame = found.frame
    frame.attrs.update(plan.attrs(), notes=frame.attrs.get("notes", []))
    if found.causes:
        note(frame, sentences(causes_sentence(found.causes.parts), frame.attrs["skill"]))
    if found.ways:
        note(frame, ways_sentence(found.ways))
    if base.has_rivals and "chance_1" not in frame:
        note(frame, "Too few games finish to tell anyone's chance of winning.", warn=True)
    for sentence in arc_sentences(found.arc, plan.game.has_decisions) if found.arc else ():
        note(frame, sentence)
    if found.check:
        note(frame, check_sentence(found.check), warn=found.check.is_off)
    return frame
