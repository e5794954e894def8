"""How far each setting is from a sheet of playtests.

The method is that of simulated moments: the sheet's means are compared with the simulator's, weighted by how they
vary and go together from game to game.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from balance.experiments.grid import Cell, Grid
from balance.experiments.tables import Table
from balance.experiments.tallying import Sums, line_names, summed
from balance.runs.rules import find_parameter
from balance.runs.spec import Run
from balance.runs.workers import Workers
from balance.stats.intervals import critical
from balance.stats.moments import Values
from balance.stats.tally import refuse_too_large
from balance.text.wording import number
from sims.engine.contract.parameters import Parameter
from sims.engine.kernel.records import Lines
from sims.errors import players_text

GAMES = 10_000
MOST_ZOOMS = 6


def _sums(rows: Mapping[str, int], lines: Lines) -> Sums:
    values = lines[list(rows.values())]
    for name, line in zip(rows, values, strict=True):
        refuse_too_large(name, line)
    known = ~np.isnan(values)
    whole = values[:, known.all(axis=0)]
    products = np.einsum("ik,jk->ij", whole, whole)
    return Sums([known.sum(axis=1), np.nansum(values, axis=1), whole.shape[1], whole.sum(axis=1), products])


def _covariance(sums: Sums) -> Values:
    """From game to game; exactly 0 for a column that never varies."""
    mean = sums[3] / max(sums[2], 1)
    covariance = sums[4] / max(sums[2], 1) - np.outer(mean, mean)
    varies = np.diag(covariance) > 1e-11 * (1 + mean**2)
    return np.asarray(covariance * np.outer(varies, varies))


@dataclass(frozen=True)
class Evidence:
    """The columns that one player count's playtests share with the game."""

    players: int
    names: list[str]
    values: Values

    @classmethod
    def of(cls, table: Table, run: Run) -> "Evidence":
        known = {line.name for line in run.outputs if line.quantity}
        columns = {name: each for name, each in table.columns().items() if name in known and not np.isnan(each).all()}
        for name, values in columns.items():
            refuse_too_large(name, values)
        return cls(run.players, list(columns), np.array(list(columns.values())))

    def gaps(self, sums: Sums) -> Values:
        return np.asarray(np.nanmean(self.values, axis=1) - sums[1] / np.maximum(sums[0], 1))

    def scales(self, covariance: Values, simulated: int) -> Values:
        """Turns `gaps` into independent standard errors. Columns that never vary, or repeat others, add nothing."""
        known = (~np.isnan(self.values)).astype(float)
        each = known.sum(axis=1)
        covariance = covariance * ((known @ known.T) / np.outer(each, each) + 1 / simulated)
        varies = np.diag(covariance) > 0
        scale = np.where(varies, 1 / np.sqrt(np.where(varies, np.diag(covariance), 1)), 0)
        correlation = covariance * np.outer(scale, scale)
        sizes, directions = np.linalg.eigh(correlation)
        kept = sizes > 1e-3 * max(sizes.max(), 1)
        return np.asarray(scale[:, None] * directions[:, kept] / np.sqrt(sizes[kept]))

    def clashes(self, sums: Sums) -> Iterator[tuple[str, str]]:
        """Each column that has one value in all the simulated games and another in the sheet, with a sentence."""
        simulated = sums[1] / np.maximum(sums[0], 1)
        for name, column, value, spread in zip(
            self.names, self.values, simulated, np.diag(_covariance(sums)), strict=True
        ):
            if not spread and not np.allclose(column[~np.isnan(column)], value):
                sheet = f"it averages {number(float(np.nanmean(column)))} in the sheet"
                simulated = f"{name} is {number(value)} in every simulated game"
                yield name, f"With {players_text(self.players)}, {simulated}, but {sheet}."


@dataclass(frozen=True)
class Fit:
    cells: list[Cell]  # the valid ones
    gaps: Values  # between each and the sheet, in standard errors
    pooled: list[Sums]  # over all cells, for each player count

    @property
    def distances(self) -> Values:
        """Each cell's chi-squared."""
        return np.asarray((self.gaps**2).sum(axis=1))

    @property
    def freedom(self) -> int:
        return int(self.gaps.shape[1])


@dataclass(frozen=True)
class Outcome:
    fit: Fit
    near: dict[str, list[Any]]  # the values that fit about as well as the best
    around: dict[str, list[Any]]  # each number's interval
    ends: dict[str, tuple[Any, Any]]  # and the range that it was sought in


