"""Draws for the solver, which lists chance. Each is passed on to the program that its `ListedRng` names."""

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.primitives import call_program, get, outlined, peek, peek32, poke, put
from sims.engine.lowering.machine.words import Word
from sims.engine.pieces.listed_rng import A_FRACTION, LISTED_RNG, YES_OR_NO
from sims.engine.pieces.rng import STEP

_PROGRAM, _ASKED = LISTED_RNG.offset("_program"), LISTED_RNG.offset("_asked")


@outlined
def listed_below(count: int) -> int:
    put(w.COUNTER_AT, get(w.COUNTER_AT) + STEP)  # so that `luck` changes
    return call_program(peek(get(w.LISTING), _PROGRAM), get(w.LISTING), count)


def listed_chance(probability: Word) -> bool:
    poke(get(w.LISTING), _ASKED, peek(probability, w.BITS))
    return listed_below(YES_OR_NO) != 0


def listed_fraction() -> None:
    listed_below(A_FRACTION)


def listed_shuffle(items: Word) -> None:
    data = peek(items, w.DATA) - 1
    for last in range(peek32(items, w.LENGTH) - 8, 0, -8):
        other = listed_below((last >> 3) + 1) << 3
        item = peek(data, last)
        poke(data, last, peek(data, other))
        poke(data, other, item)
