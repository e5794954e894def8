"""A game's card list, read from a spreadsheet."""

import keyword
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from sims.errors import BalanceError
from sims.sheets.card_numbers import holds_numbers, read_numbers
from sims.sheets.files import read_sheet
from sims.sheets.sheet import Column, Sheet
from sims.sheets.words import column_letters, label_key, snake_case

# In order of preference.
_NAME_HEADERS = (
    *("name", "card_name", "cardname", "nombre", "nom", "kartenname"),
    *("card", "carta", "carte", "karte", "title", "titulo", "titre", "titel"),
    *("nazwa", "karta", "название", "имя", "карта", "名前", "名称", snake_case("カード名")),
)
_USUAL_HEADERS = frozenset(_NAME_HEADERS) | {"cost", "coste", "cout", "kosten", "copies", "count", "points", "type"}
_SIGNS = {"+": "plus", "-": "minus", "−": "minus", "–": "minus", "#": "number", "%": "percent", "*": "star"}


@dataclass(frozen=True)
class CardSheet:
    """The cards' names, and each other column by its snake_case header, all in the order of the sheet's rows."""

    names: tuple[str, ...]
    numbers: dict[str, tuple[int, ...] | tuple[float, ...]]
    texts: dict[str, tuple[str, ...]]


def read_card_sheet(path: Path, worksheet: str | None = None, as_numbers: Collection[str] = ()) -> CardSheet:
    """Read a list of cards, a row for each, from a CSV or xlsx file.

    Parameters
    ----------
    path
        The file. The names are in the column headed "Name" or "Card", or else in the first column of text.
        Cards that have none are numbered: ``card_1``, ``card_2``.
    worksheet
        The worksheet to read, by name.
    as_numbers
        Columns to read as numbers even if few of their cells are plain ones.

    Returns
    -------
    CardSheet
        A column in which at least half of the filled cells are numbers is in `numbers`, as integers if all are
        whole. There a blank cell or a dash is 0, as on a card that prints no attack, and any other text is
        named in a warning or an error. A column with nothing in it is all zeros. The other columns are in `texts`,
        where words that differ only in letter case, accents or a full stop get their most common spelling.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "cards.csv"
    >>> _ = path.write_text("Card;Gold Cost;Speed;Kind\\nDragon;7;1,5;beast\\nPeasant;;1;folk\\n")
    >>> cards = read_card_sheet(path)
    >>> cards.names, cards.numbers, cards.texts
    (('Dragon', 'Peasant'), {'gold_cost': (7, 0), 'speed': (1.5, 1.0)}, {'kind': ('beast', 'folk')})
    """
    sheet = read_sheet(
        path,
        knows=lambda header: snake_case(header) in _USUAL_HEADERS,
        suits=_suitability,
        worksheet=worksheet,
        how_to_choose="Choose one, as in sims.Cards(..., sheet={tab}).",
    )
    sheet = _with_merged_numbers(_without_hidden_rows(sheet))
    name_column = _name_column(sheet)
    others = _by_identifier(sheet, [column for column in sheet.columns if column is not name_column])
    _check_names(sheet, name_column, list(others.values()))
    numbers: dict[str, tuple[int, ...] | tuple[float, ...]] = {}
    texts: dict[str, tuple[str, ...]] = {}
    for identifier, column in others.items():
        is_asked_for = identifier in as_numbers and any(map(str.isdigit, "".join(column.values)))
        if is_asked_for or holds_numbers(sheet, column):
            values = read_numbers(sheet, column)
            numbers[identifier] = tuple(map(int, values)) if all(map(float.is_integer, values)) else tuple(values)
        else:
            texts[identifier] = _spelt_alike(column)
    sheet.warn()
    return CardSheet(tuple(name_column.cells), numbers, texts)


def _without_hidden_rows(sheet: Sheet) -> Sheet:
    """A row that was hidden by hand is a card that was cut. A filter is only a way of looking at the list."""
    hidden = [row for row, number in enumerate(sheet.row_numbers) if number in sheet.hidden]
    if not hidden:
        return sheet
    if sheet.is_filtered or len(hidden) == len(sheet):
        sheet.remarks.append(f"kept the hidden {sheet.rows_text(hidden)}. Delete the cards that aren't in the game.")
        return sheet
    sheet.remarks.append(f"left out the hidden {sheet.rows_text(hidden)}. Unhide the cards that are in the game.")
    return sheet.keeping([row for row, number in enumerate(sheet.row_numbers) if number not in sheet.hidden])


