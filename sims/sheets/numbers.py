"""Numbers as they are written in different countries."""

import math
import re
from collections.abc import Iterable

_PLAIN = re.compile(r"(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([., '’])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)([.,])[0-9]+)?")
_ACCOUNTING = re.compile(r"\(([$€£]?[0-9.,]+)\)|([0-9.,]+)-")
_DRESSED = re.compile(r"'?([-+−–]?) ?[$€£]? ?(-?)([0-9.,][0-9.,'’ eE+-]*?) ?([%$€£]?)")


def readings(cell: str) -> dict[str, float]:
    """The value of a cell for each decimal mark with which it makes sense; empty if it is no number.

    >>> readings("28,5"), readings("1.234"), readings("many")
    ({',': 28.5}, {'.': 1.234, ',': 1234.0}, {})
    """
    if cell.isascii() and cell.isdigit() and len(cell) < 300:
        return dict.fromkeys(".,", float(cell))
    if accounting := _ACCOUNTING.fullmatch(cell):
        cell = f"-{accounting[1] or accounting[2]}"
    dressed = _DRESSED.fullmatch(cell)
    if not dressed:
        return {}
    sign, late_sign, digits, unit = dressed.groups()
    found: dict[str, float] = {}
    if _PLAIN.fullmatch(digits):
        marks = "." if "." in digits else "," if "," in digits else ".,"
        found = dict.fromkeys(marks, float(digits.replace(",", ".")))
    if grouped := _GROUPED.fullmatch(digits):
        separator, decimal = grouped.groups()
        value = float(digits.replace(separator, "").replace(",", "."))
        found |= dict.fromkeys(decimal or ".,".replace(separator, ""), value)
    divisor = (100 if unit == "%" else 1) * (-1 if late_sign or sign not in ("", "+") else 1)
    return {mark: value / divisor for mark, value in found.items() if math.isfinite(value)}


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return bool(readings(cell))


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells use beyond doubt.

    >>> decimal_marks(["12", "1.234", "28,5"])
    {','}
    """
    options = (readings(cell) for cell in cells if "." in cell or "," in cell)
    return {mark for option in options if len(option) == 1 for mark in option}
