"""Which pile is which from one question to the next, and what has left each."""

from dataclasses import dataclass
from typing import Any

from sims.engine.contract.secrecy.memory import Memory, Place, new_place, show_to_viewers
from sims.engine.contract.secrecy.packs import note_packs


@dataclass(eq=False)
class Moving:
    value: Any
    tag: int
    source: Place  # as it was, but that its lists follow the pile
    target: Place | None = None
    position: int = 0  # in the target


def same_at_front(old: list[Any], new: list[Any]) -> int:
    count, most = 0, min(len(old), len(new))
    while count < most and (old[count] is new[count] or old[count] == new[count]):
        count += 1
    return count


def _same_at_back(old: list[Any], new: list[Any], most: int) -> int:
    count = 0
    while count < most and old[-1 - count] == new[-1 - count]:
        count += 1
    return count


def is_still(places: list[Place], index: int, spot: int, owner: int, pile: list[Any]) -> bool:
    """Whether it is plain to see that `pile` is what has become of the place at `index`."""
    if index >= len(places) or (place := places[index]).spot.number != spot or place.owner != owner:
        return False
    place.now = pile
    return place.pile is pile or not place.spot.is_pile or not _may_have_moved(places, place, pile)


def _may_have_moved(places: list[Place], place: Place, pile: list[Any]) -> bool:
    for other in places:
        is_like = other.spot is place.spot and len(pile) > 1 and other is not place and other.values == pile
        if other.pile is pile or (is_like and place.values != pile):
            return True
    return False


def _likeness(place: Place, spot: int, owner: int, pile: list[Any]) -> int:
    """Best are the same items in their position; then a pile that has moved whole; then any in that position."""
    if place.spot.number != spot:
        return 0
    if place.values == pile:
        return 3 if place.owner == owner else 2 * (len(pile) > 1)
    return int(place.owner == owner)


def _rearrange(memory: Memory, state: Any, moving: list[Moving]) -> None:
    """Make `memory.places` the places that there are now, each with the memory of the one that it was."""
    found, left = memory.survey(state), memory.places
    was: list[Place | None] = [None] * len(found)
    for index, (_, _, pile) in enumerate(found):
        for old, place in enumerate(left):
            if place.pile is pile:
                was[index] = left.pop(old)
                break
    for wanted in (3, 2, 1):
        for index, (spot, owner, pile) in enumerate(found):
            for old in range(len(left) if was[index] is None else 0):
                if _likeness(left[old], spot, owner, pile) == wanted:
                    was[index] = left.pop(old)
                    break
    for place in left:
        _cut(place, 0, 0, moving)
    left.clear()
    for (spot, owner, pile), before in zip(found, was, strict=True):
        place = before or new_place(memory.spots[spot], owner, pile, [], [])
        place.now = pile
        if place.spot.number != spot or place.owner != owner:
            _cut_changes(place, moving)
            place = new_place(memory.spots[spot], owner, pile, place.values, place.tags)
            note_packs(memory, place, 0, len(place.tags))
            show_to_viewers(place)
        memory.places.append(place)


def _cut(place: Place, front: int, back: int, moving: list[Moving]) -> None:
    stop = len(place.values) - back
    for position in range(front, stop):
        moving.append(Moving(place.values[position], place.tags[position], place))
    del place.values[front:stop]
    del place.tags[front:stop]


def _cut_changes(place: Place, moving: list[Moving]) -> None:
    """Keep only the two ends that are as they were."""
    pile, values = place.now, place.values
    place.gap = front = same_at_front(values, pile)
    if front < len(values):
        _cut(place, front, _same_at_back(values, pile, min(len(values), len(pile)) - front), moving)
    place.gained = len(pile) - len(values)


def follow_piles(memory: Memory, state: Any, moving: list[Moving]) -> list[Place]:
    """Put what has left each place in `moving`. Gives the places that have gained items."""
    if not memory.have_stayed(state, memory.places, is_still):
        _rearrange(memory, state, moving)
    gaining = []
    for place in memory.places:
        place.pile = place.now
        _cut_changes(place, moving)
        if place.gained:
            gaining.append(place)
    return gaining
