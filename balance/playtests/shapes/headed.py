"""Logs with a row for each game, whose columns are headed by people, sides, places, or Winner and Loser."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from balance.playtests.columns import cells
from balance.playtests.columns.log import Log
from balance.playtests.columns.options import WINNERS
from balance.playtests.columns.sentences import read_sentence
from balance.playtests.columns.vocabulary import seat_number
from balance.playtests.shapes.entries import number_list
from balance.playtests.shapes.lone_result import about_first_player
from balance.playtests.shapes.owners import BARE, Owner
from balance.playtests.shapes.packed import mostly, score_lists, split_scores
from balance.playtests.shapes.slots import Slot, row_for_each_player
from sims.errors import listing
from sims.sheets import Column
from sims.sheets.words import fold, label_key, snake_case

_LIKE_A_NAME = re.compile(r"[^\W\d_]+(?:[ .'-]+[^\W\d_]+)?\.?")
_MEASURES = re.compile(
    r"rating|elo|bonus|coins?|gold|money|cards?|level|difficulty|found|missed|errors?|fun|year|month|week|age|diff\w*|margin|average|avg|max|min|high|low|best|target"
)


def slot_of(owner: Owner, bare: str) -> Slot:
    """An owner's columns. `bare` is what a column of text holds if only the owner heads it."""
    slot = Slot({kind: column.cells for kind, column in owner.columns.items() if kind not in (BARE, "starter")})
    if column := owner.columns.get(BARE):
        kind = "score" if column.is_numeric or not column.values else bare
        if column.values and all(cells.win_mark(cell) is not None for cell in column.values) and kind != "score":
            kind = "attendance " if all(fold(cell) in cells.YES | cells.NO for cell in column.values) else "win"
        slot.columns.setdefault(kind, column.cells if kind != "attendance " else _only_yes(column))
    return slot


def _only_yes(column: Column) -> list[str]:
    return ["1" if fold(cell) in cells.YES else "" for cell in column.cells]


def opposite(marks: Sequence[str]) -> list[str]:
    """The other player's results, in a game of two."""
    other = {cell: {1.0: "lost", 0.0: "won", 0.5: "tie", None: ""}.get(cells.win_mark(cell), "") for cell in set(marks)}
    return [other[cell] for cell in marks]


def columns_of(owners: Sequence[Owner]) -> list[Column]:
    return [column for owner in owners for kind, column in owner.columns.items() if kind != "starter"]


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
    slots = []
    for owner in placed:
        own = _one_for_each_name(slot_of(owner, "player"))
        for slot in own:
            slot.labels["win"] = "won" if owner in firsts else "lost"
        slots += own
    used = columns_of(placed)
    if len(slots) == 2:
        winner, loser = sorted(slots, key=lambda slot: slot.labels["win"] == "lost")
        used += _scores_of_two(log, winner, loser) + _draws(log, slots) + _starter_of_two(log, winner, loser)
    return row_for_each_player(log, slots, used)


def _in_turn(log: Log, owners: list[Owner]) -> Log:
    owners.sort(key=lambda owner: seat_number(owner.name) or 0)
    return row_for_each_player(log, [slot_of(owner, "player") for owner in owners], columns_of(owners), True)


def _one_for_each_name(slot: Slot) -> list[Slot]:
    """ "Losers" may be a list, and two may share a place."""
    names = slot.columns.get("player", ())
    lists = {cell: [name.strip() for name in re.split(r"[,;&+/](?![^(]*\))| and ", cell)] for cell in set(names)}
    if all(len(some) == 1 for some in lists.values()):
        return [slot]
    slots = [Slot({"player": own}) for own in zip_longest(*(lists[cell] for cell in names), fillvalue="")]
    for kind in slot.columns.keys() & {"score", "role"}:
        for own in slots:
            pairs = zip(own.columns["player"], slot.columns[kind], strict=True)
            own.columns[kind] = [cell if name else "" for name, cell in pairs]
    return slots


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


