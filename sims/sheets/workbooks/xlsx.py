"""The details of an xlsx file, found by a few searches of its raw XML, which is far faster than parsing it."""

import html
import re
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from sims.sheets.sheet import Place, file_error
from sims.sheets.workbooks.details import Details

MOST_CELLS = 30_000_000


def read_xlsx_details(archive: ZipFile, path: Path) -> dict[str, Details]:
    """The details of each visible worksheet, by its name."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    styles = _decimal_styles(archive)
    details = {}
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    is_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.findall("{*}calcPr"))
    for tab in book.findall("{*}sheets/{*}sheet"):
        if tab.get("state", "visible") != "visible":
            continue
        target = targets[next((value for key, value in tab.items() if key.endswith("}id")), "")]
        xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        if prefix := re.search(rb"<(\w+:)worksheet", xml[:1000]):
            xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
        _refuse_far_cells(xml, path)
        found = details[tab.attrib["name"]] = Details(_unreadable(xml), _decimals(xml, styles))
        found.has_booleans = b' t="b"' in xml
        _note_zeros(xml, found, is_stale)
        below = xml[xml.rfind(b"</sheetData>") :]
        ranges = re.findall(rb'<mergeCell ref="([A-Z]+)([0-9]+):([A-Z]+)([0-9]+)"', below)
        found.merged = [(_place(*corners[:2]), _place(*corners[2:])) for corners in ranges]
        if b' hidden="1"' in xml or b' hidden="true"' in xml:
            rows = re.findall(rb'<row (?=[^>]*\bhidden="[1t])[^>]*?\br="([0-9]+)"', xml)
            found.hidden = {int(row) - 1 for row in rows}
            tables = (archive.read(name) for name in archive.namelist() if name.startswith("xl/tables/"))
            found.is_filtered = any(b"filterColumn" in part for part in (below, *tables))
    return details


def _note_zeros(xml: bytes, details: Details, is_stale: bool) -> None:
    """A program that writes formulas and can't calculate them stores 0, and asks for a calculation on opening."""
    formulas = list(re.finditer(rb"<f(?: [^>]*)?(?:/>|>([^<]*)</f>)\s*<v>([^<]+)</v>", xml))
    zeros = {
        cell[0]: "=" + html.unescape((match[1] or b"").decode())
        for match in formulas
        if match[2] in (b"0", b"0.0") and (cell := _place_of_cell_around(xml, match.start()))
    }
    if is_stale and len(zeros) == len(formulas):
        details.unreadable |= zeros
    elif is_stale or len(zeros) == len(formulas):
        details.doubtful_zeros = list(zeros)


def _place(letters: bytes, digits: bytes) -> Place:
    column = 0
    for letter in letters:
        column = 26 * column + letter - ord("A") + 1
    return int(digits) - 1, column - 1


def _place_of_cell_around(xml: bytes, position: int) -> tuple[Place, bytes] | None:
    """The place and opening tag of the cell that `position` lies in."""
    start = xml.rfind(b"<c ", max(position - 2000, 0), position + 1)
    tag = xml[start : xml.find(b">", start)] if start >= 0 else b""
    address = re.search(rb' r="([A-Z]+)([0-9]+)"', tag)
    return (_place(address[1], address[2]), tag) if address else None


def _refuse_far_cells(xml: bytes, path: Path) -> None:
    end = max(xml.rfind(b"</v>"), xml.rfind(b"</is>"))
    last = _place_of_cell_around(xml, end)
    height = last[0][0] + 1 if last else 1
    # Up to column Z even a million rows fit, so only filled cells with longer addresses matter.
    for letters in set(re.findall(rb' r="([A-Z]{2,3})[0-9]+"[^>]*(?<!/)>', xml)):
        if height * (_place(letters, b"1")[1] + 1) > MOST_CELLS:
            raise file_error(
                path,
                f"has cells as far out as column {letters.decode()} and row {height}, which is too much to read. "
                "Delete the stray cells, or copy just the table to a new file.",
            )


def _unreadable(xml: bytes) -> dict[Place, str]:
    found = {}
    for match in re.finditer(rb' t="e"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>([^<]*)', xml):
        if cell := _place_of_cell_around(xml, match.start()):
            found[cell[0]] = match[1].decode()
    for match in re.finditer(rb"<f(?: [^>]*)?(?:/>|>([^<]*)</f>)\s*(<v ?/>|<v></v>)?\s*</c>", xml):
        cell = _place_of_cell_around(xml, match.start())
        if cell and not (match[2] and b't="str"' in cell[1]):  # that is a formula whose result is ""
            found[cell[0]] = "=" + html.unescape((match[1] or b"").decode())
    return found


def _decimal_styles(archive: ZipFile) -> dict[int, int]:
    """For each style that shows a fixed two or more decimal places, how many."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    root = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {"2": "0.00"} | {
        entry.get("numFmtId", ""): entry.get("formatCode", "") for entry in root.findall("{*}numFmts/{*}numFmt")
    }
    used = [codes.get(style.get("numFmtId", ""), "") for style in root.findall("{*}cellXfs/{*}xf")]
    return {index: len(code) - 2 for index, code in enumerate(used) if re.fullmatch(r"0\.00+", code)}


def _decimals(xml: bytes, styles: dict[int, int]) -> dict[Place, int]:
    found = {}
    for style, places in styles.items():
        for match in re.finditer(rb' s="%d"[^>]*><v>[0-9]+\.' % style, xml):
            if cell := _place_of_cell_around(xml, match.start()):
                found[cell[0]] = places
    return found
