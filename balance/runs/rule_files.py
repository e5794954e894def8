"""Rules files: TOML, as editors and word processors really save it."""

import os
import re
import tomllib
import warnings
from pathlib import Path
from typing import Any

from sims.errors import BalanceError

COUNTED = "counted"
LARGEST_FILE = 2**20
_FENCE = re.compile(r"^ *```\w* *$", re.MULTILINE)  # around rules that were copied from a page
_LOOKALIKES = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "\xa0": " ", "−": "-", "\u200b": ""})


def _text_of(path: Path) -> str:
    from sims.sheets.encodings import decode

    try:
        if path.stat().st_size > LARGEST_FILE:
            raise BalanceError(f"{path} is larger than 1 MB, which no rules file is. Is it the right file?")
        return re.sub(r"\r\n?", "\n", decode(path.read_bytes()).text)
    except FileNotFoundError:
        raise BalanceError(f"There is no rules file at {path.absolute()}. rules takes a dict or a path.") from None
    except OSError as error:
        raise BalanceError(f"The rules file {path} can't be read: {error.strerror}.") from None


def _advice(line: str) -> str:
    value = line.partition("=")[2].partition("#")[0].strip()
    if re.fullmatch(r"-?\d+,\d+", value):
        return f"Write a decimal with a point, {value.replace(',', '.')}; or a list in brackets, [{value}]."
    if value.lower() in ("true", "false"):
        return "Write true and false in small letters, and give each name once."
    if re.fullmatch(r"[A-Za-z_]\w*", value):
        return f'Put a choice in quotes: "{value}".'
    if "{" in value:
        return "Write a value for each player count as { 2 = 5, 3 = 8 }."
    return "Each line is `name = value`, and each name comes once."


def read_rules_file(path: str | os.PathLike[str]) -> dict[str, Any]:
    text = _text_of(Path(path).expanduser())
    if not text.strip():
        warnings.warn(f"The rules file {path} is empty, so it changes no rule.", stacklevel=2)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        text = _FENCE.sub("", text.translate(_LOOKALIKES))
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip().split("\n")
        found = re.search(r"at line (\d+)", str(error))
        number = min(int(found[1]), len(lines)) if found else len(lines)
        line = lines[number - 1].strip()
        raise BalanceError(f"{path}, line {number}, isn't valid TOML:\n    {line[:200]}\n{_advice(line)}") from None