def by_name(log: Log, owners: list[Owner]) -> Log | None:
    """Columns for each side, such as White and Black, or for each person."""
    group = _sides(log, owners) or _people(log, owners)
    if len(group) < 2:
        return None
    are_sides = all(owner.sort == "side" for owner in group) or any("player" in owner.columns for owner in group)
    slots = [slot_of(owner, "player" if are_sides else "role") for owner in group]
    for owner, slot in zip(group, slots, strict=True):
        if "side" not in slot.columns and (are_sides or log.options.seat_order):
            slot.labels["side"] = owner.name
        if not are_sides:
            slot.labels["player"] = owner.name
    used = columns_of(group)
    if (column := score_lists(log)) and len(scores := split_scores(column)) == len(slots):
        used.append(column)
        for slot, own in zip(slots, scores, strict=True):
            slot.columns["score"] = own
    if len(slots) == 2 and len(marked := [slot for slot in slots if "win" in slot.columns]) == 1:
        slots[marked[0] is slots[0]].columns["win"] = opposite(marked[0].columns["win"])
    if all(owner.columns.keys() == {BARE} for owner in group) and _are_places(slots):
        log.sheet.remarks.append(f"the numbers under {group[0].name!r} and the rest were taken for finishing places.")
        slots = [Slot({"rank": slot.columns["score"]}, slot.labels) for slot in slots]
    return row_for_each_player(log, slots, used)


def _sides(log: Log, owners: list[Owner]) -> list[Owner]:
    sides = [owner for owner in owners if owner.sort == "side"]
    has_only_numbers = all(column.is_numeric for column in columns_of(sides))
    # With a count of players and no winner, "Red" and "Blue" may be what a cooperative game counts.
    if len(sides) < 2 or (has_only_numbers and log.of("players") and not _named_elsewhere(log, sides)):
        return []
    alike = [owner for owner in owners if owner.sort == "person" and owner.columns.keys() == sides[0].columns.keys()]
    return [owner for owner in owners if owner in sides or (owner in alike and BARE not in owner.columns)]


def _named_elsewhere(log: Log, owners: list[Owner]) -> list[Owner]:
    """Those whom the winner's or the starter's column names."""
    said = [cell for column in log.of(*WINNERS, "starter", "win") for cell in column.values[:1000]]
    said += [sentence.who for cell in said if (sentence := read_sentence(cell))]
    names = {label_key(name) for cell in said for name in (cell, *cells.split_names(cell))}
    return [owner for owner in owners if label_key(owner.name) in names]


def _people(log: Log, owners: list[Owner]) -> list[Owner]:
    people = [owner for owner in owners if owner.sort in ("person", "side") or BARE not in owner.columns]
    people = [owner for owner in people if owner.sort not in ("winner", "loser", "place")]
    named = _named_elsewhere(log, people)
    people = [owner for owner in people if owner in named or not _MEASURES.fullmatch(fold(owner.name))]

    def form(owner: Owner) -> frozenset[tuple[str, bool]]:
        return frozenset((kind, kind == BARE and own.is_numeric) for kind, own in owner.columns.items())

    forms = Counter(map(form, named or people))
    for kinds, _ in sorted(forms.items(), key=lambda item: (-len(item[0]), -item[1])):
        group = [owner for owner in people if form(owner) == kinds or owner in named]
        is_plain = len(kinds) > 1 or not kinds.isdisjoint({("player", False), ("role", False)})
        has_result = log.of(*WINNERS, "win", "score") or {kind for kind, _ in kinds} & {"score", "rank", "win", BARE}
        if len(group) > 1 and (named or (is_plain and has_result and not _is_cooperative(log))):
            if named and not is_plain and len(others := [owner.name for owner in group if owner not in named]):
                log.sheet.remarks.append(_taken_for_people(others))
            return group
        like_names = all(_LIKE_A_NAME.fullmatch(owner.name) for owner in group) and len(log.sheet) > 2
        has_results = all(
            own.is_numeric or mostly(own, lambda cell: fold(cell) in cells.WON | cells.LOST)
            for own in columns_of(group)
        )
        if (
            len(group) > 1
            and like_names
            and has_results
            and not log.of("players", "win", *WINNERS)
            and log.options.players is None
        ):
            log.sheet.remarks.append(_taken_for_people([owner.name for owner in group]))
            return group
    return []


def _is_cooperative(log: Log) -> bool:
    return any(all(cells.win_mark(cell) is not None for cell in column.values) for column in log.of("win"))


def _taken_for_people(names: list[str]) -> str:
    return (
        f"took {listing(map(repr, names))} for people's names. Leave out any others with columns={{'ignore': [...]}}."
    )


def _are_places(slots: list[Slot]) -> bool:
    if not all("score" in slot.columns for slot in slots):
        return False
    rows = [
        [seat_number(cell) for cell in row if cell]
        for row in zip(*(slot.columns["score"][:200] for slot in slots), strict=True)
    ]
    like = [row for row in rows if 1 in row and all(place is not None and 0 < place <= len(row) for place in row)]
    return 4 * len(like) > 3 * len(rows)
