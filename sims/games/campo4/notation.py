"""How a move is numbered. A *play* is an action plus its target, and is small enough to be a member of a set.

    BUILD + seat    SEND_OFF + seat    PASS_FOUL + seat    STEAL + ball    CANCEL + ball
    TAKE_BALL       RAISE_BARRIER      BLOCK               ALLOW

A move is a play made with its own card, a play + WITH_BENCH, or `discarding(bundle)`.
"""

import numpy as np

import sims

from .cards import BARRIER, BENCH, CARD_NAMES, DEFENDER, FORWARD, FOUL, GOALKEEPER, REFEREE, VAR, next_bundle
from .sets import but_lowest, first_members, only

BUILD, SEND_OFF, PASS_FOUL, TAKE_BALL, RAISE_BARRIER, BLOCK, ALLOW, STEAL, CANCEL = 0, 4, 8, 12, 13, 14, 15, 16, 32
WITH_BENCH = 64
PASS = 2 * WITH_BENCH  # the discard of no cards; all other discards come after it

# Each action, with its card and how many targets it has.
_ACTIONS = (
    (BUILD, GOALKEEPER, 4),
    (SEND_OFF, REFEREE, 4),
    (PASS_FOUL, FOUL, 4),
    (TAKE_BALL, FORWARD, 1),
    (RAISE_BARRIER, BARRIER, 1),
    (BLOCK, GOALKEEPER, 1),
    (ALLOW, sims.NO_CARD, 1),
    (STEAL, DEFENDER, 16),
    (CANCEL, VAR, 16),
)
_ACTION_OF = np.array([action for action, _, targets in _ACTIONS for _ in range(targets)])
_CARD_OF = np.array([card for _, card, targets in _ACTIONS for _ in range(targets)])
PLAYS_OF = tuple(
    sum(first_members(targets) << action for action, card, targets in _ACTIONS if card == kind)
    for kind in range(len(CARD_NAMES))
)
BENCH_PLAYS = PLAYS_OF[GOALKEEPER] | PLAYS_OF[DEFENDER] | PLAYS_OF[FORWARD]
BUILDS = PLAYS_OF[GOALKEEPER] & ~only(BLOCK)


def aimed(action: int, targets: int) -> int:
    """The set of plays that aim `action` at one of a set of seats or balls."""
    return targets << action


def play_of(move: int) -> int:
    return move % WITH_BENCH


def action_of(move: int) -> int:
    return int(_ACTION_OF[play_of(move)])


def target_of(move: int) -> int:
    return play_of(move) - action_of(move)


def card_of(move: int) -> int:
    own_card = int(_CARD_OF[play_of(move)])
    return BENCH if move >= WITH_BENCH else own_card


def discarding(bundle: int) -> int:
    return PASS + bundle


def is_discard(move: int) -> bool:
    return move >= PASS


def discarded_by(move: int) -> int:
    return move - PASS


def offer(plays: int, way: int, legal: sims.Moves) -> None:
    while plays:
        legal.add(sims.lowest_bit(plays) + way)
        plays = but_lowest(plays)


def offer_discards(whole: int, legal: sims.Moves) -> None:
    """Every bundle in `whole` but the empty one."""
    bundle = whole
    while bundle:
        legal.add(discarding(bundle))
        bundle = next_bundle(bundle, whole)
