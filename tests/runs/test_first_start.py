"""New processes: Ctrl-C in a first compile, a Numba that we don't know, and what a warm start leaves alone."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import balance
from sims.engine.compiler.interrupts import interrupts_held, take_interrupt

MAGPIE = str(Path(__file__).parents[1] / "everyday" / "games" / "magpie.py")
INTERRUPTED = """
import json, signal, sys, threading
import balance

signal.signal(signal.SIGINT, signal.default_int_handler)  # a test runner in the background may ignore it

def despite_ctrl_c(game):
    for attempt in range(1000):
        timer = threading.Timer(0.01 * 1.5**attempt, signal.raise_signal, [signal.SIGINT])
        try:
            try:
                timer.start()
                games = balance.simulate(game, games=200)
            finally:
                timer.cancel()
                timer.join()
            return attempt, games.to_json()
        except KeyboardInterrupt:
            continue

answers = [despite_ctrl_c(game) for game in sys.argv[1:]]
import numba
assert numba.njit(lambda n: sum([1.5] * n))(2) == 3
print(json.dumps(answers))
"""
OTHER_INSIDES = "del numba.core.codegen.JITCodeLibrary"
ANOTHER_NUMBA = """
import json, sys, warnings
import numba, numba.core.codegen
import balance

numba.__version__ = "0.99.0"
{change}
with warnings.catch_warnings(record=True) as said:
    try:
        answer = {call}.to_json()
    except balance.BalanceError as error:
        answer = [isinstance(error, balance.GameError), str(error)]
print(json.dumps([answer, [str(each.message) for each in said]]))
"""


def answer_of(program, *arguments, cache=None):
    environment = os.environ | ({"TABLETOP_BALANCE_CACHE": str(cache)} if cache else {})
    command = [sys.executable, "-W", "error::UserWarning" if arguments else "default::UserWarning", "-c", program]
    done = subprocess.run([*command, *arguments], env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def on_another_numba(cache, change="", call='balance.simulate("pig", games=200)'):
    return answer_of(ANOTHER_NUMBA.format(change=change, call=call), cache=cache)


def rows(game):
    return balance.simulate(game, games=200).to_json()


@pytest.mark.parametrize("has_safe_place", [True, False])
def test_ctrl_c_waits_for_a_safe_place_and_is_never_lost(has_safe_place):
    steps, before = [], signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), interrupts_held():
            with interrupts_held():
                signal.raise_signal(signal.SIGINT)
            steps.append("delicate")
            if has_safe_place:
                take_interrupt()
            steps.append("the rest")
    finally:
        assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert steps == ["delicate", "the rest"][: 2 - has_safe_place]


@pytest.mark.slow
def test_ctrl_c_at_any_moment_of_a_first_compile_harms_nothing(tmp_path):
    (stops, pig), (_, magpie) = answer_of(INTERRUPTED, "pig", MAGPIE, cache=tmp_path)
    assert stops > 0
    assert [pig, magpie] == [rows("pig"), rows(MAGPIE)]


@pytest.mark.slow
def test_a_new_numba_that_still_fits_is_used_in_full(tmp_path):
    assert on_another_numba(tmp_path) == [rows("pig"), []]
    assert list(tmp_path.glob("*.bin"))


@pytest.mark.slow
def test_a_numba_with_other_insides_gives_the_same_rows_by_its_public_parts(tmp_path):
    played, said = on_another_numba(tmp_path, OTHER_INSIDES)
    assert played == rows("pig")
    assert len(said) == 1 and "Numba 0.99.0" in said[0]


@pytest.mark.slow
def test_a_numba_with_other_insides_solves_a_game(tmp_path):
    solved, _ = on_another_numba(tmp_path, OTHER_INSIDES, 'balance.solve("tic_tac_toe")')
    assert solved == balance.solve("tic_tac_toe").to_json()


@pytest.mark.slow
def test_a_numba_that_cannot_be_used_is_not_blamed_on_the_game(tmp_path):
    change = "import numba.extending; del numba.extending.register_model"
    (is_game_error, message), _ = on_another_numba(tmp_path, change)
    assert not is_game_error
    assert "Numba 0.99.0. Nothing is wrong with your game" in message


def test_a_warm_start_imports_only_what_a_run_needs():
    rows("pig")
    program = "import balance, json, sys; balance.simulate('pig', games=200); print(json.dumps(list(sys.modules)))"
    unwanted = {"scipy", "matplotlib", "ipywidgets", "balance.learning", "balance.playtests", "balance.experiments"}
    unwanted |= {"sims.engine.checker", "sims.engine.lowering.translation", "tqdm"}
    unwanted |= {"sims.engine.contract.secrecy", "sims.engine.runtime.interpreted.hosting"}
    assert not set(answer_of(program)) & (unwanted | (set() if sys.platform == "win32" else {"numba"}))
