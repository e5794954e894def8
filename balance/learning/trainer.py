"""Improves one brain, a batch of games at a time.

Work is counted and not timed, and each lane of a batch has streams and a gradient of its own. So a seed gives the same
brain on any number of workers.
"""

import math
from collections import deque
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.learning.brain import Brain, aligned, aligned_copy, as_block, blank_position
from balance.learning.step_costs import step_costs
from balance.learning.surveying import faults_told, job_for
from balance.runs.cost import seconds_a_move
from balance.runs.spec import Run
from balance.runs.workers import Workers
from sims.engine.checked_play import is_interpreted, stepped
from sims.engine.compiler.programs import program
from sims.engine.compiler.vectors import LANES
from sims.engine.kernel.learning.gradients import Decision, Entry, Gradient, Optimiser, Tape, improve
from sims.engine.kernel.learning.practice import Lane, Lanes, Lesson, practise
from sims.engine.kernel.learning.records import TO_SCORE
from sims.engine.kernel.records import MOST_SEATS
from sims.engine.memory.records import Block, layout_of
from sims.engine.pieces.rng import branch

BATCH = 1024  # decisions
AVERAGED_FROM = 0.6
MOST_LANES = 8
TAPE_DECISIONS, TAPE_ENTRIES = 2**13, 2**20
PAST_SELVES, SNAPSHOTS = 8, 40
LAST_SPARRING = 0.8  # after this part of its training it plays only itself, and settles
MARGIN_WEIGHT = 0.2
# A venture is after a large prize, so every point counts for it, and not only the win.
VENTURE_MARGIN_WEIGHT, VENTURE_MARGIN_SCALE, URGED_UNTIL = 5.0, 0.1, 0.6
USUAL_SEARCH = 0.45  # of its budget
# Seconds of one core of an ordinary processor.
A_VECTOR, A_BATCH = 5.5e-9, 1.5e-4
CACHE_BYTES = 2**20  # a larger network waits for memory


class Method(NamedTuple):
    rate: float
    trace: float
    entropies: tuple[float, float] = (0.06, 0.02)  # the reward for varied play, at first and at last
    with_trials: bool = False
    urged: int = 0  # a fact of options; see `ventures`


BY_VALUE = Method(0.006, 0.7)
BY_RESULTS = Method(0.002, 0.85)  # ends near the best mix
BY_LATE_RESULTS = Method(0.003, 0.75, (0.12, 0.04))  # in a long game, which drowns each choice in luck
BY_TRIALS = Method(0.004, 0.95, with_trials=True)  # for games in which the critic has too little to go on
BY_VENTURE = Method(0.005, 0.95, (0.8, 0.1))  # stays loose for long, or quick gains would crowd out a slow plan


def seconds_of(work: NDArray[np.void], run: Run, brain: Brain, rival_move: float = 0.0) -> float:
    """What the work that some minds have counted costs."""
    a_row = A_VECTOR * brain.weights.shape[1] / LANES * min(1 + brain.weights.nbytes / CACHE_BYTES, 2)
    costs = step_costs(run) | {"rows": a_row, "rival_moves": rival_move}
    return float(sum(cost * work[name].sum() for name, cost in costs.items()))


