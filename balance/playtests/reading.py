"""People's result sheets, read into the frame that `simulate` gives."""

import gc
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from balance.playtests.columns import cells
from balance.playtests.columns.layout import Layout, find_layout, is_saved_frame
from balance.playtests.columns.log import Log
from balance.playtests.columns.options import WINNERS, Options, parse_options
from balance.playtests.columns.vocabulary import meaning
from balance.playtests.exports.reading import read_export
from balance.playtests.results import remarks
from balance.playtests.results.contest import contest_results
from balance.playtests.results.cooperative import cooperative_results, is_cooperative
from balance.playtests.results.doubts import refuse_doubts
from balance.playtests.results.game_columns import read_extras, read_minutes, read_version, with_own_columns_as_saved
from balance.playtests.results.games import Games
from balance.playtests.results.grouping import find_games
from balance.playtests.results.turn_order import how_to_give_it
from balance.playtests.shapes.reshaping import reshaped
from balance.playtests.shapes.turned import right_way_up
from balance.runs.progress import in_notebook, waiting
from sims.errors import BalanceError, listing
from sims.sheets import Column, Sheet, read_sheet


@dataclass(frozen=True)
class Reading:
    """A log's frame, and how it was read."""

    frame: pd.DataFrame
    layout: Layout
    columns: tuple[Column, ...]  # as the file has them
    is_high_score_assumed: bool


def read_playtests(path: str | os.PathLike[str], columns: Mapping[str, object] | None = None) -> pd.DataFrame:
    """Read a log of people's games: a spreadsheet, or an export from BG Stats or BoardGameGeek.

    Parameters
    ----------
    path
        A CSV, TSV, xlsx, xls or ods file; BG Stats' JSON; or BoardGameGeek's XML.
    columns
        Settles what the sheet leaves open; an error message says what to put here. It maps a meaning to a header,
        as in ``{"winner": "Champion"}``, or to a header for each seat, as in ``{"score": ["Red", "Blue"]}``.
        It also takes ``"title": "Salt Road"``, ``"seat_order": ["white", "black"]``,
        ``"best_score": "lowest"``, ``"seat": "row order"``, ``"players": 4``, ``"first_seat": 0``,
        ``"decimal": ","``, ``"sheet": "March"`` and ``"ignore": [...]``.

    Returns
    -------
    pandas.DataFrame
        A row for each game: `players`, `length`, `finished`, then `score_k` and `win_k` for each seat k, and
        `role_k`, `team_k`, `player_k`, `minutes`, `version` and other columns of numbers where the log has them.
        `seated` is false where k is only a place in the log's list, and not the turn order.
        A cooperative game has no seat columns. Where the sheet doesn't show whether a high or a low score wins,
        the highest does, and ``attrs["caveat"]`` says so.

    Raises
    ------
    BalanceError
        If the sheet could be read in two ways, or contradicts itself. The message names the row and the fix.

    Warns
    -----
    UserWarning
        For each row or column that was left out, such as a totals row or a solo play.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "club.csv"
    >>> _ = path.write_text("Game;Seat 1;Seat 2;Seat 3\\n1;23;27;27\\n2;28;18;\\n")
    >>> read_playtests(path)[["players", "win_1", "win_2", "win_3"]]
          players  win_1  win_2  win_3
    game
    0           3    0.0    0.5    0.5
    1           2    1.0    0.0    NaN
    """
    with waiting("Reading the log"):
        reading = read_log(path, columns)
    if in_notebook() and (caveat := reading.frame.attrs.get("caveat")):  # where a frame is shown without it
        reading.layout.sheet.remarks.append(caveat)
    reading.layout.sheet.warn()
    return reading.frame


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A large log is a million new objects, none of them garbage, which would be searched again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_garbage_collection()
def read_log(path: str | os.PathLike[str], columns: Mapping[str, object] | None = None) -> Reading:
    """`read_playtests`, with its remarks left in the sheet and not yet passed on."""
    if not isinstance(path, str | os.PathLike):
        raise BalanceError(f"read_playtests takes the path of a CSV or xlsx file, not a {type(path).__name__}.")
    log = open_log(path, parse_options(columns))
    layout = _layout(log)
    games = find_games(layout)
    _sort_result_column(games)
    together = is_cooperative(games)
    refuse_doubts(games, together)
    if not _has_results(games, together):
        raise _no_results(layout)
    results, people = (cooperative_results(games), {}) if together else contest_results(games)
    described = {"minutes": read_minutes(games), "version": read_version(games)}
    extras = read_extras(games, together)
    if together and not extras and not layout.is_saved_frame and not games.by_player:
        raise _no_results(layout)
    frame = pd.DataFrame(results | {name: values for name, values in described.items() if values is not None} | extras)
    if layout.is_saved_frame:
        frame = with_own_columns_as_saved(frame, layout)
    # A sheet's own column wins over these names, unless the seats would then pass for the turn order.
    frame = frame.assign(**{name: own for name, own in people.items() if name not in frame or not games.seated.all()})  # type: ignore[arg-type]
    frame.index = pd.RangeIndex(len(frame), name="game")
    about = {
        "title": layout.log.title,
        "caveat": " ".join(filter(None, [games.caveat, layout.log.caveat])),  # commands and charts print it
        "turn_order": "" if together or games.seated.all() else how_to_give_it(games),
    }
    frame.attrs = {"source": "playtests", "file": Path(path).name} | {key: text for key, text in about.items() if text}
    remarks.remark_on_oddities(games, frame["finished"].to_numpy())
    remarks.remark_on_versions(games)
    remarks.remark_on_hidden_results(games, frame, list(extras))
    return Reading(frame, layout, log.sheet.columns, bool(games.caveat))


