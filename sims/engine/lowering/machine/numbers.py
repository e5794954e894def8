"""Division as Python rounds it, and the draws of `sims.Rng`."""

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.primitives import (
    count_ones,
    get,
    high_product,
    is_below,
    leading_zeros,
    peek,
    peek32,
    pick,
    poke,
    put,
    quotient,
    remainder,
    shift_down,
)
from sims.engine.lowering.machine.words import Size, Word
from sims.engine.pieces.rng import SALT, STEP


def modulo(left: Size, right: Size) -> Size:
    if right > 0 and is_below(left, 2 * right):  # the next seat, without a division
        return left - pick(left < right, 0, right)
    rest = remainder(left, right)
    return rest + pick((rest != 0) & (rest ^ right < 0), right, 0)


def floor_quotient(left: Size, right: Size) -> int:
    rest = remainder(left, right)
    return quotient(left, right) - ((rest != 0) & (rest ^ right < 0))


def ones_in(number: int) -> int:
    return count_ones(number)


def bit_length(number: int) -> int:
    return 64 - leading_zeros(number)


def mixed_bits(counter: int) -> int:
    return counter * (counter ^ SALT) ^ high_product(counter, counter ^ SALT)


def draw_below(count: int) -> int:
    counter = get(w.COUNTER_AT) + STEP
    put(w.COUNTER_AT, counter)
    return high_product(mixed_bits(counter), count)


def draw_for_seat(seat: int, count: int) -> int:
    """A draw from the stream that picks this seat's random moves."""
    stream = get(w.STREAMS) + seat * get(w.STRIDE)
    counter = peek(stream, 0) + STEP
    poke(stream, 0, counter)
    return high_product(mixed_bits(counter), count)


def draw() -> None:
    put(w.COUNTER_AT, get(w.COUNTER_AT) + STEP)
    put(w.DRAWN, mixed_bits(get(w.COUNTER_AT)))


def drawn_bits(lowest: int, count: int) -> int:
    """Some bits of the last `draw`, which is too wide for a word."""
    return shift_down(get(w.DRAWN), lowest) & (1 << count) - 1


def shuffle_list(items: Word) -> None:
    data, counter = peek(items, w.DATA) - 1, get(w.COUNTER_AT)
    for last in range(peek32(items, w.LENGTH) - 8, 0, -8):
        counter += STEP
        other = high_product(mixed_bits(counter), (last >> 3) + 1) << 3
        item = peek(data, last)
        poke(data, last, peek(data, other))
        poke(data, other, item)
    put(w.COUNTER_AT, counter)
