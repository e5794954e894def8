"""Text as people type it, reduced to forms that can be compared."""

import re
import unicodedata

_INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\xad\u200b\u200c\u200e\u200f\u202a\u202c\u2060\ufe0f\ufeff"))
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN_CHARACTERS = _INVISIBLE | _FULL_WIDTH
_BLANKS = frozenset({"", "-", "--", "–", "—", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"})
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec ene abr ago dic mrz mai okt dez fev avr sty lut янв фев"
_MONTH = rf"({'|'.join(_MONTHS.split())})[a-z]{{0,6}}\.?"
_DATE = re.compile(
    rf"\d{{4}}[-/]\d\d?[-/]\d\d?([ t][0-9:.]+z?)?|\d\d?([-/.])\d\d?\2(\d\d|\d{{4}})"
    rf"|\d\d?(-|\. ?){_MONTH}(-\d+)?|{_MONTH}-\d\d?|\d\d?月\d\d?日"
)


def tidy(cell: str) -> str:
    """A cell without stray spaces, invisible characters or the wrapper that exports use to force text."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", cell.translate(_PLAIN_CHARACTERS))
    cell = " ".join(cell.split())
    return cell[2:-1].strip() if cell.startswith('="') and cell.endswith('"') else cell


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or holds one of the usual marks for "nothing here"."""
    return cell.lower() in _BLANKS


def is_date(cell: str) -> bool:
    """Whether a cell is a date, as a spreadsheet writes one.

    >>> [is_date(cell) for cell in ("2026-01-02", "1/2/2026", "02-Jan", "1-2")]
    [True, True, True, False]
    """
    return bool(_DATE.fullmatch(fold(cell)))


def fold(text: str) -> str:
    """Text without its accents and letter case.

    >>> fold("Ñandú")
    'nandu'
    """
    if text.isascii():
        return text.lower()
    return "".join(mark for mark in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(mark))


def label_key(text: str) -> str:
    """What two spellings of one name have in common: "Elves", "ELVES" and "elves." are the same faction."""
    return fold(text).rstrip(".") or text


def snake_case(header: str) -> str:
    """A header as lower-case words joined by underscores.

    >>> snake_case("Mana Cost (€)"), snake_case("hitPoints"), snake_case("Daño")
    ('mana_cost', 'hit_points', 'dano')
    """
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)", " ", header)
    return "_".join(re.findall(r"[^\W_]+", fold(spaced)))


def column_letters(index: int) -> str:
    """What a spreadsheet calls the column at `index`.

    >>> column_letters(0), column_letters(27)
    ('A', 'AB')
    """
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
