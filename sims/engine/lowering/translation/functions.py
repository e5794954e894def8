"""Calls of Python functions: written out in place, or through code of their own."""

import ast
from collections.abc import Callable, Mapping
from types import FunctionType

from sims.engine.lowering.errors import CannotLower, Unsupported
from sims.engine.lowering.translation.code import MOST_CALLS_DEEP, RESULT, UNLIKELY
from sims.engine.lowering.translation.dispatch import narrowed
from sims.engine.lowering.translation.pausing import keep_what_is_alive
from sims.engine.lowering.translation.program import HAS_EFFECTS, IS_INLINED, RETURNS, Program, Unit
from sims.engine.lowering.translation.recursion import call_again, run_recursive
from sims.engine.lowering.translation.sources import bound_names, has_yield
from sims.engine.lowering.translation.storage import item_at, size
from sims.engine.lowering.translation.values import (
    Closure,
    Consumer,
    Definition,
    Frame,
    Lazy,
    Spread,
    Unreachable,
    Value,
    Word,
)
from sims.engine.lowering.translation.writer import Writer

MOST_FRAMES, MOST_BLOCKS = 120, 60_000
CALLS_ITSELF = "calls itself"
Arguments = dict[str, Value]


def parameters(node: Definition) -> list[str]:
    given = node.args
    return [
        each.arg
        for each in (*given.posonlyargs, *given.args, *given.kwonlyargs, *filter(None, [given.vararg, given.kwarg]))
    ]


def defaults_of(t: Writer, function: FunctionType, missing: list[str]) -> Arguments:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    values = dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False))
    return {
        name: t.constant(value) for name, value in (values | (function.__kwdefaults__ or {})).items() if name in missing
    }


def spread_out(t: Writer, args: list[Value], wanted: int) -> list[Value]:
    """`args`, where `*items` stands for as many items as make up `wanted`."""
    spreads = [place for place, arg in enumerate(args) if isinstance(arg, Spread)]
    if not spreads:
        return args
    place, count, spread = spreads[0], wanted - len(args) + 1, args[spreads[0]]
    if len(spreads) > 1 or count < 0 or not isinstance(spread, Spread):
        raise Unsupported("This use of * in a call", "Pass the items one by one.")
    t.require(t.compare("eq", t.word(size(t, spread.items)).ir, 8 * count))
    return [*args[:place], *(item_at(t, spread.items, t.constant(at)) for at in range(count)), *args[place + 1 :]]


def _helper(t: Writer, name: str, *args: Value) -> Value:
    function = t.program.twins[name]
    return call_function(t, function, bind(t, function, list(args), {}))


def bind(t: Writer, callee: FunctionType | Closure, args: list[Value], keywords: Mapping[str, Value]) -> Arguments:
    node = callee.node if isinstance(callee, Closure) else t.program.node_of(callee)
    names, rest = [each.arg for each in (*node.args.posonlyargs, *node.args.args)], node.args.vararg
    spread = args[-1] if args and isinstance(args[-1], Spread) and rest and len(args) > len(names) else None
    if any(isinstance(arg, Spread) for arg in args[: -1 if spread else None]) and (rest or node.args.defaults):
        raise Unsupported("This use of * in a call", "Pass the list as one argument.")
    args = args if spread else spread_out(t, args, len([name for name in names if name not in keywords]))
    bound = dict(zip(names, args, strict=False))
    if rest and spread:
        bound[rest.arg] = _helper(t, "joined tuple", t.group(args[len(names) : -1]), spread.items)
    elif rest:
        bound[rest.arg] = t.group(args[len(names) :])
    if node.args.kwarg:
        others: list[Value] = [
            t.group([t.constant(name), value]) for name, value in keywords.items() if name not in parameters(node)
        ]
        keywords = {name: value for name, value in keywords.items() if name in parameters(node)}
        bound[node.args.kwarg.arg] = _helper(t, "keywords", t.group(others))
    clash = bound.keys() & keywords.keys() or (len(args) > len(names) and not rest)
    bound |= keywords
    missing = [name for name in parameters(node) if name not in bound]
    bound = (callee.defaults if isinstance(callee, Closure) else defaults_of(t, callee, missing)) | bound
    if clash or bound.keys() != set(parameters(node)):
        if isinstance(callee, FunctionType) and ".lowering." in callee.__module__:
            name = callee.__name__.strip("_").removeprefix("make_")
            raise Unsupported(f"{name}, with these arguments,", "Write it out with a loop.")
        t.fail()
    return bound


def run_frame(t: Writer, frame: Frame, arguments: Arguments) -> Value:
    node, place = frame.node, t.place
    assert isinstance(node, ast.FunctionDef | ast.Lambda)

    def body() -> Value:
        is_lambda = isinstance(node, ast.Lambda)
        t.attempt(frame.returns, lambda: t.evaluate(node.body) if is_lambda else t.execute(node.body))  # type: ignore[arg-type]
        return t.land(frame.returns)

    for name in frame.names:
        t.scope.pop((frame.number, name), None)
    t.scope.update({(frame.number, name): value for name, value in arguments.items()})
    t.frames.append(frame)
    try:
        with t.within(frame):
            result = run_recursive(t, frame, list(arguments), body) if t.facts.read(node, CALLS_ITSELF) else body()
    except Unreachable:
        t.live.discard(frame.number)
        raise
    finally:
        t.frames.remove(frame)
    t.place = place
    if not frame.is_captured or (t.has_word(result) and not isinstance(result, Closure)):
        t.live.discard(frame.number)
    if frame.number not in t.live:
        for name in frame.names:
            t.scope.pop((frame.number, name), None)
    return result


