"""`tune`: the settings that meet a target."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Unpack

import pandas as pd

from balance.experiments.grid import Cell, Grid, Vary
from balance.experiments.result_info import result_frame, tidied
from balance.experiments.search.goals import Goal, check_target, goals_text
from balance.experiments.search.large_grids import search
from balance.experiments.search.racing import (
    ROUNDS,
    Entry,
    as_good_as_the_best,
    entries_of,
    is_surely_best,
    play_up_to,
    race,
)
from balance.experiments.tallying import measuring, tallies
from balance.runs.limits import refuse_endless
from balance.runs.spec import FRESH, Plan, RunOptions
from balance.runs.workers import Workers
from balance.stats.measures import UNFINISHED, Schema, measure_names, refuse_unknown
from balance.stats.tally import Tally
from balance.text.wording import note, setting_text
from sims.engine.contract.loading import GameLike
from sims.engine.runtime.results import outputs
from sims.errors import BalanceError, listing, players_text

LARGEST_RACE = 1500
SHOWN = 3


def _goals(workers: Workers, plan: Plan, target: Mapping[str, Any], schema: Schema) -> list[Goal]:
    matched = [name for name, wanted in target.items() if isinstance(wanted, str) and wanted == "match"]
    wanted = dict(target)
    if matched:
        (standard,) = tallies(workers, [replace(plan.run(plan.players[0]), first=2 * FRESH)], matched)
        wanted |= {name: standard.interval(name).estimate for name in matched}
        for name in (name for name in matched if pd.isna(wanted[name])):
            raise BalanceError(
                f"{name} can't be matched: no game of {players_text(plan.players[0])} has a value for it."
            )
    return [Goal.of(name, value, schema.is_share(name)) for name, value in wanted.items()]


def _confirmed(workers: Workers, grid: Grid, entries: list[Entry], alive: list[Entry]) -> list[dict[str, Any]]:
    """Rows from fresh games: the best of many noisy results looks better than it is."""
    goals = alive[0].goals
    dropped = sorted((entry for entry in entries if entry not in alive), key=Entry.standing)
    finalists = (alive + dropped)[:SHOWN]
    runs = [replace(e.run, first=FRESH, games=e.run.games if e in alive else -(-e.run.games // 4)) for e in finalists]
    aims = any(goal.way for goal in goals)
    level = as_good_as_the_best(alive) if aims else finalists
    rows = []
    for entry, tally in zip(finalists, tallies(workers, runs, [goal.measure for goal in goals]), strict=True):
        row = {"players": entry.run.players, **grid.keys_of(entry.cell)}
        seen = [(goal, tally.interval(goal.measure)) for goal in goals]
        for goal, (estimate, low, high, _) in seen:
            row |= {goal.measure: estimate, f"{goal.measure}_low": low, f"{goal.measure}_high": high}
        meets = entry in level and all(goal.is_met(interval) for goal, interval in seen)
        inside = all(goal.most_miss(interval) == 0 for goal, interval in seen) and is_surely_best(entry, alive)
        outside = (aims and entry not in alive) or any(goal.least_miss(interval) > 0 for goal, interval in seen)
        row |= {"meets_target": meets, "sure": inside if meets else outside, "games": tally.games}
        row.setdefault(UNFINISHED, tally.interval(UNFINISHED).estimate)
        miss = max(goal.miss(interval.estimate) for goal, interval in seen)
        off_centre = max(goal.off_centre(interval.estimate) for goal, interval in seen)
        # One that clearly missed in the race can't come first by luck in its few fresh games.
        clear_miss = entry not in alive and entry.least_miss > 0
        rows.append(((not meets, clear_miss, miss, 0 if aims else entry.size if meets else off_centre), row))
    return [row for _, row in sorted(rows, key=lambda each: each[0])]


def _notes(frame: pd.DataFrame, grid: Grid, goals: Sequence[Goal]) -> Iterator[tuple[str, bool]]:
    """A sentence for each player count, and whether it must warn."""
    for best in frame.drop_duplicates("players").to_dict("records"):
        setting, table = setting_text({key: best[key] for key in grid.axes}), f"With {players_text(best['players'])}"
        target, too_few = goals_text(goals), f"{best['games']:,} games can't show"
        if any(pd.isna(best[goal.measure]) for goal in goals):
            yield f"{table}, the target ({target}) can't be measured: no game has a value for it.", True
        elif best["meets_target"] and not best["sure"] and any(goal.way for goal in goals):
            yield f"{table}, {setting} is among the best for the target ({target}), but {too_few} which is best.", True
        elif best["meets_target"]:
            close = "" if best["sure"] else " It is close to the edge of the target: more games would settle it."
            yield f"{table}, {setting} meets the target: {target}.{close}", False
        elif frame.loc[frame["players"] == best["players"], "sure"].all():
            which = "no setting tried" if grid.size <= LARGEST_RACE else "no setting that the search tried"
            gaps = [key for key in grid.axes if grid.skips_values_beside(key, best[key])]
            hint = f" Next, try the values of {listing(gaps)} beside it, which were left out." if gaps else ""
            yield f"{table}, {which} meets the target ({target}). The nearest is {setting}.{hint}", True
        else:
            doubt = f"{too_few} that any setting meets the target ({target})"
            yield f"{table}, {doubt}. The nearest is {setting}; more games would settle it.", True


def _check(grid: Grid, target: Mapping[str, Any]) -> Schema:
    plan, names = grid.plan, measure_names(list(target))
    if not grid.axes:
        raise BalanceError("vary must name a parameter to tune. Give the player counts as players=[...].")
    schemas = [Schema.of_outputs(outputs(plan.game, players, plan.feel), names) for players in plan.players]
    for players, schema in zip(plan.players, schemas, strict=True):
        refuse_unknown(names, [schema], f"{plan.game.name} for {players_text(players)}")
    for name in target.keys() & grid.axes.keys():
        raise BalanceError(f"{name} is both varied and a target. Rename the game's column or its parameter.")
    for name, wanted in target.items():
        Goal.of(name, wanted, schemas[0].is_share(name))
    probe = replace(grid, left_out=[])
    some = [run for players in plan.players for _, run in probe.runs(players, islice(grid.cells(), 3))]
    share = min(grid.size, LARGEST_RACE) / 32 + SHOWN + 2
    refuse_endless(plan, [replace(run, games=int(run.games * share / 3)) for run in some], "Try fewer values or games.")
    return schemas[0]


def tune(game: GameLike, vary: Vary, target: Mapping[str, Any], **run: Unpack[RunOptions]) -> pd.DataFrame:
    """Find the settings that meet a target, with the smallest change from the printed rules first.

    Parameters
    ----------
    game : str or path
    vary : dict
        Maps a parameter to the values to try. A name alone means its whole range.
    target : dict
        Maps a measure to a ``(low, high)`` range, ``"min"``, ``"max"``, a value, or ``"match"``: the value that the
        first count in `players` has with no change. A value is met within 0.03 for a share, and 5% otherwise.
    **run
        As for `simulate`. `games` is the most that a setting plays in the race, and what it plays to be confirmed.

    Returns
    -------
    pandas.DataFrame
        Up to three settings for each player count, measured on fresh games: ``players``, each key of `vary`, each key
        of `target` with its ``_low`` and ``_high``, ``meets_target``, ``sure`` (the whole interval agrees with
        ``meets_target``) and ``games``. Where none meets the target, a warning says so and the nearest comes first.

    Examples
    --------
    >>> best = tune("pig", {"target": range(10, 201, 10)}, {"length": 60}, games=10_000).iloc[0]
    >>> int(best["target"]), bool(best["meets_target"])
    (50, True)
    """
    target = check_target(target)
    grid = Grid.of(measuring(Plan.of(game, run), map(str, target)), vary)
    plan, schema = grid.plan, _check(grid, target)
    rows, first_round = [], list[tuple[int, Cell, Tally]]()
    with Workers(**plan.means) as workers:
        goals = _goals(workers, plan, target, schema)
        for players in plan.players:
            if grid.size > LARGEST_RACE:
                entries = search(workers, grid, players, goals, first_round)
            else:
                entries = entries_of(grid, grid.runs(players, grid.cells()), goals)
                play_up_to(workers, entries, 2.0 ** (1 - ROUNDS))
                first_round += [(players, entry.cell, entry.tally) for entry in entries if entry.tally]
            if entries:
                rows += _confirmed(workers, grid, entries, race(workers, entries))
    if not rows:
        raise grid.nothing_valid()
    frame = result_frame(rows, plan.attrs())
    frame = frame if UNFINISHED in target else tidied(frame)
    frame.attrs.update(vary=list(grid.axes), left_out=grid.left_out, games_played=workers.games_played)
    frame.attrs["target"] = {goal.measure: ["min", [goal.low, goal.high], "max"][goal.way + 1] for goal in goals}
    frame.attrs["shares"] = [goal.measure for goal in goals if goal.is_share]
    for sentence, warn in _notes(frame, grid, goals):
        note(frame, sentence, warn)
    if grid.size > LARGEST_RACE:
        note(frame, f"The grid's {grid.size:,} settings were searched, not all played: a better one may exist.")
    for sentence in [*([grid.left_out_note()] if grid.left_out else []), *grid.idle_notes(first_round)]:
        note(frame, sentence, warn=True)
    return frame
