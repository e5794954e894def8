"""`tune` on questions whose answers are known, and `save_rules`."""

import pytest

import balance
from balance.experiments import tune
from balance.runs.rules import RuleSet
from balance.text.wording import BalanceWarning
from sims.engine.contract.loading import load_game
from sims.games.fiesta.exact import solve
from tests.chance import is_near

INDEPENDENT = {"model": "independent"}


@pytest.fixture(scope="module")
def bones():
    with pytest.warns(BalanceWarning, match="With 5 players, no setting tried meets.*nearest is golden_bones = 2"):
        return balance.tune(
            "fiesta", "golden_bones", {"all_found": "match"}, players=[4, 5, 6], rules=INDEPENDENT, games=40_000
        )


def test_six_fiesta_players_need_four_bones_and_for_five_no_count_matches(bones):
    best = bones.drop_duplicates("players")
    assert best[["golden_bones", "meets_target"]].values.tolist() == [[0, True], [2, False], [4, True]]
    assert list(bones.columns[:6]) == [
        "players",
        "golden_bones",
        "all_found",
        "all_found_low",
        "all_found_high",
        "meets_target",
    ]


def test_the_figures_of_a_tuned_setting_are_its_true_ones(bones):
    for row in bones.itertuples():
        assert is_near(row.all_found, solve(row.players, golden_bones=row.golden_bones).all_found, row.games)


def test_a_miss_says_whether_values_beside_the_nearest_were_left_out(bones):
    assert not any("left out" in sentence for sentence in bones.attrs["notes"])
    with pytest.warns(BalanceWarning, match="values of target beside it, which were left out"):
        balance.tune("pig", {"target": (10, 200)}, {"length": 60}, games=500)


def test_clear_losers_are_dropped_so_a_fifth_of_the_grids_games_is_enough(bones):
    assert bones.attrs["games_played"] <= 3 * 25 * 40_000 / 5


def test_the_best_of_many_equal_settings_is_reported_from_fresh_games():
    """Between random bots, `random_opening` leaves every share at a half: the race's winner only had luck."""
    run = {"bots": "random", "games": 100}
    with pytest.warns(BalanceWarning, match="can't show which is best"):
        best = [
            balance.tune("catrina", {"random_opening": range(12)}, {"win_1": "max"}, seed=n, **run) for n in range(20)
        ]
    assert is_near(sum(each["win_1"][0] for each in best) / 20, 0.5, 20 * 100)


def swept(game, vary, measure, **run):
    table = balance.sweep(game, vary, measures=measure, seed=1, **run).query("measure == @measure")
    return table.set_index(["players", *vary])["estimate"]


def test_campo4s_goalkeepers_for_equal_length_are_those_that_a_sweep_confirms():
    run = {"players": [2, 3, 4], "games": 3000}
    tuned = balance.tune("campo4", {"goalkeepers": range(21)}, {"length": "match"}, **run).drop_duplicates("players")
    assert tuned["meets_target"].all() and tuned["goalkeepers"][0] == 5
    lengths = swept("campo4", {"goalkeepers": list(tuned["goalkeepers"])}, "length", players=[2, 3, 4], games=3000)
    for row in tuned.itertuples():  # 5% is the target; each side's error is below 0.8%, so 4 errors add 4.5%
        assert lengths[row.players, row.goalkeepers] == pytest.approx(lengths[2, 5], rel=0.05 + 0.045)
    assert lengths[4, 5] > 1.5 * lengths[2, 5]


def test_a_slow_childs_head_start_is_the_one_that_a_sweep_confirms():
    run = {"players": 4, "rules": {"slowness_1": 1.8}, "games": 6000}
    best = balance.tune("big_bazar", {"head_start_1": range(21)}, {"win_1": 0.25}, **run).iloc[0]
    shares = swept("big_bazar", {"head_start_1": range(7, 14)}, "win_1", **run)[4]
    assert best["meets_target"] and best["head_start_1"] == (shares - 0.25).abs().idxmin()


def test_the_komi_for_strong_players_is_near_two_and_handicaps_a_beginner_in_seat_1():
    with pytest.warns(BalanceWarning):  # so few games can't settle a share to within 0.03
        komi = balance.tune("catrina", {"komi": [0, 2, 4]}, {"win_1": 0.5}, bots="mcts:1000", games=100)["komi"][0]
    beginners = balance.compare("catrina", {}, {"komi": komi}, bots="random", games=5000, measures="win_1")
    assert komi == 2 and beginners["after"][0] < 0.47 and beginners["high"][0] < 0


