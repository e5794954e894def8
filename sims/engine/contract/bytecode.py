"""A module of a game as Python runs it, kept on disk. It is found by its text, so no edit can be missed."""

import ast
import hashlib
import marshal
import sys
from functools import cache
from pathlib import Path
from types import CodeType
from typing import cast

from sims.engine.compiler import cache as disk
from sims.engine.contract import list_uses, rewriting

Bytecode = tuple[CodeType, set[str]]  # with its `list_uses`


def bytecode_of(filename: str, tree: ast.Module) -> Bytecode:
    return compile(tree, filename, "exec", dont_inherit=True), list_uses.list_uses(tree)


@cache
def _recipe() -> str:
    files = (__file__, list_uses.__file__, rewriting.__file__)
    return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()


def stored_bytecode(filename: str, text: str) -> Bytecode:
    key = ascii((_recipe(), sys.flags.optimize, filename, text))
    if stored := disk.read(key, disk.MODULES):
        return cast(Bytecode, marshal.loads(stored))
    made = bytecode_of(filename, rewriting.rewritten(ast.parse(text, filename)))
    disk.write(key, marshal.dumps(made), disk.MODULES)
    return made
