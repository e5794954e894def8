"""Excel and OpenDocument workbooks, read into a grid of cells for each worksheet."""

import datetime
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sims.errors import listing
from sims.sheets.sheet import Grid, file_error
from sims.sheets.words import column_letters, tidy
from sims.sheets.workbooks.details import Details
from sims.sheets.workbooks.ods import read_ods_details
from sims.sheets.workbooks.xlsx import read_xlsx_details

LARGEST_UNZIPPED = 300_000_000


def read_workbook(path: Path) -> dict[str, Grid]:
    """The visible worksheets that hold anything, by their names."""
    try:
        return dict(_worksheets(path, _details(path)))
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, KeyError, EOFError, RuntimeError) as error:
        raise file_error(
            path,
            "can't be opened as a workbook: it is damaged, has a password or is something else. "
            "Save it again from your spreadsheet, as xlsx or CSV.",
        ) from error


def _details(path: Path) -> dict[str, Details]:
    if not zipfile.is_zipfile(path):
        from sims.sheets.workbooks.xls import read_xls_details  # late, as few people still have such files

        return read_xls_details(path)
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > LARGEST_UNZIPPED:
            raise file_error(
                path,
                f"unpacks to {size / 1e6:,.0f} MB, and the limit is {LARGEST_UNZIPPED / 1e6:.0f} MB. "
                "Copy just the table to a new file.",
            )
        if "content.xml" in archive.namelist():
            return read_ods_details(archive, path.name)
        return read_xlsx_details(archive, path) if "xl/workbook.xml" in archive.namelist() else {}


def _worksheets(path: Path, details: dict[str, Details]) -> Iterator[tuple[str, Grid]]:
    # From the open file, so that the contents decide the format and a wrong extension does no harm.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        tabs = [
            tab.name
            for tab in book.sheets_metadata
            if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible
        ]
        for tab in tabs:
            sheet = book.get_sheet_by_name(tab, load_merged_cells=False)  # `details` has those
            values = sheet.to_python(skip_empty_area=False)
            name = f"{path.name}, worksheet {tab!r}" if len(tabs) > 1 else path.name
            grid = _grid(name, values, details.get(tab, Details()))  # type: ignore[arg-type]
            if any(map(any, grid.rows)):
                yield tab, grid


def _grid(name: str, values: list[list[object]], details: Details) -> Grid:
    exact: set[str] = set()

    def as_text(value: object) -> str:
        if isinstance(value, float):
            text = f"{value:.15g}"  # the digits that a spreadsheet shows, so that 0.1 + 0.2 ties with 0.3
            if "." in text:
                exact.add(text)
            return text
        if isinstance(value, datetime.timedelta):
            seconds = round(value.total_seconds())
            return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return tidy(str(value))

    if details.has_booleans:  # TRUE and 1 are one key in a dict, so this needs the slower, typed cache
        text_of: Callable[[object], str] = lru_cache(maxsize=None, typed=True)(as_text)
    else:
        text_of = {value: as_text(value) for value in set(chain.from_iterable(values))}.__getitem__
    rows = [tuple(map(text_of, row)) for row in values]
    for (row, column), places in details.decimals.items():
        text = rows[row][column] if row < len(rows) and column < len(rows[row]) else ""
        if text in exact and "e" not in text:
            exact.add(padded := text.ljust(text.index(".") + 1 + places, "0"))
            _put(rows, row, column, padded)
    for (row, column), text in details.unreadable.items():
        _put(rows, row, column, text)
    if details.unreadable:  # they may lie outside the rectangle of values
        width = max(map(len, rows))
        rows = [row + ("",) * (width - len(row)) for row in rows]
    hidden = frozenset(row + 1 for row in details.hidden)
    return Grid(name, rows, frozenset(exact), details.merged, hidden, details.is_filtered, _remarks(details))


def _remarks(details: Details) -> tuple[str, ...]:
    cells = listing(f"{column_letters(column)}{row + 1}" for row, column in details.doubtful_zeros)
    remark = (
        f"the formulas in {cells} give 0 or nothing, and may never have been calculated. "
        "Open the file in a spreadsheet program and save it again."
    )
    return (remark,) if cells else ()


def _put(rows: list[tuple[str, ...]], row: int, column: int, text: str) -> None:
    rows.extend([()] * (row + 1 - len(rows)))
    cells = rows[row] + ("",) * (column + 1 - len(rows[row]))
    rows[row] = (*cells[:column], text, *cells[column + 1 :])
