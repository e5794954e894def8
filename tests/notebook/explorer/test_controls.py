"""The controls come from a game's declarations, and mean what `rules=` means."""

import sys
from pathlib import Path

import pytest

import balance
from balance.notebook.widgets.background import Runner
from balance.runs.rules import RuleSet
from sims.engine.contract.loading import built_in_games, load_game

REGATTA = Path(__file__).parents[3] / "examples" / "sky_regatta" / "sky_regatta.py"


@pytest.mark.parametrize("game", [*built_in_games(), REGATTA], ids=lambda game: Path(game).stem)
def test_every_game_gets_its_controls_and_every_tab_draws(opened, game):
    page = opened(game, games=60)
    for each in load_game(game).parameters.values():
        if not each.cell:
            assert " ".join(each.doc.split()) in page.label(each.name + "_1" * each.per_seat)
    for place, title in enumerate(page.titles):
        page.open_tab(title)
        assert page.text("drawing") or page.charts() or (title == "Play" and page.all("option")), title
        assert "tb-problem" not in page["drawing"].value, page.text("drawing")
        assert page.charts() or place > 1
    assert page.explorer.rules == {}


def test_controls_are_grouped_by_origin(opened):
    groups = opened("catrina").text("parameters")
    order = "Printed rules", "size", "Variants", "komi", "Readings", "contact", "Assumptions", "forgetting"
    assert sorted(order, key=groups.index) == list(order)


def test_a_changed_rule_is_marked_until_it_is_reset(opened):
    page = opened("pig")
    page["target"] = 30
    assert page.label("target").startswith("target printed: 100 changed")
    page["Reset target"].click()
    assert (page["target"].value, page.explorer.rules) == (100, {})
    assert "changed" not in page.label("target")


def test_choices_and_switches_reach_the_rules_and_reset_together(opened):
    page = opened("catrina")
    page["contact"], page["pie_rule"] = "diagonal", True
    assert page.explorer.frame.attrs["rules"] == {"contact": "diagonal", "pie_rule": True}
    page["Reset all"].click()
    assert (page["contact"].value, page["pie_rule"].value, page.explorer.rules) == ("orthogonal", False, {})


def test_a_typed_number_moves_to_the_nearest_step(opened):
    page = opened("catrina")
    page["komi"] = 1.4
    assert (page["komi"].value, page.explorer.rules) == (1.5, {"komi": 1.5})


@pytest.mark.parametrize(("typed", "komi"), [("1,5", 1.5), ("−2", -2), (" –0,5 ", -0.5), ("1.4", 1.5), ("1,500", 1.5)])
def test_a_number_is_read_as_people_type_it(opened, typed, komi):
    page = opened("catrina", games=20)
    page["Type komi"] = typed
    assert (page["komi"].value, page.explorer.rules, page["Type komi"].value) == (komi, {"komi": komi}, str(komi))


@pytest.mark.parametrize(("typed", "message"), [("1;5", "is not a number"), ("", "Type a number"), ("15", "-10 to 10")])
def test_a_number_that_cannot_be_used_changes_nothing_and_says_why(opened, typed, message):
    page = opened("catrina", games=20, rules={"komi": 2})
    page["Type komi"] = typed
    assert message in page.text("rules") and (page.explorer.rules, page["Type komi"].value) == ({"komi": 2}, "2")


def test_a_game_keeps_its_changes_and_pin_through_a_mistyped_path_and_another_game(opened):
    page = opened(games=20)
    page["Game"] = "pig"
    page["Pin"].click()
    page["target"] = 30
    page["or your own"] = "pgi.py"
    assert "There is no game file" in page.text("remark") and page.explorer.rules == {"target": 30}
    page["Game"] = "tic_tac_toe"
    page["Game"] = "pig"
    assert page["target"].value == 30 and page.text("pinned").startswith("Pinned: the unchanged rules.")


def test_the_first_screen_says_what_it_is_and_what_its_bots_do(opened):
    assert "Choose a game" in opened().text("chooser")
    head = opened("catrina", bots="mcts:5", games=20).text("head")
    assert "Change a rule" in head and "“mcts:5” imagines 5 games before each move" in head


def test_a_default_that_follows_the_player_count_is_changed_for_one_count(opened):
    page = opened("campo4")
    page["goalkeepers"], page["hand_size"] = 7, 4
    page["Players"] = 2
    assert (page["goalkeepers"].value, page["hand_size"].value) == (5, 4)
    assert "printed: 5 for 2 players" in page.label("goalkeepers")
    assert page.explorer.rules == {"goalkeepers": {4: 7}, "hand_size": 4}


def test_a_seats_value_waits_while_its_seat_is_empty(opened):
    page = opened("big_bazar")
    page["head_start_4"] = 50
    page["Players"] = 3
    assert not page.all("head_start_4") and "Seat 4" not in page.text("verdict")
    page["Players"] = 5
    assert page.text("verdict").startswith("Seat 4 is favoured")


