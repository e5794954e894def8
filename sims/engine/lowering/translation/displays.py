"""Lists, tuples, sets and dicts that are written out."""

import ast

from sims.engine.lowering.translation.calls import call_method, helper
from sims.engine.lowering.translation.comparisons import equal
from sims.engine.lowering.translation.conditions import either
from sims.engine.lowering.translation.storage import append, new_list, put_item, resize, table_of
from sims.engine.lowering.translation.values import Value, Word, is_tuple
from sims.engine.lowering.translation.writer import EXPRESSIONS, Writer, translates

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


def is_plain_list(value: Value) -> bool:
    return isinstance(value, Word) and all(kind.shape.cls is list for kind in value.kinds)


def is_added_to_list(t: Writer, left: Value, how: ast.operator, right: ast.expr) -> bool:
    """As in `cards + [None]`, where the second list need never be made."""
    return isinstance(how, ast.Add) and isinstance(right, ast.List) and is_plain_list(left)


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
        # Room costs nothing but in a position that is copied.
        spare = SPARE_ROOM if node.elts or t.program.given["watched"] else 3 * SPARE_ROOM
        items = made or new_list(t, t.constant(len(node.elts) + len(waiting) + spare))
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
