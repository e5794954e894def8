"""Bots as values. Runs and frames name them, and a bot that holds data has a hash of that data in its name."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sims.engine.contract.game import Game
from sims.engine.kernel.records import CALLED, RANDOM, Rules
from sims.engine.memory.records import Block
from sims.engine.runtime.binding import bind

HASH_MARK = "#"
_with_data: dict[str, Bot] = {}


@dataclass(frozen=True, eq=False)
class Bot:
    """A kind and its settings. A bot with weights or tables extends this, and makes a workspace for each job."""

    name: str
    kind: int = CALLED
    simulations: int = 0

    def __str__(self) -> str:
        return label_of(self.name)

    @property
    def seconds_a_move(self) -> float:
        """About what a move costs beyond the game's own code, if the bot holds data."""
        return 0.0

    def require_fit(self, game: Game) -> None:
        """Raises `BalanceError` if the bot's data is for another game."""

    def programs(self, game: Game) -> dict[str, Any]:
        """The entry points of its record's `program` and `evaluator`."""
        return {"program": bind(game).search} if self.simulations else {}

    def workspace(self, game: Game, rules: Rules) -> Block | int:
        return 0


def label_of(name: str) -> str:
    """
    >>> label_of("learned#3fa9c1")
    'learned'
    """
    return name.partition(HASH_MARK)[0]


def register(bot: Bot) -> str:
    """Let runs name `bot`."""
    return _with_data.setdefault(bot.name, bot).name


def registered(name: str) -> Bot | None:
    return _with_data.get(name)


def bot_named(game: Game, name: str) -> Bot:
    """`name` must have been checked."""
    if name in game.bots:
        return Bot(name, list(game.bots).index(name))
    return Bot(name, RANDOM) if name == "random" else registered(name) or Bot(name, simulations=simulations_of(name))


def simulations_of(name: str) -> int:
    """
    >>> simulations_of("mcts:200"), simulations_of("heuristic")
    (200, 0)
    """
    return int(name.removeprefix("mcts:")) if name.startswith("mcts:") else 0


def any_search(names: Iterable[str]) -> bool:
    return any(map(simulations_of, names))
