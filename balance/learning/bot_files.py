"""A bot's file: a zip of NumPy arrays, one of which is JSON text. Nothing in it is ever run."""

import contextlib
import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.runs.storage.files import write_whole
from sims.engine.compiler.cache import cache_folder
from sims.errors import BalanceError

FORMAT = 2
LARGEST = 2**29  # bytes, unpacked
MOST_CACHED = 300
_ABOUT = "about"


def damaged(path: Path) -> BalanceError:
    return BalanceError(f"{path} is not a saved bot, or is damaged. A bot's file is written by its save().")


def write(path: str | os.PathLike[str], about: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Path:
    text, content = json.dumps({"format": FORMAT, **about}).encode(), io.BytesIO()
    parts: dict[str, Any] = {_ABOUT: np.frombuffer(text, np.uint8), **arrays}
    np.savez(content, **parts)
    return write_whole(Path(path).expanduser(), content.getvalue())


def read(path: Path) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > LARGEST:
                raise BalanceError(f"{path} holds more than {LARGEST // 2**20} MB, which no bot does.")
        with np.load(path, allow_pickle=False) as parts:
            arrays = dict(parts)
        about = json.loads(arrays.pop(_ABOUT).tobytes())
        is_later = about["format"] > FORMAT
    except OSError as error:
        raise BalanceError(f"The bot {path} can't be read: {error.strerror}.") from None
    except BalanceError:
        raise
    except (zipfile.BadZipFile, zlib.error, ValueError, KeyError, TypeError, AttributeError, EOFError, MemoryError):
        raise damaged(path) from None
    if is_later:
        formats = f"format {about['format']}, and this release reads up to format {FORMAT}"
        raise BalanceError(f"{path} is a bot in {formats}. Upgrade tabletop-balance.")
    return about, arrays


def cached(key: str) -> Path:
    """Where the cache keeps the bot of this key. Asking makes room there."""
    folder = cache_folder() / "bots"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        for old in sorted(folder.glob("*.bot"), key=lambda each: each.stat().st_mtime)[:-MOST_CACHED]:
            old.unlink()
    return folder / f"{hashlib.sha256(key.encode()).hexdigest()[:40]}.bot"
