"""What a seat sees, and what an option is made of, as numbered facts for a learner.

The functions are written out from a State's annotations, in everyday Python, so they run interpreted or compiled.
Each calls `facts.add(key, value)`. A key is the same number in every process; in Python it also has `words`.
"""

import ast
import collections
import dataclasses
import enum
import typing
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from sims.engine.contract.everyday import is_union, record_hints
from sims.engine.contract.fields import HIDDEN, PRIVATE, PerSeat
from sims.engine.contract.game import Game
from sims.engine.contract.secrecy import known
from sims.engine.contract.secrecy.places import bare, defined, has_secret, holds_piles, mark_of, origin_of
from sims.engine.pieces.options import fold, in_words, text_code, value_code

SHORT = 5  # a list that grows and shrinks is seen by place too while it is no longer than this
NAMED_VALUES = 2**26
_DEEPEST = 8
_RESIZERS = frozenset({"append", "appendleft", "extend", "insert", "pop", "popleft", "remove", "clear"})


class Key(int):
    words: str


def _key(number: int, words: str) -> Key:
    key = Key(number)
    key.words = words
    return key


def key_naming(key: int, code: int) -> int:
    """The low half tells facts apart. The high half says which value is named, so that learners can compare two."""
    return (code & NAMED_VALUES - 1) + 1 << 32 | fold(key ^ 1, code)


def named(code: int, name: str) -> Any:
    return _key(code, name)


def joined(key: Any, code: int, pattern: str) -> Any:
    """`pattern` holds the words, with {} for those of `key`."""
    return _key(fold(key, code), pattern.replace("{}", key.words))


def with_value(key: Any, value: Any) -> Any:
    return _key(key_naming(key, value_code(value)), f"{key.words} {in_words(value, inside=True)}")


def of_seat(key: Any, distance: int) -> Any:
    whose = "my" if distance == 0 else "the next seat's" if distance == 1 else f"seat +{distance}'s"
    return _key(fold(key ^ 2, distance), f"{whose} {key.words}")


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool | enum.Enum)


def add_value(facts: Any, key: Any, value: Any) -> None:
    """A value of which nothing was declared."""
    if is_number(value):
        facts.add(key, value)
    elif isinstance(value, dict):
        for name, each in value.items():
            facts.add(with_value(key, name), each if is_number(each) else 1)
    elif isinstance(value, list | set):
        facts.add(joined(key, 1, "size of {}"), len(value))
        for item in value:
            facts.add(with_value(joined(key, 2, "{} holds"), len(item) if isinstance(item, dict) else item), 1)
    else:
        facts.add(with_value(joined(key, 3, "{} is"), value), 1)


def add_part(facts: Any, key: Any, part: Any) -> None:
    """A field of an item or an option. A number counts both as a size and as a label."""
    if is_number(part):
        facts.add(key, part)
    if not isinstance(part, float | dict):
        facts.add(with_value(key, part), 1)


def observe_question(seat: int, asked: int, players: int, about: Any, facts: Any) -> None:
    facts.add(with_value(named(1, "seat"), seat + 1), 1)
    if asked >= 0:
        facts.add(with_value(of_seat(named(2, "question:"), (asked - seat) % players), about), 1)


def observe_locals(pairs: Any, facts: Any) -> None:
    for name, value in pairs:
        add_value(facts, with_value(named(3, "the script's"), name), value)


class _At(NamedTuple):
    value: str
    key: str
    depth: int = 1
    name: str = ""
    owner: str = ""

    def line(self, text: str) -> str:
        return "    " * self.depth + text

    def deeper(self, **changes: str) -> "_At":
        return self._replace(depth=self.depth + 1, **changes)

    def then(self, pattern: str) -> str:
        return f"joined({self.key}, {text_code(pattern)}, {pattern!r})"


def _fields_of(value: str, hint: Any) -> list[tuple[str, str, Any]]:
    """The name, the expression and the annotation of each part of a record or a tuple."""
    inner = typing.get_args(bare(hint))
    if origin_of(hint) is tuple and ... not in inner:
        return [(f"part {at + 1}", f"{value}[{at}]", each) for at, each in enumerate(inner)]
    return [(name, f"{value}.{name}", each) for name, each in record_hints(bare(hint)).items()]