def test_among_settings_that_meet_the_target_the_smallest_change_comes_first():
    tuned = balance.tune("pig", {"target": range(10, 201, 10)}, {"length": (0, 66)}, games=3000)
    lengths = swept("pig", {"target": [50, 60]}, "length", games=3000)[2]
    assert lengths[50] < 64 and lengths[60] > 68
    assert list(tuned["target"][:1]) == [50] and tuned["meets_target"][0]


@pytest.mark.parametrize(("way", "target"), [("min", 20), ("max", 80)])
def test_min_and_max_find_the_ends(way, target):
    best = balance.tune("pig", {"target": [40, 20, 80]}, {"length": way}, games=1000).iloc[0]
    assert (best["target"], best["meets_target"], best["sure"]) == (target, True, True)


def test_a_few_games_never_claim_that_a_narrow_target_is_met_or_out_of_reach():
    with pytest.warns(BalanceWarning, match="40 games can't show"):
        tuned = balance.tune("catrina", "komi", {"win_1": 0.5}, bots="random", games=40)
    assert not tuned["meets_target"].any()


def test_a_target_that_no_game_has_a_value_for_says_so():
    with pytest.warns(BalanceWarning, match="can't be measured"):
        balance.tune("campo4", {"max_turns": [1, 2]}, {"win_1": 0.25}, games=50)


def test_a_grid_too_large_to_race_is_searched():
    vary = {"golden_bones": range(25), "accuracy": [n / 100 for n in range(30, 100)]}
    tuned = balance.tune("fiesta", vary, {"all_found": (0.75, 0.85)}, rules=INDEPENDENT, games=4000)
    best = tuned.iloc[0]
    assert tune.LARGEST_RACE < 25 * 70 and "searched" in tuned.attrs["notes"][-1]
    assert best["meets_target"]
    assert is_near(
        best["all_found"], solve(6, golden_bones=best["golden_bones"], accuracy=best["accuracy"]).all_found, 4000
    )


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ({"win1": 0.5}, "Did you mean 'win_1'"),
        ({"win_3": 0.5}, "no measure 'win_3'"),
        ({"win_1": (0.6, 0.4)}, "empty range"),
        ({"win_1": 50}, "Half is 0.5"),
        ({"seat_gap": (0, 5)}, "Half is 0.5"),
        ({"length": range(20, 30)}, r"\(low, high\)"),
        ({"seat_gap": "minimum"}, "Did you mean 'min'"),
        ({}, "must map a measure"),
    ],
)
def test_a_bad_target_is_refused_at_once(target, message, monkeypatch):
    monkeypatch.setattr("balance.runs.chunks.play_compiled", lambda *args: pytest.fail("A game was played."))
    with pytest.raises(balance.BalanceError, match=message):
        balance.tune("catrina", "komi", target)


def test_a_tuned_answer_is_saved_for_each_player_count_with_the_rules_that_it_ran_under(bones, tmp_path):
    with pytest.warns(BalanceWarning, match="saved for 5 players is only the nearest"):
        path = balance.save_rules(bones, tmp_path / "bones.toml")
    rules = RuleSet.of(load_game("fiesta"), path)
    assert [rules.value("golden_bones", players) for players in (4, 5, 6, 7)] == [0, 2, 4, 3]
    assert rules.value("model", 7) == "independent"


@pytest.mark.parametrize("rules", [{}, {"bombs": {3: 1, 4: 2}, "slowness": (1.5, 1, 1, 1), "counted": {"colours": 4}}])
def test_saved_rules_read_back_the_same(rules, tmp_path):
    game = load_game("big_bazar")
    assert RuleSet.of(game, balance.save_rules(rules, tmp_path / "new" / "house.toml")) == RuleSet.of(game, rules)


def test_saving_never_replaces_a_file_of_another_kind(tmp_path):
    (tmp_path / "my_game.py").write_text("PLAYERS = 2")
    with pytest.raises(balance.BalanceError, match="left alone"):
        balance.save_rules({"komi": 1}, tmp_path / "my_game.py")
    assert (tmp_path / "my_game.py").read_text() == "PLAYERS = 2"


def test_only_a_whole_frame_from_tune_can_be_saved(bones, tmp_path):
    for frame in (bones[["players"]], bones.head(0), balance.estimate("pig", games=5), "komi = 1"):
        with pytest.raises(balance.BalanceError, match="save_rules"):
            balance.save_rules(frame, tmp_path / "house.toml")
