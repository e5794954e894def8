"""Fixtures that write a sheet."""

import openpyxl
import pytest

from sims.sheets import read_card_sheet


@pytest.fixture
def cards(tmp_path):
    def read(text, encoding="utf-8", **options):
        path = tmp_path / "cards.csv"
        path.write_bytes(text.encode(encoding))
        return read_card_sheet(path, **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    def write(edit=lambda book: None, **tabs):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in tabs.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        edit(book)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write
