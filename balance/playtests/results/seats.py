"""What a sheet says about each seat of each game, and how many seats each game has."""

from dataclasses import dataclass

import numpy as np

from balance.playtests.columns import cells
from balance.playtests.columns.cells import Floats, Ints, Labels, Mask, first
from balance.playtests.columns.options import PER_SEAT
from balance.playtests.columns.vocabulary import seat_number
from balance.playtests.results.games import Games
from sims.errors import BalanceError
from sims.sheets.sheet import Question
from sims.sheets.words import fold


@dataclass
class Seats:
    """Arrays of games by seats, NaN where the sheet says nothing. Players, roles and teams are `labels`' codes."""

    players: Ints
    present: Mask
    values: dict[str, Floats]
    labels: dict[str, Labels]
    side: Ints  # from 0 within each game; a player with no team is a side


def stated_players(games: Games) -> Floats:
    """The player count that the sheet or the user gives for each game, else NaN."""
    column = games.layout.single.get("players")
    if column is None:
        given = games.layout.options.players
        if given is not None and not 1 <= given <= cells.MOST_SEATS:
            raise BalanceError(f"In columns=, 'players' can be 1 to {cells.MOST_SEATS} or a header, not {given}.")
        return np.full(len(games), np.nan if given is None else given, np.float64)
    lists = [cells.split_names(cell) for cell in column.values]
    if 2 * sum(len(names) > 1 and seat_number(names[0]) is None for names in lists) > len(lists):
        return games.per_game(column, cells.encode(column, lambda cell: len(cells.split_names(cell))))
    players = games.per_game(column, cells.counts(games.sheet, column, "a number of players"))
    return np.where(players == 0, np.nan, players)


def require_players(games: Games, players: Floats) -> Ints:
    """The player counts as integers; every game must have one."""
    if np.isnan(players).all():
        raise Question(
            f"{games.sheet.name} doesn't say how many played each game. Add a column 'Players', name it with "
            "columns={'players': 'its header'}, or give one count for all games, as in columns={'players': 4}.",
            *({"players": count} for count in range(2, 9)),
        )
    if (game := first(np.isnan(players))) is not None:
        raise games.error(game, "nothing says how many played this game. Write the number of players.")
    return players.astype(np.int64)


def read_seats(games: Games) -> Seats:
    """Read and cross-check every column that is about a seat."""
    sheet, stated = games.sheet, stated_players(games)
    width = games.rows.shape[1] if games.by_player else max(len(games.columns(kind)) for kind in PER_SEAT)
    width = max(width, int(np.nan_to_num(stated).max()), 1)
    labels = {kind: Labels(games.columns(kind)) for kind in ("player", "role", "side")}
    labels["team"] = Labels(games.columns("team"), cells.team_key)
    values = {kind: games.per_seat(kind, names.encode, width) for kind, names in labels.items()}
    values["score"] = games.per_seat("score", lambda column: cells.scores(sheet, column), width)
    values["rank"] = games.per_seat("rank", lambda column: cells.places(sheet, column), width)
    values["win"] = games.per_seat("win", lambda column: cells.marks(sheet, column, cells.win_mark), width)
    counts = _count_players(games, values, stated)
    kept = _leave_out_odd_games(games, counts, stated)
    players, values = counts[kept].astype(np.int64), {kind: table[kept] for kind, table in values.items()}
    games.rows = games.rows[:, : players.max()]
    present = np.arange(players.max()) < players[:, None]
    values = {kind: np.where(present, table[:, : players.max()], np.nan) for kind, table in values.items()}
    _refuse_places_as_scores(games, values["score"], players)
    if _are_no_teams(games, values["team"], labels["team"], players):
        games.layout.extras.append(games.layout.single.pop("team"))
        values["team"], labels["team"] = np.full_like(values["team"], np.nan), Labels([])
    if _roles_are_teams(games, values, labels["role"]):
        values["team"], labels["team"] = values["role"], labels["role"]
        sheet.remarks.append(
            "players of one role always win together, so each role was read as a team. If they don't play as one, "
            "add a column 'Team'."
        )
    return Seats(players, present, values, labels, _sides(games, values["team"], present))


def _count_players(games: Games, values: dict[str, Floats], stated: Floats) -> Floats:
    width = values["score"].shape[1]
    beyond = np.arange(width) >= stated[:, None]
    if games.by_player:
        filled = np.pad(games.rows >= 0, ((0, 0), (0, width - games.rows.shape[1])))
    else:
        filled = _filled_seats(games, values, stated)
    counted = np.where(filled.any(axis=1), width - np.argmax(filled[:, ::-1], axis=1), np.nan)
    if (game := first((filled & beyond).any(axis=1) | (counted < stated))) is not None:
        raise games.error(
            game,
            f"this game is said to have {stated[game]:.0f} players, but {filled[game].sum()} seats are filled in. "
            "Correct the count, or the seats.",
        )
    if (game := first(filled.sum(axis=1) < counted)) is not None:
        raise games.error(
            game,
            f"seat {np.argmin(filled[game]) + 1} is empty and a later seat isn't. Fill it in, or, if nobody sat "
            "there, move the later players up.",
        )
    return np.asarray(np.fmax(stated, counted))


