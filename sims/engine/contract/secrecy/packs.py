"""Which hidden piles of one type mix with each other.

Only those of one *pack* do: three decks that were shuffled apart are three packs. What a *common* shuffle dealt mixes
wherever it lies, while what a seat shuffled for itself stays with that seat.
"""

from sims.engine.contract.fields import HIDDEN
from sims.engine.contract.secrecy.memory import Memory, Place
from sims.engine.contract.secrecy.places import TABLE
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


def is_deck(place: Place) -> bool:
    return place.spot.secrecy == HIDDEN and place.spot.is_pile


def note_packs(memory: Memory, place: Place, start: int, stop: int) -> None:
    """All that ever lies in one hidden pile is one pack."""
    if is_deck(place):
        for position in range(start, stop):
            shuffle = shuffle_of(place.tags[position])
            if shuffle and shuffle != place.shuffle:
                mingle(memory, place.shuffle, shuffle)
                place.shuffle = shuffle


def _is_the_tables(memory: Memory, index: int) -> bool:
    return any(place.owner == TABLE and place.pile is memory.stirred[index] for place in memory.places)


def _is_told_apart(memory: Memory, index: int) -> bool:
    """Whether this step's other shuffles have none of its values, as the seats' starting decks would."""
    for other, values in enumerate(memory.shuffles):
        if other != index and not (_is_the_tables(memory, other) and _is_the_tables(memory, index)):  # noqa: SIM102
            if any(value in values for value in memory.shuffles[index]):
                return False
    return True


def is_tables_deck(place: Place) -> bool:
    return place.owner == TABLE and is_deck(place)


def deck_of(memory: Memory, shuffle: int, first: int) -> Place | None:
    """The table's hidden pile that was itself shuffled, if the shuffle is of this step, whose first has that number."""
    for place in memory.places if shuffle >= first else ():
        if is_tables_deck(place) and place.pile is memory.stirred[shuffle - first]:
            return place
    return None


def number_shuffle(memory: Memory, index: int) -> None:
    """Give the next number to one of this step's shuffles."""
    memory.shuffled += 1
    memory.packs.append(memory.shuffled)
    memory.sizes.append(len(memory.shuffles[index]))
    memory.common.append(_is_the_tables(memory, index) and _is_told_apart(memory, index))


def number_of(memory: Memory, index: int) -> int:
    """Of one of this step's shuffles, once they all have theirs."""
    return memory.shuffled - len(memory.shuffles) + 1 + index


def note_dealing(memory: Memory, index: int) -> None:
    """A shuffle of a script's own list is common too, if it has been dealt to several owners."""
    shuffle, owners = number_of(memory, index), 0
    for place in memory.places:
        if place.pile is memory.stirred[index]:
            return
        for position in range(place.gap, place.gap + place.gained if place.spot.secrecy else 0):
            if shuffle_of(place.tags[position]) == shuffle:
                owners |= 1 << place.owner - TABLE
    memory.common[shuffle] = owners & owners - 1 != 0 and _is_told_apart(memory, index)
