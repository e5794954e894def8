"""Slips that show in a game's names: what is declared and never used, and what the engine will never find."""

import ast
import difflib
import inspect
import re
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass

from sims.engine.contract.functions import BOT_ARGUMENTS, HOOKS, PYTHON_HOOKS, SCRIPTED
from sims.engine.contract.game import Game
from sims.engine.contract.outline import Outline, root_of
from sims.engine.diagnostics.problems import Problem

_CONSTANTS = ("DEFAULT_PLAYERS", "MOVE_LIMIT", "COOPERATIVE", "LENGTH_UNIT", "CAVEAT")
_OTHER_NAMES = {
    "setup": ("init", "initialise", "initialize", "start", "startgame", "setupgame", "newgame", "deal"),
    "moves": ("legalmoves", "getmoves", "validmoves", "actions", "legalactions"),
    "redeal": ("determinize", "determinise", "resample"),
    "MOVE_LIMIT": ("maxmoves",),
    "COOPERATIVE": ("coop",),
}
_SECRET = re.compile(r"(^|_)(hands?|racks?|secrets?|hidden|face_?down)($|_(?!size|limit|count))")
_SECRET_ROLE = re.compile(r"(^|_)(spy|spies|traitors?|impost[eo]rs?|(were)?wol(f|ves)|saboteurs?|murderer|mole)($|_)")
_HELD, _DRAWN_FROM = re.compile(r"(^|_)(hands?|racks?)$"), re.compile(r"(^|_)(decks?|draw_pile|stock|bag)$")
_MARK = re.compile(r"\b(Hidden|Private)\[")
SAID_TO_BE_OPEN = re.compile(r"(?i)#.*(open|public|face.?up|visible|known|shown)")
_PILE = re.compile(r"(^|_)(decks?|piles?|stock|bag|cards|tiles)$")


def _meant(name: str, known: Iterable[str]) -> str | None:
    def bare(text: str) -> str:
        return text.lower().replace("_", "")

    by_spelling = {bare(each): each for each in known}
    for each in by_spelling.values():
        if bare(name) in _OTHER_NAMES.get(each, ()):
            return each
    close = difflib.get_close_matches(bare(name), by_spelling, n=1, cutoff=0.8)
    return by_spelling[close[0]] if close else None


def unfound(outline: Outline) -> Iterator[Problem]:
    """Functions and constants that nothing uses, and that look as if they were meant for the engine."""
    game, hooks = outline.game, HOOKS | PYTHON_HOOKS
    absent = [name for name in (*hooks, "heuristic") if name not in game.hooks and name not in game.bots]
    absent = [name for name in absent if not (game.script and name in SCRIPTED)]
    for filename, name, node in outline.top_names():
        if (
            name in outline.names_read
            or name.startswith("_")
            or name in game.hooks
            or name in game.bots
            or (game.script and name == game.script.__name__)
        ):
            continue
        place = game.source.place(filename, node.lineno)
        if not isinstance(node, ast.FunctionDef):
            if meant := _meant(name, [each for each in _CONSTANTS if each not in game.namespace]):
                yield Problem("misspelt name", place, _unused(game, name, meant), fatal=meant == "COOPERATIVE")
        elif meant := _meant(name, absent):
            fits = len(node.args.args) == hooks.get(meant, BOT_ARGUMENTS).count(",") + 1
            yield Problem("misspelt name", place, _unused(game, name, meant), fatal=fits and meant not in PYTHON_HOOKS)
        elif ", ".join(each.arg for each in node.args.args) == BOT_ARGUMENTS and not node.decorator_list:
            yield Problem(
                "misspelt name", place, f"Nothing calls {name}. To make it a bot, add @sims.bot above it.", False
            )


def _unused(game: Game, name: str, meant: str) -> str:
    if name != meant:
        return f"Nothing uses {name}. The engine looks for {meant}: rename it to that, or delete it."
    if name in game.namespace and not callable(game.namespace[name]):
        return f"A variable called {name} replaces this function. Give the variable another name."
    if name in game.namespace and not inspect.isfunction(game.namespace[name]):
        return f"The engine takes only a plain function for {name}. Remove its decorator."
    return f"The engine looks for {name} in {game.source.path.name}. Import it there."


