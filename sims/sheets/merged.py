"""Merged cells, which a workbook stores as one value and some blanks."""

from collections.abc import Sequence

from sims.sheets.margins import Row
from sims.sheets.sheet import Place


def fill_merged(body: list[Row], merged: Sequence[tuple[Place, Place]]) -> tuple[list[Row], dict[Place, str]]:
    """The rows with each merged value repeated downwards, and the cells that one covers sideways.

    Sideways it may be a heading or a note as well as a value for each column, so the caller decides.
    """
    if not merged:
        return body, {}
    rows = {number - 1: cells for number, cells in body}
    covered: dict[Place, str] = {}
    for (top, left), (bottom, right) in merged:
        value = rows[top][left] if top in rows and left < len(rows[top]) else ""
        for row in range(top, min(bottom + 1, body[-1][0])) if value else ():
            if row in rows:
                rows[row] = (*rows[row][:left], value, *rows[row][left + 1 :])
                covered |= {(row, column): value for column in range(left + 1, min(right + 1, len(rows[row])))}
    return [(row + 1, cells) for row, cells in rows.items()], covered
