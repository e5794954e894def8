"""Logs with all of a game's players, or all of its scores, in one cell."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from balance.playtests.columns import cells
from balance.playtests.columns.log import Log
from balance.playtests.columns.options import WINNERS
from balance.playtests.columns.vocabulary import Meaning, is_ordinal, seat_number
from balance.playtests.shapes.entries import Entry, entry, number_list, split_entries
from balance.playtests.shapes.slots import Slot, row_for_each_player
from sims.sheets import Column
from sims.sheets.words import label_key

_SAMPLE = 200  # different cells, which is plenty to tell a column's kind


def mostly(column: Column, test: Callable[[str], object]) -> bool:
    sample = column.values[:_SAMPLE]
    return 2 * sum(bool(test(cell)) for cell in sample) > len(sample)


def score_lists(log: Log) -> Column | None:
    """The column of scores such as "4-9". Chess's "1-0" names a winner, and is no such thing."""
    for column in log.of("score", "win"):
        if mostly(column, number_list) and not set(column.values) <= cells.CHESS_RESULTS.keys() | {"*"}:
            return column
    return None


def split_scores(column: Column) -> list[Sequence[str]]:
    """A column of such scores, as a column for each place in the list."""
    lists = {cell: number_list(cell) or [cell] for cell in column.values}
    return list(zip_longest(*(lists.get(cell, ()) for cell in column.cells), fillvalue=""))


def is_winner_first(column: Column) -> bool:
    """Whether the scores always fall, as in "won 9-4", and so say nothing of who had which."""
    lists = [[float(part.replace(",", ".")) for part in number_list(cell)] for cell in column.values[:_SAMPLE]]
    return len(lists) > 2 and all(scores == sorted(scores, reverse=True) for scores in lists)


def unpack_scores(log: Log) -> Log | None:
    """Beside "Player 1" and "Player 2", or alone, "4-9" goes seat by seat."""
    column = score_lists(log)
    if column is None or log.of("player", "seat") or any(log.meanings[own].kind == "score" for own in log.numbered):
        return None
    if log.of(*WINNERS) and is_winner_first(column):
        return log.changed(without=[column])
    start = min((log.meanings[own].seat or 0 for own in log.numbered), default=1)
    if not log.numbered:
        log.sheet.remarks.append(f"the scores in {column.label} were taken to be in turn order.")
    scores = enumerate(split_scores(column), start)
    return log.changed([column], [(column.header, own, Meaning("score", seat)) for seat, own in scores])


def unpack_seats(log: Log) -> Log | None:
    """ "Ana (57)" under "Player 1" is a name and a score."""
    used = [own for own in log.numbered if own.values]
    names = {label_key(cell) for own in log.of(*WINNERS) for cell in own.values}
    if not used or any(log.meanings[own].kind not in ("seated", "player") for own in used) or log.of("score"):
        return None
    if any(not mostly(own, lambda cell: entry(cell).score and label_key(cell) not in names) for own in used):
        return None
    if any(seat_number(name) is not None for name in names):  # the winner is plain as it is
        return None
    new = []
    for column in used:
        parts = _filled([entry(cell) for cell in column.cells])
        new += [(column.header, own, Meaning(kind, log.meanings[column].seat)) for kind, own in parts.items()]
    return log.changed(log.numbered, new)


def unpack_players(log: Log) -> Log | None:
    """A list of names, with their scores or roles in the same cell or in lists beside it."""
    if log.numbered:
        return None
    winners = log.of(*WINNERS) + [
        own for own in log.of("win") if mostly(own, lambda cell: cells.win_mark(cell) is None)
    ]
    named_scores = next((own for own in log.of("score", "win") if mostly(own, _has_named_scores)), None)
    names = _list_of_names(log, winners) or named_scores
    if names is None or any(mostly(own, lambda cell: seat_number(cell) is not None) for own in winners):
        return None
    glued = names is named_scores
    entries = _entries(names, glued)
    scores = score_lists(log)
    has_scores = glued or scores or mostly(names, lambda cell: all(own.score for own in entries[cell]))
    if not (winners or named_scores or has_scores):
        return None
    rows = [entries.get(cell, []) for cell in names.cells]
    used = [names]
    if named_scores and not glued:
        rows = _with_named_scores(log, rows, named_scores)
        used.append(named_scores)
    slots = [Slot(_filled(own)) for own in zip_longest(*rows, fillvalue=Entry())]
    roles = next((own for own in log.of("role") if mostly(own, _is_name_list)), None)
    for kind, column, split in (("score", scores, number_list), ("role", roles, cells.split_names)):
        if column and not (kind == "score" and len(winners) > (column in winners) and is_winner_first(column)):
            for slot, own in zip(slots, _beside(log, rows, column, split), strict=False):
                slot.columns[kind] = own
        used += [column] if column else []
    in_order = log.meanings.get(names) == Meaning("seat") or log.settled.get(names.place) == Meaning("player")
    return row_for_each_player(log, slots, used, in_order)