def _with_merged_numbers(sheet: Sheet) -> Sheet:
    """Give a cell that is merged across columns to each column of numbers that it covers."""
    columns = list(sheet.columns)
    for index, column in enumerate(columns if sheet.covered else ()):
        cells = list(column.cells)
        for row, number in enumerate(sheet.row_numbers):
            text = sheet.covered.get((number - 1, column.place))
            is_heading = sum(bool(other.cells[row]) for other in sheet.columns) == 1
            if text and not is_heading and (column.is_numeric or not column.values):
                cells[row], address = text, f"{column_letters(column.place)}{number}"
                sheet.remarks.append(f"cell {address} (row {number}) is merged with {text!r}, and was read as that.")
        columns[index] = Column(column.header, column.place, cells)
    return replace(sheet, columns=tuple(columns))


def _spelt_alike(column: Column) -> tuple[str, ...]:
    usual: dict[str, str] = {}
    for cell, _ in Counter(column.cells).most_common():
        usual.setdefault(label_key(cell), cell)
    # A code such as "R" or "r" may mean something by its case.
    return tuple(usual[label_key(cell)] if len(cell) > 2 else cell for cell in column.cells)


def _suitability(sheet: Sheet) -> int:
    on_cards_tab = sheet.name.lower().endswith(("'cards'", "'cartas'", "'cartes'", "'karten'"))
    has_names = any(snake_case(column.header) in _NAME_HEADERS for column in sheet.columns)
    return 4 * on_cards_tab + 2 * has_names + any(column.is_numeric for column in sheet.columns)


def _name_column(sheet: Sheet) -> Column:
    headed = [column for name in _NAME_HEADERS for column in sheet.columns if snake_case(column.header) == name]
    worded = [column for column in (*headed, *sheet.columns) if column.values and not column.is_numeric]
    # "Card" may only number the cards, but "Name" is meant even if the cards are called 1 to 10.
    if headed and (snake_case(headed[0].header) == "name" or not worded):
        return headed[0]
    # A few repeats are slips in a column of names; with many, it is a suit or a kind.
    if worded and (worded[0] in headed or len(worded[0].values) > 0.7 * len(sheet) or _are_distinct(worded[0])):
        return worded[0]
    if headed and _are_distinct(headed[0]):
        return headed[0]
    return Column("", -1, [f"card_{number}" for number in range(1, len(sheet) + 1)])


def _are_distinct(column: Column) -> bool:
    return len({cell.casefold() for cell in column.cells if cell}) == len(column.cells)


def _spelt_out(header: str) -> str:
    """A header with words for its signs: "+ (upkeep)" is plus_upkeep."""
    return snake_case(
        "".join(
            f" {_SIGNS.get(mark) or unicodedata.name(mark, '')} "
            if mark in _SIGNS or unicodedata.category(mark)[0] == "S"
            else mark
            for mark in header
        )
    )


def _by_identifier(sheet: Sheet, columns: list[Column]) -> dict[str, Column]:
    found: dict[str, Column] = {}
    uses = Counter(snake_case(column.header) for column in columns)
    for column in columns:
        identifier = snake_case(column.header)
        identifier = identifier if identifier and uses[identifier] == 1 else _spelt_out(column.header)
        if not identifier:
            sheet.remarks.append(f"left out {column.label}, which has no name. Give it a header to use it.")
            continue
        identifier = f"n_{identifier}" if identifier[0].isdigit() else identifier
        identifier += "_" * keyword.iskeyword(identifier)
        if identifier in found:
            raise BalanceError(
                f"{sheet.name}: {found[identifier].label} and {column.label} would both be called {identifier!r}. "
                "Rename one of them."
            )
        found[identifier] = column
    return found


def _check_names(sheet: Sheet, names: Column, others: list[Column]) -> None:
    seen: dict[str, int] = {}
    for index, name in enumerate(names.cells):
        if not name:
            raise sheet.error(index, f"this card has no name in {names.label}. Name it, or delete the row.")
        if (first := seen.setdefault(name.casefold(), index)) != index:
            raise sheet.error(
                index,
                f"the card {name!r} is also in {sheet.rows_text([first])}. Give each card one row and a name of "
                "its own; a column such as 'Copies' can say how many there are.",
            )
        is_bare = not any(column.cells[index] for column in others)
        if is_bare and len(others) > 1:
            raise sheet.error(
                index, f"{name!r} has nothing beside it. If it is a heading, delete the row; if a card, write a 0."
            )
