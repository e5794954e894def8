"""Runs a game's source, and that of the helpers beside it, afresh; and remembers every file that they read.

Python's own import would keep an edited helper's old code, in `sys.modules` or in a `.pyc` of the same second.
"""

import ast
import builtins
import contextlib
import hashlib
import importlib.util
import itertools
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from sims.engine.contract.bytecode import Bytecode, bytecode_of, stored_bytecode
from sims.engine.contract.rewriting import rewritten

_SYSTEM = (sys.prefix, sys.base_prefix, "/proc", "/sys", "/etc", "/usr/share")
_loading = threading.local()
_numbers = itertools.count()


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


def _is_importing() -> bool:
    """Whether the game is importing a library, which reads its own files only in a process that hadn't loaded it."""
    frames = (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe()))
    inside = itertools.takewhile(lambda code: code is not Source.run.__code__, frames)
    return any(code.co_filename == "<frozen importlib._bootstrap>" for code in inside)


@contextlib.contextmanager
def _reading_for(source: "Source | None") -> Iterator[None]:
    """Whose files those are that this thread opens meanwhile."""
    _loading.source, outer = source, getattr(_loading, "source", None)
    try:
        yield
    finally:
        _loading.source = outer


def _note_open(event: str, args: tuple[Any, ...]) -> None:
    if event != "open" or (source := getattr(_loading, "source", None)) is None or isinstance(args[0], int):
        return
    with _reading_for(None):
        path = Path(os.path.abspath(os.fsdecode(args[0])))
        installed = any(path.is_relative_to(prefix) for prefix in _SYSTEM)
        code = path.suffix in (".py", ".pyc") or "__pycache__" in path.parts
        wanted = path.parent == source.folder or not (installed or _is_importing())
        if wanted and not code and not args[2] & (os.O_WRONLY | os.O_RDWR) and path.is_file():
            source.files.setdefault(path, _read(path))


sys.addaudithook(_note_open)


@dataclass(frozen=True)
class Edit:
    """A change to each module's tree before it runs, and the built-in names that the changed code calls."""

    apply: Callable[[str, ast.Module], ast.Module]  # from the file's name and its tree
    names: Mapping[str, Any] = field(default_factory=dict)


class Source:
    """The files of one game, as they were when it was loaded.

    `text` stands in for the file at `path`, for a game from a notebook cell.
    """

    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path, self.text = path, text
        self.folder = path.parent
        self.files: dict[Path, bytes | None] = {}
        self.code: dict[str, str] = {}  # the text of each module, by the file name that tracebacks show
        self.list_uses: set[str] = set()
        self.scopes: dict[str, dict[str, Any]] = {}
        self._edits: tuple[Edit, ...] = ()
        self._modules: dict[Path, ModuleType] = {}
        self._prefix = f"_tabletop_game_{next(_numbers)}"

    @property
    def filename(self) -> str:
        return str(self.path) if self.text is None else f"<cell {self.path.stem}>"

    @cached_property
    def trees(self) -> dict[str, ast.Module]:
        """Each module as it was run. A game that lies flat is played without them."""
        return {filename: self._tree(filename) for filename in self.scopes}

    def _tree(self, filename: str) -> ast.Module:
        tree = ast.parse(self.code[filename], filename)
        for edit in self._edits:
            tree = ast.fix_missing_locations(edit.apply(filename, tree))
        return rewritten(tree)

    def _bytecode(self, filename: str) -> Bytecode:
        if not self._edits and "trees" not in vars(self):
            return stored_bytecode(filename, self.code[filename])
        self.trees[filename] = tree = self._tree(filename)
        return bytecode_of(filename, tree)

    def run(self) -> ModuleType:
        with _reading_for(self):
            return self._module(self.path)

    def edited(self, edit: Edit) -> "Source":
        """The same code, whatever has been saved since, to be run again with `edit`."""
        other = Source(self.path, self.text)
        other.files, other._edits = dict(self.files), (*self._edits, edit)
        return other

    def is_current(self) -> bool:
        return all(_read(path) == content for path, content in self.files.items())

    @property
    def digest(self) -> str:
        """A hash of the game's own files, which is the same in any folder and with any line ends."""
        parts = [content.replace(b"\r\n", b"\n") for content in self.files.values() if content is not None]
        return hashlib.sha256(b"\0".join([(self.text or "").encode(), *parts])).hexdigest()

    def place(self, filename: str, line: int) -> str:
        """A line of the game, as messages show it."""
        lines = self.code.get(filename, "").split("\n")
        quoted = f"\n    {lines[line - 1].strip()}" if 0 < line <= len(lines) else ""
        return f"{filename}, line {line}:{quoted}"

    def _module(self, path: Path) -> ModuleType:
        if path in self._modules:
            return self._modules[path]
        module = self._modules[path] = ModuleType(f"{self._prefix}_{len(self._modules)}")
        sys.modules[module.__name__] = module  # dataclasses and type hints look their module up there
        module.__file__ = str(path)
        if path.name == "__init__.py" and not path.exists():
            return module
        if path == self.path and self.text is not None:
            filename, text = self.filename, self.text
        else:
            self.files[path] = content = self.files.get(path) or path.read_bytes()
            filename, text = str(path), importlib.util.decode_source(content)
        self.code[filename] = text
        with _reading_for(None):
            code, list_uses = self._bytecode(filename)
        self.list_uses |= list_uses
        self.scopes[filename] = vars(module)
        added = {name: value for edit in self._edits for name, value in edit.names.items()}
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import, **added}
        exec(code, vars(module))
        return module

    def _find(self, folder: Path, name: str) -> Path | None:
        for path in (folder / name / "__init__.py", folder / f"{name}.py"):
            if path.is_file():
                return path
        return None

    def _is_helper(self, name: str) -> bool:
        if name in sys.stdlib_module_names or name in ("sims", "balance"):
            return False
        if self._find(self.folder, name):
            return True
        return (self.folder / name).is_dir() and not getattr(importlib.util.find_spec(name), "origin", None)

    def _import(self, name: str, scope: Any = None, _: Any = None, names: Sequence[str] = (), level: int = 0) -> Any:
        parts = name.split(".") if name else []
        if not level and not self._is_helper(parts[0]):
            return builtins.__import__(name, scope, None, names, level)
        folder = Path(scope["__file__"]).parents[level - 1] if level else self.folder
        chain = [] if parts else [self._module(folder / "__init__.py")]
        for part in parts:
            path = self._find(folder, part)
            if path is None and not (folder / part).is_dir():
                raise ModuleNotFoundError(f"No module named {name!r} beside the game")
            folder /= part
            chain.append(self._module(path or folder / "__init__.py"))
            if len(chain) > 1:
                setattr(chain[-2], part, chain[-1])
        for wanted in names or ():
            if not hasattr(chain[-1], wanted) and (path := self._find(folder, wanted)):
                setattr(chain[-1], wanted, self._module(path))
        return chain[-1] if names else chain[0]
