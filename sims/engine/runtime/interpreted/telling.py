"""An everyday game's moves and positions, in the designer's own words."""

from dataclasses import fields, is_dataclass
from typing import Any

from sims.engine.pieces.options import has_own_words, in_words
from sims.engine.pieces.questions import Question
from sims.engine.pieces.seats import Seats


def move_text(question: Question, option: Any) -> str:
    """
    >>> move_text(Question(0, [], "bid", True), 3)
    'Seat 1, bid: 3 (in secret)'
    """
    who = f"Seat {question.seat + 1}, {question.about}:" if question.about else f"Seat {question.seat + 1} plays"
    return f"{who} {in_words(option)}{' (in secret)' * question.secret}"


def _entry(value: Any) -> str:
    if is_dataclass(value) and not has_own_words(value):
        return "; ".join(f"{each.name} {in_words(getattr(value, each.name), True)}" for each in fields(value))
    return in_words(value, inside=True)


def state_text(state: Any) -> str:
    """A line for each field, and for each seat's entry that is more than a word."""
    lines = []
    for name, value in vars(state).items():
        entries = [_entry(each) for each in value] if isinstance(value, Seats) else []
        if any(" " in entry for entry in entries):
            lines += [f"{name}, seat {seat}: {entry}" for seat, entry in enumerate(entries, 1)]
        else:
            lines.append(f"{name}: {_entry(value)}")
    return "\n".join(lines)
