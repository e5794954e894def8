"""The `redeal` hook: the piles are mixed, and secret answers are chosen afresh by playing on from a checkpoint."""

from typing import Any

from sims.engine.contract.secrecy import changes, mixing
from sims.engine.lowering.library.chance import GAME, RNG
from sims.engine.lowering.library.hooks import LOGGED, answer_with, given
from sims.engine.lowering.library.questions import run_script
from sims.engine.lowering.library.registry import TWINS, stands_for
from sims.engine.lowering.library.senses import FACTS
from sims.engine.lowering.library.sequences import make_room
from sims.engine.lowering.machine import runs
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.arena import (
    GARBAGE,
    drop_aside,
    number_aside,
    restore_arena,
    set_arena_aside,
    set_aside,
    tidy,
)
from sims.engine.lowering.machine.codes import value_code
from sims.engine.lowering.machine.hooks import copy_header, half_of, lend_stream, luck, place_of_move, set_halves
from sims.engine.lowering.machine.primitives import outlined
from sims.engine.lowering.translation.driving import read_header, succeeds, table, write_header
from sims.engine.lowering.translation.storage import changing, may_hold, resize, size

TRIES = 20


TWINS |= {changes.same_at_front: runs.same_at_front, mixing.end_of_run: runs.end_of_run}


@stands_for(mixing.copy_run)
def copy_run(target: Any, at: int, source: Any, start: int, count: int) -> None:
    changing(target)
    make_room(target, at + count)
    may_hold(target, source)
    runs.copy_items(target, at, source, start, count)
    resize(target, max(size(target), at + count))


@outlined
def mix_piles() -> None:
    """For the seat that `ANSWER` holds."""
    here, seat = table(), read_header(w.ANSWER)
    if GAME.has_redeal:
        GAME.redeal(here.state, here.rules, seat, RNG)
    else:
        if here.memory is None:
            here.memory = GAME.start(here.state, here.rules, luck())
        if read_header(w.IMAGINED) or not read_header(w.WATCHED):  # nobody has kept the memory up to date
            GAME.asked(here.memory, here.state, here.seat, here.offered, here.secret, luck())
        write_header(w.IMAGINED, 1)  # so that the mixing isn't noted as a shuffle
        GAME.redealt(here.memory, GAME.mix(here.memory, here.state, here.rules, seat, RNG))
    write_header(w.IMAGINED, GAME.has_secrets)
    write_header(w.TIDY_AT, 3 * read_header(w.USED) + GARBAGE)
    here.checkpoint = None
    if here.seat != seat:
        here.pick = -1
        run_script()


@outlined
def play_pick() -> None:
    answer_with(table().pick)


@outlined
def view_of(seat: int) -> int:
    """A hash of what the seat sees, but for what it only remembers."""
    here = table()
    write_header(w.SECOND_GIVEN, 0)
    write_header(w.ANSWER, here.seat)
    GAME.observe_state(here.state, seat, FACTS, None, True)
    for option in here.options if here.seat == seat else ():
        FACTS.add(value_code(option), 1)
    return half_of(w.ANSWER, 1)


def plays_again(log: int, count: int, seat: int, same_luck: bool) -> bool:
    """Play the logged moves, with the rivals' secret answers chosen at random."""
    for at in range(0, count, LOGGED):
        here, asked = table(), number_aside(log, at)
        if read_header(w.TURN) != asked or value_code(here.about) != number_aside(log, at + 1):
            return False
        set_halves(w.FIRST_GIVEN, number_aside(log, at + 3), number_aside(log, at + 4))
        is_unknown = number_aside(log, at + 2) and asked != seat
        here.pick = RNG.below(len(here.options)) if is_unknown else place_of_move(here.about, here.options)
        if here.pick < 0:
            return False
        if same_luck:
            copy_header(w.KEPT_COUNTER, w.COUNTER_AT)
            set_halves(w.COUNTER_AT, number_aside(log, at + 5), number_aside(log, at + 6))
        else:
            lend_stream()
        played = succeeds(play_pick)
        copy_header(w.COUNTER_AT, w.KEPT_COUNTER)
        if not (played and tidy(False)):
            return False
    return bool(read_header(w.TURN) >= 0)


def go_back(arena: int) -> None:
    restore_arena(arena)
    write_header(w.TURN, table().seat)
    write_header(w.IMAGINED, 0)


@outlined
def answer_afresh(seat: int) -> bool:
    """Whether the piles are mixed too. If no try looks the same to the seat, the position stays the true one."""
    view, count = view_of(seat), len(table().log)
    assert tidy(False)
    log, checkpoint, real = set_aside(table().log), set_aside(table().checkpoint), set_arena_aside()
    found = same_luck = False
    for attempt in range(TRIES):
        # If the seat has seen dice or cards since, those must fall as they did, so the piles are mixed last.
        same_luck = attempt >= TRIES // 2
        go_back(checkpoint)
        write_header(w.ANSWER, seat)
        if (same_luck or succeeds(mix_piles)) and plays_again(log, count, seat, same_luck) and view_of(seat) == view:
            found = True
            break
    if not found:
        go_back(real)
    for copy in (log, checkpoint, real):
        drop_aside(copy)
    return found and not same_luck


def redeal() -> None:
    seat = given()
    if read_header(w.TURN) < 0:
        return
    if GAME.has_secrets and table().checkpoint is not None:  # noqa: SIM102
        if table().memory.answers & ~(1 << seat) and answer_afresh(seat):
            return
    write_header(w.ANSWER, seat)
    mix_piles()
