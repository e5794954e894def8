"""Logs of several titles, which must never be pooled."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from balance.playtests.columns.cells import win_mark
from balance.playtests.columns.log import Log
from balance.playtests.columns.vocabulary import Meaning
from sims.errors import listing, nearest
from sims.sheets import Column
from sims.sheets.sheet import Question
from sims.sheets.words import fold, is_blank, is_date

_VERSION = re.compile(r"[ (_-]*\bv(?:ersion)?\.? ?[0-9][0-9.]*\w?\)?")
_WORD = re.compile(r"(?<![^\s:(])[^\W\d_]{2,}(?![\w-]*\d)")


def title_key(title: str) -> str:
    return re.sub(r"[\W_]+", "", fold(title)) or title


def choose_title(name: str, titles: Iterable[str], wanted: str | None, way_out: str = "") -> str:
    """The log's spelling of the title to read. `titles` has one for each play or row."""
    uses = Counter(titles)
    spelling: dict[str, str] = {}
    for title, _ in uses.most_common():
        spelling.setdefault(title_key(title), title)
    known = list(spelling.values())
    if wanted is None and len(known) == 1:
        return known[0]
    if wanted is not None and title_key(wanted) in spelling:
        return spelling[title_key(wanted)]
    problem = f"has {len(known)} titles" if wanted is None else f"has no title {wanted!r}, only"
    raise Question(
        f"{name} {problem}: {listing(map(repr, known))}. Choose one, as in "
        f"columns={{'title': {(wanted and nearest(wanted, known)) or known[0]!r}}}.{way_out}",
        *({"title": title} for title in known),
    )


def one_title(log: Log) -> Log:
    """The log's rows of one title, without the column that names it."""
    wanted = log.options.title
    column = _column_with(log, wanted) if wanted else None
    if wanted and column is None:
        column = next((own for own in log.sheet.columns if title_key(own.header) == title_key(wanted)), None)
        wanted = None if column else wanted  # it named the column, so the question remains
    column = column or next((own for own in log.of("title", "game") if _holds_titles(log, own)), None)
    if column is None:
        return replace(log, title=wanted or "")
    titles: list[str] = list(column.cells)
    if log.of("player", "seat") or log.of("title", "game") == [column]:  # written once, above the rest
        for row in range(1, len(titles)):
            titles[row] = titles[row - 1] if is_blank(titles[row]) else titles[row]
    way_out = f" If they are all one game, use columns={{'ignore': {column.header!r}}}, or 'version' for 'ignore'."
    named = [title for title in titles if not is_blank(title)]
    title = choose_title(log.sheet.name, named, wanted, way_out if wanted is None else "")
    same = {own for own in set(named) if title_key(own) == title_key(title)}
    if blank := [row for row, own in enumerate(titles) if is_blank(own) and len(set(named)) > len(same)]:
        log.sheet.remarks.append(f"left out {log.sheet.rows_text(blank)}, with no title.")
    log = log.changed(without=[column])
    if len(set(named)) > len(same):
        log = replace(log, sheet=log.sheet.keeping([row for row, own in enumerate(titles) if own in same]))
    return replace(log, title=title)


def _column_with(log: Log, title: str) -> Column | None:
    likely = log.of("title", "game")
    columns = (*likely, *(column for column in log.sheet.columns if column not in likely and not column.is_numeric))
    key = title_key(title)
    return next((column for column in columns if key in map(title_key, column.values)), None)


def _holds_titles(log: Log, column: Column) -> bool:
    """Whether a column such as "Game" names titles, which come back, and not plays, which don't."""
    if column.place in log.settled or not column.header:
        return log.settled.get(column.place) == Meaning("title")
    if not any(cell[-1] > "9" or cell[0] > "9" for cell in column.values[:1000]):
        return False
    uses = Counter(filter(None, column.cells))
    is_plain = log.meanings[column] == Meaning("title") and "game" in fold(column.header)  # "Board game"
    if 1 < len(uses) == uses.total() and not is_plain:
        return False
    if all(win_mark(cell) is not None for cell in column.values):
        return False
    worded = [cell for cell in column.values if (_WORD.search(cell) or not cell.isascii()) and not is_date(cell)]
    stems = {re.sub(r"\b\w$|[\W\d_]", "", _VERSION.sub("", fold(cell))) for cell in worded}
    is_numbered = len(stems) == 1 and len(worded) > 1 and all(re.search(r"[0-9]|\b\w$", cell) for cell in worded)
    is_versioned = len(stems) == 1 and any(_VERSION.search(fold(cell)) for cell in worded)
    if not worded or is_numbered or is_versioned or (2 * len(worded) < len(uses) and 3 * len(uses) > 2 * uses.total()):
        return False
    if is_plain:
        return True
    if not (per_player := log.of("player", "seat", "rank", "position", "role")) or log.numbered:
        return uses.total() > 1 and (len(uses) == 1 or not log.of("score", "win") or _spans_games(log, column, []))
    return _spans_games(log, column, per_player[:1])


def _spans_games(log: Log, column: Column, per_player: list[Column]) -> bool:
    """With a row for each player, a play's name repeats too, but never with another date or the same player."""
    others = [own for own in log.of("game", "date") if own is not column and len(own.values) < len(log.sheet)]
    titles = len(column.values)
    for other in others:
        if len({pair for pair in zip(column.cells, other.cells, strict=True) if all(pair)}) > titles:
            return True
    pairs = [pair for own in per_player for pair in zip(column.cells, own.cells, strict=True) if all(pair)]
    return 10 * len(set(pairs)) < 9 * len(pairs) if per_player else bool(log.of("players"))
