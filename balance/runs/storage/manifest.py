"""The file that says what a saved run is, and which parts hold its games."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from balance.runs.storage.files import write_whole
from sims.errors import BalanceError

FORMAT = 1
MANIFEST = "_manifest.json"  # Parquet readers pass over names that start with an underscore or a dot
FolderLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Column:
    name: str
    dtype: str
    names: list[str]  # the categories, if it has any


@dataclass(frozen=True)
class Part:
    """Games `first` onward at one player count."""

    file: str
    players: int
    first: int
    games: int
    sha256: str


@dataclass(frozen=True)
class Probe:
    """A hash of the first games' results. It notices what the source's can't: a changed engine or library."""

    games: int
    sha256: str = ""


@dataclass
class Manifest:
    attrs: dict[str, Any]  # the frame's, in which `games` is the number asked for at each player count
    tables: list[dict[str, Any]]  # each count's bots and rules, resolved, so that two spellings of one run agree
    columns: list[Column]
    probe: Probe
    parts: list[Part] = field(default_factory=list)

    def recorded(self, players: int) -> int:
        return sum(part.games for part in self.parts if part.players == players)

    def write(self, folder: Path) -> None:
        own = {"tables": self.tables, "columns": [asdict(each) for each in self.columns], "probe": vars(self.probe)}
        content = {"format": FORMAT, **self.attrs, **own, "parts": [vars(part) for part in self.parts]}
        write_whole(folder / MANIFEST, json.dumps(content | {"checksum": _checksum(content)}, indent=1).encode())

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST
        damaged = f"{path} is damaged, or was edited. Restore it from a copy, or record the run in a new folder."
        try:
            content = json.loads(path.read_bytes())
        except OSError as error:
            raise BalanceError(f"{path} can't be read: {error.strerror}.") from error
        except ValueError:
            raise BalanceError(damaged) from None
        if not isinstance(content, dict) or not isinstance(content.get("format"), int):
            raise BalanceError(damaged)
        if content["format"] > FORMAT:
            raise BalanceError(
                f"{folder} was recorded in format {content['format']}, and this release reads up to format {FORMAT}. "
                "Upgrade tabletop-balance."
            )
        if content.pop("checksum", None) != _checksum(content):
            raise BalanceError(damaged)
        del content["format"]
        columns = [Column(**each) for each in content.pop("columns")]
        parts = [Part(**each) for each in content.pop("parts")]
        tables, probe = content.pop("tables"), Probe(**content.pop("probe"))
        return cls(content, tables, columns, probe, parts)


def _checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def folder_path(folder: FolderLike) -> Path:
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise BalanceError(f"folder can't be {folder!r}: it takes the path of a folder.")
    path = Path(folder).expanduser()
    if os.path.exists(path) and not path.is_dir():
        raise BalanceError(f"{path} is a file, and a recorded run is a folder. Give the path of a folder.")
    return path
