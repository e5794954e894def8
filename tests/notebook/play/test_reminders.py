"""What the table says beside the state."""

from pathlib import Path

import pytest

from balance.notebook.play import hints
from balance.notebook.play.match import Match
from balance.notebook.play.reminders import may_be_rivals
from balance.runs.spec import Plan

CIDER = Path(__file__).parents[2] / "everyday" / "games" / "cider_press.py"


def opening(game, players):
    return Match(Plan.of(game, {}).run(players, games=1), frozenset({0}), 0)


@pytest.mark.slow
def test_the_cards_numbers_are_those_of_the_rules_in_play(seated):
    said = seated(CIDER, rules={"cask_cost": 7, "CARDS.Jug.money": 5}).text("cards")
    assert "Cask cost 7," in said and "Jug cost 3, money 5" in said


@pytest.mark.parametrize(("labels", "is_said"), [(["1", "2"], True), (["2", "None"], True), (["0", "1"], False)])
def test_numbers_that_may_be_rivals_are_explained(labels, is_said):
    assert bool(may_be_rivals(opening("pig", 3).position, labels)) == is_said


def test_a_click_is_answered_before_the_next_picture_is_worked_out(seated):
    table, said = seated("tic_tac_toe"), []
    table["status"].observe(lambda change: said.append(change.new), "value")
    first = table.options[0]
    table.choose(first)
    assert f"You chose: {first}" in said[0]


def test_a_compile_does_not_use_up_a_hints_time(monkeypatch):
    clock, real = [0.0], hints.Adviser.outcomes
    monkeypatch.setattr(hints, "time", type("Clock", (), {"monotonic": lambda: clock[0]}))
    monkeypatch.setattr(hints, "MOST_GAMES", 40)
    monkeypatch.setattr(hints.Adviser, "outcomes", lambda *given: clock.insert(0, 60.0) or real(*given))
    assert len(list(hints.hints(opening("tic_tac_toe", 2)))) == 2
