"""A frame of games, split into the sets that may be pooled."""

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from balance.stats.moments import Values
from balance.stats.tally import Schema, Tally, is_win
from balance.text.wording import BalanceWarning
from sims.errors import BalanceError

_CARRIED = "game title source file release players bots rules seed has_decisions length_unit caveat"


@dataclass(frozen=True)
class Table:
    """The games of one player count and one version."""

    keys: dict[str, Any]
    games: pd.DataFrame
    schema: Schema

    def columns(self) -> dict[str, Values]:
        names = [*self.schema.quantities, *self.schema.teams]
        return {name: self.games[name].to_numpy(float, na_value=np.nan) for name in names}

    def tally(self) -> Tally:
        return Tally.of(self.schema, self.columns())


def _schema(games: pd.DataFrame, players: int, attrs: Mapping[Any, Any]) -> Schema:
    quantities, shares, teams = [], set(), []
    for name, column in games.items():
        if not isinstance(name, str) or not pd.api.types.is_numeric_dtype(column):
            continue
        seated = re.fullmatch(r"(score|win|role|team)_(\d+)", name)
        if name in ("players", "version") or (seated and int(seated[2]) > players):
            continue
        if seated and seated[1] in ("role", "team"):
            teams += [name] * (seated[1] == "team")
        elif name not in attrs.get("labels", ()) and (is_win(name) or column.count()):
            quantities.append(name)
            undeclared = "shares" not in attrs and column.dropna().between(0, 1).all()
            by_look = undeclared and not seated and (name.endswith("_share") or column.dropna().isin([0, 1]).all())
            if is_win(name) or name in attrs.get("shares", ()) or pd.api.types.is_bool_dtype(column) or by_look:
                shares.add(name)
    return Schema(tuple(quantities), frozenset(shares), teams=tuple(teams))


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
            stacklevel=4,
        )


def tables_of(frame: pd.DataFrame, measures: Iterable[str] = ()) -> Iterator[Table]:
    """Versions are told apart whenever a frame has more than one."""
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
    keys = ["players", *["version"] * ("version" in frame and frame["version"].nunique(dropna=False) > 1)]
    played = list(frame.attrs.get("players", ()))  # a run's counts keep the order that they were asked for in
    groups: list[tuple[Any, pd.DataFrame]] = list(frame.groupby(keys, dropna=False, observed=True))
    for values, games in sorted(groups, key=lambda group: played.index(n) if (n := group[0][0]) in played else 0):
        named: dict[str, Any] = dict(zip(keys, values, strict=True))
        named["players"] = int(named["players"])
        yield Table(named, games, _schema(games, named["players"], frame.attrs).asking(measures))


def result_frame(rows: list[Any], attrs: Mapping[Any, Any], columns: list[str] | None = None) -> pd.DataFrame:
    """A result that remembers which game and bots it speaks of."""
    frame = pd.DataFrame(rows, columns=columns)
    frame.attrs.update({name: attrs[name] for name in _CARRIED.split() if name in attrs})
    return frame
