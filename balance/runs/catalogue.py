"""What there is to play, and what can be changed in it."""

from typing import Any

import pandas as pd

from sims.engine.contract.game import Game
from sims.engine.contract.loading import GameLike, built_in_games, load_game
from sims.engine.contract.parameters import Parameter
from sims.engine.contract.repairs import all_parameters


def counts_text(game: Game) -> str:
    first, last = game.players[0], game.players[-1]
    unbroken = len(game.players) == last - first + 1 > 1
    return f"{first} to {last}" if unbroken else ", ".join(map(str, game.players))


def list_games() -> pd.DataFrame:
    """The built-in games.

    Returns
    -------
    pandas.DataFrame
        ``game``, ``title``, ``players``, ``bots`` and ``about``.

    Examples
    --------
    >>> "pig" in list(list_games()["game"])
    True
    """
    rows = []
    for game in map(load_game, built_in_games()):
        bots = ", ".join(["random", *game.bots, *(["mcts:N"] if game.has_decisions else [])])
        rows.append((game.name, game.title, counts_text(game), bots, game.about))
    return pd.DataFrame(rows, columns=["game", "title", "players", "bots", "about"])


def shown_default(game: Game, parameter: Parameter) -> Any:
    """One value; or, where it follows the player count, a dict as `rules` takes it."""
    by_count = {players: parameter.default_for(players) for players in game.players}
    return by_count if len(set(by_count.values())) > 1 else by_count[game.default_players]


def parameters(game: GameLike, repairs: bool = False) -> pd.DataFrame:
    """What can be changed in a game.

    Parameters
    ----------
    game : str or path
    repairs : bool
        Also list the repairs that the game has without declaring them, such as ``extra_points``.

    Returns
    -------
    pandas.DataFrame
        ``parameter``, ``default``, ``origin``, ``allowed`` (in words), ``low``, ``high``, ``per_seat`` and ``doc``.

    Examples
    --------
    >>> parameters("pig")[["parameter", "default", "origin", "low", "high"]]
      parameter  default   origin  low  high
    0    target      100  printed   10   200
    """
    loaded = load_game(game)
    rows = [
        (
            each.name,
            shown_default(loaded, each),
            each.origin,
            each.allowed,
            each.low,
            each.high,
            each.per_seat,
            each.doc,
        )
        for each in (all_parameters(loaded) if repairs else loaded.parameters).values()
    ]
    frame = pd.DataFrame(rows, columns=["parameter", "default", "origin", "allowed", "low", "high", "per_seat", "doc"])
    frame["default"] = pd.Series([row[1] for row in rows], dtype=object)  # or a count of 5 would show as 5.0
    return frame
