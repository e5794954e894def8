"""Numba's complaints, as a line, a reason and what to write instead."""

import ast
import re
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from numba import types

from sims.engine.compiler.functions import return_type
from sims.engine.compiler.structs import Struct
from sims.engine.compiler.typed_checks import CompileFault, in_words
from sims.engine.contract.answers import A_MOVE, ANSWERS, WHOLE, wrong_answer
from sims.engine.contract.functions import BOT_ARGUMENTS, HOOKS
from sims.engine.contract.game import Game
from sims.engine.contract.outline import Outline
from sims.engine.diagnostics.uncompilable import NUMBERED, Suspect, library_advice, suspects
from sims.engine.pieces import moves, rng
from sims.errors import GameError, listing

_LOOK_UP = "docs/python.md lists the Python that works."
_ONE_KIND = "Keep to one kind of value; for 'nothing', use -1."
_WHOLE = "Divide with //, or use int() or round()."
_TYPE = r"\w+(?:\[\w+\])?(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?"


def _kinds(text: str) -> list[str]:
    """Each type in a list of Numba's, in words."""
    text = re.sub(r"<iv=[^>]*>|\b(readonly|reflected) |\b\w+=", "", text)
    return [in_words(found) for found in re.findall(_TYPE, text)]


def _indexing(action: str, arguments: str) -> str:
    holder, index, *value = _kinds(arguments)
    if action == "setitem" and (arguments.startswith("readonly") or holder == "a tuple"):
        return "Tuples, the rules and all at the top of the file can't be changed. Keep what changes in the State."
    if "array" not in holder and holder not in ("a tuple", "a list"):
        return f"This is {holder}, which can't be indexed. Declare it as a sims.Array or a sims.PerSeat."
    if re.search(r", (\w*Tuple\(.*)?float\d+", arguments) and index in ("a fraction", "a tuple"):
        return f"An index must be a whole number. {_WHOLE}"
    if index == "None":
        return f"This index starts as None, which can't be compiled. {_ONE_KIND}"
    if value and index == "a slice":
        return f"A slice takes a number, a list or an array, and this is {value[0]}. For a range, write np.arange()."
    if index == "True or False":
        return "An index must be a whole number. Wrap this one in int()."
    if holder == "a tuple":
        if "slice" in arguments:
            return "A constant list can't be sliced by a variable. Define it with `np.array([...])`."
        return "The items of this list or tuple differ in kind, so no variable can index it. Make them all alike."
    if value and "number" not in value[0] and index == "a whole number":
        return f"One entry of an array holds one number, and this is {value[0]}."
    return f"This is {holder}, and can't be indexed with {index}. Give one whole number for each dimension."


def _call(name: str, arguments: str) -> str:
    kinds, name = _kinds(arguments), name.removeprefix("npy_").removeprefix("static_")
    if name in ("getitem", "setitem") and len(kinds) > 1:
        return _indexing(name, arguments)
    if "None" in kinds:
        return "A value here is None. Check that each function on this line ends with `return`."
    if "Function(<class" in arguments:
        return "An array's type must be one of NumPy's. Write np.int64 for int, np.float64 for float, or np.bool_."
    if "axis=" in arguments:
        return f"{name}() with axis= can't be compiled. Loop over the rows or the columns."
    if kinds == ["a deck"]:
        lacks = "has no len()" if name == "len" else "can't be used like this"
        return f"A deck {lacks}. Its `size` is the number of cards left to draw."
    if "a function" in kinds:
        return "A function is used here without being called. Add its brackets."
    return f"This can't be done with {listing(kinds) or 'nothing'}. Check what each value on the line is. {_LOOK_UP}"


def _attribute(name: str, owner: str) -> str:
    kind = _kinds(owner)[0]
    if "array" in kind:
        if name in ("append", "pop", "remove", "insert", "extend", "clear"):
            return f"An array keeps its size, so it has no {name}. Keep a count in another field, or use a sims.Deck."
        others = {"count": "Write `(items == value).sum()`.", "index": "Write `list(items).index(value)`."}
        return f"An array has no {name} in compiled code. {others.get(name, 'Write it as a `for` loop.')}"
    if kind == "a tuple":
        return f"A constant list or a tuple has no {name} in compiled code. Call it on a copy: `list(items)`."
    advice = "Use sims.count_bits." if name == "bit_count" else _LOOK_UP
    return f"This is {kind}, which has no {name} in compiled code. {advice}"


def _translated(reason: str) -> str | None:
    """The complaints that say enough by themselves."""
    if found := re.search(r"^(?:store|call): (.*)|(There is no (?:field|method) .*)", reason):
        return re.sub(r"sims\.engine[\w.]*\.|self(, )?", "", found[1] or found[2]).rstrip(".") + "."
    return None


