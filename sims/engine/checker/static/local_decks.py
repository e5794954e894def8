"""Finds a face-down deck that a script keeps in a variable. In a game that declares a secret, play finds those."""

import ast
from collections.abc import Iterator

from sims.engine.checker.static.names import SAID_TO_BE_OPEN
from sims.engine.contract.outline import Outline
from sims.engine.diagnostics.problems import Problem


def _is_only_local(name: str, nodes: list[ast.AST]) -> bool:
    """As opposed to an argument, or another name for a part of the state."""
    stores = [node for node in nodes if isinstance(node, ast.Assign)]
    own = [store for store in stores if name in map(ast.unparse, store.targets)]
    is_alias = any(len(each.targets) > 1 or isinstance(each.value, ast.Attribute | ast.Subscript) for each in own)
    return bool(own) and not is_alias and all(ast.unparse(store.value) != name for store in stores)


def _is_drawn_after_a_question(name: str, shuffle: ast.Call, nodes: list[ast.AST]) -> bool:
    def lines(wanted: list[ast.expr]) -> list[int]:
        return [node.lineno for node in wanted if node.lineno > shuffle.lineno]

    draws = lines([node for node in nodes if isinstance(node, ast.Attribute) and ast.unparse(node) == f"{name}.pop"])
    questions = lines([node for node in nodes if isinstance(node, ast.Yield | ast.YieldFrom)])
    loops = [node for node in nodes if isinstance(node, ast.For | ast.While) and node.lineno > shuffle.lineno]
    spans = [range(loop.lineno, (loop.end_lineno or 0) + 1) for loop in loops]
    return any(
        question < draw or any(question in span and draw in span for span in spans)
        for question in questions
        for draw in draws
    )


def local_decks(outline: Outline) -> Iterator[Problem]:
    game = outline.game
    for function in outline.compiled if game.script and not game.secrecy else ():
        nodes = [node for _, node in outline.nodes([function])]
        for node in nodes:
            match node:
                case ast.Call(ast.Attribute(attr="shuffle"), [ast.Name(name)]) if _is_only_local(name, nodes):
                    place = game.source.place(function.__code__.co_filename, node.lineno)
                    if _is_drawn_after_a_question(name, node, nodes) and not SAID_TO_BE_OPEN.search(place):
                        message = (
                            f"`{name}` is a shuffled pile that is dealt from during the game, and search bots can see "
                            "it there. Keep it in the State, as sims.Hidden. If it lies open, say so in a comment on "
                            "this line: `# face up`."
                        )
                        yield Problem("secret in the open", place, message, fatal=False)
