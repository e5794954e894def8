"""Which of a script's statements work out a question's options, so that it can be put again to a changed state."""

import ast

from sims.engine.contract.rewriting import bound_names

_CHANGERS = frozenset(
    """append appendleft extend insert pop popleft popitem remove clear sort reverse rotate add update subtract discard
    setdefault show""".split()  # noqa: SIM905
)
_FRESH = ast.List | ast.ListComp | ast.Set | ast.SetComp | ast.Dict | ast.DictComp | ast.BinOp | ast.Constant
_STOPS = ast.Yield | ast.YieldFrom | ast.Return | ast.Raise | ast.Delete | ast.Global | ast.Nonlocal | ast.While


def _only_reads(tree: ast.AST, own: set[str]) -> bool:
    """Whether `tree` draws no chance, and changes nothing but the lists and numbers named in `own`."""
    for node in ast.walk(tree):
        match node:
            case ast.Name("rng") | ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                return False
            case ast.AugAssign(target) if getattr(target, "id", "") not in own:
                return False
            case ast.Call(ast.Attribute(owner, method)) if method in _CHANGERS and getattr(owner, "id", "") not in own:
                return False
            case ast.Expr(ast.Call(called)) if getattr(called, "attr", "") not in _CHANGERS:
                return False
        if isinstance(node, _STOPS):
            return False
    return True


def _is_guard(step: ast.stmt) -> bool:
    """Such as `if not options: continue`, which the script has got past."""
    leaves = isinstance(step, ast.If) and isinstance(step.body[-1], ast.Return | ast.Break | ast.Continue)
    return leaves and isinstance(step, ast.If) and not step.orelse and _only_reads(step.test, set())


def _read_names(tree: ast.AST) -> set[str]:
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    loops = [node.target for node in ast.walk(tree) if isinstance(node, ast.comprehension | ast.For)]
    lambdas = [node.args for node in ast.walk(tree) if isinstance(node, ast.Lambda)]
    return names.difference(*map(bound_names, [*loops, *lambdas]))


def _can_repeat(steps: list[ast.stmt]) -> bool:
    """Whether running `steps` twice leaves all as running them once does."""
    later, settled, own = set[str]().union(*map(bound_names, steps)), set[str](), set[str]()
    for step in steps:
        jumps = any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(step))
        if not _only_reads(step, own) or _read_names(step) & later - settled or (jumps and type(step) is not ast.For):
            return False
        settled |= bound_names(step)
        if isinstance(step, ast.Assign | ast.AnnAssign):
            copied = isinstance(step.value, ast.Call) and getattr(step.value.func, "id", "") in (
                "list",
                "sorted",
                "set",
            )
            own = own | bound_names(step) if copied or isinstance(step.value, _FRESH) else own - bound_names(step)
    return True


def _leading_up(block: list[ast.stmt], question: ast.AST) -> list[ast.stmt] | None:
    """The statements that run straight before the one that holds `question`."""
    for place, step in enumerate(block):
        if any(node is question for node in ast.walk(step)):
            for inner in (getattr(step, name, []) for name in ("body", "orelse")):
                if (found := _leading_up(inner, question)) is not None:
                    return [*block[:place], *found] if isinstance(step, ast.If) else found
            cases = (_leading_up(case.body, question) for case in getattr(step, "cases", ()))
            return next((found for found in cases if found is not None), block[:place])
    return None


def steps_before(function: ast.FunctionDef, question: ast.Yield) -> list[ast.stmt] | None:
    """What to run again before `question.value`; None if that can't itself be worked out again."""
    if question.value is None or not _only_reads(question.value, set()):
        return None
    steps = [step for step in _leading_up(function.body, question) or [] if not _is_guard(step)]
    return next(steps[first:] for first in range(len(steps) + 1) if _can_repeat(steps[first:]))
