"""Second opinions, with plain bots standing in for learned ones, each with a habit that is known."""

import itertools
from dataclasses import replace

import pytest

from balance.experiments.mending import panels
from balance.experiments.mending.aims import Aim
from balance.experiments.mending.levels import LEARNED
from balance.experiments.mending.sittings import Sitting
from balance.learning.budget import budget_of
from balance.runs.spec import FRESH, Plan

SECONDS = 2.0


@pytest.fixture
def opinions(monkeypatch):
    """Each bot's habit is a card's head start for one seat of Big Bazar, which is worth several games in 100."""

    def table(seat):
        run = Plan.of("big_bazar", {"rules": {f"head_start_{seat}": 1}}).run(3, games=1)
        return replace(run, first=FRESH)

    def heard(habits, bots=20, is_strong=True):
        seats = itertools.cycle(habits)
        first = Sitting(LEARNED, table(next(seats)), [Aim.around(f"win_{k}", 1 / 3, True) for k in (1, 2, 3)], 1e-6)
        monkeypatch.setattr(panels, "learned_bot", lambda *_, **__: "learned")
        monkeypatch.setattr(panels, "register", str)
        monkeypatch.setattr(panels, "strongest", lambda run, bots, budget: bots[is_strong])
        monkeypatch.setattr(panels, "learned_table", lambda *_: table(next(seats)))
        with budget_of(bots * SECONDS, "", {"progress": False}) as budget:
            first.play(10_000, budget)
            assert first.has_failed and panels.may_be_a_habit(first)
            return panels.second_opinions([first], {3: "plain"}, SECONDS, budget)

    return heard


def test_habits_that_differ_from_bot_to_bot_leave_the_rules_even(opinions):
    (panel,) = opinions([1, 2, 3])
    assert panel.bots >= panels.FEWEST_BOTS and panel.games == panel.bots * panels.GAMES_EACH
    assert all(check.is_earned for check in panel.checks())


def test_an_edge_that_every_bot_shows_is_the_games_own(opinions):
    (panel,) = opinions([1])
    assert panel.has_failed


@pytest.mark.parametrize("options", [{"bots": 3}, {"is_strong": False}])
def test_too_few_bots_or_weak_ones_give_no_opinion(opinions, options):
    assert opinions([1, 2, 3], **options) == []
