"""The `match` statement."""

import ast
from functools import partial

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.translation.calls import attribute
from sims.engine.lowering.translation.comparisons import equal, identical, ordered
from sims.engine.lowering.translation.conditions import Filter, instance_test, test
from sims.engine.lowering.translation.dispatch import belongs, narrowed
from sims.engine.lowering.translation.iteration import is_sequence, unpacked
from sims.engine.lowering.translation.storage import size
from sims.engine.lowering.translation.values import Bit, Group, Join, Value, Word
from sims.engine.lowering.translation.variables import parts_around, write
from sims.engine.lowering.translation.writer import STATEMENTS, Writer, translates


def _unless(t: Writer, bit: Bit, no: Join) -> None:
    t.branch(bit, yes := Join(), no)
    t.land(yes)


def _of_kinds(t: Writer, value: Value, wanted: Filter, no: Join) -> Value:
    _unless(t, t.bit(t.constant(wanted(value.kind))) if isinstance(value, Group) else belongs(t, value, wanted), no)
    return narrowed(t, value, frozenset(filter(wanted, value.kinds))) if isinstance(value, Word) else value


def _sequence(t: Writer, patterns: list[ast.pattern], value: Value, no: Join) -> None:
    items, count = _of_kinds(t, value, is_sequence, no), len(patterns)
    stars = [place for place, each in enumerate(patterns) if isinstance(each, ast.MatchStar)]
    length = size(t, items)
    _unless(t, ordered(t, "ge", length, t.constant(count - 1)) if stars else equal(t, length, t.constant(count)), no)
    parts = parts_around(t, items, stars[0], count - stars[0] - 1) if stars else unpacked(t, items, count)
    for pattern, part in zip(patterns, parts, strict=True):
        _match(t, pattern, part, no)


def _match(t: Writer, pattern: ast.pattern, value: Value, no: Join) -> None:
    """Go on from here if `value` matches."""
    t.node = pattern
    match pattern:
        case ast.MatchValue(wanted):
            _unless(t, equal(t, value, t.evaluate(wanted)), no)
        case ast.MatchSingleton(constant):
            _unless(t, identical(t, value, t.constant(constant)), no)
        case ast.MatchAs(name=name) | ast.MatchStar(name):
            if inner := getattr(pattern, "pattern", None):
                _match(t, inner, value, no)
            if name:
                write(t, name, value)
        case ast.MatchOr(choices):
            end, start = Join(), Join()
            t.jump(start)
            for choice in choices:
                other = no if choice is choices[-1] else Join()
                t.attempt(end, partial(_match, t, choice, value, other), start)
                start = other
            t.land(end)
        case ast.MatchSequence(patterns):
            _sequence(t, patterns, value, no)
        case ast.MatchClass(named, patterns, names, others):
            cls = t.evaluate(named).known
            owner, places = _of_kinds(t, value, instance_test(cls), no), getattr(cls, "__match_args__", None)
            for place, each in enumerate(patterns):
                _match(t, each, owner if places is None else attribute(t, owner, places[place]), no)
            for field, each in zip(names, others, strict=True):
                _match(t, each, attribute(t, owner, field), no)
        case _:
            raise Unsupported("A pattern for a dict", "Use `if` and `in`.")


@translates(STATEMENTS, ast.Match)
def _cases(t: Writer, node: ast.Match) -> None:
    value, end = t.evaluate(node.subject), Join()
    t.jump(start := Join())

    def try_case(case: ast.match_case, no: Join) -> None:
        _match(t, case.pattern, value, no)
        if case.guard:
            test(t, case.guard, yes := Join(), no)
            t.land(yes)
        t.execute(case.body)

    for case in node.cases:
        no = Join()
        t.attempt(end, partial(try_case, case, no), start)
        start = no
    end.edges += start.edges
    t.land(end)
