"""What the checker finds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sims.engine.kernel.hooks import HookError
from sims.errors import GameError

LIKELY = "likely slip"
_PLACE = re.compile(r"(?P<file>.*?)(?:, line (?P<line>\d+))?:\n(?:    (?P<code>.*)\n)?(?P<message>(?s:.*))")


@dataclass(frozen=True)
class Problem:
    kind: str
    place: str  # as `Source.place` writes it
    message: str
    fatal: bool = True  # it gives a crash or a wrong number, and is not just suspect
    game: str = ""  # which game showed it
    replay: str = ""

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

    def error(self) -> GameError:
        return GameError(str(self))


class Slip(HookError):
    """A fault that only the checker looks for. It lies at `place`, or else at the first line of `hook`."""

    def __init__(self, kind: str, hook: str, message: str, place: str = "") -> None:
        super().__init__(hook, message)
        self.kind, self.place = kind, place


def kind_of(error: Exception) -> str:
    if isinstance(error, Slip):
        return error.kind
    if isinstance(error, HookError):
        kinds = {"moves": "no legal move", "simultaneous": "simultaneous round", "columns": "overflow"}
        return kinds.get(error.hook, "illegal move" if "doesn't offer" in str(error) else "wrong answer")
    if "while loop" in str(error):
        return "never ends"
    if "There is no field" in str(error) or "There is no method" in str(error):
        return "misspelt name"
    return {IndexError: "index out of range", OverflowError: "overflow"}.get(type(error), "crash")


def distinct(problems: Iterable[Problem]) -> list[Problem]:
    """The first problem of each kind at each place, with the fatal ones ahead."""
    first: dict[tuple[str, ...], Problem] = {}
    for problem in sorted(problems, key=lambda each: not each.fatal):
        # In play, one fault gives many messages, which differ only in their numbers.
        first.setdefault((problem.kind, problem.place, "" if problem.game else problem.message), problem)
    return list(first.values())
