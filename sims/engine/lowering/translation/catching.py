"""`try` and `raise`.

Inside a `try`, every call is written in place, so that raising is a jump. The steps that designers catch are tested
first, by `library.guards`. Any other error stays a failure, and the file as written then plays that game.
"""

import ast
from typing import Any

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.translation.conditions import classes_in
from sims.engine.lowering.translation.sources import read_names
from sims.engine.lowering.translation.values import Join, Unreachable
from sims.engine.lowering.translation.writer import STATEMENTS, Writer, translates

_REWRITE = "Test with `if` before the step that could fail."


@translates(STATEMENTS, ast.Try)
def _try(t: Writer, node: ast.Try) -> None:
    if node.finalbody:
        raise Unsupported("`finally`", "Put its steps after the `try`.")
    for handler in node.handlers:
        if handler.name and any(handler.name in read_names(step) for step in handler.body):
            raise Unsupported(f"Reading the error `{handler.name}`", "Keep what it carries in the State.")
    caught = [(classes_in(t.evaluate(each.type)) if each.type else BaseException, Join()) for each in node.handlers]
    frame, finished, end = t.frame, Join(), Join()
    if any(each.recursion for each in t.frames):
        raise Unsupported("`try`, in a function that calls itself,", _REWRITE)
    frame.handlers.append(caught)
    try:
        t.attempt(finished, lambda: t.execute(node.body))
    finally:
        frame.handlers.pop()
    t.attempt(end, lambda: t.execute(node.orelse), finished)
    for handler, (_, start) in zip(node.handlers, caught, strict=True):
        t.attempt(end, lambda body=handler.body: t.execute(body), start)  # type: ignore[misc]
    t.land(end)


def _handler_of(t: Writer, error: Any) -> Join | None:
    for frame in reversed(t.frames):
        fitting: list[Join] = [
            start for caught in reversed(frame.handlers) for classes, start in caught if issubclass(error, classes)
        ]
        if fitting:
            return fitting[0]
        if frame.consumer and issubclass(error, StopIteration) and not frame.is_library:  # it becomes another error
            break
    return None


@translates(STATEMENTS, ast.Raise)
def _raise(t: Writer, node: ast.Raise) -> None:
    if t.is_catching and node.exc:
        call = node.exc if isinstance(node.exc, ast.Call) else ast.Call(node.exc, [], [])
        error = t.evaluate(call.func).known
        if isinstance(error, type) and (start := _handler_of(t, error)):
            for given in (*call.args, *(each.value for each in call.keywords)):
                if any(isinstance(part, ast.Call | ast.NamedExpr | ast.Yield) for part in ast.walk(given)):
                    t.evaluate(given)  # for what it may change
            t.jump(start)
            raise Unreachable
    t.fail()
