"""Reads a compiled state back as Python's values."""

import collections
import copy
import ctypes
import struct
from typing import Any

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.constants import UNSET, Constants, Span
from sims.engine.lowering.model.shapes import Shape


class Reader:
    """Reads words as Python's values. `shift` is how far a state has moved from its addresses, which lie in `moved`."""

    def __init__(self, constants: Constants, moved: range = range(0), shift: int = 0) -> None:
        self.symbols, self.moved, self.shift = constants.symbols, moved, shift
        shapes = constants.inference.shapes.values()
        self.classes = {shape.mark: shape for shape in shapes if shape.family}
        self.numbered = {shape.mark: shape.cls for shape in shapes if not shape.family}
        self._read: dict[int, Any] = {}

    def words(self, address: int, count: int) -> list[int]:
        return list((ctypes.c_int64 * count).from_address(address + self.shift * (address in self.moved)))

    def value(self, word: int) -> Any:
        if word & 7 == 0:
            return word >> 3
        if word & 7 == w.NUMBERED:
            return self.numbered[word & 0xFFFF](word >> 16)
        if word & 7 == w.SYMBOL:
            return UNSET if word == w.UNSET else self.symbols[word >> 16]
        if word not in self._read:
            self._read[word] = self._object(word)
        return self._read[word]

    def _object(self, word: int) -> Any:
        head, data = self.words(word - 1, 2)
        shape, count = self.classes[head >> 16 & 0xFFFF], head >> 35
        cls: Any = shape.cls
        if shape.family == w.FLOAT:
            return struct.unpack("d", struct.pack("q", data))[0]
        items = map(self.value, self.words(data - 1 if shape.family <= w.SET else word + w.PARTS, count))
        if shape.family == w.TEXT:
            return "".join(map(chr, items))
        if shape.family in (w.TUPLE, w.SET):
            return range(*items) if cls is Span else cls(*items) if shape.fields else cls(items)
        made = self._read[word] = self._empty(shape)
        if shape.is_record:
            for name, part in zip(shape.fields, items, strict=False):
                if part is not UNSET:
                    object.__setattr__(made, name, part)
        elif shape.family == w.LIST:
            made.extend(items)
        else:
            values = self.words(data - 1 + self.words(word + w.ROOM, 1)[0], count)
            dict.update(made, zip(items, map(self.value, values), strict=True))
        return made

    @staticmethod
    def _empty(shape: Shape) -> Any:
        if shape.cls is collections.defaultdict:
            return collections.defaultdict(lambda: copy.deepcopy(shape.prototype))
        return shape.cls.__new__(shape.cls)  # type: ignore[call-overload]
