"""Fiesta's two models of the players, and the exact solver of one of them."""

import itertools
import math
from dataclasses import asdict

import numpy as np
import pytest

from sims.engine.checked_play import play_compiled
from sims.engine.contract.loading import load_game
from sims.engine.runtime.jobs import Batch
from sims.engine.runtime.results import outputs
from sims.errors import BalanceError
from sims.games.fiesta.calibration import RIGHT_SHARE_BY_DRIFT
from sims.games.fiesta.exact import fewest_bones, nearest_bones, odds_by_bones, solve
from sims.games.fiesta.parameters import reachable_accuracy

SURE = 4.5  # standard errors: a right model strays further in one comparison of 150,000


def played(players, games=6_000, seed=1, drift=None, **setting):
    game = load_game("fiesta")
    rules = game.make_rules(players, setting)
    if drift is not None:
        vars(rules)["drift"] = drift
    lines = play_compiled(game, Batch(rules, ("random",) * players, seed=seed, count=games))
    return {output.name: line for output, line in zip(outputs(game, players), lines, strict=True)}


def error_of(values):
    return values.std() / math.sqrt(len(values))


def assert_each_is_harder(runs):
    for easier, harder in itertools.pairwise(runs):
        for measure in ("right_share", "found_share"):
            fall = easier[measure] - harder[measure]
            assert fall.mean() > SURE * error_of(fall), measure


def brute_force(players, accuracy, golden_bones, misses_allowed, bone_misses_allowed):
    """Goes through every tally of wrong answers, and finds the best use of the bones among all sets of skulls."""
    means = np.zeros(4)
    for tally in itertools.combinations_with_replacement(range(players + 1), players):
        orders = math.factorial(players) / math.prod(math.factorial(tally.count(wrong)) for wrong in set(tally))
        chance = orders * math.prod(
            math.comb(players, w) * (1 - accuracy) ** w * accuracy ** (players - w) for w in tally
        )
        won = sum(wrong <= bone_misses_allowed for wrong in tally)
        needs = [max(wrong - misses_allowed, 0) for wrong in tally]
        sets = (closed for size in range(players + 1) for closed in itertools.combinations(needs, size))
        best = max((c for c in sets if sum(c) <= golden_bones + won), key=lambda c: (len(c), -sum(c)))
        means += chance * np.array([len(best) == players, len(best) / players, won, sum(best)])
    return means.tolist()


def scoring(accuracy, golden_bones, misses_allowed, bone_misses_allowed):
    return locals()


SETTINGS = [
    (4, scoring(0.7, 0, 1, 0)),
    (4, scoring(0.2, 24, 0, 0)),
    (4, scoring(1.0, 0, 3, 2)),
    (5, scoring(0.45, 3, 2, 1)),
    (5, scoring(0.9, 0, 0, 0)),
    (6, scoring(0.7, 2, 1, 0)),
    (6, scoring(0.35, 1, 4, 2)),
]


@pytest.mark.parametrize(
    ("players", "all_found", "found_share"), [(4, 0.449904, 0.773459), (6, 0.203677, 0.739324), (8, 0.029896, 0.641555)]
)
def test_the_solver_gives_the_known_values(players, all_found, found_share):
    odds = solve(players)
    assert (odds.all_found, odds.found_share) == pytest.approx((all_found, found_share), abs=5e-7)


@pytest.mark.parametrize(("players", "setting"), SETTINGS)
def test_the_solver_agrees_with_brute_force(players, setting):
    assert list(asdict(solve(players, **setting)).values()) == pytest.approx(brute_force(players, **setting), abs=1e-12)


@pytest.mark.parametrize(("players", "setting"), [*SETTINGS, (7, scoring(0.8, 3, 1, 1)), (8, scoring(0.7, 4, 1, 0))])
def test_the_independent_model_agrees_with_the_solver(players, setting):
    run = played(players, 100_000, model="independent", **setting)
    for measure, exact in {**asdict(solve(players, **setting)), "right_share": setting["accuracy"]}.items():
        assert run[measure].mean() == pytest.approx(exact, abs=SURE * error_of(run[measure]) + 1e-9), measure