def _distances(workers: Workers, grid: Grid, evidence: Sequence[Evidence]) -> Fit:
    valid = [(cell, runs) for cell in grid.cells() if all(runs := [grid.run(each.players, cell) for each in evidence])]
    if not valid:
        raise grid.nothing_valid()
    jobs = [
        ([run], partial(_sums, {name: line_names(run).index(name) for name in each.names}))
        for _, runs in valid
        for run, each in zip(filter(None, runs), evidence, strict=True)
    ]
    sums = summed(workers, jobs)
    cells = [sums[start : start + len(evidence)] for start in range(0, len(sums), len(evidence))]

    pooled = [sum(parts[1:], parts[0]) for parts in zip(*cells, strict=True)]
    overall = [_covariance(part) for part in pooled]

    def judged(covariances: Sequence[Values]) -> Values:
        by = [each.scales(part, grid.plan.games or GAMES) for each, part in zip(evidence, covariances, strict=True)]
        return np.array(
            [
                np.concatenate([e.gaps(sums) @ w for e, sums, w in zip(evidence, cell, by, strict=True)])
                for cell in cells
            ]
        )

    # One set of weights judges all cells, or a setting under which nothing varies would seem to fit anything. They are
    # the nearest cell's, with one game's worth of all the others', so a column that only the setting moves counts.
    nearest = cells[int((judged(overall) ** 2).sum(axis=1).argmin())]
    parts = zip(evidence, nearest, overall, strict=True)
    gaps = judged([_covariance(own) + wide / each.values.shape[1] for each, own, wide in parts])
    return Fit([cell for cell, _ in valid], gaps, pooled)


def _fitting(grid: Grid, fit: Fit, numeric: Sequence[str]) -> list[Cell]:
    """The cells that fit about as well as the best, and those that such a setting lies beside.

    Where two parameters make up for each other, the settings that fit form a thin ridge that passes between cells.
    """
    limit = fit.distances.min() + critical() ** 2
    found = [cell for cell, distance in zip(fit.cells, fit.distances, strict=True) if distance <= limit]
    gaps = dict(zip(map(repr, fit.cells), fit.gaps, strict=True))
    for axis, (key, values) in enumerate(grid.axes.items()):
        if key not in numeric or len(numeric) < 2:
            continue
        parameter, following = find_parameter(grid.plan.game, key)[0], dict(itertools.pairwise(values))
        for cell, here in zip(fit.cells, fit.gaps, strict=True):
            start, end = cell[axis], following.get(cell[axis])
            beside = (*cell[:axis], end, *cell[axis + 1 :])
            if repr(beside) in gaps and (slope := gaps[repr(beside)] - here).any():
                value = parameter.nearest_number(start + (end - start) * np.clip(-here @ slope / (slope @ slope), 0, 1))
                part = (value - start) / (end - start)
                if ((here + part * slope) ** 2).sum() <= limit:
                    found.append(cell if part < 0.5 else beside)
    return found


def spread_out(grid: Grid, key: str, low: Any, high: Any) -> list[Any]:
    parameter = find_parameter(grid.plan.game, key)[0]
    points = {1: 13, 2: 7}.get(len(grid.axes), 5)
    return list(dict.fromkeys(map(parameter.nearest_number, np.linspace(low, high, points))))


def _bounds(parameter: Parameter, tried: Sequence[Any], fitting: Sequence[Any], ends: tuple[Any, Any]) -> list[Any]:
    """How far the values that fit may reach: up to the next that was tried, or else outward toward `ends`."""
    width, bounds = max(tried) - min(tried), []
    step = parameter.step or (parameter.kind is int)
    for way, last, end in ((-1, min(fitting), ends[0]), (1, max(fitting), ends[1])):
        gaps = [abs(value - last) for value in tried if way * (value - last) > 0]
        reach = min(gaps) - step if gaps else min(width, abs(end - last))
        bounds.append(parameter.nearest_number(last + way * reach))
    return bounds


def fitted(workers: Workers, grid: Grid, evidence: Sequence[Evidence], numeric: Sequence[str]) -> Outcome:
    """Play ever finer grids around the settings that fit."""
    ends = {key: (min(grid.axes[key]), max(grid.axes[key])) for key in numeric}
    first = fit = _distances(workers, grid, evidence)
    for zoom in range(MOST_ZOOMS):
        fitting = _fitting(grid, fit, numeric)
        near = {key: [cell[axis] for cell in fitting] for axis, key in enumerate(grid.axes)}
        parameters = {key: find_parameter(grid.plan.game, key)[0] for key in numeric}
        around = {key: _bounds(parameters[key], grid.axes[key], near[key], ends[key]) for key in numeric}
        spans = [(around[key], min(grid.axes[key]), max(grid.axes[key])) for key in numeric]
        settled = all(low <= a and b <= high and not 0 < b - a < (high - low) / 2 for (a, b), low, high in spans)
        if settled or zoom == MOST_ZOOMS - 1 or all(a == b for a, b in around.values()):
            break
        grid.axes |= {
            key: spread_out(grid, key, *around[key]) if len(set(around[key])) > 1 else grid.axes[key] for key in numeric
        }
        fit = _distances(workers, grid, evidence)
    return Outcome(replace(fit, pooled=first.pooled), near, around, ends)