def lazy(t: Writer, run: Callable[[Consumer], Value]) -> Lazy:
    """An iterator that may be run once."""
    t.scope[unused := (t.new_number("iterator"), "")] = t.none
    return Lazy(run, unused)


def inline(t: Writer, callee: FunctionType | Closure, arguments: Arguments) -> Value:
    if isinstance(callee, Closure):
        node, function, outer = callee.node, callee.frame.function, callee.frame
    else:
        node, function, outer = t.program.node_of(callee), callee, None

    def run(consumer: Consumer | None = None) -> Value:
        calls = [each for each in t.frames if each.node is node and not each.is_library]
        if len(t.frames) > MOST_FRAMES or (calls and (calls[-1].consumer, calls[-1].outer) != (consumer, outer)):
            raise Unsupported("A generator that loops over a call of itself", "Have it build a list, and return that.")
        if len(t.code.blocks) > MOST_BLOCKS:
            raise Unsupported(
                "A script whose helpers ask in so many places", "Call each asking helper from fewer lines."
            )
        if calls:
            t.facts.widen([True], node, CALLS_ITSELF)
            return call_again(t, calls[-1].recursion, arguments) if calls[-1].recursion else t.fail()
        return run_frame(t, Frame(t.new_number(node), bound_names(node), function, outer, node, consumer), arguments)

    return lazy(t, run) if has_yield(node) else run()


def call_function(t: Writer, function: FunctionType, arguments: Arguments) -> Value:
    node = t.program.node_of(function)
    in_place = ".lowering." in (function.__module__ or "") and not hasattr(function, "is_outlined")
    in_place = in_place or has_yield(node) or bool(node.args.vararg) or bool(t.facts.read(function, IS_INLINED))
    in_place = in_place or (t.is_catching and function.__code__.co_filename in t.program.trees)
    if in_place or not all(map(t.has_word, arguments.values())):
        return inline(t, function, arguments)
    unit, words = t.program.unit(function), [t.word(arguments[name]) for name in parameters(node)]
    if function.__code__.co_filename not in t.program.trees:
        unit.called_at = t.place
    for place, word in enumerate(words):
        t.facts.widen(word.kinds, unit, place)
    t.program.update(unit)
    if t.facts.read(function, IS_INLINED):
        return inline(t, function, arguments)
    t.unit.calls[unit] = None
    if t.facts.read(unit, HAS_EFFECTS):
        t.note_effect()
    given = ["ptr %c", f"i64 {t.op('add i64 %depth, 1')}", *(f"i64 {word.ir}" for word in words)]
    result = t.op(f"call {RESULT} {unit.name}({', '.join(given)})", RESULT)
    given_back, on = t.op(f"extractvalue {RESULT} {result}, 0"), t.code.new_block()
    t.code.branch(t.op(f"extractvalue {RESULT} {result}, 1", "i1"), t.code.failure, on, UNLIKELY)
    t.code.block = on
    returned = t.typed(given_back, t.facts.read(unit, RETURNS))
    return narrowed(t, returned, returned.kinds)


def write_unit(program: Program, unit: Unit) -> None:
    t, function = Writer(program, unit), unit.function
    try:
        node = program.node_of(function)
        words = [Word(t.op(f"add i64 %a{at}, 0"), t.facts.read(unit, at)) for at in range(len(parameters(node)))]
        t.require(t.compare("slt", "%depth", MOST_CALLS_DEEP))
        arguments = {name: narrowed(t, word, word.kinds) for name, word in zip(parameters(node), words, strict=True)}
        result = inline(t, function, arguments)
        if not t.has_word(result):
            t.facts.widen([True], function, IS_INLINED)
            t.fail()
        word = t.word(result)
        t.facts.widen(word.kinds, unit, RETURNS)
        t.code.leave(word.ir)
    except Unreachable:
        pass
    except Unsupported as error:
        raise CannotLower(*t.place, error.reason, error.rewrite) from None
    unit.code = t.code


def unit_text(program: Program, unit: Unit) -> str:
    assert unit.code
    may_be_inlined = not any(callee.calls for callee in unit.calls) and not hasattr(unit.function, "is_outlined")
    may_be_inlined = may_be_inlined and (
        unit.function.__code__.co_filename in program.trees or not program.given["watched"]
    )
    keep_what_is_alive(unit.code)
    given = [f"i64 %a{at}" for at in range(len(parameters(program.node_of(unit.function))))]
    return unit.code.text(f"{unit.name}({', '.join(['ptr %c', 'i64 %depth', *given])})", may_be_inlined)
