"""`record`: a run played into Parquet parts, which goes on from wherever it was stopped.

A part is written whole, and only then listed in the manifest, which is replaced whole. So at any moment the manifest
lists games that are all there, and the rest can be played again, since a game depends only on the seed and its number.
"""

import hashlib
import json
import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from balance.runs.chunks import Chunk, chunks_of
from balance.runs.frames import FrameBuilder, frame_attrs, frame_columns, keep_lines
from balance.runs.progress import waiting
from balance.runs.spec import Plan, Run, RunOptions
from balance.runs.storage.folders import claimed, tidy
from balance.runs.storage.manifest import MANIFEST, Column, FolderLike, Manifest, Part, Probe, folder_path
from balance.runs.storage.parts import intact_content, need_pyarrow, write_part
from balance.runs.storage.sample import Mismatch, play_sample_again
from balance.runs.workers import Workers
from sims.engine.contract.loading import GameLike
from sims.engine.kernel.records import Lines
from sims.engine.runtime.bots import any_search
from sims.errors import BalanceError, GameError, listing

PART_CELLS = 2**22  # 32 MB while it is in memory
PART_SECONDS = 30  # about the most work that a kill can cost
PROBE_GAMES = 256


def _manifest_of(plan: Plan, runs: Sequence[Run]) -> Manifest:
    tables = [{"players": run.players, "bots": run.seated(), "rules": run.setting} for run in runs]
    columns = [Column(line.name, dtype.name, list(line.names)) for line, dtype in frame_columns(runs)]
    as_read = json.loads(json.dumps(tables))
    probe = Probe(1 if any_search(plan.bots) else min(PROBE_GAMES, *(run.games for run in runs)))
    return Manifest(frame_attrs(plan, runs), as_read, [Column("players", "int32", []), *columns], probe)


def _different_run(folder: Path, difference: str) -> BalanceError:
    return BalanceError(f"{folder} holds a different run: {difference}. Give a new folder, or delete that one.")


def _refuse_different(folder: Path, held: Manifest, asked: Manifest) -> None:
    def refuse(name: str) -> BalanceError:
        return _different_run(folder, f"it has {name}={held.attrs[name]!r}, not {asked.attrs[name]!r}")

    if all(held.attrs[name] != asked.attrs[name] for name in ("source_hash", "game", "title")):
        raise refuse("game")
    for name in ("players", "seed", "feel"):
        if held.attrs[name] != asked.attrs[name]:
            raise refuse(name)
    for name in ("bots", "rules"):
        if [table[name] for table in held.tables] != [table[name] for table in asked.tables]:
            raise refuse(name)
    if held.columns != asked.columns:
        others = [
            each.name for each in held.columns + asked.columns if (each in held.columns) != (each in asked.columns)
        ]
        which = listing(dict.fromkeys(others or ["their order"]), most=5)
        raise _different_run(
            folder, f"{_change(held, asked) or 'the game has changed'}, and its columns differ in {which}"
        )


def _change(held: Manifest, asked: Manifest) -> str | None:
    if held.attrs["release"] != asked.attrs["release"]:
        return f"it was recorded by release {held.attrs['release']}"
    return "the game was edited since" if held.attrs["source_hash"] != asked.attrs["source_hash"] else None


def _refuse_other_rows(folder: Path, held: Manifest, change: str, runs: Sequence[Run], workers: Workers) -> None:
    try:
        compared = play_sample_again(folder, held, runs, workers)
    except Mismatch as mismatch:
        raise _different_run(folder, f"{change}, and {mismatch}") from None
    if compared < (recorded := sum(part.games for part in held.parts)):
        warnings.warn(
            f"The run in {folder} goes on although {change}: {compared:,} of its {recorded:,} games were played again, "
            "and all end as recorded. If a rule that rarely comes up has changed, record it afresh in a new folder.",
            stacklevel=3,
        )


def _results_hash(lines: Lines) -> bytes:
    return hashlib.sha256(np.where(np.isnan(lines), np.inf, lines).tobytes()).digest()  # NaN's bits vary by processor


def _probe(workers: Workers, runs: Sequence[Run], games: int) -> Probe:
    workers.expect(games * len(runs))
    hashes = workers.play(Chunk((run,), 0, games, _results_hash) for run in runs)
    return Probe(games, hashlib.sha256(b"".join(digest for _, digest in hashes)).hexdigest())


