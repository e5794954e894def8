"""Compiled programs on disk. A file that is missing, damaged or can't be written only costs a compile."""

import contextlib
import hashlib
import os
import pickle
import sys
import tempfile
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

MOST_PROGRAMS = 300


def cache_folder() -> Path:
    chosen = os.environ.get("TABLETOP_BALANCE_CACHE") or platformdirs.user_cache_dir("tabletop-balance")
    return Path(os.path.expanduser(chosen))


def _path(key: str) -> Path:
    machine = cpu_target.target_context.codegen().magic_tuple()
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    switches = numba.config.BOUNDSCHECK, int(numba.config.OPT)
    return cache_folder() / f"{hashlib.sha256(repr((key, machine, versions, switches)).encode()).hexdigest()[:40]}.bin"


def _seal(path: Path, body: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + body).digest()


def read(key: str) -> bytes | None:
    """What was written under `key`, if it is still there and whole."""
    path = _path(key)
    try:
        content = path.read_bytes()
    except OSError:
        return None
    if content[:32] != _seal(path, content[32:]):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return content[32:]


def fetch(key: str) -> Any:
    """The program that was stored under `key`, or None."""
    if (body := read(key)) is None:
        return None
    with global_compiler_lock:
        rtsys.initialize(cpu_target.target_context)
        return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(body))


def store(key: str, program: Any) -> None:
    if program.library.has_dynamic_globals:  # it holds addresses of this process, such as a huge table's
        return
    with global_compiler_lock:
        *parts, environments = program._reduce()
        # A game's functions never use theirs, which name modules that no other process could import.
        needed = tuple(each for each in environments if each.globals["__name__"].startswith("numba."))
        body = serialize.dumps((*parts, needed))
    write(key, body)


def write(key: str, body: bytes) -> None:
    path = _path(key)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            whole = Path(scratch, "program")
            whole.write_bytes(_seal(path, body) + body)
            whole.replace(path)
        programs = sorted(path.parent.glob("[0-9a-f]" * 40 + ".bin"), key=lambda each: each.stat().st_mtime)
        for unused in programs[:-MOST_PROGRAMS]:
            unused.unlink()
