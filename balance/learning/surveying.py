"""A look at a game in play: what its seats see, and what kind of game it is."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.learning.brain import Brain, as_block, blank_position
from balance.learning.lens import RANGES, Lens, aim_in, blank_lens, joined, ranges_in
from balance.runs.chunks import batch_of
from balance.runs.spec import Run
from balance.runs.workers import Workers
from balance.stats.tally import refuse_too_large
from sims.engine.checked_play import fault_met, stepped, stepping_job, with_room
from sims.engine.compiler.programs import program
from sims.engine.kernel.learning import survey as kernel
from sims.engine.kernel.learning.records import LEAD_FACT, MARGIN_FACT, MOVER_FACT, TO_SCORE
from sims.engine.kernel.learning.survey import ENDING, GAIN_NOTE, Note, take_survey
from sims.engine.lowering import OutOfRoom
from sims.engine.memory.records import Block, layout_of
from sims.engine.pieces.rng import branch
from sims.engine.runtime.jobs import seed_key, which_rules
from sims.errors import BalanceError, GameError

PILOT_GAMES = 8
NOTES_A_DECISION = 400
LONG_GAME = 10  # moves for each seat


@dataclass(frozen=True)
class Survey:
    notes: NDArray[np.void]
    leads: bool
    moves_a_game: float
    options: float  # at a decision
    has_chance: bool  # after the setup
    has_secrets: bool
    sides: int

    @property
    def allows_lookahead(self) -> bool:
        return not (self.has_chance or self.has_secrets or self.sides > 2)

    def is_long(self, players: int) -> bool:
        return self.moves_a_game >= LONG_GAME * players

    def values_of(self, key: int) -> NDArray[np.float64]:
        return np.asarray(self.notes["value"][(self.notes["key"] == key) & (self.notes["part"] >= 0)])


def aim_of(run: Run) -> int:
    return aim_in(run.game, run.players)


def job_for(run: Run, workers: Workers) -> Block:
    """For programs that play the run's game by its steps, with the run's bots in their seats."""
    run.seated(workers)
    return stepping_job(run.game, batch_of(run, 0, 0, workers.stop))


@contextmanager
def faults_told(run: Run, jobs: Sequence[Block], is_foreseen: bool = False) -> Iterator[None]:
    """A fault in the game's own code, met by a program that knows no lines. One that `is_foreseen` needs none."""
    try:
        yield
    except (BalanceError, MemoryError, OutOfRoom):
        raise
    except Exception as error:
        cause = next(filter(None, (getattr(job["steps"], "error", None) for job in jobs)), error)
        if not isinstance(cause, Exception):
            raise cause from None
        if is_foreseen:
            raise run.game.fault(cause) from None
        raise fault_met(run.game, run.rules, cause, "A learning bot met it.") from None


def stream_key(seed: int, *purpose: int) -> int:
    """Runs number their games from 0 up, so no run ever meets these streams."""
    return reduce(branch, purpose, branch(seed_key(seed), -1))


def _played(run: Run, workers: Workers, leads: bool, games: int, **settings: Any) -> Block:
    return with_room(run.game, partial(_played_once, run, workers, leads, games, settings))


def _played_once(run: Run, workers: Workers, leads: bool, games: int, settings: Mapping[str, Any]) -> Block:
    lens = blank_lens(run.players, aim_of(run), leads)
    survey = as_block(
        kernel.Survey,
        job=job_for(run, workers),
        mind=Brain.blank(lens).mind(stepped(run.game)),
        position=blank_position(stepped(run.game)),
        notes=np.empty(settings["room"], layout_of(Note).dtype),
        chance=stream_key(run.seed, 0, run.first),
        choices=stream_key(run.seed, 1, run.first),
        **settings,
    )
    with faults_told(run, [survey["job"]], is_foreseen=leads):
        workers.side_by_side([partial(program(take_survey), survey.address, games, 0, 0, 0)])
    return survey


def survey_of(run: Run, workers: Workers, decisions: int, games: int, seats: int = -1) -> Survey:
    """About so many decisions of the set `seats`, from so many games between the run's bots."""
    counted = run.players if seats < 0 else seats.bit_count()
    limits: dict[str, Any] = {
        "seats": seats,
        "room": max(decisions, 200) * NOTES_A_DECISION,
        "most_moves": 400 * max(decisions, games),
    }
    pilot = _played(run, workers, False, min(games, PILOT_GAMES), noted_part=0.0, **limits)
    moves = max(pilot["moves"] / max(pilot["games"], 1), 1)
    limits["noted_part"] = min(1, decisions * run.players / (moves * games * counted))
    try:
        leads, survey = True, _played(run, workers, True, games, **limits)
    except GameError:  # a game's score need only make sense at its end
        leads, survey = False, _played(run, workers, False, games, **limits)
    notes = survey["notes"][: survey["count"]]
    try:
        refuse_too_large("A lead in score", notes["value"][notes["part"] == ENDING])
    except BalanceError as error:
        raise BalanceError(f"{error} {which_rules(run.rules)}") from None
    return Survey(
        notes,
        leads,
        float(moves),
        float(survey["options"] / max(survey["decisions"], 1)),
        bool(survey["draws"]),
        bool(survey["secrets"]) or "simultaneous" in stepped(run.game).hooks,
        int(survey["sides"]),
    )


def lens_from(survey: Survey, run: Run, old: Lens | None = None) -> Lens:
    ranges = ranges_in(survey.notes)
    if old is not None:
        return replace(old, ranges=joined(old.ranges, ranges), leads=old.leads and survey.leads)
    gains, endings = survey.values_of(GAIN_NOTE), survey.notes["value"][survey.notes["part"] == ENDING]
    aim, gains = aim_of(run), gains[gains != 0]
    centre = float(endings.mean()) if aim == TO_SCORE and len(endings) else 0.0
    spread = math.sqrt(np.square(endings - centre).sum() / max(len(endings), 1)) or 1.0
    lead_scale = 1 / float(np.abs(gains).mean()) if len(gains) else 1.0
    movers = np.array([(MOVER_FACT + distance, 0, 1, True, 0, False) for distance in range(run.players)], RANGES)
    leads = survey.leads and bool(np.isin((LEAD_FACT, MARGIN_FACT), ranges["key"]).any())
    return Lens(
        joined(ranges, movers), run.players, aim, leads, lead_scale, centre, (0.2 if aim == TO_SCORE else 1) / spread
    )
