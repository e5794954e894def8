"""The bots that were learned or found: data that a program of the kernel plays."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from balance.learning import bot_files
from balance.learning.brain import Brain, aligned_copy, as_block
from balance.learning.lens import RANGES, SETTINGS, Lens, aim_in, blank_lens
from balance.runs.made_bots import FINDERS, MAKERS
from balance.runs.spec import MOST_SIMULATIONS, whole_number
from sims.engine.compiler.vectors import LANES
from sims.engine.contract.game import Game
from sims.engine.contract.repairs import unrepaired
from sims.engine.kernel.learning.learned import evaluate_learned, play_learned
from sims.engine.kernel.learning.rules import ALWAYS, GREEDY, Rule, Rulebook, play_rules
from sims.engine.kernel.records import Rules
from sims.engine.memory.records import Block, layout_of
from sims.engine.runtime.binding import bind
from sims.engine.runtime.bots import HASH_MARK, Bot
from sims.errors import BalanceError, listing


class Sentences(tuple[str, ...]):
    def __str__(self) -> str:
        return "\n".join(self)


def shape_of(game: Game) -> tuple[str, ...]:
    """The names and sizes of a state's fields. What was learned of one game means nothing in one of another shape."""
    game = unrepaired(getattr(game, "written", game))
    if game.everyday:
        return tuple(sorted(game.fields))
    sizes = {each.name: each.shape[each.per_seat :] for each in game.state_layout.fields if each.name[0] != "_"}
    return tuple(sorted(f"{name}{list(size) if size else ''}" for name, size in sizes.items()))


