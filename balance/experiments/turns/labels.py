"""Moves in the designer's words. A compiled game knows only their numbers, so a few games are replayed as written."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.runs.chunks import batch_of
from balance.runs.spec import Run
from balance.runs.workers import Workers, stop_if_cancelled
from sims.engine.checked_play import interpreted, trace_moves
from sims.engine.runtime.position import Position, positions


def is_everyday(run: Run) -> bool:
    return "observe" in interpreted(run.game).hooks


def replayed(run: Run, workers: Workers, number: int) -> Iterator[Position]:
    """The position at each decision of one game."""
    batch = batch_of(run, number, 1, workers.stop)
    moves = workers.side_by_side([partial(trace_moves, run.game, batch)])[0][1]
    for position, _ in zip(positions(interpreted(run.game), batch, moves), moves, strict=False):
        stop_if_cancelled()
        yield position


def options_behind(
    run: Run, workers: Workers, moves: NDArray[np.int64], games: NDArray[np.int64], left: int
) -> dict[int, tuple[str, Any]]:
    """What was asked and what was answered, for `moves`, each of which was made in its one of `games`.

    It stops once it has replayed as many positions as are `left`.
    """
    known: dict[int, tuple[str, Any]] = {}
    for move, number in zip(moves.tolist(), games.tolist(), strict=True):
        if move not in known and left > 0:
            for position in replayed(run, workers, number):
                known |= {each: (position.question[0], option) for each, option in position.options.items()}
                left -= 1
    return known
