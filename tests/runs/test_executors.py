import contextlib
import multiprocessing
import os
import pickle
import shutil
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from distributed import Client, LocalCluster

import balance
from balance import BalanceError, GameError
from balance.experiments.tallying import tallies
from balance.learning.bots import load_bot
from balance.runs.chunks import Chunk, chunks_of
from balance.runs.frames import keep_lines
from balance.runs.remote import executors, tasks
from balance.runs.remote.clusters import connected
from balance.runs.spec import Plan
from balance.runs.workers import Cancelled, Workers, cancelled_by
from sims.engine.contract.loading import define_game

PATIENCE = 120  # seconds; it only ends a test that would hang
ENDLESS = {"bots": "mcts:10000000", "games": 100, "rules": {"target": 200}, "players": 6}
pytestmark = pytest.mark.xdist_group("race")
assert_same = partial(pd.testing.assert_frame_equal, check_exact=True)


@contextlib.contextmanager
def process_pool(method, size=2):
    pool = ProcessPoolExecutor(size, multiprocessing.get_context(method))
    try:
        yield pool
    finally:
        for process in pool._processes.values():
            process.kill()
        pool.shutdown()


@pytest.fixture(scope="module", autouse=True)
def workers_scratch(tmp_path_factory):
    """Workers that are killed can't remove their copies of games."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", str(tmp_path_factory.mktemp("workers")))
        yield


@pytest.fixture(scope="module")
def spawned():
    with process_pool("spawn", 1) as pool:
        pool.submit(os.getpid).result()  # started here, away from any game's folder
        yield pool


@pytest.fixture(scope="module")
def dask():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        connected(cluster.scheduler_address) as client,
    ):
        yield client


@pytest.fixture(params=["spawned", "dask"])
def remote(request):
    return request.getfixturevalue(request.param)


def on_every_worker(executor, code):
    if isinstance(executor, Client):
        executor.run(exec, code, {})
    else:
        executor.submit(exec, code, {}).result()


@contextlib.contextmanager
def changed_on_workers(executor, change, undo):
    on_every_worker(executor, change)
    try:
        yield
    finally:
        on_every_worker(executor, undo)


class Eager:
    """An executor that does a task as it is submitted, as if it had a thousand workers."""

    _max_workers = 1000

    def __init__(self):
        self.tasks = 0

    def submit(self, work, *arguments):
        self.tasks += 1
        future = Future()
        future.set_result(pickle.loads(pickle.dumps(work(*arguments))))
        return future


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("pool", [partial(ThreadPoolExecutor, 3), partial(process_pool, "fork")])
def test_threads_and_forks_give_the_same_results(race, pool):
    run = {"games": 40_000, "players": [2, 3]}
    with pool() as executor:
        assert_same(balance.estimate(race, executor=executor, **run), balance.estimate(race, **run))


@pytest.mark.parametrize(
    "experiment",
    [
        partial(balance.simulate, games=5000, players=[2, 4], feel=True),
        partial(balance.estimate, games=300_000),
        partial(balance.sweep, vary={"goal": [8, 12]}, games=5000),
        partial(balance.compare, before={}, after={"goal": 9}, games=5000),
        partial(balance.tune, vary={"goal": range(4, 12)}, target={"length": 4}, games=5000),
    ],
    ids=lambda experiment: experiment.func.__name__,
)
def test_other_processes_give_the_same_results(remote, race, experiment):
    assert_same(experiment(race, executor=remote), experiment(race))


def test_a_recording_can_be_played_elsewhere(remote, race, tmp_path):
    folder = balance.record(race, tmp_path / "run", games=5000, executor=remote)
    assert_same(balance.load(folder), balance.simulate(race, games=5000))


@pytest.mark.parametrize("in_cell", [False, True])
def test_a_game_travels_with_its_files_and_each_worker_loads_it_once(remote, race, tmp_path, in_cell):
    if in_cell:
        shutil.move("goal.txt", race)
        os.chdir(race)
        race = define_game("cell_race", Path("__init__.py").read_text())
    runs = Plan.of(race, {"games": 40_000}).runs()
    with Workers() as workers:
        expected = tallies(workers, runs)[0].moments
    for file in list((tmp_path / "designer").rglob("*.*")):
        file.unlink()
    for _ in range(2):
        with Workers(executor=remote) as workers:
            assert tallies(workers, runs)[0].moments == expected
    loads = (tmp_path / "loads.log").read_text().split()
    assert len(loads) == len(set(loads)) > 1


def test_an_edit_reaches_the_workers(remote, race):
    before = balance.simulate(race, games=100, executor=remote)
    Path("goal.txt").write_text("5")
    after = balance.simulate(race, games=100, executor=remote)
    assert_same(after, balance.simulate(race, games=100))
    assert not after.equals(before)


def test_a_fault_comes_back_with_the_designers_file_and_line(remote, race):
    messages = []
    for executor in (None, remote):
        with pytest.raises(GameError) as caught:
            balance.estimate(race, rules={"trap": 19}, executor=executor)
        messages.append(str(caught.value))
    assert messages[0] == messages[1]
    assert messages[1].startswith(f"{race / '__init__.py'}, line")


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [("RACE_LONGER", "1", "other rules on a worker"), ("RACE_SIDES", "5", "other rules"), ("RACE_SIDES", "x", "line")],
)
def test_a_game_that_loads_otherwise_on_a_worker_is_refused(spawned, race, variable, value, message):
    change, undo = f"import os; os.environ[{variable!r}] = {value!r}", f"import os; del os.environ[{variable!r}]"
    with changed_on_workers(spawned, change, undo), pytest.raises(GameError, match=message) as caught:
        balance.estimate(race, games=10, executor=spawned)
    assert str(caught.value).startswith(str(race))


@pytest.mark.parametrize("when", ["loading", "deriving"])
def test_a_file_that_stays_behind_is_named_until_the_worker_has_a_true_copy(spawned, race, tmp_path, monkeypatch, when):
    ours, theirs, source = tmp_path / "ours" / "goal.txt", tmp_path / "theirs" / "goal.txt", race / "__init__.py"
    for path in (ours, theirs):
        path.parent.mkdir()
    ours.write_text("14")
    monkeypatch.setenv("RACE_GOAL", str(ours))  # one absolute path can hold another file on another machine
    read = "int(Path(os.environ['RACE_GOAL']).read_text())"
    # It decides a rule alone, so the worker's program is the same as ours whatever its file holds.
    derive = f"OWN = {read}\ndef derive(rules):\n    rules.goal = OWN\n"
    source.write_text(
        source.read_text() + (derive if when == "loading" else f"def derive(rules):\n    rules.goal = {read}\n")
    )
    change, undo = f"import os; os.environ['RACE_GOAL'] = {str(theirs)!r}", "import os; del os.environ['RACE_GOAL']"
    play = partial(balance.simulate, race, games=100)
    with changed_on_workers(spawned, change, undo):
        with pytest.raises(GameError, match=r"(?s)theirs.goal\.txt.*It happened on a worker"):
            play(executor=spawned)
        theirs.write_text("9")
        with pytest.raises(GameError, match=r"its own \S*theirs.goal\.txt" if when == "loading" else "other rules"):
            play(executor=spawned)
        theirs.write_text("14")
        assert_same(play(executor=spawned), play())


def test_a_worker_of_another_version_is_refused(remote):
    setting = "from balance.runs.remote import tasks; tasks.version = lambda: {!r}".format
    with (
        changed_on_workers(remote, setting("an older build"), setting(tasks.version())),
        pytest.raises(BalanceError, match="A worker has an older build"),
    ):
        balance.estimate("pig", games=10, executor=remote)


def test_a_process_whose_files_were_upgraded_under_it_is_no_known_build(monkeypatch):
    monkeypatch.setattr(tasks, "_IMPORTED", 0)
    assert "was changed" in tasks.version.__wrapped__()


def test_a_worker_without_the_package_is_named_as_the_cause(remote):
    hide = "import sys, balance.runs.remote.tasks as held; sys.held = held; sys.modules[held.__name__] = None"
    with (
        changed_on_workers(remote, hide, "import sys; sys.modules[sys.held.__name__] = sys.held"),
        pytest.raises(BalanceError, match="A worker can't run tabletop-balance"),
    ):
        balance.estimate("pig", games=10, executor=remote)


def test_a_large_executor_is_filled():
    executor, runs = Eager(), Plan.of("pig", {"games": 1500}).runs()
    with Workers(executor=executor) as workers:
        next(workers.play(chunks_of(runs, len, size=1)))
    assert executor.tasks >= executor._max_workers


def test_quick_chunks_share_a_task_and_no_sum_changes(monkeypatch):
    monkeypatch.setattr(executors, "TASK_SECONDS", 1e6)
    monkeypatch.setattr(Eager, "_max_workers", 1)
    monkeypatch.setattr("balance.runs.chunks.chunk_size", lambda runs: 1024)
    executor, run = Eager(), {"games": 32 * 1024, "workers": 1}
    assert_same(balance.estimate("pig", executor=executor, **run), balance.estimate("pig", **run))
    assert executor.tasks < 8


@pytest.mark.parametrize("ending", [Cancelled, KeyboardInterrupt])
def test_a_run_that_is_called_off_frees_its_workers(remote, ending):
    (quick,), (endless,) = Plan.of("pig", {"games": 1}).runs(), Plan.of("pig", ENDLESS).runs()
    chunks, cancel = [Chunk((quick,), 0, 1, len), *[Chunk((endless,), 0, 100, len)] * 6], threading.Event()
    with pytest.raises(ending), cancelled_by(cancel), Workers(executor=remote) as workers:
        for _ in workers.play(chunks):
            if ending is KeyboardInterrupt:
                raise KeyboardInterrupt
            cancel.set()
    if isinstance(remote, Client):
        later = [remote.submit(os.getpid, workers=[address], pure=False) for address in remote.nthreads()]
    else:
        later = [remote.submit(os.getpid)]
    assert all(future.result(PATIENCE) for future in later)


@pytest.mark.slow
def test_a_learned_bot_travels_to_workers_that_have_no_file_of_it(remote):
    bot = load_bot(Path(__file__).parents[1] / "learning" / "samples" / "pig_format_1.bot")
    far = balance.simulate("pig", bots=bot, games=40, executor=remote)
    assert far.equals(balance.simulate("pig", bots=bot, games=40))


def test_a_dask_worker_killed_in_mid_run_changes_no_result(dask, monkeypatch):
    monkeypatch.setattr(executors, "TASK_BYTES", 1)  # a chunk a task, so that most are still to come
    runs, victim = Plan.of("pig", {"games": 200_000}).runs(), min(dask.run(os.getpid).values())
    lengths = []
    with Workers(executor=dask) as workers:
        for _, lines in workers.play(chunks_of(runs, keep_lines)):
            if not lengths:
                os.kill(victim, signal.SIGKILL)
            lengths += list(lines[0])
    assert lengths == list(balance.simulate("pig", games=200_000)["length"])
    dask.wait_for_workers(2, PATIENCE)
    assert victim not in dask.run(os.getpid).values()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_broken_process_pool_gives_a_clear_error():
    with process_pool("fork", 1) as pool:
        victim, runs = pool.submit(os.getpid).result(), Plan.of("pig", {}).runs()
        with pytest.raises(BalanceError, match="A worker of the executor died"), Workers(executor=pool) as workers:
            for chunk, _ in workers.play(chunks_of(runs, len, size=1)):
                if chunk.start == 0:
                    os.kill(victim, signal.SIGKILL)
        with pytest.raises(BalanceError, match="Make a new executor"):
            balance.estimate("pig", executor=pool)


def test_a_closed_executor_is_refused(dask):
    with ThreadPoolExecutor() as threads, connected(dask.scheduler.address) as client:
        pass
    for closed in (threads, client):
        with pytest.raises(BalanceError, match="open"):
            balance.estimate("pig", executor=closed)


def test_an_address_where_nothing_answers_gives_a_clear_error():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(BalanceError, match=f"No Dask scheduler answered at {address}"):
            connected(address, timeout=0.3).__enter__()


@pytest.mark.parametrize("address", ["127.0.0.1", "tcp://127.0.0.1:port", "gopher://127.0.0.1:1"])
def test_a_malformed_address_gives_a_clear_error(address):
    with pytest.raises(BalanceError, match="not a scheduler's address"):
        connected(address, timeout=0.3).__enter__()


def test_a_scheduler_without_dask_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(BalanceError, match="needs Dask"):
        connected("tcp://127.0.0.1:0").__enter__()


def test_importing_the_package_leaves_dask_and_parquet_for_later():
    code = "import sys, balance; sys.exit(bool({'distributed', 'dask', 'pyarrow.parquet'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