def _played(workers: Workers, run: Run) -> Iterator[Lines]:
    return (lines for _, lines in workers.play(chunks_of([run], keep_lines)))


def _partfuls(played: Iterator[Lines]) -> Iterator[list[Lines]]:
    held: list[Lines] = []
    cells, since = 0, time.monotonic()
    for lines in played:
        held.append(lines)
        cells += lines.size
        if cells >= PART_CELLS or time.monotonic() - since >= PART_SECONDS:
            yield held
            held.clear()
            cells, since = 0, time.monotonic()
    if held:
        yield held


def _write(folder: Path, runs: Sequence[Run], run: Run, first: int, played: Sequence[Lines]) -> Part:
    builder, row = FrameBuilder(runs, sum(lines.shape[1] for lines in played)), 0
    for lines in played:
        builder.put(run, row, lines)
        row += lines.shape[1]
    return write_part(folder, run.players, builder.frame(first))


def _complete(folder: Path, manifest: Manifest, runs: Sequence[Run], means: dict[str, Any]) -> None:
    """Play the games of every spoilt part again, and then those that are still to come."""
    with waiting("Reading the recording", means.get("progress")):
        spoilt = [place for place, part in enumerate(manifest.parts) if intact_content(folder, part) is None]
    lacking = sum(manifest.attrs["games"]) - sum(part.games for part in manifest.parts)
    with Workers(**means) as workers:
        workers.expect(lacking + sum(manifest.parts[place].games for place in spoilt))
        probe = _probe(workers, runs, manifest.probe.games)
        if manifest.parts and probe != manifest.probe:
            raise _different_run(folder, "its first games end otherwise now, as the engine or the game has changed")
        manifest.probe = probe
        manifest.write(folder)
        for place in spoilt:
            part = manifest.parts[place]
            run = replace(runs[manifest.attrs["players"].index(part.players)], first=part.first, games=part.games)
            manifest.parts[place] = _write(folder, runs, run, part.first, list(_played(workers, run)))
            manifest.write(folder)
        for run, games in zip(runs, manifest.attrs["games"], strict=True):
            done = manifest.recorded(run.players)
            for played in _partfuls(_played(workers, replace(run, first=done, games=games - done))):
                manifest.parts.append(_write(folder, runs, run, manifest.recorded(run.players), played))
                manifest.write(folder)


def record(game: GameLike, folder: FolderLike, **run: Unpack[RunOptions]) -> Path:
    """Play games into a folder of Parquet files, in constant memory. The keywords are those of `simulate`.

    Called again, it goes on from where it was stopped, plays any damaged part again, and adds games if more are asked
    for. It never removes games. Without ``games``, it finishes what was last asked for. After an edit of the game
    or an upgrade, it goes on only if a sample of the recorded games still ends the same.

    Parameters
    ----------
    game : str or path
        A built-in name, the path of a game file, or a game made in a notebook cell.
    folder : str or path
        A new or empty folder, or one that holds the same run.

    Returns
    -------
    pathlib.Path
        The folder, which `load`, pandas and DuckDB read.

    Examples
    --------
    >>> import balance
    >>> folder = record("pig", getfixture("tmp_path") / "pig", games=1000)
    >>> more = balance.load(record("pig", folder, games=3000))
    >>> more.equals(balance.simulate("pig", games=3000))
    True
    """
    plan, path = Plan.of(game, run), folder_path(folder)
    need_pyarrow()
    runs = plan.runs()
    manifest = _manifest_of(plan, runs)
    with claimed(path) as held:
        if held:
            _refuse_different(path, held, manifest)
            if change := _change(held, manifest):
                with Workers(**plan.means) as workers:
                    _refuse_other_rows(path, held, change, runs, workers)
            manifest.parts, manifest.probe = held.parts, held.probe
            asked = held.attrs["games"] if plan.games is None else manifest.attrs["games"]
            recorded = [held.recorded(players) for players in plan.players]
            manifest.attrs["games"] = list(map(max, asked, recorded))
        tidy(path, manifest)
        try:
            _complete(path, manifest, runs, dict(plan.means))
        except GameError:
            if not manifest.parts:  # leave the folder free for the mended game
                (path / MANIFEST).unlink(missing_ok=True)
            raise
    return path
