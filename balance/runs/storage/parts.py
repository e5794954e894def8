"""One Parquet file of a saved run."""

import hashlib
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from balance.runs.storage.files import write_whole
from balance.runs.storage.manifest import MANIFEST, Column, Part
from sims.errors import BalanceError


def need_pyarrow() -> None:
    """Called first, so that no game is played in vain."""
    try:
        import pyarrow.parquet  # noqa: F401
    except ImportError:
        raise BalanceError("Recorded runs need PyArrow. Install it with: python -m pip install pyarrow") from None


def part_name(players: int, first: int) -> str:
    return f"players-{players:02}-from-{first:013}.parquet"


def refuse_orphans(folder: Path, names: Collection[str]) -> None:
    """For a folder with no manifest. Its parts would otherwise be taken for somebody else's files."""
    if any(re.fullmatch(r"players-\d+-from-\d+\.parquet", name) for name in names):
        raise BalanceError(
            f"{folder} holds parts of a recorded run, but the {MANIFEST} that says which run is missing. Restore it "
            "from a copy, or record the run in a new folder. pandas and DuckDB can still read the parts, unchecked."
        )


def _number_column(taken: Collection[str]) -> str:
    name = "game"
    while name in taken:
        name += "_"
    return name


def write_part(folder: Path, players: int, frame: pd.DataFrame) -> Part:
    import pyarrow as pa
    import pyarrow.parquet as pq

    first, number = int(frame.index[0]), _number_column(list(frame.columns))
    arrays = {number: pa.array(frame.index.to_numpy(np.int64))}
    # NaN is stored as null, which SQL leaves out of an average as pandas does.
    arrays |= {str(name): pa.array(column, from_pandas=True) for name, column in frame.items()}
    sink = pa.BufferOutputStream()
    pq.write_table(
        pa.table(arrays),
        sink,
        compression="zstd",
        use_dictionary=list(frame.columns),
        column_encoding={number: "DELTA_BINARY_PACKED"},
    )
    content = sink.getvalue().to_pybytes()
    path = write_whole(folder / part_name(players, first), content)
    return Part(path.name, players, first, len(frame), hashlib.sha256(content).hexdigest())


def intact_content(folder: Path, part: Part) -> bytes | None:
    """The part's bytes; or None if it is missing, or is not what was written."""
    try:
        content = (folder / part_name(part.players, part.first)).read_bytes()
    except OSError:
        return None
    return content if hashlib.sha256(content).hexdigest() == part.sha256 else None


def read_columns(content: bytes, columns: Sequence[Column]) -> Iterator[NDArray[Any]]:
    """The values in each of `columns`; for a column of names, their codes."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pq.ParquetFile(pa.BufferReader(content)).read([column.name for column in columns])
    for column in columns:
        values = table[column.name]
        yield values.to_pandas().cat.set_categories(column.names).cat.codes if column.names else values.to_numpy()
