"""Plays pairings against random rivals, and keeps count of the work."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.learning.solving.pairing.bot import Pairing
from balance.learning.solving.positions import position_size
from balance.learning.solving.work import seconds_a_step, seconds_an_outcome
from balance.runs.spec import Run
from balance.runs.workers import stop_if_cancelled
from sims.engine.checked_play import fault_met
from sims.engine.compiler.programs import program
from sims.engine.contract.game import Game
from sims.engine.kernel.solving.trials import ENDING, TRIALS, TURN, play_trials
from sims.engine.lowering import OutOfRoom
from sims.engine.memory.records import Block
from sims.engine.runtime.jobs import Batch, compiled_job

FIRST_TRIAL = 2**52  # no run reaches these game numbers
_A_CALL = 1e-4  # seconds in Python
_LONGEST_CALL = 0.5
Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Played:
    """Games `first` onward: an `Ending` for each, and where they were kept their `Turn`s and each turn's options."""

    first: int
    endings: NDArray[Any]
    turns: NDArray[Any]
    options: Numbers

    @property
    def lost(self) -> float:
        """The part of the games in which the seat won nothing."""
        return float((self.endings["share"] == 0).mean()) if len(self.endings) else 1.0

    @property
    def share(self) -> float:
        return float(self.endings["share"].mean()) if len(self.endings) else 0.0

    @cached_property
    def option_turns(self) -> Numbers:
        """The turn to which each of `options` belongs."""
        return np.repeat(np.arange(len(self.turns)), self.turns["option_count"])

    def replies(self, lag: int) -> Numbers:
        """The seat's turns that come `lag` moves after a rival's."""
        turns = np.flatnonzero(self.turns["is_mine"] & (self.turns["made"] >= lag))
        return np.asarray(turns[~self.turns["is_mine"][turns - lag]])

    def openings(self, lag: int) -> list[tuple[int, ...]]:
        """The first turns that the seat has played, if it starts."""
        starts = np.flatnonzero(self.turns["made"] == lag - 1)
        firsts = self.turns[starts[:, None] + np.arange(1 - lag, 1)]
        return [tuple(row) for row in np.unique(firsts["move"][firsts["is_mine"].all(axis=1)], axis=0).tolist()]


class Arena:
    """One seat's trials. `spent` is in core-seconds, counted from the moves played."""

    def __init__(self, run: Run, game: Game, seat: int) -> None:
        self.run, self.game, self.seat, self.spent = run, game, seat, 0.0  # `game` is the run's, as compiled
        self.step, self.outcome = seconds_a_step(run), seconds_an_outcome(run)
        self._job = compiled_job(game, Batch(run.rules, (), run.seed), stepping=True)
        self._position, self._next = np.zeros(position_size(game), np.uint8), FIRST_TRIAL

    def play(
        self,
        pairing: Pairing,
        games: int,
        seconds: float = _LONGEST_CALL,
        turns: int = 0,
        options: int = 0,
        most_losses: int = -1,
        oracle: Block | None = None,
    ) -> Played:
        """Up to `games`: fewer if the work passes `seconds`, or the room for `turns` and `options` runs out."""
        stop_if_cancelled()
        kept = np.empty(games, ENDING.dtype), np.empty(turns, TURN.dtype), np.empty(options, np.int64)
        trials = Block(TRIALS, seat=self.seat, players=self.run.players, position=self._position, pairs=pairing.block())
        trials.set(endings=kept[0], turns=kept[1], turn_room=turns, options=kept[2], option_room=options)
        trials.set(most_losses=most_losses, is_guided=oracle is not None, oracle=oracle or 0)
        cost, first, enter = self.outcome if oracle else self.step, self._next, program(play_trials)
        try:
            count = enter(trials.address, self._job.address, first, games, int(min(seconds, _LONGEST_CALL) / cost))
        except OutOfRoom:
            raise
        except Exception as error:
            raise fault_met(self.run.game, self.run.rules, error, "A trial of a strategy met it.") from None
        self._next += count
        self.spent += trials["work"] * cost + _A_CALL
        written = kept[1][: trials["turn_count"]]
        whole = written[: np.searchsorted(written["game"], count)]
        return Played(first, kept[0][:count], whole, kept[2][: whole["option_count"].sum()])
