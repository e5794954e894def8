"""Problems as text that fits on a screen."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path

from sims.engine.diagnostics.problems import Problem

IN_FULL, IN_BRIEF, NOTES, LAST_MOVES = 6, 10, 4, 3
WIDTH = 200


def _brief(problem: Problem) -> str:
    filename, line, _ = problem.where
    place = f"{Path(filename).name}, line {line}" if line else Path(filename).name
    return f"{place}: {problem.message if problem.is_note else textwrap.shorten(problem.message, WIDTH)}"


def _last_moves(problem: Problem) -> list[str]:
    moves = [line for line in problem.replay.split("\n") if re.match(r"\d+\. ", line)][-LAST_MOVES:]
    return [f"    {textwrap.shorten(move.removesuffix(' The position before it:'), WIDTH)}" for move in moves]


def screenful(problems: Sequence[Problem]) -> str:
    """The first few in full, with the moves that led to the very first; then a line for each."""
    faults, notes = ([each for each in problems if each.is_note == wanted] for wanted in (False, True))
    blocks = ["\n".join([str(each), *(_last_moves(each) if each is faults[0] else ())]) for each in faults[:IN_FULL]]
    lines = [*map(_brief, faults[IN_FULL:][:IN_BRIEF]), *(f"Note: {_brief(each)}" for each in notes[:NOTES])]
    if more := len(problems) - len(blocks) - len(lines):
        lines.append(f"And {more} more, which `balance.check` lists.")
    return "\n\n".join(filter(None, [*blocks, "\n".join(lines)]))
