"""A limit on memory that is met while the libraries load, when none of them can be used yet."""

import contextlib
import os
import sys
from collections.abc import Iterator

_AMPLE = 2 * 10**9  # bytes; under a higher limit, a failed import has another cause


def _memory_limit() -> int:
    if sys.platform == "win32":
        return _AMPLE
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return min(_AMPLE if limit == resource.RLIM_INFINITY else limit for limit in limits)


@contextlib.contextmanager
def starting() -> Iterator[None]:
    limit = _memory_limit()  # now, as there may be no room to ask later
    if limit < _AMPLE:  # each of its threads takes a buffer, and where there is no room it tries for ever
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        yield
    except (ImportError, MemoryError, OSError, SystemError) as error:
        if limit >= _AMPLE or isinstance(error, ModuleNotFoundError):
            raise
        message = (
            f"There isn't enough memory to start: this process may use only {limit / 1e6:,.0f} MB. "
            f"Raise its limit to {_AMPLE / 1e9:g} GB or more."
        )
        is_command = os.path.basename(sys.argv[0]) == "balance" or sys.orig_argv[1:3] == ["-m", "balance"]
        raise (SystemExit if is_command else MemoryError)(message) from None
