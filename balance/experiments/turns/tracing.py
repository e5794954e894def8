"""Games played decision by decision, as arrays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.learning.brain import Brain, as_block, blank_position, blank_views
from balance.learning.lens import Lens
from balance.learning.step_costs import step_costs
from balance.learning.surveying import faults_told, job_for, stream_key
from balance.runs.cost import BETWEEN_PROGRAMS, seconds_a_game, seconds_a_move
from balance.runs.spec import Run
from balance.runs.workers import Workers
from sims.engine.checked_play import is_interpreted, stepped, with_room
from sims.engine.compiler.programs import program
from sims.engine.kernel.records import Streams
from sims.engine.kernel.tracing.decisions import STAGES, Decision, Sight, Standing, Trace, trace_games
from sims.engine.memory.records import Block, layout_of

ROWS_A_PART, GAMES_A_PART = 20_000, 500
TERMS_A_SEAT = 100  # a first guess


@dataclass(frozen=True)
class Traced:
    decisions: NDArray[np.void]
    standings: NDArray[np.void]  # a row for each decision, and a column for each seat
    term_rows: NDArray[np.int64]
    term_sizes: NDArray[np.float64]


def seconds_in_steps(run: Run) -> float:
    """What a game costs when it is played a decision at a time, for which the engine follows who knows what."""
    moves = seconds_a_game(run.game, run.rules, ["random"]) / seconds_a_move(run.game, run.rules, "random")
    return max(
        seconds_a_game(run.game, run.rules, run.seated()), BETWEEN_PROGRAMS * moves * step_costs(run)["real_moves"]
    )


def in_threads(run: Run, workers: Workers, entry: Callable[..., int], calls: list[tuple[Block, int, int]]) -> None:
    """Run a program on each record, which has a `job`, with the first game and the number of games."""
    tasks = [partial(program(entry), block.address, first, games, 0, 0) for block, first, games in calls]
    with faults_told(run, [block["job"] for block, _, _ in calls]):
        for together in [[task] for task in tasks] if is_interpreted(run.game) else [tasks]:
            workers.side_by_side(together)


@dataclass(frozen=True)
class Tracer:
    """Without `weights`, it doesn't look at what the seats see."""

    run: Run
    workers: Workers
    lens: Lens
    usual_length: float
    weights: NDArray[np.float64] | None = None
    noted_part: float = 1.0
    keeps_terms: bool = False

    def _blank(self, first: int, room: int, term_room: int) -> Block:
        game = stepped(self.run.game)
        return as_block(
            Trace,
            job=job_for(self.run, self.workers),
            mind=Brain.blank(self.lens).mind(game),
            **{name: blank_position(game) for name in ("position", "last_noted")},
            streams=as_block(Streams),
            sampler=stream_key(self.run.seed, 2, first),
            noted_part=self.noted_part,
            looks=self.weights is not None,
            weights=np.zeros(STAGES) if self.weights is None else np.ascontiguousarray(self.weights),
            usual_length=self.usual_length,
            views=blank_views(self.lens, 2 * self.run.players),
            sights=as_block(Sight, self.run.players),
            decisions=np.zeros(room, layout_of(Decision).dtype),
            standings=np.zeros((room, self.run.players), layout_of(Standing).dtype),
            room=room,
            term_rows=np.empty(term_room, np.int64),
            term_sizes=np.empty(term_room),
            term_room=term_room,
        )

    def _traced(self, parts: list[tuple[int, int]]) -> list[Traced]:
        room = int(1.5 * parts[0][1] * self.usual_length * self.noted_part) + 100
        terms = room * self.run.players * TERMS_A_SEAT * self.keeps_terms
        while True:
            calls = [(self._blank(first, room, terms), first, games) for first, games in parts]
            in_threads(self.run, self.workers, trace_games, calls)
            needed, used = (max(int(block[name]) for block, _, _ in calls) for name in ("count", "terms"))
            if needed <= room and (used < terms or not terms):
                return [_filled(block) for block, _, _ in calls]
            room, terms = max(room, needed), terms * (4 if used == terms else 1)

    def parts(self, first: int, games: int) -> Iterator[Traced]:
        """In order. The cuts depend on the run alone, so the result is the same on any workers."""
        size = max(1, min(GAMES_A_PART, int(ROWS_A_PART / (self.usual_length * self.noted_part)), -(-games // 8)))
        starts, end = range(first, first + games, size), first + games
        for at in range(0, len(starts), self.workers.count):
            cuts = [(start, min(size, end - start)) for start in starts[at : at + self.workers.count]]
            yield from with_room(self.run.game, partial(self._traced, cuts))

    def but(self, **changes: Any) -> "Tracer":
        return replace(self, **changes)


def _filled(block: Block) -> Traced:
    count, terms = block["count"], block["terms"]
    arrays = (block["decisions"][:count], block["standings"][:count], block["term_rows"][:terms])
    return Traced(*arrays, block["term_sizes"][:terms])
