"""What a run is: the keywords that every function shares, checked before anything is played."""

from __future__ import annotations

import contextlib
import itertools
import numbers
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, TypedDict

from balance.runs.cost import default_games
from balance.runs.made_bots import MAKERS, data_bot_name, maker_of
from balance.runs.memory import within_memory
from balance.runs.progress import waiting
from balance.runs.release import RELEASE
from balance.runs.rules import RuleSet, RulesLike, Setting
from sims.engine.contract.game import Game
from sims.engine.contract.loading import GameLike, load_game, reference
from sims.engine.contract.repairs import all_parameters, repaired, unrepaired
from sims.engine.runtime.bots import Bot, register, registered
from sims.engine.runtime.results import Output, outputs
from sims.errors import BalanceError, listing, players_text, unknown

MOST_GAMES = 10**12
MOST_SIMULATIONS = 10**7
MOST_WORKERS = 1024
FRESH = 2**41  # game numbers from here on are kept for confirming a choice that was made on earlier ones
BotLike = str | os.PathLike[str] | Bot


class RunOptions(TypedDict, total=False):
    games: float | None
    players: int | Iterable[int] | None
    bots: BotLike | Sequence[BotLike] | None
    rules: RulesLike
    seed: int
    feel: bool
    workers: int | None
    executor: Any
    progress: bool | None


@lru_cache(maxsize=64)
def _rules_of(game: Game, players: int, setting: tuple[tuple[str, Any], ...]) -> Any:
    """Rules are frozen, so the many runs of a search can share them. With a large card sheet they are slow to make."""
    return game.make_rules(players, dict(setting))