@pytest.mark.parametrize(
    "rules",
    [
        {"head_start": [1, 0, 2, 0]},
        {"head_start_2": 5, "head_start": 3},
        {"slowness": {4: [1, 1, 1, 1.234], 2: 2}, "bombs": {3: 1}},
        {"counted": {"colours": 4}, "thinking_ms": 1234.5},
    ],
)
def test_the_rules_given_come_back_with_their_meaning(opened, rules):
    game = load_game("big_bazar")
    given, returned = (RuleSet.of(game, each) for each in (rules, opened("big_bazar", rules=rules).explorer.rules))
    assert (returned.setting(4), returned.counted) == (given.setting(4), given.counted)


def test_a_counted_value_is_the_default_and_is_a_guess_again_once_moved(opened):
    page = opened("campo4", rules={"counted": {"forwards": 12}})
    page["forwards"] = 13
    assert page.explorer.rules == {"forwards": 13} and "counted: 12 changed" in page.label("forwards")
    page["Reset forwards"].click()
    assert page.explorer.rules == {"counted": {"forwards": 12}}


def test_cards_are_shown_one_at_a_time_and_keep_their_changes(opened):
    page = opened(REGATTA)
    first = page["Card"].value
    page["Card"] = "cards.Storm Kite"
    page["cards.Storm Kite.speed"] = 3
    page["Card"] = first
    assert not page.all("cards.Storm Kite.speed") and page.explorer.rules == {"cards.Storm Kite.speed": 3}
    page["Card"] = "cards.Storm Kite"
    assert page["cards.Storm Kite.speed"].value == 3


def test_bots_can_be_chosen_seat_by_seat(opened):
    page = opened("catrina")
    page["Bots"] = "seat by seat"
    page["Seat 1"] = "random"
    assert page.explorer.frame.attrs["bots"] == ["random", "heuristic"]
    assert page.text("verdict").startswith("Seat 2 is favoured") and "measures skill" in page.text("verdict")


def test_a_game_without_decisions_offers_no_bots(opened):
    page = opened("big_bazar")
    assert not page.all("Bots") and "bots" not in page.text("verdict") + page.explorer.call


def test_without_a_game_it_opens_with_a_choice(opened):
    page = opened()
    with pytest.raises(balance.BalanceError, match="No game is chosen"):
        _ = page.explorer.frame
    page["or your own"] = "missing.py"
    assert "There is no game file" in page.text("remark")
    page["Game"] = "pig"
    assert page.explorer.frame.attrs["game"] == "pig" and not page.text("remark")


@pytest.mark.parametrize(
    ("game", "run", "message"),
    [
        ("pigg", {}, "Did you mean 'pig'"),
        ("pig", {"rules": {"target": 1}}, "from 10 to 200"),
        ("pig", {"bots": ["random"] * 3}, "3 names for 2 players"),
        ("pig", {"background": "no"}, "True or False"),
        ("big_bazar", {"rules": {"head_start": [1, 2]}}, "2 values for 4 players"),
        (None, {"player": 2}, "Did you mean 'players'"),
    ],
)
def test_bad_arguments_are_refused_before_anything_opens(game, run, message):
    with pytest.raises(balance.BalanceError, match=message):
        balance.explore(game, **run)


def test_in_colab_the_answer_is_there_when_the_call_returns(opened, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", sys)
    page = opened("pig", background=None)
    assert "150 games, played" in page.text("verdict") and not page["target"].continuous_update


def test_a_change_at_another_player_count_is_not_hidden(opened):
    page = opened("campo4", players=4)
    page["goalkeepers"] = 5
    assert "Other changes" not in page.text("rules")
    page["Players"] = 3
    assert "No rule is changed at this player count. Other changes are kept for 4 players." in page.text("rules")


@pytest.fixture
def unanswered(monkeypatch):
    """A repair's first games would compile the game's twin."""
    monkeypatch.setattr(Runner, "start", lambda *job: None)


def test_every_repair_has_a_control_that_shows_and_changes_its_value(opened, unanswered):
    page = opened("tic_tac_toe", rules={"extra_points_2": 40, "ties_to_later_seat": True})
    for row in balance.parameters("tic_tac_toe", repairs=True).itertuples():
        assert row.doc in page.label(row.parameter + "_1" * row.per_seat)
    assert (page["extra_points_2"].value, page["ties_to_later_seat"].value) == (40, True)
    page["Type extra_points_2"], page["turn_limit"], page["swap_rule"] = "2,5", 7, True
    page["Reset ties_to_later_seat"].click()
    assert page.explorer.rules == {"extra_points_2": 2.5, "turn_limit": 7, "swap_rule": True}
    assert page["extra_points_2"].max == 10


def test_the_swap_is_offered_and_applied_at_two_players_alone(opened, unanswered):
    page = opened("pig", players=2)
    page["swap_rule"] = True
    page["Players"] = 3
    assert page.explorer.rules == {"swap_rule": {2: True}} and not page.all("swap_rule")
    page.open_tab("Tune")
    assert "extra_points_3" in dict(page["Vary"].options) and "swap_rule" not in dict(page["Vary"].options)


def test_no_two_buttons_on_show_share_a_name(opened):
    page = opened("pig", rules={"target": 30}, games=20)
    page["Reset all"].click()
    for title in page.titles:
        page.open_tab(title)
        names = [each.description for each in page.all("button") if not each.disabled]
        assert len(set(names)) == len(names) and names.count("Undo") <= (title == "Play")
