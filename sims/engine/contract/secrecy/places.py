"""Where a State keeps its secrets, read from its annotations.

A *place* is one pile: a list, or a set, a Counter or a single value that is read as a list. The functions that
visit a game's places are written out as source, so that they can be compiled like the game's own.
"""

import ast
import collections
import hashlib
import linecache
import typing
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, is_dataclass, replace
from typing import Any

from sims.engine.contract.declarations import DeclarationError
from sims.engine.contract.everyday import EverydayField, is_union, record_hints, unwrapped
from sims.engine.contract.fields import HIDDEN, PRIVATE, Array, PerSeat
from sims.engine.contract.secrecy.habits import is_dealt_from, is_never_counted
from sims.engine.pieces.decks import Deck

TABLE = -1  # the owner of what is in no PerSeat
_DEEPEST = 6  # a dataclass may hold others of its own class
_SEQUENCES = (list, PerSeat, collections.deque)
_COLLECTIONS = (*_SEQUENCES, tuple, set, frozenset, dict, collections.Counter, collections.defaultdict, Array)


@dataclass(frozen=True)
class Spot:
    """A field that holds piles: one, or one for each seat."""

    number: int
    path: str  # such as "players[].hand"
    name: str  # its last attribute
    secrecy: str  # HIDDEN, PRIVATE, or empty if all can see it
    item: int  # a number for the type of its items
    is_pile: bool  # as opposed to single values
    is_plain: bool  # its items are numbers or text, which may be of any meaning


def bare(hint: Any) -> Any:
    """`hint` without `Hidden`, `Private` or `| None`."""
    hint = unwrapped(hint)[0]
    kinds = [each for each in typing.get_args(hint) if each is not type(None)] if is_union(hint) else []
    return bare(kinds[0]) if len(kinds) == 1 else hint


def mark_of(hint: Any) -> str:
    inner, mark = unwrapped(hint)
    return mark or next(filter(None, map(mark_of, typing.get_args(inner) if is_union(inner) else ())), "")


def origin_of(hint: Any) -> Any:
    return typing.get_origin(bare(hint)) or bare(hint)


def has_secret(hint: Any, depth: int = 0) -> bool:
    inside = [*typing.get_args(bare(hint)), *record_hints(bare(hint)).values()]
    return bool(mark_of(hint)) or (depth < _DEEPEST and any(has_secret(each, depth + 1) for each in inside))


def holds_piles(hint: Any) -> bool:
    """Whether to look inside it, and not take it for one item."""
    kind = origin_of(hint)
    if has_secret(bare(hint)) or (kind in _COLLECTIONS and kind not in (tuple, frozenset)):
        return True
    changes = is_dataclass(kind) and not kind.__dataclass_params__.frozen  # type: ignore[union-attr]
    return changes and any(origin_of(each) in _COLLECTIONS for each in record_hints(kind).values())


