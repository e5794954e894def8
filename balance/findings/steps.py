"""The steps of a report, and a progress bar that moves within each."""

from dataclasses import dataclass
from typing import Any

STEPS = (
    *("learning", "skill", "seats", "exploits", "cards", "moves", "how games unfold", "changes"),
    *("the game's own questions", "guesses", "writing"),
)
MOST_OF_A_STEP = 0.95  # its work is only known roughly


@dataclass
class StepBar:
    """To a `Budget` it is a bar of `total` seconds. It moves `whole`, which counts steps."""

    whole: Any
    step: int = 0
    total: float = 1.0
    n: float = 0.0

    def begin(self, step: str, seconds: float) -> None:
        self.step, self.total, self.n = STEPS.index(step), seconds or 1.0, 0.0
        self.whole.set_postfix_str(step, refresh=False)
        self.update(0)
        self.whole.refresh()

    def update(self, seconds: float) -> None:
        self.n += seconds
        self.whole.update(max(self.step + min(self.n / self.total, MOST_OF_A_STEP) - self.whole.n, 0))
