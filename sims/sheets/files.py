"""From a path to the one table in it."""

import os
from collections.abc import Callable
from pathlib import Path

from sims.errors import BalanceError, listing, nearest, unknown
from sims.sheets.delimited import read_delimited
from sims.sheets.header import find_table
from sims.sheets.sheet import Grid, Question, Sheet, file_error
from sims.sheets.words import fold

LARGEST_FILE = 100_000_000
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_sheet(
    path: str | os.PathLike[str],
    *,
    knows: Callable[[str], bool] = lambda header: False,
    suits: Callable[[Sheet], int] = lambda sheet: 1,
    worksheet: str | None = None,
    how_to_choose: str = "Keep one of them, or save the right one as CSV.",
    turn: Callable[[Grid], Grid] = lambda grid: grid,
) -> Sheet:
    """Read the table in a CSV, TSV, xlsx, xls or ods file.

    Parameters
    ----------
    path
        The file. Its contents decide the format, not its extension.
    knows
        Whether a text is a header that the caller expects. It tells the header row from titles.
    suits
        How well a table suits the caller. Among several worksheets the best is read; a draw is an error.
    worksheet
        The worksheet to read, by name.
    how_to_choose
        The advice that ends the message when several worksheets would do. ``{tab}`` stands for the first.
    turn
        Gives a grid the right way up, for a caller who can tell when its headers run down the side.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "prices.csv"
    >>> _ = path.write_text("Price list\\n\\nItem;Price\\nRope;2,5\\n")
    >>> sheet = read_sheet(path)
    >>> sheet.numbers(sheet.columns[1]), list(sheet.row_numbers)
    ([2.5], [4])
    """
    file = Path(path).expanduser()
    grids = {tab: turn(grid) for tab, grid in _grids(file).items()}
    if worksheet is not None and "" not in grids:
        named = [grid for tab, grid in grids.items() if fold(tab.strip()) == fold(worksheet.strip())]
        if not named:
            raise BalanceError(unknown("worksheet", worksheet, grids, file.name))
        return find_table(named[0], knows)
    sheets, failures = {}, {}
    for tab, grid in grids.items():
        try:
            sheets[tab] = find_table(grid, knows)
        except BalanceError as failure:
            failures[tab] = failure
    if not sheets:
        raise next(iter(failures.values()), file_error(file, "is empty."))
    if len(grids) == 1:
        return next(iter(sheets.values()))
    marks = {tab: suits(sheet) for tab, sheet in sheets.items()}
    best = [tab for tab in sheets if marks[tab] == max(marks.values())]
    if len(best) > 1:
        advice = how_to_choose.replace("{tab}", repr(best[0]))
        problem = f"{file.name} has a table on each of the worksheets {listing(map(repr, best))}. {advice}"
        raise Question(problem, *({"sheet": tab} for tab in best))
    others = [repr(tab) for tab in grids if tab != best[0]]
    sheets[best[0]].remarks.append(f"only this worksheet was read, not {listing(others, 'or')}.")
    return sheets[best[0]]


def _grids(path: Path) -> dict[str, Grid]:
    """A workbook's worksheets by name; a text file is one worksheet with no name."""
    try:
        if not path.exists():
            guess = nearest(path.name, os.listdir(path.parent)) if path.parent.is_dir() else None
            raise BalanceError(f"There is no file {path.absolute()}." + (f" Did you mean {guess!r}?" if guess else ""))
        if not path.is_file():
            raise BalanceError(f"{path} is not a file. Give the path of a CSV or xlsx file.")
        if (size := path.stat().st_size) > LARGEST_FILE:
            raise file_error(
                path, f"is {size / 1e6:,.1f} MB, and the limit is {LARGEST_FILE / 1e6:.0f} MB. Is it the right file?"
            )
        with path.open("rb") as file:
            is_workbook = file.read(4) in _WORKBOOK_STARTS
        if not is_workbook:
            return {"": read_delimited(path)}
        from sims.sheets.workbooks.reading import read_workbook  # late, as every game file imports this package

        return read_workbook(path)
    except OSError as error:
        raise file_error(path, f"can't be read: {error.strerror or error}.") from error
