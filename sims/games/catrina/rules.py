"""Catrina's rules. A move is a cell of `board`, or an answer to the pie rule."""

import sims

from .board import all_cells, offer_each, only, random_cell, some_of, when
from .parameters import ALTERNATE, FIRST, TIE_TAKERS, TO_CATRINA, Rules
from .scoring import catrina_owner, line_points

KEEP, SWAP = 62, 63  # no board reaches these cells


class State(sims.State):
    free: int
    first: int  # the cells of the colour that starts
    chosen: int  # tokens placed by choice
    opening: int
    offering_swap: bool
    swapped: bool
    forgotten_by_1: int
    forgotten_by_2: int
    imagined: bool  # a bot's guess at the board, in which nothing more is forgotten
    owner: int
    first_points: int
    second_points: int


def seat_of(state: State, colour: int) -> int:
    return 1 - colour if state.swapped else colour


def colour_after(chosen: int, rules: Rules) -> int:
    """The colour that places next. Alternating gives 0 1 0 1 ..., and one-two-two gives 0 1 1 0 0 ..."""
    return chosen % 2 if rules.turn_order == ALTERNATE else (chosen + 1) // 2 % 2


def colour_to_place(state: State, rules: Rules) -> int:
    return colour_after(state.chosen, rules)


def second_cells(state: State, rules: Rules) -> int:
    return all_cells(rules.size) & ~(state.free | state.first)


def place(state: State, cell: int, colour: int) -> None:
    state.free &= ~only(cell)
    state.first |= when(colour == FIRST, only(cell))


def setup(state: State, rules: Rules, rng: sims.Rng) -> None:
    state.free = all_cells(rules.size)
    for token in range(2 * rules.random_opening):
        place(state, random_cell(state.free, rng), token % 2)


def turn(state: State, rules: Rules) -> int:
    if state.free == 0:
        return sims.OVER
    return 1 if state.offering_swap else seat_of(state, colour_to_place(state, rules))


def moves(state: State, rules: Rules, legal: sims.Moves) -> None:
    if state.offering_swap:
        legal.add(KEEP)
        legal.add(SWAP)
    else:
        offer_each(state.free, legal)


def forget(state: State, rules: Rules, rng: sims.Rng) -> None:
    placed = all_cells(rules.size) & ~state.free
    state.forgotten_by_1 |= some_of(placed & ~state.forgotten_by_1, rules.forgetting, rng)
    state.forgotten_by_2 |= some_of(placed & ~state.forgotten_by_2, rules.forgetting, rng)


def count_up(first: int, second: int, rules: Rules) -> tuple[int, int, int]:
    """The Catrina's owner and each colour's points, as the board stands."""
    owner = catrina_owner(first, second, rules.size, rules.contact, rules.capture, TIE_TAKERS[rules.catrina_tie])
    first_points, second_points = line_points(first, second, rules.size, owner)
    return owner, first_points, second_points


def play(state: State, rules: Rules, move: int, rng: sims.Rng) -> None:
    if state.offering_swap:
        state.offering_swap, state.swapped = False, move == SWAP
        return
    colour = colour_to_place(state, rules)
    if state.chosen == 0:
        state.opening, state.offering_swap = move, rules.pie_rule
    place(state, move, colour)
    state.chosen += 1
    if state.free == 0:
        state.owner, state.first_points, state.second_points = count_up(state.first, second_cells(state, rules), rules)
    elif rules.face_down and rules.forgetting > 0 and not state.imagined and colour_to_place(state, rules) != colour:
        forget(state, rules, rng)


def score(state: State, rules: Rules, seat: int) -> float:
    return state.first_points if seat == seat_of(state, FIRST) else state.second_points + rules.komi


def tie_break(state: State, rules: Rules, seat: int) -> bool:
    return rules.score_tie == TO_CATRINA and seat == seat_of(state, state.owner)


def lead(state: State, rules: Rules, seat: int) -> float:
    _, first_points, second_points = count_up(state.first, second_cells(state, rules), rules)
    return first_points if seat == seat_of(state, FIRST) else second_points + rules.komi


def length(state: State, rules: Rules) -> int:
    return state.chosen + 2 * rules.random_opening
