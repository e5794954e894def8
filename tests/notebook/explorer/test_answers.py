"""What the verdict, the pin and the tabs say."""

import re
from pathlib import Path

import pytest

import balance
from balance.learning.budget import EFFORTS
from balance.text.wording import advantage_sentence
from tests.notebook.driving import Player, plain
from tests.notebook.explorer.test_controls import REGATTA

DICE = Path(__file__).parents[2] / "reporting" / "samples" / "dice.py"


def test_the_verdict_is_that_of_the_frame_and_names_its_bots(opened):
    page = opened("catrina", rules={"komi": 3})
    sentence = advantage_sentence(balance.seat_advantage(page.explorer.frame))
    assert page.text("verdict").startswith(f"{sentence} 150 games, played by heuristic bots.")
    assert page.charts() == [sentence]


def test_every_verdict_before_the_last_is_provisional(opened):
    page, seen = opened("pig", games=2000), []
    page["findings"].observe(lambda change: seen.append(plain(change.new)), "value")
    page["target"] = 30
    assert ["Provisional" in text for text in seen] == [True, True, False]
    assert "200 of 2,000 games" in seen[1] and "Provisional" not in page.text("drawing")


def test_fair_is_not_said_alone_when_one_of_the_games_bots_breaks_it(opened):
    page = opened("catrina", bots="random", rules={"komi": 0.5, "catrina_tie": "first"}, games=20_000)
    said = page.text("verdict")
    assert said.startswith("It depends on who plays.")
    assert said.index("With mirror bots: Seat 1 is favoured") < said.index("With random bots: The seats are fair")


def test_an_unfair_role_is_read_before_fair_seats(opened):
    said = opened(REGATTA, games=9999).text("verdict")
    assert said.index("Stargazers is handicapped") < said.index("The seats are fair")


def test_fair_roles_are_not_said_alone_when_one_of_the_games_bots_breaks_them(opened):
    rules = {"riggers_bonus": 0, "traders_bonus": 0, "stokers_discount": 1}
    said = opened(REGATTA, bots="random", rules=rules, games=9999).text("verdict")
    assert said.startswith("It depends on who plays. With heuristic bots: Stokers is favoured")
    assert "The roles are fair" in said


def test_what_measures_seats_does_not_pass_for_a_word_on_roles(opened):
    page = opened(REGATTA, games=400)
    page["Pin"].click()
    before = advantage_sentence(balance.role_advantage(page.explorer.frame))
    page["stargazers_start"] = 12
    after = advantage_sentence(balance.role_advantage(page.explorer.frame))
    assert before.startswith("Stargazers is handicapped") and after.startswith("Stargazers is favoured")
    assert f"Roles as pinned: {before} Roles now: {after} Seats: " in page.text("pinned")
    page["Unpin"].click()
    page.open_tab("Tune")
    page["from"] = 11
    page["Find"].click()
    assert page.charts() and "seats, not roles" in page.text("drawing")
    page.open_tab("Sweep")
    assert page.charts() and "seats, not roles" in page.text("drawing")
    page["Measure"] = "length"
    assert page.charts() and "seats, not roles" not in page.text("drawing")


def test_unfinished_games_are_read_first(opened):
    page = opened("campo4", rules={"max_turns": 90})
    assert page.text("verdict").startswith("The game can stall. Unfinished, with no winner")
    page["Pin"].click()
    page["max_turns"] = 1
    assert "unfinished games changes by" in page.text("pinned")
    assert "No game finished" in page.text("verdict") and not page.charts()


def test_a_cooperative_game_has_a_rate_of_success_and_its_caveat(opened):
    page = opened("fiesta")
    rate = round(100 * page.explorer.frame["all_found"].mean())
    assert f"found everything in {rate} games in 100 (" in page.text("verdict") and "all_found" not in page.text(
        "verdict"
    )
    assert "Fair" not in page.text("verdict")
    assert page.explorer.frame.attrs["caveat"] in page.text("verdict")


def test_a_bad_combination_shows_its_message_and_no_old_result(opened):
    page = opened("fiesta", rules={"level": 3})
    page["words"] = 2
    assert "can't make a game" in page.text("verdict") and not page.charts()
    with pytest.raises(balance.BalanceError, match="can't make a game"):
        _ = page.explorer.frame
    page["level"] = 1
    assert "found everything in " in page.text("verdict") and page.charts()


def test_a_pin_gives_the_paired_comparison_until_it_is_taken_out(opened):
    page = opened("catrina", rules={"komi": 1})
    page["Pin"].click()
    assert "Change a rule" in page.text("pinned")
    page["komi"] = -1
    paired = balance.compare("catrina", {"komi": 1}, {"komi": -1}, games=150)
    finding = balance.plot.compare(paired, measure="win_1").get_label()
    assert page.charts("comparison") == [finding]
    assert page.text("pinned").startswith("Pinned: komi = 1.") and finding in page.text("pinned")
    page["Unpin"].click()
    assert not page.text("pinned") and not page.charts("comparison")


