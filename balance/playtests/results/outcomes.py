"""Who won each game: from the winner column, marks, places and scores, checked against one another."""

import re
from dataclasses import dataclass

import numpy as np

from balance.playtests.columns import cells
from balance.playtests.columns.cells import Floats, Mask, first, in_any_seat
from balance.playtests.results.games import Games
from balance.playtests.results.seats import Seats
from balance.playtests.results.winner_column import Named, read_named
from sims.errors import listing
from sims.sheets.sheet import Question
from sims.sheets.words import fold

_LOW_IS_GOOD = re.compile(
    r"\b(low(est|er)?|fewest|least|smallest)\b.{0,25}\b(wins?|better|best)\b|\bgolf\b"
    r"|\b(menos|menor|mas baj[ao])\b.{0,25}\bgana|\bgana\b.{0,25}\b(menos|menor|mas baj[ao])\b"
    r"|\b(moins|plus bas|plus petit)\b.{0,25}\bgagne|\b(wenig|niedrig)\w*\b.{0,25}\b(gewinn|besser)"
)
_HIGHEST_ASSUMED = (
    "The highest score was taken to win. If the lowest wins, use columns={'best_score': 'lowest'}, "
    "or --column best_score=lowest."
)


@dataclass
class Outcomes:
    """Each seat's share of the win, NaN in the games that weren't finished."""

    finished: Mask
    wins: Floats


def read_finished(games: Games) -> Mask:
    """Which games the sheet marks as played to their end; all of them if it has no such column."""
    column = games.layout.single.get("finished")
    if column is None:
        return np.ones(len(games), np.bool_)
    fix = f", or use columns={{'ignore': {column.header!r}}}"
    if fold(column.header).rstrip("?") in cells.UNFINISHED:  # a yes under "Abandoned"
        return np.asarray(games.per_game(column, cells.marks(games.sheet, column, cells.win_mark, fix)) != 1)
    marks = games.per_game(column, cells.marks(games.sheet, column, cells.finished_mark, fix))
    if not np.isnan(marks).any() or not (marks == 1).any():  # only the unfinished games may be marked
        return np.asarray(marks != 0)
    raise games.error(int(np.argmax(np.isnan(marks))), f"{column.label} is empty. Write yes or no.")


def read_outcomes(games: Games, seats: Seats) -> Outcomes:
    """Decide every game, or name the first row that can't be decided."""
    finished = read_finished(games)
    if games.layout.is_saved_frame and games.columns("win"):
        # The game's own tie-breaks made these shares, so its scores needn't agree with them.
        shares = np.where(finished[:, None], seats.values["win"], np.nan)
        if not np.isnan(shares[seats.present & finished[:, None]]).any():
            return Outcomes(finished, shares)
    said = _declared(games, seats)
    finished &= ~said.unfinished
    declared = _whole_sides(said.seats, seats) & finished[:, None]
    is_declared = in_any_seat(declared)
    best = _best_scores(games, seats, declared, finished & ~is_declared)
    winners = np.where(is_declared[:, None], declared, best)
    is_bare_tie = said.tied & finished & ~is_declared
    two_sides = seats.side.max(axis=1) == 1
    winners |= seats.present & (is_bare_tie & two_sides & ~best.any(axis=1))[:, None]
    sides = _count_sides(winners, seats)
    if (game := first(is_bare_tie & (sides < 2))) is not None:
        reason = "the scores show one winner" if sides[game] else "nothing says between whom"
        raise games.error(game, f"this game is called a tie, but {reason}. Name the winners, as in '1 & 3'.")
    finished &= ~_without_result(games, seats, finished & (sides == 0), finished)
    undeclared = np.flatnonzero(finished & ~is_declared & ~is_bare_tie)
    if is_declared.any() and len(undeclared):
        games.sheet.remarks.append(f"no winner is named in {games.rows_text(undeclared)}, so the scores decided.")
    # Where roles decide who is on whose side, a lone winner is common too.
    by_roles = seats.labels["role"].names and not games.columns("score") and not games.columns("team")
    if len(games) >= 5 and np.mean(sides > 1) > (0.3 if by_roles else 0.8):
        games.sheet.remarks.append(
            "many games have several winners, and they were counted as ties. If they won as a team, add a "
            "column 'Team'."
        )
    shares = winners / np.maximum(sides, 1)[:, None]
    return Outcomes(finished, np.where(seats.present & finished[:, None], shares, np.nan))


