"""Taking a folder for a recording: for one writer at a time, and never among other people's files."""

import contextlib
import errno
import os
import re
from collections.abc import Iterator
from pathlib import Path

from balance.runs.storage.manifest import MANIFEST, Manifest
from balance.runs.storage.parts import part_name, refuse_orphans
from sims.errors import BalanceError, listing

LOCK = ".lock"
_DRAFT = re.compile(r"\.[0-9a-f]{32}\.tmp")  # as `write_whole` names them
_LITTER = re.compile(  # of file managers, archives, drives and downloads
    r"\..*|desktop\.ini|(eh)?thumbs(_vista)?\.db|icon\r|__macosx|@eadir|lost\+found|\$recycle\.bin"
    r"|system volume information|.*zone\.identifier",
    re.IGNORECASE | re.DOTALL,
)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _visible(folder: Path) -> set[str]:
    return {name for name in os.listdir(folder) if not _LITTER.fullmatch(name)}


def _refuse_strangers(folder: Path, names: set[str]) -> None:
    if names:
        raise BalanceError(
            f"{folder} holds files that are not part of a recorded run: {listing(sorted(names), most=5)}. "
            "Move them, or give a new folder."
        )


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[Manifest | None]:
    """Hold the folder's lock, which the system frees if this process dies. Gives the run that is there, if any."""
    import filelock

    lock = filelock.FileLock(folder / LOCK, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if MANIFEST not in (names := _visible(folder)):  # before the lock's file is left among them
            refuse_orphans(folder, names)
            _refuse_strangers(folder, names)
        lock.acquire()
    except filelock.Timeout:
        raise BalanceError(f"Another process is recording in {folder}. Wait for it, or give a new folder.") from None
    except OSError as error:
        raise BalanceError(f"{folder} can't be written: {error.strerror}.") from error
    try:
        yield Manifest.read(folder) if (folder / MANIFEST).exists() else None
    except BalanceError as error:
        if getattr(error.__cause__, "errno", None) not in _NO_ROOM:
            raise
        advice = "The parts written so far are kept. Make room, or move the folder, and call record again to go on."
        raise BalanceError(f"{error} {advice}") from error.__cause__
    finally:
        lock.release()


def tidy(folder: Path, manifest: Manifest) -> None:
    """Remove what a killed recording leaves: drafts, and a part that the manifest had not yet been told of."""
    unlisted = {part_name(players, manifest.recorded(players)) for players in manifest.attrs["players"]}
    _refuse_strangers(folder, _visible(folder) - unlisted - {MANIFEST, *(part.file for part in manifest.parts)})
    try:
        for name in os.listdir(folder):
            if name in unlisted or _DRAFT.fullmatch(name):
                (folder / name).unlink()
    except OSError as error:
        raise BalanceError(f"{folder} can't be written: {error.strerror}.") from error
