"""Hidden information: what each seat knows, and the re-deal that follows from it.

An engine tells a game's `Secrecy` of each event in real play. Secret answers are chosen afresh by playing again from
a *checkpoint*, which the engine keeps when `asked` says so.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from sims.engine.contract.everyday import EverydayField
from sims.engine.contract.secrecy.knowledge import NOWHERE, Item, Memory, Place, compare, viewers
from sims.engine.contract.secrecy.knowledge import WRITTEN as _WRITTEN
from sims.engine.contract.secrecy.mixing import mixed
from sims.engine.contract.secrecy.places import Places
from sims.engine.contract.source import Source

KEEP, OPEN, CLOSE = range(3)  # what to do about the checkpoint


def answered(memory: Memory, answer: Any) -> None:
    memory.answer = answer
    if memory.is_open and memory.secret:
        memory.answers, memory.sealed = [*memory.answers, memory.seat], True


def shuffled(memory: Memory, items: Any) -> None:
    memory.shuffles = [*memory.shuffles, list(items)]


def _look(memory: Memory, seat: int, pile: Any, start: int, stop: int) -> None:
    for place in memory.places:
        if place.pile is pile:
            for item in place.items[start:stop]:
                memory.revealed = memory.revealed or not item.knowers >> seat & 1
                item.knowers |= 1 << seat


def shown(memory: Memory, state: Any, seat: int, pile: Any, start: int, stop: int, luck: int) -> None:
    compare(memory, state, luck)
    _look(memory, seat, pile, start, stop)


def asked(memory: Memory, state: Any, seat: int, options: Any, secret: bool, luck: int) -> int:
    """Take note of a question, and say what becomes of the checkpoint."""
    compare(memory, state, luck)
    _look(memory, seat, options, 0, len(options) if isinstance(options, list) else 0)
    next_round = seat != memory.seat and seat in (memory.answers if secret else memory.spoken)
    over = next_round or (memory.revealed and not secret)
    step = OPEN if secret and (over or not memory.is_open) else CLOSE if over and memory.is_open else KEEP
    if step != KEEP:
        memory.answers, memory.spoken, memory.is_open = [], [], step == OPEN
        memory.sealed = memory.revealed = False
    if memory.is_open and not secret:
        memory.spoken = [*memory.spoken, seat]
    memory.seat, memory.secret, memory.answer = seat, secret, None
    return step


def known(memory: Memory, seat: int, pile: Any) -> list[Any]:
    """The items of a hidden or private list that `seat` knows."""
    for place in memory.places:
        if place.pile is pile:
            return [item.value for item in place.items if item.knowers >> seat & 1]
    return []


def _secret_asks(node: ast.AST) -> bool:
    for call in ast.walk(node):
        if isinstance(call, ast.Call) and getattr(call.func, "attr", getattr(call.func, "id", "")) == "ask":
            given = [*call.args[3:], *(each.value for each in call.keywords if each.arg == "secret")]
            if any(getattr(value, "value", True) for value in given):
                return True
    return False


def _attribute_of(target: ast.AST) -> Iterator[str]:
    while isinstance(target, ast.Subscript):
        target = target.value
    if isinstance(target, ast.Attribute):
        yield target.attr


def _sealed_names(function: ast.FunctionDef) -> Iterator[str]:
    """The attributes in which a function stores a secret answer, straight away or by way of a local."""
    stores: list[tuple[list[ast.expr], ast.expr]] = []
    for node in ast.walk(function):
        match node:
            case ast.Assign(targets, value):
                stores.append((targets, value))
            case ast.Call(ast.Attribute(owner, "append" | "add"), [value]):
                stores.append(([owner], value))
    picks = {getattr(each, "id", "") for targets, value in stores if _secret_asks(value) for each in targets} - {""}
    for targets, value in stores:
        parts = value.elts if isinstance(value, ast.Tuple) else [value]
        if _secret_asks(value) or any(getattr(part, "id", "") in picks for part in parts):
            yield from (name for target in targets for name in _attribute_of(target))


@dataclass(frozen=True)
class Secrecy:
    places: Places
    sealed: frozenset[str]  # attributes that hold a secret answer while `memory.sealed`, whatever they are declared
    start: Callable[[Any, Any, int], Memory]  # (state, rules, luck)
    mix: Callable[[Memory, Any, Any, int, Any], None]  # (memory, state, rules, seat, rng)

    answered = staticmethod(answered)
    asked = staticmethod(asked)
    shown = staticmethod(shown)
    shuffled = staticmethod(shuffled)
    known = staticmethod(known)


def secrecy_of(fields: dict[str, EverydayField], source: Source) -> Secrecy | None:
    """None for a game in which every seat sees all."""
    places, trees = Places.of(fields), source.trees.values()
    if not places.spots and not any(map(_secret_asks, trees)):
        return None
    spots, survey, store = places.spots, places.survey, places.store

    def start(state: Any, rules: Any, luck: int) -> Memory:
        found = [
            Place(spot, owner, pile, [Item(value, viewers(spots[spot], owner), _WRITTEN, NOWHERE) for value in pile])
            for spot, owner, pile in survey(state)
        ]
        return Memory(spots, survey, found, luck, [], [], [], [], [])

    def mix(memory: Memory, state: Any, rules: Any, seat: int, rng: Any) -> None:
        store(state, mixed(memory, state, rules, seat, rng))

    functions = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    return Secrecy(places, frozenset(name for each in functions for name in _sealed_names(each)), start, mix)
