"""Nothing is trapped in the widget, and nothing of the designer's is lost."""

import json

import pandas as pd
import pytest

import balance
from balance.experiments.mend import SECONDS
from balance.runs.rules import RuleSet
from sims.engine.contract.loading import load_game
from tests.notebook.driving import wait_until_idle


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("game", "run", "changes"),
    [
        ("catrina", {"bots": ["mirror", "mcts:5"], "seed": 3, "feel": True}, {"komi": 1.5, "capture": "neighbours"}),
        ("big_bazar", {"workers": 1}, {"slowness_3": 1.8, "Players": 3}),
        ("campo4", {"rules": {"counted": {"forwards": 9}}}, {"goalkeepers": 7}),
    ],
)
def test_the_call_on_show_reproduces_the_frame(opened, game, run, changes):
    page = opened(game, **run)
    for name, value in changes.items():
        page[name] = value
    assert page.text("call").endswith(page.explorer.call)
    pd.testing.assert_frame_equal(eval(page.explorer.call, {"balance": balance}), page.explorer.frame)


def test_saved_rules_and_games_are_those_on_show(opened):
    page = opened("campo4")
    page["goalkeepers"], page["free_pass"], page["File name"] = 7, False, "trials/v1.2"
    page["Save rules"].click()
    page["Save games as CSV"].click()
    frame = page.explorer.frame
    pd.testing.assert_frame_equal(balance.simulate("campo4", rules="trials/v1.2.toml", games=150), frame)
    assert pd.read_csv("trials/v1.2.csv", index_col="game")["length"].tolist() == frame["length"].tolist()


def test_a_file_is_replaced_only_when_the_designer_says_so(opened, tmp_path):
    page, path = opened("pig", rules={"target": 50}), tmp_path / "pig_explored.toml"
    path.write_text("mine")
    page["Save rules"].click()
    assert "already pig_explored.toml" in page.text("saved")
    page["target"] = 60
    assert not page.all("Replace") and path.read_text() == "mine"
    page["Save rules"].click()
    page["Replace"].click()
    assert path.read_text() == "target = 60\n"


def test_a_report_is_of_the_rules_on_show_and_asks_about_all_its_files(opened, tmp_path):
    page = opened("big_bazar", rules={"bombs": 7})
    (tmp_path / "big_bazar_explored.md").write_text("mine")
    page["Write report"].click()
    assert "already big_bazar_explored.md" in page.text("saved")
    page["Replace"].click()
    assert page.text("saved") == f"Saved {tmp_path / 'big_bazar_explored.html'}"
    assert '"bombs": 7' in json.dumps(json.loads((tmp_path / "big_bazar_explored.json").read_text()))


@pytest.mark.parametrize(("name", "message"), [(" ", "Give the file a name"), ("file/rules", "can't be written")])
def test_a_name_that_cannot_be_written_shows_a_message(opened, tmp_path, name, message):
    (tmp_path / "file").touch()
    page = opened("pig")
    page["File name"] = name
    page["Save rules"].click()
    assert message in page.text("saved") and not page["Save rules"].disabled


def test_a_found_value_is_saved_without_being_tried_and_for_its_player_count_alone(opened):
    page = opened("big_bazar", players=4, rules={"slowness_3": 1.8}, games=5000)
    page.open_tab("Tune")
    page["Vary"], page["from"], page["to"] = "head_start_3", 10, 10
    page["Find"].click()
    page["Save rules"].click()
    saved = RuleSet.of(load_game("big_bazar"), "big_bazar_explored.toml")
    assert [saved.value("head_start_3", players) for players in (4, 6)] == [10, 0]
    assert page["head_start_3"].value == 10 and page.charts()


@pytest.mark.slow
def test_a_mend_is_told_in_rulebook_words_and_saved(opened, monkeypatch):
    monkeypatch.setitem(SECONDS, "quick", 4.0)
    page = opened("big_bazar", players=4, rules={"slowness_3": 1.8})
    page.open_tab("Mend")
    page["Mend the game"].click()
    assert "seat 3" in page.text("drawing") and page.charts()
    page["Save rules"].click()
    mended = balance.seat_advantage("big_bazar", players=4, rules="big_bazar_explored.toml", games=5000)
    assert (mended["win_share"] - 0.25).abs().max() < 0.06  # the tolerance, and five standard errors
    assert page.charts() and not page.text("doubt")


def test_a_rules_file_is_opened_and_the_changes_before_it_can_be_had_back(opened, tmp_path):
    (tmp_path / "short.toml").write_text("target = 20")
    page = opened("pig", rules={"target": 50})
    page["Open rules"].click()
    assert "That folder has short.toml" in page.text("saved") and page.explorer.rules == {"target": 50}
    page["File name"] = "short"
    page["Open rules"].click()
    assert (page["target"].value, page.explorer.frame.attrs["rules"]) == (20, {"target": 20})
    page["Bring back my changes"].click()
    assert page.explorer.rules == {"target": 50}


def test_a_csv_says_how_its_games_were_played(opened):
    page = opened("catrina", rules={"komi": -2}, bots=["mirror", "random"], seed=3)
    page["Save games as CSV"].click()
    rows = pd.read_csv("catrina_explored.csv")
    bots, rules, seed = rows.loc[0, ["bots", "rules", "seed"]]
    again = balance.simulate("catrina", bots=bots.split(", "), rules=json.loads(rules), seed=seed, games=len(rows))
    assert again["score_1"].tolist() == rows["score_1"].tolist() and "href" in page["saved"].value


@pytest.mark.parametrize("name", ["x" * 300, "file/rules", "~nobody-at-all/rules"])
@pytest.mark.parametrize("button", ["Save rules", "Write report", "Open rules"])
def test_a_refusal_is_in_plain_words_and_goes_with_the_next_change(opened, tmp_path, name, button):
    (tmp_path / "file").touch()
    page = opened("pig", games=20)
    page["File name"] = name
    page[button].click()
    assert "tb-problem" in page["saved"].value and "Error" not in page.text("saved")
    page["target"] = 30
    assert not page.text("saved")


def test_a_long_save_outlives_a_change_of_game_and_can_be_stopped(opened, tmp_path):
    page = opened(background=True, games=1000, bots="mcts:1000000")
    page["Game"] = "connect_four"
    page["Save games as CSV"].click()
    page["Game"] = "tic_tac_toe"
    page["Bots"] = "random"
    assert "Writing connect_four_explored.csv" in page.text("writing")
    page["writing"].children[1].click()
    wait_until_idle()
    assert "Stopped" in page.text("saved") and not page["Save rules"].disabled and not list(tmp_path.iterdir())


def test_changing_the_frame_that_was_given_changes_nothing_in_the_explorer(opened):
    explorer = opened("pig").explorer
    frame = explorer.frame
    frame["length"] = 0
    explorer.close()
    assert explorer.frame["length"].min() > 0
