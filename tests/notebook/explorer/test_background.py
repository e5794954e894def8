"""Work is called off, and never drawn once it is outdated."""

import subprocess
import sys
import threading
from pathlib import Path

import ipywidgets as widgets
import pytest
from ipywidgets.widgets.widget import _instances

from balance.notebook.explorer import board
from balance.notebook.explorer.question import stages
from balance.notebook.widgets.background import Runner
from tests.notebook.driving import PATIENCE, explorer_threads, plain, wait_until_idle

ROOT = Path(__file__).parents[3]
ENDLESS = {"bots": "mcts:1000000", "games": 1000, "background": True}  # hours of work


def wait_for_workers():
    pause = threading.Event()
    for _ in range(PATIENCE * 100):
        if any(thread.name.startswith("balance_") for thread in explorer_threads()):
            return
        pause.wait(0.01)
    pytest.fail("No game was started.")


def test_a_result_that_was_ready_when_a_rule_changed_is_never_drawn(opened, monkeypatch):
    page = opened("catrina", background=True)
    wait_until_idle()
    ready, changed, real, seen = threading.Event(), threading.Event(), board.verdict, []

    def held_back(stage):
        words = real(stage)
        ready.set()
        assert changed.wait(PATIENCE)
        return words

    monkeypatch.setattr(board, "verdict", held_back)
    page["findings"].observe(lambda change: seen.append(plain(change.new)), "value")
    page["komi"] = -10
    assert ready.wait(PATIENCE)
    page["komi"] = 10
    assert "tb-outdated" in page["findings"]._dom_classes
    changed.set()
    wait_until_idle()
    assert seen and all(text.startswith("Seat 2 is favoured") for text in seen)
    assert page.charts()[0].startswith("Seat 2") and not page.all("outdated")


def test_a_change_calls_off_endless_work(opened):
    page = opened("connect_four", **ENDLESS)
    wait_for_workers()
    page["Bots"] = "random"
    wait_until_idle()
    assert "1,000 games, played by random bots" in page.text("verdict")


def test_the_verdict_can_be_stopped_and_taken_up_again(opened):
    page = opened("connect_four", **ENDLESS)
    wait_for_workers()
    page["Stop"].click()
    wait_until_idle()
    assert "Stopped" in page.text("verdict") and not page.all("outdated") and not page.all("Stop")
    page["Go on"].click()
    wait_for_workers()


@pytest.mark.slow
def test_a_bot_that_is_learning_shows_its_progress_and_can_be_stopped(opened):
    page, learning = opened("pig", rules={"target": 197}, background=True), threading.Event()
    wait_until_idle()
    (progress,) = (each for each in page["work"].children[0].children if isinstance(each, widgets.HTML))
    progress.observe(lambda change: "Learning" in change.new and learning.set(), "value")
    page["Bots"] = "learned"
    assert learning.wait(PATIENCE)
    page["Stop"].click()
    wait_until_idle()
    assert "Stopped" in page.text("verdict")


def test_a_search_goes_on_behind_another_tab_until_it_is_stopped(opened):
    page = opened("catrina", **ENDLESS)
    page.open_tab("Tune")
    page["Find"].click()
    page.open_tab("Seats")
    page["Bots"] = "random"
    page.open_tab("Tune")
    assert "Searching" in page.text("tab")
    page.all("Stop")[-1].click()
    wait_until_idle()
    assert "Searching" not in page.text("tab") and "press Find" in page.text("drawing")


@pytest.mark.parametrize("title", ["Length and scores", "Sweep", "This game", "Replay"])
def test_a_tab_that_waits_for_its_games_is_faded_or_says_so(opened, monkeypatch, title):
    page = opened("catrina", games=20)
    page.open_tab(title)
    monkeypatch.setattr(Runner, "start", lambda *job: None)  # as if the games took for ever
    page["komi"] = 3
    assert page["drawing"].value and page["drawing"] in page.all("outdated")
    page.open_tab("Seats")
    assert page.text("drawing") == "Playing…"


def test_closing_stops_the_threads_and_frees_the_widgets(opened):
    before = set(_instances)
    page = opened("connect_four", **ENDLESS)
    wait_for_workers()
    page.explorer.close()
    wait_until_idle()
    left = [each for key, each in _instances.items() if key not in before]
    assert not [each for each in left if isinstance(each, widgets.DOMWidget)]


def test_python_ends_cleanly_with_an_explorer_still_at_work():
    code = (
        f"import balance, {__name__} as tests\nbalance.explore('connect_four', **{ENDLESS})\ntests.wait_for_workers()"
    )
    ended = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_the_frame_is_the_final_one_even_while_games_are_being_played(opened):
    page = opened("pig", games=30_000, background=True)
    page["target"] = 20
    frame = page.explorer.frame
    assert (len(frame), frame.attrs["rules"]) == (30_000, {"target": 20})


def test_a_hidden_tab_keeps_nothing_from_earlier_rules(opened):
    page = opened("pig")
    seats = page["drawing"]
    page.open_tab("Replay")
    assert seats.value
    page["target"] = 20
    assert not seats.value


def test_a_fault_in_a_job_is_handed_over_and_the_next_job_runs():
    runner, seen = Runner(background=True), []
    runner.start((1 / 0 for _ in "1"), seen.append)
    wait_until_idle()
    runner.start([lambda: seen.append("next")], seen.append)
    wait_until_idle()
    assert isinstance(seen[0], ZeroDivisionError) and seen[1:] == ["next"]


@pytest.mark.parametrize("games", [1, 19, 200, 12_345, 100_000, 10**7])
def test_stages_start_small_and_end_on_the_games_asked_for(games):
    sizes = stages(games)
    assert sizes == sorted(set(sizes)) and sizes[-1] == games and min(games, 20) <= sizes[0] <= 1000
