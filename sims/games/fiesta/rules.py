"""Fiesta's rules. Nobody chooses anything: a move is a round of words, the deduction, or a skull checked or closed."""

import sims

from .chain import match_cards, weigh_cards, write_word
from .parameters import CHAIN, CONSTRAINT_COUNT, Rules
from .state import CHECKING, DEDUCING, ENDED, SPENDING, WRITING, WRONG_CARD, State

COOPERATIVE = True
LENGTH_UNIT = "words"
CAVEAT = "These results come from a model of how often people guess right, not from real words or people playing."
NO_SKULL = -1


class Columns(sims.Columns):
    found: int = sims.column("Games found, after the golden bones are spent")
    found_share: float = sims.column("The share of the games that were found", share=True)
    all_found: bool = sims.column("Whether the table found everything, which is its goal")
    bones_won: int = sims.column("Golden bones earned during the game")
    bones_spent: int = sims.column("Golden bones used to close skulls")
    right_share: float = sims.column("The share of all answers that were right", share=True)


def setup(state: State, rules: Rules, rng: sims.Rng) -> None:
    for constraint in range(CONSTRAINT_COUNT):
        state.constraints[constraint] = constraint
    rng.shuffle(state.constraints)  # at level 0 too, so that all levels meet the same luck afterwards


def turn(state: State, rules: Rules) -> int:
    return sims.OVER if state.phase == ENDED else 0


def write_words(state: State, rules: Rules, rng: sims.Rng) -> None:
    if rules.model == CHAIN:
        for skull in range(rules.players):
            write_word(state, rules, skull, state.words, rng)
    state.words += 1
    if state.words == rules.words:
        state.phase = DEDUCING


def deduce(state: State, rules: Rules, rng: sims.Rng) -> None:
    for seat in range(rules.players):
        if rules.model == CHAIN:
            weigh_cards(state, rules, seat, rng)
            match_cards(state, rules, seat)
        else:
            for skull in range(rules.players):
                state.answer[seat, skull] = skull if rng.chance(rules.accuracy) else WRONG_CARD
    state.phase = CHECKING


def bones_in_hand(state: State, rules: Rules) -> int:
    return rules.golden_bones + state.bones_won - state.bones_spent


def skull_to_close(state: State, rules: Rules) -> int:
    """The open skull that needs the fewest bones, if the table has that many."""
    cheapest, price = NO_SKULL, bones_in_hand(state, rules) + 1
    for skull in range(rules.players):
        cheaper = (state.missing[skull] > 0) & (state.missing[skull] < price)
        cheapest = skull if cheaper else cheapest
        price = state.missing[skull] if cheaper else price
    return cheapest


def spend_or_end(state: State, rules: Rules) -> None:
    state.phase = ENDED if skull_to_close(state, rules) == NO_SKULL else SPENDING


def check_skull(state: State, rules: Rules) -> None:
    skull, wrong = state.checked, 0
    for seat in range(rules.players):
        wrong += state.answer[seat, skull] != skull
    state.right_answers += rules.players - wrong
    state.missing[skull] = max(wrong - rules.misses_allowed, 0)
    state.bones_won += wrong <= rules.bone_misses_allowed
    state.checked += 1
    if state.checked == rules.players:
        spend_or_end(state, rules)


def spend_bones(state: State, rules: Rules) -> None:
    skull = skull_to_close(state, rules)
    state.bones_spent += state.missing[skull]
    state.missing[skull] = 0
    spend_or_end(state, rules)


def play(state: State, rules: Rules, move: int, rng: sims.Rng) -> None:
    if state.phase == WRITING:
        write_words(state, rules, rng)
    elif state.phase == DEDUCING:
        deduce(state, rules, rng)
    elif state.phase == CHECKING:
        check_skull(state, rules)
    else:
        spend_bones(state, rules)


def length(state: State, rules: Rules) -> int:
    return state.words


def games_found(state: State) -> int:
    found = 0
    for skull in range(state.checked):
        found += state.missing[skull] == 0
    return found


def columns(state: State, rules: Rules, row: Columns) -> None:
    row.found = games_found(state)
    row.found_share = row.found / rules.players
    row.all_found = row.found == rules.players
    row.bones_won = state.bones_won
    row.bones_spent = state.bones_spent
    row.right_share = state.right_answers / rules.players**2
