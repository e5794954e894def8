"""Logs whose only result is a yes or a no for the whole game: "First player won?", or a cooperative table's."""

import re
from dataclasses import replace

from balance.playtests.columns import cells
from balance.playtests.columns.log import Log
from balance.playtests.columns.options import WINNERS
from balance.playtests.columns.vocabulary import Meaning, meaning, seat_number
from sims.sheets import Column
from sims.sheets.sheet import Question
from sims.sheets.words import fold, is_blank

_WON = re.compile(
    r"(?:did |does )?(?:the )?(.+?)[ _-]*(?:won|wins?|is winner|victory|gan[ao]|gagne|gewinnt|gewonnen)[ ?]*(?:\(.*\))?"
)
_TWO_ASSUMED = "Each game was taken to have two players. If it had more, use columns={'players': 4}."


def about_first_player(column: Column) -> int | None:
    """The seat in a header such as "First player won?" or "P2 wins", if its cells say yes and no."""
    found = _WON.fullmatch(fold(column.header))
    if not found or not _is_marks(column):
        return None
    whose = meaning(found[1])
    if whose == Meaning("starter") or found[1] in ("first", "1st", "start"):
        return 1
    return whose.seat if whose and whose.kind == "seated" else None


def _is_marks(column: Column) -> bool:
    words = cells.UNFINISHED | cells.UNKNOWN
    return bool(column.values) and all(
        cells.win_mark(cell) is not None or fold(cell) in words for cell in column.values
    )


def lone_seat_result(log: Log) -> Log | None:
    """The log with a column of winners in place of one seat's yes or no."""
    chosen = {column: meant.seat for column, meant in log.meanings.items() if meant.kind == "win" and meant.seat}
    guessed = {
        own: seat for own in log.sheet.columns if own.place not in log.settled and (seat := about_first_player(own))
    }
    if len(found := chosen | guessed) != 1 or any(meant == ("win", 0) for meant in log.meanings.values()):
        return None
    [(column, seat)] = found.items()
    numbered = [own for own in log.numbered if own is not column]
    has_scores = any(log.meanings[own].kind in ("score", "rank", "penalty") or own.is_numeric for own in numbered)
    if guessed and (has_scores or log.of(*WINNERS) or log.has_repeated_games):
        return log.changed([column], [(column.header, column.cells, Meaning("keep"))])
    counts = [
        seat_number(re.sub("players", "", fold(cell))) or len(cells.split_names(cell))
        for own in log.of("players")
        for cell in own.values
    ]
    counts += [log.meanings[own].seat or 0 for own in numbered if own.values and len(numbered) > 1]
    most = max(counts, default=log.options.players or 0)
    marks = {cell: cells.win_mark(cell) for cell in column.values}
    other = "second" if seat == 1 else "first"
    said = {1.0: "first" if seat == 1 else f"{seat}th", 0.0: other, 0.5: f"{seat}th & {other}"}
    words = {cell: cell if mark is None else said.get(mark, said[0.5]) for cell, mark in marks.items()}
    blank = other if set(marks.values()) == {1.0} and fold(column.values[0]) in ("x", "✓", "✔", "✅") else ""
    winners, kind = [words.get(cell, blank) for cell in column.cells], "winning_seat"
    starters = log.of("starter") or [own for own in numbered if re.fullmatch(r"(first|1st) player", fold(own.header))]
    if starters and len(numbered) > len(set(starters) & set(numbered)) and not re.search(r"[0-9]\b", column.header):
        # "First player" is then whoever started, and not Player 1.
        endings = {1.0: "{}", 0.0: "{} lost", 0.5: "tie"}
        pairs = zip(starters[0].cells, column.cells, strict=True)
        winners = [endings.get(marks.get(cell), "").format(name) if name else "" for name, cell in pairs]  # type: ignore[arg-type]
        kind = "winner"
    log = log.changed([column], [(column.header, winners, Meaning(kind))])
    if not most:
        log.sheet.remarks.append(_TWO_ASSUMED[0].lower() + _TWO_ASSUMED[1:])
        return replace(log, options=replace(log.options, players=2), caveat=_TWO_ASSUMED)
    return replace(log, lone_seat=seat * (most > 2))


def table_result(log: Log) -> Log | None:
    """Beside "Player 1" and "Player 2", a lone "Result" of wins and losses is the whole table's, or Player 1's."""
    kept = [own for own in log.of("keep") if own.place in log.settled]
    results = [own for own in (*log.of("win"), *kept) if _is_marks(own) and cells.win_mark(own.values[0]) is not None]
    names = [own for own in log.numbered if log.meanings[own].kind in ("seated", "player", "role")]
    if not results or not names or len(names) < len(log.numbered) or log.of(*WINNERS):
        return None
    if any(own.is_numeric or _is_marks(own) for own in names):
        return None
    seats = [(log.meanings[own].seat, own.cells) for own in names]
    counts = [str(len({seat for seat, own in seats if not is_blank(own[row])})) for row in range(len(log.sheet))]
    header = results[0].header
    if set(counts) == {"2"} and results[0] not in kept:
        raise Question(
            f"{log.sheet.name}: {results[0].label} doesn't say whose result it is. If it is the first player's, use "
            f"columns={{'win_1': {header!r}}}; if both play together, columns={{'keep': {header!r}}}.",
            {"win_1": header},
            {"keep": header},
        )
    return log.changed(names, [] if log.of("players") else [("Players", counts, Meaning("players"))])
