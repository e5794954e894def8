"""Campo 4's rules: the deal, what each card does, and how a turn ends."""

import sims

from .cards import BARRIER, BENCH, DEFENDER, FORWARD, FOUL, GOALKEEPER, REFEREE, VAR, cards_in
from .notation import (
    ALLOW,
    BUILD,
    CANCEL,
    PASS_FOUL,
    RAISE_BARRIER,
    SEND_OFF,
    STEAL,
    TAKE_BALL,
    WITH_BENCH,
    card_of,
    discarded_by,
    is_discard,
    play_of,
)
from .options import mover
from .parameters import ALWAYS, IMMEDIATE, LAST_BALL, NEVER, PENALTIES, REMOVED, Rules, deck_mix
from .sets import COLOURS, SEATS, has, minus, only, plus
from .table import State, discard, discard_bundle, everyone, gain_ball, lose_ball, note_cards_held, turn_part

DIE = 6


def setup(state: State, rules: Rules, rng: sims.Rng) -> None:
    for card, copies in enumerate(deck_mix(rules)):
        state.deck.add(card, copies)
    for colour in range(rules.players if rules.unused_colours == REMOVED else COLOURS):
        state.ball_deck.add(colour, rules.balls_per_colour)
    for seat in range(rules.players):
        state.deck.deal(state.hand[seat, :], rules.hand_size, rng)


def turn(state: State, rules: Rules) -> int:
    if state.over:
        return sims.OVER
    return sims.UNFINISHED if state.turns >= rules.max_turns else mover(state)


def length(state: State, rules: Rules) -> int:
    return state.turns


def allowed_to_block(state: State, rules: Rules) -> int:
    """The seats that may block a steal, if they hold the card for it."""
    if rules.keeper_blocks == NEVER:
        return 0
    everybody_may = rules.keeper_blocks == ALWAYS or (rules.players == 2 and state.complete != 0)
    return (everyone(rules) if everybody_may else state.complete) & ~state.sent_off


def win_ball(state: State, rules: Rules, colour: int) -> None:
    gain_ball(state, state.seat, colour)
    if rules.decider == LAST_BALL:
        state.claim[state.seat] = state.turns + 1


def take_prize(state: State, rules: Rules) -> None:
    """It makes building worth a turn to a player who is behind, and who would otherwise put it off."""
    balls = state.unseen
    state.ball_deck.empty_into(balls)
    for _ in range(min(rules.goal_prize, balls[state.seat])):
        balls[state.seat] -= 1
        win_ball(state, rules, state.seat)
    for colour in range(COLOURS):
        state.ball_deck.add(colour, balls[colour])
        balls[colour] = 0


def finish_steal(state: State, rules: Rules) -> None:
    lose_ball(state, state.victim, state.wanted_colour)
    win_ball(state, rules, state.wanted_colour)
    state.steals += 1


def start_steal(state: State, rules: Rules, victim: int, colour: int) -> None:
    """The victim is asked only if they have a choice."""
    state.victim, state.wanted_colour = victim, colour
    can_block = state.hand[victim, GOALKEEPER] + state.hand[victim, BENCH] > 0
    state.answering = can_block & has(allowed_to_block(state, rules), victim)
    if not state.answering:
        finish_steal(state, rules)


def answer_steal(state: State, rules: Rules, move: int) -> None:
    state.answering = False
    if move == ALLOW:
        finish_steal(state, rules)
    else:
        discard(state, state.victim, card_of(move))
        note_cards_held(state, state.victim, cards_in(state.hand[state.victim, :]))
        state.blocks += 1


def pass_foul(state: State, rival: int, rng: sims.Rng) -> None:
    """The foul is swapped for a card taken blind, and can't be passed on in the rival's next turn."""
    taken = sims.random_card(state.hand[rival, :], rng)
    state.hand[rival, taken] -= 1
    state.hand[state.seat, taken] += 1
    state.hand[rival, FOUL] += 1
    state.foul_shown = state.foul_locked = only(rival)


