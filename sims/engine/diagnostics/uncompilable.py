"""Python that can't be compiled, found by reading it, and what to write instead."""

import ast
import enum
from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from sims.engine.compiler.reach import plain_function
from sims.engine.compiler.stand_ins import LONGEST_TABLE
from sims.engine.contract import fields, parameters
from sims.engine.contract.cards import Cards
from sims.engine.contract.outline import MISSING, Outline

NUMBERED = "Give each a number at the top of the file, as in `RED, BLUE = range(2)`, and use those."
_RECURSION = "Use a loop, with an array or a list for the work that is still to do."
_LOOP = "Write it as a `for` loop."
_LIBRARIES = {
    "itertools": "Write the loops out, as in `for a in range(n):` and inside it `for b in range(a + 1, n):`.",
    "collections": "Count in an array, as in `counts = np.zeros(13, np.int64)`; for a queue, use a list.",
    "copy": "Copy an array with `.copy()`. A state can't be copied: change it and change it back, or use mcts.",
    "dataclasses": "Keep each of the fields in an array of its own in the State.",
    "functools": _LOOP,
    "statistics": "Work it out with sum() and len(), or with np.mean or np.median.",
}
_OUTSIDE = "Work it out once, at the top of the file or in derive(), or write it with loops and arithmetic."


@dataclass(frozen=True)
class Suspect:
    filename: str
    line: int
    message: str
    certain: bool  # if not, it is blamed only once compiling has failed there
    function: str = ""

    @property
    def sign(self) -> str:
        """A pattern that Numba's complaint must match. Text and enums mostly compile, so are seldom the cause."""
        signs = {"Text": r"unicode|\[str|f-string|FORMAT_", "The enum": "Enum", "The rows": "Tuple|tuple"}
        return next((sign for start, sign in signs.items() if self.message.startswith(start)), "")


def _of_statement(node: ast.AST) -> tuple[str, bool] | None:
    match node:
        case ast.With():
            return "`with` can't be compiled. Read files at the top of the game, outside any function.", True
        case ast.Import() | ast.ImportFrom():
            return "An import inside a function can't be compiled. Move it to the top of the file.", True
        case ast.ClassDef():
            return "A class can't be compiled. Keep each of its fields in an array in the State.", True
        case ast.Yield() | ast.YieldFrom():
            return "`yield` can't be compiled. Return a list, or call legal.add for each move.", True
        case ast.Try():
            return "This `try` can't be compiled. Test for the case first, with an `if`.", False
        case ast.Match():
            return "This `match` can't be compiled. Use `if` and `elif`.", False
        case ast.Delete():
            return "This `del` can't be compiled. An array keeps its size: set the entry to 0, or keep a count.", False
        case ast.NamedExpr():
            return "This `:=` can't be compiled. Give the name its value on a line of its own.", False
    return None


def _of_expression(node: ast.AST) -> tuple[str, bool] | None:
    match node:
        case ast.Call(ast.Name("sorted" | "min" | "max" as name), _, [_, *_] as options) if name != "sorted" or any(
            option.arg == "key" for option in options
        ):
            advice = "Loop over the items, and keep the best so far and its worth in two variables."
            return f"{name}() with {options[0].arg}= can't be compiled here. {advice}", False
        case ast.Call(ast.Name("tuple" | "map" | "filter" as name)):
            return f"{name}() can't be compiled here. {_LOOP}", False
        case ast.GeneratorExp():
            return "This `(... for ...)` can't be compiled. Put it in square brackets, or write a `for` loop.", False
        case ast.Dict() | ast.DictComp() | ast.SetComp():
            return "This dict or set can't be compiled. Number its keys from 0, and use an array.", False
        case ast.Lambda():
            return f"This lambda can't be compiled. {_LOOP}", False
        case ast.List([first, *_] as items) if any(isinstance(item, ast.Starred) for item in (first, *items)):
            return "A `*` inside a list can't be compiled. Append the items in a loop.", False
        case ast.JoinedStr() | ast.Constant(str()):
            return f"Text can't be compiled here: in play, everything is a number. {NUMBERED}", False
    return None


def _of_class(name: str, cls: type) -> tuple[str, bool] | None:
    if issubclass(cls, enum.Enum):
        return f"The enum {name} can't be compiled when it is used like this. {NUMBERED}", False
    if issubclass(cls, parameters.Rules | fields.State):
        own = "rules" if issubclass(cls, parameters.Rules) else "state"
        return f"{name} is only the declaration. Use the function's own `{own}`, with a small letter.", True
    if cls.__module__.startswith("_tabletop") and not issubclass(cls, tuple | BaseException):
        advice = "Keep what changes in arrays in the State, and constants as plain names at the top of the file."
        return f"The class {name} can't be compiled. {advice}", True
    return None


