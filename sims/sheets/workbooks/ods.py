"""The details of an ods file, the format of LibreOffice."""

import re
from zipfile import ZipFile

from sims.sheets.markup import parse_xml
from sims.sheets.workbooks.details import Details

_SIGNS = (b":formula=", b"-spanned=", b":visibility=", b'"error"', b">#", b">Err:")
_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:[0-9]+")
_VALUES = ("office:value", "office:string-value", "office:date-value", "office:time-value", "office:boolean-value")
_MOST_REPEATS = 1000  # a file ends in a million repeats of its last, empty row


class _Reader:
    def __init__(self) -> None:
        self.found: dict[str, Details] = {}
        self.details = Details()
        self.row = self.column = 0
        self.rows = 1
        self.cell: dict[str, str] = {}
        self.text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self.cell = attributes
            self.text.clear()
        elif tag == "table:table-row":
            self.column, self.rows = 0, int(attributes.get("table:number-rows-repeated", 1))
            if (visibility := attributes.get("table:visibility", "visible")) != "visible":
                self.details.hidden.update(range(self.row, self.row + min(self.rows, _MOST_REPEATS)))
                self.details.is_filtered |= visibility == "filter"
        elif tag == "table:table":
            self.details = self.found[attributes.get("table:name", "")] = Details()
            self.row = 0

    def end(self, tag: str) -> None:
        if tag == "table:table-row":
            self.row += self.rows
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            repeats = int(self.cell.get("table:number-columns-repeated", 1))
            self._note_cell(repeats)
            self.column += repeats

    def _note_cell(self, repeats: int) -> None:
        cell, place, text = self.cell, (self.row, self.column), "".join(self.text).strip()
        down, across = (int(cell.get(f"table:number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down > 1 or across > 1:
            self.details.merged.append((place, (self.row + down - 1, self.column + across - 1)))
        formula = cell.get("table:formula")
        if cell.get("calcext:value-type") == "error" or _ERROR.fullmatch(text):
            shown = text if text.startswith("#") else f"#{text or 'N/A'}"
        elif formula and not text and not any(name in cell for name in _VALUES) and "calcext:value-type" not in cell:
            shown = "=" + formula.partition("=")[2]
        else:
            # A program that has calculated a formula also writes the text that it shows.
            self.details.doubtful_zeros += [place] * bool(formula and not text and cell.get("office:value") == "0")
            return
        for row in range(self.row, self.row + min(self.rows, _MOST_REPEATS)):
            for column in range(self.column, self.column + min(repeats, _MOST_REPEATS)):
                self.details.unreadable[row, column] = shown


def read_ods_details(archive: ZipFile, name: str) -> dict[str, Details]:
    """The details of each worksheet, by its name."""
    xml, reader = archive.read("content.xml"), _Reader()
    if any(sign in xml for sign in _SIGNS):
        parse_xml(xml, name, reader.start, reader.end, reader.text.append)
    return reader.found
