"""`adjusted_advantage`: the seat told apart from the role and the person that sat in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from balance.experiments.advantage import check_seats
from balance.experiments.result_info import result_frame
from balance.experiments.tables import Games, Table, no_turn_order, seated_games, stored_games, tables_of
from balance.playtests.columns.cells import is_anyone
from balance.runs.frames import simulate
from balance.runs.progress import waiting
from balance.runs.spec import RunOptions
from balance.stats.adjustment import FACTORS, Adjusted, Factor, Sitting, adjust
from balance.stats.choice_model import Codes
from balance.stats.intervals import TOLERANCE, checked_tolerance
from balance.stats.verdicts import Side
from balance.text.adjusted import tangle_sentence
from balance.text.wording import note
from sims.errors import BalanceError

MOST_NAMES = {"player": 1000, "role": 200}


@dataclass(frozen=True)
class Tangle:
    """Two things that go together so often that the games can't tell them apart."""

    keys: dict[str, Any]
    one: tuple[Factor, str]
    other: tuple[Factor, str] | None  # None where no single one is to blame
    together: int
    games: int


@dataclass(frozen=True)
class Adjustment:
    sides: list[tuple[dict[str, Any], Factor, Side]]
    tangles: list[Tangle]
    left_out: dict[Factor, int]  # names too rare to be fitted


def adjusted_advantage(frame: Games, tolerance: float = TOLERANCE, **run: Unpack[RunOptions]) -> pd.DataFrame:
    """The win share of each seat, role and person, with the other two held level.

    In a club the host often starts, so raw shares blame the seat for the player. This fits all three together.

    Parameters
    ----------
    frame : pandas.DataFrame, str or path
        Games from `read_playtests`, `simulate` or `load`; a log or folder for those to read; or a game to play.
    tolerance : float
        How far from the fair share still counts as fair: 0.03 is 3 games in 100.
    **run
        For a game to play, as for `simulate`.

    Returns
    -------
    pandas.DataFrame
        ``players, factor, name, win_share, low, high, games, verdict``; with ``version`` if there are several.
        ``factor`` is ``seat``, ``role`` or ``player``, and ``name`` is text, such as ``"1"`` for seat 1. The intervals
        of one factor at one table hold together.

    Warns
    -----
    UserWarning
        Where the games can't tell two of them apart, as when one person always starts. Those are ``undecided``.

    Examples
    --------
    Ana wins three games in four wherever she sits, and she starts four games in five.

    >>> games = pd.DataFrame({"players": 2, "player_1": ["Ana"] * 80 + ["Ben"] * 20})
    >>> games["player_2"] = ["Ben"] * 80 + ["Ana"] * 20
    >>> games["win_1"] = [1, 1, 1, 0] * 20 + [0, 0, 0, 1] * 5
    >>> games["win_2"] = 1 - games["win_1"]
    >>> adjusted_advantage(games)[["factor", "name", "win_share", "verdict"]].round(2)
       factor name  win_share      verdict
    0    seat    1       0.50    undecided
    1    seat    2       0.50    undecided
    2  player  Ana       0.75     favoured
    3  player  Ben       0.25  handicapped
    """
    tolerance = checked_tolerance(tolerance)
    games = stored_games(frame)
    for name in (name for name, value in run.items() if value is not None and games is not None):
        raise BalanceError(f"These games were already played, so {name}= can't change them. Give it with a game.")
    if games is None:
        assert not isinstance(frame, pd.DataFrame)
        games = simulate(frame, **run)
    found = adjustment_of(games, tolerance)
    if not found.sides:
        reason = "No finished game here has two or more players."
        raise BalanceError(
            reason if seated_games(games).any() else f"{no_turn_order(games.attrs)} It has no roles or names either."
        )
    rows = [
        {**keys, "factor": factor, "name": str(side.who)}
        | dict(zip(("win_share", "low", "high", "games"), side.share, strict=True))
        | {"verdict": side.verdict}
        for keys, factor, side in found.sides
    ]
    result = result_frame(rows, games.attrs)
    fair = {str(keys["players"]): side.fair for keys, _, side in reversed(found.sides)}
    result.attrs.update(tolerance=tolerance, fair_share=fair, notes=[])
    for tangle in found.tangles:
        note(result, tangle_sentence(tangle.keys, tangle.one, tangle.other, tangle.together, tangle.games), warn=True)
    if not seated_games(games).all():
        note(
            result,
            f"{(~seated_games(games)).sum():,} of {len(games):,} games have no turn order, and say nothing of seats.",
        )
    for factor, count in found.left_out.items():
        note(result, f"The {count:,} rarest {factor}s have no rows, and count as average.")
    return result


