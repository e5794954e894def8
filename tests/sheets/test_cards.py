"""No cell of a card list becomes 0, or anything else, without a word."""

import json
import warnings
import zipfile
from pathlib import Path

import pytest

import sims
from sims.errors import BalanceError
from sims.sheets import SheetWarning, read_card_sheet

pytestmark = pytest.mark.filterwarnings("error::sims.sheets.SheetWarning")
SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_each_sample_gives_the_known_values(name):
    case = EXPECTED[name]
    with warnings.catch_warnings(record=True, action="always") as said:
        assert len(sims.Cards(SAMPLES / name, **case["options"])) == case["cards"]
        numbers = read_card_sheet(SAMPLES / name, case["options"].get("sheet")).numbers
    for column, values in case["values"].items():
        assert list(numbers[column]) == [value or 0 for value in values]
        assert bool(said) == (None in values)


def test_a_choice_of_worksheets_can_be_pasted():
    with pytest.raises(BalanceError, match=r"'Sites' and 'Crew'.*sheet='Sites'"):
        sims.Cards(SAMPLES / "worksheets.xlsx")


def test_cards_with_no_names_are_numbered_and_keep_their_suits(cards):
    found = cards("Suit,VP\nSun,1\nMoon,2\nSun,3\n")
    assert (found.names, found.texts) == (("card_1", "card_2", "card_3"), {"suit": ("Sun", "Moon", "Sun")})


def test_signs_tell_headers_apart(cards):
    assert list(cards("Name,+ (upkeep),- (upkeep),♥\nImp,1,2,3\n").numbers) == [
        *("plus_upkeep", "minus_upkeep", "black_heart_suit")
    ]


@pytest.mark.parametrize(
    ("cell", "value"),
    [("3+", 3), ("$3*", 3), ("3 gold", 3), ("x3", 3), ("3 (5 at night)", 0), ("X", 0), ("1-2", 0), ("2d6", 0)],
)
def test_a_cell_that_is_no_plain_number_is_named(cards, cell, value):
    with pytest.warns(SheetWarning, match="cell B3"):
        assert cards(f"Name,Cost\nImp,1\nElf,{cell}\nOrc,$4\n").numbers["cost"] == (1, value, 4)


def test_a_column_with_no_plain_number_is_text_until_it_is_asked_for(cards):
    with pytest.warns(SheetWarning, match="read as text.*ranges="):
        assert "save" in cards("Name,Save\nImp,3+\nElf,5+\n").texts
    with pytest.warns(SheetWarning, match="as 3 and 5"):
        assert cards("Name,Save\nImp,3+\nElf,5+\n", as_numbers=["save"]).numbers == {"save": (3, 5)}


@pytest.mark.parametrize("date", ["2026-01-02", "02-Jan", "1/2/2026", "01. Feb"])
def test_a_cost_that_became_a_date_is_named(cards, date):
    with pytest.raises(BalanceError, match=r"is a date.*cell B3"):
        cards(f"Name,Cost\nImp,1\nElf,{date}\n")
    with pytest.warns(SheetWarning, match="cell B2.* is a date"):
        cards(f"Name,Cost,Added\nImp,{date},{date}\nElf,{date},{date}\nOrc,2-13,{date}\n")


NAMES = {
    "cp1250 iso8859_2": ["Żółw Smok Łucznik Wieża Książę", "Mały Wąż", "Śmierć Miś Koń", "Věž Král Rytíř Čaroděj"],
    "cp1251 koi8_r cp866": ["Дракон Рыцарь Маг Башня", "Маг Вор Лучник"],
    "cp932 euc_jp": ["ドラゴン 騎士 魔法使い", "ゴブリン 農民 城"],
    "cp1252 mac_roman": ["José Bjørn Jürgen", "Œuf Élise Forêt", "Niño ¿Qué? Größe"],
}


@pytest.mark.parametrize(
    ("encoding", "names"), [(one, each) for some, lists in NAMES.items() for one in some.split() for each in lists]
)
def test_old_encodings_give_the_names_as_typed(cards, encoding, names):
    with warnings.catch_warnings(record=True, action="always") as said:
        found = cards("Name,Cost\n" + "".join(f"{name},1\n" for name in names.split()), encoding)
    assert list(found.names) == names.split()
    assert bool(said) == (encoding not in ("cp1252", "mac_roman"))


