"""Python's values written out as words, and read back."""

import enum
import struct
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from sims.engine.lowering.errors import BOUNDED_DEQUE, INSTEAD_OF_MAXLEN, Unsupported
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.arena import OVERRUN
from sims.engine.lowering.model.constants import UNSET, Column, Constants, attributes, plain
from sims.engine.pieces.options import rank, value_code


class Spelling(tuple[int, ...]):
    """The code points of a text, laid out as text that was built in play is."""


class Image:
    """Objects side by side in one buffer. `unfinished` are those whose index or hash compiled code must work out.

    `copies` are written in place of the objects whose identities are their keys.
    """

    def __init__(
        self, constants: Constants, copies: Mapping[int, Any], flags: int = w.CONSTANT, reserved: int = 0
    ) -> None:
        self.constants, self.copies, self.flags = constants, copies, flags
        self.words = [0] * reserved
        self.unfinished: list[int] = []
        self._addresses: list[int] = []
        self._written: dict[int, tuple[Any, int]] = {}

    def put(self, place: int, value: Any) -> None:
        word = self.constants.word(plain(value))
        self.words[place] = word or 0
        if word is None:
            self.point(place, self.add(value))

    def point(self, place: int, target: int, tag: int = w.POINTER) -> None:
        self.words[place] = 8 * target + tag
        self._addresses.append(place)

    def fill(self, start: int, values: Sequence[Any]) -> None:
        for place, value in enumerate(values, start):
            self.put(place, value)

    def reserve(self, count: int) -> int:
        self.words += [0] * count
        return len(self.words) - count

    def add(self, given: Any) -> int:
        """Write an object, and give the place of its first word."""
        if isinstance(given, deque) and given.maxlen is not None:
            raise Unsupported(BOUNDED_DEQUE, INSTEAD_OF_MAXLEN)
        if id(given) in self._written:
            return self._written[id(given)][1]
        value, start = plain(self.copies.get(id(given), given)), len(self.words)
        self._written[id(given)] = given, start
        shapes = self.constants.inference.shapes
        shape = shapes["built text"] if isinstance(value, Spelling) else self.constants.shape_of(value)
        if shape.family == w.FLOAT:
            self.words += [shape.head | self.flags, *struct.unpack("q", struct.pack("d", value))]
            return start
        held = attributes(value) if shape.is_record else {}
        items = [held.get(name, UNSET) for name in shape.fields] if shape.is_record else list(value)
        self.words += [shape.head | self.flags | len(items) << 35, 0]
        if shape.family > w.SET:
            self.fill(self.reserve(len(items)), items)
        else:
            room = len(items) + 4 if shape.family == w.LIST else max(4, 1 << (len(items) - 1).bit_length())
            self.words.append(8 * room)
            data = self.reserve(room if shape.family == w.LIST else 3 * room)
            self.point(start + 1, data)
            self.fill(data, sorted(items, key=rank) if shape.family == w.SET else items)
            self.fill(data + room, list(value.values()) if isinstance(value, dict) else ())
        if shape.family != w.LIST:
            self.unfinished.append(start)
        return start

    def placed(self, finish: Callable[[int], Any]) -> Any:
        """The buffer, with its addresses filled in."""
        buffer = np.array(self.words + [0] * (OVERRUN // 8), np.int64)
        buffer[self._addresses] += buffer.ctypes.data
        for start in self.unfinished:
            finish(buffer.ctypes.data + 8 * start + w.POINTER)
        return buffer


def _code(symbol: Any) -> int:
    return value_code(symbol) if symbol is None or callable(symbol) or isinstance(symbol, str | enum.Enum) else -1


def _rank(symbol: Any) -> tuple[Any, ...]:
    return rank(symbol) if symbol is None or isinstance(symbol, str | enum.Enum) else (9,)


def constants_image(constants: Constants, copies: Mapping[int, Any]) -> Image:
    first = w.FIRST_FREE_CONSTANT // 8
    image, symbols = Image(constants, copies, reserved=first + len(constants.objects)), constants.symbols
    image.fill(first, constants.objects)
    ranks = {id(each): place for place, each in enumerate(sorted(symbols, key=_rank))}
    spellings = {id(each): Spelling(map(ord, str.__str__(each))) for each in symbols if isinstance(each, str)}
    columns: dict[int, Column] = {
        w.RANKS // 8: lambda symbol: ranks[id(symbol)],
        w.SPELLINGS // 8: lambda symbol: spellings.get(id(symbol), 0),
        w.CODES // 8: _code,
        **{first + place: entry for place, entry in constants.columns.items()},
    }
    for place, entry in columns.items():
        start = image.reserve(len(symbols))
        image.point(place, start, tag=0)
        if isinstance(entry, dict):
            image.fill(start, [dict.get(copies.get(id(entry), entry), symbol, UNSET) for symbol in symbols])
        else:
            image.fill(start, [entry(symbol) for symbol in symbols])
    classes = {shape.mark: shape.cls for shape in constants.inference.shapes.values() if shape.is_record}
    names = [classes.get(mark) for mark in range(max(classes, default=0) + 1)]
    image.point(w.CLASS_CODES // 8, start := image.reserve(len(names)), tag=0)
    image.fill(start, [-1 if not cls or is_dataclass(cls) else value_code(cls) for cls in names])
    image.put(w.KNOWN_TEXTS // 8, {spellings[id(each)]: each for each in symbols if type(each) is str})
    return image
