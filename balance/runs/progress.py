"""A progress bar, shown only where a person is watching and only once the work has taken a moment."""

import contextlib
import html
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from sims.engine.importing import importing

DELAY = 0.7
Listener = Callable[[float | None, str], object]  # takes the part that is done, if that is known, and a few words
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def is_watched() -> bool:
    return in_notebook() or (sys.stderr is not None and sys.stderr.isatty())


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


@dataclass
class _Unseen:
    """Takes the calls of a bar, and draws nothing."""

    total: float | None = None
    n: float = 0

    def __enter__(self) -> "_Unseen":
        return self

    def _ignore(self, *args: object, **named: object) -> None:
        return None

    __exit__ = close = refresh = set_postfix_str = update = _ignore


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
    listener = _listener.get()
    if not ((listener or is_watched()) if wanted is None else wanted):
        return _Unseen(options.get("total"))
    with importing():
        from balance.runs.bars import Bar, Relay
    if listener:
        return Relay(listener, delay=DELAY / 2, **options)
    if in_notebook():
        return Relay(_under_the_cell(), has_clock=True, delay=DELAY, **options).ticking()
    return Bar(delay=0 if wanted else DELAY, **options).ticking()


def between_bars() -> contextlib.AbstractContextManager[object]:
    """For writing to a terminal that may have a bar on it."""
    bars = sys.modules.get("balance.runs.bars")
    return bars.Bar.external_write_mode(sys.stderr) if bars else contextlib.nullcontext()


@contextlib.contextmanager
def waiting(words: str, wanted: bool | None = None) -> Iterator[None]:
    """A clock, for work that has nothing to count and may well be brief."""
    with progress_bar(False if wanted is False else None, desc=words, bar_format="{desc}: {elapsed}"):
        yield
