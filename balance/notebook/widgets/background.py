"""Does one job at a time away from the kernel's thread. A new job calls off the old one, and silences it."""

import atexit
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable

from balance.runs.progress import Listener, reported_to
from balance.runs.workers import Cancelled, cancelled_by
from sims.errors import BalanceError

Update = Callable[[], object]
Job = Iterable[Update]  # a generator: slow work between its yields, and quick changes of widgets in them
JOIN_SECONDS = 5  # nothing can interrupt a compile, and closing shouldn't wait for one
_runners: "weakref.WeakSet[Runner]" = weakref.WeakSet()


def in_background(asked: object) -> bool:
    """Whether to work on another thread. Colab wouldn't show what one draws."""
    if asked not in (None, True, False):
        raise BalanceError(f"background can't be {asked!r}: it takes True or False.")
    return "google.colab" not in sys.modules if asked is None else bool(asked)


def wait_for_the_closed() -> None:
    """Give the threads of closed runners a moment to end."""
    deadline = time.monotonic() + JOIN_SECONDS
    for runner in list(_runners):
        if runner.is_closed and (thread := runner.thread) not in (None, threading.current_thread()):
            thread.join(max(deadline - time.monotonic(), 0))


def _close_all() -> None:
    for runner in list(_runners):
        runner.close()
    wait_for_the_closed()


# Python waits for the games under way before it runs `atexit`, and aborts if it ends while a chart is being drawn.
getattr(threading, "_register_atexit", atexit.register)(_close_all)


class Runner:
    """Hold `lock` to change what a job's updates also change."""

    def __init__(self, background: bool, listener: Listener = lambda done, words: None) -> None:
        self.lock = threading.RLock()
        self._background, self._listener = background, listener
        self._cancel = threading.Event()
        self._waiting: tuple[Job, Callable[[Exception], object]] | None = None
        self.thread: threading.Thread | None = None
        self.is_closed = False
        _runners.add(self)

    def start(self, job: Job, on_error: Callable[[Exception], object]) -> None:
        with self.lock:
            if self.is_closed:
                return
            self.cancel()
            self._cancel = cancel = threading.Event()
            if self._background:
                self._waiting = job, on_error
                if self.thread is None:
                    self.thread = threading.Thread(target=self._serve, name="balance-explorer", daemon=True)
                    self.thread.start()
                return
        self._perform(job, on_error, cancel)

    def cancel(self) -> None:
        """Once this returns, no update of an earlier job is made."""
        with self.lock:
            self._cancel.set()
            self._waiting = None

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
            self.cancel()

    def _serve(self) -> None:
        """The thread ends when it has nothing to do, so a widget that was never closed holds none."""
        while True:
            with self.lock:
                waiting, self._waiting, cancel = self._waiting, None, self._cancel
                if waiting is None:
                    self.thread = None
                    return
            self._perform(*waiting, cancel)

    def _perform(self, job: Job, on_error: Callable[[Exception], object], cancel: threading.Event) -> None:
        def report(done: float | None, words: str) -> None:  # tqdm holds a lock of its own here, so take none
            if not cancel.is_set():
                self._listener(done, words)

        try:
            with cancelled_by(cancel), reported_to(report):
                for update in job:
                    with self.lock:
                        if cancel.is_set():
                            return
                        update()
        except Cancelled:
            pass
        except Exception as error:  # a traceback from a thread would land under some other cell, or nowhere
            with self.lock:
                if not cancel.is_set():
                    on_error(error)
