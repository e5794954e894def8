"""Finding which shape a log has."""

from balance.playtests.columns.log import Log
from balance.playtests.columns.options import WINNERS
from balance.playtests.columns.vocabulary import seat_number
from balance.playtests.shapes.by_finish import by_finish
from balance.playtests.shapes.by_name import by_name
from balance.playtests.shapes.lone_result import lone_seat_result, table_result
from balance.playtests.shapes.own_log import own_log
from balance.playtests.shapes.owners import find_owners
from balance.playtests.shapes.packed import mostly, unpack_players, unpack_results, unpack_scores, unpack_seats
from balance.playtests.shapes.titles import one_title


def reshaped(log: Log) -> Log:
    """One title's games, with a row for each player or with columns for numbered seats."""
    log = one_title(log)
    found = (
        unpack_players(log)
        or _by_headers(log)
        or lone_seat_result(log)
        or unpack_scores(log)
        or unpack_seats(log)
        or table_result(log)
    )
    return unpack_results(found or log)


def _by_headers(log: Log) -> Log | None:
    names_seats = any(mostly(own, lambda cell: seat_number(cell) is not None) for own in log.of(*WINNERS))
    has_count = log.of("players") or log.options.players
    if log.numbered or log.has_repeated_games or log.options.seats_in_row_order or (names_seats and has_count):
        return None
    owners = find_owners(log)
    if log.of("player", "seat") or any(owner.sort == "opponent" for owner in owners):
        return own_log(log, owners)
    return by_finish(log, owners) or by_name(log, owners) or own_log(log, owners)
