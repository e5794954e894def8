"""Text. Most of a game's text is known before play, and is only ever compared; the rest is built from code points."""

from collections.abc import Iterator
from typing import Any

from sims.engine.lowering.library.registry import methods_of, stands_for
from sims.engine.lowering.library.sequences import add_to_end, joined, part_of, repeated, sliced
from sims.engine.lowering.machine.containers import text_of
from sims.engine.lowering.machine.primitives import outlined
from sims.engine.lowering.translation.formatting import with_braces, with_percents
from sims.engine.lowering.translation.reflection import as_text, is_tabled, letters_of, tabled
from sims.engine.lowering.translation.storage import checked_place, item_at, new_list, size

SPACES = frozenset(letter for letter in range(0x3001) if chr(letter).isspace())
ZERO, MINUS, LOWER_A, UPPER_A = map(ord, "0-aA")


@stands_for("no letters")
def no_letters() -> Any:
    return new_list(24)


@stands_for("text")
def text_from(letters: Any) -> Any:
    return as_text(text_of(letters))


@outlined
def add_text(letters: Any, text: str) -> None:
    add_to_end(letters, letters_of(text))


@stands_for(ord)
def code_point(letter: str) -> Any:
    assert len(letter) == 1
    return item_at(letters_of(letter), 0)


@stands_for(chr)
def letter_of(number: int) -> Any:
    assert 0 <= number < 0x110000
    return text_from([number + 0])


@outlined
def whole_from(text: str) -> int:
    number, sign = 0, -1 if text.startswith("-") else 1
    digits = text[1:] if text[:1] in ("-", "+") else text
    assert digits
    for letter in plain_letters(digits):
        assert ZERO <= letter <= ZERO + 9
        number = 10 * number + letter - ZERO
    return sign * number


def all_letters(text: str) -> Any:
    return part_of(letters_of(text), 0, len(text))


def is_picture(letter: int) -> bool:
    return 0x2500 <= letter < 0x2776 or 0x1F300 <= letter < 0x1FAD7


@outlined
def plain_letters(text: str) -> Any:
    """Beyond ASCII and pictures such as suits, only Python knows what is a letter or a capital."""
    letters = all_letters(text)
    assert all(letter < 128 or is_picture(letter) for letter in letters)
    return letters


@outlined
def is_at(text: str, part: str, start: int) -> bool:
    mine, theirs = letters_of(text), letters_of(part)
    fits = 0 <= start <= size(mine) - size(theirs)
    return fits and all(item_at(mine, start + at) == item_at(theirs, at) for at in range(size(theirs)))


@outlined
def found_at(text: str, part: str, start: int) -> int:
    return next((at for at in range(start, len(text) + 1) if is_at(text, part, at)), -1)


@outlined
def cut(text: str, start: Any, stop: Any) -> Any:
    return text_from(sliced(letters_of(text), start, stop, None))


def places_without(text: str, chars: Any) -> Any:
    unwanted = SPACES if chars is None else all_letters(chars)
    return [place for place, letter in enumerate(all_letters(text)) if letter not in unwanted]


def is_from(letter: int, first: int, count: int = 26) -> bool:
    return first <= letter < first + count


