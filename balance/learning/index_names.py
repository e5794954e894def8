"""The names that a game's own code gives to places in its arrays, so that a rule says hand[SWORD] and not hand[0]."""

import ast
import re
from functools import lru_cache

from sims.engine.contract.game import Game

_INDEXED = re.compile(r"(\w+)\[(\d+)\]$")


def _numbered_together(tree: ast.Module) -> list[list[str]]:
    """As by `SWORD, SHIELD, BOW = range(3)`."""
    return [
        [ast.unparse(name) for name in step.targets[0].elts]
        for step in tree.body
        if isinstance(step, ast.Assign) and isinstance(step.targets[0], ast.Tuple)
    ]


@lru_cache(maxsize=64)
def _names(game: Game) -> dict[tuple[str, int], set[str]]:
    trees, names = game.source.trees, dict[tuple[str, int], set[str]]()
    groups = {name: group for tree in trees.values() for group in _numbered_together(tree) for name in group}
    numbers = {name: each for scope in game.source.scopes.values() for name, each in scope.items() if type(each) is int}
    for node in (node for tree in trees.values() for node in ast.walk(tree) if isinstance(node, ast.Subscript)):
        array = node.value.value if isinstance(node.value, ast.Subscript) else node.value
        index = ast.unparse(node.slice.elts[-1] if isinstance(node.slice, ast.Tuple) else node.slice)
        for name in groups.get(index, [index]) if index.isupper() else ():
            if name in numbers:
                names.setdefault((ast.unparse(array).rpartition(".")[2], numbers[name]), set()).add(name)
    return names


def with_index_named(game: Game, label: str) -> str:
    """Unchanged unless the game has just one name for that place."""
    found = _INDEXED.search(label)
    names = _names(game).get((found[1], int(found[2])), set()) if found else set()
    return f"{label[: found.end(1)]}[{min(names)}]" if found and len(names) == 1 else label
