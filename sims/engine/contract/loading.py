"""Finds a game by name or path, and loads it again whenever one of its files has changed."""

import os
import threading
from pathlib import Path
from types import ModuleType
from weakref import WeakKeyDictionary

from sims.engine.contract.game import Game
from sims.engine.contract.source import Source
from sims.errors import BalanceError, GameError, unknown

GameLike = str | os.PathLike[str] | ModuleType | Game
BUILT_IN = Path(__file__).resolve().parents[2] / "games"

_loaded: dict[tuple[Path, str | None], Game] = {}
_loading: set[tuple[Path, str | None]] = set()
_cells: dict[str, Game | BalanceError] = {}
unloaded: WeakKeyDictionary[GameError, tuple[str, Source]] = WeakKeyDictionary()  # for the checker to look further
_lock = threading.RLock()


def built_in_games() -> dict[str, Path]:
    modules = {path.stem: path for path in BUILT_IN.glob("[a-z]*.py")}
    packages = {path.parent.name: path for path in BUILT_IN.glob("[a-z]*/__init__.py")}
    return dict(sorted((modules | packages).items()))


def load_source(path: Path, text: str | None = None) -> Game:
    """The game at `path`; or, with `text`, a game of that source that has the files beside `path` for helpers."""
    with _lock:
        game = _loaded.get((path, text))
        if game is None or not game.source.is_current():
            name = path.parent.name if path.name == "__init__.py" else path.stem
            if (path, text) in _loading:
                raise BalanceError(
                    "This line plays the game while its own file is still being read. Move it to a notebook or "
                    'another file, or indent it under `if __name__ == "__main__":`.'
                )
            _loading.add((path, text))
            source = Source(path, text)
            try:
                game = _loaded[path, text] = Game(name, source)
            except GameError as error:
                unloaded[error] = name, source
                raise
            finally:
                _loading.remove((path, text))
        return game


def define_game(name: str, text: str) -> Game:
    """Make a game from a notebook cell. From now on `name` means this version."""
    if name in built_in_games():
        raise BalanceError(f"{name} is a built-in game. Give yours another name.")
    _cells.pop(name, None)  # a cell that fails must not leave its last version to answer for it
    try:
        _cells[name] = game = load_source(Path.cwd() / f"{name}.py", text)
    except BalanceError as error:
        _cells[name] = error
        raise
    return game


def load_game(game: GameLike) -> Game:
    """The current version of a game: a built-in name, a path, an imported module or a game from a cell."""
    if isinstance(game, str) and game in _cells:
        if isinstance(cell := _cells[game], BalanceError):
            raise BalanceError(f"The cell that defines {game} has a fault. Mend it, and run it again.\n{cell}")
        game = cell
    if isinstance(game, Game):
        return load_source(game.source.path, game.source.text)
    if isinstance(game, ModuleType) and game.__file__:
        game = game.__file__
    if not isinstance(game, str | os.PathLike):
        raise BalanceError(f"A game is a built-in name or the path of a game file, not a {type(game).__name__}.")
    built_in = built_in_games()
    if isinstance(game, str) and game in built_in:
        return load_source(built_in[game])
    path = Path(game).expanduser()
    for candidate in (path, path / "__init__.py"):
        if os.path.isfile(candidate):
            if candidate.suffix != ".py":
                raise BalanceError(f"{path} is not a game: a game's file ends in .py.")
            return load_source(candidate.resolve())
    if path.suffix == ".py" or len(path.parts) > 1:
        raise BalanceError(f"There is no game file at {path.absolute()}. `balance new my_game.py` writes one to edit.")
    nearby = [f"{path}.py"] if os.path.isfile(f"{path}.py") else []
    raise BalanceError(f"{unknown('game', game, [*built_in, *_cells, *nearby])} Or give the path of a game file.")


def reference(game: Game) -> str:
    """What to pass as `game` to get it again."""
    by_name = game.source.text is not None or built_in_games().get(game.name) == game.source.path
    return game.name if by_name else str(game.source.path)
