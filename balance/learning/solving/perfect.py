"""The bot `perfect`. It holds no table of its own, so it is small to send: each process solves the game once."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from balance.learning.solving.positions import lister_of, position_size
from balance.learning.solving.solution import Solution, first_solution_of, solution_of
from balance.runs.made_bots import MAKERS
from balance.runs.spec import Run
from sims.engine.contract.game import Game
from sims.engine.kernel.records import Rules
from sims.engine.kernel.solving.perfect import perfect_move
from sims.engine.kernel.solving.records import ORACLE
from sims.engine.kernel.solving.values import TOLERANCE
from sims.engine.memory.records import Block
from sims.engine.pieces.moves import MOVES
from sims.engine.runtime.bots import HASH_MARK, Bot


def oracle_of(game: Game, solution: Solution, tolerance: float = TOLERANCE) -> Block:
    oracle = Block(ORACLE, table=solution.table, allies=solution.allies, tolerance=tolerance, options=Block(MOVES))
    oracle.set(lister=lister_of(game, solution.identity), child=np.zeros(position_size(game), np.uint8))
    return oracle


@dataclass(frozen=True, eq=False)
class PerfectBot(Bot):
    reads_state: ClassVar[bool] = False  # beyond what play itself reads

    @property
    def seconds_a_move(self) -> float:
        return 5e-7

    def programs(self, game: Game) -> dict[str, Any]:
        return {"program": perfect_move}

    def workspace(self, game: Game, rules: Rules) -> Block:
        return oracle_of(game, solution_of(game, rules))


PERFECT = PerfectBot(f"perfect{HASH_MARK}solved")


def make_perfect(run: Run, workers: Any = None) -> Bot:
    """Solves here, where Ctrl-C and a progress bar work, and where a refusal stops the run before it is sent."""
    first_solution_of(run.game, run.rules, getattr(workers, "progress", None))
    return PERFECT


MAKERS["perfect"] = make_perfect
