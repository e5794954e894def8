"""Bytes to text, for files that don't say how they were saved."""

import codecs
import re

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


def decode(raw: bytes) -> str:
    """The text in UTF-8, UTF-16, UTF-32, Windows-1252 or Mac Roman bytes.

    >>> decode("Cigüeña".encode("mac_roman")), decode("Cigüeña".encode("cp1252"))
    ('Cigüeña', 'Cigüeña')
    """
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return raw.decode(encoding, "replace")
    start = raw[:2000]
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) / 4:
        return raw.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    raw = raw.removeprefix(codecs.BOM_UTF8)
    try:
        return raw.decode()
    except UnicodeDecodeError:
        accented = b"\n".join([line for line in raw.splitlines() if not line.isascii()][:500])[:200_000]
        best = max(("cp1252", "mac_roman"), key=lambda name: _likelihood(accented.decode(name, "replace")))
    # Line by line, since rows pasted from two computers leave a file that is partly UTF-8.
    return "".join(_utf8_or(best, line) for line in raw.splitlines(keepends=True))


def _likelihood(text: str) -> int:
    return sum(weight * len(re.findall(pattern, text)) for pattern, weight in _LIKELY)


def _utf8_or(encoding: str, line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode(encoding, "replace")
