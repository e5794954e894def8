"""A function's blocks, each written after all that lead to it but for the ends of loops."""

from collections import defaultdict
from collections.abc import Sequence
from types import FunctionType
from typing import Any, NamedTuple

from numba import types
from numba.core import compiler, ir

from sims.engine.compiler.direct.operations import Raised, evaluate, store_field, store_item
from sims.engine.compiler.direct.values import UNKNOWN, Declined, Value, is_counted, require, unified
from sims.engine.compiler.direct.writer import PartOf, Writer
from sims.engine.compiler.faults import CompileFault

_END, _ANSWER = -1, "$answer"


class _Edge(NamedTuple):
    block: Any  # it has no last instruction yet
    variables: dict[str, Value]


class _Widened(Exception):
    """A loop's variable needs a wider type than it came in with, so the function is written again."""


def _in_order(blocks: dict[int, Any]) -> list[int]:
    """The reverse of the order in which a search in depth is done with them."""
    done, seen = list[int](), set[int]()

    def visit(label: int) -> None:
        seen.add(label)
        for target in sorted(blocks[label].terminator.get_targets(), reverse=True):
            if target not in seen:
                visit(target)
        done.append(label)

    visit(min(blocks))
    return done[::-1]


class _Flow:
    def __init__(self, writer: Writer, source: Any, wider: dict[tuple[int, str], Any]) -> None:
        self._writer, self._source, self._wider = writer, source, wider
        self._edges: dict[int, list[_Edge]] = defaultdict(list)
        self._loops: dict[int, _Edge] = {}  # where each starts, and its variables there

    def write(self) -> Any:
        """Gives the type of the answer."""
        builder, lifetime = self._writer.builder, self._source.variable_lifetime
        order, loops = _in_order(self._source.blocks), lifetime.cfg.loops()
        entry, start = builder.block, self._writer.block()
        self._edges[order[0]].append(_Edge(start, {}))
        for label in order:
            if edges := self._edges.pop(label, None):
                changing = {name for each in loops[label].body for name in self._set_in(each)} if label in loops else ()
                variables = self._join(edges, sorted(lifetime.livemap[label]), label, set(changing))
                self._block(self._source.blocks[label], variables)
        require(self._edges.keys() == {_END})
        answer = self._join(self._edges[_END], [_ANSWER], _END, set())[_ANSWER]
        require(not is_counted(answer.kind))
        self._writer.give(answer)
        builder.position_at_end(entry)  # it is left open until now for slots and tables
        builder.branch(start)
        return answer.kind

    def _set_in(self, label: int) -> set[str]:
        return {step.target.name for step in self._source.blocks[label].find_insts(ir.Assign)}

    def _join(self, edges: Sequence[_Edge], live: Sequence[str], label: int, changing: set[str]) -> dict[str, Value]:
        """The variables where `edges` meet. One that some edge lacks, or whose types don't agree, is left out."""
        builder = self._writer.builder
        if len(edges) == 1 and not changing:
            builder.position_at_end(edges[0].block)
            return dict(edges[0].variables)
        builder.position_at_end(block := self._writer.block())
        variables, merged = dict[str, Value](), dict[str, Value]()
        for name in (name for name in live if all(name in edge.variables for edge in edges)):
            first, *others = (edge.variables[name] for edge in edges)
            if all(other is first for other in others) and (name not in changing or first.kind is None):
                variables[name] = first
            elif kind := unified(self._wider.get((label, name), first.kind), *(each.kind for each in (first, *others))):
                merged[name] = Value(kind, builder.phi(self._writer.context.get_value_type(kind)))
        for edge in edges:
            self._enter(edge, block, merged)
        builder.position_at_end(block)
        if changing:
            self._loops[label] = _Edge(block, variables | merged)
        return variables | merged

    def _enter(self, edge: _Edge, block: Any, merged: dict[str, Value]) -> None:
        builder = self._writer.builder
        builder.position_at_end(edge.block)
        codes = [self._writer.code(edge.variables[name], value.kind) for name, value in merged.items()]
        for code, value in zip(codes, merged.values(), strict=True):
            value.code.add_incoming(code, builder.block)
        builder.branch(block)

    def _go(self, label: int, edge: _Edge) -> None:
        if label not in self._loops:
            self._edges[label].append(edge)
            return
        start, variables = self._loops[label]
        merged = {name: value for name, value in variables.items() if getattr(value.code, "parent", None) is start}
        require(all(name in merged or edge.variables[name] is value for name, value in variables.items()))
        kinds = {name: unified(value.kind, edge.variables[name].kind) for name, value in merged.items()}
        require(all(kind is not None for kind in kinds.values()))
        if wider := {(label, name): kind for name, kind in kinds.items() if kind != merged[name].kind}:
            self._wider.update(wider)
            raise _Widened
        self._enter(edge, start, merged)

    def _block(self, block: Any, variables: dict[str, Value]) -> None:
        for step in block.body:
            try:
                self._step(step, variables)
            except CompileFault as fault:  # in a function that this one calls
                raise CompileFault([*fault.places, (step.loc.filename, step.loc.line)], fault.reason) from fault

    def _step(self, step: Any, variables: dict[str, Value]) -> None:
        writer = self._writer
        match step:
            case ir.Assign():
                variables[step.target.name] = evaluate(writer, step.value, variables)
            case ir.SetAttr():
                store_field(writer, variables[step.target.name], step.attr, variables[step.value.name])
            case ir.SetItem():
                store_item(writer, *(variables[each.name] for each in (step.target, step.index, step.value)))
            case ir.Jump():
                self._go(step.target, _Edge(writer.builder.block, variables))
            case ir.Branch():
                self._branch(variables[step.cond.name], (step.truebr, step.falsebr), variables)
            case ir.Return():
                self._go(_END, _Edge(writer.builder.block, {_ANSWER: variables[step.value.name]}))
            case ir.Raise():
                raised = variables[step.exception.name].known
                writer.fail(*raised if isinstance(raised, Raised) else (raised, ()))
            case _:
                raise Declined

    def _branch(self, condition: Value, labels: tuple[int, int], variables: dict[str, Value]) -> None:
        writer = self._writer
        if condition.known is not UNKNOWN:
            self._go(labels[not condition.known], _Edge(writer.builder.block, variables))
            return
        blocks = writer.block(), writer.block()
        writer.builder.cbranch(writer.code(condition, types.boolean), *blocks)
        for label, block in zip(labels, blocks, strict=True):
            self._go(label, _Edge(block, variables))


def write(
    context: Any, function: FunctionType, args: tuple[Any, ...], symbol: str, part_of: PartOf
) -> tuple[Writer, Any]:
    """The finished function, and the type of its answer. Any error but a `CompileFault` means that it is declined."""
    require(not function.__code__.co_exceptiontable)
    source, wider = compiler.run_frontend(function), dict[tuple[int, str], Any]()
    while True:
        writer = Writer(context, symbol, args, part_of)
        try:
            return writer, _Flow(writer, source, wider).write()
        except _Widened:
            continue
