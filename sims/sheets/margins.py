"""The rows under a header that aren't data: totals, footnotes and the header again."""

import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from sims.errors import listing
from sims.sheets.numbers import is_number, readings
from sims.sheets.words import fold, is_blank

Row = tuple[int, Sequence[str]]  # its number as the user sees it, and its cells

# Whole labels only: "Total War" is a card, and Max is a player.
_TOTAL = re.compile(
    r"(grand |sub-? ?|sous-|zwischen|gesamt)?(totals?|totale[sn]?|totaux|summe|gesamt|insgesamt|ergebnis)"
    r"( (general|points|scores?|wins|games|cards|puntos))?( \(.*\))? ?:?"
)
_STATISTIC = re.compile(
    r"(sum|suma|somme|averages?|avg|mean|median|promedio|media|moyenne|mittelwert|durchschnitt|schnitt"
    r"|wins|win rate|win %|victorias|victoires|siege|std ?dev|ø|σ|∑)( (points|scores?))?\.? ?:?"
)
_EXTREME = re.compile(r"(max(imum)?|min(imum)?|highest|lowest|count)( (points|scores?))?\.? ?:?")
_MOST_STATISTICS = 6
_UNIT = re.compile(r"[(\[][^0-9]*[)\]]|[%$€£-]|mins?|minutes|pts|points|vp|units?|count|number|text|kg|cm")


def trim_body(rows: list[Row], header: Sequence[str]) -> tuple[list[Row], list[str], list[str]]:
    """The rows of data, the footnotes' text, and a remark for each kind of row that was left out."""
    is_total = cache(lambda cell: cell[0] > "9" and bool(_TOTAL.fullmatch(fold(cell))))
    start = next(place for place, cell in enumerate(header) if cell)
    headings = [fold(cell) for cell in header if cell]
    body, totals, notes = [], [], []
    for row in rows:
        cells = row[1]
        label = cells[0] or next(filter(None, cells))
        if label[0].isdigit():
            body.append(row)
        elif is_total(label) and _only_figures(cells, label):
            totals.append(row[0])
        elif label.startswith(("# ", "//")) and cells[0] and sum(map(bool, cells)) < len(headings):
            notes.append(row)
        elif len(label) != len(header[start]) or [fold(cell) for cell in cells if cell] != headings:
            body.append(row)
    if len(body) > 1 and all(_UNIT.fullmatch(fold(cell)) for cell in body[0][1] if cell):
        notes.append(body.pop(0))
    while len(body) > 1:
        number, cells = body[-1]
        label = next(filter(None, cells))
        word = next((cell for cell in cells if cell and not is_number(cell)), "")
        is_apart = any(low[0] > high[0] + 1 for high, low in pairwise(body[-_MOST_STATISTICS:]))
        is_statistic = (_STATISTIC.fullmatch(fold(label)) and _only_figures(cells, label)) or is_total(label)
        # Among the games' numbers, Max is no player; and beside bare figures, "average" is no note.
        is_statistic = is_statistic or (
            body[0][1][0][:1].isdigit()
            and _only_figures(cells, word)
            and (_EXTREME.fullmatch(fold(cells[0])) or (is_apart and _STATISTIC.fullmatch(fold(word))))
        )
        if is_statistic or (word and is_total(word) and _only_figures(cells, word)) or _sums_the_rest(body):
            totals.append(body.pop()[0])
        elif len(headings) > 1 and _is_footnote(cells, apart=number > body[-2][0] + 1):
            notes.append(body.pop())
        else:
            break
    remarks = [
        f"left out row{'s' * (len(numbers) > 1)} {listing(sorted(numbers), most=8)} as {kind}."
        for kind, numbers in (("totals", totals), ("notes", [number for number, _ in notes]))
        if numbers
    ]
    return body, [" ".join(filter(None, cells)) for _, cells in notes], remarks


def _only_figures(cells: Sequence[str], label: str) -> bool:
    return all(
        cell == label or is_blank(cell) or cell[0] in "=#" or cell[0].isdigit() or is_number(cell) for cell in cells
    )


def _is_footnote(cells: Sequence[str], apart: bool) -> bool:
    """Text at the left edge with nothing beside it, which is set apart or reads like a sentence."""
    text, *rest = filter(None, cells)
    if is_number(text) or text not in cells[:2]:
        return False
    if rest:  # a comma in the sentence has split it
        return len(rest) == 1 and len(cells) == 2 and apart and text.count(" ") >= 2 and not is_number(rest[0])
    return text.count(" ") >= 3 or text.startswith("*") or ": " in text or (apart and any(map(str.isalpha, text)))


def _sums_the_rest(body: list[Row]) -> bool:
    """Whether the last row's figures, two or more, are each the sum or each the mean of the column above."""
    last = body[-1][1]
    places = [place for place, cell in enumerate(last) if is_number(cell)]
    has_label = len(places) < sum(map(bool, last))
    if len(body) < 4 or len(places) < 2 + has_label:
        return False
    is_sum, is_mean, is_fraction = True, not (last[0] or has_label), False
    for place in reversed(places):  # from the right, where a mismatch is quickest to find
        if place == 0 and len(places) > 3:
            continue  # the games' numbering may have been dragged one row too far
        figures = readings(last[place]).values()
        cells = [cells[place] for _, cells in body[:-1] if place < len(cells)]
        value_of = {cell: min(found.values(), key=abs) for cell in set(cells) if (found := readings(cell))}
        above = [value_of[cell] for cell in cells if cell in value_of]
        total = math.fsum(above)
        # A sum of one figure and some zeros is too easily matched by chance.
        is_sum &= sum(map(bool, above)) > 1 and any(math.isclose(total, figure) for figure in figures)
        is_mean &= bool(above) and any(abs(total / len(above) - figure) <= 0.05 for figure in figures)
        is_fraction |= any(figure % 1 for figure in figures) and not any(value % 1 for value in above)
        if not (is_sum or is_mean):
            return False
    # Small scores, such as goals, add up to the next game's by chance.
    is_large = any(max(readings(last[place]).values()) >= 10 for place in places)
    return (is_sum and is_large) or (is_mean and is_fraction)