@dataclass(frozen=True)
class Run:
    """Games `first` onward, at one player count and one setting. `bots` and `banned` go seat by seat."""

    game: Game
    players: int
    bots: tuple[str, ...]
    setting: Setting
    games: int
    seed: int = 0
    first: int = 0
    feel: bool = False
    banned: tuple[int | None, ...] = ()

    def __post_init__(self) -> None:
        """Only a run that uses a repair plays the twin that has them."""
        game = unrepaired(self.game)
        vars(self)["game"] = repaired(game) if self.setting.keys() - game.parameters.keys() else game

    @cached_property
    def rules(self) -> Any:
        if "derive" in self.game.hooks:  # it may read a file that has changed
            return self.game.make_rules(self.players, self.setting)
        return _rules_of(self.game, self.players, tuple(self.setting.items()))

    @cached_property
    def outputs(self) -> list[Output]:
        return outputs(self.game, self.players, self.feel)

    @property
    def has_rivals(self) -> bool:
        return self.players > 1 and not self.game.cooperative

    def seated(self, workers: Any = None) -> tuple[str, ...]:
        """The bots as the engine names them. One that is made for a run is made now, unless it was before."""
        if "_seated" not in vars(self):
            makers = {name: maker for name in self.bots if (maker := maker_of(self.game, name))}
            made = {name: register(maker(self, workers)) for name, maker in makers.items()}
            vars(self)["_seated"] = tuple(made.get(name, name) for name in self.bots)
        names: tuple[str, ...] = vars(self)["_seated"]
        return names

    def __getstate__(self) -> dict[str, Any]:
        """With the data of its bots, so that they travel to other processes."""
        travelling = {"_seated": self.seated(), "_bots": list(filter(None, map(registered, set(self.seated()))))}
        return (
            {name: getattr(self, name) for name in self.__dataclass_fields__}
            | travelling
            | {"game": unrepaired(self.game)}
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        for bot in state.pop("_bots"):
            register(bot)
        vars(self).update(state)
        self.__post_init__()


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not low <= value <= high or value % 1:  # type: ignore[operator]
        raise BalanceError(f"{name} can't be {value!r}: it takes a whole number from {low:,} to {high:,}.")
    return int(value)  # type: ignore[call-overload,no-any-return]


def player_counts(game: Game, players: object) -> tuple[int, ...]:
    if players is None:
        return (game.default_players,)
    several = isinstance(players, Iterable) and not isinstance(players, str | Mapping)
    counts: list[Any] = list(itertools.islice(players, 1000)) if several else [players]  # type: ignore[call-overload]
    for count in counts or [players]:
        if isinstance(count, bool) or not isinstance(count, numbers.Real) or count not in game.players:
            raise BalanceError(f"players can't be {count!r}: {game.name} is for {listing(game.players, 'or')}.")
    return tuple(dict.fromkeys(map(int, counts)))


def default_bot(game: Game) -> str:
    return "heuristic" if "heuristic" in game.bots else "random"


def bot_name(game: Game, bot: object) -> str:
    name = bot.strip() if isinstance(bot, str) else ""
    if name != "random" and name not in game.bots and (with_data := data_bot_name(game, bot)):
        return with_data
    if "," in name:
        raise BalanceError(f"bots can't be {bot!r}. Give several as a list: {[n.strip() for n in name.split(',')]}.")
    if name == "random" or name in game.bots or name in MAKERS:
        return name
    if not name.startswith("mcts"):
        raise BalanceError(unknown("bot", bot, ["random", *game.bots, "mcts:N", *MAKERS], game.name))
    found = re.fullmatch(r"mcts: ?([0-9]{1,9})", name)
    if not found or not 1 <= int(found[1]) <= MOST_SIMULATIONS:
        raise BalanceError(f"bots can't be {bot!r}: write mcts:N, with 1 to {MOST_SIMULATIONS:,} simulations a move.")
    if not game.has_decisions:
        warnings.warn(f"{game.name} has no decisions, so every bot plays it alike.", stacklevel=2)
    return f"mcts:{int(found[1])}"


def bot_names(game: Game, bots: object) -> tuple[str, ...]:
    if bots is None:
        return (default_bot(game),)
    if isinstance(bots, set | frozenset):
        raise BalanceError("bots can't be a set, which has no order. Give a list, in square brackets.")
    names = list(bots) if isinstance(bots, Iterable) and not isinstance(bots, str | Mapping) else [bots]
    return tuple(bot_name(game, name) for name in names or [bots])


@dataclass(frozen=True)
class Plan:
    """A call's game and keywords, checked."""

    game: Game
    players: tuple[int, ...]
    bots: tuple[str, ...]
    rules: RuleSet
    games: int | None = None
    seed: int = 0
    feel: bool = False
    means: Mapping[str, Any] = field(default_factory=dict)  # workers, executor and progress, which change no result

    @classmethod
    def of(cls, game: GameLike, options: Mapping[str, Any]) -> Plan:
        for name in options.keys() - RunOptions.__annotations__.keys():
            loaded = load_game(game)
            if name in all_parameters(loaded):
                raise BalanceError(f"{name} is a rule. Give it as rules={{{name!r}: {options[name]!r}}}.")
            raise BalanceError(unknown("keyword", name, RunOptions.__annotations__))
        given = {name: value for name, value in options.items() if value is not None}
        for name in ("feel", "progress"):
            if given.get(name, False) not in (True, False):
                raise BalanceError(f"{name} can't be {given[name]!r}: it takes True or False.")
        if "workers" in given:
            given["workers"] = whole_number("workers", given["workers"], 1, MOST_WORKERS)
        if "executor" in given and not hasattr(given["executor"], "submit"):
            raise BalanceError(
                "executor takes a Dask Client or a concurrent.futures executor. Leave it out for threads."
            )
        loaded = load_game(game)
        return cls(
            loaded,
            player_counts(loaded, given.get("players")),
            bot_names(loaded, given.get("bots")),
            RuleSet.of(loaded, given.get("rules")),
            whole_number("games", given["games"], 1, MOST_GAMES) if "games" in given else None,
            whole_number("seed", given.get("seed", 0), 0, 2**63 - 1),
            bool(given.get("feel")),
            {name: given[name] for name in ("workers", "executor", "progress") if name in given},
        )

    def with_bots(self, bots: object) -> Plan:
        return replace(self, bots=bot_names(self.game, bots))

    def changed(self, changes: RulesLike) -> Plan:
        return replace(self, rules=self.rules.changed(changes))

    def run(self, players: int, games: int | None = None) -> Run:
        """The run at one player count. Raises `BalanceError` if the rules can't make a game there."""
        if len(self.bots) not in (1, players):
            raise BalanceError(
                f"bots lists {len(self.bots)} names for {players_text(players)}. Give one, or one a seat."
            )
        bots = self.bots * (players // len(self.bots))
        run = Run(
            self.game, players, bots, self.rules.setting(players), games or self.games or 0, self.seed, 0, self.feel
        )
        rules, _ = run.rules, run.outputs
        if run.games:
            return run
        bots = run.seated()
        with self.getting_ready():
            return replace(run, games=default_games(run.game, rules, bots))

    @contextlib.contextmanager
    def getting_ready(self) -> Iterator[None]:
        """For work before a run's own bar, which may have to check and compile the game."""
        with within_memory(), waiting("Getting the game ready", self.means.get("progress")):
            yield

    def runs(self) -> list[Run]:
        for players in self.players:  # all are checked before the cost of any is measured
            self.run(players, games=1)
        return [self.run(players) for players in self.players]

    def attrs(self) -> dict[str, Any]:
        """What reproduces a result, and what charts and messages say about it."""
        return {
            "game": reference(self.game),
            "title": self.game.title,
            "source_hash": self.game.source.digest,
            "release": RELEASE,
            "players": list(self.players),
            "bots": list(self.bots),
            "rules": self.rules.as_given(),
            "seed": self.seed,
            "feel": self.feel,
            "has_decisions": self.game.has_decisions,
            "length_unit": self.game.length_unit,
            "caveat": self.game.caveat,
        }
