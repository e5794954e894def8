"""Seats that knew a whole pile, until an item was taken from it unseen, still know which items it held: a *group*."""

from sims.engine.contract.fields import PRIVATE
from sims.engine.contract.secrecy.memory import Memory, Place
from sims.engine.contract.secrecy.tags import ALL, MOST_GROUPS, group_in, with_group

_FREE = -1  # the guessers of a group that no item is in


def guessers_of(memory: Memory, tag: int) -> int:
    group = group_in(tag)
    return memory.guessers[group - 1] & ~tag if group else 0


def break_up(memory: Memory, tag: int, seats: int) -> None:
    """These seats can no longer tell what is in the item's group."""
    if group := group_in(tag):
        memory.guessers[group - 1] &= ~seats


def forgotten(memory: Memory, tag: int, seats: int) -> int:
    """The item's tag, once these seats have lost sight of it."""
    break_up(memory, tag, tag & seats)
    return tag & ~seats


def _new_group(memory: Memory, guessers: int) -> int:
    if _FREE not in memory.guessers:
        if len(memory.guessers) == MOST_GROUPS:
            return 0
        memory.guessers.append(_FREE)
    index = memory.guessers.index(_FREE)
    memory.guessers[index] = guessers
    return index + 1


def taken_unseen(memory: Memory, place: Place, exempt: int, tag: int, blind: int) -> int:
    """The seats in `blind` didn't see which item was taken, so they no longer know those left. Gives its tag.

    It can't have been one of the first `exempt` of the place's new items.
    """
    left, sure, known = place.tags, blind & tag, tag
    for position, each in enumerate(left):
        if not 0 <= position - place.gap < exempt:
            sure, known = sure & each, known | each
    if len(left) <= exempt or not (known & blind or group_in(known)):
        return tag
    group = _new_group(memory, sure) if sure else 0
    left.append(tag)
    for position, each in enumerate(left):
        if not 0 <= position - place.gap < exempt:
            break_up(memory, each, ALL if sure else blind)
            left[position] = (with_group(each, group) if sure else each) & ~blind
    return left.pop()


def _still_guessing(memory: Memory, group: int) -> int:
    """The guessers for whom what they don't know of the group isn't all in one hand."""
    guessers, once, twice = memory.guessers[group - 1], 0, 0
    for place in memory.places:
        unsure = 0
        for tag in place.tags:
            unsure |= guessers & ~tag if group_in(tag) == group else 0
        twice |= once & unsure if place.spot.secrecy == PRIVATE else unsure
        once |= unsure
    return twice


def settle_groups(memory: Memory) -> None:
    """Once all that is left of a group lies in one hand, its guessers know that hand again."""
    for index, guessers in enumerate(memory.guessers):
        if guessers == _FREE or 0 < (unsure := _still_guessing(memory, index + 1)) == guessers:
            continue
        for place in memory.places:
            for position, tag in enumerate(place.tags):
                if group_in(tag) == index + 1:
                    place.tags[position] = (tag if unsure else with_group(tag, 0)) | guessers & ~unsure
        memory.guessers[index] = unsure or _FREE
