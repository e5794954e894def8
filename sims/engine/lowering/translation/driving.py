"""The library's instructions for running a script."""

import ast
from collections.abc import Iterator
from typing import Any

from sims.engine.contract.rewriting import ROUNDS
from sims.engine.contract.secrecy.places import has_secret
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.kinds import ITEMS, Kinds
from sims.engine.lowering.translation.code import RESULT
from sims.engine.lowering.translation.dispatch import is_library_record, untagged
from sims.engine.lowering.translation.iteration import iterate
from sims.engine.lowering.translation.storage import Instruction
from sims.engine.lowering.translation.values import BY_THE_ENGINE, Bit, Lazy, Real, Value, Word
from sims.engine.lowering.translation.writer import Writer


class Table:
    """The first object of every arena, from which all that is alive is reached."""

    def __init__(self, state: Any, rules: Any) -> None:
        self.pause: Any = None  # first, where `pausing` keeps it
        self.state, self.rules = state, rules
        self.locals: Any = ()  # names and values by turns, which `pausing` writes too
        self.seat, self.pick = 0, 0  # a pick of -1 has the question put again
        self.offered: Any = None  # as the script gave them
        self.options: Any = None  # with equal ones once
        self.about: Any = ""
        self.secret = False
        self.memory: Any = None
        self.checkpoint: Any = None
        self.log: Any = None
        self.last_slice: Any = None
        self.listed: Any = []  # the low halves of the moves that were last listed, as a hint of their places


@Instruction
def table(t: Writer) -> Value:
    address = t.op(f"add i64 {t.op('ptrtoint ptr %c to i64')}, {w.ARENA + w.POINTER}")
    return Word(address, frozenset([t.facts.kind(t.facts.shape(Table))]))


@Instruction
def drive(t: Writer, script: Value) -> Value:
    """Run a script's generator, and give what it returns."""
    try:
        return iterate(t, script, BY_THE_ENGINE) if isinstance(script, Lazy) else script
    finally:
        _note_locals(t)


def _is_small(t: Writer, kinds: Kinds, lists_too: bool, depth: int = 0) -> bool:
    """Whether it holds only numbers, text and the like, and so no way into the state."""
    for kind in kinds:
        shape = kind.shape
        if kind.static is not None or depth > 3 or shape.family == w.OBJECT or is_library_record(shape.cls):
            return False
        if shape.family and shape.family not in (w.TEXT, w.FLOAT):
            parts = [t.facts.read(kind, place) for place in range(len(shape.fields))]
            inside = t.facts.items([kind]).union(t.facts.values([kind]), *parts)
            if not (shape.frozen or (lists_too and shape.family <= w.SET and not depth)):
                return False
            if has_secret(shape.cls) or not _is_small(t, inside, False, depth + 1):
                return False
    return not kinds & t.facts.unset


def _note_locals(t: Writer) -> None:
    """Now that all of the script is written, it is known which variables have a value of their own."""
    row, table_shape = t.site(tuple), t.facts.shape(Table)
    t.facts.widen([row], t.facts.kind(table_shape), table_shape.fields.index("locals"))
    for block, variables in t.locals:
        t.code.locals[block] = []
        for name, held, is_counter, lists_too in variables:
            value = getattr(held, "value", held)
            if isinstance(value, Word | Bit | Real) and _is_small(t, t.kinds(value), lists_too):
                t.facts.widen(t.kinds(value) | t.facts.text, row, ITEMS)
                t.code.locals[block].append((t.constants.symbol(name), value.ir, is_counter))


def _open_locals(t: Writer) -> Iterator[tuple[str, Value, bool, bool]]:
    """Each variable's name and value, whether it is a counter of rounds, and whether a list in it is open too."""
    for frame in t.frames:
        if frame.node and not frame.is_library:
            secret, touched = t.program.given["closed_locals"].get(frame.node, ((), ()))
            loops = [node for node in ast.walk(frame.node) if isinstance(node, ast.For) and _holds(node, frame.asking)]
            counters = {getattr(loop.target, "id", "") for loop in loops if ast.unparse(loop.iter).startswith("range(")}
            for name in sorted(frame.names.difference(secret)):
                if (value := t.scope.get((frame.number, name))) and not name.startswith(ROUNDS):
                    yield name, t.settled(value) if name in counters else value, name in counters, name not in touched


def _holds(loop: ast.For, node: ast.AST | None) -> bool:
    return any(each is node for step in loop.body for each in ast.walk(step))


@Instruction
def pause(t: Writer) -> None:
    if t.program.given["watched"]:
        t.locals.append((t.code.block, list(_open_locals(t))))
    # MOVE_LIMIT ends a loop that asks, and positions that differ only in its count of rounds are the same.
    t.scope |= {variable: t.constant(0) for variable in t.scope if str(variable[1]).startswith(ROUNDS)}
    stop, after = t.code.block, t.code.new_block()
    stop.successors, t.code.block = [after], after
    t.code.pauses.append((stop, after))


@Instruction
def read_header(t: Writer, at: Value) -> Value:
    return Word(t.op(f"shl i64 {t.code.load('%c', at.known, f'header {at.known}')}, 3"), t.facts.int)


@Instruction
def write_header(t: Writer, at: Value, number: Value) -> None:
    t.code.store(untagged(t, number), "%c", at.known, f"header {at.known}")


@Instruction
def succeeds(t: Writer, function: Value) -> Value:
    """Call a function that takes nothing, and say whether it got through."""
    unit = t.program.unit(function.known)
    t.program.update(unit)
    t.unit.calls[unit] = None
    result = t.op(f"call {RESULT} {unit.name}(ptr %c, i64 %depth)", RESULT)
    return Bit(t.op(f"xor i1 {t.op(f'extractvalue {RESULT} {result}, 1', 'i1')}, true", "i1"))
