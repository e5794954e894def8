"""What a player may do: on their turn, and as the victim of a steal."""

import sims

from .cards import BENCH, CARD_NAMES, KINDS, whole_bundle
from .clockwise import offer_clockwise
from .notation import (
    ALLOW,
    BENCH_PLAYS,
    BLOCK,
    BUILD,
    CANCEL,
    PASS,
    PASS_FOUL,
    PLAYS_OF,
    RAISE_BARRIER,
    SEND_OFF,
    STEAL,
    TAKE_BALL,
    WITH_BENCH,
    aimed,
    card_of,
    is_discard,
    offer,
    offer_discards,
    play_of,
)
from .parameters import NO_DECIDER, Rules
from .sets import balls_at, has, if_any, only, when
from .table import State, rivals_of

MOVE_KINDS = (*CARD_NAMES, "block", "discard")
BLOCK_KIND, DISCARD_KIND = KINDS, KINDS + 1


def mover(state: State) -> int:
    return state.victim if state.answering else state.seat


def open_plays(state: State, rules: Rules) -> int:
    """The plays that the table allows on this turn, to a player who holds the card."""
    me, rivals = only(state.seat), rivals_of(rules, state.seat)
    exposed = rivals & ~state.behind_barrier  # a barrier stops all but the foul
    goals = me | when(has(state.complete, state.seat), exposed)  # your own goal comes first
    return (
        aimed(BUILD, goals & ~state.complete)
        | when(state.ball_deck.size > 0, only(TAKE_BALL))
        | aimed(STEAL, state.balls_out & balls_at(exposed))
        | aimed(SEND_OFF, exposed & ~state.sent_off)
        | aimed(CANCEL, state.balls_out & balls_at(exposed | me))
        | only(RAISE_BARRIER)
        | aimed(PASS_FOUL, when(not has(state.foul_locked, state.seat), rivals & ~state.empty_handed))
    )


def legal_plays(state: State, rules: Rules) -> tuple[int, int]:
    """The plays that the mover can make with the play's own card, and those that they can make with a bench."""
    hand = state.hand[mover(state), :]
    plays = only(BLOCK) | only(ALLOW) if state.answering else open_plays(state, rules)
    in_hand = only(ALLOW)  # which takes no card
    for card in range(KINDS):
        in_hand |= if_any(hand[card], PLAYS_OF[card])
    return plays & in_hand, plays & if_any(hand[BENCH], BENCH_PLAYS)


def may_pass(rules: Rules, other_options: int) -> bool:
    return rules.free_pass or other_options == 0


def moves(state: State, rules: Rules, legal: sims.Moves) -> None:
    by_card, by_bench = legal_plays(state, rules)
    whole = whole_bundle(state.hand[mover(state), :])  # here, it shares its reads with legal_plays
    if rules.decider == NO_DECIDER:  # in the order that recorded games were played in
        offer(by_card, 0, legal)
        offer(by_bench, WITH_BENCH, legal)
    else:
        offer_clockwise(by_card, 0, rules.players, state.seat, legal)
        offer_clockwise(by_bench, WITH_BENCH, rules.players, state.seat, legal)
    if not state.answering:
        offer_discards(whole, legal)
        if may_pass(rules, by_card | by_bench | whole):
            legal.add(PASS)


def move_kind(state: State, rules: Rules, move: int) -> int:
    """Doing nothing has no kind, so a player who is denied one kind of move can still pass or let a steal be."""
    if move == PASS or move == ALLOW:
        return sims.NO_KIND
    if is_discard(move):
        return DISCARD_KIND
    return BLOCK_KIND if play_of(move) == BLOCK else card_of(move)
