"""The library's instructions for running a script."""

from typing import Any

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.translation.code import RESULT
from sims.engine.lowering.translation.dispatch import untagged
from sims.engine.lowering.translation.iteration import iterate
from sims.engine.lowering.translation.storage import Instruction
from sims.engine.lowering.translation.values import Bit, Lazy, Value, Word
from sims.engine.lowering.translation.writer import Writer


class Table:
    """The first object of every arena, from which all that is alive is reached."""

    def __init__(self, state: Any, rules: Any) -> None:
        self.pause: Any = None  # first, where `pausing` keeps it
        self.state, self.rules = state, rules
        self.seat, self.pick = 0, 0  # a pick of -1 has the question put again
        self.offered: Any = None  # as the script gave them
        self.options: Any = None  # with equal ones once
        self.about: Any = ""
        self.secret = False
        self.locals: Any = ()
        self.memory: Any = None
        self.checkpoint: Any = None
        self.log: Any = None
        self.last_slice: Any = None


def _by_the_engine(question: Value) -> Value:
    raise AssertionError("A question is answered where it is yielded.")


BY_THE_ENGINE = _by_the_engine


@Instruction
def table(t: Writer) -> Value:
    address = t.op(f"add i64 {t.op('ptrtoint ptr %c to i64')}, {w.ARENA + w.POINTER}")
    return Word(address, frozenset([t.facts.kind(t.facts.shape(Table))]))


@Instruction
def drive(t: Writer, script: Value) -> Value:
    """Run a script's generator, and give what it returns."""
    return iterate(t, script, BY_THE_ENGINE) if isinstance(script, Lazy) else script


@Instruction
def pause(t: Writer) -> None:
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
