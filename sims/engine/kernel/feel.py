"""How a game felt, from who led after each move."""

import numpy as np
from numpy.typing import NDArray

from sims.engine.compiler.inlining import never_inline
from sims.engine.compiler.instructions import count_bits
from sims.engine.kernel.hooks import lead
from sims.engine.kernel.outcome import INFINITY, NAN, points_of, side_of, winning_sides
from sims.engine.kernel.records import Lines, Rules, State


def sole_leader(state: State, rules: Rules) -> int:
    """The side that leads, as a set of one bit, or 0 while the lead is shared."""
    best, sides = -INFINITY, 0
    for seat in range(rules.players):
        standing = 1.0 * lead(state, rules, seat)
        if standing > best:
            best, sides = standing, 0
        if standing == best:
            sides |= side_of(state, rules, seat)
    return sides if count_bits(sides) == 1 else 0


def winning_margin(state: State, rules: Rules, winner: int) -> float:
    best = second = -INFINITY
    for seat in range(rules.players):
        if side_of(state, rules, seat) == winner:
            best = max(best, points_of(state, rules, seat))
        else:
            second = max(second, points_of(state, rules, seat))
    return best - second if second > -INFINITY else NAN


@never_inline
def write_feel(
    state: State, rules: Rules, leaders: NDArray[np.int64], finished: bool, out: Lines, line: int, game: int
) -> None:
    """Fill the lines of `sims.engine.runtime.results.FEEL`, but for the last."""
    out[line : line + 5, game] = NAN
    made = len(leaders)
    if not finished or made == 0:
        return
    winners = winning_sides(state, rules)
    tied = count_bits(winners) > 1
    leaders[made - 1] = 0 if tied else winners  # the final count and the tie-break may overturn the running lead
    changes = last = unsettled = 0
    for move in range(made):
        leader = leaders[move]
        if leader != 0:
            changes += last != 0 and leader != last
            last = leader
        if leader != winners:
            unsettled = move + 1
    halfway = leaders[(made - 1) // 2]
    out[line, game] = changes
    out[line + 1, game] = halfway != 0 and halfway & winners == 0
    out[line + 2, game] = NAN if tied else (unsettled + 1) / made
    out[line + 3, game] = 0.0 if tied else winning_margin(state, rules, winners)
    out[line + 4, game] = tied
