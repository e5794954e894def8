"""Hidden piles of one type mix only if they are of one *pack*. Three decks that were shuffled apart are three packs."""

from sims.engine.contract.fields import HIDDEN
from sims.engine.contract.secrecy.memory import Memory, Place
from sims.engine.contract.secrecy.tags import DEALT, number_in, origin_in


def shuffle_of(tag: int) -> int:
    """That the item came from, or 0."""
    return number_in(tag) if origin_in(tag) == DEALT else 0


def mingle(memory: Memory, one: int, other: int) -> None:
    """The items of two shuffles are from now on one pack."""
    packs = memory.packs
    first, last = min(packs[one], packs[other]), max(packs[one], packs[other])
    if 0 < first < last:
        for shuffle in range(last, len(packs)):
            if packs[shuffle] == last:
                packs[shuffle] = first


def note_packs(memory: Memory, place: Place, start: int, stop: int) -> None:
    """All that ever lies in one hidden pile is one pack."""
    if place.spot.secrecy == HIDDEN and place.spot.is_pile:
        for position in range(start, stop):
            shuffle = shuffle_of(place.tags[position])
            if shuffle and shuffle != place.shuffle:
                mingle(memory, place.shuffle, shuffle)
                place.shuffle = shuffle
