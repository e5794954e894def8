"""The arena in which a state's objects lie: moving it, collecting its garbage, and keeping a copy of it.

A hook that fills the arena spills into borrowed chunks, so taking memory never fails. Between hooks all that is alive
is back in the arena, where it is reached from the first object.
"""

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.primitives import (
    borrow,
    get,
    give_back,
    here,
    inlined,
    move_addresses,
    move_bytes,
    move_four,
    outlined,
    peek,
    peek16,
    peek32,
    pick,
    poke,
    poke32,
    put,
    stack_top,
    take,
)
from sims.engine.lowering.machine.words import Size, Word

OVERRUN = 64  # routines that take several words at once may go this far past the last object
CHUNK = 64 << 10
GARBAGE = 3072  # bytes that a position may gather: they slow every copy, and a collection costs about ten copies
MOST_SPILLED = 256 << 20


def fail() -> None:
    put(w.ERROR, get(w.ERROR) | w.FAILED)


def is_too_deep() -> bool:
    """As it gets when objects that hold each other are compared. It fails, as Python would."""
    if stack_top() < get(w.STACK_END):
        fail()
    return get(w.ERROR) != 0


@outlined
def spill(size: int) -> int:
    """The address of `size` bytes in a new chunk. It also ends a run of random moves, so that the arena is tidied."""
    room = size + CHUNK
    chunk = borrow(room + 8 + OVERRUN)
    poke(chunk, 0, get(w.CHUNKS))
    put(w.CHUNKS, chunk)
    put(w.SPILLED, get(w.SPILLED) + room)
    put(w.TOP, chunk + 8 + size)
    put(w.END, chunk + 8 + room)
    put(w.BANKED, get(w.BANKED) + get(w.BUDGET))
    put(w.BUDGET, 0)
    if get(w.SPILLED) > MOST_SPILLED:
        fail()
    return chunk + 8


@outlined
def relocate() -> None:
    """Mend the addresses of a state whose bytes were copied from elsewhere."""
    base, home, used = here(), get(w.HOME), get(w.USED)
    for at in range(w.ARENA, used, 32):
        move_addresses(base, at, home, used, base - home)
    put(w.HOME, base)
    put(w.TOP, base + used)
    put(w.END, base + get(w.CAPACITY) - OVERRUN)


def open_state() -> None:
    if get(w.HOME) != here():
        relocate()


@inlined
def move_words(to: int, source: int, size: int) -> None:
    """For short runs that don't overlap. It may write up to four words too many."""
    move_four(to, source, 0)
    move_four(to, source, pick(size > 32, 32, 0))
    for at in range(64, size, 32):
        move_four(to, source, at)


@inlined
def copy_object(item: Word, to: int, final: int) -> int:
    """Write a shallow copy at `to`, which will lie at `final`. Gives its size, which it may overrun."""
    family, length = peek16(item, w.FLAGS) & w.FAMILY, peek32(item, w.LENGTH)
    poke(to, 0, peek(item, w.FLAGS))
    if family > w.SET:
        move_words(to + 8, item + 7, 8 + length)
        return 16 + length
    room, data = peek(item, w.ROOM), peek(item, w.DATA) - 1
    size = 3 * room
    if family == w.LIST:
        room = pick(room < 2 * length + 32, room, 2 * length + 32)
        size = room
    move_words(to + 24, data, pick(family == w.LIST, length, size))
    poke(to, 8, final + 25)
    poke(to, 16, room)
    return 24 + size


@inlined
def _forward(start: int, count: int, free: int, shift: int) -> int:
    """Copy to `free` the objects that `count` bytes of words name, and rewrite the words. Gives the next free byte."""
    for at in range(0, count, 8):
        word = peek(start, at)
        if word & 7 == w.POINTER:
            head = peek(word, w.FLAGS)
            if head & 1:
                poke(start, at, head)
            elif not head & w.CONSTANT:
                moved = free + shift + 1
                free += copy_object(word, free, free + shift)
                poke(word, w.FLAGS, moved)
                poke(start, at, moved)
    return free


