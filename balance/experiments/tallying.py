"""Plays runs into tallies, keeping no rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from balance.runs.chunks import Chunk, chunks_of
from balance.runs.spec import Plan, Run
from balance.runs.workers import Workers
from balance.stats.measures import Measure, Schema
from balance.stats.moments import Values
from balance.stats.pairing import PairedTally
from balance.stats.tally import Tally
from sims.engine.kernel.records import Lines
from sims.engine.runtime.results import FEEL, outputs

T = TypeVar("T", bound=Any)


def named(names: Sequence[str], lines: Lines) -> Mapping[str, Values]:
    return dict(zip(names, lines, strict=True))


def line_names(run: Run) -> list[str]:
    return [line.name for line in run.outputs]


def _tally(schema: Schema, names: Sequence[str], lines: Lines) -> Tally:
    return Tally.of(schema, named(names, lines))


def _paired(schemas: Sequence[Schema], names: Sequence[Sequence[str]], before: Lines, *afters: Lines) -> "Sums":
    first = named(names[0], before)
    tally = Tally.of(schemas[0], first)
    others = zip(schemas[1:], names[1:], afters, strict=True)
    return Sums(PairedTally.of(tally, first, schema, named(own, after)) for schema, own, after in others)


class Sums(list[Any]):
    """A list whose items add up one by one."""

    def __add__(self, other: Any) -> "Sums":
        return Sums(mine + theirs for mine, theirs in zip(self, other, strict=True))


def summed(workers: Workers, jobs: Sequence[tuple[Sequence[Run], Callable[..., T]]]) -> list[T]:
    """For each job, the sum of what its digest makes of every chunk of its runs."""
    workers.expect(sum(runs[0].games * len(runs) for runs, _ in jobs))
    chunks: Iterator[Chunk[T]] = (chunk for runs, digest in jobs for chunk in chunks_of(runs, digest))
    totals: list[T] = []
    for chunk, part in workers.play(chunks):
        totals.append(totals.pop() + part if chunk.start else part)
    return totals


def tallies(workers: Workers, runs: Iterable[Run], measures: Sequence[str | Measure] = ()) -> list[Tally]:
    return summed(workers, [([run], partial(_tally, Schema.of(run, measures), line_names(run))) for run in runs])


def paired_tallies(
    workers: Workers, groups: Iterable[Sequence[Run]], measures: Sequence[str] = ()
) -> list[list[PairedTally]]:
    """For each group, its later runs against its first, on the same games."""
    jobs = [
        (runs, partial(_paired, [Schema.of(run, measures) for run in runs], [line_names(run) for run in runs]))
        for runs in groups
    ]
    return [
        [replace(pair, identical=runs[0] == run) for run, pair in zip(runs[1:], pairs, strict=True)]
        for (runs, _), pairs in zip(jobs, summed(workers, jobs), strict=True)
    ]


def measuring(plan: Plan, measures: Iterable[str]) -> Plan:
    """`plan`, with the feel of games switched on if one of `measures` needs it."""
    own = {line.name for line in outputs(plan.game, plan.players[0])}
    felt = {line.name for line in FEEL} - own
    needed = any(Measure.of(name).column in felt for name in measures)
    return replace(plan, feel=True) if needed else plan
