"""A card list's columns of numbers. A cell that isn't a plain number is never read without a word."""

import re
from collections import Counter

from sims.errors import BalanceError, listing
from sims.sheets.numbers import is_number
from sims.sheets.sheet import Column, Sheet
from sims.sheets.words import column_letters, is_date, snake_case

_FAULT = re.compile(
    r"=[A-Za-z0-9($'\[.-].*|#(DIV/0!|REF!|N/A|NAME\?|NUM!|NULL!|VALUE!|ERROR!|SPILL!|CALC!)|#?Err:\d+|#{3,}"
)
_FOREIGN_FAULT = re.compile(r"#[¡¿]?[A-ZА-ЯÀ-Ž/0]{3,}[!?]")
_MARKED = re.compile(
    r"(?:[~≈x×{\[] ?)?([-+−]?[$€£]?[0-9][0-9.,]*[$€£%]?) ?(?:[+*†‡?!x×}\]]+|\(\D*\)|([^\W\d_]{2,}|[^\x00-\u2000]))?"
)
_SPELT = re.compile(r"zero|one|two|three|four|five|six|seven|eight|nine|ten|nan|[0-9]+[Oo][0-9]*|[lIO][0-9]+|[Oo]")
_ABOUT_DATES = re.compile(r"dat|fecha|day|time|added|created|changed|edit|modified|release|when|since")
_MOST_NAMED = 24


def _digits(cell: str) -> str | None:
    """The one number in a cell such as "3+", "$4*" or "2 gold"."""
    found = _MARKED.fullmatch(cell)
    return found[1] if found and is_number(found[1]) and not is_date(cell) else None


def _is_fault(cell: str) -> bool:
    return bool(_FAULT.fullmatch(cell) or _FOREIGN_FAULT.fullmatch(cell))


def _cells_text(sheet: Sheet, column: Column, rows: list[int]) -> str:
    letters = column_letters(column.place)
    named = (
        f"{column.cells[row]!r} in cell {letters}{sheet.row_numbers[row]} (row {sheet.row_numbers[row]})"
        for row in rows
    )
    return listing(named, most=_MOST_NAMED)


def _refuse(sheet: Sheet, column: Column, cell: str, problem: str) -> BalanceError:
    address = f"{column_letters(column.place)}{sheet.row_numbers[column.cells.index(cell)]}"
    return BalanceError(f"{sheet.cell_error(column, cell, problem)} It is cell {address}.")


def holds_numbers(sheet: Sheet, column: Column) -> bool:
    """Whether a column is one of numbers. One that nearly is gets a remark, since its text plays as codes."""
    faults = set(filter(_is_fault, column.values))
    if column.is_numeric or len(faults) == len(column.values):
        return True
    uses = Counter(cell for cell in column.cells if cell)
    plain = sum(uses[cell] for cell in column.values if is_number(cell))
    marked = [cell for cell in column.values if not is_number(cell) and _digits(cell)]
    like_numbers = plain + sum(uses[cell] for cell in (*marked, *faults))
    is_mostly = 2 * like_numbers >= sum(uses[cell] for cell in column.values)
    if is_mostly and (plain or faults):
        return True
    dates = set() if _ABOUT_DATES.search(snake_case(column.header)) else set(filter(is_date, column.values))
    for odd, problem in ((faults, "has no value"), (dates, "is a date, which a spreadsheet makes of a typed 1-2")):
        if rows := [row for row, cell in enumerate(column.cells) if cell in odd]:
            sheet.remarks.append(f"{_cells_text(sheet, column, rows)} {problem}; {column.label} was read as text.")
    if (is_mostly or plain) and not dates and not faults:
        rows = [row for row, cell in enumerate(column.cells) if cell and not is_number(cell)]
        sheet.remarks.append(
            f"{column.label} was read as text, because of {_cells_text(sheet, column, rows)}. "
            "To read it as numbers, name it in ranges=."
        )
    return False


def read_numbers(sheet: Sheet, column: Column) -> list[float]:
    """Each card's number. A blank or a dash is 0; so is a cell with no number, which is named."""
    for cell in dict.fromkeys(column.cells):
        if is_date(cell):
            problem = "is a date, which a spreadsheet makes of a typed 1-2 or 1/2. Write a number there."
            raise _refuse(sheet, column, cell, problem)
        if _is_fault(cell) or _SPELT.fullmatch(cell if any(map(str.isdigit, cell)) else cell.lower()):
            raise _refuse(sheet, column, cell, "is not a number. Write a number there.")
    digits = {cell: cell if is_number(cell) else _digits(cell) for cell in column.values}
    value_of = {cell: sheet.number(column, cell, found) for cell, found in digits.items() if found}
    values = [value_of.get(cell, 0.0) for cell in column.cells]
    odd = [(row, digits[cell]) for row, cell in enumerate(column.cells) if digits.get(cell, cell) != cell]
    if rows := [row for row, found in odd if found]:
        numbers = listing((f"{values[row]:g}" for row in rows), most=_MOST_NAMED)
        sheet.remarks.append(f"in {column.label}, read {_cells_text(sheet, column, rows)} as {numbers}.")
    if rows := [row for row, found in odd if not found]:
        sheet.remarks.append(
            f"in {column.label}, there is no one number in {_cells_text(sheet, column, rows)}, so 0 stands there. "
            "Write a number, or let the game treat such a card apart."
        )
    return values
