"""The one forgiving reader of people's spreadsheets, for card lists and playtest results alike."""

from sims.sheets.cards import CardSheet, read_card_sheet
from sims.sheets.files import read_sheet
from sims.sheets.sheet import Column, Sheet, SheetWarning

__all__ = ["CardSheet", "Column", "Sheet", "SheetWarning", "read_card_sheet", "read_sheet"]