def _guessed(reason: str) -> str:
    if found := re.search(r">>> (\w+)\((.*)\)", reason):
        return _call(found[1], found[2])
    if found := re.search(r"Unknown attribute '(\w+)' of type (.*)", reason):
        return _attribute(found[1], found[2])
    if found := re.search(r"unify return type from the following types: (.*)", reason):
        return f"This function returns {listing(sorted(set(_kinds(found[1]))))} in different places. {_ONE_KIND}"
    if found := re.search(r"Cannot unify (.*) and (.*) for '([^.']+)", reason):
        name = "A value here" if found[3].startswith("$") else found[3]
        return f"{name} is {_kinds(found[1])[0]} in one place and {_kinds(found[2])[0]} in another. {_ONE_KIND}"
    if found := re.search(r"(?:Invalid use of getiter with parameters \(|failed to unpack )(.*)", reason):
        kind = _kinds(found[1])[0]
        if kind == "a tuple":
            return "The items of this list or tuple differ in kind, so it can't be looped over. Make them all alike."
        return f"This is {kind}, which can't be looped over or unpacked. To count up to a number, use range()."
    if "No conversion from UniTuple" in reason:
        return _attribute("index", "Tuple")
    if "imprecise type: list" in reason or "list(undefined)" in reason:
        return "Nothing shows what this empty list will hold. Append a number to it in this function, or use an array."
    if "list.append" in reason or re.search(r"heterogeneous list|LiteralList", reason):
        return f"The items of a list must all be of one kind. {_ONE_KIND}"
    if "unicode_type" in reason or "Literal[str]" in reason:
        return f"Text can't be compiled here: in play, everything is a number. {NUMBERED}"
    if found := re.search(r"Untyped global name '(\w+)'", reason):
        return library_advice(found[1])
    return f"This line can't be compiled. Split it into simpler steps, with numbers, arrays and loops. {_LOOK_UP}"


def _library_call(outline: Outline, place: tuple[str, int], reason: str) -> str | None:
    """The advice for a function of `math`, NumPy or the like that the complaint names and the line calls."""
    if not re.search(r"of type Module|unsupported NumPy function|Untyped global", reason):
        return None
    for function, node in outline.nodes(outline.compiled):
        here = (function.__code__.co_filename, node.lineno) == place and isinstance(node, ast.Attribute)
        if here and isinstance(outline.value_of(function, node.value), ModuleType) and f"{node.attr}'" in reason:
            return library_advice(ast.unparse(node))
    return None


def _argument_types(game: Game, arguments: str) -> tuple[Any, ...]:
    layouts = {"state": game.state_layout, "rules": game.rules_layout, "row": game.row_layout}
    known = {name: Struct(layout) for name, layout in (layouts | {"rng": rng.RNG, "legal": moves.MOVES}).items()}
    if arguments == BOT_ARGUMENTS:
        known["legal"] = types.int64[::1]
    return tuple(known.get(name, types.int64) for name in arguments.split(", "))


def _wrong_answers(game: Game) -> Iterator[str]:
    """The engine's own code is what fails to compile when a hook gives it the wrong kind of value."""
    functions: dict[str, Any] = {**{name: game.hooks.get(name) for name in ANSWERS}, **game.bots}
    for name, function in functions.items():
        if not isinstance(function, FunctionType):
            continue
        try:
            given = return_type(function, _argument_types(game, HOOKS.get(name, BOT_ARGUMENTS)))
        except CompileFault as fault:
            yield str(explain(game, fault))
            continue
        fits = (types.Integer, types.Boolean, types.IntEnumMember) + (types.Float,) * (name not in (*WHOLE, *game.bots))
        parts = list(given) if name == "tie_break" and isinstance(given, types.BaseTuple) else [given]
        if misfits := [part for part in parts if not isinstance(part, fits)]:
            kind = "None" if isinstance(misfits[0], types.Optional) else in_words(str(misfits[0]))
            yield f"{game.place_of(name)}\n{wrong_answer(name, kind)}"


def _blamed(found: list[Suspect], outline: Outline, place: tuple[str, int], reason: str) -> Suspect | None:
    """A suspect on the line; or, where the complaint is about a statement as a whole, one in the function."""
    found = [each for each in found if re.search(each.sign, reason)]
    on_line = [each for each in found if (each.filename, each.line) == place]
    if on_line:
        return max(on_line, key=lambda each: (each.certain, not each.sign))
    around = {
        node.name
        for (filename, first), node in outline.definitions.items()
        if filename == place[0] and first <= place[1] <= (node.end_lineno or first)
    }
    vague = place in outline.definitions or re.search("exception_match|cannot be determined|opcode|bytecode", reason)
    nearby = [each for each in found if each.function in around and each.filename == place[0]] if vague else []
    return min(nearby, key=lambda each: (not each.certain, abs(each.line - place[1])), default=None)


def explain(game: Game, fault: CompileFault) -> GameError:
    """Why `game` can't be compiled, in a designer's words."""
    own = [place for place in fault.places if place[0] in game.source.code]
    if not own:
        return GameError(next(_wrong_answers(game), f"{game.source.filename}:\n{_guessed(fault.reason)}"))
    place, reason, outline = own[0], fault.reason, Outline(game)
    if fault.places[0][0] == moves.__file__ and not reason.startswith("call"):
        message = A_MOVE
    elif fault.places[0][0] == rng.__file__ and "high_product" in reason:
        message = f"The number of things to choose from must be whole. {_WHOLE}"
    elif "Enum" not in reason and (told := _translated(reason)):
        message = told
    elif suspect := _blamed(list(suspects(outline)), outline, place, reason):
        place, message = (suspect.filename, suspect.line), suspect.message
    else:
        message = _translated(reason) or _library_call(outline, place, reason) or _guessed(reason)
    return GameError(f"{game.source.place(*place)}\n{message}")
