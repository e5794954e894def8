"""Files are written whole, and text stays text."""

import pandas as pd
import pytest

import balance
from balance.runs.storage.files import csv_text, write_whole


def test_a_write_that_fails_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(balance.BalanceError, match="can't be written"):
        write_whole(tmp_path / "taken", b"text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_a_name_cannot_become_a_formula_and_a_negative_number_stays_a_number():
    assert csv_text(pd.DataFrame({"=role": ["=1+1", "Elf"], "change": [-1, 2]})) == "'=role,change\n'=1+1,-1\nElf,2\n"
