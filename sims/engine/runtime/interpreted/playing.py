"""One everyday game under way: the designer's own generator, or their hooks, stopped at a question."""

import ast
import inspect
from collections.abc import Generator, Iterator
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType
from typing import Any

from sims.engine.contract.asking_again import steps_before
from sims.engine.contract.game import Game
from sims.engine.kernel.hooks import OVER, UNFINISHED, HookError
from sims.engine.pieces.questions import Question
from sims.engine.runtime.interpreted.chance import Chance
from sims.engine.runtime.interpreted.oracle import has_sets, oracle_of, order_sets

_has_sets = lru_cache(maxsize=256)(has_sets)


class Offer(list[Any]):
    """What the `moves` hook of an everyday game fills."""

    add = list.append


class Play:
    """`question` is None at the end, and `ending` then says how the game ended."""

    step: Any = None  # the point of a history at which it stands

    def __init__(self, game: Game, rules: Any) -> None:
        self.game = oracle_of(game.for_rules(rules))
        self.hooks, self.rules, self.rng = self.game.hooks, game.as_read(rules), Chance(0)
        self.state = self.game.new_state(rules.players)
        if _has_sets(self.game):
            vars(self.state).update(order_sets(vars(self.state)))
        self.question: Question | None = None
        self.ending = OVER

    def begin(self) -> None:
        raise NotImplementedError

    def answer(self, option: Any) -> None:
        raise NotImplementedError

    def ask_again(self) -> None:
        """Work the question out afresh, as the state has been changed from outside."""
        raise NotImplementedError


class HookPlay(Play):
    def begin(self) -> None:
        if "setup" in self.hooks:
            self.hooks["setup"](self.state, self.rules, self.rng)
        self.ask_again()

    def answer(self, option: Any) -> None:
        self.hooks["play"](self.state, self.rules, option, self.rng)
        self.ask_again()

    def ask_again(self) -> None:
        seat, legal = self.hooks["turn"](self.state, self.rules), Offer()
        if not hasattr(seat, "__index__"):
            raise HookError("turn", f"turn() must return the seat to move, or sims.OVER, but it gives {seat!r}.")
        if not 0 <= seat < self.rules.players:
            self.question, self.ending = None, seat
            return
        if "moves" not in self.hooks:
            legal.add(0)
        elif self.hooks["moves"](self.state, self.rules, legal) is not None and not legal:
            raise HookError("moves", "moves() returns its moves. Call `legal.add(move)` for each instead.")
        self.question = Question(int(seat), legal, "", False)


class ScriptPlay(Play):
    script: Generator[Any, Any, Any]

    def begin(self) -> None:
        assert self.game.script is not None
        self.script = self.game.script(self.state, self.rules, self.rng)
        if inspect.isgenerator(self.script):
            self.answer(None)

    def answer(self, option: Any) -> None:
        try:
            question = self.script.send(option)
        except StopIteration as end:
            self.question, self.ending = (
                None,
                UNFINISHED if type(end.value) is int and end.value == UNFINISHED else OVER,
            )
            return
        usual = type(question) is Question and type(question.seat) is int and type(question.about) is str
        if not (usual and question.options and 0 <= question.seat < self.rules.players):
            self._examine(question)
        self.question = question

    def _examine(self, question: Any) -> None:
        """Raise any fault in the question at the script's own line."""
        if inspect.isgenerator(question):
            fault = f"{question.__name__} asks questions of its own, so call it with `yield from`."
        elif not isinstance(question, Question):
            fault = f"A script can only yield a question, as in `yield sims.ask(seat, options)`, but not {question!r}."
        elif not hasattr(question.seat, "__index__") or not 0 <= question.seat < self.rules.players:
            fault = f"sims.ask takes a seat from 0 to {self.rules.players - 1} first, and was given {question.seat!r}."
        elif not isinstance(question.about, str):
            fault = f"What a question is about must be text, and can't be {question.about!r}."
        elif not question.options:
            fault = "This question has no options. Offer a pass, such as None, or skip the question."
        else:
            question.seat = int(question.seat)
            return
        self.script.throw(ValueError(fault))
        raise ValueError(fault)

    def frames(self) -> Iterator[FrameType]:
        """The script's frame, and then those of the helpers that it is in."""
        script: Any = self.script
        while getattr(script, "gi_frame", None):
            yield script.gi_frame
            script = script.gi_yieldfrom

    def ask_again(self) -> None:
        if self.question is not None:
            *_, frame = self.frames()
            if codes := _asking(self.game, frame.f_code, frame.f_lasti):
                scope = {**frame.f_globals, **frame.f_locals}
                exec(codes[0], scope)
                question = eval(codes[1], scope)
                if isinstance(question, Question):
                    question.seat = self.question.seat
                    self._examine(question)
                    self.question = question


def stopped_at(game: Game, code: CodeType, instruction: int) -> tuple[ast.FunctionDef, ast.Yield] | None:
    """The function and the `yield` at which a generator waits."""
    span = next(islice(code.co_positions(), instruction // 2, None))
    for function in ast.walk(game.source.trees.get(code.co_filename, ast.Pass())):
        if isinstance(function, ast.FunctionDef) and function.name == code.co_name:
            for node in ast.walk(function):
                if isinstance(node, ast.Yield):  # noqa: SIM102
                    if (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset) == span:
                        return function, node
    return None


@lru_cache(maxsize=1024)
def _asking(game: Game, code: CodeType, instruction: int) -> tuple[CodeType, CodeType] | None:
    found = stopped_at(game, code, instruction)
    steps = found and steps_before(*found)
    if found is None or steps is None or found[1].value is None:
        return None
    before = compile(ast.Module(list(steps), []), code.co_filename, "exec")
    return before, compile(ast.Expression(found[1].value), code.co_filename, "eval")


def new_play(game: Game, rules: Any) -> Play:
    return ScriptPlay(game, rules) if game.script else HookPlay(game, rules)
