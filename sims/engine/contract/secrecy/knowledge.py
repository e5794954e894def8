"""Who knows which hidden items, worked out by comparing the piles from one question to the next."""

from typing import Any

from sims.engine.contract.fields import HIDDEN, PRIVATE
from sims.engine.contract.secrecy.changes import Moving, follow_piles
from sims.engine.contract.secrecy.groups import break_up, forgotten, settle_groups, taken_unseen
from sims.engine.contract.secrecy.memory import NOBODY, Memory, Place, show_to_viewers
from sims.engine.contract.secrecy.packs import (
    deck_of,
    is_tables_deck,
    mingle,
    note_dealing,
    note_packs,
    number_of,
    number_shuffle,
    shuffle_of,
)
from sims.engine.contract.secrecy.places import TABLE, Spot
from sims.engine.contract.secrecy.tags import (
    ALL,
    DEALT,
    PICKED,
    ROLLED,
    WRITTEN,
    as_dealt,
    number_in,
    origin_in,
    tag_of,
)


def _is_named(memory: Memory, value: Any) -> bool:
    answer = memory.answer
    if memory.seat == NOBODY:
        return False
    return bool(answer == value) or (isinstance(answer, tuple) and value in answer)


def _likelihood(item: Moving, place: Place) -> int:
    """Of equal items, which one `place` is taken to have gained. What comes into sight is what was nearest to it."""
    if item.source.tags is place.tags:
        return 5
    if origin_in(item.tag) == PICKED:  # only a note of an item that was still in a hand
        return 1
    secrecy = item.source.spot.secrecy
    return 2 if place.spot.secrecy or secrecy == HIDDEN else 3 if secrecy == PRIVATE else 4


def _find(moving: list[Moving], value: Any, place: Place) -> Moving | None:
    """An item of this value that has yet to turn up."""
    found, best = None, 0
    for item in moving:
        if item.value == value and item.target is None and (likelihood := _likelihood(item, place)) > best:
            found, best = item, likelihood
    return found


def _new_tag(memory: Memory, spot: Spot, value: Any, lucky: bool) -> int:
    """For an item that came from no pile."""
    for index, (spare, shuffle) in enumerate(memory.spare):
        if spare == value:
            del memory.spare[index]
            return tag_of(0, DEALT, shuffle)
    for index, values in enumerate(memory.shuffles):
        if value in values:
            return tag_of(0, DEALT, number_of(memory, index))
    if not memory.secret or memory.seat == NOBODY:
        return tag_of(0, ROLLED if lucky else WRITTEN)
    if memory.answer != value:
        return tag_of(0, ROLLED)
    for index, place in enumerate(memory.places):
        is_hand = place.spot.secrecy != "" and place.spot.is_pile and place.owner == memory.seat
        if is_hand and not spot.is_pile and place.spot.item == spot.item and value in place.values:
            return tag_of(1 << memory.seat, PICKED, index)
    return tag_of(1 << memory.seat, ROLLED)


def _shuffled_tag(memory: Memory, tag: int, value: Any, values: list[Any], fresh: list[Any], owner: int) -> int:
    if value not in values:
        return tag
    if value in fresh:
        fresh.remove(value)
    break_up(memory, tag, ALL & ~tag)
    mingle(memory, shuffle_of(tag), memory.shuffled)
    # A seat's own card doesn't become the table's because an equal one was shuffled there.
    stays_own = owner != TABLE and memory.common[memory.shuffled] and not memory.common[shuffle_of(tag)]
    return tag_of(0, DEALT, shuffle_of(tag) if stays_own else memory.shuffled)


def _absorb_spare(memory: Memory, values: list[Any], shuffle: int, kept: list[int]) -> None:
    """Equal items that wait to be dealt are taken to have gone into this shuffle, unless theirs is among `kept`."""
    left = []
    for value, earlier in memory.spare:
        if earlier not in kept and value in values:
            mingle(memory, earlier, shuffle)
        else:
            left.append((value, earlier))
    memory.spare = left


def _note_shuffle(memory: Memory, values: list[Any], moving: list[Moving], first: int) -> None:
    """Nobody knows where a shuffled item is. What no pile held was made by the script, and waits to be dealt."""
    deck, fresh, others = deck_of(memory, memory.shuffled, first), list(values), []
    for earlier in range(first, first if deck is None or moving else memory.shuffled):
        if (other := deck_of(memory, earlier, first)) is not None and other is not deck:
            others.append(earlier)  # another deck may have cards of the same values
    _absorb_spare(memory, values, memory.shuffled, others)
    for item in moving:
        item.tag = _shuffled_tag(memory, item.tag, item.value, values, fresh, TABLE)
    for place in memory.places:
        is_another_deck = deck is not None and place is not deck and is_tables_deck(place)
        for position in range(len(place.tags) if place.spot.secrecy and not is_another_deck else 0):
            tag, value = place.tags[position], place.values[position]
            place.tags[position] = _shuffled_tag(memory, tag, value, values, fresh, place.owner)
    memory.spare.extend((value, memory.shuffled) for value in fresh)


