"""Compiled code on disk. A file that is missing, damaged or can't be written only costs a compile."""

import contextlib
import hashlib
import os
import sys
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import llvmlite
import numpy as np
import platformdirs

from sims.engine.compiler.llvm import processor

MOST_FILES = 300  # on each shelf
PROGRAMS, MODULES = "", "modules"  # the shelves, which are folders


def cache_folder() -> Path:
    chosen = os.environ.get("TABLETOP_BALANCE_CACHE") or platformdirs.user_cache_dir("tabletop-balance")
    return Path(os.path.expanduser(chosen))


def _numba_version() -> str:
    """Without importing it, and as a rule without the slow search of every package's details."""
    with contextlib.suppress(OSError, ValueError):
        if (found := find_spec("numba")) and found.origin:
            return Path(found.origin).with_name("_version.py").read_text()
    from importlib import metadata

    return str([each.version for each in metadata.distributions(name="numba")][:1])


@cache
def _toolchain() -> str:
    """All but the source that decides the machine code."""
    switches = [os.environ.get(f"NUMBA_{name}") for name in ("BOUNDSCHECK", "OPT", "ENABLE_AVX")]
    return repr((processor(), sys.version, _numba_version(), llvmlite.__version__, np.__version__, switches))


def _path(key: str, shelf: str = PROGRAMS) -> Path:
    return cache_folder() / shelf / f"{hashlib.sha256(f'{key} {_toolchain()}'.encode()).hexdigest()[:40]}.bin"


def _seal(path: Path, body: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + body).digest()


def has(key: str) -> bool:
    return os.path.exists(_path(key))


def read(key: str, shelf: str = PROGRAMS) -> bytes | None:
    """What was written under `key`, if it is still there and whole."""
    path = _path(key, shelf)
    try:
        content = path.read_bytes()
    except OSError:
        return None
    if content[:32] != _seal(path, content[32:]):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return content[32:]


def write(key: str, body: bytes, shelf: str = PROGRAMS) -> None:
    path = _path(key, shelf)
    with contextlib.suppress(OSError):
        for folder in (cache_folder(), path.parent):  # a parent that is made on the way is open to all
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            whole = Path(scratch, "program")
            whole.write_bytes(_seal(path, body) + body)
            whole.replace(path)
        files = sorted(path.parent.glob("[0-9a-f]" * 40 + ".bin"), key=lambda each: each.stat().st_mtime)
        for unused in files[:-MOST_FILES]:
            unused.unlink()
