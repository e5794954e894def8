"""A view of a sheet as games by seats, whether it has a row for each game or for each player."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from balance.playtests.columns.cells import Floats, Ints, Mask, first
from balance.playtests.columns.layout import Layout
from sims.errors import BalanceError
from sims.sheets import Column, Sheet


@dataclass
class Games:
    """`rows[game, seat]` is the sheet's row for that seat, or -1. With a row for each game it has one column."""

    layout: Layout
    rows: Ints
    by_player: bool = False
    caveat: str = ""  # what had to be assumed to tell who won
    seated: Mask = field(init=False)  # whether a game's seats are its turn order, and not just a list

    def __post_init__(self) -> None:
        self.seated = np.full(len(self.rows), not self.layout.options.seats_unknown)

    def leave_out(self, odd: Mask, why: str) -> None:
        """Drop some games, and name them."""
        if odd.any():
            self.sheet.remarks.append(f"left out {self.rows_text(np.flatnonzero(odd))}, {why}.")
            self.rows, self.seated = self.rows[~odd], self.seated[~odd]

    @property
    def sheet(self) -> Sheet:
        """The sheet that the games are in."""
        return self.layout.sheet

    def __len__(self) -> int:
        return len(self.rows)

    def columns(self, kind: str) -> list[Column]:
        """The columns that hold `kind` for the seats."""
        if self.by_player:
            return [self.layout.single[kind]] if kind in self.layout.single else []
        return self.layout.seated.get(kind, [])

    def spread(self, values: Floats) -> Floats:
        """A value for each row of the sheet, arranged like `rows`."""
        return np.where(self.rows >= 0, values[self.rows], np.nan)

    def per_seat(self, kind: str, convert: Callable[[Column], Floats], seats: int) -> Floats:
        """An array of games by seats, NaN where the sheet says nothing."""
        table = np.full((len(self), seats), np.nan)
        for seat, column in enumerate(self.columns(kind)):
            values = self.spread(convert(column))
            table[:, seat : seat + values.shape[1]] = values[:, : max(seats - seat, 0)]
        return table

    def per_game(self, column: Column, values: Floats) -> Floats:
        """One value for each game. It may be written on any of the game's rows, but they must agree."""
        table = self.spread(values)
        low: Floats = np.fmin.reduce(table, axis=1)
        if (game := first(table > low[:, None])) is not None:
            one, other = (int(self.rows[game, seat]) for seat in (np.nanargmin(table[game]), np.nanargmax(table[game])))
            raise self.sheet.error(
                other,
                f"{column.label} says {column.cells[other]!r}, but {column.cells[one]!r} for the same game in "
                f"{self.sheet.rows_text([one])}. Make them agree, or use columns={{'ignore': {column.header!r}}}.",
                {"ignore": column.header},
            )
        return low

    def error(self, game: int, problem: str, *answers: Mapping[str, object]) -> BalanceError:
        """An error that names the row of a game, or its first row."""
        rows = self.rows[game]
        return self.sheet.error(int(rows[rows >= 0].min()), problem, *answers)

    def rows_text(self, games: Ints) -> str:
        """The rows of some games, for a message."""
        return self.sheet.rows_text(self.rows[games, 0].tolist())
