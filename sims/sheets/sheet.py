"""A table that has been found in a file: its columns, and the rows that they came from."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from sims.errors import BalanceError, listing
from sims.sheets.numbers import decimal_marks, is_number, readings
from sims.sheets.words import column_letters, is_blank, is_date, snake_case

Place = tuple[int, int]  # row and column, from 0
MOST_NAMED = 24  # rows in one message


class SheetWarning(UserWarning):
    """Part of a sheet was left out, or was read in a way that its owner should confirm."""


class Question(BalanceError):
    """A sheet that can be read in several ways. Each of `answers` holds the options that choose one."""

    def __init__(self, message: str, *answers: Mapping[str, object]) -> None:
        super().__init__(message)
        self.answers = answers

    @property
    def problem(self) -> str:
        """The message without its advice on what to type, for those who choose from `answers`."""
        return ". ".join(takewhile(lambda part: "columns=" not in part, str(self).split(". "))).rstrip(".") + "."


@dataclass(frozen=True)
class Grid:
    """The tidied cells of a file or worksheet; `rows[0]` is row 1, and rows may differ in length."""

    name: str
    rows: Sequence[Sequence[str]]
    exact: frozenset[str] = frozenset()  # cells that a workbook stored as numbers, whose point is surely decimal
    merged: Sequence[tuple[Place, Place]] = ()  # the first and last cell of each
    hidden: frozenset[int] = frozenset()  # rows, from 1
    is_filtered: bool = False  # whether a filter may have hidden them
    remarks: tuple[str, ...] = ()
    is_turned: bool = False  # whether `rows` are the file's columns


@dataclass(frozen=True, eq=False)
class Column:
    """One column: its header as typed (empty if it has none), its place from 0, and its cells as text."""

    header: str
    place: int
    cells: Sequence[str]

    @property
    def label(self) -> str:
        """The column's name in a message."""
        return f"column {self.header!r}" if self.header else f"column {column_letters(self.place)}"

    @cached_property
    def values(self) -> tuple[str, ...]:
        """The different cells that aren't blank, in order of first appearance."""
        return tuple(cell for cell in dict.fromkeys(self.cells) if len(cell) > 4 or not is_blank(cell))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether at least half of the filled cells are numbers, so that any others are slips."""
        numbers = set(filter(is_number, self.values))
        if not numbers or len(numbers) == len(self.values):
            return bool(numbers)
        others = set(self.values) - numbers
        return sum(map(numbers.__contains__, self.cells)) >= sum(map(others.__contains__, self.cells))


@dataclass
class Sheet:
    """A header and the rows under it. `remarks` says what was left out, for `warn` to pass on."""

    name: str
    columns: tuple[Column, ...]
    row_numbers: Sequence[int]
    captions: tuple[str, ...] = ()  # the text above and below the table
    exact: frozenset[str] = frozenset()
    decimal: str | None = None  # set by a caller who knows the decimal mark
    remarks: list[str] = field(default_factory=list)
    unit: str = "row"  # what messages call a row
    name_of: Callable[[int], str] = str  # and how they write its number
    hidden: frozenset[int] = frozenset()  # of `row_numbers`
    is_filtered: bool = False
    covered: Mapping[Place, str] = field(default_factory=dict)  # by a merged cell to the left, with its text

    def __len__(self) -> int:
        return len(self.row_numbers)

    def error(self, index: int, problem: str, *answers: Mapping[str, object]) -> BalanceError:
        """An error about the table's row `index`, numbered as in a spreadsheet."""
        message = f"{self.name}, {self.rows_text([index])}: {problem}"
        return Question(message, *answers) if answers else BalanceError(message)

    def keeping(self, rows: Sequence[int]) -> "Sheet":
        """The table with only these rows, in this order. It shares this one's remarks."""
        columns = tuple(Column(old.header, old.place, [old.cells[row] for row in rows]) for old in self.columns)
        return replace(self, columns=columns, row_numbers=[self.row_numbers[row] for row in rows])

    def cell_error(self, column: Column, cell: str, problem: str, *answers: Mapping[str, object]) -> BalanceError:
        """An error about the first place where `cell` stands in `column`."""
        if cell.startswith("="):
            problem = "is a formula with no saved result. Open the file in a spreadsheet program and save it again."
        shown = cell if len(cell) <= 60 else f"{cell[:60]}…"
        return self.error(column.cells.index(cell), f"{shown!r} in {column.label} {problem}", *answers)

    def rows_text(self, indices: Sequence[int]) -> str:
        """Some of the table's rows, as "row 4" or "rows 4 and 9"."""
        numbers = list(dict.fromkeys(self.row_numbers[index] for index in indices))
        named = [*map(self.name_of, numbers[:MOST_NAMED]), *numbers[MOST_NAMED:]]
        return f"{self.unit}{'s' * (len(numbers) > 1)} {listing(named, most=MOST_NAMED)}"

    def numbers(self, column: Column, blank: float = float("nan")) -> list[float]:
        """A column's cells as numbers. Any cell that isn't surely one number is an error."""
        value_of = {cell: self.number(column, cell) for cell in column.values}
        return [value_of.get(cell, blank) for cell in column.cells]

    def number(self, column: Column, cell: str, digits: str | None = None) -> float:
        """One cell of `column` as a number; `digits` is the cell without a unit that the caller has taken off."""
        options = readings(cell if digits is None else digits)
        if not options and is_date(cell):
            problem = "is a date, which a spreadsheet makes of a typed 4-9. Format the column as text, and retype it."
            raise self.cell_error(column, cell, problem)
        if not options:
            raise self.cell_error(column, cell, "is not a number. Write a number there.")
        if len(set(options.values())) == 1:
            return next(iter(options.values()))
        if cell in self.exact:
            return options["."]
        marks = {self.decimal} if self.decimal else self._marks[column] or self._sheet_marks
        if len(marks) == 1:
            return options[next(iter(marks))]
        small, large = sorted(options.values(), key=abs)
        raise self.cell_error(
            column,
            cell,
            f"could be {large:g} or the decimal number {small:g}, and the rest of the sheet doesn't show which. "
            f"Write {large:g} or {small:.4f}.",
            {"decimal": "."},
            {"decimal": ","},
        )

    def warn(self) -> None:
        """Pass on the remarks, as warnings from the line that called the public reader."""
        for remark in self.remarks:
            warnings.warn(f"{self.name}: {remark}", SheetWarning, stacklevel=3)

    @cached_property
    def _marks(self) -> dict[Column, set[str]]:
        return {column: decimal_marks(set(column.values) - self.exact) for column in self.columns}

    @cached_property
    def _sheet_marks(self) -> set[str]:
        # Version 1.2, the date 3.10 and the tie 1,3 look like decimals and prove nothing.
        misleading = ("ver", "rev", "build", "dat", "fecha", "win", "gan", "gagn", "vainq", "sieg", "gewinn")
        witnesses = [
            column
            for column in self.columns
            if column.is_numeric
            and not any(word.startswith(misleading) for word in snake_case(column.header).split("_"))
        ]
        return {mark for column in witnesses for mark in self._marks[column]}


def file_error(path: Path, problem: str) -> BalanceError:
    """An error about a file as a whole."""
    return BalanceError(f"{path.name} {problem}")