class _Writer:
    """Collects, for each spot, the loops that lead to it and the lines that read and write it."""

    def __init__(self, seated: list[Any], trees: Collection[ast.Module], cards: list[Any]) -> None:
        self.trees = trees
        self.cards = cards  # types with parts, such as a dict, that a secret pile has been found to hold as its items
        self.seated = seated  # the classes of a PerSeat's entries
        self.types: list[Any] = []
        self.found: list[tuple[Spot, _At, str, list[str]]] = []

    def _leaf(self, at: "_At", item: Any, is_pile: bool, read: str, write: list[str]) -> None:
        if at.secrecy == PRIVATE and at.owner == str(TABLE):
            advice = "Put it in a sims.PerSeat; or, if nobody sees it, declare it sims.Hidden."
            raise DeclarationError(at.name, f"{at.name} is Private, but belongs to no seat. {advice}")
        item = bare(item)
        self.types += [item] * (item not in self.types)
        plain = item in (int, float, bool, str, Any)
        spot = Spot(0, at.path, at.name, at.secrecy, self.types.index(item), is_pile, plain)
        self.found.append((spot, at, read, write))

    def _counts(self, at: "_At", key: Any) -> bool:
        """Whether a dict of numbers counts its keys, as a hand of goods does, or keeps a number under each."""
        return key is not int and not (
            at.owner == str(TABLE) and at.path == at.name and is_never_counted(at.name, self.trees)
        )

    def _holds_cards(self, at: "_At", item: Any) -> bool:
        """Whether a list of lists or of records is a pile of such cards, and not a row of smaller piles."""
        if at.secrecy and holds_piles(item) and not has_secret(item) and bare(item) not in self.cards:
            is_dealt = at.path.endswith(at.name) and is_dealt_from(at.name, self.trees)
            self.cards += [bare(item)] * (is_dealt or origin_of(item) is dict)
        return bare(item) in self.cards or not holds_piles(item)

    def visit(self, at: "_At", hint: Any) -> None:
        at = at._replace(secrecy=mark_of(hint) or at.secrecy)
        kind, inner, value = origin_of(hint), typing.get_args(bare(hint)), at.value
        if len(at.blocks) > 2 * _DEEPEST or at.path.count(".") > _DEEPEST or kind is Deck:
            return
        if at.owner == str(TABLE) and kind in self.seated and has_secret(kind):
            return  # such as `leader: Player`, which is another name for a seat's own
        is_one = kind not in _COLLECTIONS and not holds_piles(hint)
        is_one |= bare(hint) in self.cards and (is_dataclass(kind) or (kind is dict and is_union(unwrapped(hint)[0])))
        if is_union(unwrapped(hint)[0]):
            at = at._replace(blocks=(*at.blocks, f"if {value} is not None:"))
        key = f"key{len(at.blocks)}"
        at = at if is_one else at._replace(holders=(*at.holders, value))
        each = at._replace(value=f"{value}[{key}]", path=f"{at.path}[]")
        item = inner[-1 if kind in (dict, collections.defaultdict) else 0] if inner else Any
        if at.is_row:  # a PerSeat with a size
            self._leaf(at, hint, True, f"list({value}.ravel())", [f"{value}.ravel()[:] = items"])
        elif is_one or (kind is tuple and inner[-1:] != (...,)) or kind is frozenset:
            self._leaf(at, hint, False, f"[{value}]", [f"{value} = items[0]"])
        elif kind is PerSeat:
            loop = f"for {key} in range(len({value})):"
            self.visit(each._replace(blocks=(*at.blocks, loop), owner=key, is_row=at.is_sized), item)
        elif kind in _SEQUENCES and not self._holds_cards(at, item):
            self.visit(each._replace(blocks=(*at.blocks, f"for {key} in range(len({value})):")), item)
        elif kind in (dict, collections.defaultdict) and at.secrecy and item is int and self._counts(at, inner[0]):
            write = [f"for item in {value}:", f"    {value}[item] = 0", "for item in items:"]
            write += [f"    {value}[item] = {value}.get(item, 0) + 1"]  # it counts things, as a Counter does
            self._leaf(at, inner[0], True, f"[item for item in {value} for _ in range({value}[item])]", write)
        elif kind in (dict, collections.defaultdict):
            self.visit(each._replace(blocks=(*at.blocks, f"for {key} in {value}:")), item)
        elif kind is list:
            self._leaf(at, item, True, value, [])
        elif kind is tuple:
            self._leaf(at, item, True, f"list({value})", [f"{value} = tuple(items)"])
        elif kind is Array:
            self._leaf(at, item, True, f"list({value}.ravel())", [f"{value}.ravel()[:] = items"])
        elif kind is collections.Counter:
            write = [f"for item in list({value}):", f"    {value}[item] = 0", f"{value}.update(items)"]
            write += [f"for item in list({value}):", f"    if {value}[item] == 0:", f"        del {value}[item]"]
            self._leaf(at, item, True, f"list({value}.elements())", write)
        elif kind in _COLLECTIONS:
            refill = "update" if kind is set else "extend"
            self._leaf(at, item, True, f"list({value})", [f"{value}.clear()", f"{value}.{refill}(items)"])
        else:
            for name, member in record_hints(kind).items():
                self.visit(at._replace(value=f"{value}.{name}", path=f"{at.path}.{name}", name=name), member)


