"""Statements."""

import ast
import importlib
import sys

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.translation.arithmetic import NAMES, binary
from sims.engine.lowering.translation.calls import attribute, set_attribute
from sims.engine.lowering.translation.conditions import either, test
from sims.engine.lowering.translation.displays import for_reading, is_added_to_list
from sims.engine.lowering.translation.expressions import closure
from sims.engine.lowering.translation.iteration import for_each
from sims.engine.lowering.translation.sources import bound_names, has_yield
from sims.engine.lowering.translation.values import Join, Unreachable, Value, Variable
from sims.engine.lowering.translation.variables import assign, index_of, read, subscript, variable_of, write
from sims.engine.lowering.translation.writer import STATEMENTS, Writer, translates

_REWRITES = {
    "Global": "Keep what changes in a field of the State.",
    "ClassDef": "Move the class to the top of the file.",
}


@translates(STATEMENTS, ast.stmt)
def _refused(t: Writer, node: ast.stmt) -> None:
    what = "`class` in a function" if isinstance(node, ast.ClassDef) else f"`{ast.unparse(node).split()[0].strip(':')}`"
    raise Unsupported(what, _REWRITES.get(type(node).__name__, "Move it to the top of the file, or do without it."))


@translates(STATEMENTS, ast.Pass, ast.Nonlocal)
def _nothing(t: Writer, node: ast.stmt) -> None:
    pass


@translates(STATEMENTS, ast.Expr)
def _expression(t: Writer, node: ast.Expr) -> None:
    if not isinstance(node.value, ast.Constant):
        t.evaluate(node.value)


@translates(STATEMENTS, ast.Assign, ast.AnnAssign)
def _assignment(t: Writer, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value:
        value = t.evaluate(node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            assign(t, target, value)


@translates(STATEMENTS, ast.AugAssign)
def _update(t: Writer, node: ast.AugAssign) -> None:
    def updated(old: Value) -> Value:
        is_read = is_added_to_list(t, old, node.op, node.value)
        given = for_reading(t, node.value) if is_read else t.evaluate(node.value)
        return binary(t, NAMES[type(node.op)], old, given, in_place=True)

    match node.target:
        case ast.Name(name):
            write(t, name, updated(read(t, name)))
        case ast.Attribute(part, name):
            set_attribute(t, owner := t.evaluate(part), name, updated(attribute(t, owner, name)))
        case ast.Subscript(part, key):
            owner, index = t.evaluate(part), index_of(t, key)
            subscript(t, "set", owner, index, updated(subscript(t, "get", owner, index)))


@translates(STATEMENTS, ast.Delete)
def _delete(t: Writer, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Subscript):
            subscript(t, "del", t.evaluate(target.value), index_of(t, target.slice))
        elif isinstance(target, ast.Name):
            read(t, target.id)
            write(t, target.id, t.settled(None))
        else:
            raise Unsupported("This use of `del`", "Set it to None.")


@translates(STATEMENTS, ast.If)
def _if(t: Writer, node: ast.If) -> None:
    either(t, node.test, lambda: t.execute(node.body), lambda: t.execute(node.orelse))


@translates(STATEMENTS, ast.Assert)
def _assert(t: Writer, node: ast.Assert) -> None:
    either(t, node.test, lambda: None, t.fail)


@translates(STATEMENTS, ast.Return)
def _return(t: Writer, node: ast.Return) -> None:
    t.jump(t.frame.returns, t.evaluate(node.value) if node.value else t.none)
    raise Unreachable


@translates(STATEMENTS, ast.Continue, ast.Break)
def _leave(t: Writer, node: ast.Continue | ast.Break) -> None:
    t.jump(t.frame.loops[-1][isinstance(node, ast.Break)])
    raise Unreachable


@translates(STATEMENTS, ast.FunctionDef)
def _define(t: Writer, node: ast.FunctionDef) -> None:
    if node.decorator_list:
        raise Unsupported("A decorator on an inner function", "Move the function to the top of the file.")
    write(t, node.name, closure(t, node))


@translates(STATEMENTS, ast.Import, ast.ImportFrom)
def _import(t: Writer, node: ast.Import | ast.ImportFrom) -> None:
    for each in node.names:
        module = each.name if isinstance(node, ast.Import) else node.module or ""
        if module not in sys.stdlib_module_names:
            _refused(t, node)
        found = importlib.import_module(module)
        write(
            t,
            each.asname or each.name,
            t.constant(found if isinstance(node, ast.Import) else getattr(found, each.name)),
        )


def _assigned(t: Writer, node: ast.For | ast.While) -> list[Variable]:
    return [variable for name in sorted(bound_names(node)) if (variable := variable_of(t, name))]


def _round(t: Writer, node: ast.For | ast.While, again: Join, out: Join) -> None:
    loops = t.frame.loops
    if not t.frame.is_library and not has_yield(node):  # a routine's fault, such as too much garbage, ends the loop
        t.require(t.compare("eq", t.code.load("%c", w.ERROR, "error"), 0))
    loops.append((again, out))
    try:
        t.execute(node.body)
    finally:
        loops.pop()


@translates(STATEMENTS, ast.While)
def _while(t: Writer, node: ast.While) -> None:
    ended, out = Join(), Join()

    def body(again: Join) -> None:
        test(t, node.test, inside := Join(), ended)
        t.land(inside)
        _round(t, node, again, out)

    t.repeat(_assigned(t, node), body)
    t.attempt(out, lambda: t.execute(node.orelse), ended)
    t.land(out)


@translates(STATEMENTS, ast.For)
def _for(t: Writer, node: ast.For) -> None:
    source, out = for_reading(t, node.iter), Join()

    def body(item: Value) -> None:
        assign(t, node.target, item)
        t.attempt(again := Join(), lambda: _round(t, node, again, out))
        t.land(again)

    def whole_loop() -> None:
        for_each(t, source, _assigned(t, node), body)
        t.execute(node.orelse)

    t.attempt(out, whole_loop)
    t.land(out)
