"""Which of a script's local variables every seat could work out, such as the round or the highest bid.

It goes by names, and errs on the side of secrecy: all that a secret flows into, or decides, is a secret.
"""

import ast
from collections.abc import Iterator
from functools import lru_cache

from sims.engine.contract.game import Game

Function = ast.FunctionDef
_JUMPS = ast.Break | ast.Continue | ast.Return


def _called(node: ast.Call) -> str:
    return str(getattr(node.func, "attr", getattr(node.func, "id", "")))


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _bound(tree: ast.AST) -> set[str]:
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return names | {getattr(node, "name", None) or "" for node in ast.walk(tree) if isinstance(node, ast.pattern)}


def _asks(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(tree))


class _Flow:
    """`secret` names hold a secret. `touched` ones stand in a line with one, so a list of theirs may have gained it."""

    def __init__(self, functions: list[Function], fields: set[str], piles: set[str]) -> None:
        self.functions, self.fields, self.piles = functions, fields, piles
        self.secret: dict[Function, set[str]] = {function: {"rng"} for function in functions}
        self.touched: dict[Function, set[str]] = {function: set() for function in functions}
        self.telling = {"getattr", "vars"}  # functions whose result, or whose work on a list, may be a secret

    def tells(self, node: ast.AST, function: Function, for_truth: bool = False) -> bool:
        match node:
            case ast.Attribute(owner, name) if for_truth and name in self.piles:  # a pile's size is public
                return self.tells(owner, function)
            case ast.Call(ast.Name("len"), [pile]) | ast.UnaryOp(ast.Not(), pile):
                return self.tells(pile, function, for_truth=True)
            case ast.BoolOp(_, parts) if for_truth:
                return any(self.tells(part, function, for_truth) for part in parts)
            case ast.Yield(ast.Call(_, args, keywords) as question) if _called(question) == "ask":
                given = [*args[3:], *(each.value for each in keywords if each.arg in ("secret", None))]
                return any(getattr(value, "value", True) for value in given)
            case ast.Yield():
                return True
            case ast.Attribute(_, name) if name in self.fields or name in self.telling:
                return True
            case ast.Name(name):
                return name in self.secret[function] or name in self.telling
        return any(self.tells(child, function) for child in ast.iter_child_nodes(node))

    def _note_calls(self, step: ast.AST, function: Function) -> None:
        for call in (node for node in ast.walk(step) if isinstance(node, ast.Call)):
            for callee in (each for each in self.functions if each.name == _called(call)):
                names = [each.arg for each in callee.args.args]
                names = names[names[:1] == ["self"] :]
                pairs = [*zip(names, call.args, strict=False), *((each.arg, each.value) for each in call.keywords)]
                if any(isinstance(arg, ast.Starred) or name is None for name, arg in pairs):
                    self.secret[callee].update(names)
                self.secret[callee].update(name or "" for name, arg in pairs if self.tells(arg, function))
                self.touched[callee].update(name or "" for name, arg in pairs if _names(arg) & self.touched[function])
                self.touched[function].update(*(_names(arg) for name, arg in pairs if name in self.touched[callee]))

    def _simple(self, step: ast.AST, function: Function, decided: bool) -> None:
        self._note_calls(step, function)
        secret, touched, names = self.secret[function], self.touched[function], _names(step) - {"state", "rules"}
        if decided or self.tells(step, function):
            secret |= _bound(step)
            touched |= names
            changed = (node for node in ast.walk(step) if isinstance(getattr(node, "ctx", None), ast.Store))
            secret.update(*(_names(node.value) for node in changed if isinstance(node, ast.Subscript)))
            if isinstance(step, ast.Expr) and isinstance(step.value, ast.Call):  # such as picks.append(card)
                secret.update(_names(step.value.func) if isinstance(step.value.func, ast.Attribute) else ())
                secret.update(*map(_names, step.value.args if _called(step.value) == "shuffle" else ()))
            secret -= {"state", "rules", "sims"}
            self.telling.update([function.name] * isinstance(step, ast.Return))
        elif isinstance(step, ast.Assign) and isinstance(step.value, ast.Name) and names & touched:
            touched |= names

    def block(self, steps: list[ast.stmt], function: Function, decided: bool) -> bool:
        """`decided` is whether a secret decides that it runs. Gives whether one decides that what follows it does."""
        left = False
        for step in steps:
            head = getattr(step, "test", None) or getattr(step, "iter", None) or getattr(step, "subject", None)
            if head is None or isinstance(step, ast.Assert):
                self._simple(step, function, decided or left)
                left = left or (decided and isinstance(step, _JUMPS))
                continue
            self._note_calls(head, function)
            guards = [case.guard for case in getattr(step, "cases", ()) if case.guard]
            told = any(self.tells(each, function, not hasattr(step, "iter")) for each in (head, *guards))
            inside = decided or left or told
            blocks = [*(case.body for case in getattr(step, "cases", ())), *_bodies(step)]
            jumped = any([self.block(body, function, inside) for body in blocks])  # noqa: C419
            if isinstance(step, ast.For | ast.While) and jumped:
                self.block(step.body, function, True)
            # The rounds of a loop that asks are seen, even where a secret may end it.
            if inside or (jumped and not _asks(step)):
                patterns = [case.pattern for case in getattr(step, "cases", ())]
                self.secret[function].update(*map(_bound, [head, getattr(step, "target", head), *patterns]))
            returns = any(isinstance(node, ast.Return) for node in ast.walk(step))
            left = left or (jumped and (returns or not isinstance(step, ast.For | ast.While)))
        return left

    def size(self) -> int:
        return len(self.telling) + sum(map(len, (*self.secret.values(), *self.touched.values())))


def _bodies(step: ast.stmt) -> Iterator[list[ast.stmt]]:
    return (getattr(step, name) for name in ("body", "orelse") if hasattr(step, name))


@lru_cache(maxsize=256)
def closed_locals(game: Game) -> dict[ast.AST, tuple[set[str], set[str]]]:
    """For each function, the names whose value may be a secret, and those whose list may hold one."""
    if game.secrecy is None:
        return {}
    nodes = [node for tree in game.source.trees.values() for node in ast.walk(tree)]
    functions = [node for node in nodes if isinstance(node, Function)]
    spots = [spot for spot in game.secrecy.places.spots if spot.secrecy]
    fields = {spot.name for spot in spots} | game.secrecy.sealed
    flow = _Flow(functions, fields, {spot.name for spot in spots if spot.is_pile and spot.path.endswith(spot.name)})
    direct = {node.func for node in nodes if isinstance(node, ast.Call)}
    passed = {getattr(node, "id", getattr(node, "attr", "")) for node in nodes if node not in direct}
    for function in functions:
        inner = [node for node in ast.walk(function) if isinstance(node, Function) and node is not function]
        for each in inner:  # they share variables, which this doesn't follow
            flow.secret[each] |= _names(each)
            flow.secret[function].update(*(node.names for node in ast.walk(each) if isinstance(node, ast.Nonlocal)))
            flow.touched[function] |= _names(each)
        if function.name in passed:
            flow.secret[function] |= {each.arg for each in function.args.args} - {"state", "rules", "self"}
    before = -1
    while before != (before := flow.size()):
        for function in functions:
            flow.block(function.body, function, False)
    return {function: (flow.secret[function], flow.touched[function]) for function in functions}
