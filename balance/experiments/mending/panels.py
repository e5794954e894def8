"""Second opinions on a learned bot's table.

Where players choose whom to hinder, a bot that trains against itself drifts into picking on one seat, by several games
in 100, under the evenest rules. Which seat is a matter of luck. So several bots that trained apart share the games.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance.experiments.mending.case import learned_table
from balance.experiments.mending.levels import strongest
from balance.experiments.mending.sittings import Sitting
from balance.learning.budget import Budget
from balance.learning.learn import learned_bot
from balance.learning.matches import affordable
from balance.runs.spec import FRESH
from sims.engine.runtime.bots import register

FEWEST_BOTS = 5
GAMES_EACH = 2500
SHORTEST = 2.0  # seconds of training; with less, a bot is seldom worth hearing
WIDEST_HABIT = 2.0  # tolerances beyond the tolerance; further out, a table is no mere habit of its bot's
HOPELESS = 0.5  # the same, for a whole panel
PLAYING, RANKING = 0.25, 0.04  # beside a bot's training, as parts of it


def _miss(sitting: Sitting) -> float:
    return max(each.aim.least_miss(each.seen) for each in sitting.checks())


def may_be_a_habit(sitting: Sitting) -> bool:
    """Whether uneven wins are all that is wrong, at a table where there is a choice of victim."""
    unearned = [each.aim for each in sitting.checks() if not each.is_earned]
    is_about_wins = bool(unearned) and all(aim.topic == "target" for aim in unearned)
    return sitting.run.players > 2 and is_about_wins and _miss(sitting) < WIDEST_HABIT


def _is_open(panel: Sitting) -> bool:
    return panel.bots < FEWEST_BOTS or panel.is_in_doubt or panel.has_failed


def second_opinions(
    sittings: Sequence[Sitting], plain: Mapping[int, str], seconds: float, budget: Budget
) -> list[Sitting]:
    """Each of `sittings` anew, with bots that train for `seconds` each until it is settled or the budget is spent.

    Every bot counts, however its table comes out, unless it is weaker than the `plain` one. Too few make no panel.
    """
    a_bot = seconds * (1 + PLAYING + RANKING)
    if seconds < SHORTEST or budget.seconds < a_bot * (FEWEST_BOTS - 1) * len(sittings):
        return []
    panels, trained = [Sitting(each.level, each.run, each.aims, each.cost) for each in sittings], 0
    for panel in panels:
        panel.play(affordable(seconds * PLAYING, panel.cost, GAMES_EACH), budget)
    while budget.seconds - budget.spent > a_bot and (unsettled := list(filter(_is_open, panels))):
        panel, trained = min(unsettled, key=lambda each: each.bots), trained + 1
        # From nothing and on other streams, since a bot that trains on keeps its habits.
        run, own = panel.run, Budget(seconds, budget.workers)
        apart = replace(run, bots=("random",) * run.players, first=0, seed=(run.seed + trained) % FRESH)
        bot = learned_bot([apart], own.part(1), explained=False)
        if strongest(run, [plain[run.players], register(bot)], own.part(RANKING)) != plain[run.players]:
            panel.admit(learned_table(run, bot, 2 * seconds, budget), budget)
        budget.spend(seconds * (1 + RANKING))
        if panel.bots >= FEWEST_BOTS and _miss(panel) > HOPELESS:
            break
    return [panel for panel in panels if panel.bots >= FEWEST_BOTS]
