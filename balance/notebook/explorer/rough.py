"""A rough answer while a game is compiled: the first rows of its run, played in plain Python."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait

import numpy as np

from balance.notebook.explorer.question import Question, Stage, stages
from balance.notebook.widgets.background import Runner, Update
from balance.runs.chunks import batch_of
from balance.runs.frames import FrameBuilder, frame_attrs
from balance.runs.progress import progress_bar
from balance.runs.spec import Run
from balance.runs.workers import POLL_SECONDS, stop_if_cancelled
from sims.engine.checked_play import compiled
from sims.engine.contract.game import Game
from sims.engine.contract.loading import built_in_games, reference
from sims.engine.kernel.records import Lines
from sims.engine.runtime.batches import run_interpreted
from sims.engine.runtime.jobs import new_flag
from sims.errors import GameError

MOST_GAMES, ENOUGH_GAMES = 500, 20
SECONDS, SECONDS_FOR_ENOUGH = 0.6, 1.2
SECONDS_TO_LOAD = 0.4  # a program that is in the cache
_compiles: dict[tuple[Game, frozenset[str], bool], Future[None]] = {}


def _first_rows(game: Game, run: Run, most: int) -> list[Lines]:
    rows, stop, started = list[Lines](), new_flag(), time.monotonic()
    alarm = threading.Timer(SECONDS_FOR_ENOUGH, stop.fill, [1])
    alarm.start()
    try:
        while len(rows) < most and (len(rows) < ENOUGH_GAMES or time.monotonic() < started + SECONDS):
            stop_if_cancelled()
            row, _ = run_interpreted(game, batch_of(run, len(rows), 1, stop), np.empty(0, np.int64))
            if stop[0]:
                break
            rows.append(row)
    except GameError:
        # A flat state may go with everyday moves. Any true fault is for the check to tell, which does it better.
        return [] if game.everyday else _first_rows(game.as_everyday(), run, most)
    finally:
        alarm.cancel()
    return rows


def _rough(question: Question, run: Run) -> Iterator[Stage]:
    most = min(MOST_GAMES, stages(question.games)[0] // 2) if question.games else MOST_GAMES
    if rows := _first_rows(run.game, run, most):
        builder, plan = FrameBuilder([run], len(rows)), question.plan()
        builder.put(run, 0, np.hstack(rows))
        frame = builder.frame()
        frame.attrs.update(frame_attrs(plan, [plan.run(run.players, len(rows))]))
        yield Stage(question, frame, len(rows), None)


def _compiling(run: Run) -> Future[None]:
    """On a thread of its own, as nothing can interrupt it, and the controls are to go on answering."""
    done = Future[None]()

    def job() -> Iterator[Update]:
        compiled(run.game, batch_of(run, 0, 0))
        done.set_result(None)
        yield from ()

    Runner(background=True).start(job(), done.set_exception)
    return done


def until_compiled(question: Question) -> Iterator[Stage]:
    """A rough stage if there is a wait; it ends when the programs are ready. Bots that think would finish no game."""
    run = question.plan().run(question.players, games=1)
    if not set(run.bots) <= {"random", *run.game.bots}:
        return
    key = run.game, frozenset(run.bots), bool(run.setting)
    # An edited game is sure to need a compile, which would slow the rough games down by half if it began now.
    is_new = reference(question.game) not in built_in_games() and all(game is not run.game for game, *_ in [*_compiles])
    if is_new:
        yield from _rough(question, run)
    if key not in _compiles or (_compiles[key].done() and _compiles[key].exception()):
        _compiles[key] = _compiling(run)
    ready = _compiles[key]
    if not is_new and wait([ready], SECONDS_TO_LOAD).not_done:
        yield from _rough(question, run)
    with progress_bar(None, desc="compiling the game") as bar:
        while wait([ready], POLL_SECONDS).not_done:
            stop_if_cancelled()
            bar.update(0)
    ready.result()
