"""What calamine, the fast workbook reader, leaves out of an xlsx file and would turn into wrong answers.

It gives an error value or a formula with no saved result as an empty cell, shows version 1.10 as 1.1, and
allocates the whole rectangle up to the farthest cell. A few searches of the raw XML find all three.
"""

import html
import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from sims.sheets.sheet import file_error

MOST_CELLS = 30_000_000
Place = tuple[int, int]  # row and column, from 0


@dataclass(frozen=True)
class Details:
    """For one worksheet: cells with no usable value, and numbers that are shown with trailing zeros."""

    unreadable: dict[Place, str] = field(default_factory=dict)
    decimals: dict[Place, int] = field(default_factory=dict)
    has_booleans: bool = True


def read_details(archive: ZipFile, path: Path) -> dict[str, Details]:
    """The details of each visible worksheet, by its name."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    styles = _decimal_styles(archive)
    details = {}
    for tab in ElementTree.fromstring(archive.read("xl/workbook.xml")).findall("{*}sheets/{*}sheet"):
        if tab.get("state", "visible") != "visible":
            continue
        target = targets[next((value for key, value in tab.items() if key.endswith("}id")), "")]
        xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        if prefix := re.search(rb"<(\w+:)worksheet", xml[:1000]):
            xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
        _refuse_far_cells(xml, path)
        details[tab.attrib["name"]] = Details(_unreadable(xml), _decimals(xml, styles), b' t="b"' in xml)
    return details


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
