"""Pairings that keep the relations between moves, whatever the game's size."""

from collections.abc import Iterable, Iterator

import numpy as np

from balance.learning.solving.pairing.bot import Pairing
from balance.learning.solving.pairing.matching import Matcher, seconds_a_matching
from balance.learning.solving.pairing.relations import Grid, Moves, offer_relations, score_effects, score_unit, trusted
from balance.learning.solving.pairing.symmetries import Symmetries
from balance.learning.solving.pairing.trials import Arena, Played

_AVERSIONS = (1.0, 0.3, 3.0, 0.1) * 2
_SURELY = 0.95
_TURNS_A_SAMPLE = 100_000
_MOST_SAMPLES = 48
_AGREEMENTS = (0.9, 0.98)  # a rough look is often enough
_SECONDS_A_PRODUCT, _SECONDS_A_TURN = 3e-11, 1e-7  # of the sums in NumPy


def _sample_scores(
    arena: Arena, moves: Moves, unit: float, samples: list[list[Grid]], enough: float, seconds: float
) -> None:
    """Add samples until some relation is clear enough, or none shows at all."""
    until = arena.spent + seconds
    while len(samples) < 2 or (arena.spent < until and len(samples) < _MOST_SAMPLES):
        best = max((agreement for _, agreement in trusted(samples)[1:]), default=0)
        if best > enough or (len(samples) >= 6 and not best):
            break
        played = arena.play(Pairing(), 10_000, seconds / 4, turns=_TURNS_A_SAMPLE)
        samples.append(score_effects(moves, played, unit))
        arena.spent += len(played.endings) * 24 * len(moves) ** 2 * _SECONDS_A_PRODUCT
        arena.spent += len(played.turns) * _SECONDS_A_TURN


def _pairing(moves: Moves, pairs: Iterable[tuple[int, int]]) -> Pairing:
    numbers = moves.numbers.tolist()
    return Pairing(tuple((numbers[theirs], numbers[mine - len(moves)]) for theirs, mine in pairs))


def mirror_pairings(arena: Arena, pilot: Played, seconds: float) -> Iterator[Pairing]:
    """`pilot` holds random games with their options."""
    moves, rng = Moves.of(pilot), np.random.default_rng(arena.run.seed)
    items = np.unique(moves.places(pilot.turns["move"])[0] + len(moves) * pilot.turns["is_mine"])
    theirs, mine = items[items < len(moves)], items[items >= len(moves)]
    closes, opens = offer_relations(moves, pilot)
    arena.spent += len(pilot.turns) * (4 * len(moves) ** 2 * _SECONDS_A_PRODUCT + len(moves) * 1e-8)

    symmetries = Symmetries(closes[np.ix_(items, items)] > _SURELY, len(theirs), rng)
    exact = symmetries.best(seconds / 6)
    arena.spent += symmetries.spent
    yield from (_pairing(moves, zip(theirs, items[partners], strict=True)) for partners in exact)

    samples: list[list[Grid]] = []
    for enough in _AGREEMENTS:
        _sample_scores(arena, moves, score_unit(pilot), samples, enough, seconds / 3)
        (worths, agreement), *relations = trusted(samples)
        relations = [each for each in [*relations, (closes, 1.0), (opens, 1.0)] if each[1] and each[0].any()]
        worths = worths * np.float32((agreement > _AGREEMENTS[0]) / (worths.std() + 1e-20))
        matcher = Matcher(theirs, mine, relations, closes, worths)
        cost = seconds_a_matching(matcher.size, len(relations))
        for aversion in _AVERSIONS[: max(1, int(seconds / 4 / cost)) if relations else 0]:
            arena.spent += cost
            yield _pairing(moves, matcher.match(rng, aversion))
