"""Positions of an everyday game, as the steps that led to them.

A generator can't be copied, but a game that is played again from its seed comes out the same. So a position is its
history, a copy of it costs nothing, and whichever copy is played on first takes over the game under way.
"""

from __future__ import annotations

import enum
import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import lru_cache
from typing import Any

from sims.engine.compiler.instructions import signed
from sims.engine.contract.game import Game
from sims.engine.kernel.hooks import UNFINISHED
from sims.engine.pieces.options import hook_move, move_of
from sims.engine.runtime.interpreted.playing import Play, new_play

_MOST_CODES = 2**16
_codes: dict[tuple[str, type, Any], int] = {}


def _move(about: str, option: Any) -> int:
    try:
        return _codes[about, type(option), option]
    except KeyError:
        if len(_codes) > _MOST_CODES:
            _codes.clear()
        return _codes.setdefault((about, type(option), option), move_of(about, option))
    except TypeError:  # it can change, as a dataclass that isn't frozen can
        return move_of(about, option)


@lru_cache(maxsize=256)
def _is_loosely_equal(cls: type) -> bool:
    """Whether its values can equal options that are other moves, as True equals 1."""
    return issubclass(cls, bool | enum.IntEnum) or (inspect.isfunction(cls.__eq__) and not is_dataclass(cls))


class Step:
    """The setup, an answer or an `edit`, with the question that follows it."""

    __slots__ = "before counter edit fault game guessed index known moves play places question rules seat".split()  # noqa: SIM905

    def __init__(self, game: Game, rules: Any, before: Step | None, counter: int) -> None:
        self.game, self.rules, self.before, self.counter = game, rules, before, counter
        self.index = -1  # of the answer among the options
        self.edit: Callable[[Play], None] | None = None
        self.guessed: bool = before is not None and before.guessed  # whether it lies beyond a re-deal
        self.fault: Exception | None = None  # what ended such a guess
        self.known: Any = None  # what the seats know here, once that has been worked out

    def take(self, play: Play) -> None:
        """Take `play` from the step before to this one."""
        play.step, play.rng._counter = None, self.counter
        if self.edit:
            self.edit(play)
        elif self.before is None:
            play.begin()
        else:
            assert play.question is not None
            play.answer(play.question.options[self.index])
        play.step = self

    def _made(self, play: Play) -> Step:
        self.play = play
        try:
            self.take(play)
        except Exception as error:
            if not self.guessed:
                raise
            self.fault = error
            # A re-deal can't reach the script's locals, so the guess was one that no real game could come to.
            play.question, play.ending, play.step = None, UNFINISHED, self
        self.question = question = play.question
        self.seat = play.ending if question is None else question.seat
        self.places: dict[int, int] = {}  # each move's index among the options
        if question is None:
            self.moves: list[int] = []
        elif self.game.script:
            is_loose = any(map(_is_loosely_equal, set(map(type, question.options))))
            for index, option in enumerate(question.options):
                if not (is_loose and option in question.options[:index]):
                    self.places.setdefault(_move(question.about, option), index)
            self.moves = list(self.places)
        else:
            self.moves = [hook_move(option) for option in question.options]
            for index, move in enumerate(self.moves):
                self.places.setdefault(move, index)
        return self

    @classmethod
    def first(cls, game: Game, rules: Any, counter: int) -> Step:
        return cls(game, rules, None, counter)._made(new_play(game, rules))

    def after(self, move: int, counter: int) -> Step:
        step = Step(self.game, self.rules, self, counter)
        step.index = self.places[move]
        return step._made(self.live())

    def edited(self, edit: Callable[[Play], None], counter: int = 0, guessed: bool = False) -> Step:
        """`edit` may be run again, so it must do the same whenever it is given the same game and chance."""
        step = Step(self.game, self.rules, self, counter)
        step.edit, step.guessed = edit, self.guessed or guessed
        return step._made(self.live())

    def live(self) -> Play:
        """The game under way, at this step. It stays there only until a later step is asked for."""
        if self.play.step is not self:
            missing, at = [self], self.before
            while at is not None and at.play.step is not at:
                missing.append(at)
                at = at.before
            self.play = play = at.play if at else new_play(self.game, self.rules)
            for step in reversed(missing):
                step.retake(play)
        return self.play

    def retake(self, play: Play) -> None:
        try:
            self.take(play)
        except Exception:
            if not (self.guessed and self.seat == UNFINISHED):
                raise
            play.question, play.ending, play.step = None, UNFINISHED, self

    @property
    def move(self) -> int:
        """The answer that led here."""
        return next(move for move, index in self.before.places.items() if index == self.index) if self.before else 0

    def history(self) -> list[tuple[int, int]] | None:
        """Each step's move and its chance, from the setup on; None if the state was ever changed from outside."""
        steps = [self]
        while before := steps[-1].before:
            steps.append(before)
        return None if any(step.edit for step in steps) else [(step.move, signed(step.counter)) for step in steps[::-1]]

    def options(self) -> dict[int, Any]:
        """The options by move, as objects of the game under way."""
        question = self.live().question
        return {move: question.options[index] for move, index in self.places.items()} if question else {}
