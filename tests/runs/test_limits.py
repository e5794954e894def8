"""No wait is silent, and no limit is told in Python's or NumPy's words."""

import re
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

import balance
import sims
from balance.cli import jobs, main, output
from balance.cli.values import rule_values, vary_values
from balance.experiments import tables
from balance.learning import surveying
from balance.learning.solving import solution
from balance.learning.solving.pairing.bot import Pairing
from balance.learning.solving.pairing.relations import Moves, score_effects, score_unit
from balance.learning.solving.pairing.trials import Arena
from balance.runs import check, memory, progress, spec, start, workers
from balance.runs.storage import load, record
from sims.engine.checked_play import fault_met
from sims.engine.compiler.numba_versions import compile_program
from sims.engine.contract.loading import load_game

GAME = """
import sims

PLAYERS = range(2, 3)
CARDS = sims.Cards("cards.csv")

class Rules(sims.Rules):
    cards: sims.Cards = CARDS
    parts: int = sims.printed(2, low=0, high=5, doc="Parts")

class State(sims.State):
    moves: int

def turn(state, rules):
    return sims.OVER if state.moves > 3 else min(state.moves, 1)

def moves(state, rules, legal):
    legal.add(0)

def play(state, rules, move, rng):
    state.moves += 6 // rules.parts

def score(state, rules, seat):
    return seat
"""
SCORED = """
import sims

PLAYERS = range(2, 3)

class Rules(sims.Rules):
    parts: int = sims.printed(2, low=0, high=9, doc="Parts")

class State(sims.State):
    moves: int
    points: sims.PerSeat[int]

def turn(state, rules):
    return sims.OVER if state.moves > 3 + rules.parts else state.moves % 2

def moves(state, rules, legal):
    for move in range(3):
        legal.add(move)

def play(state, rules, move, rng):
    state.points[state.moves % 2] += move
    state.moves += 1

def score(state, rules, seat):
    return state.points[seat] * {unit}
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "cards.csv").write_text("Name,Cost\nE=mc2,1\nE,2\n")
    (tmp_path / "split.py").write_text(GAME)
    return tmp_path / "split.py"


@pytest.mark.parametrize("call", [balance.simulate, balance.estimate, balance.seat_advantage])
def test_months_of_search_are_refused_at_once(call):
    with pytest.raises(balance.BalanceError, match=r"would take about .* use record"):
        call("connect_four", bots="mcts:10000000", games=100_000)


def test_a_bar_shows_itself_while_nothing_is_counted(monkeypatch):
    said, heard = [], threading.Event()
    monkeypatch.setattr(progress, "in_notebook", lambda: True)
    monkeypatch.setattr(progress, "_under_the_cell", lambda: lambda done, words: (said.append(words), heard.set()))
    with progress.waiting("Checking"):
        assert heard.wait(60)
    assert re.fullmatch(r"Checking, \d+ s", said[0])
    assert said[-1] == ""


@pytest.mark.slow
def test_a_fault_names_the_rules_that_bring_it_about(game):
    with pytest.raises(balance.GameError, match=re.escape("rules={'parts': 0}")):
        balance.sweep(game, {"parts": [0]}, games=10, bots="mcts:2")


@pytest.mark.slow
@pytest.mark.parametrize("call", [balance.learn, balance.turns, balance.solve, balance.find_exploits])
def test_a_fault_in_any_kind_of_play_names_its_line_and_rules(tmp_path, call):
    late = "state.moves += 1 if rules.parts < 5 or state.moves < 3 else 6 // (rules.parts - 5)"
    (path := tmp_path / "late.py").write_text(SCORED.format(unit=1).replace("state.moves += 1", late))
    with pytest.raises(balance.GameError, match=r"(?s)late.py, line \d+.*6 //.*2 players.*rules=\{'parts': 5\}"):
        call(path, rules={"parts": 5})


@pytest.mark.slow
def test_a_fault_that_only_good_play_meets_names_its_line(tmp_path):
    greedy = "state.moves += 1 if state.points[0] < 20 else 6 // (rules.parts - 9)"  # ten moves of 2: one in 59,049
    text = SCORED.format(unit=1).replace("3 + rules.parts", "2 * rules.parts").replace("state.moves += 1", greedy)
    (path := tmp_path / "greedy.py").write_text(text)
    game = load_game(path)
    rules = game.make_rules(2, {"parts": 9})
    assert re.search(r"(?s)6 //.*mcts", str(fault_met(game, rules, ZeroDivisionError(), "A learning bot met it.")))


@pytest.mark.slow
def test_a_score_that_needs_the_end_of_the_game_is_no_fault_to_look_for(scored, monkeypatch):
    monkeypatch.setattr(surveying, "fault_met", lambda *args: pytest.fail("It looked for a line."))
    run = spec.Plan.of(scored("(1 // (state.moves > 5))"), {}).run(2, games=1)
    with workers.Workers() as threads:
        assert not surveying.survey_of(run, threads, 100, 10).leads


def test_a_refusal_to_average_names_the_rules_that_bring_it_about(scored):
    with pytest.raises(balance.BalanceError, match=r"score_1 reaches .*rules=\{'parts': 5\}"):
        balance.sweep(scored("(1e200 if rules.parts == 5 else 1)"), {"parts": [2, 5]}, games=50)


@pytest.fixture
def scored(tmp_path):
    def in_units(unit):
        (path := tmp_path / f"scored{len(list(tmp_path.iterdir()))}.py").write_text(SCORED.format(unit=unit))
        return path

    return in_units


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_huge_scores_are_followed_turn_by_turn(scored):
    small, huge = (balance.turns(scored(unit), games=50)["lead_1"] for unit in (1.0, 2.0**300))
    assert small.any()
    assert (huge == small.astype(float) * 2.0**300).all()


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_effects_of_moves_do_not_depend_on_the_unit_of_score(scored):
    def effects(unit):
        run = spec.Plan.of(scored(unit), {}).run(2, games=1)
        played = Arena(run, run.game, 0).play(Pairing(), 200, turns=2000)
        return np.hstack([each.ravel() for each in score_effects(Moves.of(played), played, score_unit(played))])

    usual = effects(1.0)
    assert usual.any()
    assert np.array_equal(usual, effects(2.0**300))


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("call", [balance.learn, balance.turns, balance.find_exploits])
def test_scores_that_cannot_be_averaged_are_refused_before_anything_is_learned(scored, call):
    with pytest.raises(balance.BalanceError, match=r"in score reaches .*e\+200"):
        call(scored(1e200))


def test_a_flag_can_name_a_card_with_an_equals_sign(game):
    loaded = load_game(game)
    assert vary_values(loaded, ["cards.E=mc2.cost=1,2", "cards.E.cost"]) == {
        "cards.E=mc2.cost": [1, 2],
        "cards.E.cost": None,
    }
    assert vary_values(loaded, ["cards.E=mc2.cost"]) == {"cards.E=mc2.cost": None}
    assert rule_values(loaded, ["cards.E=mc2.cost=3"], "--set") == {"cards.E=mc2.cost": 3}
    with pytest.raises(balance.BalanceError, match=r"Did you mean 'cards\.E=mc2\.cost'"):
        vary_values(loaded, ["cards.E=mc2.cots=1,2"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("games", [4, 5000])
@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1e200, 2e200], r"reaches 2e\+200"),
        ([1e200, -1e200], "reaches"),
        ([np.inf, 1], "is inf"),
        ([np.inf, -np.inf], "is inf"),
    ],
)
def test_a_column_that_cannot_be_averaged_is_named(values, message, games):
    with pytest.raises(balance.BalanceError, match=f"gold {message}"):
        balance.summary(pd.DataFrame({"players": 2, "gold": values * games}))


def test_a_huge_array_is_refused():
    with pytest.raises(balance.BalanceError, match="1,000,000,000,000 cells are too many"):
        sims.array(10**6, 10**6)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a process's limits")
def test_a_limit_on_the_process_counts_as_the_memory_that_there_is(monkeypatch):
    import psutil

    monkeypatch.setattr(psutil.Process, "rlimit", lambda self, kind: (self.memory_info().vms + 10**8,) * 2)
    assert memory.free_memory() <= 2 * 10**8
    with pytest.raises(balance.BalanceError, match="GB is free"):
        balance.simulate("pig", games=10**7)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a process's limits")
def test_a_compile_that_a_limit_would_kill_is_not_begun(monkeypatch):
    import psutil

    monkeypatch.setattr("resource.getrlimit", lambda kind: (psutil.Process().memory_info().vms + 10**7,) * 2)
    with pytest.raises(MemoryError):
        compile_program(lambda: 0, "()")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to a process's limits")
def test_a_limit_too_low_to_start_under_is_one_sentence():
    command = ["sh", "-c", 'ulimit -v 250000; exec "$0" -m balance list-games', sys.executable]
    said = subprocess.run(command, capture_output=True, text=True).stderr
    assert re.fullmatch(r"There isn't enough memory to start: .* only 256 MB\..*\n", said)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to a process's limits")
def test_scipy_is_not_loaded_where_it_would_wait_for_memory_for_ever():
    program = """
