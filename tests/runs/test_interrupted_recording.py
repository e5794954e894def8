import errno
import itertools
import os
import signal
import subprocess
import sys

import psutil
import pytest

import balance
from balance import BalanceError
from balance.runs import chunks
from balance.runs.storage import record

RUN = {"games": 2100, "players": [3, 2]}
pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")

# Records into folders 0, 1, 2..., each in a process that is killed one step later, until one lives to the end.
KILLED_AT_EVERY_STEP = f"""
import itertools, os, signal, sys
import filelock, pyarrow.parquet
import balance
from balance.runs import chunks
from balance.runs.storage import record

record.PART_CELLS, chunks.chunk_size = 1, lambda runs: 1024
balance.simulate("pig", games=1)
for last in itertools.count():
    if child := os.fork():
        if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            break
        continue
    steps, replace = itertools.count(), os.replace

    def step():
        if next(steps) == last:
            os.kill(os.getpid(), signal.SIGKILL)

    os.replace = lambda *names: (step(), replace(*names), step())
    balance.record("pig", os.path.join(sys.argv[1], str(last)), **{RUN})
    os._exit(0)
"""

PAUSED_WHILE_RECORDING = """
import multiprocessing, sys
from concurrent.futures import ProcessPoolExecutor
import balance
from balance.runs.storage import record

record.write_part = lambda *part: (print("recording", flush=True), sys.stdin.read())
pool = ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
balance.record("pig", sys.argv[1], games=100, executor=pool)
"""


@pytest.fixture(scope="module")
def unbroken():
    return balance.simulate("pig", **RUN)


def assert_resumes(folder, unbroken):
    try:
        early = balance.load(folder)
    except BalanceError as error:
        assert "holds only" in str(error) or "not a recorded run" in str(error)
    else:
        assert early.equals(unbroken)
    assert balance.load(balance.record("pig", folder, **RUN)).equals(unbroken)
    assert not list(folder.glob(".*.tmp"))


def fill_disk(patch, writes):
    count, fsync = itertools.count(), os.fsync

    def until_full(file):
        if next(count) >= writes:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(file)

    patch.setattr(record, "PART_CELLS", 1)
    patch.setattr(chunks, "chunk_size", lambda runs: 1024)
    patch.setattr(os, "fsync", until_full)


@pytest.mark.slow
def test_a_recording_killed_at_any_step_resumes_to_the_same_rows(tmp_path, unbroken):
    subprocess.run([sys.executable, "-c", KILLED_AT_EVERY_STEP, tmp_path], check=True, timeout=300)
    folders = list(tmp_path.iterdir())
    assert len(folders) == 2 * (1 + 2 * 6) + 1  # before and after writing the manifest, and six parts with theirs
    for folder in folders:
        assert_resumes(folder, unbroken)


@pytest.mark.parametrize("writes", range(13))
def test_a_recording_stopped_by_a_full_disk_resumes_to_the_same_rows(tmp_path, unbroken, writes):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(BalanceError, match=r"No space left.*record again"):
        fill_disk(patch, writes)
        balance.record("pig", tmp_path, **RUN)
    assert_resumes(tmp_path, unbroken)


@pytest.mark.parametrize(("games", "rows"), [(None, 5000), (1, 2048)])
def test_a_stopped_recording_is_finished_unless_fewer_games_are_asked_for(tmp_path, games, rows):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(BalanceError):
        fill_disk(patch, 5)
        balance.record("pig", tmp_path, games=5000)
    with pytest.raises(BalanceError, match="holds only 2,048 of its 5,000 games"):
        balance.load(tmp_path)
    assert balance.load(balance.record("pig", tmp_path, games=games)).equals(balance.simulate("pig", games=rows))


def test_a_folder_is_refused_while_its_writer_lives_and_free_once_only_its_workers_do(tmp_path):
    command = [sys.executable, "-c", PAUSED_WHILE_RECORDING, tmp_path / "run"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"TMPDIR": str(tmp_path)}}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as writer:
        try:
            assert writer.stdout.readline() == "recording\n"
            with pytest.raises(BalanceError, match="Another process is recording"):
                balance.record("pig", tmp_path / "run", games=100)
            assert psutil.Process(writer.pid).children()
            writer.kill()
            writer.wait()
            assert len(balance.load(balance.record("pig", tmp_path / "run", games=100))) == 100
        finally:
            os.killpg(writer.pid, signal.SIGKILL)
