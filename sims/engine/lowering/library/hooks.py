"""The kernel's hooks. Their arguments and answers are in the state's header."""

from typing import Any

from sims.engine.contract.secrecy import CLOSE, OPEN
from sims.engine.lowering.library.chance import GAME, RNG, is_watched
from sims.engine.lowering.library.questions import run_script
from sims.engine.lowering.library.sequences import gathered
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.arena import put_off_collecting, save_arena, tidy
from sims.engine.lowering.machine.codes import value_code
from sims.engine.lowering.machine.hooks import (
    give_move,
    give_number,
    give_whole_number,
    half_of,
    is_allowed,
    is_given_move,
    list_moves,
    listed_half,
    luck,
    place_of_move,
    put_bool_cell,
    put_float_cell,
    put_whole_cell,
    use_streams,
)
from sims.engine.lowering.machine.numbers import draw_for_seat
from sims.engine.lowering.machine.primitives import outlined
from sims.engine.lowering.translation.driving import read_header, table, write_header
from sims.engine.lowering.translation.storage import item_at
from sims.engine.pieces.moves import MOST_MOVES
from sims.engine.pieces.questions import Legal
from sims.engine.pieces.seats import Seats

BANNED = -(2**59)  # no move, so the kernel chooses for a bot whose own choice is banned
LOGGED = 7  # numbers for each move since the checkpoint


def given() -> Any:
    return read_header(w.FIRST_GIVEN)


@outlined
def note_question() -> None:
    here = table()
    if read_header(w.TURN) >= 0:
        verdict = GAME.asked(here.memory, here.state, here.seat, here.offered, here.secret, luck())
        here.last_slice = None
        if verdict in (OPEN, CLOSE):
            here.checkpoint, here.log = None, []
        if verdict == OPEN:
            assert tidy(True)
            table().checkpoint = save_arena()


@outlined
def answer_with(pick: int) -> None:
    here = table()
    here.pick = pick
    if is_watched():
        GAME.answered(here.memory, item_at(here.options, pick))
    run_script()
    if is_watched():
        note_question()


def setup() -> None:
    if is_watched():
        table().memory = GAME.start(table().state, table().rules, luck())
    run_script()
    if is_watched():
        note_question()
    else:
        put_off_collecting()


def moves() -> None:
    here = table()
    assert len(here.options) <= MOST_MOVES
    list_moves(here.about, here.options)
    here.listed = [listed_half(place) for place in range(len(here.options))]


def given_place() -> int:
    here, half = table(), half_of(w.FIRST_GIVEN, 0)
    place: int = here.listed.index(half) if half in here.listed else 0
    if place < len(here.options) and is_given_move(here.about, item_at(here.options, place)):
        return place
    place = place_of_move(here.about, here.options)
    assert place >= 0
    return place


def play() -> None:
    here = table()
    assert read_header(w.TURN) >= 0
    if is_watched() and here.checkpoint is not None:
        here.log += (here.seat, value_code(here.about), +here.secret)
        here.log += (half_of(w.FIRST_GIVEN, 1), half_of(w.FIRST_GIVEN, 0))
        here.log += (half_of(w.COUNTER_AT, 1), half_of(w.COUNTER_AT, 0))
    answer_with(given_place())


def play_at_random() -> None:
    """Make up to the given number of random moves, and answer with how many were made."""
    left = given()
    use_streams()
    write_header(w.WATCHED, 0)
    while left > 0 and read_header(w.TURN) >= 0:
        table().pick = draw_for_seat(table().seat, len(table().options))
        write_header(w.BUDGET, left - 1)
        write_header(w.BANKED, 0)
        run_script()
        left = read_header(w.BUDGET) + read_header(w.BANKED)
        write_header(w.BUDGET, 0)
        assert tidy(False)
    write_header(w.ANSWER, given() - left)


def give_option(option: Any, options: Any) -> None:
    give_move(table().about, options[options.index(option)])


def random_move() -> None:
    here = table()
    if GAME.random_move is None:
        give_move(here.about, RNG.choice(here.options))
    else:
        give_option(GAME.random_move(here.state, here.rules, RNG), here.options)


def playout_move() -> None:
    give_option(GAME.playout_move(table().state, table().rules, RNG), table().options)


def own_move() -> None:
    """The arguments are the address of the moves that are allowed, and then their count and the bot's number."""
    here, (count, bot) = table(), divmod(read_header(w.SECOND_GIVEN), len(GAME.bots))
    allowed = here.options
    if count < len(allowed):
        allowed = [option for option in allowed if is_allowed(here.about, option, count)]
    option = GAME.bots[bot](here.state, here.rules, gathered(allowed, Legal), RNG)
    if count < len(here.options) and option not in allowed:
        write_header(w.ANSWER, BANNED)
    else:
        give_option(option, allowed)


def give(number: Any) -> None:
    give_number(number) if isinstance(number, float) else give_whole_number(number)  # type: ignore[arg-type]


def score() -> None:
    give(GAME.score(table().state, table().rules, given()))


def lead() -> None:
    give(GAME.lead(table().state, table().rules, given()))


def length() -> None:
    give(GAME.length(table().state, table().rules))


def tie_break() -> None:
    """Any values that can be compared become a number: how many seats have a lower one."""
    state, rules = table().state, table().rules
    mine = GAME.tie_break(state, rules, given())
    write_header(w.ANSWER, sum(mine > GAME.tie_break(state, rules, seat) for seat in range(rules.players)))


def role() -> None:
    write_header(w.ANSWER, GAME.role(table().state, table().rules, given()))


def team() -> None:
    write_header(w.ANSWER, GAME.team(table().state, table().rules, given()))


def simultaneous() -> None:
    write_header(w.ANSWER, bool(GAME.simultaneous(table().state, table().rules)))


def move_kind() -> None:
    write_header(w.ANSWER, GAME.move_kind(table().state, table().rules, item_at(table().options, given_place())))


class Row:
    """What the `columns` hook fills."""


def put_cell(at: int, kind: Any, value: Any) -> None:
    if kind is float:
        put_float_cell(at, float(value + 0))  # type: ignore[arg-type]
    else:
        assert value == int(value) and (kind is int or 0 <= value <= 1)
        put_whole_cell(at, int(value)) if kind is int else put_bool_cell(at, int(value))


def columns() -> None:
    row, rules = Row(), table().rules
    for name, _, kind, per_seat in GAME.row:
        setattr(row, name, Seats([kind()] * rules.players) if per_seat else kind())
    GAME.columns(table().state, rules, row)
    for name, at, kind, per_seat in GAME.row:
        for seat, value in enumerate(getattr(row, name) if per_seat else (getattr(row, name),)):
            assert seat < rules.players
            put_cell(at + seat * (1 if kind is bool else 8), kind, value)
