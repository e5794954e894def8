"""The benchmarks' C programs share no code with the engine, so the same games from both vouch for each."""

import numpy as np
import pytest

import balance
from benchmarks import twins


@pytest.mark.parametrize(
    ("game", "bots", "games"),
    [("connect_four", "random", 20_000), ("connect_four", "mcts:1000", 30), ("campo4", "mcts:100", 12)],
)
def test_a_twin_in_c_plays_the_same_games(game, bots, games):
    if twins.library_of(game) is None:
        pytest.skip("it needs a C compiler, AVX2 and BMI2")
    ours, theirs = balance.simulate(game, bots=bots, games=games, seed=5), twins.play(game, bots, games, seed=5)
    np.testing.assert_array_equal(ours["length"], theirs.lengths)
    np.testing.assert_array_equal(ours["win_1"], theirs.first_shares)
