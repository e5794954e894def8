"""How much work a call may do. It is counted in seconds of one ordinary core, and never read from a clock."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from balance.runs.progress import progress_bar
from balance.runs.workers import Workers
from sims.errors import BalanceError, unknown

EFFORTS = {"quick": 10.0, "standard": 60.0, "thorough": 600.0}


def seconds_of_effort(effort: object) -> float:
    if not isinstance(effort, str) or effort not in EFFORTS:
        raise BalanceError(unknown("effort", effort, EFFORTS))
    return EFFORTS[effort]


@dataclass
class Budget:
    seconds: float
    workers: Workers
    bar: Any = None
    spent: float = 0.0

    def part(self, share: float) -> Budget:
        return Budget(self.seconds * share, self.workers, self.bar)

    def spend(self, seconds: float) -> None:
        self.advance_to(self.spent + seconds)

    def advance_to(self, spent: float) -> None:
        if self.bar is not None and spent > self.spent:
            self.bar.update(min(spent - self.spent, max(self.bar.total - self.bar.n, 0)))
        self.spent = spent


@contextlib.contextmanager
def budget_of(seconds: float, doing: str, means: Mapping[str, Any]) -> Iterator[Budget]:
    """With workers and a progress bar of its own. `means` is a plan's."""
    shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with (
        Workers(**{**means, "progress": False}) as workers,
        progress_bar(means.get("progress"), total=seconds, desc=doing, bar_format=shape) as bar,
    ):
        yield Budget(seconds, workers, bar)
