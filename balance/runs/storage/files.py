"""Writing files so that an interruption never leaves half of one, and so that text stays text."""

import os
import re
import time
import uuid
from pathlib import Path

import pandas as pd

from sims.errors import BalanceError

_FORMULA = re.compile(r"\s*[=+\-@\t\r]")
_PAUSES = (0.01, 0.03, 0.06, 0.1, 0.2, 0.4, 0.6, 0.6, 0)  # seconds after each try


def replace_file(draft: Path, path: Path) -> None:
    """Windows refuses while another program has the file open, as a virus scanner or a sync tool has for a moment."""
    for pause in _PAUSES:
        try:
            draft.replace(path)
            return
        except PermissionError as error:
            if not pause:
                reason = f"{error.strerror}. If it is open in another program, close it there"
                raise PermissionError(error.errno, reason) from error
            time.sleep(pause)


def write_whole(path: Path, content: bytes) -> Path:
    path = path.expanduser()
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            replace_file(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BalanceError(f"{path} can't be written: {error.strerror}.") from error
    return path


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def for_excel(text: str) -> bytes:
    """Without a byte-order mark, Excel takes a CSV file's letters for those of the local code page."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def csv_text(frame: pd.DataFrame, index: bool = False) -> str:
    """The frame as CSV, in which no name can be taken for a formula by a spreadsheet."""
    safe = frame.rename(columns=lambda name: _as_text(name))
    for name in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[name]):
            safe[name] = safe[name].astype(object).map(_as_text)
    return safe.to_csv(index=index, lineterminator="\n")
