"""How large libraries are imported."""

import contextlib
import gc
from collections.abc import Iterator

from sims.engine.compiler.interrupts import interrupts_held


@contextlib.contextmanager
def importing() -> Iterator[None]:
    """Safe from Ctrl-C, and without the garbage collector, which would search the new modules over and over."""
    was_collecting = gc.isenabled()
    with interrupts_held():
        gc.disable()
        try:
            yield
        finally:
            if was_collecting:
                if not gc.get_freeze_count():  # this files all that is new as old, with no search
                    gc.freeze()
                    gc.unfreeze()
                gc.enable()
