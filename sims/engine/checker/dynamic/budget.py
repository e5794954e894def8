"""A limit on interpreted play. It counts lines and calls, since a clock would give another verdict on every run."""

import contextlib
import inspect
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from sims.engine.contract.rewriting import ENDLESS_LOOP, ROUNDS
from sims.engine.contract.source import Source
from sims.engine.diagnostics.problems import Slip

SPINNING = 20_000
_ENGINE = str(Path(__file__).parents[2])


class _Spent(BaseException):
    """Passes through a game's `except Exception`."""


def _stop_spinning(source: Source, frame: FrameType | None) -> None:
    while frame:
        filename = frame.f_code.co_filename
        for name, rounds in frame.f_locals.items() if filename in source.code else ():
            if name.startswith(ROUNDS) and rounds > SPINNING:
                above = source.code[filename].split("\n")[: frame.f_lineno]
                indent = int(name.removeprefix(ROUNDS))
                line = max(number for number, text in enumerate(above, 1) if text.startswith("while", indent))
                raise Slip("never ends", "", ENDLESS_LOOP, source.place(filename, line))
        frame = frame.f_back


def quietly() -> contextlib.AbstractContextManager[Any]:
    """For a game that prints as it is played."""
    return contextlib.redirect_stdout(io.StringIO())


class Budget:
    """With `spins`, some while loop is known to reach its limit, and is blamed without the wait for that."""

    def __init__(self, steps: int, source: Source, spins: bool = False) -> None:
        self.steps, self.left, self._source, self._spins = steps, steps, source, spins

    @property
    def spent(self) -> int:
        return self.steps - self.left

    @contextlib.contextmanager
    def counting(self) -> Iterator[None]:
        """Runs the block until it ends or the steps are spent, and says nothing of which."""
        files, left, spins = self._source.code, self.left, self._spins

        def step(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal left
            name = frame.f_code.co_filename
            own = name in files
            # Libraries are free and never cut short: what they run depends on caches and on the garbage collector.
            if event == "line" or (not own and name.startswith(_ENGINE)):
                self.left = left = left - 1
                # Not in a script itself, which the garbage collector may be closing: the next move is soon enough.
                can_stop = (
                    not frame.f_code.co_flags & inspect.CO_GENERATOR if own else frame.f_code.co_name == "next_seat"
                )
                if left < 0 and can_stop:
                    raise _Spent
                if spins and left % SPINNING == 0:
                    _stop_spinning(self._source, frame)
            return step if own else None

        debugger = sys.gettrace()
        sys.settrace(step)
        try:
            yield
        except _Spent:
            pass
        finally:
            sys.settrace(debugger)
