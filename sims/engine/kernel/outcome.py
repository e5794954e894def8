"""Who has won, and the row that a game leaves."""

import numpy as np

from sims.engine.compiler.inlining import always_inline
from sims.engine.compiler.instructions import count_bits
from sims.engine.kernel.hooks import (
    COOPERATIVE,
    HAS_COLUMNS,
    HAS_LENGTH,
    HAS_ROLE,
    HAS_SCORE,
    HAS_TEAM,
    HAS_TIE_BREAK,
    ROLE_COUNT,
    HookError,
    columns,
    length,
    new_row,
    role,
    score,
    team,
    tie_break,
    write_columns,
)
from sims.engine.kernel.records import Lines, Rules, State
from sims.engine.memory.plain import reset

NAN = float("nan")
INFINITY = float("inf")
SHARES = np.array([0.0, *(1 / sides for sides in range(1, 65))])


def side_of(state: State, rules: Rules, seat: int) -> int:
    """A seat's side, as a set of one bit."""
    side = team(state, rules, seat)
    if HAS_TEAM and not 0 <= side < 62:
        raise HookError("team", "team() must give a number from 0 to 61.")
    return 1 << side


def points_of(state: State, rules: Rules, seat: int) -> float:
    points = 1.0 * score(state, rules, seat)  # Numba has no float(True)
    if not abs(points) < INFINITY:
        raise HookError("score", "score() must give a finite number.")
    return points


def winning_sides(state: State, rules: Rules) -> int:
    """The set of sides that have a seat with the best score and tie-break."""
    best, sides, leader = -INFINITY, 0, 0
    for seat in range(rules.players):
        points = points_of(state, rules, seat)
        ahead, level = points > best, points == best
        if HAS_TIE_BREAK:
            if level:
                mine, theirs = tie_break(state, rules, seat), tie_break(state, rules, leader)
                ahead, level = mine > theirs, mine == theirs
            leader = seat if ahead else leader
        # Arithmetic, since a branch on who is ahead would be mispredicted every other game.
        sides = sides * (not ahead) | side_of(state, rules, seat) * (ahead | level)
        best = max(best, points)
    return sides


def share_of(state: State, rules: Rules, seat: int, winners: int) -> float:
    # From a table, as a choice between two fractions compiles to a branch on who has won.
    return float(SHARES[count_bits(winners) * count_bits(winners & side_of(state, rules, seat))])


@always_inline
def write_row(state: State, rules: Rules, made: int, finished: bool, out: Lines, game: int) -> int:
    """Fill a column of `out`, in the order of `sims.engine.runtime.results.outputs`. Gives the next free line."""
    if HAS_LENGTH:
        out[0, game] = length(state, rules)
    else:
        out[0, game] = made
    out[1, game] = finished
    line, players = 2, rules.players
    if not COOPERATIVE:
        winners = winning_sides(state, rules)
        for seat in range(players):
            out[line + seat, game] = points_of(state, rules, seat)
            out[line + players + seat, game] = share_of(state, rules, seat, winners) if finished else NAN
        line += 2 * players
        if HAS_ROLE:
            for seat in range(players):
                part = role(state, rules, seat)
                if not 0 <= part < ROLE_COUNT:
                    raise HookError("role", "role() must give a position in ROLES.")
                out[line + seat, game] = part
            line += players
        if HAS_TEAM:
            for seat in range(players):
                out[line + seat, game] = team(state, rules, seat) + 1
            line += players
    elif HAS_SCORE:
        out[line, game] = points_of(state, rules, 0)
        line += 1
    if HAS_COLUMNS:
        row = new_row()
        reset(row, players)
        columns(state, rules, row)
        line = write_columns(row, out, line, game)
    return line
