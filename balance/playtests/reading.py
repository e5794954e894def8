"""People's result sheets, read into the frame that `simulate` gives."""

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from balance.playtests import cells, odd_games
from balance.playtests.cells import Floats
from balance.playtests.doubts import refuse_doubts
from balance.playtests.game_columns import (
    read_extras,
    read_length,
    read_minutes,
    read_version,
    with_own_columns_as_saved,
)
from balance.playtests.games import Games
from balance.playtests.grouping import find_games
from balance.playtests.layout import Layout, find_layout
from balance.playtests.options import PER_SEAT, WINNERS, Options, parse_options
from balance.playtests.outcomes import read_finished, read_outcomes
from balance.playtests.seats import read_seats, require_players, stated_players
from balance.playtests.turn_order import turn_order
from balance.playtests.vocabulary import meaning
from balance.runs.progress import in_notebook
from sims.errors import BalanceError, listing
from sims.sheets import Sheet, read_sheet


def read_playtests(path: str | os.PathLike[str], columns: Mapping[str, object] | None = None) -> pd.DataFrame:
    """Read a sheet of people's games, with a row for each game or for each player.

    Parameters
    ----------
    path
        A CSV, TSV, xlsx, xls or ods file.
    columns
        Settles what the sheet leaves open; an error message says what to put here. It maps a meaning to a header,
        as in ``{"winner": "Champion"}``, or to a header for each seat, as in ``{"score": ["Red", "Blue"]}``.
        It also takes ``"best_score": "lowest"``, ``"seat": "row order"``, ``"players": 4``, ``"first_seat": 0``,
        ``"decimal": ","``, ``"sheet": "March"`` and ``"ignore": [...]``.

    Returns
    -------
    pandas.DataFrame
        A row for each game: `players`, `length`, `finished`, then `score_k` and `win_k` for each seat k, and
        `role_k`, `team_k`, `minutes`, `version` and other columns of numbers where the sheet has them.
        A cooperative game has no seat columns. Where the sheet doesn't show whether a high or a low score wins,
        the highest does, and ``attrs["caveat"]`` says so.

    Raises
    ------
    BalanceError
        If the sheet could be read in two ways, or contradicts itself. The message names the row and the fix.

    Warns
    -----
    UserWarning
        For each row or column that was left out, such as a totals row.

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
    if not isinstance(path, str | os.PathLike):
        raise BalanceError(f"read_playtests takes the path of a CSV or xlsx file, not a {type(path).__name__}.")
    layout = _read_layout(path, parse_options(columns))
    games = find_games(layout)
    _sort_result_column(games)
    is_cooperative = not (games.by_player or layout.seated or layout.winner_kind)
    refuse_doubts(games, is_cooperative)
    results = _cooperative_results(games) if is_cooperative else _results(games)
    described = {"minutes": read_minutes(games), "version": read_version(games)}
    extras = read_extras(games, is_cooperative)
    if is_cooperative and not extras and not layout.is_saved_frame:
        raise _no_results(layout)
    frame = pd.DataFrame(results | {name: values for name, values in described.items() if values is not None} | extras)
    if layout.is_saved_frame:
        frame = with_own_columns_as_saved(frame, layout)
    frame.index = pd.RangeIndex(len(frame), name="game")
    frame.attrs = {"source": "playtests", "file": Path(path).name}
    if games.caveat:
        frame.attrs["caveat"] = games.caveat  # commands and charts print it
        if in_notebook():  # where a frame is shown without it
            games.sheet.remarks.append(games.caveat)
    odd_games.remark_on_oddities(games, frame["finished"].to_numpy())
    odd_games.remark_on_versions(games)
    odd_games.remark_on_hidden_results(games, frame, list(extras))
    games.sheet.warn()
    return frame


def _read_layout(path: str | os.PathLike[str], options: Options) -> Layout:
    named = {header.casefold() for header in options.headers}

    def suits(sheet: Sheet) -> int:
        meanings = [meant for column in sheet.columns if (meant := meaning(column.header))]
        kinds = {meant.kind for meant in meanings}
        has_results = bool(kinds & {*WINNERS, "seated", "score", "rank"})
        has_named = any(column.header.casefold() in named for column in sheet.columns)
        return 2 * (has_results or has_named) or int("players" in kinds)

    sheet = read_sheet(
        path,
        knows=lambda header: header.casefold() in named or (not header.isdigit() and meaning(header) is not None),
        suits=suits,
        worksheet=options.worksheet,
        how_to_choose="Choose one with columns={'sheet': 'its name'}.",
    )
    sheet.decimal = options.decimal
    layout = find_layout(sheet, options)
    if played := odd_games.without_unplayed_rows(layout):
        layout = find_layout(played, options)
    odd_games.refuse_summary_rows(layout)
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


def _cooperative_results(games: Games) -> dict[str, object]:
    layout = games.layout
    if "players" not in layout.single and layout.options.players is None:
        raise _no_results(layout)
    layout.extras += [layout.single.pop(kind) for kind in (*PER_SEAT, "position", "starter") if kind in layout.single]
    players = require_players(games, stated_players(games))
    return {"players": players, "length": read_length(games), "finished": read_finished(games)}


def _results(games: Games) -> dict[str, object]:
    layout = games.layout
    if not layout.winner_kind and not any(games.columns(kind) for kind in ("score", "win", "rank")):
        raise _no_results(layout)
    if not games.by_player:
        layout.extras += [layout.single.pop(kind) for kind in (*PER_SEAT, "position") if kind in layout.single]
    seats = read_seats(games)
    outcomes = read_outcomes(games, seats)
    order = turn_order(games, seats)
    odd_games.remark_on_scores(games, seats.values["score"], is_reordered=order is not None)

    def by_seat(name: str, table: Floats) -> dict[str, Floats]:
        turned = table if order is None else np.take_along_axis(table, order, axis=1)
        return {f"{name}_{seat}": column for seat, column in enumerate(turned.T, 1)}

    results: dict[str, object] = {"players": seats.players, "length": read_length(games), "finished": outcomes.finished}
    results |= by_seat("score", seats.values["score"]) | by_seat("win", outcomes.wins)
    first_players = by_seat("player", seats.values["player"])["player_1"]
    odd_games.remark_on_fixed_seats(games, first_players, seats.labels["player"].names)
    has_teams = bool(seats.labels["team"].names)
    # "Side: White, Black" with nobody sharing one tells roles apart, not teams.
    all_alone = has_teams and bool((seats.side.max(axis=1) + 1 == seats.players).all()) and not layout.is_saved_frame
    named_sides = all_alone and not any(cells.team_key(name).isdigit() for name in seats.labels["team"].names)
    roles = "team" if named_sides and not seats.labels["role"].names else "role"
    if names := seats.labels[roles].names:
        odd_games.remark_on_spellings(games, names)
        for name, codes in by_seat("role", seats.values[roles]).items():
            results[name] = pd.Categorical.from_codes(np.nan_to_num(codes, nan=-1).astype(np.int64), pd.Index(names))
    if has_teams and not all_alone:
        results |= by_seat("team", np.where(seats.present, seats.side + 1.0, np.nan))
    return results


def _no_results(layout: Layout) -> BalanceError:
    headers = listing(repr(column.header) for column in layout.sheet.columns if column.header)
    return BalanceError(
        f"{layout.sheet.name} has the columns {headers}, and none says which seat won. Name the winner's column "
        "with columns={'winner': 'its header'}, or the seats' scores, in turn order, with "
        "columns={'score': ['First', 'Second']}. Columns headed by people's names aren't seats unless they always "
        "played in that order. A cooperative game needs a column 'Players' and a column of results."
    )
