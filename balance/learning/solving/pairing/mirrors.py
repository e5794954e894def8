"""Pairings that keep the relations between moves, whatever the game's size."""

from collections.abc import Iterator

import numpy as np

from balance.learning.solving.pairing.bot import Pairing
from balance.learning.solving.pairing.matching import Matcher, seconds_a_matching
from balance.learning.solving.pairing.relations import Grid, Moves, offer_relations, score_effects, trusted
from balance.learning.solving.pairing.trials import Arena, Played

_AVERSIONS = (3.0, 1.0, 0.0, 6.0) * 3
_TURNS_A_SAMPLE = 100_000
_MOST_SAMPLES = 32
_ENOUGH_AGREEMENT = 0.9
_SECONDS_A_PRODUCT, _SECONDS_A_TURN = 5e-11, 1e-7  # of the sums in NumPy


def _score_relations(arena: Arena, moves: Moves, seconds: float) -> list[tuple[Grid, float]]:
    """More games are played while they make the relations clearer."""
    samples, until = [], arena.spent + seconds
    while len(samples) < 2 or (arena.spent < until and len(samples) < _MOST_SAMPLES):
        played = arena.play(Pairing(), 10_000, seconds / 4, turns=_TURNS_A_SAMPLE)
        samples.append(score_effects(moves, played))
        arena.spent += len(played.endings) * 24 * len(moves) ** 2 * _SECONDS_A_PRODUCT
        arena.spent += len(played.turns) * _SECONDS_A_TURN
        best = max(agreement for _, agreement in trusted(samples)[1:])
        if best > _ENOUGH_AGREEMENT or (len(samples) >= 6 and not best):
            break
    return trusted(samples)


def mirror_pairings(arena: Arena, pilot: Played, seconds: float) -> Iterator[Pairing]:
    """`pilot` holds random games with their options. Only the work done in here counts towards `seconds`."""
    moves, began = Moves.of(pilot), arena.spent
    closes, opens = offer_relations(moves, pilot)
    arena.spent += len(pilot.turns) * (8 * len(moves) ** 2 * _SECONDS_A_PRODUCT + len(moves) * 1e-8)
    (worths, agreement), *relations = _score_relations(arena, moves, seconds / 2)
    relations = [each for each in [*relations, (closes, 1.0), (opens, 1.0)] if each[1] and each[0].any()]
    worths = worths * np.float32((agreement > _ENOUGH_AGREEMENT) / (worths.std() + 1e-20))
    items = np.unique(moves.places(pilot.turns["move"])[0] + len(moves) * pilot.turns["is_mine"])
    matcher = Matcher(items[items < len(moves)], items[items >= len(moves)], relations, closes, worths)
    rng, numbers = np.random.default_rng(arena.run.seed), moves.numbers.tolist()
    cost = seconds_a_matching(matcher.size, len(relations))
    affordable = max(1, int((began + seconds - arena.spent) / cost)) if relations else 0
    for aversion in _AVERSIONS[:affordable]:
        arena.spent += cost
        pairs = matcher.match(rng, aversion)
        yield Pairing(tuple((numbers[theirs], numbers[mine - len(moves)]) for theirs, mine in pairs))