@dataclass(frozen=True, eq=False, repr=False)
class StoredBot(Bot):
    """What learned bots and bots of a few rules share."""

    title: str = ""
    shape: tuple[str, ...] = ()
    strategy: Sentences = field(default_factory=Sentences)
    notes: Sentences = field(default_factory=Sentences)

    def __repr__(self) -> str:
        return "\n".join([f"A {self} bot for {self.title}.", *self.notes, *self.strategy])

    def require_fit(self, game: Game) -> None:
        if differing := sorted(set(self.shape) ^ set(shape_of(game))):
            raise BalanceError(
                f"This bot was made for {self.title}, and doesn't fit {game.title}: their states differ in "
                f"{listing(differing, most=4)}. Use learn to train one for this game."
            )

    def contents(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """What decides its play, as JSON and as arrays."""
        raise NotImplementedError

    def named(self, label: str) -> Any:
        about, arrays = self.contents()
        parts = [repr((self.shape, self.simulations, about)).encode(), *(each.tobytes() for each in arrays.values())]
        return replace(self, name=f"{label}{HASH_MARK}{hashlib.sha256(b''.join(parts)).hexdigest()[:12]}")

    def _description(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("simulations", "title", "shape", "strategy", "notes")}

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the bot to a file, whose path then serves as a bot. The file holds only data."""
        about, arrays = self.contents()
        return bot_files.write(path, {"kind": str(self), **self._description(), **about}, arrays)


@dataclass(frozen=True, eq=False, repr=False)
class LearnedBot(StoredBot):
    """A bot from `learn`. Give it wherever a bot's name goes.

    Attributes
    ----------
    strategy : tuple of str
        At most five rules that come near its play, and what those win by themselves.
    history : pandas.DataFrame
        How it did against plain bots, and against its final self, as it trained.
    notes : tuple of str
        What to know before trusting it.
    """

    brains: Mapping[int, Brain] = field(default_factory=dict)
    history: pd.DataFrame = field(default_factory=pd.DataFrame)

    @classmethod
    def of(cls, game: Game, brains: Mapping[int, Brain], label: str = "learned") -> LearnedBot:
        bot: LearnedBot = cls("", title=game.title, shape=shape_of(game), brains=brains).named(label)
        return bot

    @property
    def seconds_a_move(self) -> float:
        return max(brain.seconds_a_move for brain in self.brains.values()) * (1 + self.simulations)

    def with_search(self, simulations: int) -> LearnedBot:
        """A bot that searches as ``mcts:N`` does, with this one's judgement in place of random games."""
        count = whole_number("simulations", simulations, 1, MOST_SIMULATIONS)
        bot: LearnedBot = replace(self, simulations=count, strategy=Sentences()).named(str(self))
        return bot

    def programs(self, game: Game) -> dict[str, Any]:
        if self.simulations:
            return {"program": bind(game, evaluated=True).search, "evaluator": evaluate_learned}
        return {"program": play_learned}

    def workspace(self, game: Game, rules: Rules) -> Block:
        if rules.players not in self.brains:
            raise BalanceError(
                f"This bot learned {self.title} for {listing(self.brains, 'or')} players, and can't play with "
                f"{rules.players}. Use learn with players={rules.players}."
            )
        return self.brains[rules.players].mind(game)

    def contents(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        about, arrays = [], dict[str, NDArray[Any]]()
        for players, brain in sorted(self.brains.items()):
            settings = {name: getattr(brain, name) for name in _BRAIN_SETTINGS}
            about.append(settings | {"lens": {name: getattr(brain.lens, name) for name in SETTINGS}})
            arrays |= {f"ranges_{players}": brain.lens.ranges, f"weights_{players}": brain.weights}
        return {"brains": about}, arrays

    def _description(self) -> dict[str, Any]:
        return super()._description() | {"history": self.history.to_dict("list")}


@dataclass(frozen=True, eq=False, repr=False)
class RuleBot(StoredBot):
    """A bot that follows its `strategy`, and otherwise plays at random."""

    rules: tuple[Maxim, ...] = ()
    leads: bool = True
    reads_state = True

    @classmethod
    def of(cls, game: Game, rules: Sequence[Maxim], leads: bool) -> RuleBot:
        bot: RuleBot = cls("", title=game.title, shape=shape_of(game), rules=tuple(rules), leads=leads).named("trick")
        return bot

    @property
    def seconds_a_move(self) -> float:
        return 1e-7 + sum(1e-6 if rule.action == GREEDY else 3e-7 if rule.test else 1e-7 for rule in self.rules)

    def programs(self, game: Game) -> dict[str, Any]:
        return {"program": play_rules}

    def workspace(self, game: Game, rules: Rules) -> Block:
        mind = Brain.blank(blank_lens(rules.players, aim_in(game, rules.players), self.leads)).mind(game)
        listed = np.array([tuple(rule) for rule in self.rules], layout_of(Rule).dtype)
        looks = any(rule.test or rule.action == GREEDY for rule in self.rules) or "simultaneous" in game.hooks
        return as_block(Rulebook, mind=mind, rules=listed, count=len(listed), looks=looks)

    def contents(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        return {"rules": [list(rule) for rule in self.rules], "leads": self.leads}, {}


class Maxim(NamedTuple):
    """One rule, as the kernel's `Rule` has it."""

    action: int
    key: int = 0
    test: int = ALWAYS
    test_key: int = 0
    bound: float = 0.0


_BRAIN_SETTINGS = ("by_value", "sharpness", "evaluations", "seconds_a_move", "curved", "sees_changes")
_FORMAT_1 = {"curved": False, "sees_changes": True}


def _brain_from(about: dict[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Brain:
    """Compiled code checks no index, so nothing in a file is taken on trust."""
    players = about["lens"]["players"]
    ranges, weights = arrays[f"ranges_{players}"].astype(RANGES, casting="equiv"), arrays[f"weights_{players}"]
    spans, numbers = ranges["high"] - ranges["low"], [about["sharpness"], *about["lens"].values()]
    if (np.diff(ranges["key"] // 2) < 0).any():
        raise ValueError
    if not (np.isfinite([*spans, *numbers]).all() and (spans >= 0).all() and (ranges["bits"] >= 0).all()):
        raise ValueError
    lens = Lens(ranges, **about["lens"])
    sound = weights.shape in [(lens.rows, LANES * blocks) for blocks in range(1, 17)] and np.isfinite(weights).all()
    if not (sound and lens.slots["bits"].max() <= 62 and 0 <= about["evaluations"] <= 10**6 and lens.score_scale):
        raise ValueError
    return Brain(lens, aligned_copy(weights), **{name: (_FORMAT_1 | about)[name] for name in _BRAIN_SETTINGS})


def load_bot(path: Path) -> StoredBot:
    about, arrays = bot_files.read(path)
    try:
        shared: dict[str, Any] = {name: Sentences(map(str, about[name])) for name in ("strategy", "notes")}
        shared |= {"title": str(about["title"]), "shape": tuple(about["shape"])}
        shared["simulations"] = whole_number("simulations", about["simulations"], 0, MOST_SIMULATIONS)
        if "rules" in about:
            rules = tuple(Maxim(int(a), int(b), int(c), int(d), float(e)) for a, b, c, d, e in about["rules"][:60])
            bot: StoredBot = RuleBot("", rules=rules, leads=bool(about["leads"]), **shared)
        else:
            brains = {each["lens"]["players"]: _brain_from(each, arrays) for each in about["brains"]}
            bot = LearnedBot("", brains=brains, history=pd.DataFrame(about["history"]), **shared)
        named: StoredBot = bot.named(re.sub(r"[^a-z ]", "", about["kind"])[:20])
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise bot_files.damaged(path) from None
    return named


def remembered(bot: Any) -> Any:
    """Keep a bot in the cache, so that a frame that names it can be replayed by another process."""
    with contextlib.suppress(OSError, BalanceError):
        bot.save(bot_files.cached(bot.name))
    return bot


def find_bot(given: object) -> Bot | None:
    if isinstance(given, str) and re.fullmatch(rf"[a-z ]+{HASH_MARK}[0-9a-f]{{12}}", given):
        if not bot_files.cached(given).is_file():
            raise BalanceError(f"The bot {given} is no longer in the cache. Give the bot itself, or its saved file.")
        return load_bot(bot_files.cached(given))
    if isinstance(given, os.PathLike) or (
        isinstance(given, str) and re.search(r"[./\\]", given) and ":" not in given[2:]
    ):
        return remembered(load_bot(Path(given).expanduser()))  # type: ignore[no-any-return]
    return load_bot(Path(given)) if isinstance(given, str) and given not in MAKERS and os.path.isfile(given) else None


FINDERS.append(find_bot)
