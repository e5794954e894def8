"""The forgiving sheet reader, and card lists."""

import subprocess
import sys
import zipfile

import pytest

from sims.errors import BalanceError
from sims.sheets import CardSheet, SheetWarning, read_card_sheet, read_sheet

pytestmark = pytest.mark.filterwarnings("error::sims.sheets.SheetWarning")

CLEAN = "Name,Gold Cost,Speed,Kind\nDragón,7,1.5,beast\nCigüeña,2,2.25,beast\nÑandú,0,1,bird\nKnight,4,-0.5,folk\n"
CARDS = CardSheet(
    ("Dragón", "Cigüeña", "Ñandú", "Knight"),
    {"gold_cost": (7, 2, 0, 4), "speed": (1.5, 2.25, 1.0, -0.5)},
    {"kind": ("beast", "beast", "bird", "folk")},
)
CONTINENTAL = CLEAN.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac_roman"])
def test_every_encoding_gives_the_same_cards(cards, encoding):
    assert cards(CLEAN, encoding) == CARDS


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman"])
@pytest.mark.parametrize("name", ["Águila", "Búho", "Delfín", "José", "Jürgen", "Élise", "King’s Guard", "François"])
def test_one_accented_name_tells_windows_from_mac(cards, name, encoding):
    assert cards(f"Name,Cost\n{name},1\n", encoding).names == (name,)


HABITS = {
    "semicolons and decimal commas": CONTINENTAL,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "sep line": "sep=;\n" + CONTINENTAL,
    "CR": CLEAN.replace("\n", "\r"),
    "CRLF twice converted": CLEAN.replace("\n", "\r\r\n"),
    "title with a comma": "My cards, second draft\n\n" + CONTINENTAL,
    "title of two cells": "Exported,2026-03-01,,\n" + CLEAN,
    "empty rows and columns": "".join(f",{line.replace(',', ',,')},\n,,,\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", "\xa0 , \u200b"),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("2.25", '"2,25"'),
    "numbers forced to text": CLEAN.replace(",7,", ",'7,").replace(",2,", ',="2",'),
    "other minus signs": CLEAN.replace("-0.5", "−0.5"),
    "accountants' minus": CLEAN.replace("-0.5", "(0.5)"),
    "header repeated": CLEAN.replace("Ñandú", "Name,Gold Cost,Speed,Kind\nÑandú"),
    "letter case of a kind": CLEAN.replace("2.25,beast", "2.25,BEAST"),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_of_saving_does_not_change_the_cards(cards, habit):
    assert cards(HABITS[habit]) == CARDS


@pytest.mark.parametrize("last", ["Total,13,4.25,", "TOTALS:,13,,", "Average,3.25,1.06,", ",13,4.25,", "* Not final"])
def test_totals_and_notes_are_left_out_aloud(cards, last):
    with pytest.warns(SheetWarning, match="left out row 6"):
        assert cards(CLEAN + last) == CARDS


def test_a_card_that_sounds_like_a_total_is_kept(cards):
    assert cards(CLEAN + "Total War,9,1,\nCount,3,1,\n").names[-2:] == ("Total War", "Count")


def test_semicolons_inside_cells_do_not_make_them_the_delimiter(cards):
    assert cards("Name,Tags\nImp,fire;small\nOgre,big;slow\n").texts == {"tags": ("fire;small", "big;slow")}


def test_a_column_is_integers_only_if_all_of_it_is_whole(cards):
    numbers = cards("Name,A,B\nImp,2.0,1\nOgre,3,1.5\n").numbers
    assert [type(value) for value in (*numbers["a"], *numbers["b"])] == [int, int, float, float]


def test_a_blank_or_a_dash_among_numbers_is_zero(cards):
    assert cards("Name,Cost,Attack\nImp,1,2\nSpell,2,\nWall,3,-\n").numbers["attack"] == (2, 0, 0)


def test_headers_become_identifiers(cards):
    found = cards("Id,Title,Daño (max),hitPoints,2nd use,Class\n1,Imp,1,2,3,4\n2,Ogre,5,6,7,8\n")
    assert found.names == ("Imp", "Ogre")
    assert list(found.numbers) == ["id", "dano_max", "hit_points", "n_2nd_use", "class_"]


def test_without_a_name_header_the_first_text_column_names_the_cards(cards):
    assert cards("Level,Monster,Home\n1,Imp,cave\n2,Ogre,cave\n").names == ("Imp", "Ogre")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1.234;1\nOgre;2,5;1", 1234),
        ("1.234;1\nOgre;2.5;1", 1.234),
        ("1,234;1\nOgre;2;0,5", 1.234),
        ("1.234,5;1", 1234.5),
        ("1 234;1", 1234),
        ("0,125;1", 0.125),
        ("45%;1", 0.45),
    ],
)
def test_the_rest_of_the_sheet_shows_the_decimal_mark(cards, rows, expected):
    assert cards(f"Name;Value;Other\nImp;{rows}\n").numbers["value"][0] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name;Value\nImp;2\nOgre;1.234\n", r"row 3: '1.234' in column 'Value' could be 1234 .*Write 1234 or 1.2340"),
        ("Name;Value;Version\nOgre;1.234;1.2\n", "could be 1234"),
        ("Title\n\n" + CLEAN.replace(",2,", ",two,"), "row 5: 'two' in column 'Gold Cost' is not a number"),
        (CLEAN.replace(",2,", ",NaN,"), "row 3: 'NaN'"),
        (CLEAN.replace("Knight", "dragón"), "row 5: the card 'dragón' is also in row 2"),
        (CLEAN.replace("Knight", ""), "row 5: this card has no name"),
        (CLEAN.replace("Ñandú", "Birds\nÑandú"), "row 4: 'Birds' has nothing beside it"),
        (CLEAN.replace("Speed", "gold_cost"), "would both be called 'gold_cost'"),
        (CLEAN.replace("1.5", "1,5"), "row 2: there are 5 cells under 4 headers"),
        (CLEAN.replace(",beast", ',"beast', 1), "row 2: a quotation mark"),
        ("Imp,3,4\nOgre,5,6\n", "no header row"),
        ("Name,Cost\n", "no rows under it"),
        ("\n,,\n", "is empty"),
        ("%PDF-1.4\n", "not a table"),
        ("PK\x03\x04 cut short", "can't be opened as a workbook"),
    ],
)
def test_a_doubtful_sheet_gets_a_message_with_the_row_and_cause(cards, text, message):
    with pytest.raises(BalanceError, match=message):
        cards(text)


