"""Machine code for a plain function and all that it calls: from memory, from the disk, or compiled now."""

import threading
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

from numba.core.compiler_lock import global_compiler_lock

from sims.engine.compiler import cache as disk
from sims.engine.compiler.addresses import SIGNATURE
from sims.engine.compiler.functions import compilable, compile_program
from sims.engine.compiler.reach import fingerprint, reach

_compiling = threading.RLock()
_programs: dict[str, Any] = {}


@cache
def key_of(entry: FunctionType) -> str:
    return fingerprint(reach(entry))


def _build(entry: FunctionType, signature: str) -> Any:
    for function in reach(entry):
        if not hasattr(function, "is_native"):
            compilable(function)
    built = compile_program(entry, signature, key_of(entry))
    disk.store(key_of(entry), built)
    return built


def _built(entry: Any, signature: str) -> Any:
    key = key_of(entry)
    if key not in _programs:
        with _compiling:
            if key not in _programs:
                _programs[key] = disk.fetch(key) or _build(entry, signature)
    return _programs[key]


def program(entry: Any, signature: str = SIGNATURE) -> Callable[..., Any]:
    """`entry`, compiled. It releases the GIL, and trusts its arguments to have the types of `signature`."""
    enter: Callable[..., Any] = _built(entry, signature).entry_point
    return enter


@cache
def program_address(entry: Any) -> int:
    """Where other programs can `call` `entry`."""
    built = _built(entry, SIGNATURE)
    with global_compiler_lock:
        return int(built.library.get_pointer_to_function(built.fndesc.llvm_func_name))
