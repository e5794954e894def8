"""A game's card list, read from a spreadsheet."""

import keyword
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from sims.errors import BalanceError
from sims.sheets.files import read_sheet
from sims.sheets.sheet import Column, Sheet
from sims.sheets.words import label_key, snake_case

# In order of preference.
_NAME_HEADERS = (
    *("name", "card_name", "cardname", "nombre", "nom", "kartenname"),
    *("card", "carta", "carte", "karte", "title", "titulo", "titre", "titel"),
)
_USUAL_HEADERS = frozenset(_NAME_HEADERS) | {"cost", "coste", "cout", "kosten", "copies", "count", "points", "type"}


@dataclass(frozen=True)
class CardSheet:
    """The cards' names, and each other column by its snake_case header, all in the order of the sheet's rows."""

    names: tuple[str, ...]
    numbers: dict[str, tuple[int, ...] | tuple[float, ...]]
    texts: dict[str, tuple[str, ...]]


def read_card_sheet(path: Path) -> CardSheet:
    """Read a list of cards, a row for each, from a CSV or xlsx file.

    Parameters
    ----------
    path
        The file. The names are in the column headed "Name" or "Card", or else in the first column of text.

    Returns
    -------
    CardSheet
        A column in which at least half of the filled cells are numbers is in `numbers`, as integers if all are
        whole. There a blank cell or a dash is 0, as on a card that prints no attack, and any other text is an
        error. A column with nothing in it is all zeros. The other columns are in `texts`, where words that
        differ only in letter case, accents or a full stop get their most common spelling.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "cards.csv"
    >>> _ = path.write_text("Card;Gold Cost;Speed;Kind\\nDragon;7;1,5;beast\\nPeasant;;1;folk\\n")
    >>> cards = read_card_sheet(path)
    >>> cards.names, cards.numbers, cards.texts
    (('Dragon', 'Peasant'), {'gold_cost': (7, 0), 'speed': (1.5, 1.0)}, {'kind': ('beast', 'folk')})
    """
    sheet = read_sheet(path, knows=lambda header: snake_case(header) in _USUAL_HEADERS, suits=_suitability)
    name_column = _name_column(sheet)
    others = _by_identifier(sheet, [column for column in sheet.columns if column is not name_column])
    _check_names(sheet, name_column, list(others.values()))
    numbers: dict[str, tuple[int, ...] | tuple[float, ...]] = {}
    texts: dict[str, tuple[str, ...]] = {}
    for identifier, column in others.items():
        # Uncalculated formulas would otherwise pass for a column of text.
        if column.is_numeric or all(cell.startswith(("=", "#DIV", "#REF", "#N", "#VAL")) for cell in column.values):
            if lost := next((cell for cell in column.cells if cell.lower() == "nan"), None):
                raise sheet.cell_error(column, lost, "is not a number. Write a number there.")
            values = sheet.numbers(column, blank=0.0)
            numbers[identifier] = tuple(map(int, values)) if all(map(float.is_integer, values)) else tuple(values)
        else:
            texts[identifier] = _spelt_alike(column)
    sheet.warn()
    return CardSheet(tuple(name_column.cells), numbers, texts)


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
    if not worded:
        raise BalanceError(f"{sheet.name} has no column of card names. Add one, headed 'Name'.")
    return worded[0]


def _by_identifier(sheet: Sheet, columns: list[Column]) -> dict[str, Column]:
    found: dict[str, Column] = {}
    for column in columns:
        identifier = snake_case(column.header) or {"#": "number", "%": "percent"}.get(column.header, "")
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
