import contextlib
import json
import os
import shutil
import subprocess
import sys

import pytest

import balance

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cache")]
# Connect Four's random move picks a bit, which is where BMI2 is used; and search does sums in floating point.
RUNS = [{"games": 2000}, {"games": 20, "bots": "mcts:50"}]
PROGRAMS = 3  # the loop for random bots, the loop for any bots, and the search
PLAY = f"""
import json, sys
import balance
from sims.engine.compiler import llvm, programs

compiles, compile_program = [], programs.compile_program
programs.compile_program = lambda *what: compiles.append(1) or compile_program(*what)
games = [balance.simulate("connect_four", **run).to_json() for run in {RUNS}]
json.dump([games, len(compiles), "+bmi2" in llvm.processor()[2]], sys.stdout)
"""


def play_in_new_processes(cache, count=1, **environment):
    """For each process: its games, how many programs it compiled, and whether it may use BMI2."""
    options = {"env": os.environ | {"TABLETOP_BALANCE_CACHE": str(cache)} | environment, "stdout": subprocess.PIPE}
    with contextlib.ExitStack() as stack:
        started = [stack.enter_context(subprocess.Popen([sys.executable, "-c", PLAY], **options)) for _ in range(count)]
        for process in started:
            stack.callback(process.kill)
        return [json.loads(process.communicate(timeout=300)[0]) for process in started]


@pytest.fixture(scope="module")
def games():
    return [balance.simulate("connect_four", **run).to_json() for run in RUNS]


@pytest.fixture(scope="module")
def cold_start(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cold") / "cache"
    return cache, play_in_new_processes(cache, count=2)


def test_two_processes_can_start_on_a_cold_cache_at_once(cold_start, games):
    cache, answers = cold_start
    assert [played for played, _, _ in answers] == [games, games]
    assert sorted(path.suffix or path.name for path in cache.iterdir()) == [".bin"] * PROGRAMS + ["modules"]
    assert play_in_new_processes(cache)[0][:2] == [games, 0]


def test_a_damaged_program_is_compiled_again_and_replaced(cold_start, games, tmp_path):
    shutil.copytree(cold_start[0], tmp_path, dirs_exist_ok=True)
    program = min(tmp_path.glob("*.bin"))
    damaged = bytearray(program.read_bytes())
    damaged[len(damaged) // 4] ^= 1
    (tmp_path / program.name).write_bytes(damaged)
    assert play_in_new_processes(tmp_path)[0][:2] == [games, 1]
    assert play_in_new_processes(tmp_path)[0][:2] == [games, 0]


def test_a_cache_that_cannot_be_written_only_costs_a_compile(games, tmp_path):
    (tmp_path / "file").touch()
    assert play_in_new_processes(tmp_path / "file" / "cache")[0][:2] == [games, PROGRAMS]


def test_a_seed_gives_the_same_games_on_a_processor_without_bmi2(cold_start, games, tmp_path):
    shutil.copytree(cold_start[0], tmp_path, dirs_exist_ok=True)  # this processor's, which the other must not take
    assert play_in_new_processes(tmp_path, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="") == [
        [games, PROGRAMS, False]
    ]
