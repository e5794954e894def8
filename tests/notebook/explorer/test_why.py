"""The tabs that say why: cards, roles, and how a game unfolds."""

from pathlib import Path

import pytest

import balance
from balance.experiments.result_info import result_frame
from balance.notebook.explorer.board import Board
from balance.notebook.explorer.tabs import cards
from balance.runs.spec import Plan

ROOT = Path(__file__).parents[3]
REGATTA = ROOT / "examples" / "sky_regatta" / "sky_regatta.py"
CIDER = ROOT / "tests" / "everyday" / "games" / "cider_press.py"


def test_the_tabs_have_titles_and_a_game_without_cards_has_none_for_them(opened):
    own = ["Seats", "Length and scores", "Play", "Sweep", "Tune", "Mend", "Exploits"]
    assert opened("pig", games=20).titles == [*own, "How it unfolds", "This game", "Replay"]


def test_fair_prices_are_listed_and_go_on_the_controls(opened, monkeypatch):
    names = "card", "taken", "worth", "low", "high", "verdict", "price", "fair_price"
    rows = [
        ("Cask", 0.9, 0.2, 0.15, 0.25, "too cheap", 5, 7.0),
        ("Jug", 0.4, 0.02, -0.01, 0.05, "ordinary", 3, 3.0),
        ("Goat", 0.1, -0.1, -0.15, -0.05, "too dear", 2, 1.0),
        ("Ladder", 0.1, -0.2, -0.25, -0.15, "too dear", 3, float("nan")),
    ]
    attrs, asked = Plan.of(CIDER, {}).attrs(), []
    table = result_frame([{"players": 2, **dict(zip(names, row, strict=True))} for row in rows], attrs)
    table.attrs["scored"] = False
    monkeypatch.setattr(cards, "card_values", lambda *given, **run: asked.append((*given[1:], run["bots"])) or table)
    monkeypatch.setattr(Board, "_answer", lambda *given: iter(()))  # the verdict would compile the game
    page = opened(CIDER)
    page.open_tab("Cards")
    page["Value the cards"].click()
    assert asked == [("cost", "quick", None)] and page.charts()[0].startswith("Too cheap: Cask.")
    assert "Cask 20 (15 to 25) 90 5 7 too cheap" in page.text("drawing")
    next(each for each in page.all("button") if each.description.startswith("Try")).click()
    assert page.explorer.rules == {"cask_cost": {2: 7}, "CARDS.Goat.cost": {2: 1}} and page["cask_cost"].value == 7


def test_roles_are_shown_against_each_other_and_by_seat(opened):
    page = opened(REGATTA)
    page.open_tab("This game")
    by_seat = balance.plot.role_advantage(balance.role_advantage(page.explorer.frame, by="seat"))
    assert page.charts()[1:] == [by_seat.get_label()]


@pytest.mark.slow
def test_the_arc_is_that_of_turns_with_the_settings_on_show(opened):
    page = opened("pig", rules={"target": 30})
    page.open_tab("How it unfolds")
    page["Follow the games"].click()
    decisions = balance.turns("pig", rules={"target": 30})
    views = "causes", "chance", "lead", "moves", "options"
    assert page.charts() == [balance.plot.turns(decisions, show=view).get_label() for view in views]
    page["target"] = 40
    assert "other rules" in page.text("doubt")
