"""An everyday game as today's hooks, so that the kernel plays it unchanged. The kernel's state holds one `Step`."""

import copy
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from sims.engine.contract.game import Game
from sims.engine.contract.observing import observe_locals, observe_question, senses_of
from sims.engine.contract.repairs import repaired, unrepaired
from sims.engine.kernel.hooks import HookError
from sims.engine.memory.layout import Field, Layout
from sims.engine.pieces.moves import MOST_MOVES
from sims.engine.pieces.options import kind_of, move_among
from sims.engine.pieces.questions import Legal
from sims.engine.runtime.interpreted.chance import Chance
from sims.engine.runtime.interpreted.history import Step
from sims.engine.runtime.interpreted.playing import Play
from sims.engine.runtime.interpreted.redealing import redealt
from sims.engine.runtime.interpreted.replacing import replacer
from sims.engine.runtime.interpreted.telling import move_text, state_text
from sims.engine.runtime.interpreted.variables import open_locals
from sims.engine.runtime.interpreted.watching import known_at

_STATE = Layout("State", (Field("step", int, link=True),))
_READERS = ("score", "tie_break", "length", "columns", "role", "team", "lead", "simultaneous", "describe_state")
_store = np.ndarray.__setitem__


def live_state(state: Any) -> Any:
    """The designer's State. It is good only until the game is played on."""
    return state.step.live().state


def _turn(state: Any, rules: Any) -> int:
    seat: int = state.step.seat
    return seat


def _moves(state: Any, rules: Any, legal: Any) -> None:
    moves = state.step.moves
    if len(moves) > MOST_MOVES:
        raise OverflowError(f"A question can offer at most {MOST_MOVES} options. Split it into several.")
    _store(legal._items, slice(len(moves)), moves)
    vars(legal)["_count"] = len(moves)


def _play(state: Any, rules: Any, move: int, rng: Any) -> None:
    vars(state)["step"] = step = state.step.after(move, rng._counter)
    step.play.rng.write_to(rng)


def _redeal(state: Any, rules: Any, seat: int, rng: Any) -> None:
    chance = Chance(rng._counter)
    state.step = redealt(state.step, seat, chance)
    chance.write_to(rng)


def _reader(name: str) -> Callable[..., Any]:
    def read(state: Any, rules: Any, *others: Any) -> Any:
        play = state.step.live()
        return play.hooks[name](play.state, play.rules, *others)

    return read


def _move_kind(state: Any, rules: Any, move: int) -> int:
    play = state.step.live()
    kind: int = play.hooks["move_kind"](play.state, play.rules, state.step.options()[move])
    return kind


def _chosen(name: str, step: Step, rng: Any, choose: Callable[[Play, Chance], Any]) -> int:
    chance = Chance(rng._counter)
    option = choose(step.live(), chance)
    chance.write_to(rng)
    if (move := move_among(step.options(), option)) is None:
        raise HookError(name, f"{name}() chose {option!r}, which the game doesn't offer. Return one of `legal`.")
    return move


def _shortcut(name: str) -> Callable[..., int]:
    return lambda state, rules, rng: _chosen(
        name, state.step, rng, lambda play, chance: play.hooks[name](play.state, play.rules, chance)
    )


def _bot(name: str) -> Callable[..., int]:
    def bot(state: Any, rules: Any, moves: Any, rng: Any) -> int:
        step, options = state.step, state.step.options()
        legal = Legal([options[move] for move in moves if move in options], step.seat, step.question.about)
        try:
            return _chosen(
                name, step, rng, lambda play, chance: play.game.bots[name](play.state, play.rules, legal, chance)
            )
        except HookError as error:
            if error.hook == name and len(legal) < len(step.moves):  # the kernel chooses for a bot under a ban
                return -(2**62)
            raise

    return bot


def _describe_move(before: Any, after: Any, rules: Any, move: int) -> str:
    step = before.step
    if "describe_move" not in step.game.hooks:
        return move_text(step.question, step.options()[move]) if step.game.has_decisions else f"Seat {step.seat + 1}"
    later = after.step.live()  # first, as bringing it up to date may take over the earlier game
    return str(later.hooks["describe_move"](step.live().state, later.state, later.rules, step.options()[move]))


def _observe(state: Any, rules: Any, seat: int, facts: Any) -> None:
    step = state.step
    known = known_at(step, live=True) if step.game.secrecy else None
    play, memory = (known.play, known.memory) if known else (step.live(), None)
    senses_of(play.game).observe_state(play.state, seat, facts, memory, memory is not None and memory.sealed)
    observe_question(seat, step.seat, rules.players, step.question.about if step.question else "", facts)
    observe_locals(open_locals(play), facts)


def _describe_option(state: Any, rules: Any, move: int, facts: Any) -> None:
    step = state.step
    senses_of(step.live().game).describe_option(step.question.about, step.options()[move], facts)


class Hosted(Game):
    """The twin of an everyday game that the kernel runs in plain Python."""

    written: Game

    @property
    def has_decisions(self) -> bool:
        return self.written.has_decisions

    def options_of(self, state: Any, moves: Sequence[int]) -> dict[int, Any]:
        options: dict[int, Any] = copy.deepcopy(state.step.options())
        return options

    def question_of(self, state: Any) -> tuple[str, bool]:
        question = state.step.question
        return (question.about, bool(question.secret)) if question else ("", False)

    def state_of(self, state: Any) -> Any:
        return copy.deepcopy(live_state(state))

    def assign(self, state: Any, fields: Mapping[str, Any]) -> None:
        state.step = state.step.edited(replacer(self.written, fields))


@cache
def host(game: Game) -> Game:
    if unrepaired(game) is not game:
        return repaired(host(unrepaired(game)))

    def setup(state: Any, rules: Any, rng: Any) -> None:
        vars(state)["step"] = step = Step.first(game, rules, rng._counter)
        step.play.rng.write_to(rng)

    twin = Hosted.__new__(Hosted)
    vars(twin).update(vars(game))
    twin.written, twin.everyday, twin.state_layout = game, False, _STATE
    twin.bots = {name: _bot(name) for name in game.bots}
    twin.hooks = {
        "setup": setup,
        "turn": _turn,
        "play": _play,
        "redeal": _redeal,
        "move_kind": _move_kind if game.move_kinds else lambda state, rules, move: kind_of(move),
        "observe": _observe,
        "describe_option": _describe_option,
        "describe_move": _describe_move,
        "describe_state": lambda state, rules: state_text(live_state(state)),
        **({"moves": _moves} if game.has_decisions else {}),
        **{name: _reader(name) for name in _READERS if name in game.hooks},
        **{name: _shortcut(name) for name in ("random_move", "playout_move") if name in game.hooks},
    }
    twin.make_rules = game.make_rules  # type: ignore[method-assign]
    return twin
