"""Turns routines, in which every value is a 64-bit integer, into LLVM code."""

import ast
import inspect
import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from sims.engine.lowering.machine.primitives import INSTRUCTIONS

Routine = Callable[..., Any]
_OPERATORS = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "shl", ast.RShift: "ashr"},
    **{ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"},
}
COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge"}


@dataclass(frozen=True)
class Translated:
    """A routine's code, and the annotations that say how everyday code passes values to it."""

    code: str
    calls: tuple[Routine, ...]
    takes: tuple[str, ...]
    gives: str


def is_routine(function: Any) -> bool:
    return inspect.isfunction(function) and function.__module__.startswith(f"{__package__}.")


def symbol_of(routine: Routine) -> str:
    return f"@machine.{routine.__name__}"


@cache
def _definitions(module: Any) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in ast.parse(inspect.getsource(module)).body if isinstance(node, ast.FunctionDef)}


class _Writer:
    def __init__(self, routine: Routine, node: ast.FunctionDef) -> None:
        self.scope, self.numbers = routine.__globals__, itertools.count()
        stored = [name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)]
        self.locals = dict.fromkeys([*(arg.arg for arg in node.args.args), *stored])
        self.lines = [f"%{name}.at = alloca i64" for name in self.locals]
        self.lines += [f"store i64 %{arg.arg}.given, ptr %{arg.arg}.at" for arg in node.args.args]
        self.calls: list[Routine] = []
        self.loops: list[tuple[str, str]] = []
        self.block(node.body)
        self.lines.append("ret i64 0")

    def fresh(self) -> str:
        return f"n{next(self.numbers)}"

    def value(self, text: str) -> str:
        self.lines.append(f"%{(name := self.fresh())} = {text}")
        return f"%{name}"

    def jump(self, target: str, then: str = "") -> None:
        self.lines += [f"br label %{target}", f"{then or self.fresh()}:"]

    def test(self, node: ast.expr, yes: str, no: str, then: str) -> None:
        if isinstance(node, ast.BoolOp):
            for part in node.values[:-1]:
                more = self.fresh()
                self.test(part, *((more, no) if isinstance(node.op, ast.And) else (yes, more)), then=more)
            self.test(node.values[-1], yes, no, then)
        else:
            bit = self.value(f"icmp ne i64 {self.expression(node)}, 0")
            self.lines += [f"br i1 {bit}, label %{yes}, label %{no}", f"{then}:"]

    def expression(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(int(number)):
                return str(int(number))
            case ast.Name(name):
                return self.value(f"load i64, ptr %{name}.at") if name in self.locals else str(self.scope[name])
            case ast.Attribute(ast.Name(module), name):
                return str(getattr(self.scope[module], name))
            case ast.BinOp(left, operator, right):
                return self.value(f"{_OPERATORS[type(operator)]} i64 {self.expression(left)}, {self.expression(right)}")
            case ast.UnaryOp(ast.Not(), operand):
                return self.expression(ast.Compare(operand, [ast.Eq()], [ast.Constant(0)]))
            case ast.UnaryOp(operator, operand):
                return self.value(f"sub i64 {0 if isinstance(operator, ast.USub) else -1}, {self.expression(operand)}")
            case ast.Compare(left, [comparison], [right]):
                operands = f"{self.expression(left)}, {self.expression(right)}"
                return self.value(
                    f"zext i1 {self.value(f'icmp {COMPARISONS[type(comparison)]} i64 {operands}')} to i64"
                )
            case ast.BoolOp():
                yes, no, end = self.fresh(), self.fresh(), self.fresh()
                self.test(node, yes, no, then=yes)
                self.jump(end, then=no)
                self.jump(end, then=end)
                return self.value(f"phi i64 [1, %{yes}], [0, %{no}]")
            case ast.Call(ast.Name(name), args):
                return self.call(self.scope[name], [self.expression(arg) for arg in args])
        raise SyntaxError(f"A routine can't hold {ast.unparse(node)}.")

    def call(self, function: Routine, args: list[str]) -> str:
        if function not in INSTRUCTIONS:
            self.calls.append(function)
            return self.value(f"call i64 {symbol_of(function)}({', '.join(['ptr %c', *(f'i64 {a}' for a in args)])})")
        own = f"%{self.fresh()}"
        code = re.sub(
            r"\$(\w)", lambda at: args[int(at[1])] if at[1].isdigit() else own + at[1], INSTRUCTIONS[function]
        )
        self.lines += code.split("; ")
        return f"{own}r"

    def block(self, body: Iterable[ast.stmt]) -> None:
        for node in body:
            match node:
                case ast.Expr(ast.Constant()):
                    pass
                case ast.Expr(value):
                    self.expression(value)
                case ast.Assign([target], value):
                    pairs = zip(getattr(target, "elts", [target]), getattr(value, "elts", [value]), strict=True)
                    self.lines += [f"store i64 {self.expression(part)}, ptr %{name.id}.at" for name, part in pairs]
                case ast.AugAssign(ast.Name() as target, operator, value):
                    self.block([ast.Assign([target], ast.BinOp(target, operator, value))])
                case ast.Return(value):
                    self.lines += [f"ret i64 {self.expression(value) if value else 0}", f"{self.fresh()}:"]
                case ast.If(test, body, otherwise):
                    yes, no, end = self.fresh(), self.fresh(), self.fresh()
                    self.test(test, yes, no, then=yes)
                    self.block(body)
                    self.jump(end, then=no)
                    self.block(otherwise)
                    self.jump(end, then=end)
                case ast.While(test, body):
                    self.loop(test, body, [])
                case ast.For(ast.Name() as target, ast.Call(args=[start, stop, step]), body):
                    self.block([ast.Assign([target], start)])
                    order = ast.Gt() if isinstance(step, ast.UnaryOp) else ast.Lt()
                    self.loop(ast.Compare(target, [order], [stop]), body, [ast.AugAssign(target, ast.Add(), step)])
                case ast.Continue() | ast.Break():
                    self.jump(self.loops[-1][isinstance(node, ast.Break)])
                case _:
                    raise SyntaxError(f"A routine can't hold {ast.unparse(node)}.")

    def loop(self, test: ast.expr, body: list[ast.stmt], step: list[ast.stmt]) -> None:
        head, inside, again, end = (self.fresh() for _ in range(4))
        self.jump(head, then=head)
        self.test(test, inside, end, then=inside)
        self.loops.append((again, end))
        self.block(body)
        self.loops.pop()
        self.jump(again, then=again)
        self.block(step)
        self.jump(head, then=end)


@cache
def translated(routine: Routine) -> Translated:
    node = _definitions(inspect.getmodule(routine))[routine.__name__]
    writer = _Writer(routine, node)
    given = ", ".join(["ptr %c", *(f"i64 %{arg.arg}.given" for arg in node.args.args)])
    inlining = "noinline" if hasattr(routine, "is_outlined") else "alwaysinline" * hasattr(routine, "is_inlined")
    head = f"define internal i64 {symbol_of(routine)}({given}) nounwind {inlining} {{"
    takes = tuple(ast.unparse(arg.annotation or node) for arg in node.args.args)
    return Translated(
        "\n".join([head, *writer.lines, "}"]), tuple(writer.calls), takes, ast.unparse(node.returns or node)
    )


def code_of(routines: Iterable[Routine]) -> str:
    """The code of `routines` and of all that they call."""
    found: dict[Routine, Translated] = {}
    waiting = list(routines)
    while waiting:
        if (routine := waiting.pop()) not in found:
            found[routine] = translated(routine)
            waiting += found[routine].calls
    return "\n".join(sorted(each.code for each in found.values()))
