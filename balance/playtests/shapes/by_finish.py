"""Logs with a row for each game, whose columns are headed Winner and Loser, or by places."""

from balance.playtests.columns import cells
from balance.playtests.columns.log import Log
from balance.playtests.columns.vocabulary import seat_number
from balance.playtests.shapes.entries import number_list
from balance.playtests.shapes.lone_result import about_first_player
from balance.playtests.shapes.owners import BARE, Owner
from balance.playtests.shapes.owners_slots import columns_of, one_for_each_name, slot_of
from balance.playtests.shapes.packed import mostly, score_lists, split_scores
from balance.playtests.shapes.slots import Slot, row_for_each_player
from sims.sheets import Column
from sims.sheets.words import fold, snake_case


def by_finish(log: Log, owners: list[Owner]) -> Log | None:
    """Winner and Loser, or 1st, 2nd and 3rd."""
    placed = [owner for owner in owners if owner.sort in ("winner", "loser", "place")]
    placed = [owner for owner in placed if any(own.values and not own.is_numeric for own in owner.columns.values())]
    named = [column for owner in placed for kind, column in owner.columns.items() if kind in (BARE, "player", "role")]
    firsts = [owner for owner in placed if owner.sort == "winner" or seat_number(owner.name) == 1]
    if len(placed) < 2 or not firsts or all(mostly(own, lambda cell: seat_number(cell) is not None) for own in named):
        return None
    if len(firsts) > 1 and len(placed) > 2 and not any(owner.sort == "loser" for owner in placed):
        return _in_turn(log, [owner for owner in placed if owner.sort == "place"])  # "First, Second, Winner"
    placed = [
        owner for owner in placed if owner not in firsts or owner is min(firsts, key=lambda own: own.sort != "winner")
    ]
    if len(placed) < 2:
        return None
    slots, sizes = [], []
    for owner in placed:
        own = one_for_each_name(slot_of(owner, "player"))
        for slot in own:
            slot.labels["win"] = "won" if owner in firsts else "lost"
        slots += own
        sizes.append(len(own))
    used = columns_of(placed)
    if (
        len(sizes) == 2
        and min(sizes) > 1
        and all(sum(map(bool, own.columns["player"])) > len(log.sheet) / 2 for own in slots)
    ):
        for slot in slots:  # two against two
            slot.labels["team"] = slot.labels["win"]
    if len(slots) == 2:
        winner, loser = sorted(slots, key=lambda slot: slot.labels["win"] == "lost")
        used += _scores_of_two(log, winner, loser) + _draws(log, slots) + _starter_of_two(log, winner, loser)
    return row_for_each_player(log, slots, used)


def _in_turn(log: Log, owners: list[Owner]) -> Log:
    owners.sort(key=lambda owner: seat_number(owner.name) or 0)
    return row_for_each_player(log, [slot_of(owner, "player") for owner in owners], columns_of(owners), True)


def _scores_of_two(log: Log, winner: Slot, loser: Slot) -> list[Column]:
    if (column := score_lists(log)) is None or len(scores := split_scores(column)) != 2:
        return []
    pairs = {cell: sorted(number_list(cell), key=lambda part: -float(part.replace(",", "."))) for cell in column.values}
    is_rising = all(pair == number_list(cell)[::-1] for cell, pair in pairs.items()) and len(pairs) > 2
    if not is_rising and log.options.best_score != "lowest":  # written as they sat, or with the winner's first
        scores = list(zip(*(pairs.get(cell) or (cell, "") for cell in column.cells), strict=True))
    winner.columns["score"], loser.columns["score"] = scores
    return [column]


def _draws(log: Log, slots: list[Slot]) -> list[Column]:
    for column in log.sheet.columns:
        is_about_ties = snake_case(column.header).removeprefix("is_") in cells.TIED
        tied = {
            cell for cell in column.values if (cells.win_mark(cell) == 1 if is_about_ties else fold(cell) in cells.TIED)
        }
        if is_about_ties or (tied and column in log.of("win", "notes")):
            for slot in slots:
                slot.columns["win"] = ["tie" if cell in tied else slot.labels["win"] for cell in column.cells]
            return [column]
    return []


def _starter_of_two(log: Log, winner: Slot, loser: Slot) -> list[Column]:
    """ "Winner went first?", "First player won?", or "winner" and "loser" under "Went first"."""
    for column in log.sheet.columns:
        words = set(snake_case(column.header).split("_"))
        is_about_winner = "winner" in words and words & {"first", "started", "starts", "start"}
        says_which = column.values and {fold(cell) for cell in column.values} <= {"winner", "loser"}
        if says_which or is_about_winner or about_first_player(column) == 1:
            marks = {cell: cells.win_mark(cell) for cell in column.values}
            for slot, seats in ((winner, {1.0: "1", 0.0: "2"}), (loser, {1.0: "2", 0.0: "1"})):
                slot.columns["seat"] = [seats.get(marks.get(cell), "") for cell in column.cells]  # type: ignore[arg-type]
            return [column]
    return []
