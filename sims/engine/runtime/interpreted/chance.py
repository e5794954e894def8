"""The `rng` that everyday code is given: the engine's own streams, written for the speed of plain Python."""

from collections.abc import Callable, Sequence
from typing import Any

from sims.engine.compiler.instructions import signed
from sims.engine.pieces.rng import RNG, SALT, STEP, Rng

_WORD = 2**64 - 1
_STEP, _SALT = STEP & _WORD, SALT & _WORD


class Chance(Rng):
    on_shuffle: Callable[[Any], None] | None = None

    def __init__(self, counter: int) -> None:
        self._counter = counter

    def _bits(self) -> int:
        self._counter = counter = (self._counter + _STEP) & _WORD
        product = counter * (counter ^ _SALT)
        return (product ^ product >> 64) & _WORD

    def below(self, count: int) -> int:
        if type(count) is not int or count < 1:
            if not hasattr(count, "__index__"):
                raise TypeError(f"rng.below and rng.roll take a whole number, and were given {count!r}.")
            return super().below(count)
        return self._bits() * count >> 64

    def choice(self, items: Any) -> Any:
        return super().choice(items if isinstance(items, Sequence) else list(items))

    def sample(self, items: Any, k: int) -> list[Any]:
        items = list(items)
        if self.on_shuffle:
            self.on_shuffle(items)
        return super().sample(items, k)

    def shuffle(self, items: Any) -> None:
        super().shuffle(items)
        if self.on_shuffle:
            self.on_shuffle(items)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(RNG.missing(name))

    def write_to(self, stream: Any) -> None:
        """Leave one of the kernel's streams where this one is."""
        vars(stream)["_counter"] = signed(self._counter)
