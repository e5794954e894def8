"""The details of an xls file, the format of Excel before 2007."""

import io
from pathlib import Path

import xlrd

from sims.sheets.workbooks.details import Details


def read_xls_details(path: Path) -> dict[str, Details]:
    """The details of each worksheet, by its name."""
    try:
        book = xlrd.open_workbook(file_contents=path.read_bytes(), formatting_info=True, logfile=io.StringIO())
    except Exception:  # xlrd has no one error for a damaged file, and calamine's verdict on it follows
        return {}
    found = {}
    for tab in book.sheets():
        details = found[tab.name] = Details()
        details.hidden = {row for row, about in tab.rowinfo_map.items() if about.hidden}
        details.merged = [((top, left), (below - 1, right - 1)) for top, below, left, right in tab.merged_cells]
        details.is_filtered = any(name.name == "_FilterDatabase" for name in book.name_obj_list)
        for row in range(tab.nrows):
            for column, kind in enumerate(tab.row_types(row)):
                if kind == xlrd.XL_CELL_ERROR:
                    details.unreadable[row, column] = xlrd.error_text_from_code.get(tab.cell_value(row, column), "#N/A")
                elif kind == xlrd.XL_CELL_TEXT and not tab.cell_value(row, column):  # only a formula leaves that
                    details.doubtful_zeros.append((row, column))
    return found
