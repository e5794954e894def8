"""What is sent to a worker in another process, what the worker does with it, and what comes back."""

from __future__ import annotations

import contextlib
import hashlib
import io
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import sims
from balance.runs.chunks import Chunk, batch_of
from balance.runs.remote.packed_game import as_sent, different_on_worker, failed_on_worker, parcel_of, unpack
from balance.runs.spec import Run
from sims.engine.checked_play import compiled
from sims.engine.contract.game import Game
from sims.engine.memory import plain
from sims.engine.runtime.jobs import new_flag
from sims.errors import BalanceError, GameError

_IMPORTED = time.time()
WATCH_SECONDS = 0.05
SAME_VERSION = "Install the same version of tabletop-balance and of Python on every worker, and restart them."


@cache
def version() -> str:
    """The code that decides a result. A release number would not tell two installs from git apart."""
    folders = Path(sims.__file__).with_name("engine"), Path(__file__).parents[2]
    paths = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    if any(_IMPORTED < path.stat().st_mtime <= time.time() for path in paths):  # the old code may still be running
        return f"a build that was changed under process {os.getpid()}"
    code = b"".join(path.read_bytes() for path in paths).replace(b"\r\n", b"\n")  # as git checks it out on Windows
    return f"build {hashlib.sha256(code).hexdigest()[:12]} on Python {sys.version_info.major}.{sys.version_info.minor}"


class Answer(NamedTuple):
    results: bytes
    seconds: float


class _Packer(pickle.Pickler):
    def persistent_id(self, item: Any) -> Any:
        return parcel_of(item) if isinstance(item, Game) else None


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, parcel: Any) -> Game:
        return unpack(parcel)


class _Call:
    """Unpickling this calls `perform`."""

    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return perform, self._arguments


def _rules_hash(run: Run) -> bytes:
    return hashlib.sha256(plain.pack(run.rules).tobytes()).digest()


def task_of(chunks: Sequence[Chunk[Any]], lease: str | None = None, on_dask: bool = False) -> bytes:
    """Bytes that play `chunks` when given to `pickle.loads`, for as long as the folder `lease` exists.

    So a scheduler needs nothing installed, and a worker that lacks this package fails the task without dying of it.
    """
    runs = {id(run): run for chunk in chunks for run in chunk.runs}.values()
    work = io.BytesIO()
    _Packer(work).dump((chunks, [(run, _rules_hash(run)) for run in runs]))
    return pickle.dumps(_Call(version(), work.getvalue(), lease, on_dask))


def _wanted_by_dask() -> Callable[[], bool]:
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return lambda: task.state != "cancelled"


@contextlib.contextmanager
def _stop_flag(is_wanted: Callable[[], bool]) -> Iterator[NDArray[np.int64]]:
    """A flag that rises once the task isn't wanted. No executor stops a task that has begun."""
    stop, finished = new_flag(), threading.Event()

    def watch() -> None:
        while is_wanted():
            if finished.wait(WATCH_SECONDS):
                return
        stop[0] = 1

    watcher = threading.Thread(target=watch, name="balance-watch", daemon=True)
    watcher.start()
    try:
        yield stop
    finally:
        finished.set()
        watcher.join()


def _refuse_other_rules(run: Run, senders_hash: bytes) -> None:
    try:
        own_hash = _rules_hash(run)
    except BalanceError as error:  # the sender made these rules with no fault
        raise failed_on_worker(str(error)) from None
    if own_hash != senders_hash:
        raise different_on_worker(run.game)


def _play(work: bytes, stop: NDArray[np.int64]) -> Answer:
    chunks, runs = _Unpacker(io.BytesIO(work)).load()
    for run, rules_hash in runs:
        _refuse_other_rules(run, rules_hash)
        compiled(run.game, batch_of(run, 0, 0))
    start = time.perf_counter()
    results = pickle.dumps([chunk(stop) for chunk in chunks], protocol=5)
    return Answer(results, time.perf_counter() - start)


def perform(theirs: str, *task: Any) -> Answer | BalanceError:
    """Do a task on a worker. A fault is returned, as one that is raised would fill the worker's log."""
    if theirs != version():
        return BalanceError(f"A worker has {version()}, but this program has {theirs}. {SAME_VERSION}")
    work, lease, on_dask = task
    try:
        with _stop_flag(_wanted_by_dask() if on_dask else lambda: lease is None or os.path.isdir(lease)) as stop:
            return _play(work, stop)
    except InterruptedError:
        return BalanceError("The executor called off part of this run. Run it again.")
    except BalanceError as error:
        return (GameError if isinstance(error, GameError) else BalanceError)(as_sent(str(error)))
