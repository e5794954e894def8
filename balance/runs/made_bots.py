"""The bots that are made for a run, such as `learned`, and those that hold data. `learning` registers them here."""

import importlib
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from sims.engine.contract.game import Game
from sims.engine.importing import importing
from sims.engine.runtime.bots import Bot, register, registered

# By name: takes a run and the Workers to use, or None. It is asked often, so it keeps what it has made.
MAKERS: dict[str, Callable[[Any, Any], Bot]] = {}
# Each takes what was given as a bot, and gives the bot that it stands for, if it knows one.
FINDERS: list[Callable[[object], Bot | None]] = []
# The modules that fill those in. They are imported when a run first names a bot that isn't a plain one.
PROVIDERS: list[str] = []


@cache
def _provide() -> None:
    with importing():
        for module in PROVIDERS:
            importlib.import_module(module)


def _is_plain(game: Game, name: object) -> bool:
    return isinstance(name, str) and (name in game.bots or re.fullmatch(r"random|mcts:\d+", name) is not None)


def maker_of(game: Game, name: str) -> Callable[[Any, Any], Bot] | None:
    """A game's own bot wins over one of ours."""
    if _is_plain(game, name):
        return None
    _provide()
    return MAKERS.get(name)


def data_bot_name(game: Game, given: object) -> str | None:
    """The name of a bot that was given as a value, by the name of one, or as a file."""
    if _is_plain(game, given):
        return None
    _provide()
    known = given if isinstance(given, Bot) else registered(given) if isinstance(given, str) else None
    bot = known or next(filter(None, (find(given) for find in FINDERS)), None)
    if bot is None:
        return None
    bot.require_fit(game)
    return register(bot)
