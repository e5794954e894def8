"""Comprehensions and generator expressions."""

import ast
from collections import Counter
from collections.abc import Callable
from typing import Any

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.constants import Span
from sims.engine.lowering.translation.calls import call_method
from sims.engine.lowering.translation.comparisons import truth
from sims.engine.lowering.translation.conditions import either
from sims.engine.lowering.translation.dispatch import is_library_record, whole
from sims.engine.lowering.translation.displays import SPARE_ROOM, for_reading
from sims.engine.lowering.translation.functions import lazy
from sims.engine.lowering.translation.iteration import for_each
from sims.engine.lowering.translation.shortcuts import is_distinct
from sims.engine.lowering.translation.sources import bound_names
from sims.engine.lowering.translation.storage import append, new_list, note_repeats, put_item, resize, table_of
from sims.engine.lowering.translation.values import Consumer, Frame, Value, Word
from sims.engine.lowering.translation.variables import assign, variable_of
from sims.engine.lowering.translation.writer import EXPRESSIONS, Writer, translates

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def _loops(
    t: Writer, node: Comprehension, outer: Frame, first: Value, innermost: Callable[[], object], tested: int = 0
) -> Value:
    """`innermost` sees to the last `tested` conditions itself."""
    frame = Frame(t.new_number(node), bound_names(node), outer.function, outer)

    def loop(source: Value, level: int) -> None:
        clause = node.generators[level]

        def filtered(tests: list[ast.expr]) -> None:
            if tests:
                either(t, tests[0], lambda: filtered(tests[1:]), lambda: None)
            elif level + 1 < len(node.generators):
                loop(for_reading(t, node.generators[level + 1].iter), level + 1)
            else:
                innermost()

        def body(item: Value) -> None:
            assign(t, clause.target, item)
            filtered(clause.ifs[: len(clause.ifs) - tested * (clause is node.generators[-1])])

        t.node = clause
        for_each(t, source, filter(None, (variable_of(t, name) for name in frame.names)), body)

    try:
        with t.within(frame):
            loop(first, 0)
    finally:
        t.live.discard(frame.number)
    for name in frame.names:
        t.scope.pop((frame.number, name), None)
    return t.none


@translates(EXPRESSIONS, ast.GeneratorExp)
def _generator(t: Writer, node: ast.GeneratorExp) -> Value:
    first, outer = for_reading(t, node.generators[0].iter), t.frame
    outer.capture()

    def run(consumer: Consumer) -> Value:
        return _loops(t, node, outer, first, lambda: consumer(t.evaluate(node.elt)))

    return lazy(t, run)


def _narrows(test: ast.expr, name: str) -> bool:
    """Whether a branch on `test` tells something of the kinds of `name`."""
    if isinstance(test, ast.BoolOp):
        return any(_narrows(part, name) for part in test.values)
    is_about_class = ast.unparse(test).startswith((f"{name} is ", f"isinstance({name},"))
    return is_about_class or getattr(test, "id", "") == name


def _passes(t: Writer, test: ast.expr) -> Value:
    """Its truth, with no branch on the last of its parts."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        others = ast.BoolOp(test.op, test.values[:-1])
        return either(t, others, lambda: _passes(t, test.values[-1]), lambda: t.constant(False))
    return truth(t, t.evaluate(test))


def _most_items(t: Writer, node: ast.ListComp, first: Value) -> Word | None:
    """How many items it can have, where that is known at its start."""
    sized = (list, tuple, dict, set, Counter, *([] if node.generators[0].ifs else [Span]))
    if len(node.generators) > 1 or not t.has_word(first):
        return None
    classes: set[Any] = {kind.shape.cls for kind in t.kinds(first)}
    if not all(cls in sized or (is_library_record(cls) and cls._fields == ("table",)) for cls in classes):
        return None
    most = whole(t, call_method(t, first, "__len__", []))
    t.require(t.compare("ult", most.ir, w.LONGEST - 8 * SPARE_ROOM))
    return most


def _picks_keys(t: Writer, node: ast.ListComp, first: Value) -> bool:
    """Whether it gives some of a table's keys, or some of a list's items that are all different."""
    if len(node.generators) > 1 or not isinstance(node.elt, ast.Name) or not t.has_word(first):
        return False
    target, classes = node.generators[0].target, {kind.shape.cls for kind in t.kinds(first)}
    if isinstance(target, ast.Tuple):
        is_key = [ast.unparse(part) == node.elt.id for part in target.elts] == [True, False]
        return is_key and all(is_library_record(cls) and cls.__name__ == "Items" for cls in classes)
    is_table = classes <= {dict, set, frozenset, Counter}
    return ast.unparse(target) == node.elt.id and (is_table or is_distinct(t, first).known)


@translates(EXPRESSIONS, ast.ListComp)
def _list_comprehension(t: Writer, node: ast.ListComp) -> Value:
    first = for_reading(t, node.generators[0].iter)
    most, counter = _most_items(t, node, first), (t.new_number("items"), "")
    room = t.op(f"add i64 {most.ir}, {8 * SPARE_ROOM}") if most else str(8 * 3 * SPARE_ROOM)
    made: Value = new_list(t, Word(room, t.facts.int))
    tests, element, t.scope[counter] = node.generators[-1].ifs, node.elt, t.constant(0)
    # The item is stored either way and counted if it passes, which takes no branch.
    is_counted = bool(tests) and isinstance(element, ast.Name) and element.id in bound_names(node)
    is_counted = is_counted and not _narrows(tests[-1], ast.unparse(element))

    def add() -> None:
        item = t.evaluate(element)
        counts = t.bit(_passes(t, tests[-1]) if is_counted else t.constant(True))
        if most:
            count = t.word(t.settled(t.scope[counter]))
            t.require(t.compare("ult", count.ir, room))  # or else the source has grown meanwhile
            put_item(t, made, count, item)
            t.scope[counter] = Word(t.op(f"add i64 {count.ir}, {whole(t, counts).ir}"), t.facts.int)
        else:
            append(t, made, item, counts)

    outer, effects, t.carried = t.carried, t.effects, [*t.carried, counter]
    try:
        _loops(t, node, t.frame, first, add, is_counted)
    finally:
        t.carried = outer
        t.live.discard(counter[0])
    if most:
        resize(t, made, t.settled(t.scope[counter]))
    t.scope.pop(counter, None)
    note_repeats(t, made, never=t.effects == effects and _picks_keys(t, node, first))
    return made


@translates(EXPRESSIONS, ast.SetComp, ast.DictComp)
def _table_comprehension(t: Writer, node: ast.SetComp | ast.DictComp) -> Value:
    first = for_reading(t, node.generators[0].iter)
    cls, method, parts = (
        (set, "add", [node.elt]) if isinstance(node, ast.SetComp) else (dict, "__setitem__", [node.key, node.value])
    )
    made = table_of(t, t.site(cls))
    _loops(t, node, t.frame, first, lambda: call_method(t, made, method, list(map(t.evaluate, parts))))
    return made
