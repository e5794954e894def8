"""Finds problems by playing: interpreted under a referee, then compiled, where rare faults show."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sims.engine.checker.dynamic.budget import Budget, quietly
from sims.engine.checker.dynamic.referee import CLOSE_MOVES, Playthrough, Referee, never_ends
from sims.engine.checker.dynamic.trials import Trial
from sims.engine.contract.game import Game
from sims.engine.contract.rewriting import ENDLESS_LOOP
from sims.engine.diagnostics.problems import DIFFERS, Problem, kind_of
from sims.engine.kernel.records import Lines
from sims.engine.runtime.batches import Crash, run_program
from sims.engine.runtime.bots import simulations_of
from sims.engine.runtime.results import outputs
from sims.engine.runtime.routes import Route
from sims.errors import BalanceError, GameError

RERUN_STEPS = 6_000_000  # for one game that is known to fail
MOST_COMPILED_GAMES = 20_000
Finding = tuple[Problem, Playthrough | None]


def playable(trial: Trial) -> bool | Problem:
    """False where the game's `conflict` refuses the rules, and a problem where making them fails."""
    try:
        _ = trial.rules
    except GameError as error:
        return replace(Problem.of("crash", error), game=trial.name())
    except BalanceError:
        return False
    return True


def findings(played: Playthrough) -> Iterator[Finding]:
    for problem in played.problems:
        yield replace(problem, game=played.trial.name(played.number)), played


def referee_games(
    trial: Trial, numbers: Sequence[int], steps: int, spins: bool = False
) -> tuple[list[Playthrough], float]:
    """Games up to the first fatal problem or the end of `steps`, and the steps that a move took."""
    games, budget = list[Playthrough](), Budget(steps, trial.game.source, spins)
    pace = 0.0
    for number in numbers:
        games.append(Playthrough(trial, number))
        with quietly():
            referee = Referee(games[-1])  # outside the count, as the first one also fills caches
        # Counting doubles the time. A flat game's loops all end, so its first game's pace will do for the others.
        if pace and not trial.game.everyday:
            with quietly():
                referee.play(most_moves=budget.left / pace)
            budget.left -= math.ceil(pace * len(games[-1].moves))
        else:
            with budget.counting(), quietly():
                referee.play()
            pace = budget.spent / max(1, len(games[0].moves))
        if budget.left <= 0 or any(problem.fatal for problem in games[-1].problems):
            break
    return games, budget.spent / max(1, sum(len(each.moves) for each in games))


def _traced(trial: Trial, number: int, program: Game | None = None) -> tuple[Lines, list[int]]:
    trace = np.empty(trial.game.move_limit, np.int64)
    row, job = run_program(program or trial.game, trial.batch(number), trace)
    return row, trace[: job["moves_made"]].tolist()


def _rerun(trial: Trial, crash: Crash, is_lowered: bool = False) -> Iterator[Finding]:
    """Compiled code knows no lines, so the game that failed is played again under the referee."""
    (played,), _ = referee_games(trial, [crash.number], RERUN_STEPS, spins=str(crash.error) == ENDLESS_LOOP)
    # A lowered game also stops when it merely needs more room.
    if not is_lowered and not any(problem.fatal for problem in played.problems):
        played.problems.append(Problem.of(kind_of(crash.error), trial.game.fault(crash.error)))
    yield from findings(played)


def _difference(played: Playthrough, row: Lines, moves: list[int]) -> str | None:
    for made, (own, other) in enumerate(zip(played.moves, moves, strict=False), 1):
        if own != other:
            del played.moves[made:]
            return f"move {made} is {own} in Python and {other} compiled"
    if len(played.moves) > len(moves) or (played.row is not None and len(played.moves) < len(moves)):
        return f"it ends after {len(moves)} moves compiled, and not in Python"
    if played.row is not None:
        lines = outputs(played.trial.game, played.trial.players)
        for line, own, other in zip(lines, played.row[:, 0], row[:, 0], strict=True):
            if not np.isclose(own, other, rtol=1e-5, equal_nan=True):
                return f"{line.name} is {own:g} in Python and {other:g} compiled"
    return None


def compare_with_compiled(played: Playthrough) -> Iterator[Finding]:
    """Play the same game compiled, which also finishes one that the referee had no steps left for."""
    trial = played.trial
    try:
        row, moves = _traced(trial, played.number)
    except Crash as crash:
        yield from _rerun(trial, crash)
        return
    if difference := _difference(played, row, moves):
        message = (
            f"Compiled, the game goes another way: {difference}. The usual causes are a whole number that passes "
            "2**63 on its way (or outgrows a narrow NumPy type), a negative power of a whole number, a loop over a "
            'set, and np.argsort on ties, for which kind="mergesort" keeps the order.'
        )
        problem = Problem(DIFFERS, trial.game.place_of("play"), message, fatal=False)
        yield replace(problem, game=trial.name(played.number)), played
    elif played.row is None and len(moves) == trial.game.move_limit and not row[1, 0]:
        yield from findings(Playthrough(trial, played.number, moves, row, [never_ends(trial)]))


def play_many(trial: Trial, most_moves: float, route: Route | None) -> Iterator[Finding]:
    """Compiled games, of about `most_moves` moves in all; for search, that counts the moves of its playouts."""
    if route and route.prepare(trial.batch(0)):
        return
    program = (route and route.program) or trial.game
    try:
        pilot = trial.with_bot("random") if simulations_of(trial.bot) else trial
        length = max(CLOSE_MOVES, *(len(_traced(pilot, number, program)[1]) for number in range(3)))
    except Crash as crash:
        yield from _rerun(pilot, crash, bool(route))
        return
    searched = trial is not pilot
    count = min(MOST_COMPILED_GAMES, int(most_moves / length / (int(trial.bot[5:]) * length / 2 if searched else 1)))
    try:
        rows, _ = run_program(program, trial.batch(0, max(count, not searched)), np.empty(0, np.int64))
        unfinished = np.flatnonzero(rows[1] == 0).tolist()
        for number in unfinished[:3]:  # a game may also have given up by itself, which is no fault
            row, moves = _traced(trial, number, program)
            if len(moves) == trial.game.move_limit:
                problem = never_ends(trial, f"{len(unfinished):,} of {rows.shape[1]:,} games did not end. This one was")
                yield from findings(Playthrough(trial, number, moves, row, [problem]))
                break
    except Crash as crash:
        yield from _rerun(trial, crash, bool(route))
