"""A log on its way to being read: its table, and what has been settled about it so far."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from balance.playtests.columns.cells import Ints
from balance.playtests.columns.options import Options
from balance.playtests.columns.vocabulary import Meaning, header_meanings
from sims.errors import BalanceError, listing, unknown
from sims.sheets import Column, Sheet
from sims.sheets.words import column_letters, snake_case


@dataclass(frozen=True)
class Log:
    """`settled` holds the meanings, by a column's place, that the user gave or that a reshaping step knows."""

    sheet: Sheet
    options: Options
    settled: dict[int, Meaning] = field(default_factory=dict)
    game: Ints | None = None  # each row's game, once rows are known to be players
    is_in_turn_order: bool = False  # whether each such game's rows are
    is_export: bool = False  # an app's records, which nobody can be asked to correct
    is_cooperative: bool | None = None  # None leaves it to the results
    title: str = ""
    caveat: str = ""
    lone_seat: int = 0  # the only seat whose results are known, if the others' aren't

    @cached_property
    def meanings(self) -> dict[Column, Meaning]:
        """A first guess, from the headers."""
        return header_meanings(self.sheet.columns, self.settled)

    def of(self, *kinds: str) -> list[Column]:
        """The filled columns that seem to hold one of `kinds`, and aren't about a numbered seat."""
        return [
            column
            for column, meant in self.meanings.items()
            if meant.kind in kinds and meant.seat is None and column.values
        ]

    @cached_property
    def numbered(self) -> list[Column]:
        """The columns that are about a numbered seat. A lone "First player" says who started."""
        found = [column for column, meant in self.meanings.items() if meant.seat is not None]
        return found if len(found) > 1 else []

    @cached_property
    def has_repeated_games(self) -> bool:
        """Whether the games' numbers show that a game has several rows."""
        ids = [column for column in self.of("game") if column.header and len(column.values) < len(self.sheet)]
        if len(ids) == 1 and not self.of("date"):
            return 3 * len(ids[0].values) <= 2 * len(self.sheet)
        labels = set(zip(*(column.cells for column in (*ids, *self.of("date"))), strict=True))
        return bool(ids) and 3 * len(labels) <= 2 * len(self.sheet)

    def changed(self, without: Iterable[Column] = (), new: Iterable[tuple[str, Sequence[str], Meaning]] = ()) -> "Log":
        """This log without some columns, and with new ones, each a header, its cells and its meaning."""
        gone = set(without)
        columns, settled = [column for column in self.sheet.columns if column not in gone], dict(self.settled)
        start = max([*settled, *(column.place for column in self.sheet.columns)], default=0) + 1
        for place, (header, cells, meant) in enumerate(new, start):
            columns.append(Column(header, place, cells))
            settled[place] = meant
        return replace(self, sheet=replace(self.sheet, columns=tuple(columns)), settled=settled)

    def with_users_meanings(self) -> "Log":
        given = {_named(self.sheet, header).place: meant for header, meant in self.options.headers.items()}
        taken = set(given.values()) - {Meaning("keep"), Meaning("ignore")}
        settled = {place: Meaning("ignore") if meant in taken else meant for place, meant in self.settled.items()}
        return replace(self, settled=settled | given)


def _named(sheet: Sheet, header: str) -> Column:
    """The column with this header, or with this letter."""
    tests = (
        lambda column: column.header == header,
        lambda column: snake_case(column.header) == snake_case(header) != "",
        lambda column: column_letters(column.place) == header,
    )
    for test in tests:
        if len(found := list(filter(test, sheet.columns))) == 1:
            return found[0]
        if found:
            letters = listing((repr(column_letters(column.place)) for column in found), "or")
            raise BalanceError(f"{sheet.name} has several columns called {header!r}. Give its letter: {letters}.")
    raise BalanceError(unknown("column", header, filter(None, (column.header for column in sheet.columns)), sheet.name))