def open_log(path: str | os.PathLike[str], options: Options) -> Log:
    """The file's table as it is, before any reshaping."""
    log = read_export(Path(path).expanduser(), options) or Log(_read_sheet(path, options), options)
    return log.with_users_meanings()


def _read_sheet(path: str | os.PathLike[str], options: Options) -> Sheet:
    named = {header.casefold() for header in options.headers}

    def knows(header: str) -> bool:
        return header.casefold() in named or (not header.isdigit() and meaning(header) is not None)

    def suits(sheet: Sheet) -> int:
        meanings = [meant for column in sheet.columns if (meant := meaning(column.header))]
        kinds = {meant.kind for meant in meanings}
        has_results = bool(kinds & {*WINNERS, "seated", "score", "rank"})
        has_named = any(column.header.casefold() in named for column in sheet.columns)
        return 2 * (has_results or has_named) or int("players" in kinds)

    sheet = read_sheet(
        path,
        knows=knows,
        suits=suits,
        worksheet=options.worksheet,
        how_to_choose="Choose one, as in columns={'sheet': {tab}}.",
        turn=lambda grid: right_way_up(grid, knows),
    )
    sheet.decimal = options.decimal
    if hidden := [row for row, number in enumerate(sheet.row_numbers) if number in sheet.hidden]:
        sheet.remarks.append(f"counted the hidden {sheet.rows_text(hidden)}. Delete any that shouldn't count.")
    return sheet


def _layout(log: Log) -> Layout:
    if not log.is_export and not is_saved_frame(log.sheet):
        log = reshaped(log)
    layout = find_layout(log)
    if log.game is None and (played := remarks.without_unplayed_rows(layout)):
        layout = find_layout(replace(log, sheet=played))
    remarks.refuse_summary_rows(layout)
    return layout


def _sort_result_column(games: Games) -> None:
    """A column headed "Winner" may hold a yes or a no: for its row's player, or for a cooperative table."""
    single = games.layout.single
    column = single.get("winner")
    if column is None or "win" in single or games.layout.seated or not column.values:
        return
    marks = [cells.win_mark(cell) for cell in column.values]
    if not games.by_player:
        is_marks = None not in marks and not column.is_numeric and 0.5 not in marks
    elif None in marks:
        is_marks = False
    else:
        # Seat 0 or seat 1, repeated on every row of its game, is a seat and not a mark.
        table = games.spread(cells.marks(games.sheet, column, cells.win_mark))
        is_marks = not (column.is_numeric and ((table == table[:, :1]) | (games.rows < 0)).all())
    if is_marks:
        single["win"] = single.pop("winner")


def _has_results(games: Games, is_cooperative: bool) -> bool:
    layout = games.layout
    if is_cooperative:
        return games.by_player or "players" in layout.single or layout.options.players is not None
    return bool(layout.winner_kind) or any(games.columns(kind) for kind in ("score", "win", "rank"))


def _no_results(layout: Layout) -> BalanceError:
    headers = listing(repr(column.header) for column in layout.sheet.columns if column.header)
    return BalanceError(
        f"{layout.sheet.name} has the columns {headers}, and none says which seat won. Name the winner's column "
        "with columns={'winner': 'its header'}, or the seats' scores, in turn order, with "
        "columns={'score': ['First', 'Second']}. Columns headed by people's names aren't seats unless they always "
        "played in that order. A cooperative game needs a column 'Players' and a column of results."
    )