def _item(at: _At, hint: Any) -> Iterator[str]:
    """One item: the whole, and each of its fields."""
    yield at.line(f"add_part(facts, {at.key}, {at.value})")
    if (fields := _fields_of(at.value, hint)) and at.depth < _DEEPEST:
        yield at.line(f"if {at.value} is not None:")
        for name, value, each in fields:
            yield from _item(at.deeper(value=value, key=at.then(f"{{}} {name}")), each)


class _Source:
    def __init__(self, sealed: frozenset[str], resized: set[str]) -> None:
        self.sealed, self.resized = sealed, resized

    def visit(self, at: _At, hint: Any) -> Iterator[str]:
        mark, kind = mark_of(hint), origin_of(hint)
        if mark == PRIVATE and kind is PerSeat:
            hint, mark = PerSeat[typing.Annotated[typing.get_args(bare(hint))[0], PRIVATE]], ""  # type: ignore[misc]
        if mark == PRIVATE and at.owner:
            yield at.line(f"if {at.owner} == seat:")
            yield from self.seen(at.deeper(), hint)
            yield at.line("else:")
            yield from self.unseen(at.deeper(), hint)
        else:
            yield from (self.unseen if mark in (HIDDEN, PRIVATE) else self.seen)(at, hint)

    def unseen(self, at: _At, hint: Any) -> Iterator[str]:
        kind, inner = origin_of(hint), typing.get_args(bare(hint))
        if kind not in (list, set, collections.deque, collections.Counter):
            yield at.line("pass")
            return
        yield at.line(f"if {at.value} is not None:")
        at = at.deeper()
        count = f"{at.value}.total()" if kind is collections.Counter else f"len({at.value})"
        yield at.line(f"facts.add({at.then('size of {}')}, {count})")
        if kind is list:
            yield at.line(f"for item in () if memory is None else known(memory, seat, {at.value}):")
            yield from _item(at.deeper(value="item", key=at.then("{} holds")), inner[0] if inner else Any)

    def seen(self, at: _At, hint: Any) -> Iterator[str]:
        kind, inner, each = origin_of(hint), typing.get_args(bare(hint)), f"each{at.depth}"
        is_whole = not holds_piles(hint) and not (
            dataclasses.is_dataclass(kind) and not kind.__dataclass_params__.frozen  # type: ignore[union-attr]
        )
        if at.depth > _DEEPEST or (is_union(bare(hint)) and has_secret(hint)):
            yield at.line("pass")
        elif is_whole and _fields_of("", hint):
            yield from _item(at, hint)
        elif is_whole or not (inner or record_hints(kind)) or kind is collections.Counter:
            yield at.line(f"add_value(facts, {at.key}, {at.value})")
        else:
            yield at.line(f"if {at.value} is None:")
            yield at.line(f"    add_value(facts, {at.key}, None)")
            yield at.line("else:")
            yield from self.inside(at.deeper(), kind, inner, each)

    def inside(self, at: _At, kind: Any, inner: tuple[Any, ...], each: str) -> Iterator[str]:
        index = f"index{at.depth}"
        if kind is PerSeat:
            yield at.line(f"for {index}, {each} in enumerate({at.value}):")
            key = f"of_seat({at.key}, ({index} - seat) % len({at.value}))"
            yield from self.visit(at.deeper(value=each, key=key, owner=index), inner[0])
        elif record_hints(kind):
            yield from self.fields(at, record_hints(kind))
        elif kind in (dict, collections.defaultdict):
            yield at.line(f"facts.add({at.then('size of {}')}, len({at.value}))")
            yield at.line(f"for {index}, {each} in {at.value}.items():")
            yield at.line(f"    facts.add(with_value({at.then('{} holds')}, {index}), 1)")
            yield from self.visit(at.deeper(value=each, key=f"with_value({at.key}, {index})"), inner[-1])
        else:
            yield at.line(f"facts.add({at.then('size of {}')}, len({at.value}))")
            yield at.line(f"for {index}, {each} in enumerate({at.value}):")
            placed = at.deeper(value=each, key=f"with_value({at.then('{} at')}, {index})")
            if holds_piles(inner[0]):
                yield from self.visit(placed, inner[0])
                return
            yield from _item(placed._replace(key=at.then("{} holds")), inner[0])
            if kind is not set:
                yield placed.line(f"if {at.name not in self.resized} or len({at.value}) <= {SHORT}:")
                yield from _item(placed.deeper(), inner[0])
                yield placed.line(f"if {at.name in self.resized} and {index} == len({at.value}) - 1:")
                yield from _item(placed.deeper(key=at.then("last of {}")), inner[0])

    def fields(self, at: _At, hints: dict[str, Any]) -> Iterator[str]:
        for name, hint in hints.items():
            key = at.then(f"{{}} {name}") if at.key else f"named({text_code(name)}, {name!r})"
            field = at._replace(value=f"{at.value}.{name}", key=key, name=name)
            if name in self.sealed and not has_secret(hint):
                yield at.line("if not sealed:")
                field = field.deeper()
            yield from self.visit(field, hint)


