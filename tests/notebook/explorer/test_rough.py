"""While a game is compiled, the explorer answers from the first rows of the same run."""

import threading
import time
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance.notebook.explorer import board, rough
from tests.notebook.driving import PATIENCE, wait_until_idle

pytestmark = pytest.mark.xdist_group("dash")
MAGPIE = Path(__file__).parents[2] / "everyday" / "games" / "magpie.py"


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """As on a quick machine, and in a new process."""
    monkeypatch.setattr(rough, "SECONDS_FOR_ENOUGH", PATIENCE)
    monkeypatch.setattr(rough, "_compiles", {})


@pytest.fixture
def let_compile(monkeypatch):
    allowed, real = threading.Event(), rough.compiled
    monkeypatch.setattr(rough, "compiled", lambda *what: allowed.wait(PATIENCE) and real(*what))
    yield allowed.set
    allowed.set()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_controls_answer_roughly_and_can_stop_while_a_compile_is_under_way(opened, dash, let_compile):
    page = opened(dash, games=100, background=True)
    until(page.charts)
    assert "Provisional A rough answer while the game is compiled" in page.text("verdict")
    page["goal"] = 1
    until(lambda: page.charts()[0].startswith("Seat 1 is favoured: it wins 100"))
    page["Stop"].click()
    assert "Stopped" in page.text("verdict")
    let_compile()
    page["Go on"].click()
    wait_until_idle()
    assert "100 games" in page.text("verdict") and "Provisional" not in page.text("verdict") + page.text("drawing")


@pytest.mark.parametrize("game", [None, pytest.param(MAGPIE, marks=pytest.mark.slow)], ids=["hooks", "script"])
def test_the_rough_rows_are_the_first_rows_of_the_final_frame(opened, dash, monkeypatch, game):
    stages, real = [], board.verdict
    monkeypatch.setattr(board, "verdict", lambda stage: stages.append(stage) or real(stage))
    final = opened(game or dash, games=100, players=3, seed=7).explorer.frame
    assert stages[0].is_rough and len(stages[0].frame) >= rough.ENOUGH_GAMES and not stages[1].is_rough
    pd.testing.assert_frame_equal(stages[0].frame, final.head(len(stages[0].frame)))
    pd.testing.assert_frame_equal(final, balance.simulate(game or dash, games=100, players=3, seed=7))


def test_a_game_that_fails_gets_the_checks_message_and_no_rough_chart(opened, dash):
    dash.write_text(dash.read_text().replace("return state.place[seat]", "return state.place[seat + 9]"))
    page = opened(dash)
    assert "dash.py, line" in page.text("verdict") and not page.charts()
