"""Today's speed over that of the first release, from one run: `python -m benchmarks.against_release`.

Each version plays in a process of its own, on the same core. They take turns at the same games, in processor time.
"""

import argparse
import contextlib
import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks import twins
from benchmarks.measuring import hardware, pin_to_one_core

RELEASE = "80693ce"
ROOT = Path(__file__).parents[1]
SLOWEST = 0.95
Job = dict[str, Any]
JOBS: dict[str, Job] = {
    "catrina, random": {"game": "catrina", "bots": "random", "games": 1_000_000},
    "catrina, random, a rule changed": {"game": "catrina", "bots": "random", "games": 400_000, "rules": {"komi": 1}},
    "catrina, random, simulate": {"game": "catrina", "bots": "random", "games": 500_000, "call": "simulate"},
    "catrina, heuristic": {"game": "catrina", "bots": "heuristic", "games": 15_000},
    "catrina, search": {"game": "catrina", "bots": "mcts:1000", "games": 20},
    "campo4, random": {"game": "campo4", "bots": "random", "games": 10_000},
    "campo4, heuristic": {"game": "campo4", "bots": "heuristic", "games": 10_000},
    "campo4, search": {"game": "campo4", "bots": "mcts:100", "games": 3},
    "campo4, long search": {"game": "campo4", "bots": "mcts:400", "games": 5},  # it earns a tailored program
    "connect_four, random": {"game": "connect_four", "games": 800_000},
    "connect_four, search": {"game": "connect_four", "bots": "mcts:1000", "games": 20},
    "fiesta, independent": {"game": "fiesta", "players": 6, "rules": {"model": "independent"}, "games": 300_000},
    "fiesta, chain": {"game": "fiesta", "players": 6, "rules": {"model": "chain"}, "games": 25_000},
    "big_bazar": {"game": "big_bazar", "players": 4, "games": 25_000},
    "pig, random": {"game": "pig", "games": 100_000},
}
TWINNED = ("campo4, search", "campo4, long search", "connect_four, random", "connect_four, search")
STARTS = {f"{game}, warm start": {"game": game, "games": 10_000} for game in ("catrina", "campo4", "connect_four")}
START = "import balance; balance.simulate(**{})"
LIBRARIES = "import gc; gc.disable(); import llvmlite.binding, pandas; pandas.DataFrame(dict(game=[0]))"
# It uses only public calls, so that any version can run it.
PLAYER = """
import json, sys, time
import balance
for line in sys.stdin:
    job = json.loads(line)
    call, start = getattr(balance, job.pop("call", "estimate")), time.process_time()
    call(job.pop("game"), workers=1, progress=False, **job)
    print(time.process_time() - start, flush=True)
"""


def unpack(commit: str, folder: Path) -> None:
    archive = subprocess.run(["git", "archive", commit, "sims", "balance"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(f"git can't find commit {commit}. Run this in a full clone.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")


@contextlib.contextmanager
def player(source: Path) -> Iterator[Callable[[Job], float]]:
    """Gives a function from a job to the processor seconds that the code in `source` takes for it."""
    command, environment = [sys.executable, "-c", PLAYER], os.environ | {"PYTHONPATH": str(source)}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=source, env=environment, stdin=pipe, stdout=pipe, text=True) as process:

        def seconds(job: Job) -> float:
            assert process.stdin and process.stdout
            print(json.dumps(job), file=process.stdin, flush=True)
            return float(process.stdout.readline() or sys.exit(f"The code in {source} failed on {job}."))

        yield seconds


def starter(source: Path, bytecode: Path, program: str = START) -> Callable[[Job], float]:
    """Gives a function from a job to the processor seconds until a new process has done it, as installed."""
    environment = os.environ | {"PYTHONPATH": str(source), "PYTHONPYCACHEPREFIX": str(bytecode)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def seconds(job: Job) -> float:
        command = [sys.executable, "-c", f"{program.format(job)}; import time; print(time.process_time())"]
        return float(subprocess.check_output(command, cwd=source, env=environment))

    return seconds


def limits_of(title: str, bytecode: Path) -> Iterator[tuple[str, Callable[[Job], float]]]:
    """What a job can hardly be faster than."""
    if title in STARTS:
        yield "only pandas and llvmlite", starter(ROOT, bytecode, LIBRARIES)
    elif title in TWINNED and twins.library_of(JOBS[title]["game"]):
        yield "its twin in C", lambda job: twins.play(**{"bots": "random"} | job).seconds


def ratios(then: Callable[[Job], float], now: Callable[[Job], float], job: Job, rounds: int) -> list[float]:
    """A first round, in which both compile, is not counted. Each goes first in half of the others."""
    found = []
    for seed in range(rounds + 1):
        seconds = {each: each(job | {"seed": seed}) for each in ((then, now) if seed % 2 else (now, then))}
        found.append(seconds[then] / seconds[now])
    return found[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="WORD", help="only the jobs whose title has one of these")
    parser.add_argument("--commit", default=RELEASE, help="the version to measure against")
    parser.add_argument("--rounds", type=int, default=12, help="timed rounds for each median")
    options = parser.parse_args()
    jobs = {title: job for title, job in (JOBS | STARTS).items() if any(word in title for word in options.only or [""])}
    if not jobs:
        parser.error(f"no job has such a word. The jobs are: {'; '.join(JOBS | STARTS)}")
    pin_to_one_core()
    print(f"{hardware()}\nSpeed over that of {options.commit}: the median, and the middle half of the rounds")
    with tempfile.TemporaryDirectory() as folder:
        unpack(options.commit, Path(folder))
        with player(Path(folder)) as then, player(ROOT) as now:
            starters = [starter(source, Path(folder, "bytecode")) for source in (Path(folder), ROOT)]
            for title, job in jobs.items():
                old, new = starters if title in STARTS else (then, now)
                low, median, high = statistics.quantiles(ratios(old, new, job, max(2, options.rounds)))
                verdict = "SLOWER" if median < SLOWEST else ""
                print(f"  {title:<34}{median:5.2f}  {low:.2f} to {high:.2f}  {verdict}".rstrip(), flush=True)
                for name, limit in limits_of(title, Path(folder, "bytecode")):
                    most = statistics.median(ratios(old, limit, job, options.rounds))
                    print(f"    {name:<32}{most:5.2f}", flush=True)


if __name__ == "__main__":
    main()
