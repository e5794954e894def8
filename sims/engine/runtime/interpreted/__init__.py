"""Plays a game in everyday Python as it is written: the oracle for compiled play, and what stands in for it."""

from sims.engine.contract.game import Game


def hosted(game: Game) -> Game:
    """`game` as the kernel runs it in plain Python. A game that lies flat is that already, and imports none of this."""
    if not game.everyday:
        return game
    from sims.engine.runtime.interpreted.hosting import host

    return host(game)
