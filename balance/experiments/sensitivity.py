"""`sensitivity`: what the results owe to readings of the rulebook and to assumptions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import pandas as pd

from balance.experiments.compare import change_rows
from balance.experiments.result_info import described, result_frame
from balance.experiments.summary import Measures
from balance.experiments.tallying import measuring, paired_tallies
from balance.runs.limits import refuse_endless
from balance.runs.rules import RuleSet
from balance.runs.spec import Plan, Run, RunOptions
from balance.runs.workers import Workers
from balance.stats.intervals import TOLERANCE, checked_tolerance, is_beyond, is_within, room_around
from balance.stats.measures import GAP, Schema, main_measure, measure_names, refuse_unknown
from balance.stats.pairing import PairedTally
from balance.stats.verdicts import Verdict, judge_seats
from balance.text.wording import measure_name, note, setting_text
from sims.engine.contract.loading import GameLike
from sims.engine.contract.parameters import GUESSES, Value
from sims.errors import BalanceError, GameError, listing, players_text

HOLDS, UNSURE, FAILS = "holds", "undecided", "fails"


@dataclass(frozen=True)
class Guess:
    """Another plausible value of one `reading` or `assumed` parameter."""

    name: str
    value: Value

    def __str__(self) -> str:
        return setting_text({self.name: self.value})


def other_guesses(rules: RuleSet, players: int) -> Iterator[Guess]:
    for name, parameter in rules.game.parameters.items():
        if parameter.origin in GUESSES and name not in rules.counted:
            default, now = parameter.default_for(players), rules.value(name, players)
            # Where seats differ, as with one child at the table, the guess is about the seats that were set.
            seats = (
                [f"{name}_{n}" for n, each in enumerate(now, 1) if each != default] if isinstance(now, tuple) else []
            )
            for key in seats or [name]:
                values = [*parameter.alternatives(players), *([] if seats else [default])]
                yield from (Guess(key, value) for value in values if value != rules.value(key, players))


def under(run: Run, changes: Mapping[str, Any]) -> Run | None:
    """`run` with some rules changed, or None if that isn't a valid game."""
    try:
        changed = replace(run, setting=RuleSet(run.game, run.setting).changed(changes).setting(run.players))
        changed.rules  # noqa: B018
    except GameError:
        raise
    except BalanceError:
        return None
    return changed


def _claim(verdict: Verdict) -> str:
    return f"seat {verdict.worst.who} {verdict.worst.verdict}" if verdict.status == "unfair" else verdict.status


def survival(before: Verdict, after: Verdict) -> str:
    """Whether the verdict on the seats in `before` is still so in `after`."""
    was: str = before.status
    now: str = after.status
    if was == "unfair":
        was, now = before.worst.verdict, after.sides[before.sides.index(before.worst)].verdict
    return UNSURE if "undecided" in (was, now) else HOLDS if now == was else FAILS


def _steadiness(pair: PairedTally, measure: str, tolerance: float) -> str:
    """With no seats to judge, the result holds if the measure stays about where it was."""
    is_share, change = pair.before.schema.is_share(measure), pair.change(measure)
    room = room_around(pair.before.interval(measure).estimate, is_share, tolerance)
    return FAILS if is_beyond(change, room) else HOLDS if is_within(change, room) else UNSURE


def _sentence(players: int, claim: str, outcomes: Sequence[tuple[Guess, str]]) -> str:
    start = f"With {players_text(players)}, {claim}"
    failed, unsure = ([guess for guess, outcome in outcomes if outcome == word] for word in (FAILS, UNSURE))
    if failed:
        return f"{start} does not survive {listing(failed, 'or', most=8)}."
    if unsure:
        return f"{start} fails under none of the other values tried, but is undecided under {listing(unsure, most=8)}."
    return f"{start} survives all {len(outcomes)} other values tried, one at a time."


