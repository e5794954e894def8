"""Bytes to text, for files that don't say how they were saved."""

import codecs
import re
from itertools import islice
from typing import NamedTuple

from sims.sheets.alphabets import ODDITIES

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark begins the same way
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SMALL = "áéíóúñüäößàèùâêîôûçëïãõåøæ"
_CAPITAL = "ÁÉÍÓÚÑÜÄÖÀÇÅØ"
# Each encoding turns the other's letters into signs, or into capitals in the middle of a word.
_LIKELY = (
    (rf"(?<=[A-Za-z])(?<![A-Z][A-Z])[{_SMALL}]", 2),
    (rf"(?<![A-Za-z])[{_SMALL}](?=[a-z])", 1),
    (rf"(?<![a-z])[{_CAPITAL}](?=[A-Za-z])|(?<=[A-Z])[{_CAPITAL}]", 2),
    (r"’(?=(?:s|t|ll|re|ve)\b)|(?<=\b[dlDL])’|(?<![A-Za-z])[–—€£¿¡](?![a-z])|(?<=[0-9Nn])[ºª°]|\xa0", 3),
    (r"“[^“”\n]*”", 5),
    (r"(?<=[a-z])[À-Þ]|\ufffd", -3),
)


class Decoded(NamedTuple):
    """Text, and whether its encoding was a guess that its owner should look at."""

    text: str
    is_doubtful: bool = False


def decode(raw: bytes) -> Decoded:
    """The text in Unicode bytes, or in an old Western, Central European, Russian or Japanese encoding.

    >>> decode("Cigüeña".encode("mac_roman")).text, decode("Żółw".encode("cp1250")).text
    ('Cigüeña', 'Żółw')
    """
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return Decoded(raw.decode(encoding, "replace"))
    start = raw[:2000]
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) / 4:
        return Decoded(raw.decode("utf-16-be" if even > odd else "utf-16-le", "replace"))
    raw = raw.removeprefix(codecs.BOM_UTF8)
    try:
        return Decoded(raw.decode())
    except UnicodeDecodeError:
        lines = raw.splitlines(keepends=True)
    # Line by line, since rows pasted from two computers leave a file that is partly UTF-8.
    old = (line for line in lines if not line.isascii() and line.decode(errors="ignore").encode() != line)
    best, is_doubtful = _guess(b"".join(islice(old, 500))[:30_000])
    return Decoded("".join(_utf8_or(best, line) for line in lines), is_doubtful)


def _guess(sample: bytes) -> tuple[str, bool]:
    texts = {name: sample.decode(name, "replace") for name in ODDITIES}
    western, other = sorted(("cp1252", "mac_roman"), key=lambda name: -_likelihood(texts[name]))
    if not ODDITIES[western](texts[western]):
        return western, False
    odd = {name: ODDITIES[name](text) / sum(not mark.isascii() for mark in text) for name, text in texts.items()}
    del odd[other]
    best = min(odd, key=odd.__getitem__)
    return best if odd[best] <= 0.2 else western, True  # where none fits, the commonest is the best guess


def _likelihood(text: str) -> int:
    return sum(weight * len(re.findall(pattern, text)) for pattern, weight in _LIKELY)


def _utf8_or(encoding: str, line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode(encoding, "replace")
