"""Compiles in the best way that the installed Numba allows, and tells Numba's faults from a game's."""

import re
import sys
import warnings
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from sims.engine.compiler.addresses import finder
from sims.engine.compiler.faults import CompileFault, fault_in
from sims.engine.compiler.instructions import count_bits
from sims.engine.compiler.machine_code import MachineCode, Program
from sims.engine.memory.layout import Field, Layout
from sims.errors import BalanceError

OLDEST, NEWEST = (0, 61), (0, 68)  # that have been tried
_ADVICE = f'pip install "numba>={OLDEST[0]}.{OLDEST[1]},<{NEWEST[0]}.{NEWEST[1] + 1}"'
_REFUSALS = ("store:", "call:", "print", "recursion:")  # our own, of what Numba would accept
_LEAST_ROOM = 200 << 20  # bytes
Way = Callable[[FunctionType, str], MachineCode | Program]
_has_fallen_back = False


class NumbaFault(BalanceError):
    """This Numba can't compile anything of ours."""

    __module__ = "balance"


def _linked(entry: FunctionType, signature: str) -> MachineCode:
    from sims.engine.compiler.functions import link_program

    return link_program(entry, signature)


def _jitted(entry: FunctionType, signature: str) -> Program:
    from sims.engine.compiler.public_numba import jit_program

    return jit_program(entry, signature)


def _compile(way: Way, entry: FunctionType, signature: str) -> MachineCode | Program:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from sims.engine.compiler.registration import register_natives

        register_natives()
        return way(entry, signature)


_sample_at = finder(Layout("Sample", (Field("bits", int),)))


def _sample_bits(sample: Any) -> int:
    if sample.bits < 0:
        raise LookupError("negative")
    return count_bits(sample.bits)


def _sample(address: int, out: Any) -> int:
    out[1] = _sample_bits(_sample_at(address))
    return len(out)


@cache
def _failure_of(way: Way) -> Exception | None:
    """What goes wrong with a small program of our own, if anything does."""
    try:
        built = _compile(way, _sample, "(int64, int64[::1])")  # type: ignore[arg-type]
        call = (built.load() if isinstance(built, MachineCode) else built).call
        words = np.array([0b1011, 0, -1])
        if call(words.ctypes.data, words) == words[1] == 3:
            call(words[2:].ctypes.data, words)
    except Exception as error:
        return None if repr(error) == "LookupError('negative')" else error
    return ArithmeticError("A trial program gave the wrong answer.")


def _version() -> str:
    try:
        import numba
    except Exception as error:
        raise NumbaFault(f"Numba can't be imported, so no game can be compiled: {error}\nTry: {_ADVICE}") from error
    return str(numba.__version__)


def _is_known() -> bool:
    return OLDEST <= tuple(map(int, re.findall(r"\d+", _version())[:2])) <= NEWEST


def _fall_back(entry: FunctionType, signature: str, fault: Exception | None) -> MachineCode | Program:
    global _has_fallen_back
    if failure := _failure_of(_jitted):
        raise fault or NumbaFault(
            f"tabletop-balance can't compile with Numba {_version()}. Nothing is wrong with your game. "
            f"Install a Numba that it knows, and start Python again: {_ADVICE}"
        ) from failure
    try:
        built = _compile(_jitted, entry, signature)
    except Exception as error:
        raise fault or fault_in(entry, error) from error
    if not _has_fallen_back:
        _has_fallen_back = True
        warnings.warn(
            f"With Numba {_version()}, games are compiled in a slower way, and again in every process. "
            f"The results are the same. For full speed: {_ADVICE}",
            stacklevel=2,
        )
    return built


def has_room(size: int) -> bool:
    """Under the process's limit on memory. Some libraries end the process when they meet it, or wait for ever."""
    if sys.platform == "linux":
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            import psutil

            return bool(limit - psutil.Process().memory_info().vms >= size)
    return True


def compile_program(entry: FunctionType, signature: str) -> MachineCode | Program:
    """Raises `CompileFault` for what the game has written, and `NumbaFault` if nothing can be compiled."""
    if not has_room(_LEAST_ROOM):
        raise MemoryError
    if _has_fallen_back or (not _is_known() and _failure_of(_linked)):
        return _fall_back(entry, signature, None)
    try:
        return _compile(_linked, entry, signature)
    except MemoryError:
        raise
    except Exception as error:
        if not isinstance(error, CompileFault) or _failure_of(_linked):
            return _fall_back(entry, signature, None)
        if _is_known() or error.reason.startswith(_REFUSALS):
            raise
        return _fall_back(entry, signature, error)
