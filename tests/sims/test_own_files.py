"""A designer's files and cells: written, found from anywhere, and never stale."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell

import balance
from balance.cli.starter import write_starter
from sims.engine.contract.loading import built_in_games, load_source
from sims.engine.contract.source import Source
from tests.sims.slips import SOUND

pytestmark = pytest.mark.xdist_group("own files")
GAME = """import pathlib
import sims
from helper import bonus
PLAYERS = 1
TABLE = [int(word) for word in pathlib.Path(__file__).with_name("table.txt").read_text().split()]
CARDS = sims.Cards("cards.csv")
class Rules(sims.Rules):
    cards: sims.Cards = CARDS
class State(sims.State):
    made: int
def turn(state, rules): return sims.OVER if state.made else 0
def play(state, rules, move, rng): state.made = 1
def score(state, rules, seat): return 1000 + bonus() + TABLE[state.made] + rules.cards.cost[0]
"""
FILES = {
    "game.py": GAME,
    "helper.py": "def bonus(): return 100\n",
    "table.txt": "0 10",
    "cards.csv": "Name,Cost\nImp,1",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "my games").mkdir()
    for name, text in FILES.items():
        (tmp_path / "my games" / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "my games"


def edit(path, old, new):
    """An edit that leaves the file's size and time as they were, which is all that Python's own caches look at."""
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def score(game):
    return balance.simulate(game, games=1)["score_1"][0]


def score_in_another_process(path):
    code = "import balance, sys; print(balance.simulate(sys.argv[1], games=1).score_1[0])"
    root = str(Path(balance.__file__).parents[1])
    run = [sys.executable, "-c", code, path.name]
    return float(subprocess.check_output(run, cwd=path.parent, env=os.environ | {"PYTHONPATH": root}))


@pytest.mark.slow
def test_the_next_call_plays_an_edit_of_the_game_a_helper_or_the_data(folder):
    assert score("my games/game.py") == 1111
    edit(folder / "game.py", "1000", "2000")
    assert score("my games/game.py") == 2111
    edit(folder / "helper.py", "100", "200")
    assert score_in_another_process(folder / "game.py") == score("my games/game.py") == 2211
    edit(folder / "table.txt", "10", "20")
    assert score("my games/game.py") == 2221
    edit(folder / "cards.csv", "1", "2")
    assert score("my games/game.py") == score_in_another_process(folder / "game.py") == 2222


def test_a_broken_edit_is_an_error_and_not_the_old_game(folder):
    assert score(folder / "game.py") == 1111
    edit(folder / "helper.py", "return", "retrun")
    with pytest.raises(balance.GameError, match=r"helper\.py, line 1"):
        score(folder / "game.py")


@pytest.fixture
def shell(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("IPYTHONDIR", str(folder / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    yield InteractiveShell.instance()
    InteractiveShell.clear_instance()


def test_a_cell_makes_a_game_under_its_name_and_running_it_again_replaces_it(shell):
    balance.register_magic()
    shell.run_cell_magic("game", "imps", GAME)
    assert score("imps") == score(shell.user_ns["imps"]) == 1111
    shell.run_cell_magic("game", "imps", GAME.replace("1000", "2000"))
    assert score("imps") == score(shell.user_ns["imps"]) == 2111


def test_a_cell_that_fails_names_its_line_and_leaves_no_old_game(shell):
    shell.run_line_magic("load_ext", "balance")
    shell.run_cell_magic("game", "", GAME)
    assert "my_game" in shell.user_ns
    with pytest.raises(balance.GameError, match="<cell my_game>, line 5:\n    PLAYERS = 0"):
        shell.run_cell_magic("game", "", GAME.replace("PLAYERS = 1", "PLAYERS = 0"))
    assert "my_game" not in shell.user_ns
    with pytest.raises(balance.BalanceError, match="my_game has a fault"):
        score("my_game")


def test_a_cell_shows_its_slips_when_it_is_run(shell, capsys):
    balance.register_magic()
    shell.run_cell_magic("game", "bids", SOUND)
    assert capsys.readouterr() == ("", "")
    shell.run_cell_magic("game", "bids", SOUND.replace("# rules", "state.flag == True\n    state.mad = 1"))
    shown = capsys.readouterr().err
    assert "<cell bids>, line 42:" in shown and "<cell bids>, line 43:" in shown and "bids" in shell.user_ns


def test_a_notebook_shows_a_fault_in_a_few_lines(shell, capsys):
    balance.register_magic()
    shell.run_cell("%%game\n" + GAME.replace("import sims", ""))
    shown = capsys.readouterr().out.strip().split("\n")
    assert len(shown) == 3 and "line 7" in shown[0] and "`import sims`" in shown[2]


@pytest.mark.parametrize("name", ["two words", "pig", "balance"])
def test_a_cell_refuses_a_name_that_is_no_word_or_is_taken(shell, name):
    balance.register_magic()
    with pytest.raises(balance.BalanceError, match=name):
        shell.run_cell_magic("game", name, GAME)


def test_the_design_example_runs_as_it_stands_from_any_folder(folder):
    shutil.copy(Path(__file__).parents[1] / "design_pig.txt", folder / "my pig.py")
    own, built_in = (balance.simulate(game, games=200, players=3) for game in ("my games/my pig.py", "pig"))
    assert own.equals(built_in)


def test_the_starter_is_a_sound_game(tmp_path):
    path = write_starter(tmp_path / "new" / "race.py")
    assert len(balance.check(path, players=2)) == 0
    assert "walks" in str(balance.replay(balance.simulate(path, games=1), 0))


@pytest.mark.parametrize("name", ["game.py", "game", "table.txt", "game.py/inside.py"])
def test_the_starter_never_overwrites(folder, name):
    with pytest.raises(balance.BalanceError):
        write_starter(folder / name)
    assert {path.name: path.read_text() for path in folder.iterdir()} == FILES


def test_tic_tac_toe_takes_at_most_fifty_lines():
    assert len(built_in_games()["tic_tac_toe"].read_text().splitlines()) <= 50


@pytest.mark.parametrize("use", ["LIMIT = GOAL", "def setup(state, rules, rng):\n    state.made = GOAL"])
def test_a_cell_that_uses_a_variable_of_the_notebook_is_told_why_it_fails(tmp_path, use):
    text = f"{SOUND.replace('def setup', 'def _deal')}\n{use}"
    with pytest.raises(balance.GameError, match="can't see the notebook's variables"):
        balance.simulate(load_source(tmp_path / "bids.py", text), games=1)


def test_what_a_library_reads_as_it_is_imported_is_no_part_of_the_game(tmp_path, monkeypatch):
    library, folder = tmp_path / "library", tmp_path / "game"
    library.mkdir()
    folder.mkdir()
    (library / "settings.txt").write_text("1")
    (library / "a_library.py").write_text(f"with open({str(library / 'settings.txt')!r}) as file: file.read()")
    (folder / "game.py").write_text("import a_library")
    monkeypatch.syspath_prepend(library)
    first, second = Source(folder / "game.py"), Source(folder / "game.py")
    first.run()
    second.run()
    assert first.digest == second.digest
