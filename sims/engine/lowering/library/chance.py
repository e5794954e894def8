"""`sims.Rng`, draw for draw."""

import math
from collections import deque
from typing import Any

from sims.engine.lowering.library.registry import only_reads
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.listed_chance import listed_below, listed_chance, listed_fraction, listed_shuffle
from sims.engine.lowering.machine.numbers import draw, draw_below, drawn_bits, shuffle_list
from sims.engine.lowering.machine.primitives import outlined
from sims.engine.lowering.model.constants import Cells, Singleton
from sims.engine.lowering.translation.calls import Given
from sims.engine.lowering.translation.driving import read_header, table
from sims.engine.lowering.translation.iteration import sequence
from sims.engine.lowering.translation.reflection import has_effect
from sims.engine.lowering.translation.storage import changing, item_at, resize
from sims.engine.pieces.rng import _OUTER, _QUANTILES, _SLICES, _TAIL

GAME: Any = Given()
QUANTILES = _QUANTILES.tolist()


def is_watched() -> bool:
    """Whether the engine follows who knows what, as it does in real play that some bot may re-deal."""
    return GAME.has_secrets and read_header(w.WATCHED) != 0 and read_header(w.IMAGINED) == 0  # type: ignore[no-any-return]


def is_listed() -> bool:
    """Whether the solver is listing this move's chance. Code that isn't watched never asks."""
    return GAME.watched and read_header(w.LISTING) != 0  # type: ignore[no-any-return]


@outlined
def note_shuffle(items: Any) -> None:
    GAME.shuffled(table().memory, items)


@outlined
def bell_curve() -> float:
    draw()
    low, part, fine, sign = drawn_bits(32, 11), drawn_bits(0, 32) * 2.0**-32, drawn_bits(48, 11), 1.0
    if not _OUTER <= low < _SLICES - _OUTER:
        sign, low = 1.0 if low < _OUTER else -1.0, _SLICES + fine
        while low < _SLICES + _OUTER:
            beyond = RNG.exponential() / _TAIL
            if 2.0 * RNG.exponential() > beyond * beyond:
                return -sign * (_TAIL + beyond)
    return sign * (QUANTILES[low] + part * (QUANTILES[low + 1] - QUANTILES[low]))  # type: ignore[no-any-return]


class Chance(Singleton):
    def below(self, count: int) -> int:
        assert count >= 1
        has_effect()
        return listed_below(count) if is_listed() else draw_below(count)

    def roll(self, sides: int = 6) -> int:
        return self.below(sides) + 1

    def uniform(self) -> float:
        has_effect()
        if is_listed():
            listed_fraction()
        draw()
        return drawn_bits(0, 53) * 2.0**-53

    def chance(self, probability: float) -> bool:
        if is_listed():
            has_effect()
            return listed_chance(float(probability))  # type: ignore[arg-type]
        return self.uniform() < probability

    def exponential(self) -> float:
        return -math.log(1.0 - self.uniform())

    def normal(self) -> float:
        if is_listed():
            listed_fraction()
        return bell_curve()

    @only_reads(0)
    def choice(self, items: Any) -> Any:
        if isinstance(items, range):
            return items[self.below(len(items))]
        listed = sequence(items)
        return item_at(listed, self.below(len(listed)))

    @only_reads(0)
    def sample(self, items: Any, k: int) -> Any:
        left = list(items)
        assert 0 <= k <= len(left)
        if is_watched():
            note_shuffle(left)
        for place in range(k):
            other = place + self.below(len(left) - place)
            left[place], left[other] = left[other], left[place]
        resize(left, k)
        return left

    def shuffle(self, items: Any) -> None:
        if isinstance(items, Cells):
            self.shuffle(cells := list(items))
            items.fill(cells)  # type: ignore[attr-defined]
            return
        assert isinstance(items, list | deque)
        changing(items)
        listed_shuffle(items) if is_listed() else shuffle_list(items)  # type: ignore[arg-type]
        if is_watched():
            note_shuffle(items)


RNG = Chance()