def test_an_encoding_that_is_not_known_is_named_with_a_cell(cards):
    with pytest.warns(SheetWarning, match="cell A2"):
        cards("Name,Cost\nอัศวิน,1\nมังกร,2\n", "cp874")


ROWS = [["Name", "Cost", "Attack"], ["Imp", 3, 1], ["Elf", None, 2], ["Orc", 4, None]]


def test_a_merged_cell_counts_for_each_card_and_column(workbook):
    path = workbook(lambda book: [book["A"].merge_cells(cells) for cells in ("B2:B3", "B4:C4")], A=ROWS)
    with pytest.warns(SheetWarning, match="cell C4"):
        assert read_card_sheet(path).numbers == {"cost": (3, 3, 4), "attack": (1, 2, 4)}


@pytest.mark.parametrize(("is_filtered", "names"), [(False, ("Imp", "Orc")), (True, ("Imp", "Elf", "Orc"))])
def test_a_hidden_row_is_cut_unless_a_filter_hides_it(workbook, is_filtered, names):
    def hide(book):
        book["A"].row_dimensions[3].hidden = True
        if is_filtered:
            book["A"].auto_filter.ref = "A1:C4"
            book["A"].auto_filter.add_filter_column(0, ["Imp", "Orc"])

    with pytest.warns(SheetWarning, match="hidden row 3"):
        assert read_card_sheet(workbook(hide, A=ROWS)).names == names


def test_a_formula_that_was_saved_with_0_for_its_result_is_no_0(workbook, tmp_path):
    path = workbook(A=[["Name", "Cost"], ["Imp", 1], ["Elf", "=B2+1"], ["Orc", "=B2+2"]])
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "new.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v />", b"<v>0</v>").replace(b"<v></v>", b"<v>0</v>"))
    for file in (path, tmp_path / "new.xlsx"):
        with pytest.raises(BalanceError, match=r"no saved result.*cell B3"):
            read_card_sheet(file)


def test_an_xls_file_has_its_merged_cells_hidden_rows_and_errors():
    with pytest.warns(SheetWarning, match="hidden row 4"):
        assert read_card_sheet(SAMPLES / "old_excel.xls", "Deck").numbers == {"cost": (3, 3, 4)}
    with pytest.raises(BalanceError, match=r"#DIV/0!.*cell B3"):
        read_card_sheet(SAMPLES / "old_excel.xls", "Broken")


def ods(folder, second, first="", row=""):
    """A list of two cards: `first` and `row` are attributes, and `second` is the second card's cost."""

    def text(word):
        return f'<table:table-cell office:value-type="string"><text:p>{word}</text:p></table:table-cell>'

    rows = [
        ("", text("Name") + text("Cost")),
        ("", text("Imp") + f'<table:table-cell {first} office:value-type="float" office:value="3"/>'),
        (row, text("Elf") + second),
    ]
    table = "".join(f"<table:table-row {about}>{cells}</table:table-row>" for about, cells in rows)
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "calcext"))
    with zipfile.ZipFile(folder / "cards.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="A">{table}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return folder / "cards.ods"


@pytest.mark.parametrize(
    ("about", "text", "message"),
    [
        ('office:value-type="string" office:string-value="" calcext:value-type="error"', "#DIV/0!", "#DIV/0!"),
        ('office:value-type="float" office:value="0"', "Err:502", "Err:502"),
        ("", "", "no saved result"),
    ],
)
def test_an_ods_cell_with_no_value_is_not_a_blank(tmp_path, about, text, message):
    cell = f'<table:table-cell table:formula="of:=1/0" {about}><text:p>{text}</text:p></table:table-cell>'
    with pytest.raises(BalanceError, match=f"{message}.*cell B3"):
        read_card_sheet(ods(tmp_path, cell))


def test_an_ods_file_has_its_merged_cells_and_hidden_rows(tmp_path):
    path = ods(tmp_path, "<table:covered-table-cell/>", first='table:number-rows-spanned="2"')
    assert read_card_sheet(path).numbers == {"cost": (3, 3)}
    with pytest.warns(SheetWarning, match="hidden row 3"):
        assert read_card_sheet(ods(tmp_path, "", row='table:visibility="collapse"')).names == ("Imp",)
