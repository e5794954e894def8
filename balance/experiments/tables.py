"""Games, played or still to play, split into the sets that may be pooled."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from balance.experiments.tallying import measuring, tallies
from balance.playtests import read_playtests
from balance.runs.limits import OR_RECORD, refuse_endless
from balance.runs.progress import waiting
from balance.runs.spec import Plan
from balance.runs.storage.load import load
from balance.runs.workers import Workers
from balance.stats.measures import Measure, Schema, is_win, refuse_unknown
from balance.stats.moments import Values
from balance.stats.tally import Tally
from balance.text.wording import BalanceWarning
from sims.engine.contract.loading import GameLike, built_in_games
from sims.errors import BalanceError

Games = pd.DataFrame | GameLike


@dataclass(frozen=True)
class Table:
    """The games of one player count and one version."""

    keys: dict[str, Any]
    games: pd.DataFrame
    schema: Schema

    def columns(self) -> dict[str, Values]:
        names = [*self.schema.quantities, *self.schema.teams]
        columns = {name: self.games[name].to_numpy(float, na_value=np.nan) for name in names}
        for name in _role_columns(self.keys["players"]) if self.schema.roles else ():
            columns[name] = (
                self.games[name].astype("category").cat.set_categories(self.schema.roles).cat.codes.to_numpy()
            )
        return columns

    def tally(self) -> Tally:
        return Tally.of(self.schema, self.columns())


def _has_seated(frame: pd.DataFrame) -> bool:
    """A simulated game's own column of that name is just a column."""
    return "seated" in frame and "bots" not in frame.attrs and pd.api.types.infer_dtype(frame["seated"]) == "boolean"


def seated_games(frame: pd.DataFrame) -> NDArray[np.bool_]:
    """Which games have their seats in turn order. In the others of a log, k is only a place in a list."""
    return np.asarray(frame["seated"].ne(False)) if _has_seated(frame) else np.ones(len(frame), np.bool_)


def no_turn_order(attrs: Mapping[Any, Any]) -> str:
    how = attrs.get("turn_order", "Add a column 'Seat', with 1 for the player who went first.")
    return f"{attrs.get('file', 'This log')} doesn't give the turn order, so it can't show which seat wins. {how}"


def _only_real_seats(games: pd.DataFrame, seated: NDArray[np.bool_]) -> pd.DataFrame:
    per_seat = [name for name in games if re.fullmatch(r".+_[0-9]+", str(name))]
    if not seated.any():
        return games.drop(columns=per_seat)
    return games.assign(**{str(name): games[name].where(seated) for name in per_seat})


def _role_columns(players: int) -> list[str]:
    return [f"role_{seat + 1}" for seat in range(players)]


def _schema(games: pd.DataFrame, players: int, attrs: Mapping[Any, Any]) -> Schema:
    quantities, shares, teams = [], set(), []
    for name, column in games.items():
        if not isinstance(name, str) or not pd.api.types.is_numeric_dtype(column):
            continue
        measure = Measure.of(name)
        if name in ("players", "version") or measure.seat > players or measure.kind == "role":
            continue
        if measure.kind == "team":
            teams.append(name)
        elif name not in attrs.get("labels", ()) and (is_win(name) or column.count()):
            quantities.append(name)
            undeclared = "shares" not in attrs and column.dropna().between(0, 1).all()
            by_look = (
                undeclared and not measure.seat and (name.endswith("_share") or column.dropna().isin([0, 1]).all())
            )
            if is_win(name) or name in attrs.get("shares", ()) or pd.api.types.is_bool_dtype(column) or by_look:
                shares.add(name)
    seats = _role_columns(players) if set(_role_columns(players)) <= set(games) else []
    roles = dict.fromkeys(role for name in seats for role in games[name].astype("category").cat.categories)
    return Schema(tuple(quantities), frozenset(shares), tuple(teams), tuple(roles))


def _refuse_nonsense(frame: pd.DataFrame) -> None:
    """A frame that was made by hand may hold anything."""
    for name in frame.columns[frame.columns.duplicated()]:
        raise BalanceError(f"The frame has two columns called {name}. Drop or rename one.")
    players = frame["players"]
    whole = pd.api.types.is_integer_dtype(players) or (pd.api.types.is_float_dtype(players) and not (players % 1).any())
    if not whole or players.min() < 1:
        raise BalanceError("The players column must hold each game's player count, as a whole number.")
    for name in filter(is_win, map(str, frame.columns)):
        wins = frame[name]
        if wins.count() and (not pd.api.types.is_numeric_dtype(wins) or wins.min() < 0 or wins.max() > 1):
            raise BalanceError(
                f"{name} must hold numbers from 0 to 1: 1 for a win, 0 for a loss, 0.5 for a tie of two."
            )


