"""`sweep`, `compare`, `tournament`, `sensitivity` and `move_values`."""

import math
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance.experiments.tournament import skill_sentence
from balance.stats.intervals import Interval
from balance.studies.catrina import census
from balance.text.wording import BalanceWarning
from sims.games import pig
from tests.chance import ERRORS, is_near

pytestmark = pytest.mark.filterwarnings("error::balance.text.wording.BalanceWarning")


def row_of(table, measure):
    return table.set_index("measure").loc[measure]


def error_of(row):
    """The standard error that a 95% interval stands for."""
    return (row["high"] - row["low"]) / 3.92


def test_each_cell_of_a_sweep_is_the_estimate_of_that_setting():
    table = balance.sweep("pig", {"target": [20, 30], "bots": ["random", ["mcts:5"]], "players": [2, 3]}, games=100)
    assert list(table.columns[:4]) == ["target", "bots", "players", "measure"]
    cells = table.groupby(["target", "bots", "players"])
    assert len(cells) == 8
    for (target, bots, players), rows in cells:
        alone = balance.estimate("pig", rules={"target": target}, bots=bots, players=players, games=100)
        pd.testing.assert_frame_equal(rows[alone.columns].reset_index(drop=True), alone)


def test_a_sweep_keeps_no_rows():
    def peak(games):
        tracemalloc.start()
        balance.sweep("catrina", {"komi": [0, 1]}, bots="random", games=games, workers=1)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    balance.estimate("catrina", games=1)  # a compile takes memory too
    assert peak(2_000_000) < 8 * 2_000_000  # less than one column of one cell


def test_a_cell_that_is_no_valid_game_is_named_and_left_out():
    with pytest.warns(BalanceWarning, match="size = 3, random_opening = 5"):
        table = balance.sweep("catrina", {"size": [3, 5], "random_opening": [0, 5]}, games=50)
    assert set(zip(table["size"], table["random_opening"], strict=True)) == {(3, 0), (5, 0), (5, 5)}


def tuning(game, vary, **run):
    return balance.tune(game, vary, {"win_1": (0, 1)}, **run)


@pytest.mark.parametrize("call", [balance.sweep, tuning])
def test_varying_every_seats_head_start_at_once_gets_a_warning(call):
    with pytest.warns(BalanceWarning, match="changed nothing.*head_start_1"):
        call("big_bazar", {"head_start": [0, 3]}, games=200)
    call("big_bazar", {"head_start_1": [0, 3]}, games=200)


@pytest.mark.parametrize("call", [balance.sweep, tuning])
@pytest.mark.parametrize(
    ("vary", "run", "message"),
    [
        ({"kommi": [1]}, {}, "Did you mean 'komi'"),
        ({"komi": range(5, 0)}, {}, "is empty"),
        ({"komi": 2}, {}, "list or range"),
        ({"komi": [0, 99]}, {}, "from -10 to 10"),
        ({"bots": ["miror"]}, {}, "Did you mean 'mirror'"),
        ({}, {}, "must name what to try"),
        ({"random_opening": [5, 6]}, {"rules": {"size": 3}}, "None of these settings"),
        (["komi", "forgetting"], {"bots": "mcts:100000", "games": 1e6}, r"would take about [\d,]+ (days|years)"),
    ],
)
def test_a_bad_vary_is_refused_at_once(call, vary, run, message, monkeypatch):
    monkeypatch.setattr("balance.runs.chunks.play_compiled", lambda *args: pytest.fail("A game was played."))
    with pytest.raises(balance.BalanceError, match=message):
        call("catrina", vary, **run)


def test_identical_settings_give_a_change_of_exactly_zero():
    table = balance.compare("campo4", {"hand_size": 3}, {}, games=200, feel=True)
    assert (table[["change", "low", "high"]] == 0).all().all()


@pytest.mark.parametrize("after", [{"komi": 0.5}, {"score_tie": "catrina"}])
def test_a_small_change_is_found_with_an_interval_a_third_as_wide_as_two_runs_give(after):
    run = {"bots": "random", "games": 5000}
    paired = row_of(balance.compare("catrina", {}, after, **run), "win_1")
    apart = [row_of(balance.estimate("catrina", rules=rules, **run), "win_1") for rules in ({}, after)]
    assert error_of(paired) <= math.hypot(*map(error_of, apart)) / 3
    boards = census(after)
    exact = (boards["first_wins"] + boards["draws"] / 2) / boards["boards"] - 0.5
    assert abs(paired["change"] - exact) <= ERRORS * error_of(paired)