def _of_table(name: str, table: Any) -> tuple[str, bool] | None:
    if len(table) > LONGEST_TABLE or "." in name:
        return f"{name} can't be compiled as it is. Make it an array where it is defined: `np.array(...)`.", False
    if any(callable(item) for item in table):
        return f"{name} holds functions, which can't be compiled. Choose among them with `if` and `elif`.", True
    if any(isinstance(item, dict) or type(item).__module__.startswith("_tabletop") for item in table):
        advice = "Keep a list of numbers for each field, as in `COSTS = [1, 3, 5]`, or use sims.Cards."
        return f"The items of {name} can't be compiled. {advice}", any(isinstance(item, dict) for item in table)
    if len({len(item) if isinstance(item, list | tuple | set) else -1 for item in table}) > 1:
        return f"The rows of {name} differ in length, which can't be compiled. Fill the short ones up with -1.", False
    return None


def _of_value(name: str, value: Any) -> tuple[str, bool] | None:
    """What is wrong with using `value`, which is known as `name` outside the function."""
    library = str(getattr(value, "__module__", "")).lstrip("_").partition(".")[0]
    if value is print or value is input or value is open:
        advice = "To watch a game, use balance.replay, which shows the text from describe_move and describe_state."
        return f"{name}() can't be used while games are played. {advice if value is print else _OUTSIDE}", True
    if hasattr(value, "__wrapped__") and plain_function(value.__wrapped__):
        return f"The decorator on {name} can't be compiled. Remove it: the engine compiles plain functions.", True
    if library in _LIBRARIES and callable(value):
        return f"{name} can't be compiled. {_LIBRARIES[library]}", library != "functools"
    if isinstance(value, dict):
        advice = "Number its keys from 0 and use a list, as in `COSTS = [1, 3, 5]`; or use sims.Cards."
        return f"The dict {name} can't be compiled. {advice}", True
    if isinstance(value, Cards):
        advice = f"Read cells from the rules, as in `rules.cards.cost[card]`, and keep `len({name})` in a constant."
        return f"{name} can't be used while games are played. {advice}", True
    if isinstance(value, type):
        return _of_class(name, value)
    if isinstance(value, list | tuple | set | frozenset | range):
        return _of_table(name, value)
    if type(value).__module__.startswith(("_tabletop", "pandas")) and not isinstance(value, enum.Enum):
        return f"The object {name} can't be compiled. Keep its numbers in lists or arrays at the top of the file.", True
    if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
        return f"The array {name} holds more than numbers, and can't be compiled. {NUMBERED}", False
    return None


def library_advice(name: str) -> str:
    return f"{name} can't be compiled, or not with these arguments. {_OUTSIDE}"


def _recursive(outline: Outline) -> Iterator[Suspect]:
    for function, uses in outline.compiled.items():
        for use in uses:
            callee = plain_function(use.value)
            if callee in outline.compiled and callee and _leads_to(outline, callee, function):
                message = f"{function.__name__} calls itself, directly or not, which can't be compiled. {_RECURSION}"
                yield Suspect(function.__code__.co_filename, use.line, message, True, function.__name__)
                return


def _leads_to(outline: Outline, start: FunctionType, goal: FunctionType) -> bool:
    seen, waiting = set(), [start]
    while waiting and goal not in seen:
        if (function := waiting.pop()) not in seen:
            seen.add(function)
            waiting += filter(None, (plain_function(use.value) for use in outline.compiled.get(function, ())))
    return goal in seen


def suspects(outline: Outline) -> Iterator[Suspect]:
    """All that looks as if it can't be compiled, in the functions that have to be."""
    yield from _recursive(outline)
    for function in outline.compiled:
        prose = _prose(outline, function)
        for _, node in outline.nodes([function]):
            if node in prose:
                continue
            value = outline.value_of(function, node)
            named = value is not MISSING and not isinstance(value, ModuleType)
            found = _of_value(ast.unparse(node), value) if named else _of_statement(node) or _of_expression(node)
            if found:
                yield Suspect(function.__code__.co_filename, node.lineno, *found, function.__name__)


def _prose(outline: Outline, function: FunctionType) -> set[ast.AST]:
    """Docstrings, annotations and the messages of errors, none of which has to be a number."""
    roots: list[ast.AST] = []
    for _, node in outline.nodes([function]):
        match node:
            case ast.Expr(ast.Constant() as part) | ast.AnnAssign(annotation=part) | ast.Assert(msg=ast.expr() as part):
                roots.append(part)
            case ast.Raise():
                roots.append(node)
    return {node for root in roots for node in ast.walk(root)}
