"""`turns`: a row for each decision of each game."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from balance.experiments.turns.arc import arc_of, arc_sentences
from balance.experiments.turns.causes import causes_of, causes_sentence
from balance.experiments.turns.chances import Chances, Check, fitted_chances
from balance.experiments.turns.labels import is_everyday, options_behind
from balance.experiments.turns.tracing import Traced, Tracer
from balance.learning.surveying import lens_from, survey_of
from balance.runs.limits import free_memory, refuse_endless, within_memory
from balance.runs.progress import progress_bar
from balance.runs.spec import Plan, Run, RunOptions
from balance.runs.workers import Workers
from balance.text.wording import hundredths, note, with_range
from sims.engine.contract.loading import GameLike
from sims.engine.pieces.options import in_words
from sims.errors import BalanceError

USUAL_GAMES = 1000
MISCALIBRATED = 0.03  # how far outside the check's interval a chance may lie before it earns a warning


def _refuse_too_many(run: Run, moves_a_game: float) -> None:
    rows, free = run.games * moves_a_game, free_memory()
    a_row = 2.5 * (40 + 8 * run.players)  # the parts and the whole are both held for a moment
    if rows * a_row > free:
        raise BalanceError(
            f"{run.games:,} games would give about {rows:,.0f} rows, which need {rows * a_row / 1e9:,.1f} GB, and "
            f"{free / 1e9:.1f} GB is free. Ask for at most {int(free / a_row / moves_a_game / 2):,} games."
        )


def _columns(part: Traced, chances: Chances | None) -> Iterator[tuple[str, Any]]:
    decisions = part.decisions
    yield "game", decisions["game"].copy()
    yield "move", (decisions["made"] + 1).astype(np.int32)
    yield "seat", (decisions["seat"] + 1).astype(np.int8)
    yield "about", decisions["kind"].copy()
    yield "choice", decisions["move"].copy()
    yield "options", decisions["options"].astype(np.int32)
    by_seat = {"lead": part.standings["lead"]} | ({"chance": chances.of(decisions, part.standings)} if chances else {})
    for name, values in by_seat.items():
        yield from ((f"{name}_{seat}", column.astype(np.float32)) for seat, column in enumerate(values.T, 1))


def _worded(codes: Any, words: list[str]) -> Any:
    return pd.Categorical(words).take(codes)


def _name_moves(frame: pd.DataFrame, run: Run, workers: Workers) -> None:
    if not is_everyday(run):
        codes, kinds = pd.factorize(frame["about"])
        names = dict(enumerate(run.game.move_kinds))
        frame["about"] = _worded(codes, [names.get(kind, "") for kind in kinds])
        return
    codes, moves = pd.factorize(frame["choice"])
    known = options_behind(run, workers, moves.to_numpy(), frame["game"].to_numpy()[~frame["choice"].duplicated()])
    asked = [known.get(move, ("", f"move {move}")) for move in moves]
    frame["about"] = _worded(codes, [about for about, _ in asked])
    if all(type(option) in (int, float) for _, option in asked):
        frame["choice"] = np.array([option for _, option in asked])[codes]
    else:
        frame["choice"] = _worded(codes, [in_words(option) for _, option in asked])
    if unnamed := sum(move not in known for move in moves):
        note(frame, f"There are too many different choices to name them all, so {unnamed:,} are shown as numbers.")


def _note_check(frame: pd.DataFrame, check: Check) -> None:
    is_off = not check.won.low - MISCALIBRATED <= check.foretold <= check.won.high + MISCALIBRATED
    found = (
        f"In fresh games, seats given about {hundredths(check.foretold)} chances in 100 won {with_range(check.won)}."
    )
    note(frame, f"Read the chances as rough. {found}" if is_off else found, warn=is_off)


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
        seat, the deal, later luck and skill.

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
    with within_memory(), Workers(**{**plan.means, "progress": False}) as workers:
        survey = survey_of(base, workers, 600, 30)
        _refuse_too_many(base, survey.moves_a_game)
        tracer = Tracer(base, workers, replace(lens_from(survey, base), leads=survey.leads), survey.moves_a_game)
        is_contest = base.players > 1 and not plan.game.cooperative
        chances, check = (is_contest and fitted_chances(tracer)) or (None, None)
        parts = []
        with progress_bar(plan.means.get("progress"), total=base.games, unit=" games") as bar:
            for part in tracer.but(weights=chances and chances.weights).parts(0, base.games):
                parts.append(dict(_columns(part, chances)))
                bar.update(len(np.unique(part.decisions["game"])))
        names = list(parts[0])
        frame = pd.DataFrame({name: np.concatenate([part.pop(name) for part in parts]) for name in names}, copy=False)
        frame.attrs.update(plan.attrs(), notes=[])
        _name_moves(frame, base, workers)
        if causes := is_contest and causes_of(base, workers):
            frame.attrs["decided_by"] = causes
            note(frame, causes_sentence(causes))
    if chances is None and is_contest:
        note(frame, "Too few games finish to tell anyone's chance of winning.", warn=True)
    for sentence in arc_sentences(arc_of(frame), plan.game.has_decisions) if len(frame) else ():
        note(frame, sentence)
    if check:
        _note_check(frame, check)
    return frame
