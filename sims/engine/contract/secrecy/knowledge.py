"""Who knows which hidden items, worked out by comparing the piles from one question to the next.

This folder's play-time code runs both interpreted and compiled, so it keeps to everyday Python.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sims.engine.contract.fields import HIDDEN, PRIVATE
from sims.engine.contract.secrecy.places import Spot

ALL = 2**32 - 1  # a set of seats is held as bits
# How an item that a seat doesn't know came to be where it is, and so how a re-deal changes it.
DEALT, ROLLED, WRITTEN, PICKED = range(4)
NOWHERE = -1


@dataclass
class Item:
    value: Any
    knowers: int
    origin: int
    source: int = NOWHERE  # the place that it left; for a PICKED one, the place that it was picked from
    batch: int = 0  # the shuffle of a list outside the state that it came from
    # These seats knew a whole pile until an item was taken from it unseen. They still know what `group` holds.
    guessers: int = 0
    group: int = 0


@dataclass
class Place:
    spot: int
    owner: int
    pile: list[Any]
    items: list[Item]


@dataclass
class Memory:
    """It lives beside the state, and is copied with it."""

    spots: tuple[Spot, ...]
    survey: Callable[[Any], list[tuple[int, int, list[Any]]]]
    places: list[Place]
    luck: int  # the chance stream, when the piles were last compared
    shuffles: list[list[Any]]  # since then
    spare: list[Item]  # shuffled outside the state, and not dealt
    loose: list[Item]  # left a secret pile unseen at the last comparison, and are now in none
    answers: list[int]  # the seats that have answered in secret since the checkpoint
    spoken: list[int]  # those asked openly since then
    answer: Any = None
    seat: int = NOWHERE  # the last question's
    secret: bool = False
    labels: int = 0
    sealed: bool = False
    is_open: bool = False  # whether there is a checkpoint
    revealed: bool = False  # whether a secret has been shown, or laid open, since it


def viewers(spot: Spot, owner: int) -> int:
    return 0 if spot.secrecy == HIDDEN else 1 << owner if spot.secrecy == PRIVATE else ALL


def copied(item: Item) -> Item:
    return Item(item.value, item.knowers, item.origin, item.source, item.batch, item.guessers, item.group)


def _values(items: list[Item]) -> list[Any]:
    return [item.value for item in items]


def _earlier_places(memory: Memory, places: list[Place]) -> list[int]:
    """For each place, which one it was: the same list, else one that has moved whole, else the one in its position."""
    old = memory.places
    was, taken = [NOWHERE] * len(places), [False] * len(old)
    for test in range(4):
        for new in range(len(places)):
            place = places[new]
            for index in range(len(old) if was[new] == NOWHERE else 0):
                other = old[index]
                if taken[index]:
                    continue
                here = other.spot == place.spot and other.owner == place.owner
                if test == 0:
                    fits = other.pile is place.pile
                elif test == 1:
                    fits = here and _values(other.items) == place.pile
                elif test == 2:
                    fits = other.spot == place.spot and len(place.pile) > 1 and _values(other.items) == place.pile
                else:
                    fits = here
                if fits:
                    was[new], taken[index] = index, True
                    break
    return was


def _is_named(memory: Memory, value: Any) -> bool:
    answer = memory.answer
    if memory.seat == NOWHERE:
        return False
    return bool(answer == value) or (isinstance(answer, tuple) and value in answer)


def _leaving(old: Place, index: int, first: int, stop: int) -> list[Item]:
    items = [copied(item) for item in old.items[first:stop]]
    for item in items:
        item.source = index
    return items


def _take(items: list[Item], value: Any, source: int) -> Item | None:
    """Remove an item of this value, from `source` if one is."""
    found = NOWHERE
    for index in range(len(items)):
        if items[index].value == value and (found == NOWHERE or items[index].source == source):
            found = index
    return None if found == NOWHERE else items.pop(found)


def _new_item(memory: Memory, spot: Spot, value: Any, lucky: bool) -> Item:
    """An item that came from no pile."""
    for index in range(len(memory.spare)):
        if memory.spare[index].value == value:
            return memory.spare.pop(index)
    if any(value in values for values in memory.shuffles):
        return Item(value, 0, DEALT)
    chosen = memory.secret and memory.seat != NOWHERE
    if chosen and not spot.is_pile and memory.answer == value:
        for index in range(len(memory.places)):
            place = memory.places[index]
            other = memory.spots[place.spot]
            if other.secrecy and other.is_pile and other.item == spot.item and place.owner == memory.seat:  # noqa: SIM102
                if value in _values(place.items):
                    return Item(value, 1 << memory.seat, PICKED, index)
    if chosen:
        return Item(value, 1 << memory.seat if memory.answer == value else 0, ROLLED)
    return Item(value, 0, ROLLED if lucky else WRITTEN)


def _forget_group(places: list[Place], group: int, seats: int) -> None:
    for place in places:
        for item in place.items:
            if item.group == group:
                item.guessers &= ~seats


def _taken_unseen(memory: Memory, places: list[Place], left: list[Item], item: Item, blind: int) -> None:
    """The seats in `blind` didn't see which item was taken, so they no longer know the ones that are `left`."""
    everything = [*left, item]
    sure = blind
    for each in everything:
        sure &= each.knowers
    memory.labels += 1
    for each in everything:
        if each.guessers and (sure or each.guessers & blind):
            _forget_group(places, each.group, ALL if sure else blind)
            each.guessers &= 0 if sure else ~blind
        if sure:
            each.guessers, each.group = sure, memory.labels
        each.knowers &= ~blind


