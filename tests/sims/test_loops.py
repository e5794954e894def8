"""Random games have two loops of their own, one of them for the default rules. All must play the same games."""

from dataclasses import replace

import numpy as np
import pytest

import balance
from sims.engine.checked_play import play_compiled
from sims.engine.contract.loading import load_game
from sims.engine.runtime.jobs import Batch


def assert_loops_agree(game, rules):
    batch = Batch(rules, ("random",) * rules.players, seed=3, first=11, count=300)
    fast, general = play_compiled(game, batch), play_compiled(game, replace(batch, feel=True))
    np.testing.assert_array_equal(fast, general[: len(fast)])


@pytest.mark.parametrize("name", balance.list_games()["game"])
def test_the_loop_for_default_rules_plays_the_same_games(name):
    game = load_game(name)
    for players in game.players:
        assert_loops_agree(game, game.make_rules(players))


@pytest.mark.parametrize(
    "change", [{"size": 7}, {"komi": 0.5}, {"pie_rule": True}, {"contact": "diagonal"}, {"random_opening": 11}]
)
def test_one_changed_rule_is_never_played_as_its_default(change):
    game = load_game("catrina")
    assert_loops_agree(game, game.make_rules(2, change))
