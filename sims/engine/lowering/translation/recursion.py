"""A function that is written in place and calls itself: an inner function, or a generator that asks.

The call becomes a jump back to the function's start. What the caller still needs waits on a stack of tuples.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.translation.code import MOST_CALLS_DEEP, Block, Call
from sims.engine.lowering.translation.values import Frame, Join, Merged, Scope, Unreachable, Value, Variable, Word
from sims.engine.lowering.translation.writer import Writer, is_same

RESULT = "the result"


@dataclass
class Recursion:
    frame: Frame
    again: Join
    stack: str
    depth: str
    first_name: int  # values from this number up belong to a call
    outside: set[int]  # the frames whose variables all calls share
    key: object
    returns: list[tuple[Block, dict[Variable, Merged]]] = field(default_factory=list)


def _add(t: Writer, slot: str, step: int) -> str:
    number = t.op(f"add i64 {t.op(f'load i64, ptr {slot}')}, {8 * step}")
    t.code.block.lines.append(f"store i64 {number}, ptr {slot}")
    return number


def call_again(t: Writer, under_way: Recursion, arguments: dict[str, Value]) -> Value:
    frame, shared = under_way.frame, t.facts.read(under_way.key, "shared")
    t.require(t.compare("slt", _add(t, under_way.depth, 1), 8 * MOST_CALLS_DEEP))
    words = {(frame.number, name): t.word(value) if t.has_word(value) else value for name, value in arguments.items()}
    scope, call, start, back = t.scope, t.code.block, t.code.new_block(), t.code.new_block()
    t.code.calls.append(Call(call, start, back, under_way.stack, len(under_way.returns), under_way.first_name))
    call.successors = [back]
    outer = {variable: value for variable, value in scope.items() if variable[0] in under_way.outside}
    under_way.again.edges.append((start, outer | words, None))
    changed = {each: Merged(back, [], (under_way.key, each)) for each in (*sorted(shared, key=str), (0, RESULT))}
    under_way.returns.append((back, changed))
    t.code.block, t.scope = back, scope | {each: changed[each] for each in shared}
    if not t.facts.read((under_way.key, (0, RESULT))):
        t.fail()
    return t.settled(changed[0, RESULT])


def run_recursive(t: Writer, frame: Frame, parameters: list[str], body: Callable[[], Value]) -> Value:
    """`body` writes the function once, and its calls of itself use `call_again`."""
    before, out, first = dict(t.scope), Join(), t.code.next_number()
    stack, depth = t.code.slot("i64", is_stack=True), t.code.slot("i64", is_stack=True)
    t.code.block.lines += [f"store i64 0, ptr {stack}", f"store i64 0, ptr {depth}"]

    def once(again: Join) -> None:
        under_way = Recursion(frame, again, stack, depth, first, t.live - {frame.number}, (frame.number, "recursion"))
        frame.recursion = under_way
        result = t.word(body())
        _note_changes(t, under_way, before, result)
        t.branch(t.compare("eq", t.op(f"load i64, ptr {stack}"), 0), done := Join(), inner := Join())
        out.edges += [(block, scope, result) for block, scope, _ in done.edges]
        t.land(inner)
        _return_to_callers(t, under_way, t.scope | {(0, RESULT): result})
        raise Unreachable

    t.repeat([(frame.number, name) for name in parameters], once)
    return t.land(out)


def _note_changes(t: Writer, under_way: Recursion, before: Scope, result: Word) -> None:
    key = under_way.key
    t.facts.widen(result.kinds, (key, (0, RESULT)))
    for variable, value in t.scope.items():
        if variable[0] in under_way.outside and not is_same(value, before.get(variable)):
            t.facts.widen([variable], key, "shared")
            if t.has_word(held := t.settled(value)):
                t.facts.widen(t.kinds(held), (key, variable))


def _return_to_callers(t: Writer, under_way: Recursion, scope: Scope) -> None:
    _add(t, under_way.depth, -1)
    block, top = t.code.block, t.op(f"load i64, ptr {under_way.stack}")
    for _, changed in under_way.returns:
        for variable, merged in changed.items():
            t.close(merged, [(block, scope.get(variable))])
    t.code.switch(t.code.load(top, w.PARTS, "item"), [back for back, _ in under_way.returns], for_later=True)
