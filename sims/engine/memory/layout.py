"""How a state, a set of rules or a row lies in memory. Compiled and interpreted play share these layouts."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from functools import cached_property
from typing import Any

import numpy as np

from sims.errors import unknown

SEATS = "_seats"  # the hidden field that gives every PerSeat its length
USED = "_used"  # a first field of this name counts the bytes that matter, and only those are copied
DTYPES: dict[type, Any] = {int: np.int64, float: np.float64, bool: np.bool_}


@dataclass(frozen=True)
class Field:
    name: str
    kind: type | Layout
    shape: tuple[int, ...] = ()
    per_seat: bool = False
    link: bool = False  # it holds the address of its value; with a shape, of any number of them side by side
    # A narrower type, for a whole number of the engine's that is known to fit.
    stored_as: type | None = dataclass_field(default=None, repr=False)


@dataclass(frozen=True)
class Layout:
    name: str
    fields: tuple[Field, ...]
    methods: type = object  # the class whose methods a value of this layout has
    read_only: bool = False

    @cached_property
    def by_name(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    @cached_property
    def public_names(self) -> list[str]:
        return [name for name in self.by_name if not name.startswith("_")]

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        parts = [
            (each.name, np.int64, ()) if each.link else (each.name, _dtype_of(each.stored_as or each.kind), each.shape)
            for each in self.fields
        ]
        return np.dtype(parts, align=True)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]

    @cached_property
    def used_at(self) -> int | None:
        """The offset of the `USED` field of this layout, or of the one that it ends with."""
        if USED in self.by_name:
            return 0
        last = self.fields[-1] if self.fields else None
        if last and isinstance(last.kind, Layout) and not (last.shape or last.link) and last.kind.used_at is not None:
            return self.offset(last.name) + last.kind.used_at
        return None

    def missing(self, name: str) -> str:
        """The message for a field or a method that a value of this layout doesn't have."""
        methods = [method for method in vars(self.methods) if not method.startswith("_")]
        what = "method" if methods and not self.public_names else "field"
        return unknown(what, name, self.public_names + methods, self.name)

    def offset(self, name: str) -> int:
        assert self.dtype.fields is not None
        return int(self.dtype.fields[name][1])


def _dtype_of(kind: type | Layout) -> Any:
    return kind.dtype if isinstance(kind, Layout) else DTYPES.get(kind, kind)
