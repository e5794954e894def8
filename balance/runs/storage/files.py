"""Writing files so that an interruption never leaves half of one, and so that text stays text."""

import os
import re
import uuid
from pathlib import Path

import pandas as pd

from sims.errors import BalanceError

_FORMULA = re.compile(r"\s*[=+\-@\t\r]")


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
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BalanceError(f"{path} can't be written: {error.strerror}.") from error
    return path


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def csv_text(frame: pd.DataFrame, index: bool = False) -> str:
    """The frame as CSV, in which no name can be taken for a formula by a spreadsheet."""
    safe = frame.rename(columns=lambda name: _as_text(name))
    for name in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[name]):
            safe[name] = safe[name].astype(object).map(_as_text)
    return safe.to_csv(index=index, lineterminator="\n")
