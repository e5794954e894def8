"""A card list from a spreadsheet, each cell of which is a parameter."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from sims.engine.contract.parameters import Parameter
from sims.engine.memory.layout import Field, Layout
from sims.errors import BalanceError, unknown


class Cards:
    """The cards of a sheet beside the game's file, a row for each.

    Declare ``cards: sims.Cards = CARDS`` in the rules. Then ``rules.cards["Dragon"].cost`` reads a cell in a script,
    as ``rules.cards.cost[card]`` does in any game, and ``cards.Dragon.cost`` is a parameter. A column of text is a
    choice.

    Parameters
    ----------
    path : str
        A CSV or xlsx file, relative to the game's file.
    ranges : dict, optional
        The ``(low, high)`` that a column of numbers may be set to. Unless given, it reaches 100 or ten times the
        column's largest value, and goes below 0 only if the column does. A column that is named here is read as
        numbers, even if its cells are such as ``3+``.
    sheet : str, optional
        The worksheet to read, where a workbook has several.

    Attributes
    ----------
    names : tuple of str
        The cards, in the sheet's order. A card's number is its position here.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "cards.csv"
    >>> _ = path.write_text("Name,Cost\\nImp,1\\nDragon,7\\n")
    >>> Cards(path).number("Dragon")
    1
    """

    def __init__(
        self, path: str | Path, *, ranges: Mapping[str, tuple[float, float]] | None = None, sheet: str | None = None
    ) -> None:
        from sims.sheets.cards import read_card_sheet

        beside = Path(sys._getframe(1).f_globals.get("__file__", ".")).parent
        self._coded = False  # whether the game compares cells of text with numbers
        self._ranges = dict(ranges or {})
        cards = read_card_sheet(beside / path, None if sheet is None else str(sheet), self._ranges)
        self.names: tuple[str, ...] = cards.names
        self._numbers, self._texts = cards.numbers, cards.texts
        for column in self._ranges.keys() - self._numbers.keys():
            raise BalanceError(unknown("column of numbers", column, self._numbers, str(path)))

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def number(self, name: str) -> int:
        """The number of the card called `name`. Keep it in a constant at the top of the game."""
        if name not in self.names:
            raise BalanceError(unknown("card", name, self.names))
        return self.names.index(name)

    def code(self, column: str, text: str) -> int:
        """What a cell that says `text` reads as in play. Keep it in a constant at the top of the game."""
        if column not in self._texts:
            raise BalanceError(unknown("column of text", column, self._texts))
        if text not in self._choices(column):
            raise BalanceError(unknown("value", text, self._choices(column), f"the column {column}"))
        self._coded = True
        return self._choices(column).index(text)

    def _choices(self, column: str) -> tuple[str, ...]:
        return tuple(sorted(set(self._texts[column])))

    def _kind(self, column: str) -> type:
        fractions = any(isinstance(n, float) for n in (*self._numbers.get(column, ()), *self._ranges.get(column, ())))
        return float if fractions else int

    def _layout(self, name: str) -> Layout:
        fields = [Field(column, self._kind(column), (len(self),)) for column in (*self._numbers, *self._texts)]
        return Layout(f"Rules.{name}", tuple(fields), read_only=True)

    def _limits(self, column: str) -> dict[str, Any]:
        if column in self._texts:
            return {"choices": self._choices(column)}
        values = self._numbers[column]
        reach = max(100, 10 * max(map(abs, values)))
        low, high = self._ranges.get(column, (-reach if min(values) < 0 else 0, reach))
        return {"low": low, "high": high}

    def _parameters(self, name: str) -> Iterator[Parameter]:
        columns: dict[str, Any] = {**self._numbers, **self._texts}
        limits = {column: {"kind": self._kind(column), **self._limits(column)} for column in columns}
        for row, card in enumerate(self.names):
            for column, values in columns.items():
                about = f"The {column.replace('_', ' ')} of {card}"
                yield Parameter(
                    "printed",
                    values[row],
                    about,
                    wording=about + " is {value}.",
                    name=f"{name}.{card}.{column}",
                    cell=(name, column, row),
                    **limits[column],
                )

    def __getattr__(self, column: str) -> Any:
        # Cells are parameters, so a copy that was taken from the sheet would ignore every sweep.
        raise AttributeError(f"A card list has no {column}. Read a cell from the rules: `rules.cards.{column}[card]`.")
