"""A script's questions: `sims.ask`, `sims.show`, and stopping for an answer."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sims.engine.contract.reading import SheetRow
from sims.engine.kernel.hooks import OVER, UNFINISHED
from sims.engine.lowering.library.chance import GAME, RNG, is_watched
from sims.engine.lowering.library.lists import Changeable
from sims.engine.lowering.library.registry import methods_of, only_reads, stands_for
from sims.engine.lowering.library.sequences import clamped, gathered
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.hooks import luck
from sims.engine.lowering.machine.numbers import draw_for_seat
from sims.engine.lowering.machine.primitives import outlined
from sims.engine.lowering.machine.repeats import distinct, distinct_words, may_repeat
from sims.engine.lowering.translation.driving import drive, pause, read_header, table, write_header
from sims.engine.lowering.translation.iteration import sequence
from sims.engine.lowering.translation.reflection import is_sure
from sims.engine.lowering.translation.shortcuts import holds_symbols, holds_whole_numbers, is_distinct, small_parts
from sims.engine.lowering.translation.storage import (
    address_of,
    item_at,
    list_like,
    size,
)
from sims.engine.pieces import questions


class Question(NamedTuple):
    seat: int
    options: Any
    about: Any  # None in a game with hooks
    secret: Any


class Offer(list[Any]):
    """What the `moves` hook fills."""


@methods_of(Offer)
class OfferList(Changeable):
    add = Changeable.append


@methods_of(questions.Legal)
class LegalList:
    @property
    def seat(self) -> Any:
        return table().seat

    @property
    def about(self) -> Any:
        return table().about or ""


@methods_of(SheetRow)
class Row:
    def __getitem__(self, column: str) -> Any:
        return getattr(self, column)


@only_reads(1)
@stands_for(questions.ask)
def ask(seat: int, options: Any, about: str = "", secret: Any = False) -> Question:
    assert not isinstance(options, str) and isinstance(about, str) and isinstance(seat, int)
    return Question(+seat, options if isinstance(options, range | set) else sequence(options), about, bool(secret))


def choices_among(options: Any, about: Any) -> Any:
    if isinstance(options, range | set):
        return list(options)
    if about is None or is_distinct(options):
        return options
    if size(options) < 2 or (size(options) == 2 and item_at(options, 0) != item_at(options, 1)):
        return options
    if holds_symbols(options) or holds_whole_numbers(options, or_none=True):
        return list_like(distinct_words(options, address_of(options, 0), 16 if holds_symbols(options) else 3), options)
    if small_parts(options) and not may_repeat(address_of(options, 0), size(options), small_parts(options)):
        return options
    return list_like(distinct(options), options)


@stands_for("answer")
def answer(question: Any, again: Any) -> Any:
    assert isinstance(question, Question)
    seat, options, about, secret = question.seat, question.options, question.about, question.secret
    choices = choices_among(options, about)
    assert 0 <= seat < table().rules.players and size(choices) > 0
    if budget := read_header(w.BUDGET):
        write_header(w.BUDGET, budget - 1)
        return item_at(choices, draw_for_seat(seat, size(choices)))
    while True:
        here = table()
        here.seat, here.offered, here.options, here.about, here.secret = seat, options, choices, about, secret
        write_header(w.TURN, seat)
        pause()
        if table().pick >= 0:
            return item_at(choices, table().pick)
        if about is None:
            return None
        if GAME.redeals:
            if again is not None and not (is_sure(secret) and not secret and not GAME.has_redeal):
                options = again().options
            choices = choices_among(options, about)
            assert size(choices) > 0


def hooks_as_script(state: Any, rules: Any) -> Iterator[Any]:
    if GAME.setup is not None:
        GAME.setup(state, rules, RNG)
    while 0 <= (seat := GAME.turn(state, rules)) < rules.players:
        legal = gathered((0,) if GAME.moves is None else (), Offer)
        if GAME.moves is not None:
            GAME.moves(state, rules, legal)
        table().pick = 0
        move = yield Question(+seat, legal, None, False)
        if table().pick >= 0:
            GAME.play(state, rules, move, RNG)
    assert seat in (OVER, UNFINISHED)
    return seat  # type: ignore[no-any-return]


@outlined
def run_script() -> None:
    """Play from the start, or from the question that `pick` answers, to the next question or the end."""
    state, rules = table().state, table().rules
    ending = drive(hooks_as_script(state, rules) if GAME.script is None else GAME.script(state, rules, RNG))
    write_header(w.TURN, UNFINISHED if isinstance(ending, int) and ending == UNFINISHED else OVER)
    table().pause, table().locals = None, ()


@stands_for("note slice")
def note_slice(part: Any, whole: Any, start: Any, stop: Any) -> None:
    if isinstance(whole, list) and is_watched():
        table().last_slice = part, whole, clamped(start, len(whole), 0), clamped(stop, len(whole), len(whole))


@stands_for(questions.show)
def show(seat: int, pile: Any) -> None:
    if isinstance(pile, list) and is_watched():
        look(seat, pile)


@outlined
def look(seat: int, pile: Any) -> None:
    here, start, stop = table(), 0, len(pile)
    last = here.last_slice
    if last is not None and last[0] is pile and not any(pile is each for _, _, each in here.memory.survey(here.state)):
        _, pile, start, stop = last
    GAME.shown(here.memory, here.state, seat, pile, start, stop, luck())
