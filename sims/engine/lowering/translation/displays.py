"""Lists, tuples, sets and dicts that are written out, and comprehensions."""

import ast
from collections.abc import Callable

from sims.engine.lowering.translation.calls import call_method, helper
from sims.engine.lowering.translation.comparisons import equal, truth
from sims.engine.lowering.translation.conditions import either
from sims.engine.lowering.translation.functions import lazy
from sims.engine.lowering.translation.iteration import for_each, has_places, sequence
from sims.engine.lowering.translation.sources import bound_names
from sims.engine.lowering.translation.storage import append, new_list, put_item, resize, size, table_of
from sims.engine.lowering.translation.values import Consumer, Frame, Value, Word, is_tuple
from sims.engine.lowering.translation.variables import assign, variable_of
from sims.engine.lowering.translation.writer import EXPRESSIONS, Writer, translates

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
SPARE_ROOM = 4


def _is_plain(node: ast.List | ast.Tuple | ast.Set) -> bool:
    return not any(isinstance(part, ast.Starred) for part in node.elts)


def for_reading(t: Writer, node: ast.expr, sets_too: bool = False) -> Value:
    """The value of `node`, where it will only be read at once. So a list that is written there can be a tuple."""
    if isinstance(node, ast.IfExp):
        return either(t, node.test, lambda: for_reading(t, node.body), lambda: for_reading(t, node.orelse))
    if (isinstance(node, ast.List) or (sets_too and isinstance(node, ast.Set))) and _is_plain(node):
        items, outer = list(map(t.evaluate, node.elts)), t.node
        t.node = node
        group, t.node = t.group(items), outer
        return group
    return t.evaluate(node)


def looked_up(t: Writer, table: ast.expr, args: list[ast.expr], default: Value | None) -> Value | None:
    """A key, and perhaps a default, looked up in a small dict that is written on the spot. No dict need be made."""
    if not isinstance(table, ast.Dict) or len(table.keys) > 8 or None in table.keys:
        return None
    pairs = [(t.evaluate(key), t.evaluate(value)) for key, value in zip(table.keys, table.values, strict=True) if key]
    key, *given = map(t.evaluate, args)

    def search(left: list[tuple[Value, Value]]) -> Value:
        if not left:
            return given[0] if given else default or t.fail()
        return t.choose(equal(t, left[-1][0], key), lambda: left[-1][1], lambda: search(left[:-1]))

    return search(pairs)


@translates(EXPRESSIONS, ast.List, ast.Tuple, ast.Set)
def _display(t: Writer, node: ast.List | ast.Tuple | ast.Set) -> Value:
    made: Value | None = None
    waiting: list[Value] = []

    def with_waiting() -> Value:
        items = made or new_list(t, t.constant(len(node.elts) + len(waiting) + SPARE_ROOM))
        for place, item in enumerate(waiting):
            append(t, items, item) if made else put_item(t, items, t.constant(place), item)
        if not made:
            resize(t, items, t.constant(len(waiting)))
        waiting.clear()
        return items

    for part in node.elts:
        if not isinstance(part, ast.Starred):
            waiting.append(t.evaluate(part))
        elif is_tuple(more := t.evaluate(part.value)):
            waiting += more.items
        else:
            made = with_waiting()
            call_method(t, made, "extend", [more])
    if isinstance(node, ast.List):
        return with_waiting()
    items = with_waiting() if made else t.group(waiting)
    return helper(t, "set", items) if isinstance(node, ast.Set) else helper(t, "tuple", items) if made else items


@translates(EXPRESSIONS, ast.Dict)
def _dict(t: Writer, node: ast.Dict) -> Value:
    table = table_of(t, t.site(dict), len(node.keys) or 8)
    for key, value in zip(node.keys, node.values, strict=True):
        call_method(t, table, "__setitem__" if key else "update", list(map(t.evaluate, filter(None, [key, value]))))
    return table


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


@translates(EXPRESSIONS, ast.ListComp)
def _list_comprehension(t: Writer, node: ast.ListComp) -> Value:
    first, wanted = for_reading(t, node.generators[0].iter), str(8 * 3 * SPARE_ROOM)
    if has_places(t, first).known:
        wanted = t.op(f"add i64 {t.word(size(t, sequence(t, first))).ir}, {8 * SPARE_ROOM}")
    made: Value = new_list(t, Word(wanted, t.facts.int))
    tests, item = node.generators[-1].ifs, node.elt
    if tests and isinstance(item, ast.Name) and item.id in bound_names(node) and not _narrows(tests[-1], item.id):
        # The item is stored either way and counted if it passes, which takes no branch.
        _loops(t, node, t.frame, first, lambda: append(t, made, t.evaluate(item), truth(t, t.evaluate(tests[-1]))), 1)
    else:
        _loops(t, node, t.frame, first, lambda: append(t, made, t.evaluate(item)))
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
