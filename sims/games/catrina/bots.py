"""Catrina's bots. Face down, each plays on its own guess at the colours that it has forgotten."""

import numpy as np

import sims

from . import board
from .board import LINE, STRIDE, all_cells, grown, has, hole_cell, joined, only, random_cell, row_of, transposed, when
from .parameters import FIRST, LARGEST_GROUP, SECOND, TIE_TAKERS, TO_CATRINA, Rules
from .rules import KEEP, SWAP, State, colour_after, colour_to_place, count_up, length, seat_of
from .scoring import LINE_POINTS, claim

CLAIM_WORTH = 0.3  # points for each token that a claim to the Catrina gains
WHIM = 0.2  # points of noise, so that two such bots don't repeat one game
CLEAR_LEAD, MOST_TRIALS = 4, 20  # trial games before a swap stop at this lead in wins, or at this many


def _outlooks() -> "np.ndarray[tuple[int, ...], np.dtype[np.float32]]":
    """For each size, my lead in a line once its free cells are filled by tossing a coin."""
    table = np.zeros((3, LINE + 1, LINE + 1), np.float32)
    for outlook, size in zip(table, (3, 5, 7), strict=True):
        lines = np.arange(1 << size)
        for mine, theirs in zip(lines, lines[::-1], strict=True):  # with no cell free
            my_points, their_points = board.each_colours(int(LINE_POINTS[mine, theirs]))
            outlook[mine, theirs] = my_points - their_points
        for cell in map(only, range(size)):  # then with that cell free, and any of those before it
            own, other = np.ix_(lines[lines & cell == 0], lines[lines & cell == 0])
            outlook[own, other] = (outlook[own | cell, other] + outlook[own, other | cell]) / 2
    return table


OUTLOOK = _outlooks()


def random_move(state: State, rules: Rules, rng: sims.Rng) -> int:
    """One of `moves`, each as likely. Counting the free cells would make each draw wait for the move before it."""
    count = 2 if state.offering_swap else rules.size**2 - 1 - length(state, rules)
    return sims.nth_bit(-1 << KEEP if state.offering_swap else state.free, rng.below(count))


def guess_first(state: State, seat: int, rng: sims.Rng) -> int:
    """The first colour's cells as `seat` recalls them. The count is public, so a guess keeps it."""
    unsure = state.forgotten_by_2 if seat else state.forgotten_by_1
    first = state.first & ~unsure
    for _ in range(sims.count_bits(state.first & unsure)):
        first |= only(random_cell(unsure & ~first, rng))
    return first


def redeal(state: State, rules: Rules, seat: int, rng: sims.Rng) -> None:
    state.first = guess_first(state, seat, rng)
    state.imagined = True


def mine_and_theirs(state: State, rules: Rules, rng: sims.Rng) -> tuple[int, int]:
    colour = colour_to_place(state, rules)
    first = guess_first(state, seat_of(state, colour), rng)
    second = all_cells(rules.size) & ~(state.free | first)
    return (first, second) if colour == FIRST else (second, first)


