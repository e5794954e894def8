"""All that is remembered of one item, as one number, so that a position stays small and quick to copy.

From the lowest bit: the seats that know the item, its group, its origin, and a number that the origin explains.
"""

ALL = 2**32 - 1  # a set of seats is held as bits
# How an item that a seat doesn't know came to be where it is, and so how a re-deal changes it.
DEALT, ROLLED, WRITTEN, PICKED = range(4)
MOST_GROUPS = 255
_GROUP_AT, _ORIGIN_AT, _NUMBER_AT = 32, 40, 42


def tag_of(knowers: int, origin: int, number: int = 0) -> int:
    """`number` is the shuffle that a DEALT item came from, if any; or the place that a PICKED one was picked from."""
    return knowers | origin << _ORIGIN_AT | number << _NUMBER_AT


def origin_in(tag: int) -> int:
    return tag >> _ORIGIN_AT & 3


def number_in(tag: int) -> int:
    return tag >> _NUMBER_AT


def group_in(tag: int) -> int:
    """From 1; or 0 for none."""
    return tag >> _GROUP_AT & MOST_GROUPS


def with_group(tag: int, group: int) -> int:
    return tag & ~(MOST_GROUPS << _GROUP_AT) | group << _GROUP_AT


def as_dealt(tag: int) -> int:
    return tag & (1 << _ORIGIN_AT) - 1