def _without_result(games: Games, seats: Seats, undecided: Mask, finished: Mask) -> Mask:
    """A few games with no result are unfinished. If none has one, or most have half of one, something else is wrong."""
    is_partial = undecided & in_any_seat(~np.isnan(seats.values["score"])) & (not games.layout.log.is_export)
    if (game := first(undecided)) is not None:
        if (undecided == finished).all() or 2 * is_partial.sum() > finished.sum():
            raise games.error(first(is_partial) or game, _why_undecided(seats, first(is_partial) or game))
        games.sheet.remarks.append(
            f"nothing shows who won in {games.rows_text(np.flatnonzero(undecided))}, which counts as unfinished."
        )
    return undecided


def _declared(games: Games, seats: Seats) -> Named:
    """The winners that the sheet states outright. Where it states them twice, they must agree."""
    nobody = np.zeros(len(games), np.bool_)
    said = Named(np.zeros_like(seats.present), nobody, nobody)
    if kind := games.layout.winner_kind:
        said = read_named(games, seats, games.layout.single[kind], kind)
    marks, places = seats.values["win"], seats.values["rank"]
    if (game := first((marks > 0) & (marks < np.fmax.reduce(marks, axis=1)[:, None]))) is not None:
        raise games.error(game, "one player has won this game and another has tied it. Mark all winners alike.")
    best_place = np.fmin.reduce(places, axis=1)
    mean_place = ((places == best_place[:, None]).sum(axis=1) + 1) / 2  # 1.5 each, for two who tie
    if (game := first((best_place > np.fmin.reduce(best_place, initial=1)) & (best_place != mean_place))) is not None:
        raise games.error(game, "nobody has the first place in this game. Give each winner a 1.")
    for source, winners in (("win", marks > 0), ("rank", places == best_place[:, None])):
        is_said = in_any_seat(said.seats)
        if (game := first(said.seats & ~_whole_sides(winners, seats) & winners.any(axis=1, keepdims=True))) is not None:
            raise games.error(
                game,
                f"the winner is {_seats_text(said.seats[game])}, but {games.columns(source)[0].label} makes it "
                f"{_seats_text(winners[game])}. Correct one of them.",
            )
        said.seats = np.where(is_said[:, None], said.seats, winners)
    return said


def _whole_sides(winners: Mask, seats: Seats) -> Mask:
    """The winners and their team-mates."""
    has_won = np.zeros((len(winners), winners.shape[1] + 1), np.bool_)  # the last column takes the empty seats' -1
    game, seat = np.nonzero(winners)
    has_won[game, seats.side[game, seat]] = True
    return np.take_along_axis(has_won, seats.side, axis=1)


def _count_sides(winners: Mask, seats: Seats) -> cells.Ints:
    sides = np.sort(np.where(winners, seats.side, -1), axis=1)
    return np.asarray((np.diff(sides, axis=1, prepend=-1) > 0).sum(axis=1))


def _side_scores(seats: Seats) -> Floats:
    """Each seat's side's score: the one that its members share, or that is written once. Otherwise NaN."""
    scores = seats.values["score"]
    if np.isnan(seats.values["team"]).all():
        return scores
    shared = np.full_like(scores, np.nan)
    for side in range(int(seats.side.max()) + 1):
        own = np.where(seats.side == side, scores, np.nan)
        low, high = np.fmin.reduce(own, axis=1), np.fmax.reduce(own, axis=1)
        shared = np.where((seats.side == side) & (low == high)[:, None], low[:, None], shared)
    return shared


