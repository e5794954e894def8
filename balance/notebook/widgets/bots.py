"""The bots that a designer can choose, in words that need no manual."""

import inspect
from collections.abc import Iterable

from sims.engine.contract.game import Game
from sims.engine.runtime.bots import simulations_of

SEARCHERS = ("mcts:100", "mcts:1000")
_KINDS = {
    "random": ("any move", "picks any legal move"),
    "heuristic": ("rules of thumb", "follows rules of thumb that were written for this game"),
    "learned": ("trains first", "teaches itself these rules by playing them, which can take a minute"),
    "perfect": ("small games only", "works out the best move in every position, if the game is small enough"),
}


def _words(game: Game, bot: str) -> tuple[str, str]:
    if bot in game.bots and bot != "heuristic":
        doc = " ".join((inspect.getdoc(game.bots[bot]) or "").split("\n\n")[0].split()).rstrip(".")
        return "the game's own", f"comes with this game{f' ({doc})' if doc else ''}"
    if simulations := simulations_of(bot):
        label = "thinks a little" if simulations < 1000 else "thinks hard"
        return label, f"imagines {simulations:,} games before each move"
    return _KINDS.get(bot, ("trained", "was trained on this game"))


def bot_options(game: Game, others: Iterable[str] = ()) -> list[tuple[str, str]]:
    """A dropdown's labels and values."""
    names = dict.fromkeys(["random", *game.bots, *SEARCHERS, "learned", "perfect", *others])
    return [(f"{name} ({_words(game, name)[0]})", name) for name in names]


def bots_explained(game: Game, bots: Iterable[str]) -> str:
    return " ".join(f"The bot “{bot}” {_words(game, bot)[1]}." for bot in dict.fromkeys(bots))