class _At(typing.NamedTuple):
    value: str
    path: str
    name: str
    is_sized: bool = False
    is_row: bool = False
    secrecy: str = ""
    owner: str = str(TABLE)
    blocks: tuple[str, ...] = ()
    holders: tuple[str, ...] = ()  # the containers and records on the way to it


def _nested(blocks: tuple[str, ...], body: list[str]) -> Iterator[str]:
    for depth, line in enumerate(blocks, 1):
        yield "    " * depth + line
    for line in body:
        yield "    " * (len(blocks) + 1) + line


def defined(lines: list[str]) -> dict[str, Any]:
    text = "\n".join([*lines, ""])
    filename = f"<places {hashlib.sha256(text.encode()).hexdigest()[:12]}>"
    linecache.cache[filename] = len(text), None, text.splitlines(keepends=True), filename
    scope: dict[str, Any] = {"__name__": __name__}
    exec(compile(text, filename, "exec"), scope)
    return scope


@dataclass(frozen=True)
class Places:
    """The secret piles of a game, and the open ones that hold items of the same types."""

    spots: tuple[Spot, ...]
    survey: Callable[[Any], list[tuple[int, int, list[Any]]]]  # (state) -> each place's spot, owner and items
    have_stayed: Callable[..., bool]  # (state, places, test): whether they are as many, and each passes
    store: Callable[[Any, list[list[Any] | None]], None]  # (state, each place's new items, or None to leave it)
    detach: Callable[[Any, Callable[[Any], bool]], None]  # (state, is_shared): copies each such holder of a secret

    @classmethod
    def of(cls, fields: Mapping[str, EverydayField], trees: Collection[ast.Module]) -> "Places":
        per_seat = [bare(field.hint) for field in fields.values() if origin_of(field.hint) is PerSeat]
        cards = list[Any]()
        for _ in range(2):  # an earlier field may hold the cards of a later one
            writer = _Writer([bare(entry) for hint in per_seat for entry in typing.get_args(hint)], trees, cards)
            for name, field in fields.items():
                writer.visit(_At(f"state.{name}", name, name, is_sized=hasattr(field.default, "shape")), field.hint)
        secret = {spot.item for spot, *_ in writer.found if spot.secrecy in (HIDDEN, PRIVATE)}
        kept = [
            (spot, at, read, write)
            for spot, at, read, write in writer.found
            if spot.secrecy or (spot.item in secret and (spot.is_pile or not spot.is_plain))
        ]
        reading, writing = ["def survey(state):", "    found = []"], ["def store(state, changed):", "    place = 0"]
        testing = ["def have_stayed(state, places, test):", "    place = 0"]
        detaching = ["def detach(state, is_shared):", "    from copy import copy"]
        for number, (spot, at, read, write) in enumerate(kept):
            test = f"if not test(places, place, {number}, {at.owner}, {read}):"
            testing += _nested(at.blocks, [test, "    return False", "place += 1"])
            reading += _nested(at.blocks, [f"found.append(({number}, {at.owner}, {read}))"])
            change = ["items = changed[place]", "if items is not None:", *(f"    {line}" for line in write)]
            writing += _nested(at.blocks, [*(change if spot.secrecy and write else []), "place += 1"])
            if spot.secrecy and at.holders:
                detaching += _nested(at.blocks, [f"if is_shared({each}): {each} = copy({each})" for each in at.holders])
        scope = defined(
            [*reading, "    return found", *testing, "    return place == len(places)", *writing, *detaching]
        )
        spots = tuple(replace(spot, number=number) for number, (spot, *_) in enumerate(kept))
        return cls(spots, scope["survey"], scope["have_stayed"], scope["store"], scope["detach"])
