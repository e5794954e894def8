"""A compiled program as an object file, which is loaded and called without Numba: that takes most of a second to start.

Its entry has Numba's calling convention. It takes places for the answer and for an exception, and then the arguments,
with each array spread out into words. It gives a status.
"""

from __future__ import annotations

import ctypes
import json
import pickle
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from llvmlite import binding

from sims.engine.compiler import llvm

_RETURNED, _RETURNED_NONE = 0, -2
_ARRAY_WORDS = 5  # its owner, its Python object, its size, an item's size and its address; then shape and strides
_IN_ANY_PROCESS = {"sqrt", "exp", "log", "log2", "log1p", "pow", "tanh", "fmod", "memcpy", "memmove", "memset"}
_ANSWERS: dict[str, Any] = {
    "none": ctypes.c_int64,
    "int64": ctypes.c_int64,
    "float64": ctypes.c_double,
    "bool": ctypes.c_bool,
}


class Program(NamedTuple):
    call: Callable[..., Any]
    address: Callable[[], int]


class _Raised(ctypes.Structure):
    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


def _exception(status: int, raised: int | None) -> BaseException:
    """It has the arguments that are constants. A game that fails is played again in Python, which gives the rest."""
    if status < 0 or not raised:
        return RuntimeError("Compiled code was stopped by an error in Python.")
    record = _Raised.from_address(raised)
    kind, args, _ = pickle.loads(ctypes.string_at(record.pickled, record.size))
    error: BaseException = kind(*args) if kind else RuntimeError("`raise` has nothing to raise again.")
    return error


def _dimensions(signature: str) -> list[int]:
    """Of each argument, with 0 for a whole number.

    >>> _dimensions("(int64, float64[:, ::1], int64[::1])")
    [0, 2, 1]
    """
    return [axes.count(",") + 1 if axes else 0 for axes in re.findall(r"[a-z]\w+(\[.*?\])?", signature)]


def _word_count(signature: str) -> int:
    return sum(_ARRAY_WORDS + 2 * axes if axes else 1 for axes in _dimensions(signature))


def _caller(address: int, signature: str, returns: str) -> Callable[..., Any]:
    words = [ctypes.c_int64] * _word_count(signature)
    enter = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *words)(address)
    dimensions, answer_type = _dimensions(signature), _ANSWERS.get(returns, ctypes.c_int64)

    def call(*args: Any) -> Any:
        spread: list[int] = []
        for arg, axes in zip(args, dimensions, strict=True):
            spread += (0, 0, arg.size, arg.itemsize, arg.ctypes.data, *arg.shape, *arg.strides) if axes else (int(arg),)
        answer, raised = answer_type(), ctypes.c_void_p()
        status = enter(ctypes.addressof(answer), ctypes.addressof(raised), *spread)
        if status not in (_RETURNED, _RETURNED_NONE):
            raise _exception(status, raised.value)
        return None if returns == "none" else answer.value

    return call


def _provide(symbols: list[str]) -> None:
    """Start as much of Numba as defines these, such as its allocator for a game that makes lists."""
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target
    from numba.core.runtime import rtsys

    with global_compiler_lock:
        rtsys.initialize(cpu_target.target_context)
        if not all(map(binding.address_of_symbol, symbols)):
            cpu_target.target_context.refresh()


@dataclass(frozen=True)
class MachineCode:
    code: bytes
    entry: str
    signature: str
    returns: str
    needs: list[str]  # symbols from outside
    is_portable: bool = True  # or else it holds addresses of this process, such as a huge table's

    @classmethod
    def of(cls, module: Any, entry: str, signature: str, returns: str) -> MachineCode:
        if len(list(module.get_function(entry).arguments)) != 2 + _word_count(signature):
            raise NotImplementedError("Numba's calling convention has changed.")
        names = [(each.name, each.is_declaration) for each in (*module.functions, *module.global_variables)]
        needs = [name for name, is_outside in names if is_outside and not name.startswith("llvm.")]
        if any(name.startswith("_ZN") for name in needs):
            raise NotImplementedError("Numba has left a function unlinked.")
        is_portable = not any(name.startswith("numba.dynamic.globals") for name, _ in names)
        return cls(llvm.object_file(module, 3), entry, signature, returns, needs, is_portable)

    def to_bytes(self) -> bytes:
        return json.dumps([self.entry, self.signature, self.returns, self.needs]).encode() + b"\n" + self.code

    @classmethod
    def from_bytes(cls, stored: bytes) -> MachineCode:
        details, _, code = stored.partition(b"\n")
        return cls(code, *json.loads(details))

    def load(self) -> Program:
        if not _IN_ANY_PROCESS.issuperset(self.needs) or sys.platform == "win32":  # where Numba finds C's library
            _provide(self.needs)
        address = int(llvm.load(self.code).get_function_address(self.entry))
        return Program(_caller(address, self.signature, self.returns), lambda: address)
