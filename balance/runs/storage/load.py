"""`load`: a saved run, read back into a frame."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from balance.runs.memory import free_memory
from balance.runs.progress import waiting
from balance.runs.storage.manifest import MANIFEST, Column, FolderLike, Manifest, folder_path
from balance.runs.storage.parts import intact_content, need_pyarrow, read_columns, refuse_orphans
from sims.errors import BalanceError, listing, unknown


def _refuse_incomplete(folder: Path, manifest: Manifest) -> None:
    recorded, asked = sum(part.games for part in manifest.parts), sum(manifest.attrs["games"])
    if recorded != asked:
        raise BalanceError(
            f"{folder} holds only {recorded:,} of its {asked:,} games: the recording was stopped, or is still going "
            "on. Call record again to finish it, or with games=1 to settle for what is there."
        )


def _chosen(manifest: Manifest, columns: str | Iterable[str] | None) -> list[Column]:
    known = {column.name: column for column in manifest.columns}
    if columns is None:
        return manifest.columns
    names = list(columns) if isinstance(columns, Iterable) and not isinstance(columns, str) else [columns]
    if not names:
        raise BalanceError("columns is empty. Name at least one, or leave it out for all.")
    for name in names:
        if not isinstance(name, str) or name not in known:
            raise BalanceError(unknown("column", name, known))
    return [known[name] for name in dict.fromkeys(names)]


def _refuse_too_large(folder: Path, rows: int, columns: list[Column]) -> None:
    needed, free = rows * sum(np.dtype(column.dtype).itemsize for column in columns), free_memory()
    if needed > 0.8 * free:
        raise BalanceError(
            f"The {rows:,} games in {folder} need {needed / 1e9:,.1f} GB of memory as a frame, and "
            f"{free / 1e9:,.1f} GB is free. Ask for fewer columns, or query the folder with DuckDB."
        )


def _damage(folder: Path, manifest: Manifest) -> BalanceError:
    faults = [
        f"{part.file} is {'damaged' if os.path.exists(folder / part.file) else 'missing'}"
        for part in manifest.parts
        if intact_content(folder, part) is None
    ]
    return BalanceError(f"In {folder}, {listing(faults, most=5)}. Call record again, and it replays those games.")


def _arrays(path: Path, manifest: Manifest, chosen: list[Column], rows: int) -> dict[str, Any]:
    arrays: dict[str, Any] = {column.name: np.empty(rows, column.dtype) for column in chosen}
    row = 0
    for part in sorted(manifest.parts, key=lambda part: (manifest.attrs["players"].index(part.players), part.first)):
        if (content := intact_content(path, part)) is None:
            raise _damage(path, manifest)
        for column, values in zip(chosen, read_columns(content, chosen), strict=True):
            arrays[column.name][row : row + part.games] = values
        row += part.games
    for column in chosen:
        if column.names:
            arrays[column.name] = pd.Categorical.from_codes(arrays[column.name], pd.Index(column.names))
    return arrays


def load(folder: FolderLike, columns: str | Iterable[str] | None = None) -> pd.DataFrame:
    """Read a run that `record` wrote. The game's file is not needed.

    Parameters
    ----------
    folder : str or path
        As it was given to `record`.
    columns : str or list of str, optional
        Only these, to save memory. `summary` needs ``players`` among them.

    Returns
    -------
    pandas.DataFrame
        The frame that `simulate` gives for the same run.

    Raises
    ------
    BalanceError
        If the run is incomplete, has a damaged or missing part, or would not fit in memory.

    Examples
    --------
    >>> import balance
    >>> folder = balance.record("pig", getfixture("tmp_path") / "pig", games=500, players=[2, 3])
    >>> load(folder, columns=["players", "length"]).shape
    (1000, 2)
    """
    path = folder_path(folder)
    if not os.path.exists(path / MANIFEST):
        refuse_orphans(path, [part.name for part in path.glob("*.parquet")])
        lack = f"it has no {MANIFEST}" if os.path.exists(path) else "there is no such folder"
        raise BalanceError(f"{path.absolute()} is not a recorded run: {lack}. Give a folder that record wrote.")
    need_pyarrow()
    manifest = Manifest.read(path)
    chosen, rows = _chosen(manifest, columns), sum(manifest.attrs["games"])
    _refuse_incomplete(path, manifest)
    _refuse_too_large(path, rows, chosen)
    with waiting("Reading the recording"):
        arrays = _arrays(path, manifest, chosen, rows)
    frame = pd.DataFrame(arrays, index=pd.RangeIndex(rows, name="game"), copy=False)
    frame.attrs.update(manifest.attrs)
    return frame
