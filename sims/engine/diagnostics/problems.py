"""What the checker finds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from sims.engine.contract.answers import in_legal_add
from sims.engine.kernel.hooks import HookError
from sims.errors import listing

LIKELY, CANNOT_LOAD, EVERYDAY_MOVES = "likely slip", "can't load", "everyday moves"
CANNOT_COMPILE, DIFFERS = "can't compile", "differs when compiled"
_PLACE = re.compile(r"(?P<file>.*?)(?:, line (?P<line>\d+))?:\n(?:    (?P<code>.*)\n)?(?P<message>(?s:.*))")


@dataclass(frozen=True)
class Problem:
    kind: str
    place: str  # as `Source.place` writes it
    message: str
    fatal: bool = True  # it gives a crash or a wrong number, and is not just suspect
    game: str = ""  # which game showed it
    replay: str = ""
    cause: str = ""  # a name that is to blame, on however many lines it shows
    is_note: bool = False  # it shows only under a setting that may never be wanted

    @property
    def is_obstacle(self) -> bool:
        """The game plays, but not as machine code."""
        return self.kind in (CANNOT_COMPILE, DIFFERS)

    @classmethod
    def of(cls, kind: str, error: Exception) -> "Problem":
        """From an error whose text begins with a place."""
        found = _PLACE.fullmatch(str(error))
        if not found:
            return cls(kind, ":", str(error))
        return cls(kind, str(error)[: found.start("message") - 1], found["message"])

    @property
    def where(self) -> tuple[str, int | None, str]:
        """The file, the line's number and the line."""
        found = _PLACE.fullmatch(f"{self.place}\n")
        assert found is not None
        return found["file"], int(found["line"]) if found["line"] else None, found["code"] or ""

    def __str__(self) -> str:
        return f"{self.place}\n{self.message}" + (f"\nIt happened in {self.game}." if self.game else "")


class Slip(HookError):
    """A fault that only the checker looks for. It lies at `place`, or else at the first line of `hook`."""

    def __init__(self, kind: str, hook: str, message: str, place: str = "", fatal: bool = True) -> None:
        super().__init__(hook, message)
        self.kind, self.place, self.fatal = kind, place, fatal


def kind_of(error: Exception) -> str:
    if isinstance(error, Slip):
        return error.kind
    if isinstance(error, HookError):
        kinds = {"moves": "no legal move", "simultaneous": "simultaneous round", "columns": "overflow"}
        return kinds.get(error.hook, "illegal move" if "doesn't offer" in str(error) else "wrong answer")
    if in_legal_add(error) and isinstance(error, TypeError):
        return EVERYDAY_MOVES
    if "while loop" in str(error):
        return "never ends"
    if type(error) in (NameError, AttributeError) and error.name and "NoneType" not in str(error):  # type: ignore[attr-defined]
        return "misspelt name"
    if "There is no field" in str(error) or "There is no method" in str(error):
        return "misspelt name"
    return {IndexError: "index out of range", OverflowError: "overflow"}.get(type(error), "crash")


def _with_other_lines(first: Problem, same: list[Problem]) -> Problem:
    lines = sorted({each.where[1] or 0 for each in same if each.where[0] == first.where[0]} - {first.where[1], 0})
    if not lines or first.is_note:
        return first
    also = f"The same goes for line{'s' if len(lines) > 1 else ''} {listing(lines, most=8)}."
    return replace(first, message=f"{first.message} {also}")


def distinct(problems: Iterable[Problem]) -> list[Problem]:
    """One problem for each cause, with the fatal ones ahead and the notes last."""
    causes: dict[tuple[str, ...], list[Problem]] = {}
    for problem in sorted(problems, key=lambda each: (not each.fatal, each.is_note)):
        earlier = [each for same in causes.values() for each in same if each.place == problem.place]
        # What play meets on a line is nearly always what reading found there. One fault gives many messages, too.
        if problem.game and any(each.fatal or each.kind == problem.kind for each in earlier):
            continue
        key = (problem.kind, problem.cause) if problem.cause else (problem.kind, problem.place, problem.message)
        causes.setdefault(key, []).append(problem)
    return [_with_other_lines(first, others) for first, *others in causes.values()]