def _resized(game: Game) -> set[str]:
    """The attributes whose lists grow or shrink, as a pile does and a board doesn't."""
    names = set()
    for node in (node for tree in game.source.trees.values() for node in ast.walk(tree)):
        match node:
            case ast.Attribute(owner, method) if method in _RESIZERS:
                names.add(getattr(owner.value if isinstance(owner, ast.Subscript) else owner, "attr", ""))
            case ast.AugAssign(ast.Attribute(attr=name)):
                names.add(name)
    return names | {spot.name for spot in game.secrecy.places.spots if spot.secrecy} if game.secrecy else names


def _option_source(classes: list[type]) -> Iterator[str]:
    yield "def add_fields(facts, key, value):"
    for number, cls in enumerate(classes):
        yield f"    if isinstance(value, class{number}):"
        for name in cls._fields if hasattr(cls, "_fields") else [each.name for each in dataclasses.fields(cls)]:
            yield f"        add_part(facts, joined(key, {text_code(name)}, '{{}} {name}'), value.{name})"
        yield "        return True"
    yield """    return False

def describe_option(about, option, facts):
    key = with_value(named(4, ''), about)
    facts.add(key, 1)
    add_part(facts, joined(key, 0, '{}:'), option)
    if not add_fields(facts, key, option) and isinstance(option, (tuple, list)):
        for place, part in enumerate(option):
            add_part(facts, with_value(joined(key, 1, '{} part'), place + 1), part)
            add_fields(facts, with_value(joined(key, 1, '{} part'), place + 1), part)
"""


@dataclass(frozen=True)
class Senses:
    observe_state: Callable[[Any, int, Any, Any, bool], None]  # (state, seat, facts, memory or None, memory.sealed)
    describe_option: Callable[[str, Any, Any], None]  # (about, option, facts)


@lru_cache(maxsize=256)
def senses_of(game: Game) -> Senses:
    source = _Source(game.secrecy.sealed if game.secrecy else frozenset(), _resized(game))
    lines = ["def observe_state(state, seat, facts, memory, sealed):", "    pass"]
    lines += source.fields(_At("state", ""), {name: field.hint for name, field in game.fields.items()})
    found = (value for scope in game.source.scopes.values() for value in scope.values() if isinstance(value, type))
    classes = [cls for cls in dict.fromkeys(found) if dataclasses.is_dataclass(cls) or hasattr(cls, "_fields")]
    scope = defined([*lines, "", *_option_source([cls for cls in classes if not has_secret(cls)])])
    scope |= {each.__name__: each for each in (named, joined, with_value, of_seat, add_value, add_part, known)}
    scope |= {f"class{number}": cls for number, cls in enumerate(cls for cls in classes if not has_secret(cls))}
    return Senses(scope["observe_state"], scope["describe_option"])
