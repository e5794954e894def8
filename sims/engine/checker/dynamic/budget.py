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

        def spent_or_spinning(frame: FrameType, own: bool) -> None:
            # Not in a script itself, which the garbage collector may be closing: the next move is soon enough.
            code = frame.f_code
            if left < 0 and (not code.co_flags & inspect.CO_GENERATOR if own else code.co_name == "next_seat"):
                raise _Spent
            if spins and left % SPINNING == 0:
                _stop_spinning(self._source, frame)

        def on_line(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal left
            if event == "line" and ((left := left - 1) < 0 or spins):
                spent_or_spinning(frame, True)
            return on_line

        def on_call(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal left
            if (name := frame.f_code.co_filename) in files:
                return on_line
            # Libraries are free and never cut short: what they run depends on caches and on the garbage collector.
            if name.startswith(_ENGINE) and ((left := left - 1) < 0 or spins):
                spent_or_spinning(frame, False)
            return None

        debugger = sys.gettrace()
        sys.settrace(on_call)
        try:
            yield
        except _Spent:
            pass
        finally:
            sys.settrace(debugger)
            self.left = left
