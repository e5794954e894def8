"""Hidden information: what each seat knows, and the re-deal that follows from it.

An engine tells a game's `Secrecy` of each event in real play. Secret answers are chosen afresh by playing again from
a *checkpoint*, which the engine keeps when `asked` says so.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sims.engine.contract.everyday import EverydayField
from sims.engine.contract.secrecy.habits import asks_secretly, sealed_names
from sims.engine.contract.secrecy.knowledge import compare
from sims.engine.contract.secrecy.memory import Memory, new_place
from sims.engine.contract.secrecy.mixing import copy_run, mixed
from sims.engine.contract.secrecy.places import Places
from sims.engine.contract.secrecy.tags import WRITTEN, tag_of
from sims.engine.contract.source import Source

KEEP, OPEN, CLOSE = range(3)  # what to do about the checkpoint


def answered(memory: Memory, answer: Any) -> None:
    memory.answer = answer
    if memory.is_open and memory.secret:
        memory.answers, memory.sealed, memory.whisperer = memory.answers | 1 << memory.seat, True, memory.seat


def shuffled(memory: Memory, items: Any) -> None:
    memory.shuffles.append(list(items))
    memory.stirred.append(items)


def _look(memory: Memory, seat: int, pile: Any, start: int, stop: int) -> None:
    for place in memory.places:
        if place.pile is pile:
            for position in range(start, 0 if place.viewers >> seat & 1 else min(stop, len(place.tags))):
                memory.revealed = memory.revealed or not place.tags[position] >> seat & 1
                place.tags[position] |= 1 << seat


def shown(memory: Memory, state: Any, seat: int, pile: Any, start: int, stop: int, luck: int) -> None:
    compare(memory, state, luck)
    _look(memory, seat, pile, start, stop)


def asked(memory: Memory, state: Any, seat: int, options: Any, secret: bool, luck: int) -> int:
    """Take note of a question, and say what becomes of the checkpoint."""
    compare(memory, state, luck)
    _look(memory, seat, options, 0, len(options) if isinstance(options, list) else 0)
    has_passed = seat != memory.seat or (secret and seat != memory.whisperer)
    next_round = has_passed and (memory.answers if secret else memory.spoken) >> seat & 1
    over = next_round or (memory.revealed and not secret)
    step = OPEN if secret and (over or not memory.is_open) else CLOSE if over and memory.is_open else KEEP
    if step != KEEP:
        memory.answers, memory.spoken, memory.is_open = 0, 0, step == OPEN
        memory.sealed = memory.revealed = False
    if memory.is_open and not secret:
        memory.spoken |= 1 << seat
    memory.seat, memory.secret, memory.answer = seat, secret, None
    return step


def known(memory: Memory, seat: int, pile: Any) -> list[Any]:
    """The items of a hidden or private list that `seat` knows. Past a re-deal, those that haven't moved since."""
    items, me = [], 1 << seat
    for place in memory.places:
        if place.pile is pile:
            for position, tag in enumerate(place.tags):
                if tag & me and position < len(pile) and pile[position] == place.values[position]:
                    items.append(pile[position])
            break
    return items


def redealt(memory: Memory, piles: list[list[Any] | None]) -> None:
    """The same seats know the same positions as before, but other items lie there."""
    for place, pile in zip(memory.places, piles, strict=False):
        if pile is not None:
            del place.tags[len(pile) :]
            place.values.clear()
            copy_run(place.values, 0, pile, 0, len(place.tags))


@dataclass(frozen=True)
class Secrecy:
    places: Places
    sealed: frozenset[str]  # attributes that hold a secret answer while `memory.sealed`, whatever they are declared
    start: Callable[[Any, Any, int], Memory]  # (state, rules, luck)
    mix: Callable[[Memory, Any, Any, int, Any], list[list[Any] | None]]  # (memory, state, rules, seat, rng)

    answered = staticmethod(answered)
    asked = staticmethod(asked)
    shown = staticmethod(shown)
    shuffled = staticmethod(shuffled)
    redealt = staticmethod(redealt)
    known = staticmethod(known)


def secrecy_of(fields: dict[str, EverydayField], source: Source) -> Secrecy | None:
    """None for a game in which every seat sees all."""
    trees = source.trees.values()
    places = Places.of(fields, trees)
    if not places.spots and not any(map(asks_secretly, trees)):
        return None
    spots, survey, have_stayed, store = places.spots, places.survey, places.have_stayed, places.store

    def start(state: Any, rules: Any, luck: int) -> Memory:
        places = [new_place(spots[spot], owner, pile, list(pile), []) for spot, owner, pile in survey(state)]
        for place in places:
            place.tags += [tag_of(place.viewers, WRITTEN)] * len(place.values)
        return Memory(
            spots, survey, have_stayed, (1 << rules.players) - 1, places, luck, [], [], [], [], [0], [0], [False]
        )

    def mix(memory: Memory, state: Any, rules: Any, seat: int, rng: Any) -> list[list[Any] | None]:
        store(state, piles := mixed(memory, state, rules, seat, rng))
        return piles

    functions = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    return Secrecy(places, frozenset(name for each in functions for name in sealed_names(each)), start, mix)
