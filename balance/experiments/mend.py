"""`mend`: the fewest and smallest changes that make a game fair, and keep it so against clever play."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from balance.experiments.grid import Grid, Vary
from balance.experiments.mending.case import Case
from balance.experiments.mending.guesses import under_other_guesses
from balance.experiments.mending.mends import Mend, find_mends
from balance.experiments.result_info import result_frame
from balance.experiments.search.goals import Goal, check_target
from balance.experiments.tallying import measuring
from balance.learning.budget import budget_of, seconds_of_effort
from balance.runs.rules import find_parameter
from balance.runs.spec import Plan, RunOptions
from balance.stats.measures import Schema, measure_names, refuse_unknown
from balance.text.wording import lineup, note
from sims.engine.contract.loading import GameLike
from sims.engine.runtime.results import outputs
from sims.errors import BalanceError, GameError, listing, players_text

COLUMNS = ["rules", "wording", "changes", "worst", "low", "high", "exploit_gain", "mended", "catch"]
SECONDS = {"quick": 45.0, "standard": 300.0, "thorough": 2400.0}
MOST_COUNTS = 8


def _is_playable(plan: Plan, players: int) -> bool:
    try:
        replace(plan, bots=plan.bots if len(plan.bots) > 1 else ("random",)).run(players, games=1)
    except GameError:
        raise
    except BalanceError:
        return False
    return True


def _has_measures(plan: Plan, players: int, target: Mapping[str, Any]) -> bool:
    return set(target) <= set(Schema.of_outputs(outputs(plan.game, players, plan.feel), target).measures)


def _at_every_count(plan: Plan, target: Mapping[str, Any]) -> Plan:
    """Those that the rules, the bots and the target allow. If there is none, the usual count will say why."""
    counts = [n for n in plan.game.players if _is_playable(plan, n) and _has_measures(plan, n, target)]
    return replace(plan, players=tuple(counts[:MOST_COUNTS]) or plan.players)


def _check(plan: Plan, target: Mapping[str, Any]) -> None:
    for players in plan.players:
        plan.run(players, games=1)
        schema = Schema.of_outputs(outputs(plan.game, players, plan.feel), measure_names(list(target)))
        refuse_unknown(target, [schema], f"{plan.game.name} for {players_text(players)}")
        for name, wanted in target.items():
            Goal.of(name, wanted, schema.is_share(name))
    if not target and len(plan.game.players) == 1 and (plan.game.cooperative or plan.game.players == (1,)):
        raise BalanceError(
            f"{plan.game.name} has no rivals and only one player count, so there is nothing to make even. "
            "Say what you want of it, as in target={'length': 20}."
        )


def _axes(grid: Grid, vary: Vary) -> dict[str, list[Any]]:
    if "bots" in grid.axes or not grid.axes:
        raise BalanceError("vary must name rules that a mend may change. Give bots and players beside it.")
    game = grid.plan.game
    # A repair's whole range is far too wide for any one game.
    open_ended = {name for name in grid.axes if not isinstance(vary, Mapping) or vary[name] is None}
    repairs = {name for name in open_ended if find_parameter(game, name)[0].name not in game.parameters}
    for name, values in grid.axes.items():
        if any(isinstance(value, Mapping) for value in values):
            raise BalanceError(f"vary takes plain values for {name}: mend finds one for each player count itself.")
    return {name: [] if name in repairs else values for name, values in grid.axes.items()}


def _checks(case: Case, mends: list[Mend]) -> Iterator[dict[str, Any]]:
    """Each measure of the target at each table, before and after, for the chart."""
    for each in mends:
        for check in each.proof.targets:
            aim, before = check.aim, case.tables[check.players].before[check.level].interval(check.aim.measure)
            yield {
                "wording": each.wording,
                "players": check.players,
                "bots": lineup(check.level),
                "measure": aim.measure,
                "is_share": aim.is_share,
                "wanted": [end if math.isfinite(end) else None for end in (aim.low, aim.high)],
                "before": list(before[:3]),
                "after": list(check.seen[:3]),
                "games": check.seen.games,
            }


def _notes(case: Case, best: Mend) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a warning."""
    if not best.mended:
        yield f"Nothing that was tried mends {case.plan.game.title}. The nearest: {best.wording} {best.catch}", True
    else:
        yield f"A mend: {best.wording}" if best.changes else f"{case.plan.game.title} needs no change.", False
    levels = dict.fromkeys(lineup(check.level) for check in best.proof.targets)
    fewest = min(check.seen.games for check in best.proof.targets)
    by = f" by {listing(levels)}" if case.plan.game.has_decisions else ""
    yield f"It was judged on fresh games{by}, at least {fewest:,} at each table.", False
    if best.proof.trials and best.proof.is_hunted:
        yield "An exploit that the hunt didn't find isn't ruled out.", False


