"""All that is found by looking inside one table's games: its decisions, what decides them, and the ways to win."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from balance.experiments.turns.arc import Arc, arc_of
from balance.experiments.turns.causes import Causes, causes_of, skill_sentence, with_skill
from balance.experiments.turns.chances import Chances, Check, fitted_chances
from balance.experiments.turns.labels import is_everyday, options_behind
from balance.experiments.turns.tracing import Traced, Tracer
from balance.experiments.turns.ways import Ways, ways_of
from balance.learning.budget import Budget
from balance.learning.surveying import lens_from, survey_of
from balance.runs.spec import Run
from balance.runs.workers import Workers
from balance.text.wording import note
from sims.engine.pieces.options import in_words

CHANCES, CAUSES, WAYS = 0.5, 0.2, 0.3  # parts of the budget, which doesn't cover the run's own games
REPLAYS_A_SECOND = 2500  # positions, to name the moves
ROWS_TO_RANK = 50_000  # for the commonest kinds of move


@dataclass(frozen=True)
class Unfolding:
    run: Run
    frame: pd.DataFrame
    arc: Arc | None
    check: Check | None
    causes: Causes | None
    ways: Ways | None


def tracer_for(run: Run, workers: Workers) -> Tracer:
    survey = survey_of(run, workers, 600, 30)
    return Tracer(run, workers, replace(lens_from(survey, run), leads=survey.leads), survey.moves_a_game)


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
        kind = np.float64 if (np.abs(values) > np.finfo(np.float32).max).any() else np.float32
        yield from ((f"{name}_{seat}", column.astype(kind)) for seat, column in enumerate(values.T, 1))


def _frame(tracer: Tracer, chances: Chances | None, played: Callable[[int], object]) -> pd.DataFrame:
    pending = list[Future[dict[str, Any]]]()
    with ThreadPoolExecutor(1) as clerk:  # so that the next games needn't wait for these columns
        for part in tracer.but(weights=chances and chances.weights).parts(0, tracer.run.games):
            wait(pending[: -tracer.workers.count][-1:])  # a part is far larger than its columns, so few may queue
            pending.append(clerk.submit(dict, _columns(part, chances)))
            played(int(np.count_nonzero(part.decisions["made"] == 0)))
    parts = [each.result() for each in pending]
    return pd.DataFrame({name: np.concatenate([part.pop(name) for part in parts]) for name in [*parts[0]]}, copy=False)


def _worded(codes: Any, words: list[str]) -> Any:
    return pd.Categorical(words).take(codes)


def _name_moves(frame: pd.DataFrame, run: Run, workers: Workers, replays: int) -> None:
    if not is_everyday(run):
        codes, kinds = pd.factorize(frame["about"])
        names = dict(enumerate(run.game.move_kinds))
        frame["about"] = _worded(codes, [names.get(kind, "") for kind in kinds])
        return
    codes, moves = pd.factorize(frame["choice"])
    games = frame["game"].to_numpy()[~frame["choice"].duplicated()]
    known = options_behind(run, workers, moves.to_numpy(), games, replays)
    asked = [known.get(move, ("", f"move {move}")) for move in moves]
    frame["about"] = _worded(codes, [about for about, _ in asked])
    if all(type(option) in (int, float) for _, option in asked):
        frame["choice"] = np.array([option for _, option in asked])[codes]
    else:
        frame["choice"] = _worded(codes, [in_words(option) for _, option in asked])
    if unnamed := sum(move not in known for move in moves):
        note(frame, f"There are too many different choices to name them all, so {unnamed:,} are shown as numbers.")


def unfolding_of(tracer: Tracer, seconds: float, finds_skill: bool, played: Callable[[int], object] = int) -> Unfolding:
    """If it `finds_skill`, a search stands in for random bots to show what decides a game.

    `played` is told of each so many of the run's games.
    """
    run, workers = tracer.run, tracer.workers
    chances, check = (run.has_rivals and fitted_chances(tracer, CHANCES * seconds)) or (None, None)
    frame = _frame(tracer, chances, played)
    used = frame.head(ROWS_TO_RANK).query("options > 1")["about"].value_counts().index.tolist()
    _name_moves(frame, run, workers, int(REPLAYS_A_SECOND * seconds))
    skilled = with_skill(run, CAUSES * seconds) if finds_skill and run.has_rivals else run
    causes = causes_of(skilled, workers, CAUSES * seconds) if run.has_rivals else None
    ways = ways_of(run, used, tracer.lens.leads, Budget(WAYS * seconds, workers)) if run.has_rivals and used else None
    frame.attrs |= {"decided_by": causes.parts, "skill": skill_sentence(causes)} if causes else {}
    frame.attrs |= {"ways_to_win": ways.verdict} if ways else {}
    return Unfolding(run, frame, arc_of(frame) if len(frame) else None, check, causes, ways)
