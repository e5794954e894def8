"""Lists plays by their target's place round the table, so that no seat comes first in every list.

A shallow search takes the first of the moves that it can't tell apart. In the order of their numbers, those are the
plays against seat 1, which would then seem handicapped under the evenest rules.
"""

import numpy as np

import sims

from .notation import CANCEL, STEAL, TAKE_BALL, action_of, target_of
from .sets import COLOURS, SEATS, but_lowest, only

_PLAYS = CANCEL + SEATS * COLOURS


def _order(players: int, mover: int) -> list[int]:
    def place(seat: int, first: int) -> int:
        return (seat - first) % players if seat < players else seat

    def rank(play: int) -> tuple[int, int, int]:
        action, target = action_of(play), target_of(play)
        if action >= STEAL:
            return action, place(target // COLOURS, mover + 1), place(target % COLOURS, mover)
        return action, place(target, mover + 1) if action < TAKE_BALL else 0, 0

    return sorted(range(_PLAYS), key=rank)


_PLAY_AT = np.array([[_order(max(players, 1), mover) for mover in range(SEATS)] for players in range(SEATS + 1)])
_PLACE_OF = np.argsort(_PLAY_AT)


def offer_clockwise(plays: int, extra: int, players: int, mover: int, legal: sims.Moves) -> None:
    places = 0
    while plays:
        places |= only(int(_PLACE_OF[players, mover, sims.lowest_bit(plays)]))
        plays = but_lowest(plays)
    while places:
        legal.add(int(_PLAY_AT[players, mover, sims.lowest_bit(places)]) + extra)
        places = but_lowest(places)