def unread(outline: Outline, cells: bool) -> Iterator[Problem]:
    """Parameters that no rule reads, so that a sweep would show them to make no difference."""
    game, live = outline.game, outline.compiled | outline.deriving
    nodes = [node for _, node in outline.nodes(live)]
    if outline.deriving or any(outline.definition(each) is None and each.__name__ == "<lambda>" for each in live):
        onlookers = {node for _, node in outline.nodes(outline.python.keys() - live.keys())}
        nodes = [node for tree in outline.trees.values() for node in ast.walk(tree) if node not in onlookers]
    if any(isinstance(node, ast.Name) and node.id in ("getattr", "vars") for node in nodes):
        return
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    read = {node.attr for node in attributes if getattr(root_of(node), "id", "") not in ("state", "row")}
    for name, parameter in game.parameters.items():
        if not parameter.cell and name not in read:
            message = f"No rule reads rules.{name}, so changing it changes nothing. Use it, or delete it."
            yield Problem("unread parameter", _declaration(outline, name), message, fatal=False)
        elif cells and not game.everyday and parameter.cell and not parameter.choices and parameter.cell[1] not in read:
            sheet, column, _ = parameter.cell
            message = f"No rule reads rules.{sheet}.{column}, so changing that column of the sheet changes nothing."
            yield Problem("unread parameter", _declaration(outline, sheet), message, fatal=False)


def _declaration(outline: Outline, name: str, owner: str = "Rules") -> str:
    for filename, tree in outline.trees.items():
        for cls in tree.body:
            for step in cls.body if isinstance(cls, ast.ClassDef) and cls.name == owner else ():
                if isinstance(step, ast.AnnAssign) and ast.unparse(step.target) == name:
                    return outline.game.source.place(filename, step.lineno)
    return outline.game.place_of(name)


def _undeclared_secrets(outline: Outline, shuffled: set[str]) -> Iterator[Problem]:
    game = outline.game
    for filename, tree in outline.trees.items():
        for step in (step for cls in tree.body if isinstance(cls, ast.ClassDef) for step in cls.body):
            if not isinstance(step, ast.AnnAssign) or not re.search(r"list|set|Counter", ast.unparse(step.annotation)):
                continue
            name, place = ast.unparse(step.target), game.source.place(filename, step.lineno)
            held = game.players[-1] > 1 and not game.cooperative and _HELD.search(name)
            declared = (
                any(spot.secrecy and name in re.findall(r"\w+", spot.path) for spot in game.secrecy.places.spots)
                if game.secrecy
                else False
            )
            if (
                (held or (name in shuffled and _DRAWN_FROM.search(name)))
                and not declared
                and not SAID_TO_BE_OPEN.search(place)
            ):
                message = (
                    f"{name} looks hidden, but isn't declared so, and mcts and learned bots can see all of it. Wrap "
                    f"its type in {'sims.Private[...], inside a PerSeat' if held else 'sims.Hidden[...]'}. If it lies "
                    "open, say so in a comment on this line: `# face up`."
                )
                yield Problem("no redeal", place, message, fatal=False)


def _idle_marks(outline: Outline) -> Iterator[Problem]:
    """The engine reads the fields of a State, a dataclass or a NamedTuple, and of no other class."""
    for filename, tree in outline.trees.items():
        for cls in (node for node in tree.body if isinstance(node, ast.ClassDef)):
            made = outline.game.source.scopes[filename].get(cls.name)
            is_read = made in outline.game.state_class.__mro__ or is_dataclass(made) or hasattr(made, "_fields")
            for step in ast.walk(cls):
                is_marked = isinstance(step, ast.AnnAssign) and _MARK.search(ast.unparse(step.annotation))
                if is_marked and isinstance(step, ast.AnnAssign) and not (is_read and step in cls.body):
                    message = (
                        "sims.Hidden and sims.Private have no effect here, so mcts and learned bots can see all of "
                        f"this. Make {cls.name} a @dataclass, and declare the field in its body."
                    )
                    yield Problem("no redeal", outline.game.source.place(filename, step.lineno), message, fatal=False)


def open_secrets(outline: Outline) -> Iterator[Problem]:
    """Only its name tells that a field is secret, so this is a guess, and stops nothing."""
    game = outline.game
    if "redeal" in game.hooks or not game.has_decisions:
        return
    shuffled = {
        part.attr
        for _, node in outline.nodes(outline.compiled)
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "shuffle"
        for argument in node.args
        for part in ast.walk(argument)
        if isinstance(part, ast.Attribute)
    }
    if game.everyday:
        yield from list(_idle_marks(outline)) or _undeclared_secrets(outline, shuffled)
    for field in game.state_layout.fields:
        held = field.shape and game.players[-1] > 1 and _SECRET.search(field.name)
        if held and "simultaneous" in game.hooks and not re.search("hand|rack", field.name):
            continue  # a secret choice, which the engine hides by itself
        has_a_traitor = game.hooks.keys() & {"role", "team"} and _SECRET_ROLE.search(field.name)
        if held or has_a_traitor or (field.name in shuffled and _PILE.search(field.name)):
            message = (
                f"state.{field.name} looks hidden, but the game has no redeal(), so mcts and your bots can see all of "
                f"it. Write `def redeal({HOOKS['redeal']}):` to deal afresh what `seat` can't see. If all lies open, "
                "a redeal() that only says `pass` records that."
            )
            yield Problem("no redeal", _declaration(outline, field.name, "State"), message, fatal=False)
            return
