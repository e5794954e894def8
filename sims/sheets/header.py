"""Finding the table in a grid: which row is its header, and which columns hold anything."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import zip_longest

from sims.errors import BalanceError
from sims.sheets.margins import Row, trim_body
from sims.sheets.merged import fill_merged
from sims.sheets.numbers import is_number
from sims.sheets.sheet import Column, Grid, Sheet
from sims.sheets.words import column_letters

_DEEPEST_HEADER = 40


def find_table(grid: Grid, knows: Callable[[str], bool]) -> Sheet:
    """The table in `grid`, without titles, empty rows and columns, totals or footnotes."""
    rows = [(number, cells) for number, cells in enumerate(grid.rows, 1) if any(cells)]
    rows[:_DEEPEST_HEADER] = [row for row in rows[:_DEEPEST_HEADER] if not _is_ruled_line(row[1])]
    if not rows:
        raise BalanceError(f"{grid.name} is empty.")
    at = _header_index([cells for _, cells in rows[:200]], knows)
    if at is None:
        raise BalanceError(
            f"{grid.name} has no header row. Above the first row of data, add a row that names each column."
        )
    headers, first, last = _headers([cells for _, cells in rows[: at + 3]], at, knows)
    body, footnotes, remarks = trim_body(rows[last + 1 :], rows[last][1])
    if not body:
        raise BalanceError(f"{grid.name} has a header in row {rows[at][0]} and no rows under it.")
    _refuse_overflow(grid.name, body, len(headers))
    if len(body) > 3 and len(body[-1][1]) < min(len(cells) for _, cells in body[:-1]):
        remarks.append(f"row {body[-1][0]} has fewer cells than all the others. Check that the file wasn't cut short.")
    body, covered = fill_merged(body, grid.merged)
    by_column = list(zip_longest(*(cells for _, cells in body), fillvalue=""))
    columns = tuple(
        Column(header or "", place, cells or ("",) * len(body))
        for place, (header, cells) in enumerate(zip_longest(headers, by_column))
        if header or any(cells or ())
    )
    titles = [" ".join(filter(None, cells)) for _, cells in rows[:first]]
    numbers = [number for number, _ in body]
    sheet = Sheet(grid.name, columns, numbers, (*titles, *footnotes), grid.exact, None, [*grid.remarks, *remarks])
    sheet.hidden, sheet.is_filtered, sheet.covered = grid.hidden.intersection(numbers), grid.is_filtered, covered
    if grid.is_turned:
        sheet.unit, sheet.name_of = "column", lambda number: column_letters(number - 1)
    return sheet


def _is_ruled_line(cells: Sequence[str]) -> bool:
    return all(re.fullmatch(r":?[-=_]{3,}:?", cell) for cell in cells if cell)


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _could_be_header(cells: Sequence[str], knows: Callable[[str], bool]) -> bool:
    """A header is words, though it may count seats or levels: 1, 2, 3. Beside known words, it may count anything."""
    filled = _filled(cells)
    numbers = [cell for cell in filled if is_number(cell)]
    counts = numbers in ([str(start + step) for step in range(len(numbers))] for start in (0, 1))
    counts = counts or (len(set(numbers)) == len(numbers) and knows(filled[0]) and sum(map(knows, set(filled))) > 2)
    rises = len(numbers) > 3 and all(map(str.isdecimal, numbers)) and sorted(set(numbers), key=int) == numbers
    counts = counts or (rises and sum(map(knows, set(filled))) > 1)
    return not filled[0].startswith("# ") and len(numbers) < len(filled) and (counts or 3 * len(numbers) < len(filled))


def _header_index(rows: list[Sequence[str]], knows: Callable[[str], bool]) -> int | None:
    widths = [len(_filled(cells)) for cells in rows]
    usual = Counter(width for width in widths[::-1] if width > 1).most_common(1)
    least = max(2, usual[0][0] // 2 + 1) if usual else 1
    wide = [index for index, width in enumerate(widths[:_DEEPEST_HEADER]) if width >= least]
    known = {
        index: sum(map(knows, set(_filled(rows[index])))) for index in wide if _could_be_header(rows[index], knows)
    }
    best = wide[0] if wide and wide[0] in known else None
    for index, count in known.items():
        # A lower row must earn its place, for every row above the header is taken as a title.
        if best is None:
            earned = count >= 2 or (count == 1 and widths[index] > max(widths[:index]))
        elif any(map(is_number, rows[index])) and known[best]:
            earned = False
        elif widths[index] > widths[best]:
            earned = count > known[best] or (count == known[best] == 0 and _is_title(rows, best, index))
        else:
            earned = count >= max(2, known[best] + 1)
        best = index if earned else best
    return best


def _is_title(rows: list[Sequence[str]], upper: int, lower: int) -> bool:
    """Whether the upper row leaves more of the table's columns unnamed than a header would."""
    only_words = not any(map(is_number, rows[lower]))
    numbers_follow = lower + 1 < len(rows) and any(map(is_number, rows[lower + 1]))
    return only_words and numbers_follow and not any(is_number(cell) for row in rows[upper + 1 : lower] for cell in row)


def _headers(rows: list[Sequence[str]], at: int, knows: Callable[[str], bool]) -> tuple[list[str], int, int]:
    """The headers and their first and last row. Two rows are joined: "Seat 1" over "Name", "Score"."""
    for top in (at - 1, at):
        if top < 0 or top + 1 >= len(rows):
            continue
        upper, lower = rows[top], rows[top + 1]
        spans = any(not above and below for above, below in zip_longest(upper, lower))
        repeats = len(set(_filled(lower))) < len(_filled(lower))
        if top == at:
            is_pair = spans and sum(map(knows, _filled(lower))) >= 2 and all(map(knows, _filled(lower)))
        else:
            is_pair = repeats and len(_filled(upper)) > 1
        if is_pair:
            joined, group = [], ""
            for above, below in zip_longest(upper, lower, fillvalue=""):
                group = above or (group if below else "")  # a merged cell's text is in its first column alone
                joined.append(f"{group} {below}".strip())
            return joined, top, top + 1
    return list(rows[at]), at, at


def _refuse_overflow(name: str, body: list[Row], width: int) -> None:
    for number, cells in body:
        if len(cells) > width and any(cells[width:]):
            raise BalanceError(
                f"{name}, row {number}: there are {len(cells)} cells under {width} headers, so values may have "
                'slipped into the wrong column. Put quotes around a value with a comma in it ("28,5"), '
                "or add the missing header."
            )
