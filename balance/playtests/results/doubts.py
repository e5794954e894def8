"""Sheets that can be read, but where a row or an unused column may change the answer. Each gets a question."""

import re

import numpy as np

from balance.playtests.columns.cells import Labels, Mask, first
from balance.playtests.columns.vocabulary import meaning
from balance.playtests.results.games import Games
from sims.sheets import Column
from sims.sheets.words import snake_case

_ROUND = re.compile(r"round|ronda|manche|runde")
_MORE_WINNERS = re.compile(r"(tied?|shared|drew)_with|(co|joint|other|second|2nd)_?winners?|winner_?[0-9]")
_TALLY = re.compile(r"count|times|frequency|games|games_won")


def refuse_doubts(games: Games, is_cooperative: bool) -> None:
    """Raise the first question that the sheet leaves open."""
    if games.layout.is_saved_frame:
        return
    for column in games.layout.extras:
        if column.values and column not in games.layout.chosen and (doubt := _doubt(games, column, is_cooperative)):
            way_out = f"If it means something else, use columns={{'ignore': {column.header!r}}}."
            raise games.sheet.cell_error(column, column.values[0], f"{doubt} {way_out}", {"ignore": column.header})
    if not is_cooperative:
        _refuse_rounds(games)
    _refuse_figures_below(games)


def _doubt(games: Games, column: Column, is_cooperative: bool) -> str | None:
    name, layout = snake_case(column.header), games.layout
    if _MORE_WINNERS.fullmatch(name):
        return "seems to name a winner. Write all of a game's winners in one column 'Winner', as in '1 & 3'."
    if is_cooperative:
        advice = f"may name the winner. If so, use columns={{'winner': {column.header!r}}}."
        return advice if "winner" in name else None
    if layout.seated and meaning(column.header) == ("seat", None):
        return (
            "may give another turn order than that of the players' columns. If so, add a column 'Went first', or "
            "one for each player, such as 'Player 1 seat'."
        )
    if _TALLY.fullmatch(name) and column.is_numeric and not (games.by_player or layout.seated or layout.game_ids):
        return "may count several games, but each row is read as one. Give each game a row."
    return None


def _refuse_rounds(games: Games) -> None:
    """Rounds 1, 2 and 3 of game 1 are one game; game 1 of a tournament's rounds 1, 2 and 3 is three."""
    layout = games.layout
    rounds = [column for column in layout.dates if _ROUND.fullmatch(snake_case(column.header))]
    if not rounds or not layout.game_ids:
        return

    def changes(column: Column) -> Mask:
        codes = np.fmin.reduce(games.spread(Labels([column]).encode(column)), axis=1)
        return np.asarray(np.nan_to_num(np.diff(codes)) != 0)

    others = [column for column in (*layout.game_ids, *layout.dates) if column is not rounds[0]]
    if (game := first(changes(rounds[0]) & ~np.any([changes(column) for column in others], axis=0))) is not None:
        headers = [column.header for column in (*layout.game_ids, rounds[0])]
        raise games.error(
            game + 1,
            f"this seems to be another round of the game above it, as only {rounds[0].label} tells them apart. Keep "
            f"each game's final result alone. If each round is a whole game, use columns={{'game': {headers}}}.",
            {"game": headers},
        )


def _refuse_figures_below(games: Games) -> None:
    """Counts of wins and the like are often kept under the table, with no label."""
    layout, numbers = games.layout, games.sheet.row_numbers
    labels = [*layout.game_ids, *layout.dates]
    if games.by_player or not labels or layout.winner_kind or any(column.cells[-1] for column in labels):
        return
    labelled = np.any([np.array(column.cells, object) != "" for column in labels], axis=0)
    row = int(labelled.sum())
    if row > 1 and labelled[:row].all() and numbers[row] > numbers[row - 1] + 1:
        raise games.error(
            row,
            f"this row is set apart and has nothing in {labels[0].label}, so it may sum up the games above it. "
            "If it is a game, fill that in; if not, write 'Total' there.",
        )
