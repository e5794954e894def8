import numpy as np
import pytest

from balance.experiments.mending import aims
from balance.experiments.mending.tricks import Trial
from balance.stats.measures import TIES, Schema
from balance.stats.tally import Tally
from sims.engine.contract.loading import load_game
from sims.engine.runtime.results import outputs

SCHEMA = Schema.of_outputs(outputs(load_game("pig"), 2), [TIES])


def tally(wins=0, ties=0, losses=0, stalls=0, length=20.0):
    """Of seat 1's results."""
    first = np.repeat([1, 0.5, 0, np.nan], [wins, ties, losses, stalls])
    columns = {"win_1": first, "win_2": 1 - first, "finished": 1.0 - np.isnan(first)}
    return Tally.of(SCHEMA, dict.fromkeys(SCHEMA.quantities, np.full(len(first), length)) | columns)


@pytest.mark.parametrize(
    ("results", "pays"),
    [
        ({"wins": 520, "losses": 480}, None),
        ({"wins": 560, "losses": 440}, "gain"),
        ({"wins": 980, "losses": 20}, "forces"),
        ({"ties": 1000}, "forces"),
        ({"wins": 300, "losses": 600, "stalls": 100}, "stalls"),
    ],
)
def test_a_trick_pays_if_it_stalls_forces_a_result_or_gains(results, pays):
    assert Trial("trick", 0, tally(**results), tally(wins=500, losses=500)).pays == pays


@pytest.mark.parametrize(
    ("after", "broken"),
    [
        ({"wins": 450, "ties": 100, "losses": 450, "length": 24}, set()),
        ({"wins": 500, "losses": 500, "length": 26}, {"length"}),
        ({"wins": 500, "losses": 500, "length": 14}, {"length"}),
        ({"wins": 400, "ties": 200, "losses": 400}, {"ties"}),
        ({"wins": 490, "losses": 490, "stalls": 20}, {"stalls"}),
    ],
)
def test_a_mended_game_must_stay_itself(after, broken):
    kept = aims.staying_itself(tally(wins=700, ties=50, losses=250), {})
    assert {aim.topic for aim in kept if not aim.is_earned(tally(**after).interval(aim.measure))} == broken


@pytest.mark.parametrize(("length", "is_kept"), [(14, False), (16, True), (49, True), (51, False)])
def test_a_level_that_dawdles_may_be_hurried_to_the_usual_length(length, is_kept):
    kept = aims.staying_itself(tally(wins=500, losses=500, length=40), {}, usual=20)
    after = tally(wins=500, losses=500, length=length)
    assert all(aim.is_earned(after.interval(aim.measure)) for aim in kept) == is_kept


@pytest.mark.parametrize(
    ("before", "after", "is_kept"), [(80, 80, False), (80, 31, False), (80, 29, True), (36, 40, True)]
)
def test_a_strategy_that_dragged_the_game_out_must_stop(before, after, is_kept):
    assert aims.no_drag(before, usual=20).is_earned(tally(wins=9, length=after).interval("length")) == is_kept
