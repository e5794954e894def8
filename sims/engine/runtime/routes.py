"""Whether a game is played compiled, and if not, why not."""

from dataclasses import dataclass
from typing import NamedTuple

from sims.engine.contract.game import Game

# Compiled over interpreted games a second, to the nearest round figure.
EVERYDAY_GAIN, FLAT_GAIN = 100, 1000


class Obstacle(NamedTuple):
    filename: str
    line: int
    message: str  # what can't be compiled, and what to write instead


@dataclass
class Route:
    written: Game
    program: Game | None  # what is compiled: the game itself, or its lowered twin
    obstacle: Obstacle | None = None

    @property
    def warning(self) -> str:
        assert self.obstacle is not None
        filename, line, message = self.obstacle
        place = self.written.source.place(filename, line) if line else f"{filename}:"
        gain = EVERYDAY_GAIN if self.written.everyday else FLAT_GAIN
        return (
            f"{place}\n{message}\nUntil then the game is played in plain Python, with fewer games unless you give a "
            f"number. The results are sound, but compiled it would be about {gain:,} times as fast."
        )