def _seen_to_leave(left: list[Item], item: Item, seats: int) -> None:
    """A seat that knew of one such item in a hand can't tell that another copy was the one to go."""
    for each in left:
        if each.value == item.value:
            mistaken = each.knowers & seats & ~item.knowers
            each.knowers &= ~mistaken
            seats &= ~mistaken


def _note_shuffles(memory: Memory, places: list[Place], moving: list[Item]) -> None:
    """Nobody knows where a shuffled item is. What no pile held was made by the script, and waits to be dealt."""
    held = moving + [item for place in places if memory.spots[place.spot].secrecy for item in place.items]
    for values in memory.shuffles:
        memory.labels += 1
        memory.spare = [item for item in memory.spare if item.value not in values]
        fresh = list(values)
        for item in held:
            if item.value in values:
                if item.guessers:
                    _forget_group(places, item.group, item.guessers)
                item.knowers, item.guessers, item.origin, item.batch = 0, 0, DEALT, memory.labels
                if item.value in fresh:
                    fresh.remove(item.value)
        memory.spare += [Item(value, 0, DEALT, NOWHERE, memory.labels) for value in fresh]


def _common_ends(old: list[Any], new: list[Any]) -> tuple[int, int]:
    """How many items at the front, and then at the back, are as they were."""
    most, front, back = min(len(old), len(new)), 0, 0
    while front < most and old[front] == new[front]:
        front += 1
    while front + back < most and old[-1 - back] == new[-1 - back]:
        back += 1
    return front, back


def _settle_groups(memory: Memory, places: list[Place]) -> None:
    """Once all that is left of a group lies in one hand, its guessers know that hand again."""
    for place in places:
        for item in place.items:
            if item.guessers and memory.spots[place.spot].secrecy == PRIVATE:
                others = [each for other in places if other is not place for each in other.items] + memory.loose
                elsewhere = 0
                for each in others:
                    elsewhere |= each.guessers if each.group == item.group else 0
                item.knowers |= item.guessers & ~elsewhere


def compare(memory: Memory, state: Any, luck: int) -> None:
    """Bring `memory` up to date. The places and items that it held are left as they were."""
    spots, old, lucky = memory.spots, memory.places, luck != memory.luck
    places = [Place(spot, owner, pile, []) for spot, owner, pile in memory.survey(state)]
    was, ends = _earlier_places(memory, places), [(0, 0)] * len(places)
    moving: list[Item] = []
    for index in range(len(old)):
        if index not in was:
            moving += _leaving(old[index], index, 0, len(old[index].items))
    for new in range(len(places)):
        if was[new] != NOWHERE:
            before = old[was[new]]
            front, back = ends[new] = _common_ends(_values(before.items), places[new].pile)
            stop = len(before.items) - back
            moving += _leaving(before, was[new], front, stop)
            places[new].items = [copied(item) for item in before.items[:front] + before.items[stop:]]
    memory.spare = [copied(item) for item in memory.spare]
    labels = memory.labels
    _note_shuffles(memory, places, moving)

    arrivals: list[tuple[Item, int]] = []
    for in_the_open in (True, False):  # what turns up in sight is matched first, with what was in sight
        for new in range(len(places)):
            place, spot = places[new], spots[places[new].spot]
            if (spot.secrecy == "") != in_the_open:
                continue
            front, back = ends[new]
            for position in range(front, len(place.pile) - back):
                value = place.pile[position]
                item = _take(moving, value, was[new])
                if item is None:
                    item = _new_item(memory, spot, value, lucky)
                elif item.source != was[new]:
                    arrivals.append((item, new))
                elif spot.secrecy == HIDDEN and (lucky or memory.secret):
                    item.knowers &= 1 << memory.seat if memory.secret and not lucky else 0
                place.items.insert(position, item)

    memory.loose = []
    memory.spare += [item for item in moving if item.batch > labels]
    for item, new in arrivals + [(item, NOWHERE) for item in moving]:
        _note_move(memory, places, was, item, new, lucky)
    for place in places:
        seats = viewers(spots[place.spot], place.owner)
        for item in place.items:
            item.knowers |= seats
            item.guessers &= ~seats
    _settle_groups(memory, places)
    memory.places, memory.luck, memory.shuffles = places, luck, []


def _note_move(memory: Memory, places: list[Place], was: list[int], item: Item, new: int, lucky: bool) -> None:
    """`item` has left its place for the place `new`, or for none."""
    before = memory.places[item.source]
    spot = memory.spots[before.spot]
    named = _is_named(memory, item.value)
    seen = viewers(spot, before.owner) | (0 if not named else 1 << memory.seat if memory.secret else ALL)
    if new != NOWHERE:
        seen |= viewers(memory.spots[places[new].spot], places[new].owner)
    left = places[was.index(item.source)].items if item.source in was else []
    by_place = spot.secrecy == HIDDEN and not lucky and not memory.secret
    if item.origin == PICKED:
        item.origin = DEALT
    elif spot.is_pile and not by_place:
        _seen_to_leave(left, item, seen if spot.secrecy == PRIVATE else 0)
        if seen != ALL and len(left) > 0:
            _taken_unseen(memory, places, left, item, ALL & ~seen)
    memory.revealed = memory.revealed or (seen == ALL and spot.secrecy != "")
    if named:
        item.knowers |= ALL if not memory.secret else 1 << memory.seat
    if new == NOWHERE:
        memory.loose += [item] if seen != ALL else []
    elif lucky and memory.spots[places[new].spot].secrecy == HIDDEN:
        item.knowers = 0
