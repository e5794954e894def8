"""What the descriptions of two paired moves have in common: numbers that add up, stay the same, or change places."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

SAME, SUM, OTHER, SHIFT, SWAP = "same", "sum", "other", "shift", "swap"
_TOKEN = re.compile(r"(?<![\w)])-\d+|\d+|[^\W\d_]+")
_MOST_SWAPS = 4


@dataclass(frozen=True)
class Example:
    """One pair, as the game described it."""

    moves: tuple[int, int]
    cue: str
    answer: str

    @cached_property
    def theirs(self) -> list[str]:
        return [token[0] for token in tokens_in(self.cue)]

    @cached_property
    def mine(self) -> list[str]:
        return [token[0] for token in tokens_in(self.answer)]


@dataclass(frozen=True)
class Tie:
    """How one token of the answer follows from one of the cue."""

    kind: str
    mine: int
    theirs: int
    amount: int = 0
    values: tuple[tuple[str, str], ...] = ()  # each token of the cue, with the answer's


@dataclass(frozen=True)
class Pattern:
    examples: tuple[Example, ...]
    ties: tuple[Tie, ...]


def tokens_in(text: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(text))


def is_number(token: str) -> bool:
    return token.lstrip("-").isdecimal()


def value_of(token: str) -> int | None:
    """A number, or a letter's place in the alphabet."""
    return int(token) if is_number(token) else ord(token) if len(token) == 1 else None


def _arithmetic(values: Sequence[tuple[str, str]], mine: int, theirs: int) -> Tie | None:
    numbers = [
        (a, b) for cue, answer in values if (a := value_of(cue)) is not None and (b := value_of(answer)) is not None
    ]
    if len(numbers) < max(len(values), 2):
        return None
    if len(sums := {cue + answer for cue, answer in numbers}) == 1:
        return Tie(SUM, mine, theirs, sums.pop(), tuple(values))
    shifts = {answer - cue for cue, answer in numbers}
    return Tie(SHIFT, mine, theirs, shifts.pop(), tuple(values)) if len(shifts) == 1 else None


def _tie(examples: Sequence[Example], mine: int, theirs: int) -> Tie | None:
    values = sorted({(example.theirs[theirs], example.mine[mine]) for example in examples})
    if all(cue == answer for cue, answer in values):
        return Tie(SAME, mine, theirs, values=tuple(values))
    if len(dict(values)) < len(values):
        return None
    if len(values) == 2 and values[0] == values[1][::-1] and mine == theirs:
        arithmetic = _arithmetic(values, mine, theirs)
        return Tie(OTHER, mine, theirs, arithmetic.amount if arithmetic else 0, tuple(values))
    is_short = len(values) <= _MOST_SWAPS and mine == theirs and not is_number(values[0][0])
    return _arithmetic(values, mine, theirs) or (Tie(SWAP, mine, theirs, values=tuple(values)) if is_short else None)


def _pattern(examples: Sequence[Example]) -> Pattern | None:
    """The examples are of one shape. Their ties must be enough to tell which answer is meant."""
    first, ties = examples[0], []
    for mine in range(len(first.mine)):
        if len({example.mine[mine] for example in examples}) > 1:
            nearest = sorted(range(len(first.theirs)), key=lambda theirs: abs(theirs - mine))
            ties += [tie for theirs in nearest if (tie := _tie(examples, mine, theirs))][:1]
    meant = {(tuple(example.mine[tie.mine] for tie in ties), example.moves[1]) for example in examples}
    return Pattern(tuple(examples), tuple(ties)) if len(dict(meant)) == len(meant) else None


def _grouped(examples: Sequence[Example], key: Callable[[Example], Hashable]) -> list[list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[key(example)].append(example)
    return sorted(groups.values(), key=len, reverse=True)


def _patterns(examples: Sequence[Example]) -> list[Pattern] | None:
    """One pattern; or one for each value of a token, such as a domino's direction."""
    if whole := _pattern(examples):
        return [whole]
    for place in range(len(examples[0].theirs)):
        groups = _grouped(examples, lambda example, place=place: example.theirs[place])  # type: ignore[misc]
        parts = [part for group in groups if (part := _pattern(group))]
        if len(parts) == len(groups) <= 3 and any(part.ties for part in parts):
            return parts
    return None


def patterns_in(examples: Sequence[Example]) -> list[Pattern] | None:
    """Patterns that cover every pair, the widest first; or None."""
    found: list[Pattern] = []
    covered: set[tuple[int, int]] = set()
    for group in _grouped(
        examples, lambda each: (tuple(map(is_number, each.theirs)), tuple(map(is_number, each.mine)))
    ):
        pairs = {example.moves for example in group}
        if not pairs <= covered and (patterns := _patterns(group)):
            found, covered = found + patterns, covered | pairs
    return found if covered == {example.moves for example in examples} else None
