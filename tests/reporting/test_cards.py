"""A report's sections on cards, and on how a game unfolds."""

from dataclasses import replace
from pathlib import Path

import pytest

from balance.findings.runner import EFFORTS
from tests.reporting.conftest import QUICK

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cards")]
REGATTA = Path(__file__).parents[2] / "examples/sky_regatta/sky_regatta.py"


@pytest.fixture
def report(written, monkeypatch):
    monkeypatch.setitem(EFFORTS, "quick", replace(EFFORTS["quick"], seconds=4, looking=QUICK.looking))
    return written(REGATTA, players=4, games=10_000, bots="heuristic")


def test_the_card_that_is_too_cheap_gets_its_fair_price_as_the_change(report):
    (card,) = report.on("card_too_cheap")
    price = report.data["changes"][0]["rules"]["cards.Storm Kite.cost"]
    assert f"“Storm Kite” is too cheap: it costs 2; try {price}." in card["text"] and price > 4
    assert "“Storm Kite” is too strong" in " ".join(report.first["wrong"])
    assert len(report.on("move_dominant")) == 1


def test_no_card_is_called_dead_weight(report):
    assert "dead weight" not in report.markdown
    assert len(report.section("cards")["tables"][0]["rows"]) == 12


def test_a_report_shows_what_decides_a_game_and_the_factions_by_seat(report):
    assert {"decided_by", "settled_by_chance"} <= {each["topic"] for each in report.section("unfolding")["findings"]}
    assert len(report.section("unfolding")["charts"]) == 2
    assert any(" in seat " in chart["alt"] for chart in report.section("roles")["charts"])
