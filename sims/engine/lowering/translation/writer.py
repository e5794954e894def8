"""Writes one function's code: values as words, paths that part and meet, and the variables along them."""

from __future__ import annotations

import ast
import struct
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

import numpy as np

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.machine.routines import Routine, symbol_of
from sims.engine.lowering.model.constants import UNSET, Span, is_static, plain
from sims.engine.lowering.model.kinds import NOTHING, Kind, Kinds
from sims.engine.lowering.translation.code import CONSTANTS, LIKELY, Block, Code
from sims.engine.lowering.translation.program import HAS_EFFECTS, Program, Unit
from sims.engine.lowering.translation.sources import read_names
from sims.engine.lowering.translation.values import (
    UNKNOWN,
    Bit,
    Closure,
    Frame,
    Group,
    Join,
    Lazy,
    Merged,
    Real,
    Scope,
    Static,
    Unreachable,
    Value,
    Variable,
    Word,
)

F = TypeVar("F")

# Filled by the modules that translate each kind of node.
EXPRESSIONS: dict[type, Callable[[Writer, Any], Value]] = {}
STATEMENTS: dict[type, Callable[[Writer, Any], None]] = {}


def translates(table: dict[Any, Any], *keys: Any) -> Callable[[F], F]:
    def register(function: F) -> F:
        table.update(dict.fromkeys(keys, function))
        return function

    return register


