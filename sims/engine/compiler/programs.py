"""Machine code for a plain function and all that it calls: from memory, from the disk, or compiled now."""

import threading
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

from sims.engine.compiler import cache as disk
from sims.engine.compiler.addresses import SIGNATURE
from sims.engine.compiler.interrupts import interrupts_held
from sims.engine.compiler.machine_code import MachineCode, Program
from sims.engine.compiler.numba_versions import compile_program
from sims.engine.compiler.reach import fingerprint, reach

_compiling = threading.RLock()
_programs: dict[str, Program] = {}


@cache
def key_of(entry: FunctionType) -> str:
    return fingerprint(reach(entry))


def _fetch_or_build(entry: FunctionType, signature: str, key: str) -> Program:
    if stored := disk.read(key):
        return MachineCode.from_bytes(stored).load()
    built = compile_program(entry, signature)
    if not isinstance(built, MachineCode):
        return built
    if built.is_portable:
        disk.write(key, built.to_bytes())
    return built.load()


def _built(entry: Any, signature: str) -> Program:
    key = key_of(entry)
    if key not in _programs:
        with _compiling, interrupts_held():
            if key not in _programs:
                _programs[key] = _fetch_or_build(entry, signature, key)
    return _programs[key]


def is_compiled(entry: Any) -> bool:
    return key_of(entry) in _programs or disk.has(key_of(entry))


def program(entry: Any, signature: str = SIGNATURE) -> Callable[..., Any]:
    """`entry`, compiled. It releases the GIL, and trusts its arguments to have the types of `signature`."""
    return _built(entry, signature).call


def program_address(entry: Any) -> int:
    """Where other programs can `call` `entry`."""
    return _built(entry, SIGNATURE).address()
