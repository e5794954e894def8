"""Everything that a function can reach, and a hash of it: the key under which compiled code is cached."""

import dis
import enum
import hashlib
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_CODES_KEPT = 2048  # a game's programs share most of their code
_LIBRARIES = frozenset({"numpy", "numba", "scipy"}) | sys.stdlib_module_names - {"__main__"}


@dataclass(frozen=True)
class Use:
    """A name from outside a function, such as `ROLL` or `np.random.rand`, at the line that uses it."""

    function: FunctionType
    line: int
    name: str
    value: Any


def is_kernel(function: FunctionType) -> bool:
    """The kernel is compiled without checks of indices or counts of references, which are slow.

    Its indices never come from a game unchecked, it allocates nothing, and its caller keeps its arrays alive.
    """
    return function.__module__.startswith("sims.engine.kernel")


def code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


@lru_cache(maxsize=_CODES_KEPT)
def names_read(code: CodeType) -> list[tuple[bool, int, list[str]]]:
    """For each read of a global or an enclosed name: whether it is global, its line, and the name with its attributes.

    `dis` would take a third of the time from importing the package to a cached game's first rows.
    """
    found: list[tuple[bool, int, list[str]]] = []
    steps, places, argument, dotted = code.co_code, list(code.co_positions()), 0, None
    local = list(dict.fromkeys((*code.co_varnames, *code.co_cellvars))) + list(code.co_freevars)
    for number, (operation, low) in enumerate(zip(steps[::2], steps[1::2], strict=True)):
        step, argument = dis.opname[operation], argument << 8 | low
        if step == "EXTENDED_ARG":
            continue
        if step in ("LOAD_GLOBAL", "LOAD_DEREF"):
            dotted = [code.co_names[argument >> 1] if step == "LOAD_GLOBAL" else local[argument]]
            found.append((step == "LOAD_GLOBAL", places[number][0] or code.co_firstlineno, dotted))
        elif dotted and step in ("LOAD_ATTR", "LOAD_METHOD"):
            dotted.append(code.co_names[argument >> (sys.version_info >= (3, 12))])
        elif step != "CACHE":
            dotted = None
        argument = 0
    return found


def uses_of(function: FunctionType) -> Iterator[Use]:
    enclosed = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    for code in code_objects(function.__code__):
        for is_global, line, (name, *attributes) in names_read(code):
            if name not in (function.__globals__ if is_global else enclosed):
                continue
            value = function.__globals__[name] if is_global else enclosed[name].cell_contents
            for attribute in attributes:
                if not (isinstance(value, ModuleType) and hasattr(value, attribute)):
                    break
                name, value = f"{name}.{attribute}", getattr(value, attribute)
            yield Use(function, line, name, value)


def plain_function(value: Any) -> FunctionType | None:
    """`value` if it is Python code of the game's, a helper's or the engine's, as opposed to a library's."""
    value = value.py_func if type(value).__name__ == "CPUDispatcher" else value
    if inspect.isfunction(value) and (value.__module__ or "").partition(".")[0] not in _LIBRARIES:
        return value
    return None


def reach(*roots: FunctionType) -> dict[FunctionType, list[Use]]:
    """Each function that `roots` can call, with what it uses, in an order that depends on the code alone."""
    found: dict[FunctionType, list[Use]] = {}
    waiting = list(roots)
    while waiting:
        function = waiting.pop()
        if function not in found:
            found[function] = [] if hasattr(function, "is_native") else list(uses_of(function))
            waiting += filter(None, (plain_function(use.value) for use in found[function]))
    return found


@lru_cache(maxsize=_CODES_KEPT)
def _described_code(code: CodeType) -> str:
    parts = (code.co_code, code.co_names, code.co_varnames, code.co_argcount, code.co_exceptiontable)
    return f"{parts} {_described(code.co_consts, {})}"


def _described(value: Any, numbers: dict[FunctionType, int]) -> str:
    if value is None or type(value) is int:
        return repr(value)
    if function := plain_function(value):
        return f"function {numbers.get(function)}"
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple | list):
        return f"{type(value).__name__}{getattr(value, '_fields', '')}{[_described(item, numbers) for item in value]}"
    if isinstance(value, frozenset | set):
        return str(sorted(_described(item, numbers) for item in value))
    if isinstance(value, CodeType):
        return _described_code(value)
    if isinstance(value, ModuleType):  # reached whole, as in `lib = helper`, so any of its constants may be read
        kept = {name: item for name, item in vars(value).items() if isinstance(item, int | float | tuple | np.ndarray)}
        return _described(sorted(kept.items()), numbers)
    if isinstance(value, enum.EnumMeta):
        return repr(dict(value.__members__))
    if callable(value):
        return f"{getattr(value, '__name__', type(value))} {getattr(value, '_fields', '')}"
    return repr(value)


@cache
def _engine_digest() -> bytes:
    """What decides the machine code without being reached by name: the compiler, and the layouts with their methods."""
    engine = Path(__file__).resolve().parents[1]
    files = [path for folder in ("memory", "compiler", "pieces") for path in sorted((engine / folder).rglob("*.py"))]
    files += sorted((engine / "kernel").rglob("records.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files).replace(b"\r\n", b"\n")).digest()


def fingerprint(functions: dict[FunctionType, list[Use]]) -> str:
    """Changes with any code, constant or layout that is reached, and with the engine; not with comments."""
    digest = hashlib.sha256(_engine_digest())
    numbers = {function: number for number, function in enumerate(functions)}
    for function, uses in functions.items():
        marks = [getattr(function, mark, None) for mark in ("layout", "inline", "growth")]
        parts = [function.__code__, function.__defaults__, function.__kwdefaults__, *marks]
        digest.update(_described([*parts, *(use.value for use in uses)], numbers).encode())
    return digest.hexdigest()