def test_a_pin_follows_the_player_count(opened):
    page = opened("big_bazar", rules={"head_start_4": 9})
    page["Pin"].click()
    page["head_start_1"], page["Players"] = 20, 3
    assert page.text("pinned").startswith("Pinned: the unchanged rules.")
    assert page.charts("comparison")[0].startswith("Seat 1's win share changes by")


def test_a_sweep_varies_the_chosen_parameter_under_the_other_rules(opened):
    page = opened("catrina", rules={"size": 3})
    page.open_tab("Sweep")
    page["from"], page["to"] = 0, 1
    table = balance.sweep("catrina", {"komi": [0, 0.5, 1]}, rules={"size": 3}, games=100)
    assert page.charts() == [balance.plot.sweep(table, measure="win_1").get_label()]
    page["to"] = 99
    assert "komi can't go from 0 to 99" in page.text("drawing") and "150 games" in page.text("verdict")


def test_a_sweep_looks_closer_where_a_win_share_passes_fair(opened):
    page = opened("catrina", games=10_000)
    page.open_tab("Sweep")
    assert re.search(r"is fair at komi = 0\.5|between komi = (0 and komi = 0\.5|0\.5 and komi = 1)\.", page.charts()[0])


@pytest.mark.slow
def test_an_exploit_is_found_told_and_seated_against_the_designer(opened, monkeypatch):
    monkeypatch.setitem(EFFORTS, "quick", 1.0)
    page = opened("catrina", rules={"komi": 0.5, "size": 3})
    page.open_tab("Exploits")
    page["Against"] = "random"
    page["Find an exploit"].click()
    assert "best answer that we found wins" in page.charts()[0] and "isn't ruled out" in page.text("drawing")
    best = int(re.match(r"Seat (\d)", page.charts()[0])[1])
    page["Play against it"].click()
    assert page["You play"].value == 2 - best and page[f"Seat {best}"].value != "random"
    Player(page.explorer).finish()
    assert "Scores:" in page.text("status")


@pytest.mark.filterwarnings("error::balance.text.wording.BalanceWarning")
def test_a_warning_is_shown_beside_its_chart_and_nowhere_else(opened):
    page = opened("catrina")
    page.open_tab("Sweep")
    page["Vary"] = "forgetting"
    assert "Varying forgetting changed nothing" in page.text("drawing") and page.charts()


def test_tuning_waits_to_be_asked_and_its_answer_can_be_tried(opened):
    page = opened("catrina", bots="random", rules={"komi": 5}, games=9999)
    page.open_tab("Tune")
    assert not page.charts()
    page["Find"].click()
    found = page["drawing"].value
    assert page.text("drawing").startswith("komi = 0 meets the target")
    page["Try komi = 0"].click()
    assert (page["komi"].value, page.explorer.rules, page["drawing"].value, page.text("doubt")) == (0, {}, found, "")
    page["size"] = 3
    assert page["drawing"].value == found and "other rules" in page.text("doubt") and not page.all("Try komi = 0")


@pytest.mark.parametrize(("players", "seat", "cards"), [(4, 3, 10), (6, 2, 7)])
def test_tuning_for_fairness_levels_every_seat_and_not_just_one(opened, players, seat, cards):
    page = opened("big_bazar", players=players, rules={f"slowness_{seat}": 1.8}, games=50_000)
    page.open_tab("Tune")
    page["Vary"] = f"head_start_{seat}"
    page["Find"].click()
    assert page.text("drawing").startswith(f"head_start_{seat} = {cards} meets the target")
    assert page.charts()[0].startswith("The seats are fair")


def test_tuning_says_so_when_no_value_is_fair(opened):
    page = opened("catrina", games=2000)
    page.open_tab("Tune")
    page["from"], page["to"] = "−10", "-8,5"
    page["Find"].click()
    assert "is not shown to be fair" in page.text("drawing") and page.charts()[0].startswith("Seat 1 is favoured")


def test_tuning_aims_at_a_sides_fair_share_in_a_team_game(opened):
    page = opened(DICE, players=4, rules={"teams": True, "burden_1": 5}, games=9999)
    page.open_tab("Tune")
    page["Find"].click()
    assert page.text("drawing").startswith("start_1 = 5 meets the target")
    page["Measure"] = "length"
    assert "fair" not in dict(page["should be"].options).values() and page["should be"].value == "value"


def test_a_replay_steps_through_a_game_of_the_frame(opened):
    page = opened("pig", seed=4)
    page.open_tab("Replay")
    page["Game"] = 7
    told = balance.replay(page.explorer.frame, 7)
    page["Next"].click()
    assert f"1 of {len(told)}: {told.steps[0].text}" in page.text("drawing")
    page["Move"] = len(told)
    assert page.text("drawing").endswith(told.result)


def test_a_game_with_no_view_shows_its_roles(opened):
    page = opened(REGATTA)
    page.open_tab("This game")
    assert "match-up" in page.charts()[0]
