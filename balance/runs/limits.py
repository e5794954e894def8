"""Work that is refused before it starts: it would take days, or more memory than there is."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from balance.runs.cost import DEFAULT_GAMES, duration, seconds_a_game
from balance.runs.spec import Plan, Run
from balance.runs.workers import core_count
from sims.engine.checked_play import is_interpreted
from sims.engine.runtime.bots import any_search
from sims.errors import BalanceError

LONGEST_WORK = 86_400  # seconds
OR_RECORD = "Try fewer games or quicker bots. To play them all the same, use record, which can be stopped and resumed."


def refuse_endless(plan: Plan, runs: Sequence[Run], advice: str = "Try fewer games or quicker bots.") -> None:
    """Refuse work that would take more than a day. A cluster's size is its owner's business."""
    games = sum(run.games for run in runs)
    searching = any(any_search(run.bots) for run in runs)
    if "executor" in plan.means or not (
        searching or games >= 10**8 or (games > DEFAULT_GAMES and is_interpreted(plan.game))
    ):
        return
    samples = {(run.players, run.bots): run for run in runs}
    pace = {key: seconds_a_game(run.game, run.rules, run.seated()) for key, run in samples.items()}
    cores = min(plan.means.get("workers", core_count()), core_count())
    seconds = sum(run.games * pace[run.players, run.bots] for run in runs) / cores
    if seconds > LONGEST_WORK:
        raise BalanceError(f"These {games:,} games would take about {duration(seconds)} on {cores} cores. {advice}")


def free_memory() -> int:
    import psutil

    free: int = psutil.virtual_memory().available
    with contextlib.suppress(OSError, ValueError):  # a container's limit, which psutil doesn't see
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    if hasattr(psutil, "RLIMIT_AS"):  # this process's own, as ulimit sets them
        process = psutil.Process()
        for kind, used in ((psutil.RLIMIT_AS, "vms"), (psutil.RLIMIT_DATA, "data")):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                free = min(free, max(limit - getattr(process.memory_info(), used, 0), 0))
    return free


@contextlib.contextmanager
def within_memory() -> Iterator[None]:
    """Running out all the same is told in a designer's terms. A thread's stack is often the first thing to fail."""
    try:
        yield
    except Exception as error:
        causes = error, error.__cause__, error.__context__  # a pool reports it as its own failure
        if not any(isinstance(each, MemoryError) or str(each) == "can't start new thread" for each in causes):
            raise
        raise BalanceError(
            "There isn't enough memory for this. Ask for fewer games or workers, or a smaller search; "
            "estimate keeps no rows. If this process has a memory limit, raise it."
        ) from None