def adjustment_of(games: pd.DataFrame, tolerance: float = TOLERANCE) -> Adjustment:
    tables = []
    for table in tables_of(games, by_seat=False):
        check_seats(table.keys["players"], table.schema)
        wins = table.games[table.schema.wins].to_numpy(float, na_value=np.nan)
        if table.keys["players"] > 1 and (decided := wins.sum(axis=1) > 0).any():
            tables.append(Table(table.keys, table.games[decided], table.schema))
    if not tables:
        return Adjustment([], [], {})
    found = {factor: _names(tables, factor) for factor in FACTORS[1:]}
    names = {factor: sorted(own[: MOST_NAMES[factor]], key=str) for factor, own in found.items()}
    versions = list(dict.fromkeys(str(table.keys.get("version")) for table in tables))
    sittings = [_sitting(table, names, versions.index(str(table.keys.get("version")))) for table in tables]
    names["seat"] = list(range(1, max(table.keys["players"] for table in tables) + 1))
    with waiting("Fitting seats, roles and people"):
        shares = list(adjust(sittings))
    sides = []
    for each in shares:
        who = names[each.factor][each.code]
        # Only a guess at how large effects are could split what the games don't.
        share = each.share._replace(low=min(each.share.low, each.fair), high=max(each.share.high, each.fair))
        side = Side(
            who if each.factor == "seat" else str(who), share if each.is_tangled else each.share, each.fair, tolerance
        )
        sides.append((tables[each.sitting].keys, each.factor, side))
    tangles = [
        tangle
        for index, (table, sitting) in enumerate(zip(tables, sittings, strict=True))
        for tangle in _tangles(
            table, sitting, [own for own in shares if own.sitting == index and own.is_tangled], names
        )
    ]
    left_out = {factor: len(own) - len(names[factor]) for factor, own in found.items() if len(own) > len(names[factor])}
    return Adjustment(sides, tangles, left_out)


def _columns(table: Table, kind: str) -> list[str]:
    names = [f"{kind}_{seat + 1}" for seat in range(table.keys["players"])]
    return names if set(names) <= set(table.games) else []


def _names(tables: Sequence[Table], factor: Factor) -> list[Any]:
    """The commonest first."""
    cells = [table.games[name].astype(object) for table in tables for name in _columns(table, factor)]
    names = pd.concat(cells).value_counts().index if cells else ()
    return [name for name in names if name != "" and not (factor == "player" and is_anyone(str(name)))]


def _sitting(table: Table, names: dict[Factor, list[Any]], version: int) -> Sitting:
    games, seats = table.games, np.arange(table.keys["players"])
    codes: dict[Factor, Codes] = {"seat": np.where(seated_games(games)[:, None], seats, -1)}
    for factor, known in names.items():
        found = [pd.Index(known, object).get_indexer(games[name].astype(object)) for name in _columns(table, factor)]  # type: ignore[arg-type]
        codes[factor] = np.column_stack(found) if found else np.full((len(games), len(seats)), -1)
    side = np.broadcast_to(seats, codes["seat"].shape)
    if teams := _columns(table, "team"):
        team = games[teams].to_numpy(float, na_value=np.nan)
        same = (team[:, :, None] == team[:, None, :]) | np.eye(len(seats), dtype=bool)
        is_first = same.argmax(axis=2) == seats
        side = np.take_along_axis(is_first.cumsum(axis=1) - 1, same.argmax(axis=2), axis=1)
    return Sitting(codes, side, games[table.schema.wins].to_numpy(float), version)


def _tangles(table: Table, sitting: Sitting, tangled: list[Adjusted], names: dict[Factor, list[Any]]) -> list[Tangle]:
    """Each pair that mostly goes together; or, with no such pair, the first that is tangled."""
    found = []
    for each in tangled:
        own = sitting.codes[each.factor] == each.code
        partners = [
            (int(uses.max()), factor, str(names[factor][uses.argmax()]))
            for factor in FACTORS[FACTORS.index(each.factor) + 1 :]
            if (uses := np.bincount(sitting.codes[factor][own & (sitting.codes[factor] >= 0)])).any()
        ]
        if partners and (best := max(partners))[0] > max(0.7 * own.sum(), 1):
            one = each.factor, str(names[each.factor][each.code])
            found.append(Tangle(table.keys, one, best[1:], best[0], int(own.sum())))
    found.sort(key=lambda tangle: -tangle.together)
    vague = [Tangle(table.keys, (own.factor, str(names[own.factor][own.code])), None, 0, 0) for own in tangled[:1]]
    return found[:4] or vague
