"""Expressions."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from sims.engine.contract.asking_again import steps_before
from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.model.constants import Cells, Rows
from sims.engine.lowering.translation.arithmetic import NAMES, binary, unary
from sims.engine.lowering.translation.calls import attribute, call, call_method, guard, helper, with_callee
from sims.engine.lowering.translation.comparisons import contains, equal, identical, negated, ordered, truth
from sims.engine.lowering.translation.conditions import either
from sims.engine.lowering.translation.displays import for_reading, is_added_to_list, is_plain_list, looked_up
from sims.engine.lowering.translation.iteration import iterate, sequence
from sims.engine.lowering.translation.keywords import spread_keywords
from sims.engine.lowering.translation.storage import Instruction, item_at, size
from sims.engine.lowering.translation.values import (
    BY_THE_ENGINE,
    UNKNOWN,
    Bit,
    Bound,
    Closure,
    Group,
    Join,
    Member,
    Spread,
    Static,
    Value,
    Word,
)
from sims.engine.lowering.translation.variables import index_of, read, subscript, write
from sims.engine.lowering.translation.writer import EXPRESSIONS, Writer, translates

_ORDERS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_SIMPLE: dict[type, Callable[[Writer, Any], Value]] = {
    ast.Constant: lambda t, node: t.constant(node.value),
    ast.Slice: lambda t, node: helper(t, "slice", *index_of(t, node)[1]),
    ast.Name: lambda t, node: read(t, node.id),
    ast.Attribute: lambda t, node: attribute(t, t.evaluate(node.value), node.attr),
    ast.IfExp: lambda t, node: either(t, node.test, lambda: t.evaluate(node.body), lambda: t.evaluate(node.orelse)),
}
EXPRESSIONS.update(_SIMPLE)


@translates(EXPRESSIONS, ast.NamedExpr)
def _named(t: Writer, node: ast.NamedExpr) -> Value:
    write(t, node.target.id, value := t.evaluate(node.value))
    return value


@translates(EXPRESSIONS, ast.BinOp)
def _binary(t: Writer, node: ast.BinOp) -> Value:
    return _combined(t, node)[0]


def _combined(t: Writer, node: ast.BinOp) -> tuple[Value, bool]:
    """Its value, and whether that is a new list. Nothing else holds one, so more can be added to it in place."""
    if isinstance(node.left, ast.BinOp):
        t.node = node.left
        (left, is_new), t.node = _combined(t, node.left), node
    else:
        left, is_new = t.evaluate(node.left), isinstance(node.left, ast.List | ast.ListComp)
    is_written_out = is_added_to_list(t, left, node.op, node.right)
    right = for_reading(t, node.right) if is_written_out else t.evaluate(node.right)
    if is_written_out or (isinstance(node.op, ast.Add) and is_plain_list(left) and is_plain_list(right)):
        return binary(t, "add", left, right, in_place=True) if is_new else helper(t, "joined", left, right), True
    return binary(t, NAMES[type(node.op)], left, right), False


@translates(EXPRESSIONS, ast.UnaryOp)
def _unary(t: Writer, node: ast.UnaryOp) -> Value:
    value = t.evaluate(node.operand)
    if isinstance(node.op, ast.Not):
        return negated(t, truth(t, value))
    return unary(t, {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}[type(node.op)], value)


@translates(EXPRESSIONS, ast.BoolOp)
def _and_or(t: Writer, node: ast.BoolOp) -> Value:
    end, is_or = Join(), isinstance(node.op, ast.Or)

    def all_parts() -> Value:
        for part in node.values[:-1]:
            value, done, more = t.evaluate(part), Join(), Join()
            t.branch(truth(t, value), *((done, more) if is_or else (more, done)))
            if isinstance(value, Bit):
                value = t.constant(is_or)
            elif is_or and isinstance(value, Word) and value.kinds - t.facts.none:
                value = Word(value.ir, value.kinds - t.facts.none, value.known)
            end.edges += [(block, scope, value) for block, scope, _ in done.edges]
            t.land(more)
        return t.evaluate(node.values[-1])

    t.attempt(end, all_parts)
    return t.land(end)


def _compared(t: Writer, how: ast.cmpop, left: Value, right: Value) -> Bit:
    if type(how) in _ORDERS:
        return ordered(t, _ORDERS[type(how)], left, right)
    if isinstance(how, ast.In | ast.NotIn):
        bit = contains(t, right, left)
    else:
        bit = (equal if isinstance(how, ast.Eq | ast.NotEq) else identical)(t, left, right)
    return negated(t, bit) if isinstance(how, ast.NotIn | ast.NotEq | ast.IsNot) else bit


def _is_array(t: Writer, value: Value) -> bool:
    return t.has_word(value) and all(kind.shape.cls in (Cells, Rows) for kind in t.kinds(value))


@translates(EXPRESSIONS, ast.Compare)
def _comparison(t: Writer, node: ast.Compare) -> Value:
    def chain(left: Value, links: list[tuple[ast.cmpop, ast.expr]]) -> Value:
        (how, part), *more = links
        is_searched = isinstance(how, ast.In | ast.NotIn) and not more
        right = for_reading(t, part, sets_too=True) if is_searched else t.evaluate(part)
        if isinstance(how, ast.Eq | ast.NotEq) and not more and _is_array(t, left):
            return call_method(t, left, "equals" if isinstance(how, ast.Eq) else "differs", [right])
        bit = _compared(t, how, left, right)
        return t.choose(bit, lambda: chain(right, more), lambda: t.constant(False)) if more else bit

    return chain(t.evaluate(node.left), list(zip(node.ops, node.comparators, strict=True)))


@translates(EXPRESSIONS, ast.Subscript)
def _subscript(t: Writer, node: ast.Subscript) -> Value:
    if isinstance(node.slice, ast.Slice):
        whole, bounds = t.evaluate(node.value), index_of(t, node.slice)
        part = subscript(t, "get", whole, bounds)
        if (
            t.program.given.get("shows")
            and t.frame.function.__code__.co_filename in t.program.trees
            and not node.slice.step
        ):
            helper(t, "note slice", part, whole, *bounds[1][:2])
        return part
    return looked_up(t, node.value, [node.slice], None) or subscript(
        t, "get", for_reading(t, node.value), index_of(t, node.slice)
    )


def _arguments(t: Writer, nodes: Sequence[ast.expr], read_only: int | None) -> list[Value]:
    args: list[Value] = []
    for place, node in enumerate(nodes):
        if not isinstance(node, ast.Starred):
            args.append(for_reading(t, node) if place == read_only else t.evaluate(node))
        elif (count := size(t, items := sequence(t, t.evaluate(node.value))).known) is UNKNOWN:
            args.append(Spread(items))
        else:
            args += [item_at(t, items, t.constant(at)) for at in range(count)]
    return args


@translates(EXPRESSIONS, ast.Call)
def _call(t: Writer, node: ast.Call, use: Callable[[Value], Value] | None = None) -> Value:
    """`use` is given the result before the paths for different callees meet, so it may be a generator of each."""
    match node:
        case ast.Call(ast.Attribute(table, "get"), given, []) if 1 <= len(given) <= 2:
            if found := looked_up(t, table, given, t.none):
                return use(found) if use else found
        case ast.Call(ast.Name("len"), [ast.Call(ast.Name("set"), [items], [])], []):
            if (read(t, "len").known, read(t, "set").known, use) == (len, set, None) and type(items) is not ast.Starred:
                return helper(t, "size of set", for_reading(t, items))
    callee = _callee(t, node.func)
    function = getattr(callee.known, "__func__", callee.known)
    read_only = (
        getattr(t.program.twins.get(function, function), "only_reads", None) if isinstance(callee, Static) else None
    )
    args = _arguments(t, node.args, read_only)
    keywords = {each.arg or "": t.evaluate(each.value) for each in node.keywords}
    if spread := keywords.pop("", None):
        if len(keywords) + 1 < len(node.keywords) or any(isinstance(arg, Spread) for arg in args):
            raise Unsupported("** beside another * in a call", "Pass each argument by its name.")
        keywords |= spread_keywords(t, callee, len(args), keywords, spread)
    t.note_line(node)
    if isinstance(callee, Member) and not keywords and all(map(t.has_word, args)) and len(args) <= 2:
        guard(t, callee.name, callee.owner, *args)
    if use:
        return with_callee(t, callee, lambda function: use(call(t, function, args, keywords)))
    return call(t, callee, args, keywords)


def _callee(t: Writer, node: ast.expr) -> Value:
    match node:
        case ast.Attribute(ast.Call(ast.Name("super"), []), name):
            cls, own = read(t, "__class__").known, read(t, t.frame.function.__code__.co_varnames[0])
            if any(kind.shape.cls.__mro__[-len(cls.__mro__) :] != cls.__mro__ for kind in t.kinds(own)):
                raise Unsupported("super(), in a class with several bases,", "Name the class, as in Base.method(self).")
            return Bound(t.constant(getattr(super(cls, cls), name)), [own])
        case ast.Attribute(part, name):
            owner = t.evaluate(part)
            return Member(owner, name) if isinstance(owner, Word | Group) else attribute(t, owner, name)
    return t.evaluate(node)


def closure(t: Writer, node: ast.FunctionDef | ast.Lambda) -> Closure:
    given = node.args
    pairs = [*zip(reversed([*given.posonlyargs, *given.args]), reversed(given.defaults), strict=False)][::-1]
    pairs += [(name, value) for name, value in zip(given.kwonlyargs, given.kw_defaults, strict=True) if value]
    t.frame.capture()
    return Closure(node, t.frame, {name.arg: t.evaluate(value) for name, value in pairs})


EXPRESSIONS[ast.Lambda] = closure


def _along_each_path(t: Writer, node: ast.expr, use: Callable[[Value], Value]) -> Value:
    """As in `yield from EFFECTS[card](state) or ()`, where each path has a generator of its own."""
    match node:
        case ast.Call():
            return _call(t, node, use)
        case ast.IfExp(test, yes, no):
            return either(t, test, lambda: _along_each_path(t, yes, use), lambda: _along_each_path(t, no, use))
        case ast.BoolOp(ast.Or(), [first, second]):
            return _along_each_path(
                t, first, lambda value: t.choose(truth(t, value), lambda: use(value), lambda: use(t.evaluate(second)))
            )
    return use(t.evaluate(node))


@translates(EXPRESSIONS, ast.YieldFrom)
def _yield_from(t: Writer, node: ast.YieldFrom) -> Value:
    frame, consumer = t.frame, t.frame.consumer
    assert consumer

    def run(source: Value) -> Value:
        frame.asking = node
        return iterate(t, source, consumer)

    return _along_each_path(t, node.value, run)


@translates(EXPRESSIONS, ast.Yield)
def _yield(t: Writer, node: ast.Yield) -> Value:
    consumer, value = t.frame.consumer, t.evaluate(node.value) if node.value else t.none
    assert consumer
    t.frame.asking = node
    return helper(t, "answer", value, _asking_again(t, node)) if consumer is BY_THE_ENGINE else consumer(value)


def _asking_again(t: Writer, node: ast.Yield) -> Value:
    """An instruction that works the question out afresh after a re-deal, and leaves the variables as they were."""
    frame, question = t.frame, node.value
    steps = steps_before(frame.node, node) if isinstance(frame.node, ast.FunctionDef) and not frame.is_library else None
    if steps is None or question is None:
        return t.none

    def again(_: Writer) -> Value:
        before = dict(t.scope)
        with t.within(frame):
            t.execute(steps)
            value = t.evaluate(question)
        t.scope = before
        return value

    return Static(Instruction(again))
