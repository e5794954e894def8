"""Reports train a bot and hunt for exploits, with no help from the game's file."""

from pathlib import Path

import pytest

from balance.findings.runner import EFFORTS
from tests.reporting.conftest import QUICK

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("verdicts")]
MARKET = Path(__file__).parent / "samples/market.py"


@pytest.fixture
def report(written, monkeypatch):
    monkeypatch.setitem(EFFORTS, "quick", QUICK)
    return written(MARKET, games=1500)


def test_the_levels_run_from_a_beginner_to_the_learned_bot(report):
    assert {"mcts:10", "greedy", "learned"} < set(report.data["settings"]["bots"])
    assert "#" not in report.verdict + report.data["key"]


def test_a_report_says_how_hard_it_hunted_and_what_the_best_answer_wins(report):
    (best,) = report.on("best_answer")
    assert best["low"] < 0.53  # the table takes gold already, and nothing is better
    assert "The hunt for exploits played" in " ".join(report.section("tricks")["notes"])
