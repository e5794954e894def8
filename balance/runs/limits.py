"""Work that is refused before it starts, as it would take days."""

from collections.abc import Sequence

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
    if "executor" in plan.means or not (searching or games > DEFAULT_GAMES):
        return
    with plan.getting_ready():
        if not (searching or games >= 10**8 or is_interpreted(plan.game)):
            return
        samples = {(run.players, run.bots): run for run in runs}
        pace = {key: seconds_a_game(run.game, run.rules, run.seated()) for key, run in samples.items()}
    cores = min(plan.means.get("workers", core_count()), core_count())
    seconds = sum(run.games * pace[run.players, run.bots] for run in runs) / cores
    if seconds > LONGEST_WORK:
        raise BalanceError(f"These {games:,} games would take about {duration(seconds)} on {cores} cores. {advice}")
