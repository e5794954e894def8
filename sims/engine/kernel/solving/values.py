"""Gives values to positions that can lead to each other, once all that lies beyond them is settled.

Values start at 0 and only rise, so a game that never ends is nobody's win.
"""

from sims.engine.kernel.solving.records import (
    AT_RANDOM,
    FIRST_SIDE,
    SECOND_SIDE,
    SETTLED,
    Entry,
    Frame,
    Links,
)

HEADER = 3  # an entry, its chooser, and how many numbers follow
# Each move costs this little, so the best move always makes headway: a side that is winning never goes in circles.
DISCOUNT = 1 - 2.0**-42
TOLERANCE = 2.0**-46


def _has_moved(before: float, after: float) -> bool:
    return abs(after - before) > TOLERANCE * abs(after)


def sweep(links: Links, entries: list[Entry], frame: Frame) -> bool:
    """Value each position from `frame` on by its options. Gives whether any value moved."""
    numbers, place, weight, moved = links.numbers, int(frame.link_count), int(frame.weight_count), False
    while place < links.count:
        entry, chooser, end = entries[numbers[place]], numbers[place + 1], place + HEADER + numbers[place + 2]
        place += HEADER
        first, second, options = 0.0, 0.0, 0
        while place < end:
            number = numbers[place]
            place += 1
            if number >= 0:
                mine, theirs = entries[number].first, entries[number].second
            else:
                mine = theirs = total = 0.0
                for _ in range(-number):
                    child, chance = entries[numbers[place]], links.weights[weight]
                    mine, theirs, total = mine + chance * child.first, theirs + chance * child.second, total + chance
                    place, weight = place + 1, weight + 1
                mine, theirs = mine / total, theirs / total
            if options == 0 or chooser == AT_RANDOM:
                first, second = first + mine, second + theirs
            else:
                first = max(first, mine) if chooser == FIRST_SIDE else min(first, mine)
                second = max(second, theirs) if chooser == SECOND_SIDE else min(second, theirs)
            options += 1
        scale = DISCOUNT / options if chooser == AT_RANDOM else DISCOUNT
        moved = moved or _has_moved(entry.first, first * scale) or _has_moved(entry.second, second * scale)
        entry.first, entry.second = first * scale, second * scale
    return moved


def settle(links: Links, entries: list[Entry], frame: Frame) -> None:
    """Close the positions from `frame` on, and forget their options."""
    place = int(frame.link_count)
    while place < links.count:
        entry = entries[links.numbers[place]]
        entry.earliest = SETTLED
        place += HEADER + links.numbers[place + 2]
    links.count, links.weight_count = frame.link_count, frame.weight_count