def _fill_decks(memory: Memory, gaining: list[Place], first: int) -> list[Place]:
    """A new deck takes the items of its own last shuffle, before any other pile can. Gives the places left to fill."""
    for shuffle in range(memory.shuffled, first - 1, -1):
        deck = deck_of(memory, shuffle, first)
        if deck is not None and deck in gaining and all((value, shuffle) in memory.spare for value in deck.pile):
            for position in range(deck.gap, deck.gap + deck.gained):
                value = deck.pile[position]
                if (value, shuffle) in memory.spare:
                    memory.spare.remove((value, shuffle))
                deck.values.insert(position, value)
                deck.tags.insert(position, tag_of(0, DEALT, shuffle))
            gaining = [place for place in gaining if place is not deck]
    return gaining


def _seen_to_leave(memory: Memory, item: Moving, seats: int) -> None:
    """A seat that knew of one such item in a hand can't tell that another copy was the one to go."""
    tags, seats = item.source.tags, seats & ~item.tag
    for position, tag in enumerate(tags):
        if tag & seats and item.source.values[position] == item.value:
            tags[position], seats = forgotten(memory, tag, seats), seats & ~tag


def _note_move(memory: Memory, item: Moving, lucky: bool) -> None:
    """`item` has left its place for its target, or for none."""
    spot, target = item.source.spot, item.target
    if target is not None:
        item.tag = target.tags[item.position]
    seen, tag, namers = item.source.viewers | (0 if target is None else target.viewers), item.tag, 0
    if (target is None or target.spot.secrecy) and _is_named(memory, item.value):
        namers = 1 << memory.seat if memory.secret else ALL
        seen |= namers
    if origin_in(tag) == PICKED:
        tag = as_dealt(tag)
    elif spot.is_pile and (spot.secrecy == PRIVATE or (spot.secrecy == HIDDEN and (lucky or memory.secret))):
        if spot.secrecy == PRIVATE:
            _seen_to_leave(memory, item, seen & ~item.source.viewers)
        if memory.seats & ~seen:
            # What came in the same step can't have been the one to go, unless chance chose.
            tag = taken_unseen(memory, item.source, 0 if lucky else item.source.gained, tag, memory.seats & ~seen)
    memory.revealed = memory.revealed or (seen == ALL and spot.secrecy != "")
    if target is None:
        break_up(memory, tag, ALL & ~seen & ~tag)
    elif lucky and target.spot.secrecy == HIDDEN:
        target.tags[item.position] = forgotten(memory, tag, ALL)
    else:
        target.tags[item.position] = tag | namers


def _fill(memory: Memory, place: Place, moving: list[Moving], lucky: bool) -> None:
    """Find where each of the pile's new items came from."""
    for position in range(place.gap, place.gap + place.gained):
        value = place.pile[position]
        if (item := _find(moving, value, place)) is None:
            tag = _new_tag(memory, place.spot, value, lucky)
        else:
            tag, item.target, item.position = item.tag, place, position
            if item.source.tags is place.tags and place.spot.secrecy == HIDDEN and (lucky or memory.secret):
                tag = forgotten(memory, tag, ALL & ~(1 << memory.seat) if memory.secret and not lucky else ALL)
        place.values.insert(position, value)
        place.tags.insert(position, tag)


def compare(memory: Memory, state: Any, luck: int) -> None:
    """Bring `memory` up to date."""
    moving: list[Moving] = []
    gaining, lucky, shuffled = follow_piles(memory, state, moving), luck != memory.luck, memory.shuffled
    memory.luck = luck
    if not (gaining or moving or memory.shuffles):
        return
    for index, values in enumerate(memory.shuffles):
        number_shuffle(memory, index)
        _note_shuffle(memory, values, moving, shuffled + 1)
    unfilled = _fill_decks(memory, gaining, shuffled + 1) if len(memory.shuffles) > 1 and not moving else gaining
    for place in unfilled:  # what turns up in sight is matched first
        if not place.spot.secrecy:
            _fill(memory, place, moving, lucky)
    for place in unfilled:
        if place.spot.secrecy:
            _fill(memory, place, moving, lucky)
    for item in moving:
        if item.target is None and origin_in(item.tag) == DEALT and number_in(item.tag) > shuffled:
            memory.spare.append((item.value, number_in(item.tag)))
        if item.target is None or item.target.tags is not item.source.tags:
            _note_move(memory, item, lucky)
    for place in memory.places if memory.shuffles else gaining:
        show_to_viewers(place)
        if memory.shuffles:
            note_packs(memory, place, 0, len(place.tags))
        else:
            note_packs(memory, place, place.gap, place.gap + place.gained)
    for index in range(len(memory.shuffles)):
        note_dealing(memory, index)
        # What is left of an earlier shuffle, and lies nowhere, went from its deck into this one.
        if index and memory.spare and not moving:
            later = list(range(number_of(memory, index), memory.shuffled + 1))
            _absorb_spare(memory, memory.shuffles[index], later[0], later)
    memory.shuffles.clear()
    memory.stirred.clear()
    settle_groups(memory)