def test_six_players_need_four_bones_to_match_four_players_and_five_come_nearest_with_two():
    target = solve(4).all_found
    assert [nearest_bones(odds_by_bones(players), target) for players in (4, 5, 6)] == [0, 2, 4]


def test_a_threshold_is_the_fewest_bones_that_reach_it():
    odds = odds_by_bones(8)
    bones = fewest_bones(odds, 0.9, measure="found_share")
    assert odds[bones - 1].found_share < 0.9 <= odds[bones].found_share
    assert fewest_bones(odds_by_bones(8, accuracy=0.2), 0.5) is None
    assert fewest_bones(odds_by_bones(4), 1) == nearest_bones(odds_by_bones(4), 1) == 12  # 3 for each of 4 skulls


@pytest.mark.parametrize(
    "setting", [{"players": 3}, {"accuracy": 1.1}, {"golden_bones": -1}, {"misses_allowed": 6}, {"misses_allowed": 1.5}]
)
def test_the_solver_refuses_what_is_no_game(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        solve(**{"players": 6, **setting})


def test_the_independent_model_ignores_the_other_parameters():
    others = {"level": 2, "words": 2, "cards_shown": 12, "deck": "beginner", "novices": 1}
    assert (played(6, model="independent")["found"] == played(6, model="independent", **others)["found"]).all()


@pytest.mark.parametrize("accuracy", np.linspace(*reachable_accuracy(), 14).round(3).tolist())
def test_accuracy_comes_back_as_right_share_at_four_players(accuracy):
    shares = played(4, 20_000, accuracy=accuracy)["right_share"]
    assert SURE * error_of(shares) < 0.01
    assert shares.mean() == pytest.approx(accuracy, abs=0.01)


def test_the_chain_refuses_an_accuracy_just_beyond_its_range():
    lowest, highest = reachable_accuracy()
    with pytest.raises(BalanceError, match=f"{lowest} to {highest}"):
        played(4, accuracy=highest + 0.001)


@pytest.mark.parametrize(("drift", "share"), RIGHT_SHARE_BY_DRIFT)
def test_the_calibration_table_is_what_the_simulator_gives(drift, share):
    """If this fails after a change to the chain model, run scripts/calibrate_fiesta.py."""
    shares = played(4, 10_000, drift=drift)["right_share"]
    assert shares.mean() == pytest.approx(share, abs=SURE * error_of(shares))


@pytest.mark.parametrize("players", [4, 6, 8])
class TestTheChain:
    def test_a_higher_level_is_harder(self, players):
        assert_each_is_harder([played(players, level=level) for level in range(4)])

    def test_more_words_are_harder(self, players):
        assert_each_is_harder([played(players, words=words) for words in range(1, players + 1)])

    def test_the_beginner_deck_is_easier(self, players):
        assert_each_is_harder([played(players, deck=deck) for deck in ("beginner", "full")])

    def test_fewer_cards_shown_are_easier(self, players):
        assert_each_is_harder([played(players, cards_shown=cards) for cards in range(players, 13, 2)])

    def test_novices_make_a_level_easier(self, players):
        assert_each_is_harder([played(players, level=3, novices=novices) for novices in (players, 2, 0)])

    def test_remembering_the_erased_words_helps(self, players):
        assert_each_is_harder([played(players, losing_track=rate) for rate in (0, 1, 10)])

    def test_answers_on_a_skull_are_correlated(self, players):
        run = played(players)
        if_independent = players * run["right_share"].mean() ** players
        assert run["bones_won"].mean() > if_independent + SURE * error_of(run["bones_won"])


def test_a_table_of_novices_plays_level_three_as_level_zero():
    assert (played(6, level=3, novices=6)["right_share"] == played(6)["right_share"]).all()


def test_eight_players_find_the_chain_hard_but_not_hopeless():
    assert 0.03 < played(8)["all_found"].mean() < played(4)["all_found"].mean() / 2


@pytest.mark.parametrize("model", ["chain", "independent"])
def test_another_bone_leaves_the_answers_alone_and_never_loses_a_game(model):
    fewer, more = (played(6, model=model, golden_bones=bones) for bones in (2, 3))
    assert (fewer["right_share"] == more["right_share"]).all()
    assert set(more["found"] - fewer["found"]) == {0, 1}
    assert (more["bones_spent"] <= 3 + more["bones_won"]).all()