def test_two_versions_of_a_file_are_compared_on_the_same_deals(tmp_path):
    (tmp_path / "short.py").write_text(Path(pig.__file__).read_text().replace("printed(100,", "printed(50,"))
    by_file = balance.compare("pig", after_game=tmp_path / "short.py", games=500)
    pd.testing.assert_frame_equal(by_file, balance.compare("pig", {}, {"target": 50}, games=500))


def test_a_change_that_alters_no_game_gets_a_warning():
    with pytest.warns(BalanceWarning, match="every game came out the same"):
        balance.compare("catrina", {}, {"forgetting": 0.5}, games=100)


def test_nearly_all_of_seat_1s_edge_in_campo4_is_the_printed_tie_break():
    row = row_of(balance.compare("campo4", {}, {"tie_break": "shared"}, bots="random", games=30_000), "win_1")
    assert row["before"] > 0.28 and row["high"] < 0
    assert is_near(row["after"], 0.25, row["games"])


def test_a_tournament_plays_every_pair_in_every_seat():
    table = balance.tournament("catrina", bots=["random", "heuristic", "mirror"], games=400, rules={"komi": 10})
    shares = table.set_index(["bot", "opponent"])["win_share"]
    assert len(shares) == 6 and all(shares[a, b] + shares[b, a] == pytest.approx(1) for a, b in shares.index)
    assert (
        shares["mirror", "heuristic"] == shares["mirror", "random"] == 0.5
    )  # seat 2 always wins, and each has it once


def test_at_a_larger_table_one_bot_meets_a_table_of_the_other():
    table = balance.tournament("pig", bots=["random", "mcts:30"], players=3, games=300, rules={"target": 20})
    assert list(table["fair_share"]) == pytest.approx([1 / 3] * 2)
    assert table["high"][0] < 1 / 3 < table["low"][1]


def test_the_ladder_climbs_from_random_through_search_and_says_how_much_is_skill():
    table = balance.tournament("connect_four", games=60)
    ladder = table.query("opponent == 'random'")
    assert list(ladder["bot"]) == ["mcts:10", "mcts:100", "mcts:1000"] and ladder["skill"].is_monotonic_increasing
    assert "Skill decides most games" in table.attrs["notes"][0]


def test_a_few_games_say_nothing_about_skill():
    assert "too few" in skill_sentence("mcts:10", Interval(0.8, 0.52, 0.95, 10), 0.5)


@pytest.mark.parametrize(
    ("call", "game", "run", "message"),
    [
        (balance.tournament, "big_bazar", {}, "no decisions"),
        (balance.tournament, "pig", {"bots": "random"}, "two different bots"),
        (balance.move_values, "fiesta", {}, "no decisions"),
    ],
)
def test_an_experiment_that_means_nothing_for_a_game_is_refused(call, game, run, message):
    with pytest.raises(balance.BalanceError, match=message):
        call(game, **run)


def test_sensitivity_ranks_the_guesses_and_says_which_overturn_the_verdict():
    table = balance.sensitivity("catrina", bots="random", games=20_000)
    gaps = table.query("measure == 'seat_gap'")
    assert set(table["parameter"]) == {"contact", "capture", "catrina_tie", "score_tie", "forgetting"}
    assert gaps["change"].abs().groupby(gaps["parameter"], sort=False).max().is_monotonic_decreasing
    assert set(gaps.query("verdict == 'fails'")["parameter"]) == {"catrina_tie"} and table.attrs["survives"] is False


def test_a_counted_value_is_no_guess():
    table = balance.sensitivity("catrina", bots="random", games=20_000, rules={"counted": {"catrina_tie": "nobody"}})
    assert "catrina_tie" not in set(table["parameter"]) and table.attrs["survives"] is True


def test_a_few_games_cannot_say_that_a_verdict_survives():
    assert balance.sensitivity("catrina", bots="random", games=30).attrs["survives"] is None


def test_a_game_without_guesses_has_nothing_to_vary():
    table = balance.sensitivity("pig", games=10)
    assert table.empty and "no reading or assumption" in table.attrs["notes"][0]


def test_a_pig_player_who_may_not_roll_loses_its_whole_share():
    roll = balance.move_values("pig", games=4000).set_index("kind").loc["roll"]
    assert is_near(roll["worth"], 0.5, 4000) and roll["verdict"] == "dominant"


def test_a_few_games_cannot_call_a_kind_unused():
    assert set(balance.move_values("tic_tac_toe", games=4)["verdict"]) == {"undecided"}


def test_move_values_flags_dead_weight_and_kinds_that_never_come_up():
    table = balance.move_values("catrina", bots="random", games=20_000, rules={"size": 3}).set_index("kind")
    assert table["verdict"]["diagonal to the hole"] == "dead weight"
    assert set(table["verdict"][["corner", "edge", "inner ring"]]) == {"unused"}
