"""About how long a game takes to play.

A clock would give another answer on every call, and with it another number of games for the same seed. So the cost is
counted: the lines of Python that a move runs through, times the moves in a game.
"""

import math
from collections.abc import Sequence
from typing import Any

from balance.runs.made_bots import MAKERS
from sims.engine.checked_play import count_moves, is_interpreted, route_of
from sims.engine.contract.game import Game
from sims.engine.memory import plain
from sims.engine.runtime.bots import any_search, registered, simulations_of
from sims.engine.runtime.jobs import Batch
from sims.engine.runtime.pace import (
    PILOT_GAMES,
    SECONDS_A_LINE,
    SECONDS_A_PYTHON_LINE,
    SECONDS_AN_EVERYDAY_LINE,
    lines_a_move,
    seconds_in_python,
)

SECONDS_A_PILE = 2e-7  # to follow who knows what in one pile for a move, or to re-deal it
EVERYDAY_SEARCH = 1.5  # how much longer a move takes in a trial than in a run, in a game of everyday values
SECONDS_A_MADE_MOVE = 2e-5
BETWEEN_PROGRAMS = 1.4  # how much longer a bot that holds data takes in play than the work that it counts
DEFAULT_GAMES = 100_000
DEFAULT_SECONDS = 20
_known: dict[tuple[Game, bytes, str], tuple[float, float]] = {}


def _seconds_a_move(game: Game, lines: float) -> float:
    if is_interpreted(game):
        return seconds_in_python(game, lines)
    return lines * (SECONDS_A_LINE if route_of(game).program is game else SECONDS_AN_EVERYDAY_LINE)


def moves_a_game(game: Game, rules: Any, bots: tuple[str, ...]) -> float:
    return max(count_moves(game, Batch(rules, bots, count=PILOT_GAMES)) / PILOT_GAMES, 1)


def _pace(game: Game, rules: Any, bot: str) -> tuple[float, float]:
    """The moves in a game, and the seconds that each takes. For search, those of its playouts."""
    key = game, plain.pack(rules).tobytes(), bot
    if key not in _known:
        guided = "playout_move" in game.hooks and "heuristic" in game.bots  # such playouts are more like its games
        pilot = (("heuristic" if guided else "random") if simulations_of(bot) else bot,) * rules.players
        lines = lines_a_move(route_of(game).written, rules, bot)
        _known[key] = moves_a_game(game, rules, pilot), _seconds_a_move(game, lines)
    return _known[key]


def _moves_of(game: Game, rules: Any, bot: str) -> float:
    key = game, plain.pack(rules).tobytes(), bot
    if key not in _known:
        _known[key] = moves_a_game(game, rules, (bot,) * rules.players), 0
    return _known[key][0]


def _seconds_of_secrets(game: Game, rules: Any) -> float:
    piles = len(game.secrecy.places.survey(game.new_state(rules.players))) if game.secrecy else 0
    return piles * SECONDS_A_PILE * (SECONDS_A_PYTHON_LINE / SECONDS_AN_EVERYDAY_LINE if is_interpreted(game) else 1)


def seconds_a_watched_move(game: Game, rules: Any) -> float:
    """A move of real play beside a searching or a learned bot, for which the engine follows who knows what."""
    return _pace(game, rules, "random")[1] + _seconds_of_secrets(game, rules)


def seconds_a_game(game: Game, rules: Any, bots: Sequence[str]) -> float:
    total = 0.0
    for bot in bots:
        if bot in MAKERS.keys() - game.bots.keys():  # not made yet
            total += _pace(game, rules, "random")[0] * SECONDS_A_MADE_MOVE
            continue
        if with_data := registered(bot):
            a_move = seconds_a_watched_move(game, rules) + with_data.seconds_a_move
            total += _moves_of(game, rules, bot) * a_move * BETWEEN_PROGRAMS
            continue
        simulations = simulations_of(bot) * game.has_decisions
        moves, seconds = _pace(game, rules, "mcts:8" if simulations else bot)
        if simulations:
            trial = seconds * (moves / 2 + 4) * (EVERYDAY_SEARCH if game.everyday else 1)
            seconds = simulations * trial + (simulations + 1) * _seconds_of_secrets(game, rules)
        total += moves * seconds
    return total / len(bots) + 5e-8


def seconds_a_move(game: Game, rules: Any, bot: str) -> float:
    """What one move of `bot` costs."""
    moves = (
        _moves_of(game, rules, bot)
        if registered(bot)
        else _pace(game, rules, "mcts:8" if simulations_of(bot) else bot)[0]
    )
    return seconds_a_game(game, rules, [bot]) / moves


def round_down(number: float) -> int:
    """To 1, 2, 3, 5 or 7 times a power of ten.

    >>> round_down(4321.5)
    3000
    """
    power = 10 ** int(math.log10(max(number, 1)))
    return int(max(step for step in (1, 2, 3, 5, 7) if step * power <= max(number, 1)) * power)


def default_games(game: Game, rules: Any, bots: Sequence[str]) -> int:
    if not (any_search(bots) or any(map(registered, bots)) or is_interpreted(game)):
        return DEFAULT_GAMES
    return min(DEFAULT_GAMES, max(100, round_down(DEFAULT_SECONDS / seconds_a_game(game, rules, bots))))


def duration(seconds: float) -> str:
    """A time in its largest unit.

    >>> duration(200_000)
    '2 days'
    """
    units = (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))
    name, size = next(((name, size) for name, size in units if seconds >= 2 * size), units[-1])
    return f"{seconds / size:,.0f} {name}"
