"""How a log was read, in words for its owner to check."""

from balance.playtests.columns.layout import Layout
from balance.playtests.reading import Reading
from sims.sheets import Column
from sims.sheets.words import column_letters, snake_case

# What a column can be said to hold, by the key of `columns=` that says so.
MEANINGS = {
    "game": "the game's number",
    "players": "how many played",
    "seat": "the turn order",
    "starter": "who went first",
    "player": "the player",
    "role": "the faction",
    "team": "the team",
    "score": "the score",
    "rank": "the finishing place",
    "win": "won or lost",
    "winner": "the winner",
    "finished": "whether it was finished",
    "length": "turns or rounds",
    "minutes": "the playing time",
    "version": "the version",
    "keep": "a plain number",
    "ignore": "not used",
}
_OTHERS = {"side": "the seat's name", "date": "tells games apart", "is_seated": "whether the turn order is known"}


def column_name(column: Column) -> str:
    return column.header or column_letters(column.place)


def columns_as_read(reading: Reading) -> dict[Column, str]:
    """For each of the file's columns, what it was taken to hold."""
    layout = reading.layout
    kept = {column.place for column in layout.sheet.columns}
    said = _by_place(layout, set(map(str, reading.frame.columns)))
    return {
        column: said.get(column.place, MEANINGS["ignore"])
        if column.place in kept
        else "the title"
        if layout.log.title in column.values
        else "split up, player by player"
        for column in reading.columns
    }


def _by_place(layout: Layout, in_frame: set[str]) -> dict[int, str]:
    def words(kind: str) -> str:
        return MEANINGS.get(kind) or _OTHERS.get(kind) or MEANINGS["winner" if "winn" in kind else "ignore"]

    said = {
        own.place: words("keep")
        for own in layout.extras
        if {snake_case(own.header), f"{snake_case(own.header)}_1"} & in_frame
    }
    said |= {column.place: words("date") for column in layout.dates}
    said |= {column.place: words("game") for column in layout.game_ids}
    said |= {column.place: words(kind) for kind, column in layout.single.items()}
    said |= {column.place: words("seat") for column in layout.turn_order}
    for kind, columns in reversed(layout.seated.items()):
        said |= {column.place: f"{words(kind)}, seat {seat}" for seat, column in enumerate(columns, 1)}
    return said
