"""Big Bazar's rules. Nobody chooses anything: a move is one flip or one duel.

Who wins a duel never changes which cards leave the table, so two runs that differ only in the people or in a head
start see the same flips and the same duels.
"""

import math

import sims

from .parameters import MOST_CARDS, MOST_COLOURS, QUESTION_COUNT, Rules
from .people import answer_time, answers_wrongly

PLAYERS = range(2, 7)
DEFAULT_PLAYERS = 4
LENGTH_UNIT = "flips"
CAVEAT = "These results come from a model of how fast and how accurately people answer, not from people playing."

# A picture card is the number of its colour, and a Colour card is COLOUR_CARD plus that number.
COLOUR_CARD, BOMB = MOST_COLOURS, 2 * MOST_COLOURS
RAINBOW_TOKEN = 0
NOT_ASKED = -1


class State(sims.State):
    deck: sims.Deck = sims.deck(MOST_CARDS)  # drawing in turn from one deck is the same as dealing it out
    flips: int
    flipper: int
    card: int  # the one flipped last
    pile: sims.PerSeat[int] = sims.array(MOST_CARDS // 2)  # face up, from the bottom
    height: sims.PerSeat[int]
    showing: sims.PerSeat[int]  # the top card's colour, as a set that is empty if the pile is
    matches: int  # the set of colours that two or more top cards share

    faces: sims.Array[int] = sims.array(QUESTION_COUNT)  # token t shows faces[2 * t] and hides faces[2 * t + 1]
    token_of: sims.Array[int] = sims.array(MOST_COLOURS)
    colour_cards: int
    last_asked: sims.Array[int] = sims.array(MOST_COLOURS)

    duel_colour: int
    duellists: int  # a set of seats
    answer_ms: sims.PerSeat[float]
    chain: int  # duels since the last flip

    won: sims.PerSeat[int]
    won_in_chains: sims.PerSeat[int]
    bombs: sims.PerSeat[int]
    duels: int
    chain_duels: int
    longest_chain: int
    rule_changes: int
    switched_duels: int
    wrong_answers: int


class Columns(sims.Columns):
    duels: int = sims.column("Duels fought; each link of a chain is one")
    chain_duels: int = sims.column("Duels started by an uncovered card, not by a flip")
    longest_chain: int = sims.column("The most duels that followed one flip")
    chain_share: float = sims.column("The share of all cards won that were won in chain duels", share=True)
    chains_decided: bool = sims.column("Whether leaving out the cards won in chain duels changes who wins or ties")
    bombs_decided: bool = sims.column("Whether leaving out the points for bombs changes who wins or ties")
    rule_changes: int = sims.column("Bombs and Colour cards that changed a question")
    switched_duels: int = sims.column("Duels whose question differed from that of their colour's last duel")
    wrong_answers: int = sims.column("Wrong answers given")
    cards_left: int = sims.column("Picture cards still face up at the end, which score nothing")


def setup(state: State, rules: Rules, rng: sims.Rng) -> None:
    for colour in range(rules.colours):
        state.deck.add(colour, rules.cards_per_colour)
        state.deck.add(COLOUR_CARD + colour, 1)
        state.token_of[colour] = RAINBOW_TOKEN
        state.last_asked[colour] = NOT_ASKED
    state.deck.add(BOMB, rules.bombs)
    for question in range(QUESTION_COUNT):
        state.faces[question] = question
    rng.shuffle(state.faces)
    state.flipper = rules.players - 1


def next_flipper(state: State, rules: Rules) -> int:
    return state.flipper + 1 if state.flipper + 1 < rules.players else 0


def turn(state: State, rules: Rules) -> int:
    if state.matches:
        return state.flipper
    return sims.OVER if state.flips == rules.flips else next_flipper(state, rules)


def question_for(state: State, colour: int) -> int:
    return state.faces[2 * state.token_of[colour]]


def cover(state: State, seat: int, colour: int) -> None:
    state.pile[seat, state.height[seat]] = colour
    state.height[seat] += 1
    state.showing[seat] = 1 << colour


def uncover(state: State, seat: int) -> None:
    state.height[seat] = height = state.height[seat] - 1
    state.showing[seat] = (height > 0) << state.pile[seat, max(height - 1, 0)]


def matching_colours(state: State) -> int:
    seen = seen_twice = 0
    for colour in state.showing:
        seen_twice |= seen & colour
        seen |= colour
    return seen_twice


def place_colour_card(state: State, rules: Rules, colour: int) -> None:
    state.colour_cards += 1
    if state.colour_cards < rules.colours:  # the last one takes the Rainbow's token, which already rules its colour
        state.token_of[colour] = state.colour_cards
        state.rule_changes += 1


def set_off_bomb(state: State, rules: Rules, rng: sims.Rng) -> None:
    tokens_in_play = min(1 + state.colour_cards, rules.colours)
    shown = 2 * rng.below(tokens_in_play)
    state.faces[shown], state.faces[shown + 1] = state.faces[shown + 1], state.faces[shown]
    state.bombs[state.flipper] += 1
    state.rule_changes += 1


def flip(state: State, rules: Rules, rng: sims.Rng) -> None:
    state.flipper = seat = next_flipper(state, rules)
    state.card = card = state.deck.draw(rng)
    state.flips += 1
    state.chain = 0
    if card < COLOUR_CARD:
        cover(state, seat, card)
    elif card == BOMB:
        set_off_bomb(state, rules, rng)
    else:
        place_colour_card(state, rules, card - COLOUR_CARD)


def race(state: State, rules: Rules, question: int, switched: bool, rng: sims.Rng) -> int:
    """The duel's winner: the first to answer rightly, or the last one left when all the others were wrong."""
    first_right, first_right_ms = -1, math.inf
    slowest, slowest_ms = -1, -math.inf
    for place in range(sims.count_bits(state.duellists)):
        seat = sims.nth_bit(state.duellists, place)
        saw_it_first = (seat == state.flipper) & (state.chain == 0)
        ms = answer_time(rules, seat, question, switched, rng) - rules.flipper_edge_ms * saw_it_first
        state.answer_ms[seat] = ms
        if not answers_wrongly(rules, seat, question, switched, rng) and ms < first_right_ms:
            first_right, first_right_ms = seat, ms
        if ms > slowest_ms:
            slowest, slowest_ms = seat, ms
    return first_right if first_right >= 0 else slowest


def duel(state: State, rules: Rules, rng: sims.Rng) -> None:
    state.duel_colour = colour = sims.nth_bit(state.matches, rng.below(sims.count_bits(state.matches)))
    question = question_for(state, colour)
    switched = (state.last_asked[colour] != NOT_ASKED) & (state.last_asked[colour] != question)
    state.last_asked[colour] = question

    state.duellists = 0
    for seat in range(rules.players):
        state.duellists |= (state.showing[seat] >> colour & 1) << seat
    winner = race(state, rules, question, switched, rng)
    stake = sims.count_bits(state.duellists)
    for place in range(stake):
        seat = sims.nth_bit(state.duellists, place)
        uncover(state, seat)
        state.wrong_answers += state.answer_ms[seat] < state.answer_ms[winner]  # faster, and yet lost
    state.won[winner] += stake

    in_chain = state.chain > 0
    state.won_in_chains[winner] += stake * in_chain
    state.chain_duels += in_chain
    state.switched_duels += switched
    state.duels += 1
    state.chain += 1
    state.longest_chain = max(state.longest_chain, state.chain)


def play(state: State, rules: Rules, move: int, rng: sims.Rng) -> None:
    if state.matches:
        duel(state, rules, rng)
    else:
        flip(state, rules, rng)
    state.matches = matching_colours(state)


def score(state: State, rules: Rules, seat: int) -> int:
    return state.won[seat] + rules.bomb_points * state.bombs[seat] + rules.head_start[seat]


def tie_break(state: State, rules: Rules, seat: int) -> int:
    return 1 if rules.wins_ties[seat] else 0


def length(state: State, rules: Rules) -> int:
    return state.flips


def winners_without(state: State, rules: Rules, cards: sims.PerSeat[int], points_each: int) -> int:
    """The set of seats that would win if `cards` were taken off the scores."""
    best, winners = -1, 0
    for seat in range(rules.players):
        points = 2 * (score(state, rules, seat) - points_each * cards[seat]) + tie_break(state, rules, seat)
        if points > best:
            best, winners = points, 0
        winners |= (points == best) << seat
    return winners


def columns(state: State, rules: Rules, row: Columns) -> None:
    winners = winners_without(state, rules, state.bombs, 0)
    row.duels = state.duels
    row.chain_duels = state.chain_duels
    row.longest_chain = state.longest_chain
    row.chain_share = state.won_in_chains.sum() / max(state.won.sum(), 1)
    row.chains_decided = winners_without(state, rules, state.won_in_chains, 1) != winners
    row.bombs_decided = winners_without(state, rules, state.bombs, rules.bomb_points) != winners
    row.rule_changes = state.rule_changes
    row.switched_duels = state.switched_duels
    row.wrong_answers = state.wrong_answers
    row.cards_left = state.height.sum()