def _warn_of_repeats(frame: pd.DataFrame) -> None:
    """pandas keeps `attrs` through a concat only if they are equal, which makes the parts one and the same run."""
    if {"seed", "games"} <= frame.attrs.keys() and (
        len(frame) > sum(frame.attrs["games"]) or (frame.index.name == "game" and frame.index.has_duplicates)
    ):
        warnings.warn(
            "Some games are in this frame more than once, so its intervals are too narrow and its verdicts too sure. "
            "The same seed gives the same games: for more, raise games= or give each run its own seed=.",
            BalanceWarning,
            stacklevel=5,
        )


def tables_of(frame: pd.DataFrame, measures: Iterable[str] = (), by_seat: bool = True) -> Iterator[Table]:
    """Versions are told apart whenever a frame has more than one.

    With `by_seat`, games that have no turn order say nothing of any seat. Without, they keep their columns, for
    questions about roles and people.
    """
    if not isinstance(frame, pd.DataFrame) or "players" not in frame:
        raise BalanceError(
            "This takes a frame of games with a players column, as simulate, load and read_playtests give."
        )
    if "measure" in frame and "estimate" in frame:
        raise BalanceError("This takes a frame of games, not a summary of them. Use simulate in place of estimate.")
    if frame.empty or frame["players"].isna().any():
        raise BalanceError("The frame has no games." if frame.empty else "Some games have no player count.")
    _refuse_nonsense(frame)
    _warn_of_repeats(frame)
    has_versions = "version" in frame and frame["version"].nunique(dropna=False) > 1
    keys = ["players", "version"] if has_versions else ["players"]
    played = list(frame.attrs.get("players", ()))  # a run's counts keep the order that they were asked for in
    groups: list[tuple[Any, pd.DataFrame]] = list(frame.groupby(keys, dropna=False, observed=True))
    for values, games in sorted(groups, key=lambda group: played.index(n) if (n := group[0][0]) in played else 0):
        named: dict[str, Any] = dict(zip(keys, values, strict=True))
        named["players"] = int(named["players"])
        seated = seated_games(games)
        games = _only_real_seats(games, seated) if by_seat and not seated.all() else games
        schema = _schema(games.drop(columns="seated") if _has_seated(games) else games, named["players"], frame.attrs)
        yield Table(named, games, replace(schema, is_seated=by_seat or bool(seated.all())).asking(measures))


@dataclass(frozen=True)
class Counted:
    attrs: Mapping[Any, Any]  # for the result to carry on
    tables: list[tuple[dict[str, Any], Tally]]


def stored_games(games: Games) -> pd.DataFrame | None:
    """Games that were already played: a frame, a recorded folder or a log. None if a game was named."""
    if isinstance(games, pd.DataFrame):
        return games
    if not isinstance(games, str | os.PathLike) or games in built_in_games():
        return None
    path = Path(games).expanduser()
    if os.path.isdir(path):
        return None if (path / "__init__.py").exists() else load(path)
    return read_playtests(path) if path.suffix.lower() not in ("", ".py") else None


def counted(
    games: Games,
    run: Mapping[str, Any],
    measures: Sequence[str] = (),
    check: Callable[[int, Schema], None] = lambda players, schema: None,
    by_seat: bool = True,
) -> Counted:
    """The door for a frame and a game alike. `check` may refuse a player count's columns before any game is played."""
    if (frame := stored_games(games)) is not None:
        for name in (name for name, value in run.items() if value is not None):
            raise BalanceError(f"These games were already played, so {name}= can't change them. Give it with a game.")
        with waiting("Adding up the games"):
            tables = list(tables_of(frame, measures, by_seat))
            for table in tables:
                check(table.keys["players"], table.schema)
            refuse_unknown(measures, (table.schema for table in tables))
            return Counted(frame.attrs, [(table.keys, table.tally()) for table in tables])
    assert not isinstance(games, pd.DataFrame)
    plan = measuring(Plan.of(games, run), measures)
    runs = plan.runs()
    for each in runs:
        check(each.players, Schema.of(each))
    refuse_unknown(measures, (Schema.of(each, measures) for each in runs), plan.game.name)
    refuse_endless(plan, runs, OR_RECORD)
    with Workers(**plan.means) as workers:
        keys = [{"players": players} for players in plan.players]
        return Counted(plan.attrs(), list(zip(keys, tallies(workers, runs, measures), strict=True)))
