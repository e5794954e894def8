"""CSV and its relatives, read into a grid of cells."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from sims.errors import BalanceError
from sims.sheets.encodings import decode
from sims.sheets.sheet import Grid, file_error
from sims.sheets.words import column_letters, tidy

_OPEN_QUOTE = 'a quotation mark (") opens a cell and swallows the rows below it. Close it or remove it.'


def read_delimited(path: Path) -> Grid:
    """The cells of a text file, whatever its encoding, line ends and delimiter."""
    text, is_doubtful = decode(path.read_bytes())
    text = re.sub(r"\r\r\n|\r\n?", "\n", text).lstrip("\ufeff")
    if re.search(r"[\x01-\x08\x0e-\x19]", text[:4000]) or text.startswith(("%PDF", "{\\rtf", "<")):
        raise file_error(path, "is not a table that can be read. Save it from your spreadsheet as CSV or xlsx.")
    text = re.sub(r"(?m)^```\w*$", "", text) if "```" in text else text  # pasted from a chat
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=\n)', text, re.IGNORECASE):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text[:100_000])
    tidied = cache(tidy)
    rows: list[tuple[str, ...]] = []
    has_quotes = '"' in text
    try:
        for row in _split(text, delimiter):
            if has_quotes and "\n" in "".join(row) and _swallows_rows(row, delimiter, rows):
                raise BalanceError(f"{path.name}, row {len(rows) + 1}: {_OPEN_QUOTE}")
            rows.append(tuple(map(tidied, row)))
    except csv.Error:  # the only complaint of a lenient reader is a cell of over 128 kB
        raise BalanceError(f"{path.name}, row {len(rows) + 1}: a cell is far too long, or {_OPEN_QUOTE}") from None
    return Grid(path.name, rows, remarks=tuple(islice(_encoding_remarks(rows), is_doubtful)))


def _encoding_remarks(rows: list[tuple[str, ...]]) -> Iterator[str]:
    for number, row in enumerate(rows, 1):
        for place, cell in enumerate(row):
            if not cell.isascii():
                yield (
                    f"the file doesn't say how its letters are encoded, and cell {column_letters(place)}{number} "
                    f"(row {number}) was read as {cell[:60]!r}. If that is garbled, save it as CSV UTF-8 or xlsx."
                )


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " ")


def _delimiter(sample: str) -> str:
    """Commas also turn up in decimals and notes, so another delimiter wins unless it does only that itself."""
    lines = [line for line in islice(sample.split("\n"), 300) if line.strip()]
    widths = {mark: [len(next(_split(line, mark))) for line in lines] for mark in "\t;|,"}
    split = {mark: [index for index, width in enumerate(widths[mark]) if width > 1] for mark in widths}
    for mark in sorted("\t;|", key=lambda mark: -len(split[mark])):
        if not split[mark] or 2 * len(split[mark]) < len(split[","]):
            continue
        first, commas = split[mark][0], widths[","]
        under_a_comma_header = first > 0 and commas[first - 1] >= commas[first] > 1
        if not under_a_comma_header:
            return mark
    return ","


def _swallows_rows(row: list[str], delimiter: str, above: list[tuple[str, ...]]) -> bool:
    """Whether a cell of several lines holds what look like whole rows of the table, rather than a note."""
    least = max(max(map(len, above[-5:]), default=len(row)) - 1, 1)
    lines = [line for cell in row for line in cell.split("\n")[1:]]
    # Prose has a space after each comma, and rows seldom do.
    return any(line.count(delimiter) >= least and line.count(f"{delimiter} ") < least for line in lines)
