"""What the controls ask for at one moment, and the stages in which it is answered."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from balance.experiments.tables import tables_of
from balance.runs.frames import simulate
from balance.runs.spec import Plan, default_bot
from balance.stats.measures import Measure, main_measure
from balance.stats.tally import Tally
from balance.text.wording import measure_name, mid_sentence
from sims.engine.contract.game import Game
from sims.engine.contract.loading import reference
from sims.engine.runtime.results import outputs

FIRST_STAGE = 1000
FEWEST_GAMES = 20  # intervals hold from here up


def stages(games: int) -> list[int]:
    """The games behind each drawing. They are fixed beforehand: stopping when a verdict looks clear would bias it.

    >>> stages(100_000), stages(500)
    ([1000, 10000, 100000], [50, 500])
    """
    sizes = [games]
    while sizes[0] // 10 >= FEWEST_GAMES and (sizes[0] > FIRST_STAGE or len(sizes) < 3):
        sizes.insert(0, sizes[0] // 10)
    return sizes


def tally_of(frame: pd.DataFrame) -> Tally:
    return next(tables_of(frame)).tally()


def games_a_point(games: int, is_last: bool = True) -> int:
    """For work that plays many settings, where the verdict plays `games`."""
    return max(games // 5, min(games, FEWEST_GAMES * 5 if is_last else FEWEST_GAMES))


@dataclass(frozen=True)
class Question:
    game: Game
    players: int
    bots: tuple[str, ...]
    rules: Mapping[str, Any]
    games: int | None
    seed: int
    feel: bool
    means: Mapping[str, Any] = field(compare=False)

    @property
    def is_contest(self) -> bool:
        return not self.game.cooperative and self.players > 1

    @property
    def chosen_bots(self) -> Any:
        """None for the usual ones, in whose place a search may seat stronger players."""
        return None if set(self.bots) in ({"random"}, {default_bot(self.game)}) else self._deciding()["bots"]

    @property
    def main_measure(self) -> str:
        return main_measure(outputs(self.game, self.players))

    def measure_title(self, name: str) -> str:
        """A game's own column goes by its sentence."""
        docs = {column.name: mid_sentence(column.doc.rstrip(".")) for column in self.game.columns}
        roles = {each.name: each for each in map(Measure.of_role, self.game.roles)}
        return docs.get(name) or measure_name(roles.get(name, name))

    def _deciding(self) -> dict[str, Any]:
        """The keywords that decide the result."""
        keywords: dict[str, Any] = {"players": self.players}
        if self.game.has_decisions:
            keywords["bots"] = list(self.bots) if len(set(self.bots)) > 1 else self.bots[0]
        optional = {"rules": dict(self.rules), "games": self.games, "seed": self.seed, "feel": self.feel}
        return keywords | {name: value for name, value in optional.items() if value}

    def keywords(self, **others: Any) -> dict[str, Any]:
        return {**self._deciding(), **self.means, "progress": None, **others}

    def plan(self, **others: Any) -> Plan:
        return Plan.of(self.game, self.keywords(**others))

    def total(self) -> int:
        """The games behind the final verdict."""
        return self.games or self.plan().run(self.players).games

    def changed(self, changes: Mapping[str, Any]) -> "Question":
        """The same with other rules at this player count."""
        here = {key: {self.players: value} for key, value in changes.items()}
        return replace(self, rules=self.plan().rules.changed(here).as_given())

    def played(self, games: int | None = None) -> pd.DataFrame:
        return simulate(self.game, **self.keywords(games=games or self.games))

    @property
    def call(self) -> str:
        keywords = ", ".join(f"{name}={value!r}" for name, value in self._deciding().items())
        return f"balance.simulate({reference(self.game)!r}, {keywords})"


@dataclass(frozen=True)
class Stage:
    """One step of an answer. `frame` has the most games played so far, which may be more than `games`.

    A rough one, played before the game is compiled, knows no `total`.
    """

    question: Question
    frame: pd.DataFrame
    games: int
    total: int | None

    @cached_property
    def tally(self) -> Tally:
        return tally_of(self.frame)

    @property
    def is_rough(self) -> bool:
        return self.total is None

    @property
    def is_last(self) -> bool:
        return self.games == self.total

    @property
    def games_a_point(self) -> int:
        return games_a_point(self.games, self.is_last)
