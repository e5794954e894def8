"""Walks through a game whose moves are known, in plain Python."""

from collections.abc import Iterable, Iterator
from typing import Any

from sims.engine.contract.game import Game
from sims.engine.kernel.loop import CHANCE_STREAM
from sims.engine.memory import plain
from sims.engine.pieces.rng import RNG, branch
from sims.engine.runtime.batches import Batch, seed_key
from sims.engine.runtime.binding import bind


def stream(seed: int, number: int, which: int = CHANCE_STREAM) -> Any:
    """The chance of game `number`; or, with `which` a seat from 0, that seat's own stream."""
    rng = plain.new(RNG)
    rng._counter = branch(branch(seed_key(seed), number), which)
    return rng


def positions(game: Game, batch: Batch, moves: Iterable[int]) -> Iterator[Any]:
    """The state of the batch's first game after the setup and after each move. It is one object, changed in place."""
    kernel, chance = bind(game), stream(batch.seed, batch.first)
    state = plain.new(game.state_layout, batch.rules.players)
    kernel.setup(state, batch.rules, chance)
    yield state
    for move in moves:
        kernel.play(state, batch.rules, move, chance)
        yield state
