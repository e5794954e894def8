"""Sets of seats, of balls and of plays, each held as the bits of a number: | joins, & meets and & ~ takes away.

A *ball* here is a colour in front of a seat, since two such balls are alike: number 4 × seat + colour.
"""

import numpy as np

import sims

SEATS = COLOURS = 4


def only(member: int) -> int:
    return 1 << member


def has(members: int, member: int) -> bool:
    return members >> member & 1 == 1


def plus(members: int, member: int) -> int:
    return members | only(member)


def minus(members: int, member: int) -> int:
    return members & ~only(member)


def when(condition: bool, members: int) -> int:
    """`members`, or the empty set. An `if` on the luck of the cards would be mispredicted half of the time."""
    return members * condition


def if_any(count: int, members: int) -> int:
    """`when(count > 0, members)`, in fewer instructions."""
    return -count >> 63 & members


def first_members(count: int) -> int:
    return (1 << count) - 1


def but_lowest(members: int) -> int:
    return members & members - 1


def any_member(members: int, rng: sims.Rng) -> int:
    return sims.nth_bit(members, rng.below(sims.count_bits(members)))


def first_offered(offered: int, wishes: tuple[int, ...]) -> int:
    """The offered plays of the first wish that has any. Going backwards, no test waits for the one before it."""
    plays = 0
    for wish in wishes[::-1]:
        plays = offered & wish if offered & wish else plays
    return plays


def ball_at(seat: int, colour: int) -> int:
    return COLOURS * seat + colour


_BALLS_AT = np.array(
    [
        sum(first_members(COLOURS) << ball_at(seat, 0) for seat in range(SEATS) if has(seats, seat))
        for seats in range(1 << SEATS)
    ]
)
_FIRST_COLOUR = sum(only(ball_at(seat, 0)) for seat in range(SEATS))
SCORING_BALLS = sum(only(ball_at(seat, seat)) for seat in range(SEATS))  # seat k owns colour k


def balls_at(seats: int) -> int:
    """Every ball that could lie in front of one of `seats`."""
    return int(_BALLS_AT[seats])


def balls_of_colour(colour: int) -> int:
    return _FIRST_COLOUR << colour