def test_a_note_of_several_lines_is_one_row(cards):
    with pytest.raises(BalanceError, match="row 3: 'ten'"):
        cards('Name,Cost,Text\nImp,1,"Flies.\nBurns, bites, runs."\nOgre,ten,\n')


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    (tmp_path / "cards.csv").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(BalanceError, match=r"Did you mean 'cards\.csv'"):
        read_sheet(tmp_path / "crads.csv")


def test_a_file_over_100_mb_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(BalanceError, match="limit is 100 MB"):
        read_sheet(tmp_path / "big.csv")


def test_a_workbook_that_unpacks_to_something_huge_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.infolist()[0].file_size = 2_000_000_000
    with pytest.raises(BalanceError, match="unpacks to 2,000 MB"):
        read_sheet(tmp_path / "big.xlsx")


def test_a_stray_cell_far_away_is_refused_before_it_fills_the_memory(workbook):
    path = workbook(lambda book: book["A"].cell(1_000_000, 16_000, "x"), A=[["Name", "Cost"], ["Imp", 1]])
    with pytest.raises(BalanceError, match="row 1000000"):
        read_sheet(path)


def test_workbook_numbers_are_never_ambiguous_and_may_be_stored_as_text(workbook):
    path = workbook(A=[["Deck"], [], [None, "Name", "Cost"], [None, "Imp", 1.234], [None, "Ogre", " 3"]])
    assert read_card_sheet(path).numbers == {"cost": (1.234, 3.0)}


@pytest.mark.parametrize(("cell", "message"), [("=1+1", "formula with no saved result"), ("#DIV/0!", "#DIV/0!")])
def test_a_workbook_cell_with_no_value_is_not_a_blank(workbook, cell, message):
    with pytest.raises(BalanceError, match=f"row 4: .*{message}"):
        read_card_sheet(workbook(A=[[], ["Name", "Cost"], ["Imp", 1], ["Ogre", cell]]))


def test_the_worksheet_with_the_table_is_found_and_the_others_are_named(workbook):
    path = workbook(About=[["Read me first"], ["Thanks"]], Empty=[], Deck=[["Name", "Cost"], ["Imp", 1]])
    with pytest.warns(SheetWarning, match="not 'About'"):
        assert read_card_sheet(path).names == ("Imp",)


def test_two_worksheets_that_would_do_are_a_question(workbook):
    path = workbook(Old=[["Name", "Cost"], ["Imp", 1]], New=[["Name", "Cost"], ["Imp", 2]])
    with pytest.raises(BalanceError, match="'Old' and 'New'"):
        read_card_sheet(path)
    assert read_sheet(path, worksheet="new").columns[1].cells == ("2",)


def test_true_and_1_stay_apart_in_a_workbook(workbook):
    found = read_card_sheet(workbook(A=[["Name", "Flies", "Cost"], ["Imp", True, 1], ["Ogre", False, 0]]))
    assert (found.numbers, found.texts) == ({"cost": (1, 0)}, {"flies": ("True", "False")})


def test_the_contents_decide_the_format(workbook):
    path = workbook(A=[["Name", "Cost"], ["Imp", 1]])
    assert read_card_sheet(path.rename(path.with_suffix(".csv"))).numbers == {"cost": (1,)}


def test_importing_the_reader_loads_no_spreadsheet_library():
    code = "import sys, sims.sheets; print({'pandas', 'openpyxl', 'python_calamine'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
