"""Finds slips in a game's rules: by reading them, by playing them interpreted, and by playing them compiled."""

import contextlib
import hashlib
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sims.engine.checker.dynamic.referee import Playthrough
from sims.engine.checker.dynamic.transcript import told
from sims.engine.checker.dynamic.trials import Trial, stretched
from sims.engine.checker.examination import Examination
from sims.engine.compiler.cache import cache_folder
from sims.engine.contract.game import Game
from sims.engine.contract.loading import BUILT_IN
from sims.engine.diagnostics.problems import Problem, distinct
from sims.engine.runtime.binding import kernel_key

# Steps of interpreted play, at about half a million a second.
SHORT_STEPS, FULL_STEPS, STRETCHED_STEPS = 300_000, 1_000_000, 500_000
COMPILED_STEPS = 600_000_000  # what compiled play gets through in about half a second
REDEAL_STEPS = 6  # for each of the referee's, as these aren't counted one by one
SHORT_GAMES, FULL_GAMES = 12, 150
SEARCH = "mcts:12"
MOST_RECORDS = 2000


def _can_be_played(examination: Examination) -> bool:
    """Playing would print, read files, wait, or spoil the constants for the next run."""
    stoppers = ("can't compile", "changes a constant", "reads the clock")
    return not any(problem.kind in stoppers for problem, _ in examination.found)


def _with_replay(problem: Problem, played: Playthrough | None) -> Problem:
    if played and played.trial.stretched:
        advice = "If the game can't be played with that value, narrow its range, or refuse it in conflict()."
        (name, value), *_ = played.trial.stretched.items()
        if cell := played.trial.game.parameters[name].cell:
            advice += f" A column's range goes in sims.Cards(..., ranges={{{cell[1]!r}: (low, high)}})."
        problem = replace(problem, message=f"{problem.message} This is with {name} at {value!r}. {advice}")
    return replace(problem, replay=told(played)) if played else problem


def find_problems(game: Game, tables: Sequence[Trial]) -> list[Problem]:
    """The full check, at each of `tables`, and at the ends of each parameter's range for the first and the last."""
    examination = Examination(game, cells=True)
    trials = examination.seated(tables) if _can_be_played(examination) else []
    if trials:
        examination.referee(trials, FULL_GAMES, FULL_STEPS)
        examination.review_turns()
    if trials and not examination.failed:
        outer = [tables[0], tables[-1]][: len(tables)]
        examination.review_redeals(outer, REDEAL_STEPS * FULL_STEPS)
        ends = examination.seated([trial for table in outer for trial in stretched(table)])
        firsts = {name for name, each in game.parameters.items() if not each.cell or each.cell[2] == 0}
        by_referee = [each for each in ends if each.bot == "random" and each.stretched.keys() <= firsts]
        examination.referee(by_referee, 1, STRETCHED_STEPS)
        if examination.compiles():
            searches = [trial.with_bot(SEARCH) for trial in trials if trial.bot == "random" and game.has_decisions]
            for group in (trials, searches, ends):
                if not examination.play_compiled(group, COMPILED_STEPS):
                    break
    games = {id(problem): played for problem, played in examination.found}
    return [_with_replay(each, games[id(each)]) for each in distinct(problem for problem, _ in examination.found)]


def refuse_slips(game: Game) -> list[Problem]:
    """The short check, which compiles the game. Raises `GameError` at a fatal problem, and gives the others."""
    examination = Examination(game, cells=False)
    if not examination.failed:
        counts = dict.fromkeys((game.default_players, game.players[0], game.players[-1]))
        trials = examination.seated([Trial(game, count) for count in counts])
        examination.referee(trials, SHORT_GAMES, SHORT_STEPS)
        examination.review_turns()
        examination.review_redeals(trials[:1], REDEAL_STEPS * SHORT_STEPS)
    if not examination.failed:
        examination.compiles()
    problems = distinct(problem for problem, _ in examination.found)
    if examination.failed:
        raise problems[0].error()
    # Every result shows its rate of unfinished games, so only a game that seems never to end needs a warning too.
    some_end = any(played.row is not None and played.row[1, 0] for played in examination.played)
    return [problem for problem in problems if not (some_end and problem.kind == "never ends")]


def _record_of(game: Game) -> Path:
    # The program's key misses what is never compiled: defaults, card sheets, derive(), and a misspelt hook.
    key = f"{game.source.digest} {kernel_key(game)}"
    return cache_folder() / "checked" / hashlib.sha256(key.encode()).hexdigest()[:40]


def check_once(game: Game) -> None:
    """Run the short check, unless this version of the game has passed it clean before, in any process."""
    if game.source.path.is_relative_to(BUILT_IN):  # the test suite gives these the full check
        return
    record = _record_of(game)
    with contextlib.suppress(OSError):
        if record.exists():
            return
    problems = refuse_slips(game)
    for problem in problems:
        warnings.warn(str(problem), stacklevel=2)
    with contextlib.suppress(OSError):
        if not problems:
            record.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            record.touch()
            for old in sorted(record.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-MOST_RECORDS]:
                old.unlink()
