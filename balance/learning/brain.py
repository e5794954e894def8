"""All that was learned for one player count, and the workspace in which it is used."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.learning.cells import cells_of
from balance.learning.lens import Lens
from sims.engine.compiler.programs import program_address
from sims.engine.compiler.vectors import LANES, WORDS_COMPARED
from sims.engine.contract.game import Game
from sims.engine.kernel.learning import records
from sims.engine.kernel.learning.learned import play_learned
from sims.engine.kernel.learning.records import MOST_TERMS, Branch, Net, Option, Terms, View
from sims.engine.kernel.records import CALLED
from sims.engine.memory.records import Block, layout_of
from sims.engine.pieces.moves import MOST_MOVES
from sims.engine.runtime.binding import position_layout

EVALUATIONS = 1000  # positions that a bot looks at for a move, where it can look ahead


def as_block(record: type, count: int = 1, /, **values: Any) -> Block:
    return Block(layout_of(record), count, **values)


def blank_position(game: Game) -> NDArray[np.uint8]:
    return np.zeros(position_layout(game).dtype.itemsize + 8 * WORDS_COMPARED, np.uint8)  # a stretch may pass the end


def blank_views(lens: Lens, count: int = 1) -> Block:
    views = as_block(View, count)
    for view in range(count):
        views.set(view, active=np.empty(len(lens.slots), np.int64), values=np.zeros(len(lens.slots)))
    return views


def aligned(rows: int, width: int) -> NDArray[np.float32]:
    """Zeros, in rows that begin at the start of a line of the processor's cache."""
    spare = np.zeros(rows * width + 16, np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][: rows * width].reshape(rows, width)


def aligned_copy(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    copy = aligned(*weights.shape)
    copy[:] = weights
    return copy


@dataclass(frozen=True, eq=False)
class Brain:
    lens: Lens
    weights: NDArray[np.float32]  # a row for each of the lens's
    by_value: bool = False  # whether it values positions and looks ahead, or else weighs options
    sharpness: float = 1.0
    evaluations: int = EVALUATIONS
    seconds_a_move: float = 0.0
    curved: bool = False
    sees_changes: bool = True

    @classmethod
    def blank(cls, lens: Lens) -> Brain:
        return cls(lens, aligned(lens.rows, LANES), evaluations=0)

    def hasty(self, evaluations: int = 0) -> Brain:
        """The same, looking at fewer positions for a move; but always at one for each option."""
        part = max(evaluations, 8) / max(self.evaluations, 8) if self.by_value else 1
        return replace(self, evaluations=evaluations, seconds_a_move=self.seconds_a_move * part)

    def net(self) -> Block:
        return as_block(
            Net, weights=self.weights, blocks=self.weights.shape[1] // LANES, rows=len(self.weights), curved=self.curved
        )

    def mind(self, game: Game) -> Block:
        """`game` is the one whose steps it will take."""
        rows, width = self.weights.shape
        views = {name: blank_views(self.lens) for name in ("before", "later", "parts")}
        terms = {
            name: as_block(Terms, rows=np.empty(MOST_TERMS, np.int64), weights=np.empty(MOST_TERMS))
            for name in ("inputs", "terms")
        }
        return as_block(
            records.Mind,
            lens=self.lens.block(game),
            net=self.net(),
            by_value=self.by_value,
            sees_changes=self.sees_changes,
            sharpness=self.sharpness,
            evaluations=max(self.evaluations, 1),
            words=np.zeros(len(cells_of(game, self.lens.players, 0)), np.int64),
            options=np.empty(MOST_MOVES, layout_of(Option).dtype),
            branches=np.empty((self.evaluations + 2 * MOST_MOVES + 2) * self.by_value, layout_of(Branch).dtype),
            **{name: blank_position(game) for name in ("world", "after", "trial", "reply", "blank")},
            **{name: aligned(1, width) for name in ("hidden", "sums")},
            **{name: np.zeros(rows) for name in ("pulls", "spreads")},
            **views,
            **terms,
        )

    def bot_fields(self, game: Game) -> dict[str, Any]:
        """For a seat's record."""
        return {
            "kind": CALLED,
            "simulations": 0,
            "program": program_address(play_learned),
            "workspace": self.mind(game),
        }