def _leave_out_odd_games(games: Games, players: Floats, stated: Floats) -> Mask:
    """Drop the games that are solo or have no players, and give those that are kept."""
    empty = np.isnan(players)
    is_solo_game = games.layout.is_saved_frame or ((stated == 1) | empty).all()
    solo = (players == 1) & ~np.bool_(is_solo_game)
    # Where most rows are odd, the sheet has more likely been misread.
    if 2 * empty.sum() > len(games):
        require_players(games, players)
    if 2 * (solo & np.isnan(stated)).sum() > len(games) or (solo | empty).all():
        raise games.error(int(np.argmax(solo)), "this game has only one player. Fill in the others, or delete it.")
    games.leave_out(empty, "with no players")
    games.leave_out(solo[~empty], "with only one player")
    return np.asarray(~empty & ~solo)


def _are_no_teams(games: Games, team: Floats, teams: Labels, players: Ints) -> bool:
    """A column such as "Camp" or "Side" may hold any numbers. Those of teams are few, or are shared in most games."""
    column = games.layout.single.get("team")
    if not games.by_player or column is None or column in games.layout.chosen or not column.is_numeric:
        return False
    is_shared = (np.diff(np.sort(team, axis=1), axis=1) == 0).any(axis=1)
    return len(teams.names) > players.max() and 0 < is_shared.mean() < 0.6 and "winning_team" not in games.layout.single


def _filled_seats(games: Games, values: dict[str, Floats], stated: Floats) -> Mask:
    known = {kind: ~np.isnan(table) for kind, table in values.items()}
    is_zero = values["score"] == 0
    named = known["player"] | known["role"] | known["team"]
    # A 0 in a seat that the count or the names show to be empty is a formula's way of saying "blank".
    seat = np.arange(is_zero.shape[1])
    all_named = np.where(named.any(axis=1) & (len(games.columns("player")) == len(seat)), named.sum(axis=1), np.nan)
    is_empty = seat >= np.where(np.isnan(stated), all_named, stated)[:, None]
    filled = named | (known["score"] & ~(is_zero & is_empty))
    # Only the winner may have a place or a mark, so they count the seats only if nothing else does.
    marked = known["rank"] | (known["win"] & (values["win"] == 0).any())
    filled = np.where((filled.any(axis=1) | ~np.isnan(stated))[:, None], filled, marked)
    unsure = np.flatnonzero(is_zero[:, -1] & np.isnan(stated) & ~named.any(axis=1))
    if len(unsure) > 1 and not is_zero[:, :2].any():
        raise games.error(
            int(unsure[0]),
            "only the last seats ever score 0, so a 0 may mean that nobody sat there. Clear those cells, add a "
            f"column 'Players', or, if every game had {len(seat)} players, use columns={{'players': {len(seat)}}}.",
            {"players": len(seat)},
        )
    return np.asarray(filled)


def _refuse_places_as_scores(games: Games, scores: Floats, players: Ints) -> None:
    """Under "Seat 1", "Seat 2", the numbers 2, 1, 3 are more likely finishing places, where low is good."""
    columns = games.layout.unlabelled
    if not columns or games.layout.options.best_score:
        return
    like_places = (np.fmin.reduce(scores, axis=1) == 1) & (np.fmax.reduce(scores, axis=1) <= players)
    if like_places.mean() > 0.75:
        headers = [column.header for column in columns]
        raise games.error(
            int(np.argmax(like_places)),
            f"the numbers under {columns[0].header!r} and the other seats look like finishing places, where 1 wins. "
            f"If they are, use columns={{'rank': {headers}}}; if they are scores, columns={{'score': {headers}}}.",
            {"rank": headers},
            {"score": headers},
        )


def _roles_are_teams(games: Games, values: dict[str, Floats], roles: Labels) -> bool:
    """Whether three villagers who beat a werewolf have won, rather than tied with one another."""
    if not roles.names or games.columns("team") or games.layout.is_saved_frame or games.layout.log.is_export:
        return False
    role, won = values["role"], values["win"] > 0
    if not (np.diff(np.sort(role, axis=1), axis=1) == 0).any(axis=1).all():
        return False
    if winner := games.layout.single.get("winner") or games.layout.single.get("winning_team"):
        return all(cell in roles or fold(cell) in cells.TIED | cells.UNFINISHED for cell in winner.values)
    winning_role = np.fmax.reduce(np.where(won, role, np.nan), axis=1)
    return bool((won == (role == winning_role[:, None])).all() and (won.sum(axis=1) > 1).any())


def _sides(games: Games, team: Floats, present: Mask) -> Ints:
    has_team = ~np.isnan(team)
    if (game := first(present & ~has_team & has_team.any(axis=1, keepdims=True))) is not None:
        raise games.error(game, "some players in this game have a team and some have none. Give each a team.")
    side = np.broadcast_to(np.arange(team.shape[1]), team.shape)
    if has_team.any():
        ordered = np.sort(team, axis=1)
        is_new = np.diff(ordered, axis=1, prepend=-1) > 0
        lower_teams = np.stack([(is_new & (ordered < own[:, None])).sum(axis=1) for own in team.T], axis=1)
        side = np.where(has_team, lower_teams, side)
    return np.where(present, side, -1)
