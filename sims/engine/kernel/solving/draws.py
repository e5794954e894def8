"""The program through which a lowered game, whose code Numba never sees, draws listed chance."""

from sims.engine.kernel.solving.records import listed_at
from sims.engine.pieces.listed_rng import A_FRACTION, YES_OR_NO


def listed_draw(stream: int, count: int, unused: int, also_unused: int, last_unused: int) -> int:
    rng = listed_at(stream)
    if count == A_FRACTION:
        return int(rng.uniform())
    return int(rng.chance(rng._asked)) if count == YES_OR_NO else int(rng.below(count))
