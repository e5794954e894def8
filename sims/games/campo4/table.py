"""All that lies on the table, and the small changes that keep its counts and its sets in step."""

import sims

from .cards import KINDS, bundle_of, first_card
from .parameters import FIRST_GOAL, MOST_CARDS, MOST_OF_A_COLOUR, Rules
from .sets import COLOURS, ball_at, first_members, minus, only, when

GOAL_WORTH = COLOURS * MOST_OF_A_COLOUR + 1  # a ball of one's own colour outweighs any total


class State(sims.State):
    seat: int  # whose turn it is, even while a victim thinks about blocking
    turns: int
    over: bool
    hand: sims.PerSeat[int] = sims.array(KINDS)
    balls: sims.PerSeat[int] = sims.array(COLOURS)
    parts: sims.PerSeat[int]  # goal parts that are face up

    # What follows from `balls` and `parts`, kept because it is asked for on every turn.
    balls_out: int  # the set of balls whose count is above 0
    worth: sims.PerSeat[int]  # the sum of `ball_worth` over a seat's balls
    out_of_deck: sims.Array[int] = sims.array(COLOURS)
    parts_turned: int

    # Sets of seats.
    complete: int
    empty_handed: int
    behind_barrier: int
    sent_off: int  # a referee lies in front of them
    foul_shown: int  # everyone saw them get the foul
    foul_locked: int

    # A steal that waits for its victim's answer.
    answering: bool
    victim: int
    wanted_colour: int

    # For the variants, and all 0 without them.
    claim: sims.PerSeat[int]  # under the decider, the higher wins
    last_round: int  # once added time has begun

    # Kept for the columns.
    first_goal: int  # a set of one seat, once a goal is complete
    steals: int
    blocks: int
    skips: int

    # Working space for a re-deal or a search of the ball deck, and all 0 outside one.
    unseen: sims.Array[int] = sims.array(KINDS)
    owed: sims.PerSeat[int]

    deck: sims.Deck = sims.deck(MOST_CARDS)
    ball_deck: sims.Deck = sims.deck(COLOURS * MOST_OF_A_COLOUR)


def everyone(rules: Rules) -> int:
    return first_members(rules.players)


def rivals_of(rules: Rules, seat: int) -> int:
    return minus(everyone(rules), seat)


def discard(state: State, seat: int, card: int) -> None:
    state.hand[seat, card] -= 1
    state.deck.discard(card)


def discard_bundle(state: State, bundle: int) -> None:
    while bundle:
        card = first_card(bundle)
        discard(state, state.seat, card)
        bundle -= bundle_of(card, 1)


def note_cards_held(state: State, seat: int, held: int) -> None:
    state.empty_handed = minus(state.empty_handed, seat) | when(held == 0, only(seat))


def ball_worth(seat: int, colour: int) -> int:
    """Every ball adds 1 to a seat's total, and one of its own colour is a goal as well."""
    return 1 + GOAL_WORTH * (colour == seat)


def gain_ball(state: State, seat: int, colour: int) -> None:
    state.balls[seat, colour] += 1
    state.worth[seat] += ball_worth(seat, colour)
    state.out_of_deck[colour] += 1
    state.balls_out |= only(ball_at(seat, colour))


def lose_ball(state: State, seat: int, colour: int) -> None:
    state.balls[seat, colour] -= 1
    state.worth[seat] -= ball_worth(seat, colour)
    state.out_of_deck[colour] -= 1
    state.balls_out &= ~when(state.balls[seat, colour] == 0, only(ball_at(seat, colour)))


def turn_part(state: State, rules: Rules, seat: int) -> None:
    state.parts[seat] += 1
    state.parts_turned += 1
    state.complete |= when(state.parts[seat] == rules.goal_parts, only(seat))
    if rules.decider == FIRST_GOAL and state.parts[seat] == rules.goal_parts:
        state.claim[seat] = 1 + rules.players - sims.count_bits(state.complete)
    if state.first_goal == 0:
        state.first_goal = state.complete
        if rules.added_time and state.complete:
            state.last_round = state.turns // rules.players + 1 + rules.added_time