@methods_of(str)
class Text:
    def __len__(self) -> Any:
        return size(letters_of(self))

    def __getitem__(self: Any, index: int) -> Any:
        place = checked_place(letters_of(self), index)
        return cut(self, place, place + 1)

    def get_slice(self: Any, start: Any, stop: Any, step: Any) -> Any:
        return cut(self, start, stop) if step is None else text_from(sliced(letters_of(self), start, stop, step))

    def __iter__(self: Any) -> Iterator[Any]:
        return (cut(self, place, place + 1) for place in range(len(self)))

    def __reversed__(self: Any) -> Iterator[Any]:
        return iter(self[::-1])  # type: ignore[no-any-return]

    def __add__(self, other: str) -> Any:
        return text_from(joined(letters_of(self), letters_of(other)))

    def __mul__(self: Any, times: int) -> Any:
        return text_from(repeated(all_letters(self), times))

    __rmul__ = __mul__

    def __contains__(self: Any, part: str) -> Any:
        return tabled("__contains__", self, part) if is_tabled(self, part) else found_at(self, part, 0) >= 0

    def find(self: Any, part: str) -> int:
        return found_at(self, part, 0)

    def index(self: Any, part: str) -> int:
        place = found_at(self, part, 0)
        assert place >= 0
        return place

    def count(self: Any, part: str) -> int:
        return len(self.split(part)) - 1

    def startswith(self: Any, start: Any) -> Any:
        if isinstance(start, tuple):
            return any(is_at(self, each, 0) for each in start)
        return tabled("startswith", self, start) if is_tabled(self, start) else is_at(self, start, 0)

    def endswith(self: Any, end: Any) -> Any:
        if isinstance(end, tuple):
            return any(is_at(self, each, len(self) - len(each)) for each in end)
        return tabled("endswith", self, end) if is_tabled(self, end) else is_at(self, end, len(self) - len(end))

    def removeprefix(self: Any, start: str) -> Any:
        return self[len(start) :] if self.startswith(start) else self

    def removesuffix(self: Any, end: str) -> Any:
        return self[: len(self) - len(end)] if self.endswith(end) else self

    def join(self: Any, parts: Any) -> Any:
        letters = no_letters()
        for place, part in enumerate(parts):
            if place:
                add_text(letters, self)
            add_text(letters, part)
        return text_from(letters)

    def split(self: Any, sep: Any = None, maxsplit: int = -1) -> Any:
        if sep is None:
            assert maxsplit < 0
            spaced = text_from([32 if letter in SPACES else letter for letter in all_letters(self)])
            return [word for word in spaced.split(" ") if word]
        assert sep
        parts: list[str] = []
        start = 0
        while len(parts) != maxsplit and (place := found_at(self, sep, start)) >= 0:
            parts.append(self[start:place])
            start = place + len(sep)
        return [*parts, self[start:]]

    def rsplit(self: Any, sep: str, maxsplit: int = -1) -> Any:
        return [part[::-1] for part in reversed(self[::-1].split(sep[::-1], maxsplit))]

    def partition(self: Any, sep: str) -> Any:
        parts = self.split(sep, 1)
        return (parts[0], sep, parts[1]) if len(parts) == 2 else (self, "", "")

    def replace(self: Any, old: str, new: str) -> Any:
        return new.join(self.split(old))

    def strip(self: Any, chars: Any = None) -> Any:
        kept = places_without(self, chars)
        return self[kept[0] : kept[-1] + 1] if kept else ""

    def lstrip(self: Any, chars: Any = None) -> Any:
        kept = places_without(self, chars)
        return self[kept[0] :] if kept else ""

    def rstrip(self: Any, chars: Any = None) -> Any:
        kept = places_without(self, chars)
        return self[: kept[-1] + 1] if kept else ""

    def ljust(self: Any, width: int, fill: str = " ") -> Any:
        return self + chr(ord(fill)) * (width - len(self))

    def rjust(self: Any, width: int, fill: str = " ") -> Any:
        return chr(ord(fill)) * (width - len(self)) + self

    def zfill(self: Any, width: int) -> Any:
        signs = 1 if self[:1] in ("+", "-") else 0
        return self[:signs] + self[signs:].rjust(width - signs, "0")

    def upper(self: Any) -> Any:
        return text_from([letter - 32 * is_from(letter, LOWER_A) for letter in plain_letters(self)])

    def lower(self: Any) -> Any:
        return text_from([letter + 32 * is_from(letter, UPPER_A) for letter in plain_letters(self)])

    def capitalize(self: Any) -> Any:
        return self[:1].upper() + self[1:].lower()

    def title(self: Any) -> Any:
        lower = plain_letters(self.lower())
        starts = [at == 0 or not is_from(lower[at - 1], LOWER_A) for at in range(len(lower))]
        return text_from([letter - 32 * (starts[at] and is_from(letter, LOWER_A)) for at, letter in enumerate(lower)])

    def isdigit(self: Any) -> Any:
        if is_tabled(self):
            return tabled("isdigit", self)
        return len(self) > 0 and all(is_from(letter, ZERO, 10) for letter in plain_letters(self))

    def isalpha(self: Any) -> Any:
        if is_tabled(self):
            return tabled("isalpha", self)
        return len(self) > 0 and all(is_from(letter, LOWER_A) for letter in plain_letters(self.lower()))

    def isupper(self: Any) -> Any:
        return tabled("isupper", self) if is_tabled(self) else self == self.upper() and self != self.lower()

    def islower(self: Any) -> Any:
        return tabled("islower", self) if is_tabled(self) else self == self.lower() and self != self.upper()

    format, __mod__ = with_braces, with_percents
