"""A translated game as machine code: one object file, from the disk or compiled now."""

import hashlib
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sims.engine.compiler import cache as disk
from sims.engine.compiler import llvm
from sims.engine.compiler.interrupts import interrupts_held
from sims.engine.lowering.machine import arena, containers, hooks, primitives
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.routines import code_of
from sims.engine.lowering.translation import arithmetic, reflection
from sims.engine.lowering.translation.code import RESULT
from sims.engine.lowering.translation.functions import unit_text
from sims.engine.lowering.translation.program import Program, Unit

_linking = threading.RLock()
_engines: dict[str, Any] = {}
_ALWAYS_LINKED = (arena.spill, containers.finish, hooks.new_game, hooks.begin_hook, hooks.end_hook)
_FINISH = f"""
define void @finish(i64 %constants, i64 %item) {{
  %c = alloca [{w.ARENA} x i8], align 8
  call void @llvm.memset.p0.i64(ptr %c, i8 0, i64 {w.ARENA}, i1 false)
  %at = getelementptr i8, ptr %c, i64 {w.CONSTANTS}
  store i64 %constants, ptr %at
  call i64 @machine.finish(ptr %c, i64 %item)
  ret void
}}"""


@dataclass(frozen=True)
class Entry:
    """A hook. One that `plays` changes the position, and one that `starts` is given a record that holds nothing yet."""

    unit: Unit
    plays: bool = False
    starts: bool = False


def _entry_text(name: str, entry: Entry) -> str:
    """It is called as `compiler.addresses.call` calls a program."""
    return f"""
define i32 @hook.{name}(ptr %answer, ptr %error, i64 %state, i64 %rules, i64 %first, i64 %second, i64 %rng) nounwind {{
  %c = inttoptr i64 %state to ptr
  {"call i64 @machine.new_game(ptr %c, i64 %rules)" * entry.starts}
  call i64 @machine.begin_hook(ptr %c, i64 %first, i64 %second, i64 %rng)
  %result = call {RESULT} {entry.unit.name}(ptr %c, i64 0)
  %failed = extractvalue {RESULT} %result, 1
  %failures = zext i1 %failed to i64
  %given = call i64 @machine.end_hook(ptr %c, i64 %failures, i64 %rng, i64 {int(entry.plays)})
  store i64 %given, ptr %answer
  ret i32 0
}}"""


def module_text(program: Program, entries: Mapping[str, Entry]) -> str:
    units = list(dict.fromkeys(entry.unit for entry in entries.values()))
    for unit in units:
        units += [callee for callee in unit.calls if callee not in units]
    routines: list[Any] = [*_ALWAYS_LINKED, *(routine for unit in units for routine in unit.routines)]
    parts = [primitives.DECLARATIONS, arithmetic.DECLARATIONS, reflection.DECLARATIONS, code_of(routines), _FINISH]
    parts += [unit_text(program, unit) for unit in units] + [_entry_text(*entry) for entry in entries.items()]
    return "\n".join([*parts, program.regions.allocator(), program.regions.metadata()])


def _compiled(text: str) -> bytes:
    module = llvm.parse(text)
    llvm.optimise(module, 2, loop_unrolling=False, loop_vectorization=False, loop_interleaving=False)  # short loops
    return llvm.object_file(module, 2)


def _engine(key: str, text: str) -> Any:
    if (code := disk.read(key)) is None:
        disk.write(key, code := _compiled(text))
    return llvm.load(code)


def load(text: str, names: list[str]) -> dict[str, int]:
    """The addresses of a module's functions. They hold for the life of the process."""
    with _linking, interrupts_held():
        if (key := hashlib.sha256(text.encode()).hexdigest()) not in _engines:
            _engines[key] = _engine(key, text)
        return {name: _engines[key].get_function_address(name) for name in names}
