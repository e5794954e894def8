"""A limit on memory that is met while libraries load, which they would tell in their own words or not at all."""

import contextlib
import os
import sys
from collections.abc import Iterator

_AMPLE = 2 * 10**9  # bytes; under a higher limit, a failed import has another cause
_FOR_SCIPY = 90 * 10**6


def _memory_limit() -> int:
    if sys.platform == "win32":
        return _AMPLE
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return min(_AMPLE if limit == resource.RLIM_INFINITY else limit for limit in limits)


class _RoomForScipy:
    """OpenBLAS takes a buffer for each of its threads as it loads, and where there is no room it tries for ever."""

    @staticmethod
    def find_spec(name: str, *ignored: object) -> None:
        if name == "scipy":
            from sims.engine.compiler.numba_versions import has_room

            if not has_room(_FOR_SCIPY):
                raise MemoryError("There isn't enough memory to load SciPy. Raise this process's limit.")


@contextlib.contextmanager
def starting() -> Iterator[None]:
    limit = _memory_limit()  # now, as there may be no room to ask later
    if limit < _AMPLE and _RoomForScipy not in sys.meta_path:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        sys.meta_path.insert(0, _RoomForScipy)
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
