"""How much a few games at a real table can show."""

import math
import numbers
from bisect import bisect_left
from functools import cache
from statistics import NormalDist

from balance.runs.spec import whole_number
from balance.stats.intervals import bounded, critical
from balance.stats.moments import Moments
from sims.errors import BalanceError

POWER = 0.8
_LARGEST_EXACT = 100_000  # beyond it, the bell curve is as good


def playtests_needed(players: int, edge: float) -> int:
    """How many games it takes to see that a seat wins more than its share, four times out of five.

    Parameters
    ----------
    players : int
    edge : float
        The seat's win share less its fair share: 0.1 if it wins 35 games in 100 at a table of four.

    Returns
    -------
    int
        Games after which the seat's interval from `seat_advantage` will most likely leave out the fair share.

    Examples
    --------
    >>> playtests_needed(2, 0.1), playtests_needed(4, 0.1)
    (203, 231)
    """
    fair = 1 / whole_number("players", players, 2, 100)
    if isinstance(edge, bool) or not isinstance(edge, numbers.Real) or not (abs(edge) > 1e-9 and 0 <= fair + edge <= 1):
        raise BalanceError(
            f"edge can't be {edge!r}: with {players} players it is a share above 0 and up to {1 - fair:.2f}, "
            "so 10 games in 100 is 0.1."
        )
    return _games_needed(int(players), float(edge))


def _power(players: int, edge: float, games: int) -> float:
    """The chance that a seat's interval leaves out the fair share, on the side of its edge."""
    from scipy.special import bdtr

    fair, share = 1 / players, min(max(1 / players + edge, 0.0), 1.0)
    if edge < 0:  # losses are then to the seat what wins are to a favoured one
        fair, share = 1 - fair, 1 - share

    def shows(wins: int) -> bool:
        return bounded(Moments(games, wins, wins * (1 - wins / games)), players if players > 2 else 1).low > fair

    return 1 - float(bdtr(bisect_left(range(games + 1), True, key=shows) - 1, games, share))


@cache
def _games_needed(players: int, edge: float) -> int:
    fair, share = 1 / players, 1 / players + edge
    by_luck = critical(players if players > 2 else 1) * math.sqrt(fair * (1 - fair))
    to_be_seen = NormalDist().inv_cdf(POWER) * math.sqrt(max(share * (1 - share), 0))
    games = math.ceil(((by_luck + to_be_seen) / edge) ** 2)
    if games > _LARGEST_EXACT:
        return games
    # Wins are whole, so the chance rises in a saw-tooth: go on until a few more games can't bring it below again.
    while any(_power(players, edge, games + more) < POWER for more in range(2 * players + 4)):
        games += 1
    return games


def smallest_edge(players: int, games: int) -> float | None:
    """The smallest edge, in whole games in 100, that so many games are likely to show."""
    edges = [hundredth / 100 for hundredth in range(1, int(100 - 100 / players) + 1)]
    place = bisect_left(edges, True, key=lambda edge: _games_needed(players, edge) <= games)
    return edges[place] if place < len(edges) else None


def few_games_sentence(players: int, games: int) -> str:
    edge = smallest_edge(players, games)
    reach = f"only an edge of {edge * 100:.0f} games in 100 or more" if edge else "no edge of any size"
    needed = f"An edge of 10 takes about {playtests_needed(players, 0.1):,} games, and one of 5 about"
    return (
        f"{games:,} games of {players} players can reliably show {reach}. {needed} {playtests_needed(players, 0.05):,}."
    )
