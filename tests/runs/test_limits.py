"""No wait is silent, and no limit is told in Python's or NumPy's words."""

import re
import sys
import threading

import numpy as np
import pandas as pd
import pytest

import balance
import sims
from balance.cli.values import rule_values, vary_values
from balance.runs import memory, progress, spec, start, workers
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


def test_a_flag_can_name_a_card_with_an_equals_sign(game):
    loaded = load_game(game)
    assert vary_values(loaded, ["cards.E=mc2.cost=1,2", "cards.E.cost"]) == {
        "cards.E=mc2.cost": [1, 2],
        "cards.E.cost": None,
    }
    assert vary_values(loaded, ["cards.E=mc2.cost"]) == {"cards.E=mc2.cost": None}
    assert rule_values(loaded, ["cards.E=mc2.cost=3"], "--set") == {"cards.E=mc2.cost": 3}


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
    ("module", "slow_part", "call"),
    [
        (start, "table_of", lambda: balance.start("pig")),
        (spec, "default_games", lambda: balance.simulate("pig")),
    ],
)
def test_a_compile_before_any_game_is_played_shows_a_clock(monkeypatch, module, slow_part, call):
    said, heard, quick = [], threading.Event(), getattr(module, slow_part)
    monkeypatch.setattr(progress, "in_notebook", lambda: True)
    monkeypatch.setattr(progress, "_under_the_cell", lambda: lambda done, words: (said.append(words), heard.set()))
    monkeypatch.setattr(module, slow_part, lambda *args, **named: heard.wait(60) and quick(*args, **named))
    call()
    assert said[0].startswith("Getting the game ready")
