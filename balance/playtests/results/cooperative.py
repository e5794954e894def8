"""Cooperative games, in which the table wins or loses as one."""

import numpy as np

from balance.playtests.columns import cells
from balance.playtests.columns.options import PER_SEAT
from balance.playtests.results.game_columns import read_length
from balance.playtests.results.games import Games
from balance.playtests.results.outcomes import read_finished
from balance.playtests.results.seats import require_players, stated_players
from sims.sheets.words import snake_case


def is_cooperative(games: Games) -> bool:
    layout = games.layout
    if not games.by_player:
        return not (layout.seated or layout.winner_kind)
    if layout.log.is_cooperative is not None:
        return layout.log.is_cooperative
    together = (games.rows >= 0).sum(axis=1) > 1
    if layout.winner_kind or "rank" in layout.single or not together.any():
        return False
    if "win" in layout.single:
        marks = _marks(games)[together]
        low, high = np.fmin.reduce(marks, axis=1), np.fmax.reduce(marks, axis=1)
        is_shown = (high == 1).sum() > 2 or ((high == 1).any() and (high == 0).any())
        return bool(is_shown and not (low < high).any() and not (high == 0.5).any())
    scores = games.per_seat("score", lambda column: cells.scores(games.sheet, column), games.rows.shape[1])[together]
    is_shared = (scores == scores[:, :1]) | (games.rows[together] < 0)
    return bool(len(scores) > 2 and is_shared.all() and len(np.unique(scores[:, 0])) > 1)


def _marks(games: Games) -> cells.Floats:
    marks = cells.marks(games.sheet, games.layout.single["win"], cells.win_mark)
    return games.spread(marks if (marks == 0).any() else np.nan_to_num(marks))  # where only wins are ticked


def cooperative_results(games: Games) -> dict[str, object]:
    """The frame's first columns. With a row for each game, the results are among the sheet's other columns."""
    layout, finished = games.layout, read_finished(games)
    if not games.by_player:
        layout.extras += [
            layout.single.pop(kind) for kind in (*PER_SEAT, "position", "starter") if kind in layout.single
        ]
        return {
            "players": require_players(games, stated_players(games)),
            "length": read_length(games),
            "finished": finished,
        }
    results = {}
    if column := layout.single.get("win"):
        results[snake_case(column.header) or "won"] = won = np.fmax.reduce(_marks(games), axis=1)
        if len(unknown := np.flatnonzero(np.isnan(won) & finished)):
            games.sheet.remarks.append(
                f"no result is given for {games.rows_text(unknown)}, which counts as unfinished."
            )
        finished &= ~np.isnan(won)
        won[~finished] = np.nan
    if column := layout.single.get("score"):
        scores = games.spread(cells.scores(games.sheet, column))
        if not (np.fmin.reduce(scores, axis=1) < np.fmax.reduce(scores, axis=1)).any():
            results[snake_case(column.header) or "score"] = np.fmax.reduce(scores, axis=1)
        else:
            games.sheet.remarks.append(f"left out {column.label}, as the players of a cooperative game differ in it.")
    if layout.log.is_cooperative is None:
        games.sheet.remarks.append("all players always share one result, so this was read as a cooperative game.")
    return {"players": (games.rows >= 0).sum(axis=1), "length": read_length(games), "finished": finished} | results
