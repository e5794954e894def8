"""Pairings read from a solved game: for each move, the reply that is always among the best.

This finds pairings that mirror nothing, such as making each round's take add up to four.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from balance.learning.solving.pairing.bot import Pairing
from balance.learning.solving.pairing.trials import Arena, Played
from balance.learning.solving.perfect import oracle_of
from balance.learning.solving.solution import Solution

_ATTEMPTS, _ROUNDS, _GAMES = 4, 8, 1000
_AS_GOOD = 1e-6  # a slower win is as good as a quick one


def _voted(played: Played, pairing: Pairing, rng: np.random.Generator) -> tuple[Pairing, bool]:
    """Give each cue the reply that was most often among the best. Also says whether the old ones always were."""
    replies = played.replies(pairing.lag)
    cue_at = np.full(len(played.turns), -1)
    cues, cue_at[replies] = np.unique(played.turns["move"][replies - pairing.lag], return_inverse=True)
    is_reply = cue_at[played.option_turns] >= 0
    answers, places = np.unique(played.options[is_reply], return_inverse=True)
    cells = cue_at[played.option_turns[is_reply]] * len(answers) + places
    votes = np.bincount(cells, minlength=len(cues) * len(answers)).reshape(len(cues), len(answers))
    pairs, is_settled = dict(pairing.pairs), True
    for cue, row, asked in zip(cues.tolist(), votes, np.bincount(cue_at[replies]), strict=True):
        best = answers[row == row.max()].tolist()
        is_settled = is_settled and pairs.get(cue) in best and row.max() == asked
        if pairs.get(cue) not in best and (
            cue not in pairs or rng.random() < 0.6
        ):  # all at once, they would chase each other
            pairs[cue] = best[rng.integers(len(best))]
    return replace(pairing, pairs=tuple(sorted(pairs.items()))), is_settled


def solved_pairings(arena: Arena, solution: Solution, lag: int, seconds: float) -> Iterator[Pairing]:
    oracle = oracle_of(solution.game, solution, _AS_GOOD)
    rng, a_round = np.random.default_rng(arena.run.seed), seconds / _ATTEMPTS / _ROUNDS
    for _ in range(_ATTEMPTS):
        pairing = Pairing(lag=lag)
        for _ in range(_ROUNDS):
            played = arena.play(pairing, _GAMES, a_round, turns=50_000, options=500_000, oracle=oracle)
            arena.spent += len(played.options) * 5e-8
            if not pairing.opening and (openings := played.openings(lag)):
                pairing = replace(pairing, opening=openings[rng.integers(len(openings))])
                continue
            pairing, is_settled = _voted(played, pairing, rng)
            if is_settled:
                break
        yield pairing
