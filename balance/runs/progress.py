"""A progress bar, shown only where a person is watching and only once the work has taken a moment."""

import contextlib
import html
import io
import sys
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from tqdm import tqdm

from sims.engine.compiler.interrupts import interrupts_held

DELAY = 0.7
TICK = 0.5  # seconds
Listener = Callable[[float | None, str], object]  # takes the part that is done, if that is known, and a few words
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def is_watched() -> bool:
    return in_notebook() or all(stream is not None and stream.isatty() for stream in (sys.stdout, sys.stderr))


@contextlib.contextmanager
def reported_to(listener: Listener) -> Iterator[None]:
    """Within this block and this thread, progress goes to `listener` and no bar is drawn."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def progress_html(done: float | None, words: str) -> str:
    value = "" if done is None else f' value="{done:.3f}"'
    return f"<progress{value}></progress> {html.escape(words)}"


class _Bar(tqdm):  # type: ignore[type-arg]
    """A bar whose clock can go on while nothing is counted, as in a compile or one long game."""

    # tqdm's own pair of locks, which its monitor thread shares, stays taken if Ctrl-C comes at the wrong moment.
    _lock, monitor_interval = threading.RLock(), 0

    def __init__(self, **options: Any) -> None:
        self._turn, self._closed = threading.RLock(), threading.Event()
        super().__init__(leave=False, **{"miniters": 0, **options})

    def ticking(self) -> "_Bar":
        def tick() -> None:
            while not self._closed.wait(TICK):
                self.update(0)

        if not self.disable:
            with contextlib.suppress(RuntimeError):  # no room for a thread
                threading.Thread(target=tick, name="balance-progress", daemon=True).start()
        return self

    def update(self, n: Any = 1) -> bool | None:
        with self._turn:
            return super().update(n)

    def refresh(self, *args: Any, **named: Any) -> Any:
        with interrupts_held():  # it takes and frees the lock by hand
            return super().refresh(*args, **named)

    def close(self) -> None:
        self._closed.set()
        with interrupts_held(), self._turn:
            super().close()


class _Relay(_Bar):
    """Counts as tqdm does, and tells a listener where tqdm would draw."""

    def __init__(self, listener: Listener, has_clock: bool = False, **options: Any) -> None:
        self._tell, self._has_clock = listener, has_clock
        super().__init__(file=io.StringIO(), **options)

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        count = f"{self.n:,.0f} of {self.total:,.0f} {self.unit.strip()}" if self.total and self.unit != "it" else ""
        clock = f"{self.format_dict['elapsed']:.0f} s" if self._has_clock else ""
        words = ", ".join(filter(None, [self.desc, str(self.postfix or ""), count, clock]))
        self._tell(min(self.n / self.total, 1) if self.total else None, words if msg is None else msg)


def _under_the_cell() -> Listener:
    """Plain output that ends up empty. A widget would leave "model not found" in a saved notebook."""
    from IPython.display import DisplayHandle

    output, is_shown = DisplayHandle(), False

    def show(done: float | None, words: str) -> None:
        nonlocal is_shown
        forms = {"text/html": progress_html(done, words), "text/plain": words} if words else {"text/plain": ""}
        (output.update if is_shown else output.display)(forms, raw=True)  # type: ignore[no-untyped-call]
        is_shown = True

    return show


def progress_bar(wanted: bool | None, **options: Any) -> Any:
    """A tqdm bar; `wanted=None` leaves it to whether anyone is watching."""
    if (listener := _listener.get()) and wanted is not False:
        return _Relay(listener, delay=DELAY / 2, **options)
    shown = is_watched() if wanted is None else wanted
    if shown and in_notebook():
        return _Relay(_under_the_cell(), has_clock=True, delay=DELAY, **options).ticking()
    return _Bar(disable=not shown, delay=0 if wanted else DELAY, **options).ticking()


@contextlib.contextmanager
def waiting(words: str, wanted: bool | None = None) -> Iterator[None]:
    """A clock, for work that has nothing to count and may well be brief."""
    with progress_bar(False if wanted is False else None, desc=words, bar_format="{desc}: {elapsed}"):
        yield
