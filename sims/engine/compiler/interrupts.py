"""Ctrl-C, put off until it is safe. In the middle of an import or a compile it would leave a library half set up."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from functools import partial

_waiting: list[Callable[[], object]] = []
_is_holding = False


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def take_interrupt() -> None:
    """A safe place for a Ctrl-C that has been put off."""
    if _waiting and _in_main_thread():
        handle = _waiting[0]
        _waiting.clear()
        handle()


@contextlib.contextmanager
def interrupts_held() -> Iterator[None]:
    """Within this block, Ctrl-C takes effect only in `take_interrupt`, or at the end."""
    global _is_holding
    handler = signal.getsignal(signal.SIGINT)
    if _is_holding or not _in_main_thread() or not callable(handler):
        yield
        return
    signal.signal(signal.SIGINT, lambda *details: _waiting.append(partial(handler, *details)))
    _is_holding = True
    try:
        yield
    finally:
        _is_holding = False
        signal.signal(signal.SIGINT, handler)
        take_interrupt()
