"""What passes between the kernel and a hook: the state's header on the way in and out, moves, facts and rows."""

from sims.engine.kernel.hooks import UNFINISHED
from sims.engine.kernel.records import MOST_FACTS
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.arena import close_state, fail, open_state, relocate
from sims.engine.lowering.machine.codes import move_of
from sims.engine.lowering.machine.comparing import items_of
from sims.engine.lowering.machine.numbers import mixed_bits
from sims.engine.lowering.machine.primitives import (
    float_of,
    get,
    here,
    move_bytes,
    peek,
    peek32,
    pick,
    poke,
    poke8,
    put,
    shift_down,
    stack_top,
)
from sims.engine.lowering.machine.words import Size, Word
from sims.engine.pieces.rng import STEP

MOST_STACK = 256 << 10
HALF = 0xFFFFFFFF


def new_game(rules: int) -> None:
    start = peek(rules, w.RULES_START)
    move_bytes(here(), start, peek(start, w.USED))
    put(w.CONSTANTS, peek(rules, w.RULES_CONSTANTS))
    put(w.CAPACITY, peek(rules, w.RULES_CAPACITY))
    put(w.WATCHED, peek(rules, w.RULES_WATCHED))
    relocate()


def begin_hook(first: int, second: int, rng: int) -> None:
    open_state()
    put(w.STACK_END, stack_top() - MOST_STACK)
    put(w.FIRST_GIVEN, first)
    put(w.SECOND_GIVEN, second)
    put(w.LISTING, pick(rng & 1, rng - 1, 0))  # an odd address marks a `ListedRng`
    if rng:
        put(w.COUNTER_AT, peek(rng & -2, 0))


def end_hook(failed: int, rng: int, plays: int) -> int:
    if failed:
        fail()
    if plays and get(w.IMAGINED) and get(w.ERROR) == w.FAILED:  # a re-deal made a position that the game can't play
        put(w.ERROR, 0)
        put(w.TURN, UNFINISHED)
    if rng and not rng & 1:
        poke(rng, 0, get(w.COUNTER_AT))
    close_state(plays)
    return get(w.ANSWER)


def give_number(box: Word) -> None:
    put(w.NUMBER, peek(box, w.BITS))


def give_whole_number(number: int) -> None:
    put(w.NUMBER, float_of(number))


def luck() -> int:
    """A number that changes whenever chance is drawn."""
    return shift_down(get(w.COUNTER_AT), 5)


def use_streams() -> None:
    """The second argument is the address of the seats' streams; or 0, for moves that are drawn as chance is."""
    put(w.STREAMS, pick(get(w.SECOND_GIVEN), get(w.SECOND_GIVEN), here() + w.COUNTER_AT))
    put(w.STRIDE, pick(get(w.SECOND_GIVEN), 8, 0))


def list_moves(about: Word, options: Word) -> None:
    legal, count = get(w.FIRST_GIVEN), peek32(options, w.LENGTH)
    poke(legal, 0, count >> 3)
    for at in range(0, count, 8):
        poke(legal + 8, at, move_of(about, peek(items_of(options), at)))


def give_move(about: Word, option: Word) -> None:
    put(w.ANSWER, move_of(about, option))


def place_of_move(about: Word, options: Word) -> Size:
    """Which option the first argument is the move of, or a negative number."""
    for at in range(0, peek32(options, w.LENGTH), 8):
        if move_of(about, peek(items_of(options), at)) == get(w.FIRST_GIVEN):
            return at
    return -8


def listed_half(place: Size) -> int:
    """Of a move that `list_moves` has just written."""
    return peek(get(w.FIRST_GIVEN) + 8, place) & HALF


def is_given_move(about: Word, option: Word) -> bool:
    return move_of(about, option) == get(w.FIRST_GIVEN)


def is_allowed(about: Word, option: Word, count: int) -> bool:
    """Whether its move is among the `count` that the first argument points to."""
    move = move_of(about, option)
    for at in range(0, 8 * count, 8):
        if peek(get(w.FIRST_GIVEN), at) == move:
            return True
    return False


def half_of(at: int, high: int) -> int:
    """A move or a counter is too wide for a word, so it is kept as two."""
    return shift_down(get(at), 32 * high) & HALF


def set_halves(at: int, high: int, low: int) -> None:
    put(at, high << 32 | low)


def lend_stream() -> None:
    """Put the stream aside, and go on with a new one that is seeded by a draw from it."""
    put(w.KEPT_COUNTER, get(w.COUNTER_AT) + STEP)
    put(w.COUNTER_AT, mixed_bits(get(w.KEPT_COUNTER)))


def copy_header(target: int, source: int) -> None:
    put(target, get(source))


def put_whole_cell(at: int, number: int) -> None:
    poke(get(w.FIRST_GIVEN), at, number)


def put_bool_cell(at: int, number: int) -> None:
    poke8(get(w.FIRST_GIVEN), at, number)


def put_float_cell(at: int, box: Word) -> None:
    poke(get(w.FIRST_GIVEN), at, peek(box, w.BITS))


def _add_fact(key: int, bits: int) -> None:
    """The second argument is the address of the kernel's `Facts`; or 0, to sum the facts up in the answer."""
    facts = get(w.SECOND_GIVEN)
    if not facts:
        put(w.ANSWER, get(w.ANSWER) + mixed_bits(mixed_bits(key + STEP) ^ bits))
    elif peek(facts, 0) < MOST_FACTS:
        count = peek(facts, 0)
        poke(peek(facts, 8), 8 * count, key)
        poke(peek(facts, 16), 8 * count, bits)
        poke(facts, 0, count + 1)


def add_whole_fact(key: int, number: int) -> None:
    _add_fact(key, float_of(number))


def add_float_fact(key: int, box: Word) -> None:
    _add_fact(key, peek(box, w.BITS))
