"""Campo 4's bots. Each reads its own hand and the open table, and nothing else."""

import sims

from .cards import BENCH, FOUL, GOALKEEPER, bundle_of, count_bundles, first_card, random_bundle, whole_bundle
from .notation import (
    ALLOW,
    BLOCK,
    BUILD,
    BUILDS,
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
    discarding,
    is_discard,
    play_of,
)
from .options import legal_plays, may_pass
from .parameters import NO_DECIDER, SHARED, Rules
from .rules import allowed_to_block
from .sets import SCORING_BALLS, any_member, balls_at, balls_of_colour, first_offered, has, only, when
from .standings import best_claims, best_of, if_holding_foul, standing
from .table import State, rivals_of


def outlook(state: State, rules: Rules) -> tuple[bool, int]:
    """Whether the seat in turn would win now, as far as it can tell; and the set of its best-placed rivals."""
    seat = state.seat
    fouled = state.foul_shown | if_holding_foul(state, seat)
    threats, theirs = best_of(state, rivals_of(rules, seat), fouled)
    mine = standing(state, seat, fouled)
    wins_a_tie = (rules.tie_break == SHARED) | (seat < sims.lowest_bit(threats))
    if rules.decider != NO_DECIDER:
        wins_a_tie = has(best_claims(state, rules, threats | only(seat)), seat)
    return mine >= (theirs if wins_a_tie else theirs + 1), threats


def wanted_plays(state: State, rules: Rules, offered: int, winning: bool, threats: int) -> int:
    """The best of the offered plays by the rulebook's five tips, or the empty set if none is worth its card."""
    seat = state.seat
    last_part = state.parts_turned == rules.players * rules.goal_parts - 1
    colour_is_out = 2 * state.out_of_deck[seat] >= rules.balls_per_colour
    my_colour = balls_of_colour(seat)
    their_goals, threats_goals = SCORING_BALLS & ~my_colour, SCORING_BALLS & balls_at(threats)
    wishes = (
        when(winning & last_part, BUILDS),
        # Tip 3: don't be left with the foul.
        aimed(PASS_FOUL, threats),
        PLAYS_OF[FOUL],
        aimed(STEAL, my_colour & ~balls_at(allowed_to_block(state, rules))),
        aimed(STEAL, my_colour),
        # Tips 1 and 2: build your own goal early, and the others' when you are ahead.
        when(not last_part, only(BUILD + seat)),
        when(winning, BUILDS),
        # Tip 5: what can't be stolen from the leader can be cancelled.
        aimed(STEAL, threats_goals),
        aimed(CANCEL, threats_goals),
        aimed(SEND_OFF, threats),
        # Tip 4: once half of your colour is out, a forward mostly fetches the others' goals.
        when(not colour_is_out, only(TAKE_BALL)),
        aimed(STEAL, their_goals) | aimed(CANCEL, their_goals),
        aimed(STEAL, balls_at(threats)),  # any ball counts in the tie-break
        when(state.balls[seat, seat] > 0, only(RAISE_BARRIER)),
    )
    return first_offered(offered, wishes)


def cheapest(play: int, by_card: int) -> int:
    """A bench can stand for three cards, so it is spent only where the play's own card is missing."""
    return play if has(by_card, play) else play + WITH_BENCH


def answer(state: State, by_card: int, offered: int) -> int:
    """Block for a ball that counts for the victim or for the thief, and for no other."""
    counts = state.wanted_colour == state.victim or state.wanted_colour == state.seat
    return cheapest(BLOCK, by_card) if counts and has(offered, BLOCK) else ALLOW


def spare_cards(hand: sims.Array[int], hoarding: bool) -> int:
    """What to discard for want of a good play: all but one card that can build, or all but every such card."""
    if hoarding:
        kept = bundle_of(GOALKEEPER, hand[GOALKEEPER]) + bundle_of(BENCH, hand[BENCH])
    else:
        kept = bundle_of(BENCH, 1) if hand[BENCH] else bundle_of(GOALKEEPER, min(hand[GOALKEEPER], 1))
    return whole_bundle(hand) - kept


def advice(state: State, rules: Rules, by_card: int, offered: int, discards: bool, stalls: bool, rng: sims.Rng) -> int:
    if state.answering:
        return answer(state, by_card, offered)
    winning, threats = outlook(state, rules)
    hoarding = stalls and not winning
    plays = wanted_plays(state, rules, offered & ~when(hoarding, BUILDS), winning, threats)
    if plays == 0:
        hand = state.hand[state.seat, :]
        spare = spare_cards(hand, hoarding)
        if (discards and spare != 0) or (rules.free_pass and spare == 0):
            return discarding(spare)
        # It may not do as it likes, so it does the least harm.
        plays = offered & ~BUILDS & ~aimed(CANCEL, balls_at(only(state.seat)))
        if plays == 0:
            if rules.free_pass or not (discards or offered):
                return PASS
            if discards:
                return discarding(bundle_of(first_card(whole_bundle(hand)), 1))
            plays = offered
    return cheapest(any_member(plays, rng), by_card)


def advice_among(state: State, rules: Rules, legal: sims.Array[int], stalls: bool, rng: sims.Rng) -> int:
    """Restricted play strikes moves from `legal`, so the sets of plays are read from it and not from the table."""
    by_card = offered = move = 0
    for move in legal:
        if is_discard(move):  # they come after every play, and the pass comes last
            break
        offered |= only(play_of(move))
        by_card = offered if move < WITH_BENCH else by_card  # the plays with a bench follow all the others
    return advice(state, rules, by_card, offered, move > PASS, stalls, rng)


def heuristic(state: State, rules: Rules, legal: sims.Array[int], rng: sims.Rng) -> int:
    """Follows the rulebook's five tips, and doesn't choose to end a game that it would lose."""
    return advice_among(state, rules, legal, False, rng)


@sims.bot
def staller(state: State, rules: Rules, legal: sims.Array[int], rng: sims.Rng) -> int:
    """While you aren't winning, don't build, and keep your goalkeepers and benches.

    In all else it plays as `heuristic` does.
    """
    return advice_among(state, rules, legal, True, rng)


def random_move(state: State, rules: Rules, rng: sims.Rng) -> int:
    """One of the options of `moves`, each as likely, without listing them."""
    by_card, by_bench = legal_plays(state, rules)
    card_plays = sims.count_bits(by_card)
    plays = card_plays + sims.count_bits(by_bench)
    hand = state.hand[state.seat, :]
    discards = count_bundles(hand) - 1
    passing = may_pass(rules, plays + discards)
    pick = rng.below(plays if state.answering else plays + discards + passing)
    if pick < card_plays:
        return sims.nth_bit(by_card, pick)
    if pick < plays:
        return sims.nth_bit(by_bench, pick - card_plays) + WITH_BENCH
    while True:
        bundle = random_bundle(hand, rng)
        if passing or bundle:
            return discarding(bundle)


def playout_move(state: State, rules: Rules, rng: sims.Rng) -> int:
    """Search plays out with the tips: such games are under half as long as random ones, and say more."""
    by_card, by_bench = legal_plays(state, rules)
    discards = whole_bundle(state.hand[state.seat, :]) != 0
    return advice(state, rules, by_card, by_card | by_bench, discards, False, rng)