class Trainer:
    """The set `seats` learn, one at a time, against the run's bots. Without it, the brain plays itself."""

    def __init__(
        self, run: Run, brain: Brain, workers: Workers, moves_a_game: float, seats: int | None, method: Method
    ) -> None:
        self.run, self.brain, self.workers, self.self_play = run, brain, workers, seats is None
        self.method, self.games, self.batches = method, 0, 0
        self.sureness = 0.0  # of late: the mean chance that it gave to the option that it chose
        self._batch = BATCH // 16 if is_interpreted(run.game) else BATCH
        count = 2 ** round(math.log2(np.clip(self._batch / moves_a_game / 2, 2, MOST_LANES)))  # to share cores evenly
        self._lesson = as_block(
            Lesson,
            trace=method.trace,
            with_trials=method.with_trials,
            alone=seats is not None,
            decisions=self._batch // count,
            seats=seats or 2**run.players - 1,
            scales=np.full(MOST_SEATS, 3.0),
            margin_scale=brain.lens.score_scale * (VENTURE_MARGIN_SCALE if method.urged else 1),
            urged_from=int(moves_a_game / 2),
        )
        self._past: deque[NDArray[np.float32]] = deque([aligned_copy(brain.weights)], PAST_SELVES)
        self._gradients, self._lanes = as_block(Gradient, count), as_block(Lane, count)
        self._past_nets: list[Block] = []
        self._minds = [self._fill_lane(lane) for lane in range(count)]
        self._table = as_block(Lanes, of=self._lanes)
        self._adam = as_block(
            Optimiser,
            net=brain.net(),
            gradients=self._gradients,
            count=count,
            faded=np.ones(len(brain.weights)),
            **{name: aligned(*brain.weights.shape) for name in ("means", "squares")},
        )
        self._rival_move = float(np.mean([seconds_a_move(run.game, run.rules, bot) for bot in run.seated(workers)]))
        self._brief = self._rival_move * moves_a_game < 0.05
        self._sum, self._weight = np.zeros_like(brain.weights), 0.0
        self._squares, self._own_work, self._snapshots = np.full(MOST_SEATS, 0.1), 0.0, 0

    def _fill_lane(self, lane: int) -> list[Block]:
        game, brain = stepped(self.run.game), self.brain
        job, minds = job_for(self.run, self.workers), [brain.mind(game)]
        if self.self_play:
            past = replace(brain, evaluations=0).bot_fields(game)
            minds.append(past["workspace"])
            self._past_nets.append(past["workspace"]["net"])
            for seat in range(self.run.players):
                job["bots"].set(seat, **past)
        tape = as_block(
            Tape,
            decisions=np.empty(TAPE_DECISIONS, layout_of(Decision).dtype),
            room=TAPE_DECISIONS,
            entries=np.empty(TAPE_ENTRIES, layout_of(Entry).dtype),
            entry_room=TAPE_ENTRIES,
            sums=aligned(TAPE_DECISIONS, brain.weights.shape[1]),
        )
        self._gradients.set(
            lane,
            sums=aligned(*brain.weights.shape),
            touched=np.zeros(len(brain.weights), np.int8),
            usage=np.zeros(len(brain.weights)),
        )
        gradient = self._gradients.address + lane * self._gradients.array.itemsize
        self._lanes.set(
            lane,
            job=job,
            mind=minds[0],
            tape=tape,
            gradient=gradient,
            lesson=self._lesson,
            position=blank_position(game),
        )
        return minds

    def work(self) -> NDArray[np.void]:
        return np.concatenate([mind.array["work"] for minds in self._minds for mind in minds])

    @property
    def spent(self) -> float:
        rival_move = 0.0 if self.self_play else self._rival_move
        return self._own_work + seconds_of(self.work(), self.run, self.brain, rival_move)

    def _plan_lesson(self, done: float, key: int) -> None:
        if self.self_play and done * SNAPSHOTS >= self._snapshots + 1:
            self._snapshots = int(done * SNAPSHOTS)
            self._past.append(aligned_copy(self.brain.weights))
        for lane, net in enumerate(self._past_nets):
            net.set(weights=self._past[(lane + self.batches) % len(self._past)])
        first, last = self.method.entropies
        self._lesson.set(
            key=branch(key, self.batches),
            sparring=self.self_play and done < LAST_SPARRING and self.brain.lens.aim != TO_SCORE,
            entropy=first * (last / first) ** done,
            margin_weight=VENTURE_MARGIN_WEIGHT if self.method.urged else MARGIN_WEIGHT * max(1 - 2 * done, 0),
            urged=self.method.urged * (done < URGED_UNTIL),
            scales=1 / np.sqrt(self._squares + 1e-3),
        )

    def batch(self, done: float, key: int) -> None:
        """Play a batch and learn from it. `done` is the part of the whole training that lies behind."""
        self._plan_lesson(done, key)
        lanes, by_value = self._lanes.array, self.brain.by_value
        cuts = (
            np.linspace(
                0, len(lanes), (1 if is_interpreted(self.run.game) else min(self.workers.count, len(lanes))) + 1
            )
            .astype(int)
            .tolist()
        )
        tasks = [partial(program(practise), self._table.address, *cut, by_value, 0) for cut in pairwise(cuts)]
        with faults_told(self.run, [self._lanes.linked[lane, "job"] for lane in range(len(lanes))]):
            self.workers.side_by_side(tasks, self._brief)
        decisions, counts = int(lanes["decisions"].sum()), lanes["counts"].sum(axis=0)
        seen = lanes["squares"].sum(axis=0) / np.maximum(counts, 1)
        self._squares += 0.1 * (seen - self._squares) * (counts > 0)
        lanes["counts"] = lanes["squares"] = 0
        rate = self.method.rate * min(1, 1.5 * (1 - done) + 0.15, (self.batches + 1) / 10)
        self._adam.set(scale=1 / max(decisions, 1), rate=rate)
        read = program(improve)(self._adam.address, 0, 0, 0, 0)
        self._own_work += 2 * A_VECTOR * read + A_BATCH
        self.sureness += 0.1 * (float(lanes["sureness"].sum()) / max(decisions, 1) - self.sureness)
        self.games += int(lanes["games"].sum())
        self.batches += 1
        if done > AVERAGED_FROM and self.batches % 2:
            self._weight += done - AVERAGED_FROM
            self._sum += (done - AVERAGED_FROM) * self.brain.weights

    def result(self) -> Brain:
        """Averaged over the last stretch. Self-play circles around the best mix, and any one moment misses it."""
        brain, work = self.brain, self.work()
        weights = aligned_copy(self._sum / self._weight if self._weight else brain.weights)
        if self.method.with_trials:  # they cost only in training
            return replace(brain, weights=weights)
        share, unit = (brain.evaluations * USUAL_SEARCH, "copies") if brain.by_value else (0.6, "decisions")
        a_move = seconds_of(work, self.run, brain) * share / max(work[unit].sum(), 1)
        return replace(brain, weights=weights, seconds_a_move=a_move)