def spend(state: State, card: int, move: int) -> None:
    discard(state, state.seat, BENCH if move >= WITH_BENCH else card)


def play_card(state: State, rules: Rules, move: int, rng: sims.Rng) -> None:
    """The action is told by its range of numbers, which the processor knows sooner than what a table says."""
    seat, play = state.seat, play_of(move)
    if play >= STEAL:
        holder, colour = play // COLOURS % SEATS, play % COLOURS
        if play < CANCEL:
            spend(state, DEFENDER, move)
            start_steal(state, rules, holder, colour)
        else:
            discard(state, seat, VAR)
            lose_ball(state, holder, colour)
            state.ball_deck.put_under(colour)
    elif play == TAKE_BALL:
        spend(state, FORWARD, move)
        win_ball(state, rules, state.ball_deck.draw(rng))
    elif play < SEND_OFF:
        spend(state, GOALKEEPER, move)
        turn_part(state, rules, play - BUILD)
        if rules.goal_prize and play - BUILD == seat and has(state.complete, seat):
            take_prize(state, rules)
    elif play < PASS_FOUL:  # from here on, the card stays on the table or in a hand
        state.hand[seat, REFEREE] -= 1
        state.sent_off = plus(state.sent_off, play - SEND_OFF)
    elif play == RAISE_BARRIER:
        state.hand[seat, BARRIER] -= 1
        state.behind_barrier = plus(state.behind_barrier, seat)
    else:
        state.hand[seat, FOUL] -= 1
        pass_foul(state, play - PASS_FOUL, rng)


def draw_up(state: State, rules: Rules, rng: sims.Rng) -> None:
    hand = state.hand[state.seat, :]
    held = cards_in(hand)
    held += state.deck.deal(hand, rules.hand_size - held, rng)
    note_cards_held(state, state.seat, held)


def time_is_up(state: State, rules: Rules, rng: sims.Rng) -> bool:
    if 0 < rules.whistle * rules.players <= state.turns and rng.below(DIE) == 0:
        return True
    at_full_time = rules.full_time > 0 and state.turns >= rules.full_time * rules.players
    return at_full_time or (rules.added_time > 0 and 0 < state.last_round * rules.players <= state.turns)


def take_penalties(state: State, rules: Rules, rng: sims.Rng) -> None:
    """The seats in a random order, so that each of any who are level is as likely to come first."""
    for seat in range(rules.players):
        other = rng.below(seat + 1)
        state.claim[seat], state.claim[other] = state.claim[other], seat + 1


def end_turn(state: State, rules: Rules, rng: sims.Rng) -> None:
    """Hand on to the next seat that has a choice. Its barrier comes down, and a referee costs it the turn."""
    while True:
        state.turns += 1
        state.foul_locked = minus(state.foul_locked, state.seat)
        last_seat = state.seat == rules.players - 1
        all_built = state.complete == everyone(rules) and (last_seat or rules.ending == IMMEDIATE)
        if all_built or time_is_up(state, rules, rng):
            state.over = True
            return
        if state.turns >= rules.max_turns:
            return
        state.seat = seat = 0 if last_seat else state.seat + 1
        if has(state.behind_barrier, seat):
            state.behind_barrier = minus(state.behind_barrier, seat)
            state.deck.discard(BARRIER)
        if not has(state.sent_off, seat):
            return
        state.sent_off = minus(state.sent_off, seat)
        state.deck.discard(REFEREE)
        state.skips += 1


def play(state: State, rules: Rules, move: int, rng: sims.Rng) -> None:
    if is_discard(move):
        discard_bundle(state, discarded_by(move))
    elif state.answering:
        answer_steal(state, rules, move)
    else:
        play_card(state, rules, move, rng)
        if state.answering:
            return
    if state.complete != everyone(rules) or rules.ending != IMMEDIATE:
        draw_up(state, rules, rng)
    end_turn(state, rules, rng)
    if rules.decider == PENALTIES and state.over:
        take_penalties(state, rules, rng)
