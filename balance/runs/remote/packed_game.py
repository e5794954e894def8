"""A game packed with its files, so that it can be played in a process that doesn't have them."""

from __future__ import annotations

import contextlib
import hashlib
import shutil
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sims.engine.contract.game import Game
from sims.engine.contract.loading import load_source
from sims.engine.runtime.binding import kernel_key
from sims.errors import BalanceError, GameError, listing

TRAVEL_ADVICE = (
    "A data file travels with a game only if Python opens it as the game loads, by a path relative to the game's file "
    "or the working folder. Workers need their own copy of any other file, and of any library that it imports."
)
Place = tuple[str, ...]  # the parts of a path, which mean the same on every system


@dataclass(frozen=True)
class File:
    place: Place
    name: str  # as the sender's messages show it
    content: bytes


@dataclass(frozen=True)
class Parcel:
    key: str
    place: Place
    text: str | None
    files: tuple[File, ...]
    working_folder: Place
    program: str  # the fingerprint of the code and constants that the sender would play


@dataclass(frozen=True)
class Unpacked:
    game: Game
    names: dict[str, str]  # the sender's name for each copy of a file
    unlike: tuple[str, ...] = ()  # files of the worker's own that the game read, and that differ from the sender's

    @property
    def was_mended(self) -> bool:
        return bool(self.unlike) and not self.game.source.is_current()


_unpacked: dict[str, Unpacked] = {}
_unpacking = threading.Lock()


def _place(path: Path) -> Place:
    return "".join(filter(str.isalnum, path.anchor)) or "root", *path.parts[1:]


@cache
def parcel_of(game: Game) -> Parcel:
    source, program = game.source, kernel_key(game)
    files = tuple(File(_place(path), str(path), held) for path, held in source.files.items() if held is not None)
    key = hashlib.sha256(repr((source.path, source.digest, program)).encode()).hexdigest()
    _unpacked[key] = Unpacked(game, {})  # for workers that are threads or forks of this process
    working_folder = Path.cwd() if source.text is None else source.folder
    return Parcel(key, _place(source.path), source.text, files, _place(working_folder), program)


def _renamed(message: str, names: dict[str, str]) -> str:
    for copy in sorted(names, key=len, reverse=True):
        message = message.replace(copy, names[copy])
    return message


def as_sent(message: str) -> str:
    """`message`, with the sender's name for every file that was unpacked here."""
    for unpacked in list(_unpacked.values()):
        message = _renamed(message, unpacked.names)
    return message


def failed_on_worker(message: str) -> GameError:
    return GameError(f"{message}\nIt happened on a worker. {TRAVEL_ADVICE}")


def _different(game: Game, unlike: Sequence[str]) -> str:
    cause = "As it loads, it must not depend on its surroundings, the time or unseeded chance."
    if unlike:
        cause = f"The worker read its own {listing(unlike)}, which is not the same as yours."
    return f"{game.source.filename}:\nThis game has other rules on a worker than it has here. {cause} {TRAVEL_ADVICE}"


def different_on_worker(game: Game) -> GameError:
    unlike = [name for each in list(_unpacked.values()) if each.game is game for name in each.unlike]
    return GameError(_different(game, unlike))


def _unlike(game: Game, parcel: Parcel) -> tuple[str, ...]:
    """A difference is no fault in itself: it may be in line ends, or in a file that only a library reads."""
    names, contents = {file.place[-1] for file in parcel.files}, {file.content for file in parcel.files}
    return tuple(str(path) for path, held in game.source.files.items() if path.name in names and held not in contents)


def _load(parcel: Parcel) -> Unpacked:
    from multiprocessing.util import Finalize

    root = Path(tempfile.mkdtemp(prefix="balance-game-")).resolve()
    Finalize(None, shutil.rmtree, (root, True), exitpriority=0)  # a pool's processes end without running atexit
    names = {}
    for file in parcel.files:
        copy = root.joinpath(*file.place)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.content)
        names[str(copy)] = file.name
    working_folder = root.joinpath(*parcel.working_folder)
    working_folder.mkdir(parents=True, exist_ok=True)
    # The working folder belongs to the whole process, so it is borrowed only for a game that may open files in it.
    has_data = any(not file.name.endswith(".py") for file in parcel.files)
    try:
        with contextlib.chdir(working_folder) if has_data else contextlib.nullcontext():
            game = load_source(root.joinpath(*parcel.place), parcel.text)
    except BalanceError as error:
        raise failed_on_worker(_renamed(str(error), names)) from None
    unlike = _unlike(game, parcel)
    if kernel_key(game) != parcel.program:
        raise GameError(_renamed(_different(game, unlike), names))
    return Unpacked(game, names, unlike)


def unpack(parcel: Parcel) -> Game:
    """The game in `parcel`. A process loads each only once, and so compiles it at most once."""
    with _unpacking:
        if parcel.key not in _unpacked or _unpacked[parcel.key].was_mended:
            _unpacked[parcel.key] = _load(parcel)
        return _unpacked[parcel.key].game
