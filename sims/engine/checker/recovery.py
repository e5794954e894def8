"""Finds the faults that a first one hides, by leaving the failing statement out and trying again.

What that statement would have set is spoilt, so a later fault is believed only if it has nothing to do with any of it.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import replace

from sims.engine.contract.functions import HOOKS, PYTHON_HOOKS
from sims.engine.contract.game import Game
from sims.engine.contract.source import Edit, Source
from sims.engine.diagnostics.problems import CANNOT_LOAD, Problem
from sims.errors import GameError

ROUNDS = 10
_AT_A_STATEMENT = (CANNOT_LOAD, "crash", "misspelt name", "index out of range", "overflow", "missing yield")
_UNSAFE = ("changes a constant", "reads the clock", "unseeded chance")
_EVERYWHERE = {"state", "rules", "rng", "self", "sims"}
_STAND_INS = {name: f"def {name}({arguments}): return 0" for name, arguments in (HOOKS | PYTHON_HOOKS).items()}
_STAND_INS |= {"PLAYERS": "PLAYERS = 2", "sims": "import sims"}


def _names(node: ast.AST) -> set[str]:
    named = (getattr(each, "id", getattr(each, "attr", None)) for each in ast.walk(node))
    return {name for name in named if name} - _EVERYWHERE


def _holder(node: ast.AST) -> set[str]:
    """The `hand` of `state.hand[seat]`."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return {getattr(node, "id", getattr(node, "attr", ""))} - _EVERYWHERE


def _set_by(step: ast.AST) -> set[str]:
    names = set[str]()
    for node in ast.walk(step):
        match node:
            case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                names |= _holder(node)
            case ast.Expr(ast.Call(ast.Attribute(owner), arguments)):
                names |= _holder(owner) or set().union(*map(_holder, arguments))
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.alias(name, None) | ast.alias(_, str(name)):
                names.add(name)
            case ast.Global(declared):
                names.update(declared)
    return names


class _Repairs:
    def __init__(self, source: Source) -> None:
        self.trees = {filename: ast.parse(text) for filename, text in source.code.items()}
        self.main, self.left_out, self.added = source.filename, dict[tuple[str, int, int], ast.stmt](), set[str]()
        self.nodes = [node for tree in self.trees.values() for node in ast.walk(tree)]
        self.functions = {node.name: node for node in self.nodes if isinstance(node, ast.FunctionDef)}

    def statement(self, problem: Problem) -> ast.stmt | None:
        filename, line, _ = problem.where
        around = [
            node
            for node in ast.walk(self.trees.get(filename, ast.Module([], [])))
            if isinstance(node, ast.stmt) and node.lineno <= (line or 0) <= (node.end_lineno or 0)
        ]
        return max(around, key=lambda node: (node.lineno, -node.col_offset), default=None)

    def make(self, problem: Problem) -> bool:
        """Whether there was anything new to leave out or add."""
        before, step = len(self.left_out) + len(self.added), self.statement(problem)
        if problem.kind == CANNOT_LOAD and problem.cause in _STAND_INS:
            self.added.add(problem.cause)
        elif (
            problem.fatal
            and problem.kind in _AT_A_STATEMENT + _UNSAFE
            and step
            and not isinstance(step, ast.FunctionDef)
        ):
            self.left_out[problem.where[0], step.lineno, step.col_offset] = step
        return len(self.left_out) + len(self.added) > before

    def edit(self) -> Edit:
        left_out, added = set(self.left_out), sorted(self.added)

        def apply(filename: str, tree: ast.Module) -> ast.Module:
            class LeaveOut(ast.NodeTransformer):
                def visit(self, node: ast.AST) -> ast.AST:
                    if not isinstance(node, ast.stmt) or (filename, node.lineno, node.col_offset) not in left_out:
                        return self.generic_visit(node)
                    asks = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(node))
                    text = "return 0" if isinstance(node, ast.Return) else "yield from ()" if asks else "pass"
                    for each in ast.walk(stand_in := ast.parse(text).body[0]):
                        ast.copy_location(each, node)
                    return stand_in

            LeaveOut().visit(tree)
            for name in added if filename == self.main else ():
                tree.body.insert(0 if name == "sims" else len(tree.body), ast.parse(_STAND_INS[name]).body[0])
            return tree

        return Edit(apply)

    def undeclared(self) -> set[str]:
        return set().union(self.added, *map(_set_by, self.left_out.values()))

    def spoilt(self) -> set[str]:
        spoilt, steps = self.undeclared(), list[ast.AST](self.left_out.values())
        for step in steps:  # the list grows as it is read
            steps += [each for name, each in self.functions.items() if name in _names(step) and each not in steps]
            spoilt |= _set_by(step) - self.functions.keys()
        spoilt |= {
            name
            for name, each in self.functions.items()
            for step in ast.walk(each)
            if step in steps and isinstance(step, ast.Return)
        }
        flows = [(_names(node.iter), _set_by(node.target)) for node in self.nodes if isinstance(node, ast.For)]
        flows += [
            (_names(node), _set_by(node))
            for node in self.nodes
            if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr)
        ]
        while more := {name for read, written in flows if read & spoilt for name in written} - spoilt:
            spoilt |= more
        return spoilt

    def is_own_fault(self, problem: Problem) -> bool:
        step = self.statement(problem)
        if not problem.game and problem.kind != CANNOT_LOAD:  # it was found by reading
            named = problem.cause in self.undeclared() or problem.kind == "unread parameter"
            return not named and not (self.added and isinstance(step, ast.FunctionDef))
        if problem.kind == CANNOT_LOAD:
            own = _names(step) if step and not isinstance(step, ast.FunctionDef | ast.ClassDef) else set()
            return self.undeclared().isdisjoint({problem.cause, *own})
        spoilt = self.spoilt()
        if isinstance(step, ast.FunctionDef):
            never_set = problem.kind == "wrong answer" and step.name not in ("turn", "moves")
            return never_set and not self.added and step.name not in spoilt
        endings = [self.functions.get("turn"), *(node.test for node in self.nodes if isinstance(node, ast.While))]
        runs_on = any(ending and _names(ending) & spoilt for ending in endings) or self.added - {
            "PLAYERS",
            "sims",
            "score",
        }
        kinds = ("misspelt name",) if runs_on else (*_AT_A_STATEMENT, "changes the state")
        header = getattr(step, "test", getattr(step, "iter", step))
        return bool(header and problem.fatal and problem.kind in kinds and spoilt.isdisjoint(_names(header)))


def load_problem(error: GameError) -> Problem:
    return replace(Problem.of(CANNOT_LOAD, error), cause=getattr(error.__context__, "name", None) or "")


def hidden_problems(
    name: str, source: Source, known: list[Problem], examine: Callable[[Game], list[Problem]]
) -> Iterator[Problem]:
    if not known:
        return
    try:
        repairs = _Repairs(source)
    except SyntaxError:
        return
    for _ in range(ROUNDS):
        if not any([repairs.make(problem) for problem in known]):  # noqa: C419  (every one is to be made)
            return
        try:
            known = examine(Game(name, source.edited(repairs.edit())))
        except GameError as error:
            known = [load_problem(error)]
        yield from filter(repairs.is_own_fault, known)