def sensitivity(
    game: GameLike, *, measures: Measures = None, tolerance: float = TOLERANCE, **run: Unpack[RunOptions]
) -> pd.DataFrame:
    """Try the other plausible values of each ``reading`` and ``assumed`` parameter, one at a time.

    Parameters
    ----------
    game : str or path
    measures : str or list of str, optional
        Only these measures. The first ranks the parameters; unless given, ``seat_gap`` does.
    tolerance : float
        As for `seat_advantage`.
    **run
        As for `simulate`. Values under ``[counted]`` in a rules file are no guesses, and are left alone.

    Returns
    -------
    pandas.DataFrame
        ``parameter, value``, then as `compare`, with the largest mover first; and ``verdict``, which says whether the
        verdict on the seats ``holds``, ``fails`` or is ``undecided`` under that value. ``attrs["survives"]`` is True
        if it holds under all, False if it fails under any, and else None.

    Examples
    --------
    >>> sensitivity("pig", games=100).attrs["notes"]
    ['Pig has no reading or assumption left to vary.']
    """
    names, tolerance = measure_names(measures), checked_tolerance(tolerance)
    plan = measuring(Plan.of(game, run), names)
    bases = plan.runs()
    refuse_unknown(names, (Schema.of(base, names) for base in bases), plan.game.name)
    tried = [{g: under(base, {g.name: g.value}) for g in other_guesses(plan.rules, base.players)} for base in bases]
    groups = [[base, *filter(None, runs.values())] for base, runs in zip(bases, tried, strict=True)]
    refuse_endless(plan, [each for runs in groups for each in runs])
    with Workers(**plan.means) as workers:
        results = paired_tallies(workers, groups, names)
    ranking = names[0] if names else main_measure(bases[0].outputs)
    rows, notes = [], []
    for base, runs, pairs in zip(bases, tried, results, strict=True):
        outcomes, claim = [], f"the value of {measure_name(ranking)}"
        for guess, pair in zip([guess for guess in runs if runs[guess]], pairs, strict=True):
            if GAP in pair.measures:
                before, after = (judge_seats(side, tolerance) for side in (pair.before, pair.after))
                outcomes.append((guess, survival(before, after)))
                claim = f'the verdict "{_claim(before)}"'
            else:
                outcomes.append((guess, _steadiness(pair, ranking, tolerance)))
            keys = {"parameter": guess.name, "value": guess.value, "players": base.players}
            order = [ranking, *(names or pair.measures)]
            rows += [row | {"verdict": outcomes[-1][1]} for row in change_rows(keys, pair, order)]
        notes += [_sentence(base.players, claim, outcomes)] if outcomes else []
        if invalid := [guess for guess in runs if not runs[guess]]:
            notes.append(f"With {players_text(base.players)}, {listing(invalid)} can't make a game, and went untried.")
    frame = _ranked(rows, plan, ranking)
    described(frame, ((base.players, pairs[0].before) for base, pairs in zip(bases, results, strict=True) if pairs))
    for sentence in notes or [f"{plan.game.title} has no reading or assumption left to vary."]:
        note(frame, sentence)
    return frame


def _ranked(rows: list[dict[str, Any]], plan: Plan, ranking: str) -> pd.DataFrame:
    moved: dict[tuple[str, str], float] = {}
    for row in rows:
        if row["measure"] == ranking and not pd.isna(row["change"]):
            for key in ((row["parameter"], ""), (row["parameter"], repr(row["value"]))):
                moved[key] = max(moved.get(key, 0.0), abs(row["change"]))

    def rank(row: dict[str, Any]) -> tuple[float, str, float]:
        name = row["parameter"]
        return -moved.get((name, ""), 0.0), name, -moved.get((name, repr(row["value"])), 0.0)

    rows = sorted(rows, key=rank)
    columns = ["parameter", "value", "players", "measure", "before", "after", "change", "low", "high", "games"]
    frame = result_frame(rows, plan.attrs(), [*columns, "verdict"])
    frame["value"] = pd.Series([row["value"] for row in rows], dtype=object)
    outcomes = set(frame["verdict"])
    frame.attrs.update(
        measures=[ranking], survives=False if FAILS in outcomes else None if UNSURE in outcomes else True
    )
    return frame
