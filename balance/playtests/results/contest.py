"""The frame's columns for games that someone wins."""

import numpy as np
import pandas as pd

from balance.playtests.columns import cells
from balance.playtests.columns.cells import Floats
from balance.playtests.columns.options import PER_SEAT
from balance.playtests.results import remarks
from balance.playtests.results.game_columns import read_length
from balance.playtests.results.games import Games
from balance.playtests.results.outcomes import read_outcomes
from balance.playtests.results.seats import read_seats
from balance.playtests.results.turn_order import turn_order


def contest_results(games: Games) -> tuple[dict[str, object], dict[str, object]]:
    """The columns that a simulated frame has too, and those that only people's games have."""
    layout = games.layout
    if not games.by_player:
        layout.extras += [layout.single.pop(kind) for kind in (*PER_SEAT, "position") if kind in layout.single]
    seats = read_seats(games)
    outcomes = read_outcomes(games, seats)
    order = turn_order(games, seats)
    remarks.remark_on_scores(games, seats.values["score"], is_reordered=order is not None or not games.seated.all())

    def by_seat(name: str, table: Floats) -> dict[str, Floats]:
        turned = table if order is None else np.take_along_axis(table, order, axis=1)
        return {f"{name}_{seat}": column for seat, column in enumerate(turned.T, 1)}

    def named(name: str, kind: str) -> dict[str, object]:
        names = pd.Index(seats.labels[kind].names)
        codes = by_seat(name, seats.values[kind]) if len(names) else {}
        return {
            key: pd.Categorical.from_codes(np.nan_to_num(own, nan=-1).astype(np.int64), names)
            for key, own in codes.items()
        }

    wins = by_seat("win", outcomes.wins)
    if lone := layout.log.lone_seat:
        wins = {
            name: np.where((seats.players == 2) | (name == f"win_{lone}"), own, np.nan) for name, own in wins.items()
        }
    results: dict[str, object] = {"players": seats.players, "length": read_length(games), "finished": outcomes.finished}
    results |= by_seat("score", seats.values["score"]) | wins
    first_players = by_seat("player", seats.values["player"])["player_1"]
    remarks.remark_on_fixed_seats(games, first_players[games.seated], seats.labels["player"].names)
    has_teams = bool(seats.labels["team"].names)
    # "Side: White, Black" with nobody sharing one tells roles apart, not teams.
    all_alone = has_teams and bool((seats.side.max(axis=1) + 1 == seats.players).all()) and not layout.is_saved_frame
    named_sides = all_alone and not any(cells.team_key(name).isdigit() for name in seats.labels["team"].names)
    roles = "role" if seats.labels["role"].names else "team" if named_sides else "role"
    if not seats.labels[roles].names and games.by_player and not layout.options.seat_order:
        roles = "side"  # Red and Blue can be judged, even where nothing says which of them starts
    remarks.remark_on_spellings(games, seats.labels[roles].names)
    results |= named("role", roles)
    if has_teams and not all_alone:
        results |= by_seat("team", np.where(seats.present, seats.side + 1.0, np.nan))
    is_simulated = layout.is_saved_frame and "is_seated" not in layout.single
    return results, named("player", "player") | ({} if is_simulated else {"seated": games.seated})
