from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from balance.experiments.tallying import tallies
from balance.runs.chunks import batch_of
from balance.runs.spec import MOST_GAMES, Plan
from balance.runs.storage.parts import write_part
from balance.runs.workers import Workers
from sims.engine.checked_play import play_compiled
from sims.engine.runtime.batches import play_interpreted


@pytest.fixture(scope="module")
def run():
    return Plan.of("pig", {"games": 20}).runs()[0]


@pytest.mark.parametrize("edge", [2**31, 2**32, MOST_GAMES])
def test_games_with_large_numbers_are_those_that_plain_python_plays(run, edge):
    batch = batch_of(run, edge - 5, 10)
    assert np.array_equal(play_compiled(run.game, batch), play_interpreted(run.game, batch))


def test_games_do_not_repeat_after_four_billion(run):
    early, late = (play_compiled(run.game, batch_of(run, first, 20)) for first in (0, 2**32))
    assert (early != late).any(axis=0).all()


def test_a_tally_counts_beyond_four_billion_games(run):
    with Workers() as workers:
        (small,) = tallies(workers, [replace(run, games=1001)])
    large = small
    for _ in range(30):
        large += large
    assert large.games == large.counts["length"].count == 1001 * 2**30
    for measure in ("win_1", "length", "length_p50"):
        assert large.interval(measure).estimate == small.interval(measure).estimate
        assert large.interval(measure).high - large.interval(measure).low < 0.001


def test_a_part_keeps_game_numbers_beyond_four_billion(tmp_path):
    numbers = range(2**32 - 1, 2**32 + 2)
    write_part(tmp_path, 2, pd.DataFrame({"length": 1}, index=numbers))
    assert list(pd.read_parquet(tmp_path)["game"]) == list(numbers)