import psutil, resource
resource.setrlimit(resource.RLIMIT_AS, (1900 * 10**6, resource.RLIM_INFINITY))
import balance, pandas
games, summary = pandas.DataFrame({"players": 2, "gold": [1.5, 2, 4]}), balance.summary  # a compile would load SciPy
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 60 * 10**6, resource.RLIM_INFINITY))
summary(games)
"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120).stderr
    assert "There isn't enough memory to load SciPy" in said


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: balance.simulate("pig", games=10), MemoryError("Unable to allocate")),
        (lambda: balance.sweep("pig", {"target": [20]}, games=10), RuntimeError("can't start new thread")),
        (lambda: balance.compare("pig", {}, {"target": 20}), ImportError("x.so: failed to map segment")),
        (lambda: balance.tournament("pig", bots=["random", "mcts:2"], games=10), MemoryError()),
    ],
)
def test_running_out_of_memory_all_the_same_is_said_plainly(monkeypatch, call, error):
    def fail(*ignored):
        raise error

    monkeypatch.setattr(workers.Pool, "submit", fail)
    with pytest.raises(balance.BalanceError, match="isn't enough memory"):
        call()


@pytest.mark.parametrize(
    ("module", "slow_part", "call", "words"),
    [
        (start, "table_of", lambda folder: balance.start("pig"), "Getting the game ready"),
        (spec, "default_games", lambda folder: balance.simulate("pig"), "Getting the game ready"),
        (solution, "as_compiled", lambda folder: balance.solve("tic_tac_toe"), "Getting the game ready"),
        (check, "_problems", lambda folder: main(["check", "tic_tac_toe"]), "Checking the game"),
        (jobs, "replay_of", lambda folder: main(["replay", "pig", "0"]), "Playing the game"),
        (load, "intact_content", balance.load, "Reading the recording"),
        (record, "intact_content", lambda folder: balance.record("pig", folder, games=10), "Reading the recording"),
        (tables, "tables_of", balance.summary, "Adding up the games"),
        (output, "csv_text", lambda folder: main(["summary", str(folder), "--format", "csv"]), "Writing the rows"),
    ],
)
def test_work_that_plays_no_game_shows_a_clock(monkeypatch, tmp_path, module, slow_part, call, words):
    heard, quick = threading.Event(), getattr(module, slow_part)
    balance.record("pig", tmp_path, games=10)
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(progress, "in_notebook", lambda: True)
    monkeypatch.setattr(progress, "_under_the_cell", lambda: lambda done, said: said.startswith(words) and heard.set())
    monkeypatch.setattr(module, slow_part, lambda *args, **named: heard.wait(60) and quick(*args, **named))
    call(tmp_path)
    assert heard.is_set()