class Writer:
    def __init__(self, program: Program, unit: Unit) -> None:
        self.program, self.unit, self.facts, self.constants = program, unit, program.facts, program.constants
        self.code = Code(program.regions)
        self.op = self.code.op
        self.scope: Scope = {}
        self.frame = Frame(program.number(unit), frozenset(), unit.function)
        self.frames: list[Frame] = []
        self.live: set[int] = set()  # the numbers of frames whose variables may yet be read
        self.carried: list[Variable] = []  # what the consumers of the running generators assign
        self.node: ast.AST | None = None
        self.place = unit.called_at or (unit.function.__code__.co_filename, unit.function.__code__.co_firstlineno)
        self.locals: list[tuple[Block, list[Any]]] = []  # at each pause
        self.effects = 0
        self.none = self.constant(None)

    def evaluate(self, node: ast.expr) -> Value:
        if type(node) not in EXPRESSIONS:
            raise Unsupported(f"`{ast.unparse(node)}`", "Write it in plainer Python.")
        outer, self.node = self.node, node
        try:
            return EXPRESSIONS[type(node)](self, node)
        finally:
            self.node = outer

    def execute(self, body: Iterable[ast.stmt]) -> None:
        for node in body:
            self.node = node
            self.note_line(node)
            STATEMENTS[type(node) if type(node) in STATEMENTS else ast.stmt](self, node)

    def note_line(self, node: ast.stmt | ast.expr) -> None:
        if (filename := self.frame.function.__code__.co_filename) in self.program.trees:
            self.place = filename, node.lineno

    @property
    def is_catching(self) -> bool:
        return any(frame.handlers for frame in self.frames)

    def note_effect(self) -> None:
        """The code here draws chance, changes something or may never end."""
        self.effects += 1
        self.facts.widen([True], self.unit, HAS_EFFECTS)

    # Values.

    def constant(self, value: Any) -> Value:
        value = value if isinstance(value, np.ndarray) else plain(value)
        if isinstance(value, bool):
            return Bit(str(value).lower(), value)
        if isinstance(value, float):
            return Real(f"0x{struct.pack('>d', value).hex()}", value)
        if is_static(value):
            return Static(value)
        if isinstance(value, Span):
            return self.group([self.constant(part) for part in value], Span)
        return self._constant_word(value, id(value))

    def _constant_word(self, value: Any, key: Any) -> Word:
        word = self.constants.word(value)
        if word is not None:
            return Word(str(word), frozenset([self.constants.kind_of(value)]), value)
        offset = self.constants.place(key, value)
        value = self.constants.at(offset)
        return Word(self.read_constant(offset), frozenset([self.constants.kind_of(value)]), value)

    def literal(self, value: Any) -> Word:
        """A constant that is made anew in each round of translation."""
        return self._constant_word(value, (type(value), repr(value)))

    def read_constant(self, offset: int) -> str:
        return self.code.load_constant(CONSTANTS, offset)

    def site(self, cls: Any, length: int | None = None, label: Hashable = None) -> Kind:
        """The kind of the containers that this node makes."""
        shape = self.facts.shape(cls) if isinstance(cls, type) else cls
        return self.facts.kind(shape, (self.frame.number, self.node, label), length)

    def group(self, items: list[Value], cls: type = tuple) -> Group:
        return Group(items, self.site(cls, len(items)))

    def typed(self, ir: str, kinds: Kinds) -> Word:
        """A word that was read from a place of these kinds. Nothing is ever read from a place that has none."""
        if not kinds:
            self.fail()
        return Word(ir, kinds)

    def kinds(self, value: Value) -> Kinds:
        if isinstance(value, Bit | Real):
            return self.facts.bool if isinstance(value, Bit) else self.facts.float
        if isinstance(value, Group):
            return frozenset([value.kind]) if (fixed := _literal(value)) is UNKNOWN else self._literal_kinds(fixed)
        return self.word(value).kinds

    def _literal_kinds(self, value: Any) -> Kinds:
        kept = self.constants.at(self.constants.place((type(value), repr(value)), value))
        return frozenset([self.constants.kind_of(kept)])

    def has_word(self, value: Value) -> bool:
        if isinstance(value, Group):
            return all(map(self.has_word, value.items))
        return isinstance(value, Word | Bit | Real | Static) or (isinstance(value, Closure) and _stands_alone(value))

    def word(self, value: Value) -> Word:
        """`value` as one word. The code has no branch, so it can be added to a block that is already written."""
        if isinstance(value, Word):
            return value
        if isinstance(value, Bit | Static) and value.known is not UNKNOWN:
            return self._constant_word(value.known, None)
        if isinstance(value, Bit):
            return Word(self.op(f"select i1 {value.ir}, i64 {w.TRUE}, i64 {w.FALSE}"), self.facts.bool)
        if isinstance(value, Real | Group) and (fixed := _literal(value)) is not UNKNOWN:
            return self.literal(fixed)
        if isinstance(value, Real):
            box = self.code.allocate(16, w.FLOAT_HEAD, 0)
            self.code.store(self.op(f"bitcast double {value.ir} to i64"), box, w.BITS, "bits")
            return Word(box, self.facts.float)
        if isinstance(value, Group):
            return self.record(value.kind, [self.word(item) for item in value.items])
        if isinstance(value, Closure) and _stands_alone(value):
            return self.word(Static(self.program.function_of(value.node, value.frame.function)))
        if isinstance(value, Lazy):
            raise Unsupported("An iterator that is kept for later", "Make a list of it, with list(...).")
        raise Unsupported("A method or an inner function that is kept as a value", "Use a function of the file's own.")

    def record(self, kind: Kind, parts: list[Word]) -> Word:
        """A new tuple or instance."""
        made = self.code.allocate(16 + 8 * len(parts), kind.shape.head, 8 * len(parts))
        self.code.store(0, made, w.HASH, "hash")
        for place, part in enumerate(parts):
            self.facts.widen(part.kinds - self.facts.unset, kind, place)
            region = f".{kind.shape.fields[place]}" if kind.shape.is_record else "item"
            self.code.store(part.ir, made, w.PARTS + 8 * place, region)
        return Word(made, frozenset([kind]))

    def routine(self, routine: Routine, *args: int | str) -> str:
        self.unit.routines[routine] = None
        return self.op(f"call i64 {symbol_of(routine)}({', '.join(['ptr %c', *(f'i64 {arg}' for arg in args)])})")

    def compare(self, how: str, left: int | str, right: int | str) -> Bit:
        return Bit(self.op(f"icmp {how} i64 {left}, {right}", "i1"))

    # Paths.

    def fail(self) -> NoReturn:
        self.code.jump(self.code.failure)
        raise Unreachable

    def require(self, bit: Bit) -> None:
        if bit.known is False:
            self.fail()
        if bit.known is UNKNOWN:
            self.code.branch(bit.ir, on := self.code.new_block(), self.code.failure, LIKELY)
            self.code.block = on

    def jump(self, join: Join, value: Value | None = None) -> None:
        join.edges.append((self.code.block, self.scope, value))

    def branch(self, bit: Bit, yes: Join, no: Join, odds: str = "") -> None:
        if bit.known is not UNKNOWN:
            return self.jump(yes if bit.known else no)
        blocks = self.code.new_block(), self.code.new_block()
        self.code.branch(bit.ir, *blocks, odds)
        yes.edges.append((blocks[0], self.scope, None))
        no.edges.append((blocks[1], dict(self.scope), None))

    def attempt(self, end: Join, work: Callable[[], Value | None], start: Join | None = None) -> None:
        """Write `work`, from `start` or from here, and lead on to `end` if it ever finishes."""
        frame, node = self.frame, self.node
        try:
            if start:
                self.land(start)
            self.jump(end, work())
        except Unreachable:
            pass
        self.frame, self.node = frame, node

    def land(self, join: Join) -> Value:
        """Go on from where the paths of `join` meet."""
        if not join.edges:
            raise Unreachable
        if len(join.edges) == 1:
            self.code.block, self.scope, value = join.edges[0]
            return value or self.none
        block, scopes = self.code.new_block(), [scope for _, scope, _ in join.edges]
        for self.code.block, _, _ in join.edges:
            self.code.jump(block)
        self.code.block, self.scope = block, {}
        for variable in {variable: None for scope in scopes for variable in scope if variable[0] in self.live}:
            first = scopes[0].get(variable)
            if first is None or any(scope.get(variable) is not first for scope in scopes):
                first = Merged(block, [(edge, scope.get(variable)) for edge, scope, _ in join.edges])
            self.scope[variable] = first
        return self.settled(Merged(block, [(edge, value or self.none) for edge, _, value in join.edges]))

    def choose(self, bit: Bit, yes: Callable[[], Value | None], no: Callable[[], Value | None]) -> Value:
        starts, end = (Join(), Join()), Join()
        self.branch(bit, *starts)
        self.attempt(end, yes, starts[0])
        self.attempt(end, no, starts[1])
        return self.land(end)

    def repeat(self, assigned: Iterable[Variable], body: Callable[[Join], None]) -> None:
        """Write a loop. `body` is given the join that goes round again, and leaves by joins of its own."""
        name, live, entry, head = (self.frame.number, self.node), set(self.live), self.code.block, self.code.new_block()
        self.code.jump(head)
        self.code.block = head
        changing = {*assigned, *self.carried, *self.facts.read(name, "changes")}
        merged = {each: Merged(head, [(entry, self.scope.get(each))], (name, each)) for each in changing}
        before, self.scope, again = dict(self.scope), {**self.scope, **merged}, Join()
        self.attempt(again, lambda: body(again))
        for self.code.block, scope, _ in again.edges:
            self.code.jump(head)
            for variable in (scope.keys() | before.keys()) - changing:
                if variable[0] in live and not is_same(scope.get(variable), before.get(variable)):
                    self.facts.widen([variable], name, "changes")
        for variable in sorted(merged, key=str):
            self.close(merged[variable], [(block, scope.get(variable)) for block, scope, _ in again.edges])

    def close(self, merged: Merged, edges: list[tuple[Block, Value | None]]) -> None:
        """Give an open merge the paths that were written after it."""
        merged.edges += edges
        if merged.value:
            self._fill(merged, edges)
        merged.open_as = None

    # Variables.

    @contextmanager
    def within(self, frame: Frame) -> Iterator[None]:
        outer, node, self.frame = self.frame, self.node, frame
        try:
            yield
        finally:
            self.frame, self.node = outer, node

    def new_number(self, label: Hashable) -> int:
        """A number for a frame or an iterator, which is the same in each round and which nothing alive has."""
        twin = 0
        while (number := self.program.number((self.frame.number, self.node, label, twin))) in self.live:
            twin += 1
        self.live.add(number)
        return number

    def settled(self, value: Value | None) -> Value:
        """What a variable holds, with a slot if that differs by path."""
        if not isinstance(value, Merged):
            return value or Word(str(w.UNSET), self.facts.unset, UNSET)
        if value.value:
            return value.value
        leaves = self._leaves(value, {value})
        if value.value:  # it was met again on the way, through a loop
            return value.value
        if not value.open_as and all(is_same(leaf, leaves[0]) for leaf in leaves):
            value.value = first = leaves[0]
            if isinstance(first, Word) and any(self.kinds(leaf) != first.kinds for leaf in leaves):
                value.value = Word(first.ir, NOTHING.union(*map(self.kinds, leaves)))
            return value.value
        kinds = NOTHING.union(*map(self.kinds, leaves))
        if value.open_as:
            self.facts.widen(kinds, value.open_as)
            kinds = self.facts.read(value.open_as)
        form = "i1" if kinds == self.facts.bool else "double" if kinds == self.facts.float else "i64"
        value.slot, name = self.code.slot(form), self.code.name(form)
        value.block.lines.insert(0, f"{name} = load {form}, ptr {value.slot}")
        value.value = Bit(name) if form == "i1" else Real(name) if form == "double" else Word(name, kinds)
        self._fill(value, list(value.edges))
        return value.value

    def _leaves(self, merged: Merged, met: set[Merged]) -> list[Value]:
        leaves = []
        for _, value in merged.edges:
            if not isinstance(value, Merged) or value.value or value.open_as:
                leaves.append(self.settled(value))
            elif value not in met:
                met.add(value)
                leaves += self._leaves(value, met)
        return leaves

    def _fill(self, merged: Merged, edges: list[tuple[Block, Value | None]]) -> None:
        form, block = self.code.types[merged.slot], self.code.block
        for edge, given in edges:
            value = self.settled(given)
            self.code.block = edge
            if merged.open_as:
                self.facts.widen(self.kinds(value), merged.open_as)
            ir = self.bit(value).ir if form == "i1" else self.real(value) if form == "double" else self.word(value).ir
            edge.lines.append(f"store {form} {ir}, ptr {merged.slot}")
        self.code.block = block

    def bit(self, value: Value) -> Bit:
        """A value that is a bool."""
        if isinstance(value.known, bool):
            return Bit(str(value.known).lower(), value.known)
        return value if isinstance(value, Bit) else self.compare("eq", self.word(value).ir, w.TRUE)

    def real(self, value: Value) -> str:
        """A value that is a float."""
        if isinstance(value, Real):
            return value.ir
        return self.op(f"bitcast i64 {self.code.load(self.word(value).ir, w.BITS, 'bits')} to double", "double")


def is_same(one: Value | None, other: Value | None) -> bool:
    """Whether they are one value, though perhaps narrowed to fewer kinds."""
    one, other = (each.value or each if isinstance(each, Merged) else each for each in (one, other))
    if isinstance(one, Word | Bit | Real) and isinstance(other, Word | Bit | Real):
        return one.ir == other.ir
    return one is other or (isinstance(one, Static) and isinstance(other, Static) and one.known is other.known)


def _literal(value: Value) -> Any:
    """The Python value of a float or a plain tuple that is sure, and that holds nothing which could change."""
    if not isinstance(value, Group):
        return value.known if value.known is None or isinstance(value.known, int | float | str) else UNKNOWN
    parts = tuple(map(_literal, value.items))
    return parts if value.kind.shape.cls is tuple and not any(part is UNKNOWN for part in parts) else UNKNOWN


def _stands_alone(closure: Closure) -> bool:
    """Whether it reads no variable of the function that made it."""
    frame: Frame | None = closure.frame
    names, function = read_names(closure.node), closure.frame.function
    while frame and not names & frame.names:
        frame = frame.outer
    return not frame and not closure.defaults and not names & set(function.__code__.co_freevars)