def mend(
    game: GameLike,
    vary: Vary | None = None,
    target: Mapping[str, Any] | None = None,
    effort: str = "standard",
    **run: Unpack[RunOptions],
) -> pd.DataFrame:
    """Find up to three changes that together mend a game, and try hard to fault them.

    Parameters
    ----------
    game : str or path
        A built-in name, the path of a game file, or a game made in a notebook cell.
    vary : dict or list, optional
        The rules that may change, as for `tune`. By default: the game's variants, printed rules and cards, and the
        repairs that every game has.
    target : dict, optional
        As for `tune`. By default every seat and role wins a fair share; or, without rivals, every table does as well
        as the first.
    effort : {"quick", "standard", "thorough"}
        Work that is counted as at most 45, 390 or 3,120 seconds of one core. Compiling comes on top.
    **run
        As for `simulate`. ``players`` is every count, unless it is given. ``bots`` adds a level of skill; a list of
        different bots is the only table. ``games`` is how many fresh games judge each table.

    Returns
    -------
    pandas.DataFrame
        The best first: ``rules`` (a dict for ``rules=``), ``wording`` (for the rulebook), ``changes`` (how many rules
        change), ``worst`` with its ``low`` and ``high`` (the furthest miss of the target), ``exploit_gain``,
        ``mended`` and ``catch``. Where nothing earns ``mended``, a warning says so and the nearest comes first.

    Examples
    --------
    >>> best = mend("big_bazar", players=4, rules={"slowness_3": 1.8}, effort="quick").iloc[0]  # doctest: +SKIP
    >>> best["wording"]  # doctest: +SKIP
    'With 4 players: The player in seat 3 adds 10 to their count of cards.'
    """
    seconds_of_effort(effort)
    wanted = {} if target is None else check_target(target)
    plan = measuring(Plan.of(game, run), map(str, wanted))
    if run.get("players") is None:
        plan = _at_every_count(plan, wanted)
    axes = None
    if vary is not None:
        grid = Grid.of(plan, vary)
        plan, axes = grid.plan, _axes(grid, vary)
    _check(plan, wanted)
    with budget_of(SECONDS[effort], "Mending", plan.means) as budget:
        mends = find_mends(plan, budget, axes, wanted, run.get("bots") is not None)
        case = mends[0].case
        guessed = list(under_other_guesses(case, mends[0].changes, budget.part(0.04))) if case.is_levelling else []
    rows = [
        (
            plan.rules.changed(each.changes).as_given(),
            each.wording,
            len({find_parameter(plan.game, name)[0].name for name in each.changes}),
            *each.worst[:3],
            each.exploit_gain,
            each.mended,
            each.catch,
        )
        for each in mends
    ]
    frame = result_frame(rows, plan.attrs() | {"players": list(case.tables)}, COLUMNS)
    frame.attrs.update(effort=effort, checks=list(_checks(case, mends)), games_played=budget.workers.games_played)
    for sentence, warn in [*_notes(case, mends[0]), *((each, False) for each in guessed)]:
        note(frame, sentence, warn)
    return frame
