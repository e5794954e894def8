"""Whether a seat sees the moves that it would answer. If not, a pairing would be cheating."""

import numpy as np

from balance.runs.spec import Run
from sims.engine.checked_play import interpreted, route_of, table_of
from sims.engine.pieces.rng import branch
from sims.engine.runtime.binding import position_layout
from sims.engine.runtime.position import Position, Table

_GAMES, _MOVES, _REDEALS = 4, 24, 10


def _can_tell_apart(one: Position, other: Position, seat: int) -> bool:
    """Whether they differ in something that no re-deal changes."""

    start = position_layout(one.table.game).offset("state")

    def seen(position: Position) -> np.ndarray[tuple[int, ...], np.dtype[np.uint8]]:
        imagined = [position.as_seen(seat, branch(0, number)).memory for number in range(_REDEALS)]
        return np.array([memory[start:] for memory in imagined])

    first, second = seen(one), seen(other)
    is_fixed = (first == first[0]).all(axis=0) & (second == second[0]).all(axis=0)
    is_redealt = not is_fixed.all()
    return not is_redealt or bool((is_fixed & (first[0] != second[0])).any())


def sees_moves(run: Run, seat: int) -> bool:
    game = route_of(run.game).written
    if "simultaneous" in game.hooks:
        return False
    if not (game.secrecy if game.everyday else "redeal" in game.hooks):
        return True
    rng = np.random.default_rng(run.seed)
    table = Table(interpreted(run.game), run.rules) if game.everyday else table_of(game, run.rules)
    for number in range(_GAMES):
        position = Position.start(table, run.seed, number)
        for _ in range(_MOVES):
            if position.mover < 0:
                break
            move, *others = rng.permutation(list(set(position.moves))).tolist()
            is_rivals = position.mover != seat and bool(others)
            if is_rivals and game.everyday and position.question[1]:
                return False
            after = position.after(move)
            if is_rivals and not game.everyday and not _can_tell_apart(after, position.after(others[0]), seat):
                return False
            position = after
    return True
