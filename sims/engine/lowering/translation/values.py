"""What an expression is while it is translated. The last few exist only then, and cost nothing in play."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, TypeGuard

from sims.engine.lowering.model.kinds import Kind, Kinds
from sims.engine.lowering.translation.code import Block

UNKNOWN: Any = type("Unknown", (), {})()
Variable = tuple[int, Hashable]  # a frame's number, and a name
Definition = ast.FunctionDef | ast.Lambda


class Value:
    known: Any = UNKNOWN  # the Python value that it is sure to be


@dataclass(eq=False)
class Word(Value):
    ir: str
    kinds: Kinds
    known: Any = UNKNOWN


@dataclass(eq=False)
class Bit(Value):
    ir: str
    known: Any = UNKNOWN


@dataclass(eq=False)
class Real(Value):
    ir: str
    known: Any = UNKNOWN


@dataclass(eq=False)
class Group(Value):
    """A tuple that has not been given memory, and may never need any."""

    items: list[Value]
    kind: Kind


def is_tuple(value: Value) -> TypeGuard[Group]:
    """Whether it is a plain tuple, and not one of the library's records."""
    return isinstance(value, Group) and value.kind.shape.cls is tuple


@dataclass(eq=False)
class Static(Value):
    """A function, a class or a module."""

    known: Any


@dataclass(eq=False)
class Closure(Value):
    node: Definition
    frame: Frame
    defaults: dict[str, Value]


@dataclass(eq=False)
class Bound(Value):
    """A function with its first arguments, such as a method."""

    function: Value
    args: list[Value]
    keywords: dict[str, Value] = field(default_factory=dict)


@dataclass(eq=False)
class Member(Value):
    """A method that is looked up when it is called, as its owner's class is not known."""

    owner: Value
    name: str


@dataclass(eq=False)
class Spread(Value):
    """`*items` in a call, where their number is not known."""

    items: Value


Consumer = Callable[[Value], Value]  # takes what is yielded, and gives what is sent back


def _by_the_engine(question: Value) -> Value:
    raise AssertionError("A script's question is answered where it is yielded.")


BY_THE_ENGINE: Consumer = _by_the_engine


@dataclass(eq=False)
class Lazy(Value):
    """An iterator. `run` writes its code, with the consumer's at each yield, and gives what it returns."""

    run: Callable[[Consumer], Value]
    unused: Variable  # bound until it is run


@dataclass(eq=False)
class Merged(Value):
    """What a variable holds where paths meet. It gets a slot only if it is read."""

    block: Block
    edges: list[tuple[Block, Value | None]]
    open_as: Hashable = None  # at the head of a loop that is still being written, the name of its kinds
    value: Value | None = None
    slot: str = ""


Scope = dict[Variable, Value]


@dataclass(eq=False)
class Join:
    """The paths that lead to one point, each with its variables and perhaps a value."""

    edges: list[tuple[Block, Scope, Value | None]] = field(default_factory=list)


@dataclass(eq=False)
class Frame:
    """One call of a function, or one comprehension."""

    number: int
    names: frozenset[str]
    function: FunctionType  # whose globals it reads
    outer: Frame | None = None
    node: ast.AST | None = None
    consumer: Consumer | None = None
    returns: Join = field(default_factory=Join)
    loops: list[tuple[Join, Join]] = field(default_factory=list)  # where `continue` and `break` lead
    handlers: list[list[tuple[Any, Join]]] = field(default_factory=list)  # of each `try`: the errors, and where to
    is_captured: bool = False
    recursion: Any = None
    asking: ast.AST | None = None  # the yield that it last reached

    def capture(self) -> None:
        """Note that its variables may be read after it has returned."""
        self.is_captured = True
        if self.outer:
            self.outer.capture()

    @property
    def is_library(self) -> bool:
        return ".lowering." in (self.function.__module__ or "")


class Unreachable(Exception):
    """No path leads on from here."""
