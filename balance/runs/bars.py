"""tqdm's bars, made safe from Ctrl-C. Only work that somebody watches waits for their import."""

import contextlib
import io
import threading
from collections.abc import Callable
from typing import Any

from tqdm import tqdm

from sims.engine.compiler.interrupts import interrupts_held

TICK = 0.5  # seconds


class Bar(tqdm):  # type: ignore[type-arg]
    """A bar whose clock can go on while nothing is counted, as in a compile or one long game."""

    # tqdm's own pair of locks, which its monitor thread shares, stays taken if Ctrl-C comes at the wrong moment.
    _lock, monitor_interval = threading.RLock(), 0

    def __init__(self, **options: Any) -> None:
        self._turn, self._closed = threading.RLock(), threading.Event()
        super().__init__(leave=False, **{"miniters": 0, **options})

    def ticking(self) -> "Bar":
        def tick() -> None:
            while not self._closed.wait(TICK):
                self.update(0)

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


class Relay(Bar):
    """Counts as tqdm does, and tells a listener where tqdm would draw."""

    def __init__(
        self, listener: Callable[[float | None, str], object], has_clock: bool = False, **options: Any
    ) -> None:
        self._tell, self._has_clock = listener, has_clock
        super().__init__(file=io.StringIO(), **options)

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        count = f"{self.n:,.0f} of {self.total:,.0f} {self.unit.strip()}" if self.total and self.unit != "it" else ""
        clock = f"{self.format_dict['elapsed']:.0f} s" if self._has_clock else ""
        words = ", ".join(filter(None, [self.desc, str(self.postfix or ""), count, clock]))
        self._tell(min(self.n / self.total, 1) if self.total else None, words if msg is None else msg)
