"""The places where chunks are played: threads of this process, any `concurrent.futures` executor, or Dask."""

from __future__ import annotations

import concurrent.futures as futures
import contextlib
import math
import pickle
import tempfile
import time
import uuid
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.runs.chunks import Chunk
from balance.runs.remote.clusters import is_dask_client
from balance.runs.remote.tasks import SAME_VERSION, Answer, task_of
from sims.errors import BalanceError

TASK_SECONDS = 0.25  # long enough to hide a task's overhead, which is a few milliseconds
TASK_SECONDS_A_SLOT = 0.01  # on a large cluster, longer: this process takes in every answer, one by one
TASK_BYTES = 2**23
RECOUNT_SECONDS = 2
IDLE_SECONDS = 120  # worker processes wait this long for the next run
Chunks = Sequence[Chunk[Any]]


class Pool:
    """Threads of this process, which share its games and its stop flag. `slots` chunks can be played at once."""

    def __init__(self, executor: Any, slots: int, stop: NDArray[np.int64]) -> None:
        self._executor, self._slots, self._stop = executor, slots, stop

    def slots(self) -> int:
        return self._slots

    def share_of_task(self, chunk: Chunk[Any]) -> float:
        """How much of one task `chunk` fills."""
        return 1

    def submit(self, chunks: Chunks) -> Any:
        with self._explained(RuntimeError):
            return self._submit(chunks)

    def _submit(self, chunks: Chunks) -> Any:
        return self._executor.submit(lambda: [chunk(self._stop) for chunk in chunks])

    def wait(self, future: Any, seconds: float) -> bool:
        with contextlib.suppress(TimeoutError, futures.CancelledError):
            if not future.done():
                future.exception(seconds)
        return bool(future.done())

    def results(self, chunks: Chunks, future: Any) -> list[Any]:
        with self._explained(futures.CancelledError, futures.BrokenExecutor):
            return list(future.result())

    def drop(self, future: Any) -> None:
        future.cancel()

    def close(self) -> None:
        """Stop the tasks that have begun. Threads need nothing more than their flag."""

    @contextlib.contextmanager
    def _explained(self, *kinds: type[BaseException]) -> Iterator[None]:
        try:
            yield
        except kinds as error:
            raise BalanceError(_explanation(error)) from error


def _explanation(error: BaseException) -> str:
    if isinstance(error, futures.BrokenExecutor):
        return (
            "A worker of the executor died, so the executor can't be used again. It may have been killed or run out of "
            'memory; or a script started processes outside `if __name__ == "__main__":`. Make a new executor.'
        )
    if isinstance(error, ImportError | AttributeError):
        return f"A worker can't run tabletop-balance ({error}). {SAME_VERSION}"
    if type(error).__name__ == "KilledWorker":
        return "Several workers in a row died on one part of this run. Their logs may say why; check their memory."
    reason = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    return f"The executor stopped before the run was over ({reason}). Check that it is still open, and run it again."


def _kind(chunk: Chunk[Any]) -> tuple[Any, ...]:
    return tuple((run.game, run.players, run.bots) for run in chunk.runs)


class RemotePool(Pool):
    """Workers in other processes. A task holds several chunks, each with a result of its own, so no sum changes."""

    def __init__(self, executor: Any, slots: int, stop: NDArray[np.int64]) -> None:
        super().__init__(executor, slots, stop)
        self._share_a_game: dict[tuple[Any, ...], float] = {}
        # Processes on this machine watch for a folder to vanish. Those of an unknown executor may never see it.
        is_local = isinstance(executor, futures.ProcessPoolExecutor) or type(executor).__module__.startswith("loky")
        self._lease = tempfile.TemporaryDirectory(prefix="balance-run-") if is_local else None

    def share_of_task(self, chunk: Chunk[Any]) -> float:
        return min(1, chunk.count * self._share_a_game.get(_kind(chunk), math.inf))

    def _submit(self, chunks: Chunks) -> Any:
        return self._executor.submit(pickle.loads, task_of(chunks, self._lease.name if self._lease else None))

    def _answer(self, future: Any) -> Answer | BalanceError:
        with self._explained(futures.CancelledError, futures.BrokenExecutor, ImportError, AttributeError, OSError):
            answer: Answer | BalanceError = future.result()
        return answer

    def results(self, chunks: Chunks, future: Any) -> list[Any]:
        answer = self._answer(future)
        if isinstance(answer, BalanceError):
            raise answer
        wanted_seconds = max(TASK_SECONDS, TASK_SECONDS_A_SLOT * self._slots)
        filled = max(answer.seconds / wanted_seconds, len(answer.results) / TASK_BYTES)
        if len(kinds := set(map(_kind, chunks))) == 1:
            self._share_a_game[kinds.pop()] = filled / sum(chunk.count for chunk in chunks)
        return list(pickle.loads(answer.results))

    def close(self) -> None:
        if self._lease:
            self._lease.cleanup()


class DaskPool(RemotePool):
    """A Dask cluster, which may grow or shrink, and which plays a lost worker's tasks again."""

    def __init__(self, executor: Any, slots: int, stop: NDArray[np.int64]) -> None:
        super().__init__(executor, slots, stop)
        if executor.asynchronous or executor.status != "running":
            raise BalanceError("executor takes a Dask Client that is open, and not asynchronous. Make a new one.")
        self._least = slots
        if not self._count_threads():
            warnings.warn("The Dask cluster has no workers. The run waits until one joins.", stacklevel=2)

    def _count_threads(self) -> int:
        with self._explained(Exception):
            threads: int = sum(self._executor.nthreads().values())
        self._slots, self._counted_at = max(threads, self._least), time.monotonic()
        return threads

    def slots(self) -> int:
        if time.monotonic() - self._counted_at > RECOUNT_SECONDS:
            self._count_threads()
        return self._slots

    def _submit(self, chunks: Chunks) -> Any:
        task = task_of(chunks, on_dask=True)
        with self._explained(Exception):
            # Answers are taken in order, but Dask would start the last of a burst of tasks first.
            return self._executor.submit(pickle.loads, task, key=f"balance-{uuid.uuid4().hex}", fifo_timeout="0ms")

    def _answer(self, future: Any) -> Answer | BalanceError:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        with self._explained(KilledWorker, FutureCancelledError, RuntimeError):
            return super()._answer(future)

    def drop(self, future: Any) -> None:
        future.release()  # which cancels it too, without waiting for the scheduler's reply


def pool_of(executor: Any, slots: int, stop: NDArray[np.int64]) -> Pool:
    """`slots` is the least to assume, as not every executor tells its size."""
    if is_dask_client(executor):
        return DaskPool(executor, slots, stop)
    slots = max(slots, getattr(executor, "_max_workers", None) or 0)
    # Not a subclass, which may run its tasks anywhere.
    return (Pool if type(executor) is futures.ThreadPoolExecutor else RemotePool)(executor, slots, stop)


def process_pool(slots: int, stop: NDArray[np.int64]) -> Pool:
    """Processes of this machine, for games in plain Python, which threads can only play in turn."""
    from loky import get_reusable_executor

    # This process has given any warning about the game already.
    executor = get_reusable_executor(
        slots, timeout=IDLE_SECONDS, initializer=warnings.simplefilter, initargs=("ignore",)
    )
    return RemotePool(executor, slots, stop)
