"""`playtests_needed` and `calibrate`."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import balance
from balance.experiments.playtests_needed import POWER, smallest_edge
from balance.text.wording import BalanceWarning
from tests.chance import least_rate

pytestmark = pytest.mark.filterwarnings("error::balance.text.wording.BalanceWarning")
INDEPENDENT = {"model": "independent"}


def power(players, edge, games):
    """Exactly, from what `seat_advantage` says of each number of wins. Each version is one such number."""
    wins = np.arange(games + 1)
    won = (np.arange(games) < wins[:, None]).ravel() * 1.0
    others = {f"win_{seat}": (1 - won) / (players - 1) for seat in range(2, players + 1)}
    frame = pd.DataFrame({"players": players, "version": wins.repeat(games), "win_1": won, **others})
    table = balance.seat_advantage(frame).query("seat == 1")
    shown = table["low"] > 1 / players if edge > 0 else table["high"] < 1 / players
    return stats.binom.pmf(wins, games, 1 / players + edge)[shown].sum()


@pytest.mark.parametrize(("players", "edge"), [(2, 0.1), (2, 0.2), (4, 0.2), (6, 0.3), (4, -0.15)])
def test_the_games_needed_show_the_edge_four_times_in_five_and_far_fewer_do_not(players, edge):
    games = balance.playtests_needed(players, edge)
    assert power(players, edge, games) >= POWER > power(players, edge, games * 3 // 4)


def test_a_seat_that_always_wins_needs_just_enough_games_for_its_interval():
    games = balance.playtests_needed(2, 0.5)
    assert (power(2, 0.5, games - 1), power(2, 0.5, games)) == (0, 1)


def test_the_smallest_edge_is_the_first_that_the_games_suffice_for():
    edge = smallest_edge(4, 30)
    assert balance.playtests_needed(4, edge) <= 30 < balance.playtests_needed(4, edge - 0.01)
    assert smallest_edge(4, 1) is None


@pytest.mark.parametrize(("players", "edge"), [(1, 0.1), (2, 0), (2, 10), (2, 0.6), (2, "0.1"), (2, float("nan"))])
def test_an_impossible_table_or_edge_is_refused(players, edge):
    with pytest.raises(balance.BalanceError, match="can't be"):
        balance.playtests_needed(players, edge)


def people(seed=1, games=200, players=6, **rules):
    return balance.simulate("fiesta", games=games, players=players, seed=seed, rules=INDEPENDENT | rules)


def fit(sheet, vary="accuracy", games=1000, **run):
    return balance.calibrate("fiesta", sheet, vary, **{"rules": INDEPENDENT, "games": games, **run})


@pytest.mark.parametrize(("model", "accuracy"), [("chain", 0.62), ("independent", 0.81)])
def test_accuracy_is_found_again_from_a_sheet_of_200_games(model, accuracy, tmp_path):
    people(players=[4, 5], games=100, model=model, accuracy=accuracy).to_csv(tmp_path / "sheet.csv", index=False)
    found = fit(tmp_path / "sheet.csv", rules={"model": model}).iloc[0]
    assert found["fits"] and abs(found["estimate"] - accuracy) <= 0.03


def test_the_interval_of_a_fit_covers_the_truth_and_is_not_needlessly_wide():
    trials, games = 40, 50
    fits = pd.concat(fit(people(100 + n, games, 4, accuracy=0.66), games=500, seed=n) for n in range(trials))
    assert ((fits["low"] <= 0.66) & (fits["high"] >= 0.66)).mean() >= least_rate(0.95, trials)
    ideal = 2 * 1.96 * np.sqrt(0.66 * 0.34 / (games * 4 * 4))  # from counting every answer
    assert ideal <= (fits["high"] - fits["low"]).mean() <= 1.5 * ideal


def test_a_sheet_that_no_setting_fits_gets_a_warning_and_no_interval():
    with pytest.warns(BalanceWarning, match="No setting fits"):
        found = fit(people(golden_bones=8)).iloc[0]
    assert not found["fits"] and np.isnan(found["low"])


def test_a_column_that_is_constant_in_the_game_and_different_in_the_sheet_gets_a_warning(tmp_path):
    sheet = people()[["players", "found", "right_share"]].assign(Rounds=1)
    sheet.to_csv(tmp_path / "sheet.csv", index=False)
    with pytest.warns(BalanceWarning, match="length is 4 in every simulated game, but it averages 1"):
        assert "by found and right_share." in fit(tmp_path / "sheet.csv").attrs["notes"][-1]


def test_a_column_that_only_the_setting_moves_decides_it():
    assert fit(people(words=3), "words")[["estimate", "low", "high"]].values.tolist() == [[3, 3, 3]]


def test_a_parameter_that_the_results_do_not_depend_on_is_not_decided():
    with pytest.warns(BalanceWarning, match="don't decide clarity"):
        fit(people(), "clarity")


def test_two_parameters_are_fitted_together():
    found = fit(people(accuracy=0.6, golden_bones=5), ["accuracy", "golden_bones"])
    assert list(found["estimate"]) == pytest.approx([0.6, 5], abs=0.03)


def test_two_parameters_that_make_up_for_each_other_are_not_pinned_down():
    with pytest.warns(BalanceWarning, match="too few kinds of result|don't decide"):
        found = fit(people()[["players", "all_found"]], ["accuracy", "golden_bones"])
    assert (found["low"] <= [0.7, 2]).all() and (found["high"] >= [0.7, 2]).all()


def test_an_interval_that_the_range_cuts_short_gets_a_warning():
    with pytest.warns(BalanceWarning, match="Try a wider range"):
        fit(people(), {"accuracy": [0.5, 0.69]})


def test_playtests_of_two_versions_or_with_no_shared_result_are_refused():
    with pytest.raises(balance.BalanceError, match="versions a and b"):
        fit(people().assign(version=["a", "b"] * 100))
    with pytest.raises(balance.BalanceError, match="needs a column such as found"):
        fit(people()[["players"]].assign(laughs=3))