def line_stake(mine: int, theirs: int, line: int, place: int, size: int) -> float:
    """What hangs on one cell of a line: my outlook with it, less my outlook if the other player gets it."""
    mine, theirs = row_of(mine, line), row_of(theirs, line)
    return float(
        OUTLOOK[size // 2 - 1, mine | only(place), theirs] - OUTLOOK[size // 2 - 1, mine, theirs | only(place)]
    )


def claim_and_reach(tokens: int, rules: Rules) -> tuple[int, int]:
    """A colour's claim, and the only cells on which one more token could change it."""
    hole = only(hole_cell(rules.size))
    reach = grown(joined(hole, tokens | hole, rules.contact), rules.contact)
    return claim(tokens, hole, rules.contact, rules.capture), reach


def claim_with(cell: int, tokens: int, before: int, reach: int, rules: Rules) -> int:
    if not has(reach, cell):
        return before
    if rules.capture == LARGEST_GROUP:
        return max(before, sims.count_bits(joined(only(cell), tokens | only(cell), rules.contact)))
    return claim(tokens | only(cell), only(hole_cell(rules.size)), rules.contact, rules.capture)


def best_cell(mine: int, theirs: int, cells: int, rules: Rules, rng: sims.Rng) -> int:
    """The one of `cells` on which most hangs, for its row, its column and the Catrina."""
    mine_down, theirs_down = transposed(mine), transposed(theirs)
    my_claim, my_reach = claim_and_reach(mine, rules)
    their_claim, their_reach = claim_and_reach(theirs, rules)
    best, best_worth = 0, -1e9
    for index in range(sims.count_bits(cells)):
        cell = sims.nth_bit(cells, index)
        row, column = cell // STRIDE, cell % STRIDE
        worth = line_stake(mine, theirs, row, column, rules.size)
        worth += line_stake(mine_down, theirs_down, column, row, rules.size)
        worth += CLAIM_WORTH * claim_with(cell, mine, my_claim, my_reach, rules)
        worth += CLAIM_WORTH * claim_with(cell, theirs, their_claim, their_reach, rules)
        worth += WHIM * rng.uniform()
        if worth > best_worth:
            best, best_worth = cell, worth
    return best


def trial_result(state: State, rules: Rules, rng: sims.Rng) -> int:
    """Seat 2 thinks the game through, face up: 1 if the first colour wins it, -1 if it loses, and 0 for a draw."""
    first, free = guess_first(state, 1, rng), state.free
    second = all_cells(rules.size) & ~(free | first)
    for chosen in range(state.chosen, state.chosen + sims.count_bits(state.free)):
        if colour_after(chosen, rules) == FIRST:
            first |= only(best_cell(first, second, free, rules, rng))
        else:
            second |= only(best_cell(second, first, free, rules, rng))
        free &= ~(first | second)
    owner, first_points, second_points = count_up(first, second, rules)
    lead = first_points - second_points - rules.komi
    if lead == 0 and rules.score_tie == TO_CATRINA:
        return int(owner == FIRST) - int(owner == SECOND)
    return int(lead > 0) - int(lead < 0)


def first_colour_is_better(state: State, rules: Rules, rng: sims.Rng) -> bool:
    """What an opening is worth against komi changes with nearly every rule, so it is found by trial."""
    ahead = 0
    for _ in range(MOST_TRIALS):
        ahead += trial_result(state, rules, rng)
        if abs(ahead) == CLEAR_LEAD:
            break
    return ahead > 0


def heuristic(state: State, rules: Rules, legal: sims.Array[int], rng: sims.Rng) -> int:
    """Takes the cell on which most hangs, for its row, its column and the Catrina."""
    if state.offering_swap:
        return SWAP if first_colour_is_better(state, rules, rng) else KEEP
    mine, theirs = mine_and_theirs(state, rules, rng)
    cells = 0
    for cell in legal:
        cells |= only(cell)
    return best_cell(mine, theirs, cells, rules, rng)


def first_colour_wins_mirrored(rules: Rules) -> bool:
    """A mirrored board is level but for komi and a tied Catrina, which brings its taker 4 to size + 1 points."""
    taker = TIE_TAKERS[rules.catrina_tie]
    catrina = (4 + rules.size + 1) / 2
    lead = (catrina if taker == FIRST else -catrina if taker == SECOND else 0) - rules.komi
    return lead > 0 or (lead == 0 and taker == FIRST)


@sims.bot
def mirror(state: State, rules: Rules, legal: sims.Array[int], rng: sims.Rng) -> int:
    """Takes a free cell opposite one of the other player's tokens, or else any cell."""
    if state.offering_swap:
        return SWAP if first_colour_wins_mirrored(rules) else KEEP
    _, theirs = mine_and_theirs(state, rules, rng)
    answers = 0
    for cell in legal:
        answers |= when(has(theirs, 2 * hole_cell(rules.size) - cell), only(cell))
    return random_cell(answers, rng) if answers else legal[rng.below(len(legal))]
