"""Logs with a row for each game, whose columns are headed by people or by sides."""

import re
from collections import Counter

from balance.playtests.columns import cells
from balance.playtests.columns.log import Log
from balance.playtests.columns.options import WINNERS
from balance.playtests.columns.sentences import read_sentence
from balance.playtests.columns.vocabulary import seat_number
from balance.playtests.shapes.owners import BARE, Owner
from balance.playtests.shapes.owners_slots import columns_of, one_for_each_name, opposite, slot_of
from balance.playtests.shapes.packed import mostly, score_lists, split_scores
from balance.playtests.shapes.slots import Slot, row_for_each_player
from sims.errors import listing
from sims.sheets import Column
from sims.sheets.words import fold, is_blank, label_key

_LIKE_A_NAME = re.compile(r"[^\W\d_]+(?:[ .'-]+[^\W\d_]+)?\.?")
_MEASURES = re.compile(
    r"rating|elo|bonus|coins?|gold|money|cards?|level|difficulty|found|missed|errors?|fun|year|month|week|age|diff\w*"
    r"|margin|spread|average|avg|mean|maximum|minimum|high(est)?|low(est)?|best|target"
)


def by_name(log: Log, owners: list[Owner]) -> Log | None:
    """Columns for each side, such as White and Black, or for each person."""
    group = _sides(log, owners) or _people(log, owners)
    if len(group) < 2:
        return None
    are_sides = 2 * sum(owner.sort == "side" for owner in group) > len(group)
    are_sides = are_sides or any(not {"player", "team"}.isdisjoint(owner.columns) for owner in group)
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
    return row_for_each_player(log, [own for slot in slots for own in _members(slot)] if are_sides else slots, used)


def _members(side: Slot) -> list[Slot]:
    """A side that lists several names is a team."""
    if "team" in side.columns and "player" not in side.columns:
        side.columns["player"] = side.columns.pop("team")
    if "player" not in side.columns or not mostly(
        Column("", 0, side.columns["player"]), lambda cell: re.search("[&+/]| and ", cell)
    ):
        return [side]
    members = one_for_each_name(side)
    for member in members:
        member.labels = side.labels | {"team": side.labels.get("side", "")}
    return members


def _sides(log: Log, owners: list[Owner]) -> list[Owner]:
    sides = [owner for owner in owners if owner.sort == "side"]
    has_only_numbers = all(column.is_numeric for column in columns_of(sides))
    # With a count of players and no winner, "Red" and "Blue" may be what a cooperative game counts.
    if len(sides) < 2 or (has_only_numbers and log.of("players") and not _named_elsewhere(log, sides)):
        return []
    alike = [owner for owner in owners if owner.sort == "person" and _form(owner) == _form(sides[0])]
    alike = [owner for owner in alike if (BARE, False) not in _form(owner) and _may_be_a_person(log, owner)]
    return [owner for owner in owners if owner in sides or owner in alike]


def _form(owner: Owner) -> frozenset[tuple[str, bool]]:
    """Its kinds of column, and whether one that has only its name holds numbers."""
    return frozenset((kind, kind == BARE and own.is_numeric) for kind, own in owner.columns.items())


def _may_be_a_person(log: Log, owner: Owner) -> bool:
    """Max is one, unless that column always repeats another's number."""
    if fold(owner.name) in ("max", "min") and (column := next(iter(owner.columns.values()))).is_numeric:
        others = zip(*(own.cells for own in log.sheet.columns if own is not column), strict=True)
        return not all(cell in row for cell, row in zip(column.cells, others, strict=False))
    return not _MEASURES.fullmatch(fold(owner.name))


def _named_elsewhere(log: Log, owners: list[Owner]) -> list[Owner]:
    """Those whom the winner's or the starter's column names."""
    said = [cell for column in log.of(*WINNERS, "starter", "win") for cell in column.values[:1000]]
    said += [sentence.who for cell in said if (sentence := read_sentence(cell))]
    names = {label_key(name) for cell in said for name in (cell, *cells.split_names(cell))}
    return [owner for owner in owners if label_key(owner.name) in names]


def _people(log: Log, owners: list[Owner]) -> list[Owner]:
    people = [owner for owner in owners if owner.sort not in ("winner", "loser", "place")]
    named = _named_elsewhere(log, people)
    people = [owner for owner in people if owner in named or _may_be_a_person(log, owner)]
    forms = Counter(map(_form, named or people))
    for kinds, _ in sorted(forms.items(), key=lambda item: (-len(item[0]), -item[1])):
        group = [owner for owner in people if _form(owner) == kinds or owner in named]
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
        if len(group) > 1 and like_names and has_results and not log.of("win", *WINNERS) and _fit_count(log, group):
            log.sheet.remarks.append(_taken_for_people([owner.name for owner in group]))
            return group
    return []


def _fit_count(log: Log, people: list[Owner]) -> bool:
    """Beside a count of players, numbers are a cooperative game's results, unless as many are filled in as played."""
    if not (counts := log.of("players")):
        return log.options.players is None
    filled = zip(*(next(iter(owner.columns.values())).cells for owner in people), strict=True)
    found = [str(sum(not is_blank(cell) for cell in row)) for row in filled]
    return len(counts[0].values) > 1 and found == list(counts[0].cells)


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
