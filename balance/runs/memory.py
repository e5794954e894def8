"""How much memory there is, and running out of it in a designer's words."""

import contextlib
import errno
import re
from collections.abc import Iterator
from pathlib import Path

from sims.errors import BalanceError

# A thread's stack, or a library that is loaded late, is often the first thing to fail.
_SYMPTOMS = re.compile(r"can't start new thread|failed to map segment|[Cc]annot allocate memory|std::bad_alloc")


def free_memory() -> int:
    import psutil

    free: int = psutil.virtual_memory().available
    with contextlib.suppress(OSError, ValueError):  # a container's limit, which psutil doesn't see
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    if hasattr(psutil, "RLIMIT_AS"):  # this process's own, as ulimit sets them
        process = psutil.Process()
        for kind, used in ((psutil.RLIMIT_AS, "vms"), (psutil.RLIMIT_DATA, "data")):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                free = min(free, max(limit - getattr(process.memory_info(), used, 0), 0))
    return free


def _is_lack_of_memory(error: BaseException | None, depth: int = 4) -> bool:
    """A pool, a compile or a game may report it as its own failure."""
    if error is None or depth == 0:
        return False
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return True
    is_said = isinstance(error, RuntimeError | ImportError | OSError) and _SYMPTOMS.search(str(error))
    return bool(is_said) or _is_lack_of_memory(error.__cause__ or error.__context__, depth - 1)


def explain_lack_of_memory(error: BaseException | None) -> None:
    if isinstance(error, Exception) and _is_lack_of_memory(error):
        raise BalanceError(
            "There isn't enough memory for this. Ask for fewer games or workers, or a smaller search; "
            "estimate keeps no rows. If this process has a memory limit, raise it."
        ) from None


@contextlib.contextmanager
def within_memory() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        explain_lack_of_memory(error)
        raise
