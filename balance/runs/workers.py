"""Plays chunks on threads or on an executor, and hands back their results in order."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, TypeVar

from balance.runs.chunks import Chunk, batch_of
from balance.runs.cost import seconds_a_game
from balance.runs.memory import explain_lack_of_memory
from balance.runs.progress import progress_bar
from balance.runs.remote.executors import Pool, pool_of, process_pool
from balance.runs.spec import Run
from sims.engine.checked_play import compiled, is_interpreted
from sims.engine.runtime.jobs import new_flag

POLL_SECONDS = 0.02
TASKS_A_SLOT = 4  # results are taken in order, so a slow task must not leave the other workers idle
WORTH_PROCESSES = 3.0  # seconds of interpreted play; processes take about that long to start
T = TypeVar("T")
_cancel: ContextVar[threading.Event | None] = ContextVar("cancel", default=None)


class Cancelled(BaseException):
    """The work was called off through `cancelled_by`. Like Ctrl-C, it passes through `except Exception`."""


@contextlib.contextmanager
def cancelled_by(event: threading.Event) -> Iterator[None]:
    """Within this block and this thread, any run raises `Cancelled` as soon as `event` is set."""
    token = _cancel.set(event)
    try:
        yield
    finally:
        _cancel.reset(token)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def stop_if_cancelled() -> None:
    if (cancel := _cancel.get()) and cancel.is_set():
        raise Cancelled


def _wait(pool: Pool, future: Any) -> None:
    stop_if_cancelled()
    while not pool.wait(future, POLL_SECONDS):
        stop_if_cancelled()


class Workers:
    """The workers and the progress bar of one call. Leaving the block stops all that they still play."""

    def __init__(self, workers: int | None = None, executor: Any = None, progress: bool | None = None) -> None:
        self.count = workers or core_count()
        self.games_played, self.progress = 0, progress
        self.stop = new_flag()
        self._threads = ThreadPoolExecutor(self.count, thread_name_prefix="balance")
        self._local = Pool(self._threads, self.count, self.stop)
        self._pool = self._local if executor is None else pool_of(executor, self.count, self.stop)
        self._unfinished: set[Any] = set()
        self._bar = progress_bar(progress, total=1, unit=" games", unit_scale=True)
        self._expected = 0
        self._interpreted_seconds = 0.0

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.stop[0] = 1
        for future in list(self._unfinished):
            self._drop(future)
        self._pool.close()
        self._threads.shutdown(cancel_futures=True)
        self._bar.close()
        explain_lack_of_memory(error)

    def expect(self, games: int) -> None:
        """Add games to the bar's total."""
        self._expected += games
        self._bar.total = self._expected

    def _choosing_pool(self, chunks: Iterable[Chunk[T]]) -> Iterator[Chunk[T]]:
        """Move to processes once there is enough interpreted play to pay for them."""
        for chunk in chunks:
            run = chunk.runs[0]
            if self._pool is self._local and self.count > 1 and chunk.start == 0 and is_interpreted(run.game):
                self._interpreted_seconds += len(chunk.runs) * run.games * seconds_a_game(run.game, run.rules, run.bots)
                if self._interpreted_seconds > WORTH_PROCESSES and not multiprocessing.current_process().daemon:
                    self._pool = process_pool(self.count, self.stop)
            yield chunk

    def _tasks(self, chunks: Iterable[Chunk[T]]) -> Iterator[list[Chunk[T]]]:
        task: list[Chunk[T]] = []
        filled = 0.0
        for chunk in chunks:
            share = self._pool.share_of_task(chunk)
            if task and filled + share > 1:
                yield task
                task, filled = [], 0
            task.append(chunk)
            filled += share
        if task:
            yield task

    def _submit(self, task: list[Chunk[T]]) -> Any:
        # Here, so that Ctrl-C can interrupt a compile, and a game that won't compile is never sent anywhere.
        for run in {id(run): run for chunk in task for run in chunk.runs}.values():
            run.seated(self)
            compiled(run.game, batch_of(run, 0, 0))
        future = self._pool.submit(task)
        self._unfinished.add(future)
        return future

    def _drop(self, future: Any) -> None:
        if future in self._unfinished:
            self._unfinished.remove(future)
            self._pool.drop(future)

    def call(self, work: Callable[[Any], T], run: Run) -> T:
        """Do `work(stop)` on a thread of this process."""
        compiled(run.game)
        future = self._threads.submit(work, self.stop)
        _wait(self._local, future)
        return future.result()

    def side_by_side(self, tasks: Sequence[Callable[[], T]], brief: bool = False) -> list[T]:
        """Do tasks that watch `stop`, on threads of this process. If they are `brief`, this thread does the first."""
        futures = [self._threads.submit(task) for task in tasks[brief:]]
        results = [task() for task in tasks[:brief]]
        stop_if_cancelled()
        for future in futures:
            _wait(self._local, future)
        return results + [future.result() for future in futures]

    def play(self, chunks: Iterable[Chunk[T]]) -> Iterator[tuple[Chunk[T], T]]:
        """Each chunk with its result. Only a few for each worker are under way at once, so memory stays flat."""
        waiting = self._tasks(self._choosing_pool(chunks))
        under_way: deque[tuple[list[Chunk[T]], Any, Pool]] = deque()
        try:
            while True:
                while len(under_way) < TASKS_A_SLOT * self._pool.slots() and (fresh := next(waiting, None)):
                    under_way.append((fresh, self._submit(fresh), self._pool))
                if not under_way:
                    return
                task, future, pool = under_way[0]
                _wait(pool, future)
                results = pool.results(task, future)
                self._drop(under_way.popleft()[1])
                for chunk, result in zip(task, results, strict=True):
                    self.games_played += chunk.count * len(chunk.runs)
                    self._bar.update(chunk.count * len(chunk.runs))
                    yield chunk, result
        finally:
            for _, future, _ in under_way:
                self._drop(future)
