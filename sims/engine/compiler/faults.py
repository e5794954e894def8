"""A failure to compile, with its place."""

import re
from types import FunctionType


class CompileFault(Exception):
    """Code that can't be compiled. `places` holds files and lines, from the fault outward through its callers."""

    def __init__(self, places: list[tuple[str, int]], reason: str) -> None:
        super().__init__(reason)
        self.places, self.reason = places, reason


def fault_in(function: FunctionType, error: Exception) -> CompileFault:
    """`error`, with the line of `function` at which Numba met it."""
    filename, line = function.__code__.co_filename, function.__code__.co_firstlineno
    reason = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    name = re.escape(filename.replace("\\", "/").split("/")[-1])
    if found := re.search(rf'(?:File "[^"]*{name}", line |[/\\ ]{name} \()(\d+)', reason):
        line = int(found[1])
        if "unify return type" in reason:  # Numba lists the returns in no fixed order
            line = min(map(int, re.findall(rf'{name}", line (\d+)', reason)), default=line)
    step = error.__traceback__
    while step and not found:  # an error of ours passes through Numba's frames with no place of its own
        place = getattr(step.tb_frame.f_locals.get("constraint"), "loc", None)
        if place is not None:
            line = place.line
            break
        step = step.tb_next
    if isinstance(error, CompileFault):
        return CompileFault([*error.places, (filename, line)], error.reason)
    return CompileFault([(filename, line)], reason)