@outlined
def collect() -> None:
    """Cheney's collector. The first object stays the first."""
    base = here()
    space = borrow(get(w.CAPACITY) + get(w.SPILLED) + OVERRUN)
    shift, scan = base - space, space + w.ARENA
    free = scan + copy_object(base + w.ARENA + 1, scan, scan + shift)
    poke(base, w.ARENA, base + w.ARENA + 1)
    while scan < free:
        family, length = peek16(scan, 0) & w.FAMILY, peek32(scan, 4)
        start, room = scan + pick(family > w.SET, 16, 24), peek(scan, 16)
        free = _forward(start, pick(family < w.FLOAT, length, 0), free, shift)
        if family == w.DICT or family == w.COUNTER:
            free = _forward(start + room, length, free, shift)
        scan = start + pick(family > w.SET, length, pick(family == w.LIST, room, 3 * room))
    used = free - space
    if 4 * used > 3 * get(w.CAPACITY):
        put(w.ERROR, w.NO_ROOM)
        used = w.ARENA
    move_bytes(base + w.ARENA, space + w.ARENA, used - w.ARENA)
    give_back(space)
    _settle(used)


def _settle(used: int) -> None:
    while get(w.CHUNKS):
        chunk = get(w.CHUNKS)
        put(w.CHUNKS, peek(chunk, 0))
        give_back(chunk)
    put(w.SPILLED, 0)
    put(w.USED, used)
    put(w.TOP, here() + used)
    put(w.END, here() + get(w.CAPACITY) - OVERRUN)
    put(w.TIDY_AT, pick(get(w.WATCHED) and not get(w.IMAGINED), used, 3 * used) + GARBAGE)


def tidy(always: int) -> bool:
    """Collect, and say whether all is still well. No word may be held across this, as all objects move."""
    if not get(w.ERROR) and (always or get(w.CHUNKS)):
        collect()
    return not get(w.ERROR)


def put_off_collecting() -> None:
    """Until the state next grows. A game that is played straight to its end is then never collected."""
    used = get(w.TOP) - here()
    put(w.TIDY_AT, pick(used > get(w.TIDY_AT), used, get(w.TIDY_AT)))


def close_state(keep_small: int) -> None:
    """Leave a state whose first USED bytes are all of it. One that may be copied is kept small."""
    used = get(w.TOP) - here()
    put(w.USED, used)
    if get(w.ERROR):
        _settle(w.ARENA)
    elif get(w.CHUNKS) or (keep_small and get(w.TURN) >= 0 and used > get(w.TIDY_AT)):
        collect()


def save_arena() -> Word:
    """An object that holds a tidy arena's bytes. Addresses in it are relocated with the others, and so stay right."""
    size = get(w.USED) - w.ARENA
    blob = take(16 + size)
    poke(blob, w.FLAGS, w.BLOB)
    poke32(blob, w.LENGTH, size)
    poke(blob, w.HASH, 0)
    move_bytes(blob + w.PARTS, here() + w.ARENA, size)
    return blob


def set_aside(item: Word) -> Size:
    """Copy a blob or a list of numbers out of the arena, so that it outlasts `restore_arena`."""
    is_list = peek16(item, w.FLAGS) & w.FAMILY == w.LIST
    return _copy_aside(pick(is_list, peek(item, w.DATA) - 1, item + w.PARTS), peek32(item, w.LENGTH))


def set_arena_aside() -> Size:
    """It must have no chunks."""
    return _copy_aside(here() + w.ARENA, get(w.TOP) - here() - w.ARENA)


def _copy_aside(start: int, size: int) -> int:
    copy = borrow(size + 8)
    poke(copy, 0, size)
    move_bytes(copy + 8, start, size)
    return copy


def number_aside(copy: Size, place: Size) -> Size:
    return peek(copy + 8, place)


def drop_aside(copy: Size) -> None:
    give_back(copy)


def restore_arena(copy: Size) -> None:
    move_bytes(here() + w.ARENA, copy + 8, peek(copy, 0))
    _settle(w.ARENA + peek(copy, 0))
    put(w.ERROR, get(w.ERROR) & w.NO_ROOM)  # or else a result would depend on the room
