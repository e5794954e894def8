"""What a bot's checked name says about its search."""

from collections.abc import Iterable


def simulations_of(bot: str) -> int:
    """
    >>> simulations_of("mcts:200"), simulations_of("heuristic")
    (200, 0)
    """
    return int(bot.removeprefix("mcts:")) if bot.startswith("mcts:") else 0


def any_search(bots: Iterable[str]) -> bool:
    return any(map(simulations_of, bots))
