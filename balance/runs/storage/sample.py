"""Whether a recording's games still end as they did, once the game or the release has changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.runs.chunks import chunks_of
from balance.runs.cost import default_games
from balance.runs.frames import keep_lines
from balance.runs.spec import Run
from balance.runs.storage.manifest import Manifest
from balance.runs.storage.parts import intact_content, read_columns
from balance.runs.workers import Workers
from sims.errors import players_text

PART_OF_A_USUAL_RUN = 10  # the sample is a tenth of the games that a call plays unless told


class Mismatch(Exception):
    """Says how the games played now differ from those recorded."""


def _stored(folder: Path, manifest: Manifest, run: Run) -> Iterator[tuple[int, NDArray[Any]]]:
    """Each intact part of the run: its first game, and a line of values for each of the run's outputs."""
    columns = {column.name: column for column in manifest.columns}
    for part in manifest.parts:
        if part.players == run.players and (content := intact_content(folder, part)):
            yield part.first, np.array([*read_columns(content, [columns[line.name] for line in run.outputs])], float)


def _extremes(stored: NDArray[Any]) -> set[int]:
    """The games at either end of any column. An edit to a cap or a rare rule shows in these first."""
    ordered = np.nan_to_num(stored, nan=-np.inf)
    return {*ordered.argmin(axis=1).tolist(), *ordered.argmax(axis=1).tolist()}


def _compare(workers: Workers, run: Run, first: int, stored: NDArray[Any]) -> None:
    workers.expect(stored.shape[1])
    again = replace(run, first=first, games=stored.shape[1])
    played = np.hstack([lines for _, lines in workers.play(chunks_of([again], keep_lines))])
    for game, line in np.argwhere(((played != stored) & ~(np.isnan(played) & np.isnan(stored))).T)[:1]:
        output = run.outputs[line]
        was, now = (
            output.names[int(value)] if output.names else f"{value:.15g}"
            for value in (stored[line, game], played[line, game])
        )
        where = f"game {first + game:,} with {players_text(run.players)}"
        raise Mismatch(f"{where} had {output.name} {was}, and now has {now}")


def play_sample_again(folder: Path, manifest: Manifest, runs: Sequence[Run], workers: Workers) -> int:
    """Give the number of games that were played again, or raise `Mismatch`."""
    compared = 0
    for run in runs:
        wanted, done = max(default_games(run.game, run.rules, run.seated()) // PART_OF_A_USUAL_RUN, 10), 0
        for first, stored in _stored(folder, manifest, run):
            head = min(wanted - done, stored.shape[1])
            _compare(workers, run, first, stored[:, :head])
            rare = sorted(game for game in _extremes(stored) if game >= head)
            for game in rare:
                _compare(workers, run, first + game, stored[:, game : game + 1])
            done += head + len(rare)
            if done >= wanted:
                break
        if manifest.recorded(run.players) and not done:
            raise Mismatch(f"no part with {players_text(run.players)} is intact to compare with")
        compared += done
    return compared
