"""Slips that show in the source: chance and memory that the engine doesn't control, and text taken for a number."""

import ast
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from sims.engine.contract.outline import MISSING, Outline, root_of
from sims.engine.diagnostics.problems import Problem
from sims.errors import unknown

_CHANCE = ("random.", "numpy.random.", "secrets.", "os.urandom", "uuid.")
_CLOCKS = ("time.", "datetime.")
_SEEDING = ("seed", "default_rng", "Random", "RandomState", "Generator", "PCG64")
_MUTATORS = frozenset(
    "append extend insert pop remove clear sort reverse fill shuffle add update discard setdefault".split()  # noqa: SIM905
)
_USE_RNG = "Draw from the game's `rng`: rng.roll(6), rng.below(n), rng.choice(items) or rng.shuffle(items)."


def _place(outline: Outline, function: FunctionType, line: int) -> str:
    return outline.game.source.place(function.__code__.co_filename, line)


def _imports(tree: ast.Module) -> dict[str, str]:
    """The full name of each thing that a module imports, by the name that it goes under."""
    names: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            tops = [(each.asname, each.name, each.name.partition(".")[0]) for each in node.names]
            names |= {other or top: name if other else top for other, name, top in tops}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names |= {each.asname or each.name: f"{node.module}.{each.name}" for each in node.names}
    return names


def _full_name(call: ast.Call, imports: dict[str, str]) -> str:
    first, dot, rest = ast.unparse(call.func).partition(".")
    return imports[first] + dot + rest if first in imports else ""


def _is_generator(value: Any) -> bool:
    owner = type(getattr(value, "__self__", value))
    return owner.__module__.startswith(("random", "_random", "numpy.random"))


def _is_seeded(call: ast.Call) -> bool:
    return ast.unparse(call.func).rpartition(".")[2] in _SEEDING and bool(call.args or call.keywords)


def _top_level_calls(node: ast.AST) -> Iterator[ast.Call]:
    if isinstance(node, ast.Call):
        yield node
    for child in ast.iter_child_nodes(node):
        as_script = isinstance(child, ast.If) and "__name__" in ast.unparse(child.test)
        if not as_script and not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from _top_level_calls(child)


def _loading_calls(outline: Outline, filename: str) -> list[ast.Call]:
    """The calls that run as a file loads, with those in the functions of the file that they name."""
    calls = list(_top_level_calls(outline.trees[filename]))
    functions = {node.name: node for node in outline.trees[filename].body if isinstance(node, ast.FunctionDef)}
    for call in calls:  # the list grows as it is read
        if function := functions.pop(getattr(call.func, "id", ""), None):
            calls += _top_level_calls(function)
    return calls


def own_chance(outline: Outline) -> Iterator[Problem]:
    imports = {filename: _imports(tree) for filename, tree in outline.trees.items()}
    for function, node in outline.nodes(outline.compiled | outline.deriving):
        if isinstance(node, ast.Call):
            name = _full_name(node, imports[function.__code__.co_filename])
            written, place = ast.unparse(node.func), _place(outline, function, node.lineno)
            drawn = name.startswith(_CHANCE) or _is_generator(outline.value_of(function, root_of(node.func)))
            if drawn and (function in outline.compiled or not _is_seeded(node)):
                message = f"{written} is not the game's own chance, so no seed could repeat a game. {_USE_RNG}"
                yield Problem("unseeded chance", place, message)
            elif outline.value_of(function, node.func) is input:
                message = "input() would wait for a person in every game. Offer the choice to the seat instead."
                yield Problem("unseeded chance", place, message, cause="input")
            elif name.startswith(_CLOCKS):
                message = f"{written} is the computer's clock, so no seed could repeat a game. Count time in the State."
                yield Problem("reads the clock", place, message)
    for filename in outline.trees:
        draws = [c for c in _loading_calls(outline, filename) if _full_name(c, imports[filename]).startswith(_CHANCE)]
        if draws and not any(map(_is_seeded, draws)):
            message = f"{ast.unparse(draws[0].func)} runs once, as the file loads, so every game gets the same draw."
            yield Problem(
                "unseeded chance", outline.game.source.place(filename, draws[0].lineno), f"{message} {_USE_RNG}"
            )


