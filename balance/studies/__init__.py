"""The further questions of each built-in game: a module with the game's name, which has `questions` and `view`."""

import importlib
import importlib.util
from types import ModuleType

from sims.engine.contract.game import Game
from sims.engine.contract.loading import built_in_games


def own_study(game: Game) -> ModuleType | None:
    name = f"{__name__}.{game.name}"
    built_in = built_in_games().get(game.name) == game.source.path
    return importlib.import_module(name) if built_in and importlib.util.find_spec(name) else None