def _is_name_list(cell: str) -> bool:
    entries = split_entries(cell)
    return len(entries) > 1 and all(any(map(str.isalpha, own.player)) for own in entries)


def _has_named_scores(cell: str) -> bool:
    entries = split_entries(cell, True)
    return len(entries) > 1 and all(any(map(str.isalpha, own.player)) and own.score for own in entries)


def _list_of_names(log: Log, winners: list[Column]) -> Column | None:
    def lists_winners(column: Column) -> bool:
        pairs = [pair for pair in zip(column.cells[:_SAMPLE], winners[0].cells, strict=False) if all(pair)]
        return 2 * sum(label_key(winner) in label_key(names) for names, winner in pairs) > len(pairs)

    known = [*log.of("seat"), *log.of("player"), *log.of("players")]
    unknown = [own for own in log.sheet.columns if winners and own not in log.meanings and lists_winners(own)]
    if any(not mostly(own, _is_name_list) for own in log.of("seat", "player")) or log.has_repeated_games:
        return None
    return next((own for own in (*known, *unknown) if mostly(own, _is_name_list)), None)


def _entries(column: Column, glued: bool) -> dict[str, list[Entry]]:
    entries = {cell: split_entries(cell, glued) for cell in column.values}
    if glued and all(own.score.startswith("-") for some in entries.values() for own in some):  # "Ana-53"
        return {cell: [own._replace(score=own.score[1:]) for own in some] for cell, some in entries.items()}
    return entries


def _filled(entries: Sequence[Entry]) -> dict[str, Sequence[str]]:
    return {kind: own for kind, own in zip(Entry._fields, zip(*entries, strict=True), strict=True) if any(own)}


def _with_named_scores(log: Log, rows: list[list[Entry]], column: Column) -> list[list[Entry]]:
    entries = _entries(column, True)
    joined = []
    for index, (listed, cell) in enumerate(zip(rows, column.cells, strict=True)):
        scored = entries.get(cell, [])
        if scored and listed and [own[0] for own in listed] != [own[0] for own in scored]:
            by_name = {label_key(own.player): own for own in scored}
            scored = [own._replace(score=by_name.pop(label_key(own.player), own).score) for own in listed]
            if by_name:
                stranger = next(iter(by_name.values())).player
                raise log.sheet.error(index, f"{stranger!r} in {column.label} isn't one of the players. Correct it.")
        elif scored and listed and listed[0].role:
            scored = [own._replace(score=other.score) for own, other in zip(listed, scored, strict=True)]
        joined.append(scored or listed)
    return joined


def _beside(
    log: Log, rows: list[list[Entry]], column: Column, split: Callable[[str], list[str]]
) -> list[Sequence[str]]:
    """A list that goes name by name, as a column for each place."""
    lists = {cell: split(cell) or [cell] for cell in column.values}
    for names, cell in zip(rows, column.cells, strict=True):
        if cell in lists and len(lists[cell]) != len(names):
            raise log.sheet.cell_error(column, cell, f"doesn't give one for each of the {len(names)} players.")
    return list(zip_longest(*(lists.get(cell, ()) for cell in column.cells), fillvalue=""))


def unpack_results(log: Log) -> Log:
    """With a row for each player, split a place or a name from the score beside it: "1st (57)", "Ana (57)"."""
    for column in () if log.numbered or log.of("score") else log.of("win", "rank", "position", "player"):
        is_name = log.meanings[column].kind == "player"
        if not mostly(column, lambda cell: entry(cell).score):
            continue
        parts = {cell: entry(cell) for cell in column.values}
        words, scores, roles = zip(*(parts.get(cell, Entry()) for cell in column.cells), strict=True)
        if is_name and log.game is None:  # "Guest 2"
            continue
        kind = "player" if is_name else "rank" if any(map(is_ordinal, set(words))) else log.meanings[column].kind
        new = [(column.header, words, Meaning(kind)), (column.header, scores, Meaning("score"))]
        return log.changed([column], new + [("role", roles, Meaning("role"))] * (any(roles) and not log.of("role")))
    return log