def _best_scores(games: Games, seats: Seats, declared: Mask, needs_scores: Mask) -> Mask:
    """The seats with the best score, in the games where every side has one."""
    scores, rule = _side_scores(seats), games.layout.options.best_score
    if rule == "any" or np.isnan(scores).all():
        return np.zeros_like(declared)
    ends = {"highest": scores == np.fmax.reduce(scores, axis=1)[:, None]}
    ends["lowest"] = scores == np.fmin.reduce(scores, axis=1)[:, None]
    # A named winner among those who share the best score won a tie-break, which is no contradiction.
    against = {name: (declared & ~np.isnan(scores) & ~end).any(axis=1) for name, end in ends.items()}
    if rule is None:
        shows_lowest = against["highest"].sum() > against["lowest"].sum()
        rule = "lowest" if shows_lowest and against["highest"].sum() >= 3 else "highest"
        if not against["lowest"].any() and rule == "highest" and needs_scores.any():
            _refuse_if_low_may_be_good(games)
            games.caveat = _HIGHEST_ASSUMED
        if rule == "lowest" and (needs_scores.any() or not games.layout.log.is_export):
            games.sheet.remarks.append(
                "the named winners have the lowest scores, so the lowest score was taken to win. "
                "Confirm that with columns={'best_score': 'lowest'}."
            )
    if games.layout.log.is_export:  # its winners are trusted, and its scores only if they seldom disagree
        ends[rule] &= 5 * against[rule].sum() <= in_any_seat(declared).sum()
    elif (game := first(against[rule])) is not None:
        best = scores[game][ends[rule][game]][0]
        other = "lowest" if rule == "highest" else "highest"
        raise games.error(
            game,
            f"the winner is {_seats_text(declared[game])}, but the {rule} score, {best:g}, "
            f"belongs to {_seats_text(ends[rule][game])}. Correct the row. If the {other} score wins, use "
            f"columns={{'best_score': {other!r}}}; if a game can be won with any score, "
            "columns={'best_score': 'any'}.",
            {"best_score": other},
            {"best_score": "any"},
        )
    is_complete = ~in_any_seat(np.isnan(scores) & seats.present)
    return np.asarray(ends[rule] & is_complete[:, None])


def _refuse_if_low_may_be_good(games: Games) -> None:
    layout, sheet = games.layout, games.sheet
    texts = [*sheet.captions, *(column.header for column in sheet.columns)]
    texts += [cell for column in layout.notes for cell in column.values]
    signs = [column.header for column in layout.penalties] + [text for text in texts if _LOW_IS_GOOD.search(fold(text))]
    if signs:
        raise Question(
            f"{sheet.name}: {signs[0]!r} suggests that the lowest score wins. Say which does, with "
            "columns={'best_score': 'lowest'} or columns={'best_score': 'highest'}.",
            {"best_score": "lowest"},
            {"best_score": "highest"},
        )


def _why_undecided(seats: Seats, game: int) -> str:
    scores = seats.values["score"][game]
    if np.isnan(scores).all() or not np.isnan(_side_scores(seats)[game][seats.present[game]]).any():
        return "this game has no winner. Write who won, or, if it was abandoned, 'unfinished' in a column 'Winner'."
    if not np.isnan(seats.values["team"][game]).all():
        return (
            "a team in this game has no single score, so it isn't clear which team won. Add a column "
            "'Winning team', or give each player the team's score."
        )
    return (
        f"there is no score for {_seats_text(np.isnan(scores) & seats.present[game])}, so the winner is unknown. "
        "Write the score, or name the winner (or 'unfinished') in a column 'Winner'."
    )


def _seats_text(seats: Mask) -> str:
    return f"seat{'s' * int(seats.sum() > 1)} {listing(np.flatnonzero(seats) + 1)}"