def _written(node: ast.AST) -> ast.AST | None:
    """What a statement or a call changes in place."""
    match node:
        case ast.Subscript(target, _, ast.Store() | ast.Del()) | ast.Attribute(target, _, ast.Store()):
            return target
        case ast.Call(ast.Attribute(_, "shuffle"), [target]):
            return target
        case ast.Call(ast.Attribute(ast.Name() | ast.Subscript() as target, method)) if method in _MUTATORS:
            return target
    return None


def shared_memory(outline: Outline) -> Iterator[Problem]:
    """Compiled code takes all outside a function for a constant, as it was at the moment of compiling."""
    constants = {use.name for uses in outline.compiled.values() for use in uses}
    for function, node in outline.nodes(outline.compiled | outline.python):
        names = node.names if isinstance(node, ast.Global) else []
        if (target := _written(node)) is not None:
            value = outline.value_of(function, root := root_of(target))
            # A method such as `add` may well change nothing, unless it is a container's. Play shows if it does.
            is_method = isinstance(node, ast.Call) and getattr(node.func, "value", None) is target
            is_sure = not is_method or (target is root and hasattr(value, "__len__") and not isinstance(value, tuple))
            names = [ast.unparse(root)] if value is not MISSING and is_sure else []
        for name in names:
            if function in outline.compiled or name in constants:
                place = _place(outline, function, node.lineno)
                yield Problem("changes a constant", place, changed_constant(name), cause=name)


def changed_constant(name: str) -> str:
    return (
        f"{name} lies outside the State, so all games share it, and it must never change. Keep what changes in a "
        "field of the State; or, if it follows from the rules, in a sims.derived() field that derive() fills."
    )


def _texts(node: ast.AST) -> list[str]:
    parts = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]
    return [part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]


def _field_and_texts(node: ast.AST) -> tuple[ast.AST, list[str]] | None:
    if isinstance(node, ast.Match):
        cases = [each for case in node.cases for each in ast.walk(case.pattern) if isinstance(each, ast.MatchValue)]
        return node.subject, [text for each in cases for text in _texts(each.value)]
    if isinstance(node, ast.Compare):
        left, right = node.left, node.comparators[0]
        return (right, _texts(left)) if _texts(left) else (left, _texts(right))
    return None


def text_for_number(outline: Outline) -> Iterator[Problem]:
    """`rules.ending == "sudden"` is never true, and nothing complains of it."""
    for function, node in outline.nodes(outline.compiled | outline.python):
        field, texts = _field_and_texts(node) or (node, [])
        if texts and getattr(root_of(field), "id", "") in ("state", "rules"):
            written, advice = ast.unparse(field), "Declare it as `str`."
            parameter = outline.game.parameters.get(written.removeprefix("rules.").partition("[")[0])
            if (
                parameter
                and parameter.as_text
                and (strays := [each for each in texts if each not in parameter.choices])
            ):
                message = unknown("choice", strays[0], parameter.choices, written)
                yield Problem("misspelt name", _place(outline, function, node.lineno), message, fatal=False)
            if parameter.as_text if parameter else outline.game.everyday:
                continue
            if parameter and texts[0] in parameter.choices:
                advice = f"Declare it as `str`, or use its position: {texts[0]!r} is {parameter.inside(texts[0])}."
            elif written.startswith("rules.") and written.partition("[")[0].count(".") == 2:
                column = written.partition("[")[0].rpartition(".")[2]
                advice = f"Compare it with a constant from the top of the file: `CARDS.code({column!r}, {texts[0]!r})`."
            message = f"{written} is a number, so it never equals {texts[0]!r}. {advice}"
            yield Problem("text for a number", _place(outline, function, node.lineno), message)


def shuffled_rows(outline: Outline) -> Iterator[Problem]:
    """Rows of an array are views, so swapping two leaves two copies of one."""
    for function, node in outline.nodes(outline.compiled):
        match node:
            case ast.Call(ast.Attribute(ast.Name("rng"), "shuffle"), [ast.Attribute(ast.Name("state"), name)]):
                field = outline.game.state_layout.by_name.get(name)
                if field and len(field.shape) > 1:
                    advice = f"Shuffle one row, as in `state.{name}[0, :]`, or all cells with `state.{name}.ravel()`."
                    message = f"rng.shuffle would copy some rows of state.{name} over others. {advice}"
                    yield Problem("shuffled rows", _place(outline, function, node.lineno), message)
